//! Each skill, played on the simulator.

mod handling;
mod pouring;
mod programs;
mod rig;
