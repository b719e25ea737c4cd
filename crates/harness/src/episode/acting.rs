//! The ways in which a solver may give its actions, and the state that goes with each.

use std::fmt;
use std::str::FromStr;

use labwright_robot::{Action, ArmTarget, Description, Fault, Robot, RobotState, Tick};
use serde::{Deserialize, Serialize};

use super::Episode;

/// What the hand can reach, in metres along x, y and z.
const REACH: [[f64; 2]; 3] = [[-1.0, 1.0], [-1.0, 1.0], [-0.1, 1.3]];
/// More than the arm can move, and turn, in one action.
const STRIDE_M: f64 = 0.2;
const STRIDE_RAD: f64 = 0.5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ActionSpace {
    /// The pose of the grasp point, and the gripper.
    #[default]
    Absolute,
    /// A change to the pose that was last asked for, and the gripper.
    Delta,
    /// The angles of the joints, and the gripper.
    Joints,
}

/// One number of an action or a state.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Dimension {
    pub name: String,
    pub unit: String,
    pub frame: Option<String>,
    pub is_delta: bool,
    pub low: f64,
    pub high: f64,
    pub meaning: String,
}

/// A run's actions, one row for each. Changes are kept as the poses that they came to.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Actions {
    pub space: ActionSpace,
    pub rows: Vec<Vec<f32>>,
    /// In their place, for an agent: each arm's joints and gripper at 50 Hz, and for how many ticks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ticks: Option<Vec<(usize, Vec<f32>)>>,
}

impl Actions {
    /// From each arm's joints and gripper in turn.
    pub(crate) fn tick(robot: &Description, numbers: &[f32]) -> Result<Tick, Fault> {
        if numbers.len() != ActionSpace::Joints.width(robot) {
            return Err(Fault::BadRequest(
                "a tick needs a target for every joint and gripper".into(),
            ));
        }
        let mut rest = numbers.iter().map(|own| f64::from(*own));
        let targets = robot.arms.iter().map(|arm| ArmTarget {
            joints: rest.by_ref().take(arm.joints.len()).collect(),
            gripper: rest.next().unwrap_or_default(),
        });
        Ok(targets.collect())
    }

    pub(crate) fn numbers(tick: &[ArmTarget]) -> Vec<f32> {
        let numbers = tick.iter().flat_map(|own| own.joints.iter().chain([&own.gripper]));
        numbers.map(|own| *own as f32).collect()
    }

    pub(crate) fn add_tick(&mut self, numbers: &[f32]) {
        let taken = self.ticks.get_or_insert_default();
        match taken.last_mut() {
            Some((count, last)) if last == numbers => *count += 1,
            _ => taken.push((1, numbers.into())),
        }
    }

    /// One row for each tick.
    pub(crate) fn each_tick(&self) -> impl Iterator<Item = &Vec<f32>> {
        self.ticks.iter().flatten().flat_map(|(count, row)| std::iter::repeat_n(row, *count))
    }
}

/// Nothing was done.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadAction(String);

impl ActionSpace {
    const ALL: [Self; 3] = [Self::Absolute, Self::Delta, Self::Joints];

    /// The layout of the state that is shown with these actions.
    pub fn of_state(self) -> Self {
        if self == Self::Delta { Self::Absolute } else { self }
    }

    /// Each arm's in turn.
    pub fn dimensions(self, robot: &Description) -> Vec<Dimension> {
        let is_delta = self == Self::Delta;
        let own = |name: String, unit: &str, [low, high]: [f64; 2], meaning: &str| Dimension {
            name,
            unit: unit.into(),
            frame: (self != Self::Joints).then(|| "base".into()),
            is_delta,
            low,
            high,
            meaning: meaning.into(),
        };
        let (shift, turn) = match is_delta {
            true => (
                "added to the grasp point last asked for",
                "rotation vector, from the pose last asked for",
            ),
            false => (
                "the grasp point: x forward, y left, z up from the bench top",
                "rotation vector, from pointing straight down",
            ),
        };
        let most_turn = if is_delta { STRIDE_RAD } else { std::f64::consts::PI };
        let mut all = Vec::new();
        for arm in &robot.arms {
            let first = all.len();
            if self == Self::Joints {
                all.extend(arm.joints.iter().zip(1..).map(|(joint, number)| {
                    own(format!("joint{number}"), "rad", joint.range, "the joint's angle")
                }));
            } else {
                let axes = ["x", "y", "z"];
                all.extend(axes.iter().zip(REACH).map(|(axis, reach)| {
                    own(
                        axis.to_string(),
                        "m",
                        if is_delta { [-STRIDE_M, STRIDE_M] } else { reach },
                        shift,
                    )
                }));
                all.extend(
                    axes.map(|axis| own(format!("r{axis}"), "rad", [-most_turn, most_turn], turn)),
                );
            }
            let gripper = own("gripper".into(), "fraction", [0.0, 1.0], "0 shut, 1 open");
            all.push(Dimension { frame: None, is_delta: false, ..gripper });
            for own in all[first..].iter_mut().filter(|_| first > 0) {
                own.name = format!("{}_{}", arm.name, own.name);
            }
        }
        all
    }

