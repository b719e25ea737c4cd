//! One run. An [`Episode`] alone steps the world, shows it to the judge and records.

mod acting;
mod branch;
mod driving;
mod result;
mod seeing;
mod sensors;

use std::panic::{AssertUnwindSafe, catch_unwind};

use labwright_expert::{Bench, ExpertError, SkillProgram, Stopped, perform};
use labwright_judge::{Judge, Status};
use labwright_robot::{ACTION_HZ, Action, Controller, Description, Fault, Picture, Robot, Tick};
use labwright_sim::Sim;
use labwright_world::{Layout, Start, Truth};

use crate::{StartError, Task};
pub use acting::{ActionSpace, Actions, BadAction, Dimension};
pub(crate) use branch::{Branch, Checkpoints};
pub use driving::Driver;
pub use result::{EpisodeResult, Failure, Outcome};
pub use seeing::Eyes;
pub use sensors::{Perception, Sensors};

pub struct Episode {
    task: String,
    start: Start,
    max_actions: usize,
    layout: Layout,
    sim: Sim,
    course: Course,
    outcome: Option<Outcome>,
    /// What went wrong, beyond what the judge can see.
    cause: Option<String>,
    recording: Option<Recording>,
    checkpoints: Option<Checkpoints>,
    /// All that has been asked of the robot, which is enough to play it again.
    taken: Actions,
}

/// All that changes from one action to the next, apart from the simulator.
#[derive(Clone)]
struct Course {
    controller: Controller,
    judge: Judge,
    /// The last one given, for each arm. Repeating it holds still.
    action: Vec<Action>,
    actions_taken: usize,
}

#[derive(Debug, Clone)]
pub struct Recording {
    pub layout: Layout,
    /// One from when recording began, then one after each action.
    pub truths: Vec<Truth>,
    /// One for each arm, ten times a second.
    pub actions: Vec<Vec<Action>>,
}

/// An episode that has ended.
pub struct Played {
    pub result: EpisodeResult,
    pub actions: Actions,
    pub recording: Option<Recording>,
    /// Pictures taken on the way, each with its time. Ours are filmed by playing them again.
    pub frames: Vec<(f64, Picture)>,
    pub(crate) checkpoints: Option<Checkpoints>,
}

impl Played {
    pub(crate) fn new(result: EpisodeResult, actions: Actions) -> Self {
        Self { result, actions, recording: None, frames: Vec::new(), checkpoints: None }
    }
}

impl Episode {
    pub fn new(task: &Task, start: &Start) -> Result<Self, StartError> {
        let (layout, robot) = (task.layout(start)?, task.robot());
        let sim = Sim::new(&layout, &robot)?;
        let course = Course {
            controller: Controller::new(&robot),
            judge: Judge::new(&task.specification, sim.truth())?,
            action: sim.state().arms.iter().map(Action::from).collect(),
            actions_taken: 0,
        };
        Ok(Self {
            task: task.name.clone(),
            start: start.clone(),
            max_actions: task.max_actions,
            layout,
            sim,
            course,
            outcome: None,
            cause: None,
            recording: None,
            checkpoints: None,
            taken: Actions::default(),
        })
    }

    /// Lets `solver` act, holds still until the judge can decide, and ends.
    ///
    /// Whatever goes wrong, a panic included, there is a result to count.
    pub fn play(task: &Task, start: &Start, solver: impl FnOnce(&mut Self)) -> Played {
        let begun = guarded(|| Self::new(task, start).map_err(|error| error.to_string()));
        let mut episode = match begun.flatten() {
            Ok(episode) => episode,
            Err(cause) => {
                let steps = task.specification.steps.len();
                let result = EpisodeResult::unstarted((&task.name, steps), start, &cause);
                return Played::new(result, Actions::default());
            }
        };
        let driven = guarded(|| {
            solver(&mut episode);
            episode.hold_still();
        });
        match driven {
            Ok(()) => episode.end(Outcome::Failure, None),
            Err(panic) => episode.end(Outcome::Infrastructure, Some(panic)),
        }
        let played = Played::new(episode.result(), episode.taken);
        Played { recording: episode.recording, checkpoints: episode.checkpoints, ..played }
    }

    /// Keeps every truth and action from now on.
    pub fn record(&mut self) {
        let (layout, truths) = (self.layout.clone(), vec![self.truth().clone()]);
        self.recording = Some(Recording { layout, truths, actions: Vec::new() });
    }

    pub fn start(&self) -> &Start {
        &self.start
    }

    pub fn truth(&self) -> &Truth {
        self.sim.truth()
    }

    pub(crate) fn sim(&self) -> &Sim {
        &self.sim
    }

    /// None while it is running.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Applies an outside force to an object, in newtons, until it is set again.
    pub fn push(&mut self, object: usize, force: glamx::DVec3) {
        self.sim.push(object, force);
    }

    /// Carries out one action for each arm, unless the episode has ended.
    pub fn step(&mut self, action: &[Action]) -> Result<(), Stopped> {
        if self.outcome.is_some() {
            return Err(Stopped);
        }
        self.offer_checkpoint();
        let ticks = self.course.controller.ticks(self.sim.description(), action);
        if ticks.is_ok() {
            self.taken.rows.push(action.iter().flat_map(|own| own.0).collect());
        }
        self.execute(ticks, action)
    }

