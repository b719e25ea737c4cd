//! The episodes of a dataset or an evaluation, with the actions that were taken in each.

use std::path::{Path, PathBuf};

use labwright_harness::score::{Key, Settings};
use labwright_harness::{Actions, Failure, Outcome};

use super::{Kept, Manifest, RESULTS};
use crate::Error;

pub(crate) struct Recordings {
    pub folder: PathBuf,
    /// A dataset's are those of an evaluation of the expert on its episodes.
    pub settings: Settings,
    pub episodes: Vec<Recorded>,
    dataset: Option<Manifest>,
}

/// How an episode is said to have ended.
pub(crate) struct Recorded {
    pub key: Key,
    pub outcome: Outcome,
    pub state_hash: String,
    pub failure: Option<Failure>,
}

impl Recordings {
    pub fn open(folder: &Path) -> Result<Self, Error> {
        if Manifest::is_in(folder) {
            return Self::of_dataset(folder, Manifest::read(folder)?);
        }
        // A search keeps the episodes of its test apart.
        if folder.join(crate::SearchOptions::TEST).join(RESULTS).is_file()
            && !folder.join(super::EPISODES).exists()
        {
            return Self::open(&folder.join(crate::SearchOptions::TEST));
        }
        if !folder.join(RESULTS).is_file() {
            return Err(Error::Refused(format!(
                "{} holds no recorded actions\nIt must be a folder that `demos` or `eval -o` has finished.",
                folder.display()
            )));
        }
        let results = super::results(folder)?;
        let episodes = results.episodes.into_iter().map(|own| Recorded {
            key: Key::of(&own),
            outcome: own.outcome,
            state_hash: own.state_hash,
            failure: own.failure,
        });
        Ok(Self {
            folder: folder.into(),
            settings: results.settings,
            episodes: episodes.collect(),
            dataset: None,
        })
    }

    fn of_dataset(folder: &Path, manifest: Manifest) -> Result<Self, Error> {
        if let Some(shard) = manifest.shard {
            return Err(Error::Refused(format!(
                "{} is shard {shard}; `merge` makes a dataset of the shards",
                folder.display()
            )));
        }
        manifest.require_whole(folder, false)?;
        let plan = manifest.plan.clone();
        let settings = Settings {
            labwright: plan.labwright,
            engine: plan.engine,
            policy: "expert".into(),
            perception: labwright_harness::Perception::Truth,
            interface: None,
            agent: None,
            tasks: plan.schema.tasks,
            splits: vec![plan.split],
            first: plan.first,
            count: plan.count,
            salt: plan.salt,
            listed: manifest.episodes.iter().map(|own| own.key.clone()).collect(),
        };
        let episodes = manifest.episodes.iter().map(|own| Recorded {
            key: own.key.clone(),
            outcome: Outcome::Success,
            state_hash: own.state_hash.clone(),
            failure: None,
        });
        Ok(Self {
            folder: folder.into(),
            settings,
            episodes: episodes.collect(),
            dataset: Some(manifest),
        })
    }

    /// Those of `self.episodes[at]`.
    pub fn actions(&self, at: usize) -> Result<Actions, Error> {
        let Some(Manifest { plan, episodes, .. }) = &self.dataset else {
            return Ok(Kept::read(&self.folder, &self.episodes[at].key)?.actions);
        };
        let number = episodes[at].episode_index;
        let numbers = plan.schema.format.actions(&self.folder, number).map_err(|error| {
            Error::Refused(format!(
                "cannot read episode {number} of {}: {error}",
                self.folder.display()
            ))
        })?;
        let rows = numbers.chunks(plan.schema.action.len().max(1)).map(<[f32]>::to_vec).collect();
        Ok(Actions { space: plan.schema.action_space, rows, ticks: None })
    }
}
