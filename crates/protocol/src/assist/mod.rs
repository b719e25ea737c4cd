//! A language model may rewrite the lines that the reader cannot use.

use serde::{Deserialize, Serialize};

use crate::Assumption;

/// A line in a model's words.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rewrite {
    pub line: usize,
    pub was: String,
    pub now: String,
    pub model: String,
}

impl Rewrite {
    pub fn assumption(&self) -> Assumption {
        let Self { line, was, now, model } = self;
        Assumption { line: *line, message: format!("{model} rewrote “{was}” as “{now}”") }
    }
}