    fn width(self, robot: &Description) -> usize {
        let joints = robot.arms.iter().map(|arm| arm.joints.len() + 1);
        if self == Self::Joints { joints.sum() } else { 7 * robot.arms.len() }
    }

    /// In the layout of [`Self::of_state`].
    pub(crate) fn state(self, RobotState { arms, .. }: &RobotState) -> Vec<f32> {
        if self != Self::Joints {
            return arms.iter().flat_map(|arm| Action::from(arm).0).collect();
        }
        let numbers = arms.iter().flat_map(|arm| arm.joints.iter().chain([&arm.gripper]));
        numbers.map(|own| *own as f32).collect()
    }

    /// Whether these numbers could be an action.
    pub fn admit(self, robot: &Description, numbers: &[f32]) -> Result<(), BadAction> {
        let (given, width) = (numbers.len(), self.width(robot));
        if given != width {
            return Err(BadAction(format!(
                "the action has {given} numbers, and must have {width}"
            )));
        }
        if !numbers.iter().all(|own| own.is_finite()) {
            return Err(BadAction(format!("the action {numbers:?} is not finite")));
        }
        Ok(())
    }
}

impl Episode {
    /// Takes one action, unless the episode has ended.
    pub fn act(&mut self, space: ActionSpace, numbers: &[f32]) -> Result<(), BadAction> {
        space.admit(self.sim.description(), numbers)?;
        if self.outcome.is_some() {
            return Ok(());
        }
        let given = numbers.as_chunks().0.iter().map(|own| Action(*own));
        // That it has ended is for `outcome` to say.
        _ = match space {
            ActionSpace::Absolute => self.step(&given.collect::<Vec<_>>()),
            ActionSpace::Delta => {
                let last = self.course.action.iter().zip(given);
                self.step(&last.map(|(last, own)| last.changed_by(&own)).collect::<Vec<_>>())
            }
            ActionSpace::Joints => self.step_joints(numbers),
        };
        Ok(())
    }

    /// Takes an absolute action, and gives the one of `space` that would have done the same.
    pub(crate) fn restate(
        &mut self,
        space: ActionSpace,
        absolute: &[f32],
    ) -> Result<Vec<f32>, BadAction> {
        let last = self.course.action.clone();
        self.act(ActionSpace::Absolute, absolute)?;
        Ok(match space {
            ActionSpace::Absolute => absolute.to_vec(),
            ActionSpace::Delta => last
                .iter()
                .zip(&self.course.action)
                .flat_map(|(from, to)| from.change_to(to).0)
                .collect(),
            ActionSpace::Joints => Actions::numbers(self.course.controller.targets()),
        })
    }

    fn step_joints(&mut self, numbers: &[f32]) -> Result<(), super::Stopped> {
        let robot = self.sim.description();
        let goals = Actions::tick(robot, numbers).expect("the action has been admitted");
        let ticks = self.course.controller.ticks_to(robot, &goals);
        let reached = self.course.controller.targets().iter().zip(&robot.arms);
        let poses =
            reached.map(|(own, arm)| Action::new(&arm.frames(&own.joints).grasp, own.gripper));
        let poses: Vec<_> = poses.collect();
        self.taken.space = ActionSpace::Joints;
        self.taken.rows.push(numbers.to_vec());
        self.execute(Ok(ticks), &poses)
    }

    /// As measured, in the layout of [`ActionSpace::of_state`].
    pub fn state(&self, space: ActionSpace) -> Vec<f32> {
        space.state(&self.sim.state())
    }
}

impl fmt::Display for ActionSpace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Absolute => "absolute",
            Self::Delta => "delta",
            Self::Joints => "joints",
        })
    }
}

impl FromStr for ActionSpace {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let known = Self::ALL.into_iter().find(|own| own.to_string() == name);
        known.ok_or_else(|| {
            format!("there is no action space called `{name}`; there is: absolute, delta, joints")
        })
    }
}
