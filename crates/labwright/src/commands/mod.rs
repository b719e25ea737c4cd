//! The commands, one a file.

mod check;
mod doctor;
mod evaluate;
mod export;
mod run;
mod show;

pub use check::{Checked, check};
pub use doctor::{Health, Part, doctor};
pub use evaluate::{DEFAULT_EPISODES, evaluate};
pub use export::{Exported, export};
pub use run::{DEFAULT_SEEDS, Ran, RunOptions, run};
pub use show::{Shown, show};

/// Keeps a mistyped count from exhausting the memory.
const MOST_EPISODES: usize = 1_000_000;
