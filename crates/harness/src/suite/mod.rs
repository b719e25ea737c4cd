//! The benchmark's tasks, built in from the protocol texts under `tasks/`.
//!
//! A folder there is a family, a file is a scenario, and each `##` section is one task.

mod listing;
mod scorecard;

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use labwright_protocol::Check;
use serde::{Deserialize, Serialize};

use crate::Task;
pub use listing::Listing;
pub use scorecard::{Scorecard, Tally};

/// Each scenario's family, name and text.
const SCENARIOS: &[[&str; 3]] = include!(concat!(env!("OUT_DIR"), "/scenarios.rs"));

const CORE: [&str; 10] = [
    "serial-dilution-one-step",
    "simple-dilution-fivefold",
    "swirling-portions",
    "dissolving-person",
    "standard-solution-saline",
    "comparing-masses-against-weight",
    "heating-to-temperature-hold",
    "thermometry-hot",
    "drawer-storage-store",
    "clearing-the-bench-two",
];

static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| SCENARIOS.iter().flat_map(split).collect());

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Suite {
    Lab,
    /// Ten of the lab suite's tasks, two from each family.
    Core,
    /// The family of that name, which is no part of the lab suite.
    Dexterity,
    /// These two have no entries here, as their bridges list their tasks.
    Robosuite,
    Libero,
}

/// One task, as text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub name: String,
    pub family: &'static str,
    pub scenario: &'static str,
    pub protocol: String,
}

#[derive(Debug, thiserror::Error)]
#[error("there is no suite called `{0}`; there is: lab, core, dexterity, robosuite, libero")]
pub struct UnknownSuite(String);

impl Suite {
    pub fn peer(self) -> Option<labwright_bridge::Peer> {
        self.to_string().parse().ok()
    }

    /// By family and scenario, and within a scenario as written.
    pub fn entries(self) -> impl Iterator<Item = &'static Entry> {
        ENTRIES.iter().filter(move |entry| match self {
            Self::Core => entry.is_core(),
            _ => entry.suite() == self,
        })
    }
}

impl Entry {
    pub fn named(name: &str) -> Option<&'static Self> {
        ENTRIES.iter().find(|entry| entry.name == name)
    }

    pub fn suite(&self) -> Suite {
        if self.family == "dexterity" { Suite::Dexterity } else { Suite::Lab }
    }

    pub(crate) fn is_core(&self) -> bool {
        CORE.contains(&self.name.as_str())
    }

    pub fn task(&self) -> Result<Task, Box<Check>> {
        Task::compile(&self.name, &self.protocol)
    }
}

fn split(&[family, scenario, text]: &[&'static str; 3]) -> impl Iterator<Item = Entry> {
    let title = text.lines().next().unwrap_or_default();
    text.split("\n## ").skip(1).filter_map(move |section| {
        let (variant, body) = section.split_once('\n')?;
        Some(Entry {
            name: format!("{scenario}-{}", variant.trim()),
            family,
            scenario,
            protocol: format!("{title}\n\n{}\n", body.trim().replace('\r', "")),
        })
    })
}

impl FromStr for Suite {
    type Err = UnknownSuite;

    fn from_str(name: &str) -> Result<Self, UnknownSuite> {
        let known = [Self::Lab, Self::Core, Self::Dexterity, Self::Robosuite, Self::Libero]
            .into_iter()
            .find(|suite| suite.to_string() == name);
        known.ok_or_else(|| UnknownSuite(name.into()))
    }
}

impl fmt::Display for Suite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Lab => "lab",
            Self::Core => "core",
            Self::Dexterity => "dexterity",
            Self::Robosuite => "robosuite",
            Self::Libero => "libero",
        })
    }
}
