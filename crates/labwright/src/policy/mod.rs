//! What `--policy` may name, and making it ready to play.

mod playback;
mod program;

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use clap::Args;
use labwright_adapters::openpi;
use labwright_adapters::python::{Greeting, Interpreter, Request};
use labwright_harness::score::Interface;
use labwright_harness::{ActionSpace, Played, Start};
use labwright_harness::{
    Actor, AnyTask, Baseline, Connect, Description, Eyes, Learned, Perception, Solver,
};
use labwright_search::Program;
use serde::{Deserialize, Serialize};

use crate::stored::{Manifest, Plan};
use crate::{Error, Sight, Size, count};
pub(crate) use playback::Playback;
pub(crate) use program::Stagehand;

/// Well above the minute that a large model's first inference may take.
pub(crate) const DEFAULT_TIMEOUT_S: f64 = 300.0;
const KINDS: &str =
    "expert, idle, random, replay:DIR, python:MODULE:NAME, lerobot:PATH, openpi:URL, program:DIR";
/// Among what is recorded about a policy, the hash of the engine that drew its training data.
pub(crate) const TRAINING_ENGINE: &str = "training_engine";
/// What may be renamed, beside the cameras.
const KEYS: [&str; 3] = ["state", "instruction", "actions"];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Policy {
    Baseline(Baseline),
    Replay(PathBuf),
    /// `MODULE:NAME`.
    Python(String),
    LeRobot(String),
    Openpi(String),
    Program(PathBuf),
}

#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct PolicyOptions {
    /// expert, idle, random, replay:DIR, python:MODULE:NAME, lerobot:PATH, openpi:URL or program:DIR
    #[arg(long)]
    pub policy: Policy,
    #[command(flatten)]
    #[serde(flatten)]
    pub sight: Sight,
    /// pixels, or masks for named instance masks too, which is a privilege
    #[arg(long, value_name = "TIER", default_value = "pixels")]
    #[serde(default)]
    pub perception: Perception,
    /// Give a python: policy depth and calibration too
    #[arg(long)]
    #[serde(default)]
    pub depth: bool,
    /// Find a program's things with this open-vocabulary segmenter
    #[arg(long, value_name = "python:MODULE:NAME")]
    #[serde(default)]
    pub segmenter: Option<String>,
    /// Take at most N actions from each reply, then ask again [default: all]
    #[arg(long, value_name = "N", alias = "replan")]
    pub chunk: Option<usize>,
    /// The policy's own names for a camera, state, instruction or actions
    #[arg(long, value_name = "OURS=THEIRS", value_delimiter = ',', value_parser = renaming)]
    #[serde(default)]
    pub keys: Vec<(String, String)>,
    /// Seconds to wait for each reply, or for a whole program [default: 300]
    #[arg(long = "timeout", value_name = "S")]
    pub timeout_s: Option<f64>,
}

pub(crate) struct Player {
    solver: Solving,
    pub interface: Option<Interface>,
    /// The dataset that it was trained on, if that can be found.
    pub training: Option<Plan>,
}

enum Solving {
    Stepped(Box<dyn Solver>),
    Program(Box<(Program, Stagehand)>),
}

impl Player {
    pub fn play(&self, task: &AnyTask, start: &Start) -> Played {
        match &self.solver {
            Solving::Stepped(own) => task.play(start, &**own),
            Solving::Program(own) => {
                let (played, recording) = own.1.play(&own.0, (task, start), false);
                eprint!("{}", recording.printed);
                played
            }
        }
    }

    fn of_program(program: Program, stagehand: Stagehand, segmenter: Option<&str>) -> Self {
        let about = [
            ("program", program.hash()),
            ("isolation", stagehand.runner.cell.isolation.detail.clone()),
        ];
        let about = about.into_iter().chain(segmenter.map(|own| ("segmenter", own.into())));
        let interface = Interface {
            action_space: ActionSpace::Joints,
            eyes: Eyes::default(),
            chunk: None,
            keys: BTreeMap::new(),
            timeout_s: stagehand.runner.patience.as_secs_f64(),
            about: about.map(|(name, own)| (name.into(), own.into())).collect(),
        };
        Self {
            solver: Solving::Program(Box::new((program, stagehand))),
            interface: Some(interface),
            training: None,
        }
    }
}

