//! Another simulator or a real arm, behind the protocol of `docs/bridges.md`.
//!
//! A [`Remote`] is the robot that a solver is given. The [`Bridge`] that it comes from also resets
//! and judges, and stays with the host.

mod channel;
pub mod conformance;
mod connection;
mod description;
mod guard;
mod install;
mod launch;
mod offer;
pub mod person;
mod pool;
mod process;
mod remote;
mod urdf;
pub mod wire;

pub use connection::Bridge;
pub use install::{Installation, Peer};
pub use launch::Launch;
pub use offer::{Backend, offer, offer_to_host};
pub use pool::Pool;
pub use remote::Remote;
