//! The ordered checks of a task. It is made from the procedure, and never from a skill program.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Check, Ending, Throughout};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Specification {
    /// One for each step of the procedure, at the same index.
    #[serde(rename = "step")]
    pub steps: Vec<Step>,
    pub throughout: Throughout,
    pub ending: Ending,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// The protocol's line that asks for it, counted from 1.
    pub line: usize,
    #[serde(flatten)]
    pub check: Check,
}

impl fmt::Display for Specification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, step) in (1..).zip(&self.steps) {
            writeln!(f, "{number}. (line {}) {}", step.line, step.check)?;
        }
        write!(f, "Throughout: {}\nAt the end: {}", self.throughout, self.ending)
    }
}
