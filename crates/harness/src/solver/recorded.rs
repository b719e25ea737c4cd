//! Actions that were recorded, taken again.

use labwright_world::Start;

use super::Solver;
use crate::{Actions, Episode, Outcome, Played, Task};

/// The episode ends with the last of them.
impl Solver for Actions {
    fn drive(&self, _: &Task, episode: &mut Episode) {
        let cause = self.take_all(episode).unwrap_or_else(|| "the recorded actions ran out".into());
        episode.end(Outcome::Failure, Some(cause));
    }
}

impl Actions {
    /// If the judge does not end it, it ends as the recorded run is said to have.
    pub fn replay(&self, task: &Task, start: &Start, recorded: Outcome) -> Played {
        Episode::play(task, start, |episode| {
            let refusal = self.take_all(episode);
            episode.end(if refusal.is_some() { Outcome::Failure } else { recorded }, refusal);
        })
    }

    /// Gives the reason if one is refused.
    fn take_all(&self, episode: &mut Episode) -> Option<String> {
        self.rows
            .iter()
            .find_map(|row| episode.act(self.space, row).err())
            .map(|own| own.to_string())
    }
}
