//! The world against figures worked out by hand or taken from handbooks.

mod chemistry;
mod layouts;
mod pouring;
mod reactions;
mod reagents;
mod scenes;
mod titration;
