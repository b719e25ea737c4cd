//! Whatever drives the robot through an episode.

mod baseline;
mod learned;
mod recorded;

pub use baseline::{Baseline, RandomActions};
pub use learned::{Actor, Briefing, Connect, Lapse, Learned, Observation};

use crate::{Episode, Task};

pub trait Solver: Sync {
    /// Acts until it has nothing more to do, or the episode ends.
    fn drive(&self, task: &Task, episode: &mut Episode);
}
