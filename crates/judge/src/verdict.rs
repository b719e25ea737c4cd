//! What the judge found.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Measurement;
use crate::measurement::figure;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Running,
    Succeeded,
    Failed,
}

/// Times are the robot's seconds since the start.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub succeeded: bool,
    pub seconds: f64,
    /// In order, up to the first that did not pass.
    pub steps_passed: usize,
    /// One for each step of the specification.
    pub steps: Vec<StepVerdict>,
    pub throughout: Vec<Measurement>,
    /// Empty unless every step was reached and passed.
    pub ending: Vec<Measurement>,
    /// One for each wait for the person that was reached.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attendances: Vec<crate::Attendance>,
    /// There is one unless it succeeded.
    pub failure: Option<Failure>,
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct StepVerdict {
    pub line: usize,
    pub passed: bool,
    /// When it became the step that was due, if it did.
    pub started_s: Option<f64>,
    /// When it passed, if it did.
    pub ended_s: Option<f64>,
    pub measurements: Vec<Measurement>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    /// An index into the steps; none if all of them had passed and none is to blame.
    pub step: Option<usize>,
    pub reason: Reason,
    /// What happened, in words.
    pub message: String,
    /// With its threshold.
    pub measured: Measurement,
    pub seconds: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// The run ended with the step still due.
    NotDone,
    /// More than the dose arrived, during the step or after it.
    TooMuch,
    /// Matter went where no step still to come sends it.
    WrongRoute,
    /// A later step's transfer began while this step was due.
    OutOfOrder,
    /// During a wait, the next step began or what was held was put down.
    TooEarly,
    /// The robot touched something, or entered the person's space, before they had finished.
    Premature,
    /// It did not go on in time once they had.
    TooLate,
    Spilled,
    Toppled,
    Dropped,
    /// At the end, an object was no longer where this step put it.
    Undone,
    /// At the end, something was still held, touched or moving.
    NotAtRest,
}

impl Reason {
    /// It is a mishap, and says nothing of whether the right steps were tried.
    pub fn is_accident(self) -> bool {
        matches!(self, Self::Spilled | Self::Toppled | Self::Dropped)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.step {
            Some(step) => write!(f, "step {}", step + 1)?,
            None => write!(f, "the ending")?,
        }
        write!(f, " failed at {} s: {}; {}", figure(self.seconds), self.message, self.measured)
    }
}

/// A failure that is not yet given its time.
pub(crate) struct Fault {
    pub reason: Reason,
    pub message: String,
    pub measured: Measurement,
}
