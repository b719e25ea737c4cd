//! The skill program of a procedure, and its performance.
//!
//! The expert may read `Truth`, but acts only through the public 10 Hz action.

mod derive;
mod dexterity;
mod motion;
mod performer;
mod program;
pub mod skills;
mod style;

pub use performer::{Bench, ExpertError, Stopped, perform};
pub use program::{Call, SkillProgram};
pub use skills::Skill;
pub use style::{Grasp, Style};
