//! Actions that were recorded, taken again.

use labwright_world::Start;

use super::Solver;
use crate::{Actions, Driver, Episode, Outcome, Played, Sensors, Task};

/// The episode ends with the last of them.
impl Solver for Actions {
    fn drive(&self, _: &Task, episode: &mut Episode) {
        self.take_all(episode, Outcome::Failure, Some("the recorded actions ran out".into()));
    }
}

impl Actions {
    /// If the judge does not end it, it ends as the recorded run is said to have.
    pub fn replay(&self, task: &Task, start: &Start, recorded: Outcome) -> Played {
        Episode::play(task, start, |episode| self.take_all(episode, recorded, None))
    }

    /// An action that is refused makes it a failure.
    fn take_all(&self, episode: &mut Episode, outcome: Outcome, cause: Option<String>) {
        let ending = |refusal: Option<String>| match refusal {
            Some(refusal) => (Outcome::Failure, Some(refusal)),
            None => (outcome, cause),
        };
        let Some(ticks) = &self.ticks else {
            let refusal = self.rows.iter().find_map(|row| episode.act(self.space, row).err());
            let (outcome, cause) = ending(refusal.map(|own| own.to_string()));
            return episode.end(outcome, cause);
        };
        let mut driver = Driver::new(episode, Sensors::Ideal);
        let mut rows = ticks.iter().flat_map(|(count, row)| std::iter::repeat_n(row, *count));
        let refusal = rows.find_map(|row| driver.take(row).err());
        let (outcome, cause) = ending(refusal.map(|own| own.to_string()));
        driver.conclude(outcome, cause);
    }
}
