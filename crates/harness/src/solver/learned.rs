//! A policy that lives outside, and sees only what the robot senses.

use std::sync::Mutex;

use labwright_robot::Picture;
use rand::RngExt;

use super::{Solver, Stepped};
use crate::bridged::{BridgedEpisode, BridgedTask};
use crate::{ActionSpace, Episode, Eyes, Outcome, Task};

/// What a policy is told as an episode begins.
pub struct Briefing<'a> {
    pub instruction: &'a str,
    /// For the policy's own random numbers. It tells nothing of the layout.
    pub seed: u32,
}

pub struct Observation<'a> {
    pub state: Vec<f32>,
    /// Each with its camera's name.
    pub pictures: Vec<(&'a str, Picture)>,
    /// It is to be given their calibration, with any depth and masks.
    pub is_calibrated: bool,
}

/// Why a policy gave no action.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Lapse {
    /// It answered with something else.
    #[error("{0}")]
    BadReply(String),
    /// It stalled, died or could not be reached.
    #[error("{0}")]
    Broken(String),
}

impl Lapse {
    /// The rows of an array that is one action, or several, or a batch of one of either.
    pub fn unless_actions(shape: &[usize], numbers: &[f32]) -> Result<Vec<Vec<f32>>, Self> {
        let size = shape.iter().try_fold(1_usize, |size, side| size.checked_mul(*side));
        match shape {
            [width] | [_, width] | [1, _, width] if *width > 0 && size == Some(numbers.len()) => {
                Ok(numbers.chunks(*width).map(<[f32]>::to_vec).collect())
            }
            _ => Err(Self::BadReply(format!(
                "the reply has the shape {shape:?}, and is no action or chunk of actions"
            ))),
        }
    }
}

/// One link to a policy. It serves one episode at a time.
pub trait Actor: Send {
    fn begin(&mut self, briefing: &Briefing) -> Result<(), Lapse>;
    /// One action or more, to be taken in order.
    fn act(&mut self, observation: &Observation) -> Result<Vec<Vec<f32>>, Lapse>;
}

pub type Connect = Box<dyn Fn() -> Result<Box<dyn Actor>, String> + Send + Sync>;

pub struct Learned {
    eyes: Eyes,
    space: ActionSpace,
    /// How many actions of a reply are taken before it is asked again.
    chunk: usize,
    connect: Connect,
    /// Starting one may be slow, so each is used until it breaks.
    idle: Mutex<Vec<Box<dyn Actor>>>,
}

impl Learned {
    /// `first` has been connected already; `connect` makes any others.
    pub fn new(
        eyes: Eyes,
        space: ActionSpace,
        chunk: Option<usize>,
        first: Box<dyn Actor>,
        connect: Connect,
    ) -> Self {
        let chunk = chunk.unwrap_or(usize::MAX);
        Self { eyes, space, chunk, connect, idle: Mutex::new(vec![first]) }
    }

    fn converse(
        &self,
        actor: &mut dyn Actor,
        instruction: &str,
        episode: &mut dyn Stepped,
    ) -> Result<(), Lapse> {
        let seed = episode.start().stream("learned policy").random();
        actor.begin(&Briefing { instruction, seed })?;
        while episode.is_running() {
            let names = self.eyes.cameras.iter().map(String::as_str);
            let pictures = match episode.see(&self.eyes) {
                Ok(pictures) => names.zip(pictures).collect(),
                Err(fault) => {
                    episode.end(Outcome::Infrastructure, Some(fault.to_string()));
                    break;
                }
            };
            let is_calibrated = self.eyes.depth || self.eyes.masks;
            let actions = actor.act(&Observation {
                state: episode.measure(self.space),
                pictures,
                is_calibrated,
            })?;
            if actions.is_empty() {
                return Err(Lapse::BadReply("the reply has no actions".into()));
            }
            for action in actions.iter().take(self.chunk) {
                episode.act(self.space, action).map_err(|own| Lapse::BadReply(own.to_string()))?;
            }
        }
        Ok(())
    }

    fn play(&self, instruction: &str, episode: &mut dyn Stepped) {
        let idle = || self.idle.lock().expect("nothing panics while it holds the lock");
        let waiting = idle().pop();
        let lapse = match waiting.map_or_else(&self.connect, Ok) {
            Ok(mut actor) => {
                let lapse = self.converse(&mut *actor, instruction, episode).err();
                if !matches!(lapse, Some(Lapse::Broken(_))) {
                    idle().push(actor);
                }
                lapse
            }
            Err(cause) => Some(Lapse::Broken(cause)),
        };
        match lapse {
            Some(Lapse::BadReply(cause)) => episode.end(Outcome::Failure, Some(cause)),
            Some(Lapse::Broken(cause)) => episode.end(Outcome::Infrastructure, Some(cause)),
            None => {}
        }
    }
}

impl Solver for Learned {
    fn drive(&self, task: &Task, episode: &mut Episode) {
        self.play(&task.instruction, episode);
    }

    fn drive_bridged(&self, task: &BridgedTask, episode: &mut BridgedEpisode) {
        self.play(&task.listed.instruction, episode);
    }
}
