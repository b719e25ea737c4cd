//! Makes a scene behave and look like a lab.

#[allow(dead_code)]
mod instruments;
pub mod look;

pub use instruments::catalogue;
