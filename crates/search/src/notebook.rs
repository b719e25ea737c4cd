//! All that a search tried and concluded, in order.

use serde::Serialize;

use crate::auditor::Audit;
use crate::grounding::Grounding;

#[derive(Debug, Clone, Default, Serialize)]
pub struct Notebook {
    pub grounding: Grounding,
    pub entries: Vec<Entry>,
}

/// Programs are counted from 1 as they are written, and scenes from 0.
#[derive(Debug, Clone, Serialize)]
#[serde(tag = "entry", rename_all = "kebab-case")]
pub enum Entry {
    /// A first program, or one that takes the place of the last.
    Adopted {
        program: usize,
        why: String,
    },
    /// Written before the experiment that tests it.
    Hypothesis {
        program: usize,
        change: String,
        prediction: String,
    },
    Rollout {
        /// Counted from 1, against the budget.
        number: usize,
        /// `probe`, `experiment` or `trial`.
        purpose: &'static str,
        program: Option<usize>,
        scene: usize,
        /// By the task's judge.
        passed: bool,
        ending: String,
        /// The share of its scenes so far that the program in favour has passed.
        standing: f64,
    },
    Audited {
        rollout: usize,
        audit: Audit,
    },
    Verdict {
        program: usize,
        supported: bool,
        why: String,
    },
    Remark {
        text: String,
    },
}