fn renaming(text: &str) -> Result<(String, String), &'static str> {
    let names = text.split_once('=').map(|(ours, theirs)| (ours.into(), theirs.into()));
    names.ok_or("a key is renamed like wrist=observation/wrist_image")
}

impl PolicyOptions {
    /// The tier that its score is under.
    pub(crate) fn tier(&self) -> Perception {
        if self.policy == Policy::Baseline(Baseline::Expert) {
            Perception::Truth
        } else {
            self.perception
        }
    }

    pub(crate) fn prepare(&self, tasks: &[AnyTask], python: &Interpreter) -> Result<Player, Error> {
        let blind = |solver| {
            Ok(Player { solver: Solving::Stepped(solver), interface: None, training: None })
        };
        let robot = tasks[0].robot().map_err(Error::Outside)?;
        let (keys, timeout) = self.checked(&robot)?;
        if !matches!(self.policy, Policy::Baseline(_) | Policy::Replay(_) | Policy::Program(_)) {
            crate::Source::require_one_rig(tasks.iter().filter_map(AnyTask::lab))?;
        }
        if let (Perception::Truth, Some(task)) =
            (self.tier(), tasks.iter().find(|own| own.lab().is_none()))
        {
            return Err(Error::Refused(format!(
                "the expert knows only our own lab, and not {}",
                task.name()
            )));
        }
        let (kind, target) = match &self.policy {
            Policy::Baseline(own) => return blind(Box::new(*own)),
            Policy::Replay(folder) => return blind(Box::new(Playback::open(folder, tasks)?)),
            Policy::Program(folder) => {
                let (program, segmenter) =
                    (Program::read(folder).map_err(Error::Refused)?, self.segmenter.as_deref());
                return Ok(Player::of_program(
                    program,
                    Stagehand::new(python, self.perception, segmenter, timeout)?,
                    segmenter,
                ));
            }
            Policy::Openpi(url) => {
                let server =
                    openpi::Server { url: url.clone(), keys: openpi::keys(&keys), timeout };
                let (first, about) = server.connect().map_err(Error::Outside)?;
                let cameras = server.keys.keys().filter(|own| !KEYS.contains(&own.as_str()));
                let (cameras, size) = (Some(cameras.cloned().collect()), Some([openpi::SIDE; 2]));
                let (greeting, keys) =
                    (Greeting { about, cameras, size, ..Greeting::default() }, server.keys.clone());
                let connect = Box::new(move || Ok(Box::new(server.connect()?.0) as _));
                return self.learned(&robot, (Box::new(first), connect), greeting, keys);
            }
            Policy::Python(target) => ("python", target.clone()),
            Policy::LeRobot(target) => ("lerobot", target.clone()),
        };
        let request = Request {
            kind,
            target,
            keys: keys.clone(),
            chunk: self.chunk,
            python: python.clone(),
            timeout,
        };
        let (first, greeting) = request.load().map_err(Error::Outside)?;
        let connect = Box::new(move || Ok(Box::new(request.load()?.0) as _));
        self.learned(&robot, (Box::new(first), connect), greeting, keys)
    }

    fn checked(&self, robot: &Description) -> Result<(BTreeMap<String, String>, Duration), Error> {
        let takes_only_colour = matches!(self.policy, Policy::LeRobot(_) | Policy::Openpi(_));
        if takes_only_colour && (self.depth || self.perception == Perception::Masks) {
            return Err(Error::Usage(
                "a lerobot: or openpi: policy is given only colour, and no depth or masks".into(),
            ));
        }
        self.sight.eyes(robot)?;
        self.chunk.map(|own| count("actions in a chunk", own, 100_000)).transpose()?;
        let cameras = Sight::default().eyes(robot)?.cameras;
        let known: Vec<_> = cameras.iter().map(String::as_str).chain(KEYS).collect();
        if let Some((ours, _)) = self.keys.iter().find(|(ours, _)| !known.contains(&ours.as_str()))
        {
            return Err(Error::Usage(format!(
                "there is no key called `{ours}`; there is: {}",
                known.join(", ")
            )));
        }
        let seconds = self.timeout_s.unwrap_or(DEFAULT_TIMEOUT_S);
        if !(0.001..=1e6).contains(&seconds) {
            return Err(Error::Usage(format!(
                "the time-out must be from 0.001 to 1000000 s, not {seconds}"
            )));
        }
        Ok((self.keys.iter().cloned().collect(), Duration::from_secs_f64(seconds)))
    }

