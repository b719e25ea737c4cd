//! The commands, one a file.

pub(crate) mod certify;
mod check;
mod compare;
mod conform;
pub(crate) mod demos;
mod doctor;
pub(crate) mod evaluate;
mod export;
mod freeze;
mod install;
mod knowledge;
mod list;
mod merge;
mod replay;
mod robot;
mod run;
mod search;
mod show;
mod trial;

pub use certify::{Asked, Certified, SuiteOptions, certify};
pub use check::{Checked, check};
pub use compare::compare;
pub use conform::{Conformance, Conformed, bridge, conform};
pub use demos::{DEFAULT_DEMONSTRATIONS, Dataset, DemoOptions, demos};
pub use doctor::{Health, Part, doctor};
pub use evaluate::{DEFAULT_EPISODES, EvalOptions, evaluate};
pub use export::{Exported, export};
pub use freeze::{Frozen, freeze};
pub use install::install;
pub use knowledge::{KnowledgeCommand, Known, knowledge};
pub use list::{Listed, list, task_names};
pub use merge::{Merged, merge};
pub use replay::{Mismatch, Replayed, replay};
pub use robot::robot;
pub use run::{DEFAULT_SEEDS, Ran, RunOptions, run};
pub use search::{SearchOptions, Searched, search};
pub use show::{Shown, ShownBridged, show, show_bridged};
pub(crate) use trial::simulator;
pub use trial::{ServeOptions, TrialOptions, serve, trial};

use crate::Error;

/// Keeps a mistyped count from exhausting the memory.
const MOST_EPISODES: usize = 1_000_000;

/// `count` episodes from `first`, so many `times` over.
fn admit_range(first: u64, count: usize, times: usize) -> Result<(), Error> {
    crate::count("episodes", count.saturating_mul(times), MOST_EPISODES)?;
    let beyond = || Error::Usage(format!("there are not {count} episodes after {first}"));
    first.checked_add(count as u64).map(drop).ok_or_else(beyond)
}