    /// The index of the step that is due; none once all have passed.
    pub fn due(&self) -> Option<usize> {
        self.course.judge.due()
    }

    /// It ended only because it had taken all the actions that it may.
    pub(crate) fn is_out_of_time(&self) -> bool {
        self.course.actions_taken >= self.max_actions
            && self.course.judge.status() == Status::Running
    }

    /// `action` is the one that would hold still where the ticks end.
    fn execute(
        &mut self,
        ticks: Result<Vec<Tick>, Fault>,
        action: &[Action],
    ) -> Result<(), Stopped> {
        match ticks.and_then(|ticks| self.sim.execute(&ticks)) {
            Ok(()) => self.observe(action),
            Err(Fault::BadRequest(cause)) => self.end(Outcome::Failure, Some(cause)),
            Err(Fault::Broken(cause)) => self.end(Outcome::Infrastructure, Some(cause)),
        }
        if self.outcome.is_some() { Err(Stopped) } else { Ok(()) }
    }

    /// Lets the expert act until it finishes or gives up.
    pub fn perform(&mut self, program: &SkillProgram) {
        let performed = perform(program, self);
        self.note(performed);
    }

    /// Ends it for a reason of the caller's own, unless it has ended. Only the judge can pass it.
    pub fn end(&mut self, outcome: Outcome, cause: Option<String>) {
        if self.outcome.is_none() {
            let passed = self.course.judge.status() == Status::Succeeded;
            let unearned = outcome == Outcome::Success && !passed;
            self.outcome = Some(if unearned { Outcome::Failure } else { outcome });
            self.cause = cause.or(self.cause.take());
        }
    }

    /// One that is still running counts as a failure at the step that is due.
    pub fn result(&self) -> EpisodeResult {
        let (verdict, outcome) = (self.course.judge.verdict(), self.outcome);
        let failed = outcome != Some(Outcome::Success);
        EpisodeResult {
            task: self.task.clone(),
            split: self.start.split,
            index: self.start.index,
            outcome: outcome.unwrap_or(Outcome::Failure),
            steps_passed: verdict.steps_passed,
            steps_total: verdict.steps.len(),
            state_hash: self.sim.state_hash(),
            simulated_s: self.course.actions_taken as f64 / ACTION_HZ,
            failure: failed.then(|| Failure::of(&verdict, self.cause.as_deref())),
            person: crate::Manners::of(&verdict.attendances),
            verdict: Some(verdict),
            account: None,
        }
    }

    fn observe(&mut self, action: &[Action]) {
        action.clone_into(&mut self.course.action);
        match self.show_judge() {
            Status::Succeeded => self.end(Outcome::Success, None),
            Status::Failed => self.end(Outcome::Failure, None),
            Status::Running if self.course.actions_taken >= self.max_actions => {
                let cause = format!("it reached the limit of {} actions", self.max_actions);
                self.end(Outcome::Failure, self.cause.is_none().then_some(cause));
            }
            Status::Running => {}
        }
    }

    /// Once in each tenth of a second.
    fn show_judge(&mut self) -> Status {
        self.course.actions_taken += 1;
        if let Some(recording) = &mut self.recording {
            recording.actions.push(self.course.action.clone());
            recording.truths.push(self.sim.truth().clone());
        }
        self.course.judge.observe(self.sim.truth())
    }

    fn note(&mut self, performed: Result<(), ExpertError>) {
        if let Err(ExpertError::Failed { message, .. }) = performed {
            self.cause = Some(format!("the expert {message}"));
        }
    }

    /// Repeats the last action for as long as anything moves, or time alone could pass a step.
    fn hold_still(&mut self) {
        let action = self.course.action.clone();
        self.hold_by(|episode| episode.step(&action).is_ok());
    }

    /// `hold` lets one action's time pass, and says whether it may go on.
    fn hold_by(&mut self, mut hold: impl FnMut(&mut Self) -> bool) {
        const QUIET_ACTIONS: usize = 10;
        let mut quiet = 0;
        while quiet < QUIET_ACTIONS && hold(self) {
            let settled = is_at_rest(self.truth()) && !self.course.judge.is_waiting();
            quiet = if settled { quiet + 1 } else { 0 };
        }
    }
}

impl Bench for Episode {
    fn description(&self) -> &Description {
        self.sim.description()
    }

    fn truth(&self) -> &Truth {
        self.sim.truth()
    }

    fn step(&mut self, action: Action) -> Result<(), Stopped> {
        Episode::step(self, &[action])
    }

    fn step_each(&mut self, actions: &[Action]) -> Result<(), Stopped> {
        Episode::step(self, actions)
    }
}

fn is_at_rest(truth: &Truth) -> bool {
    // Metres and radians a second, well under what the judge calls rest.
    const SPEED: f64 = 0.002;
    const SPIN: f64 = 0.05;
    truth.streams.is_empty()
        && truth.arms.iter().all(|arm| arm.speed < SPIN)
        && truth.objects.iter().all(|own| own.velocity.length() < SPEED && own.spin < SPIN)
}

/// Turns a panic into its message.
pub(crate) fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied());
        format!("the code panicked: {}", text.unwrap_or("it gave no message"))
    })
}
