//! Makes a scene behave and look like a lab.

mod closures;
mod couplings;
mod engine;
mod export;
mod instruments;
mod lab;
pub mod look;
mod matter;
mod mjcf;
mod pads;
mod person;
mod rigid;
mod sim;
mod stopwatch;
mod walls;

pub use couplings::couplings;
pub use export::export;
pub use instruments::catalogue;
pub use sim::{Sim, SimError, Snapshot, engine};
pub use stopwatch::time_in_mujoco;
