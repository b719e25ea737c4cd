//! An episode as a [`Robot`], for a solver that says itself when it has finished.
//!
//! Nothing that the judge decides changes what this robot does, so that none of it can be learned.

use labwright_judge::Status;
use labwright_robot::{
    ArmTarget, CameraMount, Description, Fault, Picture, Robot, RobotState, TICKS_PER_ACTION, Tick,
};
use labwright_sim::look::{Channels, View};

use super::{Episode, Outcome, Sensors};

pub struct Driver<'a> {
    episode: &'a mut Episode,
    sensors: Sensors,
    last: Tick,
    ticks: usize,
}

impl<'a> Driver<'a> {
    /// The episode is fresh. It has no limit on its length until [`Self::conclude`].
    pub fn new(episode: &'a mut Episode, sensors: Sensors) -> Self {
        episode.course.judge.defer_ending(true);
        episode.taken.ticks = Some(Vec::new());
        Self { last: episode.course.controller.targets().into(), episode, sensors, ticks: 0 }
    }

    pub fn episode(&self) -> &Episode {
        self.episode
    }

    /// One tick, from each arm's joints and gripper in turn.
    pub fn take(&mut self, numbers: &[f32]) -> Result<(), Fault> {
        let arms = &self.episode.sim.description().arms;
        if numbers.len() != arms.iter().map(|arm| arm.joints.len() + 1).sum::<usize>() {
            return Err(Fault::BadRequest(
                "a tick needs a target for every joint and gripper".into(),
            ));
        }
        let mut rest = numbers.iter().map(|own| f64::from(*own));
        let targets = arms.iter().map(|arm| ArmTarget {
            joints: rest.by_ref().take(arm.joints.len()).collect(),
            gripper: rest.next().unwrap_or_default(),
        });
        self.last = targets.collect();
        let taken = self.episode.taken.ticks.get_or_insert_default();
        match taken.last_mut() {
            Some((count, last)) if last == numbers => *count += 1,
            _ => taken.push((1, numbers.into())),
        }
        self.hold()
    }

    /// Holds still until the judge can decide. `otherwise` is the outcome if it does not.
    pub fn conclude(mut self, otherwise: Outcome, cause: Option<String>) {
        while !self.ticks.is_multiple_of(TICKS_PER_ACTION) && self.hold().is_ok() {}
        let Self { episode, last, .. } = self;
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
        self.episode.advance(std::slice::from_ref(&self.last))?;
        self.ticks += 1;
        if self.ticks.is_multiple_of(TICKS_PER_ACTION) {
            self.episode.show_judge();
        }
        Ok(())
    }
}

impl Episode {
    fn advance(&mut self, ticks: &[Tick]) -> Result<(), Fault> {
        self.sim.execute(ticks).inspect_err(|fault| {
            if let Fault::Broken(cause) = fault {
                self.end(Outcome::Infrastructure, Some(cause.clone()));
            }
        })
    }
}

impl Robot for Driver<'_> {
    fn description(&self) -> &Description {
        self.episode.sim.description()
    }

    fn state(&self) -> RobotState {
        self.episode.sim.state()
    }

    fn capture(&mut self, camera: &str, width: u32, height: u32) -> Result<Picture, Fault> {
        let unknown = || Fault::BadRequest(format!("there is no camera called `{camera}`"));
        let mount = self.description().camera(camera).ok_or_else(unknown)?.clone();
        Ok(self.capture_whole(&[CameraMount { size: [width, height], ..mount }])?.remove(0))
    }

    fn capture_whole(&mut self, cameras: &[CameraMount]) -> Result<Vec<Picture>, Fault> {
        let view = |own: &CameraMount| View {
            channels: if own.has_depth { Channels::All } else { Channels::Color },
            ..View::named(&own.name, own.size[0], own.size[1])
        };
        let drawn = self.episode.sim.capture_apart(&cameras.iter().map(view).collect::<Vec<_>>());
        let drawn = drawn.map_err(|own| Fault::BadRequest(own.to_string()))?;
        let sensed = drawn.into_iter().zip(cameras).map(|((mut picture, ids), camera)| {
            if self.sensors == Sensors::Realistic {
                self.episode.spoil(&mut picture, &ids, camera);
            }
            picture
        });
        Ok(sensed.collect())
    }

    /// In single precision, so that what is stored replays exactly.
    fn execute(&mut self, ticks: &[Tick]) -> Result<(), Fault> {
        ticks.iter().try_for_each(|tick| {
            let numbers = tick.iter().flat_map(|own| own.joints.iter().chain([&own.gripper]));
            self.take(&numbers.map(|own| *own as f32).collect::<Vec<_>>())
        })
    }
}
