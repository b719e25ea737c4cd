//! Whatever drives the robot through an episode.

mod baseline;
mod learned;
mod recorded;

use labwright_robot::{Fault, Picture};
use labwright_world::Start;

pub use baseline::{Baseline, RandomActions};
pub use learned::{Actor, Briefing, Connect, Lapse, Learned, Observation};

use crate::bridged::{BridgedEpisode, BridgedTask};
use crate::{ActionSpace, BadAction, Episode, Eyes, Outcome, Sensors, Task};

/// Each method acts until it has nothing more to do, or the episode ends.
pub trait Solver: Sync {
    fn drive(&self, task: &Task, episode: &mut Episode);
    fn drive_bridged(&self, task: &BridgedTask, episode: &mut BridgedEpisode);
}

/// An episode of either kind, as a policy meets it ten times a second.
pub trait Stepped {
    fn start(&self) -> &Start;
    fn is_running(&self) -> bool;
    fn measure(&self, space: ActionSpace) -> Vec<f32>;
    fn see(&mut self, eyes: &Eyes) -> Result<Vec<Picture>, Fault>;
    fn act(&mut self, space: ActionSpace, numbers: &[f32]) -> Result<(), BadAction>;
    fn end(&mut self, outcome: Outcome, cause: Option<String>);
}

impl Stepped for Episode {
    fn start(&self) -> &Start {
        self.start()
    }

    fn is_running(&self) -> bool {
        self.outcome().is_none()
    }

    fn measure(&self, space: ActionSpace) -> Vec<f32> {
        self.state(space)
    }

    fn see(&mut self, eyes: &Eyes) -> Result<Vec<Picture>, Fault> {
        if eyes.depth || eyes.masks {
            self.expose(&eyes.exposures(), Sensors::Ideal)
        } else {
            Ok(self.look(eyes))
        }
    }

    fn act(&mut self, space: ActionSpace, numbers: &[f32]) -> Result<(), BadAction> {
        self.act(space, numbers)
    }

    fn end(&mut self, outcome: Outcome, cause: Option<String>) {
        self.end(outcome, cause);
    }
}
