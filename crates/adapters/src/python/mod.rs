//! Work that is done in a Python process of its own, which needs no labwright installed.

mod child;
mod cluster;
mod policy;
mod segmenter;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use cluster::spread;
pub use policy::{Greeting, Hosted, Request};
pub use segmenter::Segmenter;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Interpreter {
    /// If none: that of `LABWRIGHT_PYTHON`, or else `python3`.
    pub program: Option<PathBuf>,
    /// Further folders in which to look for modules.
    pub path: Vec<PathBuf>,
}
