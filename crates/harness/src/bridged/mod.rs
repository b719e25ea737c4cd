//! Tasks that a bridge runs and judges, and our own lab offered as a bridge.

mod episode;
mod lab;

use std::collections::BTreeMap;
use std::sync::Arc;

use labwright_bridge::wire::{self, Reset};
use labwright_bridge::{Peer, Pool, Remote};
use labwright_robot::{ACTION_HZ, Fault};
use labwright_world::{Split, Start};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::score::TaskTerms;
pub use episode::BridgedEpisode;
pub use lab::Lab;

/// How long a policy has, unless the bridge says.
const USUAL_SECONDS: f64 = 60.0;
const MOST_SECONDS: f64 = 86_400.0;

#[derive(Clone)]
pub struct BridgedTask {
    /// As results call it.
    pub name: String,
    /// As the bridge gives it.
    pub listed: wire::Task,
    pub pool: Arc<Pool>,
    /// None for a bridge of the user's.
    pub peer: Option<Peer>,
    /// A real arm moves only if this is set.
    pub may_move: bool,
    /// Pictures are taken on the way, for a video.
    pub is_filmed: bool,
}

/// Who ran and judged a task.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct BridgeTerms {
    pub name: String,
    pub versions: BTreeMap<String, String>,
    /// A real arm, with a person as the judge.
    pub real: bool,
}

impl BridgedTask {
    pub fn terms(&self) -> TaskTerms {
        let wire::Hello { name, versions, real, .. } = self.pool.hello.clone();
        let bridge = BridgeTerms { name, versions, real };
        let ours = self.peer.map(|_| Peer::source_hash());
        let instruction = self.listed.instruction.clone();
        TaskTerms {
            name: self.name.clone(),
            hash: crate::hash([serde_json::json!([bridge, self.listed, ours]).to_string()]),
            family: self.listed.family.clone().unwrap_or_else(|| bridge.name.clone()),
            rig: None,
            steps: vec![instruction.clone()],
            instruction,
            max_actions: self.max_actions(),
            seen_in_training: None,
            bridge: Some(bridge),
        }
    }

    /// Whether it has `count` starts of a split, from `first` on.
    pub fn admit(
        &self,
        Start { split, index: first, salt }: &Start,
        count: usize,
    ) -> Result<(), String> {
        let name = &self.name;
        match (split, self.listed.test_starts) {
            (Split::Test, Some(all))
                if salt.is_empty() && first.saturating_add(count as u64) > all =>
            {
                Err(format!(
                    "{name} has {all} stored starts in `test`, and not {count} from {first}\n--salt TEXT draws fresh ones."
                ))
            }
            (Split::Train | Split::Test, _) => Ok(()),
            _ => Err(format!("{name} has the splits train and test, and not {split}")),
        }
    }

    pub fn reset(&self, start: &Start) -> Reset {
        Reset { motion: self.may_move || !self.pool.hello.real, ..reset(&self.listed.name, start) }
    }

    /// Lets `look` see a start. Nothing moves, and nobody is asked to set it up.
    pub fn look_at<T>(
        &self,
        start: &Start,
        look: impl FnOnce(&mut Remote) -> Result<T, Fault>,
    ) -> Result<T, String> {
        let start = Reset { motion: false, ..self.reset(start) };
        let seen = self.pool.with(&self.listed.name, |bridge| {
            bridge.reset(&start)?;
            look(&mut Remote::new(bridge, false)?)
        });
        // A real arm is connected either to move or not to.
        if self.pool.hello.real {
            self.pool.renew();
        }
        seen?.map_err(|own| format!("cannot set up {}: {own}", self.name))
    }

    /// The same, for what no start changes.
    pub fn survey<T>(
        &self,
        look: impl FnOnce(&mut Remote) -> Result<T, Fault>,
    ) -> Result<T, String> {
        self.look_at(&Start::new(Split::Train, 0), look)
    }

    fn max_actions(&self) -> usize {
        (self.listed.seconds.unwrap_or(USUAL_SECONDS).clamp(0.1, MOST_SECONDS) * ACTION_HZ).round()
            as usize
    }
}

/// What a bridge is told of a start.
pub fn reset(task: &str, start: &Start) -> Reset {
    let Start { split, index, salt } = start.clone();
    Reset {
        task: task.into(),
        split: split.to_string(),
        index,
        salt,
        seed: start.stream("bridge").random(),
        motion: true,
    }
}
