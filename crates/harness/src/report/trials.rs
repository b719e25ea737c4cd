//! A certificate in three lines.

use serde::Serialize;

use crate::Certificate;
use crate::certify::expert_passes;

/// One of the tests that a task must pass.
#[derive(Debug, Serialize)]
pub struct Trial {
    pub name: &'static str,
    /// None if it was not reached.
    pub ok: Option<bool>,
    /// Like `9/10`.
    pub score: String,
    pub meaning: &'static str,
}

pub fn trials(certificate: &Certificate) -> [Trial; 3] {
    let trial = |name, good: usize, all: usize, ok: bool, meaning| match all {
        0 => Trial { name, ok: None, score: "–".into(), meaning: "not reached" },
        _ => Trial { name, ok: Some(ok), score: format!("{good}/{all}"), meaning },
    };
    let Certificate { seeds, passed, wrong_runs, review, .. } = certificate;
    let rejected = wrong_runs.iter().filter(|run| run.rejected).count();
    let agreed = review.iter().filter(|finding| finding.ok).count();
    [
        trial("Expert", *passed, *seeds, expert_passes(certificate), "seeds passed"),
        trial("Wrong runs", rejected, wrong_runs.len(), rejected == wrong_runs.len(), "rejected"),
        trial("Visual review", agreed, review.len(), agreed == review.len(), "checks passed"),
    ]
}
