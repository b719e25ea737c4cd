//! Carries out a skill program, one action at a time.

use std::rc::Rc;

use glamx::DPose3;
use labwright_robot::{ACTION_HZ, Action, Arm, ArmTarget, Controller, Description};
use labwright_world::catalogue::Grip;
use labwright_world::truth::Support;
use labwright_world::{ObjectState, Truth};

use crate::motion::{Command, Load, Obstacles, Plan, Progress, Stance};
use crate::{SkillProgram, Style};

/// An episode, as the expert sees it.
pub trait Bench {
    fn description(&self) -> &Description;
    fn truth(&self) -> &Truth;
    /// Lets a tenth of a second pass.
    fn step(&mut self, action: Action) -> Result<(), Stopped>;
    /// The same, with an action for each arm.
    fn step_each(&mut self, actions: &[Action]) -> Result<(), Stopped> {
        self.step(actions[0])
    }
    /// The program's skill of this index starts now.
    fn begin(&mut self, _skill: usize) {}
}

/// The episode has ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stopped;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum ExpertError {
    #[error("the episode ended first")]
    Stopped,
    /// `step` is an index into the procedure.
    #[error("{message}")]
    Failed { step: usize, message: String },
}

/// Why a skill did not finish.
pub(crate) enum Halt {
    Stopped,
    Cannot(String),
}

pub(crate) type Outcome<T = ()> = Result<T, Halt>;

impl From<String> for Halt {
    fn from(reason: String) -> Self {
        Self::Cannot(reason)
    }
}

impl From<&str> for Halt {
    fn from(reason: &str) -> Self {
        Self::Cannot(reason.into())
    }
}

/// The first arm must be at home, with its gripper open.
pub fn perform(program: &SkillProgram, bench: &mut dyn Bench) -> Result<(), ExpertError> {
    let arm = Rc::new(bench.description().arms[0].clone());
    let progress = Progress::at_home(&arm);
    let targets = Controller::new(bench.description()).targets().to_vec();
    let style = program.style;
    let mut performer =
        Performer { bench, arm, progress, targets, style, held: None, bound_for: None };
    for (index, call) in program.skills.iter().enumerate() {
        performer.bench.begin(index);
        performer.bound_for = program.destination(index).map(str::to_owned);
        call.skill.behaviour().perform(&mut performer).map_err(|halt| match halt {
            Halt::Stopped => ExpertError::Stopped,
            Halt::Cannot(reason) => ExpertError::Failed {
                step: call.step,
                message: format!("could not {}: {reason}", call.skill),
            },
        })?;
    }
    Ok(())
}

pub(crate) struct Performer<'a> {
    bench: &'a mut dyn Bench,
    arm: Rc<Arm>,
    /// A copy of what the robot's controller has been told.
    progress: Progress,
    /// The same, for the skills that go by whole poses and not by stances.
    targets: Vec<ArmTarget>,
    pub style: Style,
    pub held: Option<Held>,
    /// What the thing in the hand, or about to be, will be left on or in.
    pub bound_for: Option<String>,
}

/// What is in the hand, and where it came from.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Held {
    pub object: usize,
    pub origin: DPose3,
    pub origin_support: Support,
    pub origin_heading: f64,
    pub to_tip: bool,
}

