//! An agent as a child process: what it may read, what it is given, and how it is ended.

mod confinement;
mod launcher;
mod needs;
mod output;
mod secrets;
mod warden;

pub use confinement::Isolation;
pub(crate) use launcher::Running;
pub use launcher::{Agent, Launch, Launcher};
pub use needs::Python;
pub(crate) use secrets::Secrets;
