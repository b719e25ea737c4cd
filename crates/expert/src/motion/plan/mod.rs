//! A sequence of actions, tried out on a copy of the robot's own controller.

mod travel;

use std::rc::Rc;

use glamx::DVec3;
use labwright_robot::{ACTION_HZ, Action, Arm, ArmTarget, Joint};
use labwright_world::ObjectState;

use super::timing::{self, Pace};
use super::{Load, Obstacles, Stance, Touching};

/// The clearance kept when working close to things, and when that is not to be had.
const CLOSE_MARGIN: f64 = 0.003;
const TIGHT_MARGIN: f64 = 0.0005;
/// In radians, from either end of a joint's range.
const NEAREST_LIMIT: f64 = 0.03;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Command {
    pub stance: Stance,
    /// 0 shut, 1 open.
    pub gripper: f64,
}

impl Command {
    pub fn action(&self) -> Action {
        Action::new(&self.stance.pose(), self.gripper)
    }
}

/// Where a series of commands has brought the controller.
#[derive(Debug, Clone)]
pub(crate) struct Progress {
    pub command: Command,
    target: ArmTarget,
    joint_speeds: Vec<f64>,
}

impl Progress {
    pub fn at_home(arm: &Arm) -> Self {
        let joints = arm.home();
        let position = arm.frames(&joints).grasp.translation;
        Self {
            command: Command {
                stance: Stance { position, heading: 0.0, roll: 0.0, pitch: 0.0 },
                gripper: 1.0,
            },
            joint_speeds: vec![0.0; joints.len()],
            target: ArmTarget { joints, gripper: 1.0 },
        }
    }

    pub fn after(&self, arm: &Arm, command: Command) -> Self {
        let target = arm.follow(&self.target, &command.action());
        let moves = target.joints.iter().zip(&self.target.joints);
        Self {
            command,
            joint_speeds: moves.map(|(to, from)| (to - from) * ACTION_HZ).collect(),
            target,
        }
    }

    /// The greatest share of any joint's limit of speed or acceleration that it takes to get to `next`.
    pub fn strain(&self, arm: &Arm, next: &Self) -> f64 {
        let speeds = next.joint_speeds.iter().zip(&self.joint_speeds);
        let strain = |(joint, (now, before)): (&Joint, (&f64, &f64))| {
            (now.abs() / joint.max_speed)
                .max((now - before).abs() * ACTION_HZ / joint.max_acceleration)
        };
        arm.joints.iter().zip(speeds).map(strain).fold(0.0, f64::max)
    }
}

/// Each method returns a longer plan, or why it could not.
#[derive(Clone)]
pub(crate) struct Plan {
    arm: Rc<Arm>,
    obstacles: Rc<Obstacles>,
    load: Option<Load>,
    /// The gap between the fingers while they hold the load.
    load_width: Option<f64>,
    progress: Progress,
    commands: Vec<Command>,
    pace: f64,
    close_margin: f64,
    /// Whether `travel` may go a long way round.
    detours: bool,
}

enum Refusal {
    TooFast,
    Blocked(String),
}

impl From<Refusal> for String {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::TooFast => "a joint would have to move too fast".into(),
            Refusal::Blocked(reason) => reason,
        }
    }
}

impl Plan {
    pub fn new(
        arm: Rc<Arm>,
        obstacles: Obstacles,
        load: Option<Load>,
        progress: Progress,
        pace: f64,
    ) -> Self {
        let load_width = load.as_ref().and_then(|load| {
            let height = load.grasp_from_object.inverse().translation.z;
            let off = |grip: &&labwright_world::catalogue::Grip| {
                (height - height.clamp(grip.low, grip.high)).abs()
            };
            load.model
                .grips
                .iter()
                .min_by(|a, b| off(a).total_cmp(&off(b)))
                .map(|grip| 2.0 * grip.radius)
        });
        Self {
            arm,
            obstacles: Rc::new(obstacles),
            load,
            load_width,
            progress,
            commands: Vec::new(),
            pace,
            close_margin: CLOSE_MARGIN,
            detours: true,
        }
    }

    pub fn commands(&self) -> &[Command] {
        &self.commands
    }

    pub fn stance(&self) -> Stance {
        self.progress.command.stance
    }

    pub fn load(&self) -> Result<&Load, String> {
        self.load.as_ref().ok_or_else(|| "the hand is empty".into())
    }

    /// The gap between the fingers now.
    pub fn opening(&self) -> f64 {
        let commanded = self.progress.target.gripper * self.arm.gripper.max_opening;
        commanded.max(self.load_width.unwrap_or(0.0))
    }

    /// Whether the hand and its load would be clear there: a quick test that ignores the joints.
    pub fn clears(
        &self,
        stance: &Stance,
        opening: f64,
        margin: f64,
        touching: Touching,
    ) -> Result<(), String> {
        self.obstacles.check_hand(&stance.pose(), opening, margin.max(self.close_margin), touching)
    }

    /// The same, but passing things as closely as the arm can be trusted to.
    pub fn tightly(&self) -> Self {
        Self { close_margin: TIGHT_MARGIN, ..self.clone() }
    }

    /// The same, but travelling only by direct routes, which are soon tried, and to easy postures.
    pub fn directly(&self) -> Self {
        Self { detours: false, ..self.clone() }
    }

    /// Sets the gap that the fingers move to during the moves that follow.
    pub fn opening_to(&self, gap: f64) -> Self {
        let mut plan = self.clone();
        plan.progress.command.gripper = (gap / self.arm.gripper.max_opening).min(1.0);
        plan
    }

