//! Each skill, played on the simulator.

mod closures;
mod handling;
mod measuring;
mod pipetting;
mod pouring;
mod programs;
mod rig;
mod solids;
