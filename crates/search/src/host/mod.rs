//! Answers a program's calls with a robot, and records what really happened.

mod calls;
mod moving;
mod process;
mod seeing;

use labwright_robot::{Controller, Fault, Mount, Picture, Robot, Tick};
use serde_json::{Value, json};

use crate::motion::Path;
use crate::recording::{Ending, Event, Recording, StageRecord};
use calls::Call;
pub use process::Runner;
pub use seeing::Segmenter;
use seeing::Thing;

/// A program that has used so much of the robot's time is going round in circles.
const MOST_ROBOT_SECONDS: f64 = 3600.0;
/// Of what a program says, in characters.
const LONGEST_REMARK: usize = 400;

/// All that a program is told of its task.
#[derive(Clone, Copy)]
pub struct Brief<'a> {
    pub instruction: &'a str,
    /// Seconds of the task in one of the robot's.
    pub time_scale: f64,
    pub segmenter: Option<&'a dyn Segmenter>,
    /// The host takes its own pictures at the end of each stage, for the auditor.
    pub is_audited: bool,
}

struct Host<'a> {
    robot: &'a mut dyn Robot,
    brief: Brief<'a>,
    targets: Tick,
    things: Vec<Thing>,
    /// Of the masks' numbers, from 1 on.
    names: Vec<String>,
    /// Those that had depth, for a segmenter.
    views: Vec<Picture>,
    photos: Vec<Picture>,
    /// Each with its arm.
    paths: Vec<(usize, Path)>,
    recording: Recording,
}

/// Why a call was not carried out.
enum Refusal {
    /// The program may catch it, as an exception of this kind.
    Told {
        kind: &'static str,
        message: String,
        thing: Option<usize>,
    },
    Ended(Ending),
}

type Answer = Result<Value, Refusal>;

impl Refusal {
    fn new(kind: &'static str, message: impl Into<String>) -> Self {
        Self::Told { kind, message: message.into(), thing: None }
    }

    fn misuse(message: impl Into<String>) -> Self {
        Self::new("misuse", message)
    }
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::BadRequest(why) => Self::new("blocked", why),
            Fault::Broken(why) => Self::Ended(Ending::Broken(why)),
        }
    }
}

impl<'a> Host<'a> {
    fn new(robot: &'a mut dyn Robot, brief: Brief<'a>) -> Self {
        let targets = Controller::new(robot.description()).targets().into();
        let recording = Recording::default();
        Self {
            robot,
            brief,
            targets,
            things: Vec::new(),
            names: Vec::new(),
            views: Vec::new(),
            photos: Vec::new(),
            paths: Vec::new(),
            recording,
        }
    }

    /// The reply to one line, or how the program has ended.
    fn answer(&mut self, line: &[u8]) -> Result<Value, Ending> {
        let call = serde_json::from_slice(line).map_err(|own| Refusal::misuse(own.to_string()));
        match call.and_then(|own| self.obey(own)) {
            Ok(value) => Ok(json!({ "value": value })),
            Err(Refusal::Told { kind, message, thing }) => {
                Ok(json!({ "error": kind, "message": message, "thing": thing }))
            }
            Err(Refusal::Ended(ending)) => Err(ending),
        }
    }

    fn obey(&mut self, call: Call) -> Answer {
        let short = |text: String| text.chars().take(LONGEST_REMARK).collect::<String>();
        match call {
            Call::Describe {} => return Ok(self.describe()),
            Call::See(sight) => return self.see(sight),
            Call::Act(act) => return self.act(act),
            Call::Stage { name } => {
                self.close_stage();
                let seconds = [self.robot.state().seconds; 2];
                self.recording.stages.push(StageRecord {
                    name: short(name),
                    seconds,
                    ..StageRecord::default()
                });
            }
            Call::Verify { ok, evidence } => {
                self.note(Event::Verified { ok, evidence: short(evidence) });
                if !ok {
                    return Err(Refusal::Ended(Ending::Unverified));
                }
            }
            Call::Record { measurement } => self.recording.measurements.extend(
                serde_json::from_value(measurement)
                    .map_err(|own| Refusal::misuse(own.to_string()))
                    .map(Some)?,
            ),
            Call::Stop { kind, message } => {
                return Err(Refusal::Ended(Ending::Stopped {
                    kind: short(kind),
                    message: short(message),
                }));
            }
            Call::Finish {} => return Err(Refusal::Ended(Ending::Finished)),
        }
        Ok(Value::Null)
    }

    fn describe(&self) -> Value {
        let robot = self.robot.description();
        let arms = robot.arms.iter().map(|own| {
            json!({
                "mount": calls::numbers(&own.mount),
                "reach": own.guard.radius[1],
                "home": own.home(),
                "ranges": own.joints.iter().map(|own| own.range).collect::<Vec<_>>(),
                "opening": own.gripper.max_opening,
                "force": own.gripper.max_force,
            })
        });
        let cameras = robot.all_cameras().map(|own| {
            let arm = if let Mount::Hand(arm) = own.mount { Some(arm) } else { None };
            let along = glamx::DVec3::NEG_Z * arm.map_or(0.0, |own| robot.arms[own].gripper.reach);
            json!({ "name": own.name, "arm": arm, "depth": own.has_depth, "pose": calls::numbers(&own.mount_from_camera.append_translation(along)) })
        });
        json!({
            "instruction": self.brief.instruction,
            "time_scale": self.brief.time_scale,
            "has_segmenter": self.brief.segmenter.is_some(),
            "arms": arms.collect::<Vec<_>>(),
            "cameras": cameras.collect::<Vec<_>>(),
        })
    }

    fn note(&mut self, event: Event) {
        const MOST_EVENTS: usize = 200;
        let stage = self.recording.stages.last_mut().filter(|own| own.events.len() < MOST_EVENTS);
        stage.into_iter().for_each(|own| own.events.push(event.clone()));
    }

    fn close_stage(&mut self) {
        if self.recording.stages.is_empty() {
            return;
        }
        let now = self.robot.state();
        let (frame, is_something_there) =
            if self.brief.is_audited { self.witness() } else { (None, None) };
        let arms = now.arms.iter().zip(&self.robot.description().arms);
        let held = arms
            .filter(|(own, _)| own.grip_force > 0.5)
            .map(|(own, arm)| own.gripper * arm.gripper.max_opening)
            .fold(0.0, f64::max);
        if let Some(stage) = self.recording.stages.last_mut() {
            (stage.seconds[1], stage.held_m, stage.frame, stage.is_something_there) =
                (now.seconds, held, frame, is_something_there);
        }
    }

    fn finish(mut self, ending: Ending) -> Recording {
        self.close_stage();
        Recording { ending, ..self.recording }
    }
}
