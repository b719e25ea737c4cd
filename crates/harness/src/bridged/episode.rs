//! One run on a bridge. It alone moves the robot, asks the referee and records.

use labwright_bridge::wire::Judgement;
use labwright_bridge::{Bridge, Remote, person};
use labwright_robot::{
    ACTION_HZ, Action, Controller, Description, Exposure, Fault, Mount, Picture, Robot, RobotState,
    TICK_HZ, Tick,
};
use labwright_world::Start;

use super::BridgedTask;
use crate::episode::guarded;
use crate::{
    ActionSpace, Actions, BadAction, Conclusion, EpisodeResult, Eyes, Failure, Outcome, Perception,
    Played, Senses, Stepped,
};

/// What is let go of has this many ticks in which to fall.
const RESTING_TICKS: usize = 50;
const FRAME: [u32; 2] = [384, 288];
const MOST_FRAMES: usize = 120;

pub struct BridgedEpisode<'a> {
    task: &'a BridgedTask,
    start: &'a Start,
    robot: Remote<'a>,
    senses: Senses,
    controller: Controller,
    /// The last one given, for each arm.
    action: Vec<Action>,
    taken: Actions,
    ticks: usize,
    ending: Option<Conclusion>,
    judgement: Judgement,
    frames: Vec<(f64, Picture)>,
    ticks_a_frame: usize,
}

impl<'a> BridgedEpisode<'a> {
    /// Lets `solver` act, and has the bench judged. Whatever goes wrong, there is a result to count.
    pub fn play(
        task: &BridgedTask,
        start: &Start,
        solver: impl FnOnce(&mut BridgedEpisode),
    ) -> Played {
        let unstarted = |cause: &str| EpisodeResult::unstarted((&task.name, 1), start, cause);
        let play = |bridge: &mut Bridge| {
            if bridge.hello.real && !person::prepare_bench(&task.listed.instruction) {
                let result = EpisodeResult {
                    outcome: Outcome::Intervention,
                    ..unstarted("the person gave it up")
                };
                return Ok(Played::new(result, Actions::default()));
            }
            let mut episode =
                BridgedEpisode::new(task, start, bridge).map_err(|own| own.to_string())?;
            let driven = guarded(|| {
                solver(&mut episode);
                episode.conclude((Outcome::Failure, None));
            });
            driven.unwrap_or_else(|panic| episode.end(Outcome::Infrastructure, Some(panic)));
            Ok(episode.finish())
        };
        let played = task.pool.with(&task.listed.name, play).flatten();
        played.unwrap_or_else(|cause| Played::new(unstarted(&cause), Actions::default()))
    }

    fn new(task: &'a BridgedTask, start: &'a Start, bridge: &'a mut Bridge) -> Result<Self, Fault> {
        bridge.reset(&task.reset(start))?;
        let robot = Remote::new(bridge, task.may_move)?;
        Ok(Self {
            task,
            start,
            senses: Senses::default(),
            controller: Controller::new(robot.description()),
            action: robot.state().arms.iter().map(Action::from).collect(),
            robot,
            taken: Actions { ticks: Some(Vec::new()), ..Actions::default() },
            ticks: 0,
            ending: None,
            judgement: Judgement::default(),
            frames: Vec::new(),
            ticks_a_frame: 10,
        })
    }

    /// False, and it has ended, if the bridge cannot give that.
    pub(crate) fn sense(&mut self, senses: Senses) -> bool {
        self.senses = senses;
        if senses.perception == Perception::Masks && !self.robot.has_masks() {
            self.end(Outcome::Infrastructure, Some("the bridge has no masks".into()));
        }
        self.ending.is_none()
    }

    /// Holds still for a moment, and is judged as it then stands.
    pub(crate) fn conclude(&mut self, conclusion: Conclusion) {
        if self.ending.is_none() {
            self.execute(&vec![self.robot.targets().clone(); RESTING_TICKS]).ok();
            self.decide(conclusion);
        }
    }

    /// Takes recorded ticks, which end with any holding still.
    pub(crate) fn repeat(&mut self, actions: &Actions, conclusion: Conclusion) {
        let ticks = actions.each_tick().map(|row| Actions::tick(self.description(), row));
        match ticks.collect::<Result<Vec<_>, _>>().and_then(|own| self.execute(&own)) {
            Ok(()) => self.decide(conclusion),
            Err(refusal) => self.end(Outcome::Failure, Some(refusal.to_string())),
        }
    }

    fn decide(&mut self, (outcome, cause): Conclusion) {
        if outcome == Outcome::Intervention || self.ending.is_some() {
            return self.end(outcome, cause);
        }
        let is_real = self.robot.referee().hello.real;
        let verdict = if is_real { person::judge() } else { Some(self.has_succeeded()) };
        match verdict {
            Some(true) => self.end(Outcome::Success, None),
            None => self.end(Outcome::Intervention, Some("the person gave no verdict".into())),
            Some(false) => {
                let judge = if is_real { "the person" } else { &self.task.pool.hello.name };
                let said = self
                    .judgement
                    .detail
                    .clone()
                    .unwrap_or_else(|| format!("{judge} did not find it done"));
                let cause = cause.into_iter().chain([said]).collect::<Vec<_>>().join("; ");
                self.end(
                    if outcome == Outcome::Success { Outcome::Failure } else { outcome },
                    Some(cause),
                );
            }
        }
    }

    fn has_succeeded(&mut self) -> bool {
        match self.robot.referee().judge() {
            Ok(judgement) => self.judgement = judgement,
            Err(fault) => self.end(Outcome::Infrastructure, Some(fault.to_string())),
        }
        self.ending.is_none() && self.judgement.success
    }

