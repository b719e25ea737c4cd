//! A robot offered to a coding agent: the commands, the workspace that they pass through, the
//! confined process, what it spent, and what it leaves for the next.
//!
//! Nothing here can name a task, a scene or a seed. All that an agent learns comes from a
//! [`Robot`](labwright_robot::Robot) or from the [`Brief`].

pub mod account;
mod bridge;
pub mod commands;
mod experience;
mod interface;
mod process;
mod reply;
mod session;
mod workspace;

pub use bridge::{Client, ClientError};
pub use experience::{Snapshot, Store};
pub use interface::{Budget, Claim, Entry, Interface, Reel, Reels, Request, Seen};
pub use process::{Agent, Cell, Isolation, Launch, Launcher, Python, Script};
pub use session::{Ending, Session, Sitting};
pub use workspace::{Brief, File, Workspace};
