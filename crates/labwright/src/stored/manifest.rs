//! Where a dataset's episodes came from. LeRobot drops unknown fields, so it has a file of its own.

use std::collections::BTreeMap;
use std::path::Path;

use labwright_adapters::dataset::Schema;
use labwright_harness::score::{Key, Shard};
use labwright_harness::{Engine, Failure, Split};
use serde::{Deserialize, Serialize};

use crate::Error;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Manifest {
    pub version: u32,
    #[serde(flatten)]
    pub plan: Plan,
    /// A shard is no dataset until it is merged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// In the dataset's order.
    pub episodes: Vec<Demonstrated>,
    /// The length of each of the format's files, as it was written.
    pub file_bytes: BTreeMap<String, u64>,
}

/// All that decides what is in a dataset.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub labwright: String,
    pub engine: Engine,
    #[serde(flatten)]
    pub schema: Schema,
    pub split: Split,
    pub first: u64,
    /// For each task.
    pub count: usize,
    pub salt: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Demonstrated {
    /// Its number in the whole dataset.
    pub episode_index: usize,
    #[serde(flatten)]
    pub key: Key,
    pub frames: usize,
    pub state_hash: String,
    /// The starts that were tried for this place and failed, each with the cause.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub discarded: Vec<(u64, Option<Failure>)>,
}

impl Manifest {
    pub const VERSION: u32 = 1;
    /// Written last, so a folder that has it is finished.
    pub const FILE: &str = "meta/labwright.json";

    pub(crate) fn is_in(folder: &Path) -> bool {
        folder.join(Self::FILE).is_file()
    }

    pub(crate) fn read(folder: &Path) -> Result<Self, Error> {
        super::read(&folder.join(Self::FILE), Self::VERSION)
    }

    /// Refuses a file that has lost its end, as by a copy that was stopped. One that is gone
    /// altogether may have been removed to save room, and is refused only if `all_are_needed`.
    pub(crate) fn require_whole(&self, folder: &Path, all_are_needed: bool) -> Result<(), Error> {
        self.file_bytes.iter().try_for_each(|(name, written)| {
            let file = folder.join(name);
            let fault = match file.metadata().map(|own| own.len()) {
                Ok(now) if now < *written => {
                    format!("is cut short: it has {now} bytes of {written}")
                }
                Err(_) if all_are_needed => "is missing".into(),
                _ => return Ok(()),
            };
            Err(Error::Refused(format!(
                "{} {fault}\nCopy it again, or make the dataset afresh in another folder.",
                file.display()
            )))
        })
    }
}
