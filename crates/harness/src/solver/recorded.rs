//! Actions that were recorded, taken again.

use labwright_world::Start;

use super::Solver;
use crate::bridged::{BridgedEpisode, BridgedTask};
use crate::{Actions, AnyTask, Driver, Episode, Outcome, Played, Senses, Task};

/// The episode ends with the last of them.
impl Solver for Actions {
    fn drive(&self, _: &Task, episode: &mut Episode) {
        self.take_all(episode, Outcome::Failure, Some("the recorded actions ran out".into()));
    }

    fn drive_bridged(&self, _: &BridgedTask, episode: &mut BridgedEpisode) {
        episode.repeat(self, (Outcome::Failure, Some("the recorded actions ran out".into())));
    }
}

impl Actions {
    /// If the judge does not end it, it ends as the recorded run is said to have.
    pub fn replay(&self, task: &Task, start: &Start, recorded: Outcome) -> Played {
        Episode::play(task, start, |episode| self.take_all(episode, recorded, None))
    }

    pub fn replay_any(&self, task: &AnyTask, start: &Start, recorded: Outcome) -> Played {
        match task {
            AnyTask::Lab(own) => self.replay(own, start, recorded),
            AnyTask::Bridged(own) => {
                BridgedEpisode::play(own, start, |episode| episode.repeat(self, (recorded, None)))
            }
        }
    }

    /// An action that is refused makes it a failure.
    fn take_all(&self, episode: &mut Episode, outcome: Outcome, cause: Option<String>) {
        let ending = |refusal: Option<String>| match refusal {
            Some(refusal) => (Outcome::Failure, Some(refusal)),
            None => (outcome, cause),
        };
        if self.ticks.is_none() {
            let refusal = self.rows.iter().find_map(|row| episode.act(self.space, row).err());
            let (outcome, cause) = ending(refusal.map(|own| own.to_string()));
            return episode.end(outcome, cause);
        }
        let mut driver = Driver::new(episode, Senses::default());
        let refusal = self.each_tick().find_map(|row| driver.take(row).err());
        let (outcome, cause) = ending(refusal.map(|own| own.to_string()));
        driver.conclude(outcome, cause);
    }
}
