//! What certification found, in the shape of `certificate.json`.

use labwright_protocol::{Assumption, Check, Diagnostic, Object};
use labwright_world::{Layout, Truth};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::diagnose;
use crate::review::Review;
use crate::{Engine, EpisodeResult, Finding, Moments, Outcome, Task, engine};

#[derive(Debug, Clone)]
pub struct Certification {
    /// As a recovery left it, if one worked. The certificate is of this task.
    pub task: Task,
    pub certificate: Certificate,
    /// None only if no episode could start.
    pub showcase: Option<Showcase>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Certificate {
    /// Of the file's format.
    pub version: u32,
    pub certified: bool,
    pub seeds: usize,
    pub passed: usize,
    /// The share of the seeds that had to pass.
    pub pass_percent: usize,
    /// Empty unless the expert passed often enough, as is the review.
    pub wrong_runs: Vec<WrongRun>,
    pub wrong_runs_skipped: Vec<Skipped>,
    /// Measured in the simulator after the first episode that passed.
    pub objects: Vec<Object>,
    /// In that episode.
    pub spilled_ml: f64,
    pub assumptions: Vec<Assumption>,
    /// All that holds by anything but friction and gravity.
    pub couplings: Vec<String>,
    /// Why it is not certified.
    pub diagnostics: Vec<Diagnostic>,
    /// It is written with `reviews` before it.
    #[serde(flatten, serialize_with = "with_reviews")]
    pub review: Vec<Finding>,
    /// Each change that was tried, in order.
    pub recoveries: Vec<Recovery>,
    pub task_hash: String,
    pub engine: Engine,
    pub salt: String,
    /// One for each seed.
    pub episodes: Vec<EpisodeResult>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct WrongRun {
    pub name: String,
    /// It was made, and the judge failed it at the altered step.
    pub rejected: bool,
    /// The expert did the wrong thing, and did not merely break down.
    pub made: bool,
    /// The altered step, counted from 1.
    pub step: usize,
    pub line: usize,
    /// Of the start that it was made on.
    pub index: u64,
    pub outcome: Outcome,
    pub state_hash: String,
    pub detail: String,
}

/// A wrong run that does not apply to this task.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Skipped {
    pub name: String,
    pub reason: String,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Recovery {
    /// What had failed.
    pub problem: String,
    /// What was changed, for all seeds.
    pub change: String,
    /// The changed task was certified on fresh seeds. Otherwise the change was undone.
    pub worked: bool,
}

/// The first episode that passed, or else the first that started.
#[derive(Debug, Clone)]
pub struct Showcase {
    pub layout: Layout,
    /// One at the start, then one for each action.
    pub truths: Vec<Truth>,
    /// One for each step that was reached.
    pub moments: Vec<Moments>,
    pub result: EpisodeResult,
}

fn with_reviews<S: Serializer>(findings: &[Finding], serializer: S) -> Result<S::Ok, S::Error> {
    let mut fields = serializer.serialize_map(Some(2))?;
    fields.serialize_entry("reviews", &Review::all_in(findings))?;
    fields.serialize_entry("review", findings)?;
    fields.end()
}

impl Certification {
    pub(crate) fn add_to_review(&mut self, findings: Vec<Finding>) {
        let certificate = &mut self.certificate;
        certificate.review.extend(findings);
        certificate.diagnostics = diagnose::all(&self.task, certificate);
        certificate.certified = certificate.diagnostics.is_empty();
    }
}

impl Certificate {
    /// For a protocol that does not compile.
    pub fn refused(check: &Check) -> Self {
        let (assumptions, diagnostics) = (check.assumptions.clone(), check.diagnostics.clone());
        Self { assumptions, diagnostics, ..Self::blank() }
    }

    pub(super) fn blank() -> Self {
        Self {
            version: 1,
            certified: false,
            seeds: 0,
            passed: 0,
            pass_percent: diagnose::PASS_MARKS[0],
            wrong_runs: Vec::new(),
            wrong_runs_skipped: Vec::new(),
            objects: Vec::new(),
            spilled_ml: 0.0,
            assumptions: Vec::new(),
            couplings: Vec::new(),
            diagnostics: Vec::new(),
            review: Vec::new(),
            recoveries: Vec::new(),
            task_hash: String::new(),
            engine: engine(),
            salt: String::new(),
            episodes: Vec::new(),
        }
    }
}
