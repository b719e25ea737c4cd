//! How an episode ended.

use std::fmt;

use labwright_agent::account::Account;
use labwright_judge::Verdict;
use labwright_world::{Split, Start};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Success,
    /// The judge failed it, or it ended with something still to do.
    Failure,
    /// An agent ran out of commands or time.
    Budget,
    /// A person stopped it.
    Intervention,
    /// The physics or the solver's own code broke, which says nothing of the task.
    Infrastructure,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Success => "success",
            Self::Failure => "failure",
            Self::Budget => "budget",
            Self::Intervention => "intervention",
            Self::Infrastructure => "infrastructure",
        })
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct EpisodeResult {
    pub task: String,
    pub split: Split,
    pub index: u64,
    pub outcome: Outcome,
    pub steps_passed: usize,
    pub steps_total: usize,
    /// Of the last state; empty if the episode could not start.
    pub state_hash: String,
    pub simulated_s: f64,
    /// There is one unless it succeeded.
    pub failure: Option<Failure>,
    /// None unless a wait for the person was reached.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub person: Option<crate::Manners>,
    /// With every measured value and threshold; none if the episode could not start.
    pub verdict: Option<Verdict>,
    /// For a trial.
    #[serde(flatten)]
    pub account: Option<Account>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    /// Counted from 1; none if no step is to blame.
    pub step: Option<usize>,
    pub line: Option<usize>,
    /// What happened, with the measured value and its threshold.
    pub message: String,
}

impl EpisodeResult {
    pub(crate) fn unstarted(
        (task, steps_total): (&str, usize),
        start: &Start,
        cause: &str,
    ) -> Self {
        let message = format!("the episode could not start: {cause}");
        Self {
            task: task.into(),
            split: start.split,
            index: start.index,
            outcome: Outcome::Infrastructure,
            steps_passed: 0,
            steps_total,
            state_hash: String::new(),
            simulated_s: 0.0,
            failure: Some(Failure { step: None, line: None, message }),
            person: None,
            verdict: None,
            account: None,
        }
    }
}

impl Failure {
    /// `cause` is what is known beyond what the judge saw.
    pub(super) fn of(verdict: &Verdict, cause: Option<&str>) -> Self {
        let judged = verdict.failure.as_ref();
        let step = judged.and_then(|failure| failure.step);
        let seen = judged.map(|failure| format!("{}; {}", failure.message, failure.measured));
        let parts: Vec<_> = cause.into_iter().chain(seen.as_deref()).collect();
        Self {
            step: step.map(|index| index + 1),
            line: step.map(|index| verdict.steps[index].line),
            message: parts.join("; "),
        }
    }
}
