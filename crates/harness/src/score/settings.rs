//! All that a rerun needs.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use labwright_agent::Budget;
use labwright_robot::Rig;
use labwright_world::{Split, Start};
use serde::{Deserialize, Serialize};

use crate::bridged::BridgeTerms;
use crate::suite::Entry;
use crate::trial::Goal;
use crate::{ActionSpace, Engine, EpisodeResult, Eyes, Perception, Sensors, Task};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// labwright's version.
    pub labwright: String,
    pub engine: Engine,
    pub policy: String,
    #[serde(default)]
    pub perception: Perception,
    /// None for a policy that needs no observations.
    pub interface: Option<Interface>,
    /// For trials.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<AgentTerms>,
    pub tasks: Vec<TaskTerms>,
    pub splits: Vec<Split>,
    pub first: u64,
    /// For each task and split.
    pub count: usize,
    /// Any text but the empty one gives a private set.
    pub salt: String,
    /// If there are any, the episodes are these, and not that range.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub listed: Vec<Key>,
}

/// What an agent was given.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AgentTerms {
    pub model: Option<String>,
    pub effort: Option<String>,
    /// None on a bridge.
    pub rig: Option<Rig>,
    pub sensors: Sensors,
    pub goal: Goal,
    pub mcp: bool,
    #[serde(flatten)]
    pub budget: Budget,
    /// `none`, `written`, or the hash of a store that was only read.
    pub experience: String,
}

/// How a policy was shown the world, and how its replies were taken.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Interface {
    pub action_space: ActionSpace,
    #[serde(flatten)]
    pub eyes: Eyes,
    /// The most actions that were taken from one reply.
    pub chunk: Option<usize>,
    /// The policy's names for ours.
    pub keys: BTreeMap<String, String>,
    pub timeout_s: f64,
    /// What it says of itself, such as the hash of its weights.
    pub about: BTreeMap<String, serde_json::Value>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TaskTerms {
    pub name: String,
    pub hash: String,
    /// `own` for a task that is not the benchmark's.
    pub family: String,
    /// None on a bridge.
    #[serde(default)]
    pub rig: Option<Rig>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bridge: Option<BridgeTerms>,
    pub instruction: String,
    pub max_actions: usize,
    pub steps: Vec<String>,
    /// Whether the policy was trained on it, where that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seen_in_training: Option<bool>,
}

/// Which episode.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key {
    pub task: String,
    pub split: Split,
    pub index: u64,
}

/// One of several parts of a command's work, which has every `of`th piece of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub part: usize,
    pub of: usize,
}

impl Settings {
    pub fn task(&self, name: &str) -> Option<&TaskTerms> {
        self.tasks.iter().find(|own| own.name == name)
    }

    /// In words, each that ran some of its tasks.
    pub fn bridges(&self) -> Vec<String> {
        let said = |own: &BridgeTerms| {
            let versions = own.versions.iter().map(|(name, version)| format!("{name} {version}"));
            let about: Vec<_> =
                versions.chain(own.real.then(|| "a real arm, judged by a person".into())).collect();
            if about.is_empty() {
                own.name.clone()
            } else {
                format!("{} ({})", own.name, about.join(", "))
            }
        };
        let all: BTreeSet<_> = self.tasks.iter().flat_map(|own| &own.bridge).map(said).collect();
        all.into_iter().collect()
    }

    pub fn keys(&self) -> Vec<Key> {
        if !self.listed.is_empty() {
            return self.listed.clone();
        }
        let mut keys = Vec::new();
        for (task, &split) in
            self.tasks.iter().flat_map(|task| self.splits.iter().map(move |own| (task, own)))
        {
            let indices = (self.first..).take(self.count);
            keys.extend(indices.map(|index| Key { task: task.name.clone(), split, index }));
        }
        keys
    }
}

impl TaskTerms {
    pub fn of(task: &Task) -> Self {
        let entry = Entry::named(&task.name).filter(|own| own.protocol == task.protocol);
        Self {
            name: task.name.clone(),
            hash: task.hash(),
            family: entry.map_or("own", |own| own.family).into(),
            rig: Some(task.rig),
            bridge: None,
            instruction: task.instruction.clone(),
            max_actions: task.max_actions,
            steps: task.procedure.steps.iter().map(|own| own.operation.to_string()).collect(),
            seen_in_training: None,
        }
    }
}

impl Key {
    pub fn of(episode: &EpisodeResult) -> Self {
        Self { task: episode.task.clone(), split: episode.split, index: episode.index }
    }

    pub fn start(&self, salt: &str) -> Start {
        Start { split: self.split, index: self.index, salt: salt.into() }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.task, self.split, self.index)
    }
}

impl Shard {
    /// With no shard, all of them.
    pub fn share<T>(shard: Option<Self>, pieces: impl IntoIterator<Item = T>) -> Vec<T> {
        let Self { part, of } = shard.unwrap_or(Self { part: 0, of: 1 });
        pieces.into_iter().skip(part).step_by(of).collect()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.part, self.of)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    /// Shard n of n is shard 0, so that they may be counted from either 0 or 1.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers: Option<(usize, usize)> = text
            .split_once('/')
            .and_then(|(part, of)| Some((part.parse().ok()?, of.parse().ok()?)));
        match numbers {
            Some((part, of @ 1..)) if part <= of => Ok(Self { part: part % of, of }),
            _ => Err("a shard is written i/n, with i from 0 to n - 1 or from 1 to n"),
        }
    }
}
