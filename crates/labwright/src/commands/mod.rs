//! The commands, one a file.

mod certify;
mod check;
mod doctor;
mod evaluate;
mod export;
mod list;
mod run;
mod show;

pub use certify::{Certified, SuiteOptions, certify};
pub use check::{Checked, check};
pub use doctor::{Health, Part, doctor};
pub use evaluate::{DEFAULT_EPISODES, evaluate};
pub use export::{Exported, export};
pub use list::{Listed, list};
pub use run::{DEFAULT_SEEDS, Ran, RunOptions, run};
pub use show::{Shown, show};

/// Keeps a mistyped count from exhausting the memory.
const MOST_EPISODES: usize = 1_000_000;
