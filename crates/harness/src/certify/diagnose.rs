//! Why a task is not certified, said at the protocol's lines.

use std::collections::BTreeMap;

use labwright_judge::{Check, Specification};
use labwright_protocol::{Diagnostic, Feat};

use super::Certificate;
use crate::Task;

/// The share of the seeds that the expert must pass, in percent: as a rule, and with cloth.
pub(super) const PASS_MARKS: [usize; 2] = [90, 80];

const DRIFT: &str = "specification-differs";
const EXPERT_FAILED: &str = "expert-failed";
const WRONG_RUN: &str = "wrong-run-not-rejected";
const REVIEW: &str = "review-failed";

pub(crate) fn expert_passes(certificate: &Certificate) -> bool {
    certificate.passed * 100 >= certificate.seeds * certificate.pass_percent
}

pub(super) fn pass_mark(task: &Task) -> usize {
    let mut feats = task.procedure.feats().into_iter().flatten();
    PASS_MARKS[usize::from(feats.any(|own| matches!(own, Feat::Fold { .. })))]
}

/// Empty if the task is certified.
pub(super) fn all(task: &Task, certificate: &Certificate) -> Vec<Diagnostic> {
    let failures =
        if expert_passes(certificate) { Vec::new() } else { failures(task, certificate) };
    let wrong_runs = certificate.wrong_runs.iter().filter(|run| !run.rejected).map(|run| {
        let message = format!("the wrong run “{}” was not rejected: {}", run.name, run.detail);
        let hint = "a task is certified only if doing this step wrongly is seen to fail";
        at(run.line, WRONG_RUN, message, hint)
    });
    let review = certificate.review.iter().filter(|finding| !finding.ok).map(|finding| {
        let message = format!("the pictures of step {} disagree: {}", finding.step, finding.detail);
        at(finding.line, REVIEW, message, "look at this step's frames in the report")
    });
    failures.into_iter().chain(drift(task)).chain(wrong_runs).chain(review).collect()
}

/// The first problem, if another style or layout might cure them all.
pub(super) fn curable(certificate: &Certificate) -> Option<String> {
    let lenient = certificate.wrong_runs.iter().any(|run| run.made && !run.rejected);
    let drifted = certificate.diagnostics.iter().any(|own| own.code == DRIFT);
    let first = certificate.diagnostics.first().filter(|_| !lenient && !drifted);
    first.map(|diagnostic| diagnostic.message.clone())
}

/// One for each step at which the expert failed, with the first such episode's measurement.
fn failures(task: &Task, certificate: &Certificate) -> Vec<Diagnostic> {
    let mut by_step = BTreeMap::new();
    for episode in &certificate.episodes {
        if let Some(failure) = &episode.failure {
            by_step.entry(failure.step).or_insert((0, episode.index, failure)).0 += 1;
        }
    }
    let last_line = task.procedure.steps.last().map_or(1, |step| step.line);
    let diagnostics = by_step.into_iter().map(|(step, (count, index, failure))| {
        let what = match step.and_then(|step| Some((step, task.procedure.steps.get(step - 1)?))) {
            Some((number, step)) => format!("step {number} ({})", step.operation),
            None => "the run".into(),
        };
        let (seeds, cause) = (certificate.seeds, &failure.message);
        let message =
            format!("{what} failed in {count} of {seeds} episodes; in episode {index}: {cause}");
        let hint = format!(
            "the expert must pass {}% of them; edit the task's scene.toml or \
             program.toml and run its folder, or change the protocol",
            certificate.pass_percent
        );
        at(failure.line.unwrap_or(last_line), EXPERT_FAILED, message, &hint)
    });
    diagnostics.collect()
}

/// Steps where an edit has left the specification asking for other than the procedure does.
pub(super) fn drift(task: &Task) -> Vec<Diagnostic> {
    let derived = Specification::of(&task.procedure, &task.scene).steps;
    let checks = &task.specification.steps;
    let differing = (0..derived.len().max(checks.len())).filter(|&step| {
        !derived.get(step).zip(checks.get(step)).is_some_and(|(a, b)| agree(&a.check, &b.check))
    });
    let diagnostics = differing.map(|step| {
        let say = |steps: &[labwright_judge::Step]| {
            steps.get(step).map_or("nothing.".into(), |own| own.check.to_string())
        };
        let (number, checked, asked) = (step + 1, say(checks), say(&derived));
        let message = format!("step {number} is checked as: {checked} The procedure asks: {asked}");
        let hint = "edit procedure.toml to agree, or delete specification.toml to derive it afresh";
        at(derived.get(step).or(checks.get(step)).map_or(1, |own| own.line), DRIFT, message, hint)
    });
    diagnostics.collect()
}

/// They ask for the same thing, whatever their tolerances.
fn agree(one: &Check, other: &Check) -> bool {
    match (one, other) {
        (Check::Held(a), Check::Held(b)) => a.object == b.object,
        (Check::Placed(a), Check::Placed(b)) => (&a.object, &a.at) == (&b.object, &b.at),
        (Check::Transferred(a), Check::Transferred(b)) => {
            (&a.from, &a.to, &a.tool, a.amount) == (&b.from, &b.to, &b.tool, b.amount)
        }
        (Check::Agitated(a), Check::Agitated(b)) => {
            (&a.vessel, &a.motion) == (&b.vessel, &b.motion)
                && a.duration.map(|own| own.seconds) == b.duration.map(|own| own.seconds)
                && a.dissolved.is_some() == b.dissolved.is_some()
                && a.times == b.times
        }
        (Check::Dialled(a), Check::Dialled(b)) => {
            (&a.instrument, a.dial, a.value) == (&b.instrument, b.dial, b.value)
        }
        (Check::Switched(a), Check::Switched(b)) => a == b,
        (Check::Tempered(a), Check::Tempered(b)) => {
            (&a.vessel, &a.source, a.held, a.goal, a.seconds)
                == (&b.vessel, &b.source, b.held, b.goal, b.seconds)
        }
        (Check::Inverted(a), Check::Inverted(b)) => {
            (&a.vessel, a.times, a.most_left.is_some())
                == (&b.vessel, b.times, b.most_left.is_some())
        }
        (Check::Wiped(a), Check::Wiped(b)) => a.tool == b.tool,
        (Check::Pressed(a), Check::Pressed(b)) => a == b,
        (Check::Measured(a), Check::Measured(b)) => {
            (&a.object, &a.instrument) == (&b.object, &b.instrument)
        }
        (Check::Waited(a), Check::Waited(b)) => a.seconds == b.seconds,
        (Check::Attended(a), Check::Attended(b)) => (a.errand, &a.object) == (b.errand, &b.object),
        (Check::Staged(a), Check::Staged(b)) => a.agrees_with(b),
        _ => one == other,
    }
}

fn at(line: usize, code: &str, message: String, hint: &str) -> Diagnostic {
    Diagnostic { line, column: 1, length: 0, code: code.into(), message, hint: hint.into() }
}