    /// A refusal leaves it to the solver what to do next.
    fn noted<T>(&mut self, done: Result<T, Fault>) -> Result<T, Fault> {
        if let Err(Fault::Broken(cause)) = &done {
            self.end(Outcome::Infrastructure, Some(cause.clone()));
        }
        done
    }

    /// As the video grows, every other frame is dropped.
    fn film(&mut self) {
        let cameras = &self.description().cameras;
        let camera = cameras.iter().find(|own| own.mount == Mount::Base).or(cameras.first());
        let Some(name) = camera.filter(|_| self.task.is_filmed).map(|own| own.name.clone()) else {
            return;
        };
        if let Ok(picture) = self.capture(&name, FRAME[0], FRAME[1]) {
            self.frames.push((self.state().seconds, picture));
        }
        if self.frames.len() > MOST_FRAMES {
            self.frames = std::mem::take(&mut self.frames).into_iter().step_by(2).collect();
            self.ticks_a_frame *= 2;
        }
    }

    fn finish(mut self) -> Played {
        self.film();
        let is_simulated = !self.robot.referee().hello.real;
        let judgement = is_simulated.then(|| self.robot.referee().judge().ok()).flatten();
        let (outcome, cause) = self.ending.unwrap_or((Outcome::Failure, None));
        let has_passed = outcome == Outcome::Success;
        let result = EpisodeResult {
            outcome,
            steps_passed: has_passed.into(),
            state_hash: judgement.and_then(|own| own.state_hash).unwrap_or_default(),
            simulated_s: self.ticks as f64 / TICK_HZ,
            failure: (!has_passed).then(|| Failure {
                step: None,
                line: None,
                message: cause.unwrap_or_default(),
            }),
            ..EpisodeResult::unstarted((&self.task.name, 1), self.start, "")
        };
        Played { frames: self.frames, ..Played::new(result, self.taken) }
    }

    fn ticks_for(&mut self, space: ActionSpace, numbers: &[f32]) -> Result<Vec<Tick>, Fault> {
        let robot = self.robot.description();
        if space == ActionSpace::Joints {
            return Ok(self.controller.ticks_to(robot, &Actions::tick(robot, numbers)?));
        }
        for (last, given) in
            self.action.iter_mut().zip(numbers.as_chunks().0.iter().map(|own| Action(*own)))
        {
            *last = if space == ActionSpace::Delta { last.changed_by(&given) } else { given };
        }
        self.controller.ticks(robot, &self.action)
    }
}

/// A policy is stopped as soon as it has succeeded, as the suites' own evaluations do it.
impl Stepped for BridgedEpisode<'_> {
    fn start(&self) -> &Start {
        self.start
    }

    fn is_running(&self) -> bool {
        self.ending.is_none()
    }

    fn measure(&self, space: ActionSpace) -> Vec<f32> {
        space.state(&self.state())
    }

    fn see(&mut self, eyes: &Eyes) -> Result<Vec<Picture>, Fault> {
        let perception = if eyes.masks { Perception::Masks } else { Perception::Pixels };
        self.sense(Senses { perception, ..Senses::default() });
        self.expose(&eyes.exposures())
    }

    fn act(&mut self, space: ActionSpace, numbers: &[f32]) -> Result<(), BadAction> {
        space.admit(self.description(), numbers)?;
        if self.ending.is_some() {
            return Ok(());
        }
        let most = self.task.max_actions();
        if let Err(refusal) = self.ticks_for(space, numbers).and_then(|own| self.execute(&own)) {
            self.end(Outcome::Failure, Some(refusal.to_string()));
        } else if self.ticks as f64 / TICK_HZ * ACTION_HZ >= most as f64 - 0.5 {
            self.decide((
                Outcome::Failure,
                Some(format!("it reached the limit of {most} actions")),
            ));
        } else if !self.robot.referee().hello.real && self.has_succeeded() {
            self.end(Outcome::Success, None);
        }
        Ok(())
    }

    fn end(&mut self, outcome: Outcome, cause: Option<String>) {
        self.ending.get_or_insert((outcome, cause));
    }
}

impl Robot for BridgedEpisode<'_> {
    fn description(&self) -> &Description {
        self.robot.description()
    }

    fn state(&self) -> RobotState {
        self.robot.state()
    }

    fn capture(&mut self, camera: &str, width: u32, height: u32) -> Result<Picture, Fault> {
        Ok(self.expose(&[Exposure::color(camera, [width, height])])?.remove(0))
    }

    fn expose(&mut self, exposures: &[Exposure]) -> Result<Vec<Picture>, Fault> {
        let pictures = self.robot.expose(&self.senses.allowed(exposures));
        self.noted(pictures)
    }

    /// In single precision, so that what is stored replays exactly.
    fn execute(&mut self, ticks: &[Tick]) -> Result<(), Fault> {
        let rounded =
            ticks.iter().map(|own| Actions::tick(self.description(), &Actions::numbers(own)));
        let ticks = rounded.collect::<Result<Vec<_>, _>>()?;
        self.robot.admit(&ticks)?;
        let mut rest = &ticks[..];
        while !rest.is_empty() {
            if self.ticks.is_multiple_of(self.ticks_a_frame) {
                self.film();
            }
            let count = if self.task.is_filmed {
                self.ticks_a_frame - self.ticks % self.ticks_a_frame
            } else {
                rest.len()
            };
            let (now, later) = rest.split_at(count.min(rest.len()));
            let done = self.robot.execute(now);
            self.noted(done)?;
            now.iter().for_each(|own| self.taken.add_tick(&Actions::numbers(own)));
            (self.ticks, rest) = (self.ticks + now.len(), later);
        }
        Ok(())
    }
}