    /// Stands still until the fingers have had time to reach this gap.
    pub fn grip(&self, gap: f64) -> Self {
        let mut plan = self.opening_to(gap);
        let command = plan.progress.command;
        while (plan.progress.target.gripper - command.gripper).abs() > 1e-6 {
            plan.progress = plan.progress.after(&plan.arm, command);
            plan.commands.push(command);
        }
        plan.commands.push(command);
        plan
    }

    /// Goes on as if the load had been left behind.
    pub fn emptied(&self) -> Self {
        let obstacles = Rc::new(self.obstacles.with_load_left_at(&self.stance().pose()));
        Self { obstacles, load: None, load_width: None, ..self.clone() }
    }

    /// Goes on as if this object were no longer in the way, because it moves with the hand.
    pub fn moving_with(&self, object: usize) -> Self {
        Self { obstacles: Rc::new(self.obstacles.without(object)), ..self.clone() }
    }

    /// Goes on as if this were in the hand.
    pub fn carrying(&self, load: Load) -> Self {
        let obstacles = self.obstacles.with_load(&load);
        let fresh =
            Self::new(self.arm.clone(), obstacles, Some(load), self.progress.clone(), self.pace);
        Self { commands: self.commands.clone(), detours: self.detours, ..fresh }
    }

    /// Moves a part of an object. For each share of the way, which is so many metres and radians
    /// long, `path` gives the stance and how the object then stands.
    pub fn guiding(
        &self,
        object: usize,
        path: impl Fn(f64) -> (Stance, ObjectState),
        (metres, radians): (f64, f64),
        touching: Touching,
    ) -> Result<Self, String> {
        self.at_a_feasible_pace(Pace::CLOSE.times(1.3), |pace| {
            let mut plan = self.clone();
            for (stance, state) in timing::shares(metres, radians, pace).map(&path) {
                plan.obstacles = Rc::new(plan.obstacles.with(object, &state));
                plan.step(stance, self.close_margin, touching)?;
            }
            Ok(plan)
        })
    }

    /// A short, straight move close to things.
    pub fn line(&self, to: Stance, touching: Touching) -> Result<Self, String> {
        let from = self.stance();
        self.at_a_feasible_pace(Pace::CLOSE, |pace| {
            self.follow(&timing::straight(&from, &to, pace), |_| self.close_margin, touching)
        })
    }

    /// A straight move by this much, which may be nothing.
    pub fn sliding(self, by: DVec3, touching: Touching) -> Result<Self, String> {
        if by == DVec3::ZERO { Ok(self) } else { self.line(self.stance().shifted(by), touching) }
    }

    /// One action for each stance.
    pub fn through(&self, stances: &[Stance], touching: Touching) -> Result<Self, String> {
        Ok(self.follow(stances, |_| self.close_margin, touching)?)
    }

    /// The gap between the fingers once they have obeyed the last command.
    pub fn opening_to_come(&self) -> f64 {
        (self.progress.command.gripper * self.arm.gripper.max_opening)
            .max(self.load_width.unwrap_or(0.0))
    }

    fn at_a_feasible_pace(
        &self,
        pace: Pace,
        attempt: impl Fn(Pace) -> Result<Self, Refusal>,
    ) -> Result<Self, String> {
        for factor in [1.0, 0.7, 0.45] {
            match attempt(pace.times(self.pace * factor)) {
                Err(Refusal::TooFast) => {}
                Ok(plan) if !plan.can_stop() => {}
                other => return Ok(other?),
            }
        }
        Err(Refusal::TooFast.into())
    }

    fn can_stop(&self) -> bool {
        self.progress.strain(&self.arm, &self.progress.after(&self.arm, self.progress.command))
            <= 1.0
    }

    fn follow(
        &self,
        stances: &[Stance],
        margin: impl Fn(&Stance) -> f64,
        touching: Touching,
    ) -> Result<Self, Refusal> {
        let mut plan = self.clone();
        stances.iter().try_for_each(|stance| plan.step(*stance, margin(stance), touching))?;
        Ok(plan)
    }

    fn step(&mut self, stance: Stance, margin: f64, touching: Touching) -> Result<(), Refusal> {
        // Of the limits, which leaves the rest for corrections.
        const SHARE_USED: f64 = 0.9;
        let command = Command { stance, ..self.progress.command };
        let (next, last) = (self.progress.after(&self.arm, command), &self.progress);
        for (index, joint) in self.arm.joints.iter().enumerate() {
            let angle = next.target.joints[index];
            if angle < joint.range[0] + NEAREST_LIMIT || angle > joint.range[1] - NEAREST_LIMIT {
                return Err(Refusal::Blocked(format!("joint {} would reach its limit", index + 1)));
            }
        }
        if last.strain(&self.arm, &next) > SHARE_USED {
            return Err(Refusal::TooFast);
        }
        let (frames, wanted) = (self.arm.frames(&next.target.joints), stance.pose());
        if frames.grasp.translation.distance(wanted.translation) > 3e-4
            || frames.grasp.rotation.angle_between(wanted.rotation) > 3e-3
        {
            return Err(Refusal::Blocked("it is out of the arm's reach".into()));
        }
        let before = last.command.stance.pose();
        self.progress = next;
        // A long stride could step over a thin rod.
        let looks = (before.translation.distance(wanted.translation) / (2.0 * margin).max(0.015))
            .ceil()
            .max(1.0);
        for look in 1..=looks as u32 {
            let pose = before.lerp(&wanted, f64::from(look) / looks);
            self.obstacles
                .check_hand(&pose, self.opening(), margin, touching)
                .map_err(Refusal::Blocked)?;
        }
        self.obstacles
            .check_links(&frames.links, margin.max(3.0 * self.close_margin))
            .map_err(Refusal::Blocked)?;
        self.commands.push(command);
        Ok(())
    }
}
