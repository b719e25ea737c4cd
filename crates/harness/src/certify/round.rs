//! One try at certifying one version of a task.

use labwright_judge::Verdict;
use labwright_protocol::{Object, Procedure};
use labwright_world::truth::Support;
use labwright_world::{ObjectState, Truth};

use super::Episodes;
use super::mistakes::{self, Exemplar};
use super::wrong_run::Ground;
use super::{Certificate, Certification, Showcase, diagnose};
use crate::episode::Checkpoints;
use crate::progress::in_parallel;
use crate::review::{photographer, review};
use crate::{
    Episode, EpisodeResult, Moments, Observer, Outcome, Played, Progress, Recording, Stage, Start,
    Task,
};

/// The episode that is shown, and that wrong runs branch from.
struct Kept {
    recording: Recording,
    checkpoints: Checkpoints,
    moments: Vec<Moments>,
    result: EpisodeResult,
}

pub(super) fn certify(task: Task, episodes: &Episodes, observer: Observer) -> Certification {
    let (results, kept) = perform(&task, episodes, observer);
    let passed = (0..results.len()).filter(|&seed| results[seed].outcome == Outcome::Success);
    let passed: Vec<Start> = passed.map(|seed| episodes.start(seed)).collect();
    let mut certificate = Certificate {
        seeds: results.len(),
        passed: passed.len(),
        pass_percent: diagnose::pass_mark(&task),
        assumptions: task.assumptions.clone(),
        task_hash: task.hash(),
        salt: episodes.salt.clone(),
        episodes: results,
        ..Certificate::blank()
    };
    if let Some(kept) = kept.as_ref().filter(|_| !passed.is_empty()) {
        let last = &kept.recording.truths[kept.recording.actions.len()];
        let own = &last.objects[..task.scene.objects.len()];
        certificate.objects =
            own.iter().filter(|own| !own.with_person).map(|own| measured(own, last)).collect();
        certificate.spilled_ml = last.spilled_ml();
        certificate.couplings = labwright_sim::couplings(&kept.recording.layout);
        if diagnose::expert_passes(&certificate) && diagnose::drift(&task).is_empty() {
            try_wrong_runs(&task, kept, &passed, &mut certificate, observer);
            let Recording { layout, truths, .. } = &kept.recording;
            let hire = || photographer(layout, &task.robot());
            observer(Progress { stage: Stage::Review, done: 0, total: 1 });
            certificate.review = review(&task.procedure, truths, &kept.moments, hire);
            observer(Progress { stage: Stage::Review, done: 1, total: 1 });
        }
    }
    certificate.diagnostics = diagnose::all(&task, &certificate);
    certificate.certified = certificate.diagnostics.is_empty();
    let showcase = kept.map(|Kept { recording, moments, result, .. }| {
        let Recording { layout, truths, .. } = recording;
        Showcase { layout, truths, moments, result }
    });
    Certification { task, certificate, showcase }
}

/// Lets the expert play every seed. Only one episode is kept whole, so that memory stays flat.
fn perform(
    task: &Task,
    episodes: &Episodes,
    observer: Observer,
) -> (Vec<EpisodeResult>, Option<Kept>) {
    let play = |seed: usize, keep: bool| {
        Episode::play(task, &episodes.start(seed), |episode| {
            if keep {
                episode.record_for_branching();
            }
            episode.perform(&task.program);
        })
    };
    let mut played =
        in_parallel(Stage::Episodes, episodes.count, observer, |seed| play(seed, seed == 0));
    let results: Vec<_> = played.iter().map(|own| own.result.clone()).collect();
    let passed = results.iter().position(|result| result.outcome == Outcome::Success);
    let shown = passed.or(results.iter().position(|result| result.verdict.is_some()));
    let shown = shown.map(|seed| if seed == 0 { played.swap_remove(0) } else { play(seed, true) });
    (results, shown.and_then(|played| keep(&task.procedure, played)))
}

fn keep(procedure: &Procedure, played: Played) -> Option<Kept> {
    let Played { result, recording, checkpoints, .. } = played;
    let recording = recording?;
    let moments = moments(procedure, result.verdict.as_ref()?, &recording.truths);
    Some(Kept { recording, checkpoints: checkpoints?, moments, result })
}

fn moments(procedure: &Procedure, verdict: &Verdict, truths: &[Truth]) -> Vec<Moments> {
    let last = truths.len() - 1;
    let at = |seconds: f64| truths.partition_point(|truth| truth.seconds < seconds).min(last);
    let reached = procedure.steps.iter().zip(&verdict.steps).map_while(|(step, judged)| {
        let (start, end) = (at(judged.started_s?), judged.ended_s.map_or(last, at));
        Some(Moments::of(&step.operation, truths, start, end))
    });
    reached.collect()
}

fn try_wrong_runs(
    task: &Task,
    kept: &Kept,
    starts: &[Start],
    certificate: &mut Certificate,
    observer: Observer,
) {
    let planned =
        mistakes::plan(Exemplar { task, truths: &kept.recording.truths, moments: &kept.moments });
    let ground = Ground { task, starts, trunk: (&kept.recording, &kept.checkpoints) };
    let tried = in_parallel(Stage::WrongRuns, planned.len(), observer, |index| {
        ground.run(planned[index].as_ref().map_err(Clone::clone)?)
    });
    for outcome in tried {
        match outcome {
            Ok(wrong_run) => certificate.wrong_runs.push(wrong_run),
            Err(skipped) => certificate.wrong_runs_skipped.push(skipped),
        }
    }
}

fn measured(object: &ObjectState, truth: &Truth) -> Object {
    let on = match object.support {
        Support::Object(holder) => Some(truth.objects[holder].name.as_str()),
        Support::Bench | Support::Nothing => None,
    };
    let contents = object.model.nominal_ml().map(|_| &object.contents);
    Object { closed: object.closed, ..Object::new(&object.name, &object.model.kind, on, contents) }
}
