//! Actions that were recorded, taken again.

use labwright_robot::{
    Description, Exposure, Fault, Mount, Picture, Robot, RobotState, TICKS_PER_ACTION,
};
use labwright_world::Start;

use super::Solver;
use crate::bridged::{BridgedEpisode, BridgedTask};
use crate::{Actions, AnyTask, Driver, Episode, Outcome, Played, Senses, Sensors, Task};

type Seeing<'a> = dyn FnMut(&[Exposure]) -> Result<Vec<Picture>, Fault> + 'a;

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

    /// Takes them again, and gives the robot's state ten times a second, with what its first
    /// arm's camera shows at those of the states that are `wanted`.
    pub fn retrace(
        &self,
        task: &AnyTask,
        start: &Start,
        wanted: &[usize],
    ) -> (Vec<RobotState>, Vec<(usize, Picture)>) {
        let (mut states, mut frames) = (Vec::new(), Vec::new());
        let mut watch = |state, robot: &Description, see: &mut Seeing| {
            let wrist = robot
                .cameras
                .iter()
                .find(|own| own.mount == Mount::Hand(0))
                .filter(|_| wanted.contains(&states.len()));
            let seen = wrist
                .and_then(|own| see(&[Exposure { masks: false, ..Exposure::whole(own) }]).ok());
            frames.extend(seen.into_iter().flatten().map(|own| (states.len(), own)));
            states.push(state);
        };
        match task.lab().filter(|_| self.ticks.is_none()) {
            Some(task) => Episode::play(task, start, |episode| {
                let robot = task.robot();
                for row in &self.rows {
                    watch(episode.sim().state(), &robot, &mut |own| {
                        episode.expose(own, Sensors::Ideal)
                    });
                    episode.act(self.space, row).ok();
                }
            }),
            None => task.drive(start, Senses::default(), |robot| {
                let (description, rows) =
                    (robot.description().clone(), self.each_tick().collect::<Vec<_>>());
                for rows in rows.chunks(TICKS_PER_ACTION) {
                    watch(robot.state(), &description, &mut |own| robot.expose(own));
                    let ticks = rows
                        .iter()
                        .map(|own| Self::tick(&description, own))
                        .collect::<Result<Vec<_>, _>>();
                    ticks.and_then(|own| robot.execute(&own)).ok();
                }
                (Outcome::Failure, None)
            }),
        };
        (states, frames)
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
