//! An episode as a [`Robot`], for a solver that says itself when it has finished.
//!
//! Nothing that the judge decides changes what this robot does, so that none of it can be learned.

use std::borrow::BorrowMut;

use labwright_judge::Status;
use labwright_robot::{
    Description, Exposure, Fault, Picture, Robot, RobotState, TICKS_PER_ACTION, Tick,
};

use super::{Actions, Episode, EpisodeResult, Outcome};
use crate::Senses;

/// `E` is the episode, or a loan of it.
pub struct Driver<E> {
    episode: E,
    senses: Senses,
    last: Tick,
    ticks: usize,
}

impl<E: BorrowMut<Episode>> Driver<E> {
    /// The episode is fresh. It has no limit on its length until [`Self::conclude`].
    pub fn new(mut episode: E, senses: Senses) -> Self {
        let own = episode.borrow_mut();
        own.course.judge.defer_ending(true);
        own.taken.ticks = Some(Vec::new());
        Self { last: own.course.controller.targets().into(), episode, senses, ticks: 0 }
    }

    pub fn episode(&self) -> &Episode {
        self.episode.borrow()
    }

    /// One tick, from each arm's joints and gripper in turn.
    pub fn take(&mut self, numbers: &[f32]) -> Result<(), Fault> {
        self.last = Actions::tick(self.description(), numbers)?;
        self.episode.borrow_mut().taken.add_tick(numbers);
        self.hold()
    }

    /// How it would end if it were concluded now.
    pub(crate) fn foresee(&self) -> EpisodeResult {
        let Self { senses, last, ticks, .. } = self;
        let mut copy = self.episode().copy();
        Driver { episode: &mut copy, senses: *senses, last: last.clone(), ticks: *ticks }
            .conclude(Outcome::Failure, None);
        copy.result()
    }

    /// Holds still until the judge can decide. `otherwise` is the outcome if it does not.
    pub fn conclude(mut self, otherwise: Outcome, cause: Option<String>) {
        while !self.ticks.is_multiple_of(TICKS_PER_ACTION) && self.hold().is_ok() {}
        let (episode, last) = (self.episode.borrow_mut(), self.last);
        episode.course.judge.defer_ending(false);
        let (still, mut allowed) = (vec![last; TICKS_PER_ACTION], 0..episode.max_actions);
        episode.hold_by(|episode| {
            allowed.next().is_some()
                && episode.course.judge.status() == Status::Running
                && episode.advance(&still).is_ok()
                && episode.show_judge() == Status::Running
        });
        let outcome = match episode.course.judge.status() {
            _ if otherwise == Outcome::Intervention => otherwise,
            Status::Succeeded => Outcome::Success,
            Status::Failed => Outcome::Failure,
            Status::Running => otherwise,
        };
        episode.end(outcome, cause);
    }

    fn hold(&mut self) -> Result<(), Fault> {
        self.episode.borrow_mut().advance(std::slice::from_ref(&self.last))?;
        self.ticks += 1;
        if self.ticks.is_multiple_of(TICKS_PER_ACTION) {
            self.episode.borrow_mut().show_judge();
        }
        Ok(())
    }
}

impl Episode {
    /// Without what it has recorded.
    fn copy(&self) -> Self {
        Self {
            task: self.task.clone(),
            start: self.start.clone(),
            layout: self.layout.clone(),
            sim: self.sim.fork(),
            course: self.course.clone(),
            cause: self.cause.clone(),
            recording: None,
            checkpoints: None,
            taken: Actions::default(),
            ..*self
        }
    }

    fn advance(&mut self, ticks: &[Tick]) -> Result<(), Fault> {
        self.sim.execute(ticks).inspect_err(|fault| {
            if let Fault::Broken(cause) = fault {
                self.end(Outcome::Infrastructure, Some(cause.clone()));
            }
        })
    }
}

impl<E: BorrowMut<Episode>> Robot for Driver<E> {
    fn description(&self) -> &Description {
        self.episode().sim.description()
    }

    fn state(&self) -> RobotState {
        self.episode().sim.state()
    }

    fn capture(&mut self, camera: &str, width: u32, height: u32) -> Result<Picture, Fault> {
        Ok(self
            .expose(&[Exposure { depth: true, ..Exposure::color(camera, [width, height]) }])?
            .remove(0))
    }

    fn expose(&mut self, exposures: &[Exposure]) -> Result<Vec<Picture>, Fault> {
        self.episode.borrow_mut().expose(&self.senses.allowed(exposures), self.senses.sensors)
    }

    /// In single precision, so that what is stored replays exactly.
    fn execute(&mut self, ticks: &[Tick]) -> Result<(), Fault> {
        ticks.iter().try_for_each(|tick| self.take(&Actions::numbers(tick)))
    }
}