impl Performer<'_> {
    pub fn truth(&self) -> &Truth {
        self.bench.truth()
    }

    pub fn arm(&self) -> &Arm {
        &self.arm
    }

    pub fn find(&self, name: &str) -> Outcome<usize> {
        Ok(self.truth().index_of(name).ok_or_else(|| format!("there is no {name}"))?)
    }

    pub fn object(&self, index: usize) -> &ObjectState {
        &self.truth().objects[index]
    }

    pub fn holding(&self) -> Outcome<Held> {
        let held = self.held.ok_or("the hand is empty")?;
        let object = self.object(held.object);
        if object.held { Ok(held) } else { Err(format!("the {} slipped out", object.name).into()) }
    }

    pub fn stance(&self) -> Stance {
        self.progress.command.stance
    }

    /// Where the held object is. It is measured from the commanded pose, to take in the arm's sag.
    pub fn load(&self) -> Outcome<Load> {
        let object = self.holding()?.object;
        let state = self.object(object);
        Ok(Load::new(object, state, self.stance().pose().inv_mul(&state.pose)))
    }

    /// An empty plan that starts here, once the arm has caught up with its commands.
    pub fn plan(&mut self) -> Outcome<Plan> {
        const STILL: f64 = 0.02;
        for _ in 0..10 {
            if self.truth().arms[0].speed < STILL {
                break;
            }
            self.command(self.progress.command)?;
        }
        let load = self.held.map(|_| self.load()).transpose()?;
        let obstacles = Obstacles::new(&self.arm, self.truth(), load.as_ref());
        Ok(Plan::new(self.arm.clone(), obstacles, load, self.progress.clone(), self.style.pace))
    }

    pub fn run(&mut self, plan: &Plan) -> Outcome {
        plan.commands().iter().try_for_each(|&command| self.command(command))
    }

    pub fn move_to(&mut self, stance: Stance) -> Outcome {
        self.command(Command { stance, ..self.progress.command })
    }

    /// One action, in which each finger is to press on what is held with this force.
    pub fn squeeze(&mut self, newtons: f64) -> Outcome {
        let grip = self.object(self.holding()?.object).model.grips[0];
        let gripper = gap_for(grip, newtons) / self.arm.gripper.max_opening;
        self.command(Command { gripper, ..self.progress.command })
    }

    /// The greatest share of a joint's limits that it takes to get there in one action.
    pub fn strain_of(&self, stance: Stance) -> f64 {
        let next = self.progress.after(&self.arm, Command { stance, ..self.progress.command });
        self.progress.strain(&self.arm, &next)
    }

    pub fn hold_still(&mut self, seconds: f64) -> Outcome {
        (0..(seconds * ACTION_HZ).ceil() as u64)
            .try_for_each(|_| self.command(self.progress.command))
    }

    pub fn target(&self) -> &ArmTarget {
        &self.targets[0]
    }

    /// Each arm, with its last target.
    pub fn arms(&self) -> Vec<(Arm, ArmTarget)> {
        self.bench.description().arms.iter().cloned().zip(self.targets.clone()).collect()
    }

    /// One action, to any pose of the grasp point and a gap between the pads in metres.
    pub fn act(&mut self, pose: &DPose3, gap: f64) -> Outcome {
        self.act_each(&[Some((*pose, gap))])
    }

    /// The same for each arm. One that is given nothing holds still.
    pub fn act_each(&mut self, wanted: &[Option<(DPose3, f64)>]) -> Outcome {
        let mut actions = Vec::new();
        let arms = self.bench.description().arms.iter().zip(&mut self.targets);
        for (index, (arm, target)) in arms.enumerate() {
            let action = match wanted.get(index).copied().flatten() {
                Some((pose, gap)) => Action::new(&pose, gap / arm.gripper.max_opening),
                None => Action::new(&arm.frames(&target.joints).grasp, target.gripper),
            };
            *target = arm.follow(target, &action);
            actions.push(action);
        }
        self.bench.step_each(&actions).map_err(|Stopped| Halt::Stopped)
    }

    fn command(&mut self, command: Command) -> Outcome {
        self.progress = self.progress.after(&self.arm, command);
        self.bench.step(command.action()).map_err(|Stopped| Halt::Stopped)
    }
}

/// The gap to command for each finger to press on a grip with this force.
pub(crate) fn gap_for(grip: Grip, newtons: f64) -> f64 {
    const FINGER_N_PER_M: f64 = 4000.0;
    2.0 * (grip.radius - newtons / FINGER_N_PER_M).max(0.0)
}
