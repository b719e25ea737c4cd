//! Each skill, played on the simulator.

mod closures;
mod doors;
mod handling;
mod measuring;
mod moves;
mod pipetting;
mod pouring;
mod programs;
mod rig;
mod solids;
