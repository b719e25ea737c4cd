//! Demonstrations in the formats that learning tools read.
//!
//! Each episode is first made by itself, as a [`Take`], in any order and on any machine. A dataset
//! is then put together from the takes, one at a time.

mod hdf5;
mod lerobot;
mod statistics;
mod table;
mod take;

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::{fmt, io};

use labwright_harness::score::TaskTerms;
use labwright_harness::{ActionSpace, Dimension, Eyes};
use serde::{Deserialize, Serialize};

pub use take::{Recorder, Take};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub enum Format {
    #[default]
    #[serde(rename = "lerobot-v3")]
    LeRobot3,
    #[serde(rename = "lerobot-v2.1")]
    LeRobot21,
    /// As robomimic lays it out.
    #[serde(rename = "hdf5")]
    Hdf5,
}

/// What every episode of a dataset has in common.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Schema {
    pub format: Format,
    #[serde(flatten)]
    pub eyes: Eyes,
    pub action_space: ActionSpace,
    pub action: Vec<Dimension>,
    pub state: Vec<Dimension>,
    pub tasks: Vec<TaskTerms>,
}

/// Where a dataset's files go.
pub trait Shelf {
    /// `write` makes the file at a scratch path, and it takes its `name` only when it is whole.
    fn put(&self, name: &str, write: &mut dyn FnMut(&Path) -> io::Result<()>) -> io::Result<()>;
}

impl Format {
    const ALL: [Self; 3] = [Self::LeRobot3, Self::LeRobot21, Self::Hdf5];
    /// Of the dataset's folder, all that any format writes in.
    pub const PLACES: [&str; 4] = ["data", "meta", "videos", hdf5::FILE];

    pub fn admit(self, eyes: &Eyes) -> Result<(), String> {
        let fits = |side: &u32| (16..=2160).contains(side) && side.is_multiple_of(2);
        if self == Self::Hdf5 || eyes.cameras.is_empty() || eyes.size.iter().all(fits) {
            return Ok(());
        }
        let [width, height] = eyes.size;
        Err(format!(
            "a video's sides are even, and 16 to 2160 pixels; {width}x{height} will not do"
        ))
    }

    /// Reads the actions of a dataset's episode from the files that a learner reads.
    pub fn actions(self, folder: &Path, episode: usize) -> io::Result<Vec<f32>> {
        match self {
            Self::Hdf5 => hdf5::actions(folder, episode),
            _ => table::floats(&folder.join(lerobot::data_path(self, episode)), "action"),
        }
    }
}

/// `takes` are the folders of the episodes, in order. They are left as they are.
pub fn assemble(schema: &Schema, takes: &[PathBuf], shelf: &dyn Shelf) -> io::Result<()> {
    match schema.format {
        Format::Hdf5 => hdf5::write(schema, takes, shelf),
        _ => lerobot::write(schema, takes, shelf),
    }
}

impl Schema {
    fn task(&self, take: &Take) -> io::Result<&TaskTerms> {
        let found = self.tasks.iter().find(|own| own.name == take.episode.task);
        found.ok_or_else(|| {
            io::Error::other(format!("{} is no task of this dataset", take.episode.task))
        })
    }

    /// The text of the step that is due in each frame.
    fn step_texts(&self, take: &Take) -> io::Result<Vec<&str>> {
        let steps = &self.task(take)?.steps;
        Ok(take.steps.iter().map(|at| steps.get(*at).map_or("", String::as_str)).collect())
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::LeRobot3 => "lerobot-v3",
            Self::LeRobot21 => "lerobot-v2.1",
            Self::Hdf5 => "hdf5",
        })
    }
}

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|own| own.to_string() == name).ok_or_else(|| {
            format!("there is no format called `{name}`; there is: lerobot-v3, lerobot-v2.1, hdf5")
        })
    }
}
