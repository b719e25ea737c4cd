//! Turns the 10 Hz end-effector action into the 50 Hz targets that a robot executes.

use crate::{ACTION_HZ, Action, Arm, ArmTarget, Description, Fault, Tick};

pub const TICKS_PER_ACTION: usize = 5;

/// Its only memory is the last target, so a copy predicts exactly what the original will do.
#[derive(Debug, Clone, PartialEq)]
pub struct Controller {
    targets: Tick,
}

impl Controller {
    /// For a robot that has not yet moved.
    pub fn new(description: &Description) -> Self {
        let at_home = |arm: &Arm| ArmTarget { joints: arm.home(), gripper: 1.0 };
        let at_home = || description.arms.iter().map(at_home).collect();
        Self { targets: description.start.clone().unwrap_or_else(at_home) }
    }

    /// Where the last action left each arm's target.
    pub fn targets(&self) -> &[ArmTarget] {
        &self.targets
    }

    /// The ticks that carry out one action for each arm, as far as the speed limits allow.
    pub fn ticks(&mut self, robot: &Description, actions: &[Action]) -> Result<Vec<Tick>, Fault> {
        if actions.len() != robot.arms.len() {
            let (given, arms) = (actions.len(), robot.arms.len());
            return Err(Fault::BadRequest(format!("{given} actions were given for {arms} arms")));
        }
        if let Some(action) = actions.iter().find(|a| !a.0.iter().all(|value| value.is_finite())) {
            return Err(Fault::BadRequest(format!("the action {:?} is not finite", action.0)));
        }
        let arms = self.targets.iter().zip(&robot.arms).zip(actions);
        Ok(self.go_to(arms.map(|((last, arm), action)| arm.follow(last, action)).collect()))
    }

    /// The same for one goal in joint space for each arm. A joint stops at the end of its range.
    pub fn ticks_to(&mut self, robot: &Description, goals: &[ArmTarget]) -> Vec<Tick> {
        let approach = |((last, arm), goal): ((&ArmTarget, &Arm), &ArmTarget)| {
            let joints = goal.joints.iter().zip(&arm.joints);
            let joints = joints.map(|(angle, joint)| angle.clamp(joint.range[0], joint.range[1]));
            arm.approach(last, joints.collect(), goal.gripper.clamp(0.0, 1.0))
        };
        self.go_to(self.targets.iter().zip(&robot.arms).zip(goals).map(approach).collect())
    }

    fn go_to(&mut self, targets: Tick) -> Vec<Tick> {
        let before = std::mem::replace(&mut self.targets, targets);
        let tick = |count: usize| {
            let share = count as f64 / TICKS_PER_ACTION as f64;
            before.iter().zip(&self.targets).map(|(from, to)| between(from, to, share)).collect()
        };
        (1..=TICKS_PER_ACTION).map(tick).collect()
    }
}

impl Arm {
    /// The target one action later.
    pub fn follow(&self, last: &ArmTarget, action: &Action) -> ArmTarget {
        self.approach(last, self.reach_for(&action.pose(), &last.joints), action.gripper())
    }

    fn approach(&self, last: &ArmTarget, goal: Vec<f64>, gripper: f64) -> ArmTarget {
        // All joints slow down together, so that the hand keeps its direction.
        let overspeed = (self.joints.iter().zip(goal.iter().zip(&last.joints)))
            .map(|(joint, (to, from))| (to - from).abs() * ACTION_HZ / joint.max_speed)
            .fold(1.0, f64::max);
        let stroke = self.gripper.max_speed / self.gripper.max_opening / ACTION_HZ;
        ArmTarget {
            gripper: gripper.clamp(last.gripper - stroke, last.gripper + stroke),
            ..between(last, &ArmTarget { joints: goal, gripper: 0.0 }, 1.0 / overspeed)
        }
    }
}

fn between(from: &ArmTarget, to: &ArmTarget, share: f64) -> ArmTarget {
    let mix = |from: &f64, to: &f64| from + (to - from) * share;
    ArmTarget {
        joints: from.joints.iter().zip(&to.joints).map(|(from, to)| mix(from, to)).collect(),
        gripper: mix(&from.gripper, &to.gripper),
    }
}
