//! An agent as a child process: what it may read, what it is given, and how it is ended.

mod confinement;
mod launch;
mod launcher;
mod needs;
mod output;
mod script;
mod secrets;
mod warden;

pub use confinement::Isolation;
pub use launch::{Agent, Launch};
pub use launcher::Launcher;
pub(crate) use launcher::Running;
pub use needs::Python;
pub use script::{Cell, Script};
pub(crate) use secrets::Secrets;
