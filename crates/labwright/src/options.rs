//! Options that several commands share. The command line and Python both fill them in.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use clap::Args;
use labwright_adapters::python::Interpreter;
use labwright_harness::score::Shard;
use labwright_harness::{ActionSpace, Description, Eyes, Split, Start};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use crate::Error;

const USUAL_SIDE: u32 = 256;
const MACHINES: &str = "Beyond one machine";

/// What a learner sees, and how it acts.
#[derive(Debug, Clone, Default, Args, Serialize, Deserialize)]
#[serde(default)]
pub struct Sight {
    /// Some of front, left, right and wrist, or none [default: all, or those that a policy needs]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub cameras: Option<Vec<String>>,
    /// Of each picture, in pixels: SIDE or WIDTHxHEIGHT [default: 256, or what a policy needs]
    #[arg(long)]
    pub size: Option<Size>,
    /// absolute, delta or joints [default: absolute, or what a checkpoint was trained on]
    #[arg(long, value_name = "SPACE")]
    pub action_space: Option<ActionSpace>,
}

/// Which episodes are played.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Starts {
    /// train, test or new-objects
    #[arg(long, default_value = "test")]
    pub split: Split,
    /// Start at this episode of the split
    #[arg(long, value_name = "K", default_value_t = 0)]
    pub first: u64,
    /// Any text gives a private set of episodes
    #[arg(long, value_name = "TEXT")]
    pub salt: Option<String>,
}

/// Width and height, in pixels.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Size(pub [u32; 2]);

/// Which part of the work is done, and where.
#[derive(Debug, Clone, Default, Args, Deserialize)]
#[serde(default)]
pub struct Placement {
    /// Do only part i of n, for `merge` to join
    #[arg(long, value_name = "i/n", help_heading = MACHINES)]
    #[serde(deserialize_with = "shard")]
    pub shard: Option<Shard>,
    /// Spread the work over the Dask cluster whose scheduler is there
    #[arg(long, value_name = "ADDRESS", help_heading = MACHINES)]
    pub dask: Option<String>,
    /// The Python for a policy or for Dask [default: LABWRIGHT_PYTHON, or labwright's own]
    #[arg(long, value_name = "PROGRAM")]
    pub python: Option<PathBuf>,
    /// Further folders in which that Python looks for modules.
    #[arg(skip)]
    pub python_path: Vec<PathBuf>,
}

/// From the text that the command line takes.
pub(crate) fn parsed<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
    given: D,
) -> Result<T, D::Error> {
    String::deserialize(given)?.parse().map_err(D::Error::custom)
}

fn shard<'de, D: Deserializer<'de>>(given: D) -> Result<Option<Shard>, D::Error> {
    let text = Option::<String>::deserialize(given)?;
    text.map(|own| own.parse().map_err(D::Error::custom)).transpose()
}

impl From<Starts> for Start {
    fn from(Starts { split, first, salt }: Starts) -> Self {
        Self { split, index: first, salt: salt.unwrap_or_default() }
    }
}

impl Sight {
    pub(crate) fn eyes(&self, robot: &Description) -> Result<Eyes, Error> {
        let mut cameras = self.cameras.clone();
        if let Some(cameras) = &mut cameras {
            cameras.retain(|own| !matches!(own.as_str(), "" | "none"));
        }
        let size = self.size.map_or([USUAL_SIDE; 2], |own| own.0);
        Eyes::new(robot, cameras.as_deref(), size).map_err(Error::Usage)
    }

    /// With `other`'s choice wherever it has made none.
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            cameras: self.cameras.or(other.cameras),
            size: self.size.or(other.size),
            action_space: self.action_space.or(other.action_space),
        }
    }
}

impl Placement {
    pub(crate) fn interpreter(&self) -> Interpreter {
        Interpreter { program: self.python.clone(), path: self.python_path.clone() }
    }
}

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (width, height) = text.split_once(['x', '×']).unwrap_or((text, text));
        let sides = width.parse().ok().zip(height.parse().ok());
        sides.map(|own| Self(own.into())).ok_or("a size is written 256 or 320x240")
    }
}
