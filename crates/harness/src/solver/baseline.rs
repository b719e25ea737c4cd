//! The built-in solvers.

use glamx::DVec3;
use labwright_robot::{Action, Description, Robot};
use labwright_world::Start;
use labwright_world::seed::Stream;
use rand::RngExt;

use super::{Solver, Stepped};
use crate::bridged::{BridgedEpisode, BridgedTask};
use crate::{ActionSpace, Episode, Outcome, Task};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Baseline {
    Expert,
    /// Holds still.
    Idle,
    /// Follows [`RandomActions`].
    Random,
}

impl Solver for Baseline {
    fn drive(&self, task: &Task, episode: &mut Episode) {
        match self {
            Self::Expert => episode.perform(&task.program),
            Self::Idle => {}
            Self::Random => wander(episode, &task.robot()),
        }
    }

    fn drive_bridged(&self, _: &BridgedTask, episode: &mut BridgedEpisode) {
        match self {
            Self::Expert => episode
                .end(Outcome::Infrastructure, Some("the expert knows only our own lab".into())),
            Self::Idle => {}
            Self::Random => {
                let robot = episode.description().clone();
                wander(episode, &robot);
            }
        }
    }
}

/// Any other arm holds still.
fn wander(episode: &mut dyn Stepped, robot: &Description) {
    let at_home = robot
        .arms
        .iter()
        .skip(1)
        .flat_map(|arm| Action::new(&arm.frames(&arm.home()).grasp, 1.0).0);
    let others: Vec<_> = at_home.collect();
    for action in RandomActions::new(episode.start()) {
        if episode.act(ActionSpace::Absolute, &[&action.0[..], &others].concat()).is_err()
            || !episode.is_running()
        {
            break;
        }
    }
}

/// An endless wander between random poses low over the bench, blind to what stands there.
///
/// Independent draws would only make the hand tremble in one place, and touch nothing.
pub struct RandomActions {
    stream: Stream,
    goal: Action,
    /// Actions until the next goal.
    left: u32,
}

impl RandomActions {
    pub fn new(start: &Start) -> Self {
        Self { stream: start.stream("random policy"), goal: Action([0.0; 7]), left: 0 }
    }
}

impl Iterator for RandomActions {
    type Item = Action;

    fn next(&mut self) -> Option<Action> {
        if self.left == 0 {
            let mut draw = |low: f64, high: f64| self.stream.random_range(low..high);
            let at = DVec3::new(draw(0.3, 0.75), draw(-0.5, 0.5), draw(0.02, 0.2));
            let turn = DVec3::new(draw(-0.6, 0.6), draw(-0.6, 0.6), draw(-1.5, 1.5));
            let goal = [at.x, at.y, at.z, turn.x, turn.y, turn.z, draw(0.0, 1.0)];
            self.goal = Action(goal.map(|value| value as f32));
            self.left = self.stream.random_range(5..20);
        }
        self.left -= 1;
        Some(self.goal)
    }
}
