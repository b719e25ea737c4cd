//! Makes a scene behave and look like a lab.

#[allow(dead_code)]
mod instruments;

pub use instruments::catalogue;
