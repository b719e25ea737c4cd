//! The short form of a certificate, and the sum of many.

use serde::{Deserialize, Serialize};

use super::Listing;
use crate::Certificate;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scorecard {
    #[serde(flatten)]
    pub listing: Listing,
    pub certified: bool,
    /// It was certified only after a change to its bench or to the expert's style.
    pub recovered: bool,
    pub seeds: usize,
    pub passed: usize,
    pub wrong_runs: usize,
    pub wrong_runs_rejected: usize,
    /// Why it is not certified.
    pub problems: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Default, Serialize)]
pub struct Tally {
    pub tasks: usize,
    pub certified: usize,
    pub certified_without_recovery: usize,
    pub seeds: usize,
    pub passed: usize,
    pub wrong_runs: usize,
    pub wrong_runs_rejected: usize,
}

impl Scorecard {
    pub fn of(listing: Listing, certificate: &Certificate) -> Self {
        Self {
            listing,
            certified: certificate.certified,
            recovered: certificate.recoveries.iter().any(|recovery| recovery.worked),
            seeds: certificate.seeds,
            passed: certificate.passed,
            wrong_runs: certificate.wrong_runs.len(),
            wrong_runs_rejected: certificate.wrong_runs.iter().filter(|run| run.rejected).count(),
            problems: certificate.diagnostics.iter().map(|own| own.message.clone()).collect(),
        }
    }
}

impl Tally {
    pub fn of<'a>(cards: impl IntoIterator<Item = &'a Scorecard>) -> Self {
        let mut tally = Self::default();
        for card in cards {
            tally.tasks += 1;
            tally.certified += usize::from(card.certified);
            tally.certified_without_recovery += usize::from(card.certified && !card.recovered);
            tally.seeds += card.seeds;
            tally.passed += card.passed;
            tally.wrong_runs += card.wrong_runs;
            tally.wrong_runs_rejected += card.wrong_runs_rejected;
        }
        tally
    }
}
