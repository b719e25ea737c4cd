//! Moves that are rehearsed before they are made.

mod clearance;
mod path;

pub(crate) use clearance::{Body, Obstacle, Surroundings};
pub(crate) use path::Path;