    fn learned(
        &self,
        robot: &Description,
        (first, connect): (Box<dyn Actor>, Connect),
        Greeting { mut about, cameras, size, action_width, dataset }: Greeting,
        keys: BTreeMap<String, String>,
    ) -> Result<Player, Error> {
        let training = dataset.and_then(|folder| Manifest::read(&folder).ok()).map(|own| own.plan);
        about.extend(
            training.as_ref().map(|own| (TRAINING_ENGINE.into(), own.engine.hash.clone().into())),
        );
        let action_space = training.as_ref().map(|own| own.schema.action_space);
        let sight = self.sight.clone().or(Sight { cameras, size: size.map(Size), action_space });
        let eyes = sight.eyes(robot).map_err(|error| {
            Error::Refused(format!("the policy needs a camera that the robot lacks: {error}\n--keys OURS=THEIRS gives it one of these."))
        })?;
        let masks = self.perception == Perception::Masks;
        let eyes = Eyes { depth: self.depth || masks, masks, ..eyes };
        let action_space = sight.action_space.unwrap_or_default();
        let width = action_space.dimensions(robot).len();
        if let Some(own) = action_width.filter(|own| *own != width) {
            return Err(Error::Refused(format!(
                "the policy's actions have {own} numbers, and {action_space} actions have {width}\nChoose another --action-space."
            )));
        }
        let solver = Box::new(Learned::new(eyes.clone(), action_space, self.chunk, first, connect));
        let timeout_s = self.timeout_s.unwrap_or(DEFAULT_TIMEOUT_S);
        let interface = Interface { action_space, eyes, chunk: self.chunk, keys, timeout_s, about };
        Ok(Player { solver: Solving::Stepped(solver), interface: Some(interface), training })
    }
}

impl fmt::Display for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Baseline(Baseline::Expert) => f.pad("expert"),
            Self::Baseline(Baseline::Idle) => f.pad("idle"),
            Self::Baseline(Baseline::Random) => f.pad("random"),
            Self::Replay(folder) => write!(f, "replay:{}", folder.display()),
            Self::Python(target) => write!(f, "python:{target}"),
            Self::LeRobot(target) => write!(f, "lerobot:{target}"),
            Self::Openpi(url) => write!(f, "openpi:{url}"),
            Self::Program(folder) => write!(f, "program:{}", folder.display()),
        }
    }
}

impl FromStr for Policy {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_named = |target: &str| {
            target.rsplit_once(':').is_some_and(|own| !own.0.is_empty() && !own.1.is_empty())
        };
        Ok(match text.split_once(':').unwrap_or((text, "")) {
            ("expert", "") => Self::Baseline(Baseline::Expert),
            ("idle", "") => Self::Baseline(Baseline::Idle),
            ("random", "") => Self::Baseline(Baseline::Random),
            ("python", target) if is_named(target) => Self::Python(target.into()),
            ("replay", folder) if !folder.is_empty() => Self::Replay(folder.into()),
            ("lerobot", folder) if !folder.is_empty() => Self::LeRobot(folder.into()),
            ("program", folder) if !folder.is_empty() => Self::Program(folder.into()),
            ("openpi", url) if !url.is_empty() => Self::Openpi(url.into()),
            _ => return Err(format!("there is no policy called `{text}`; there is: {KINDS}")),
        })
    }
}

impl TryFrom<String> for Policy {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Policy> for String {
    fn from(policy: Policy) -> Self {
        policy.to_string()
    }
}
