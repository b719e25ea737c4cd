//! The protocol's lines, each with the frames and the measurements of its steps.

use std::io;

use labwright_judge::Measurement;
use labwright_protocol::{Actor, Check, Operation, Role};
use minijinja::Value;
use rayon::prelude::*;
use serde::Serialize;

use super::film::Film;
use super::studio::Studio;
use crate::{Certification, Moments};

/// Width and height of a frame, in pixels.
const FRAME: [u32; 2] = [640, 480];

#[derive(Default, Serialize)]
pub(super) struct Line {
    /// None for steps whose line is not in the protocol, as after an edit by hand.
    number: Option<usize>,
    text: String,
    /// What it was read as, if that needs saying.
    remark: &'static str,
    steps: Vec<Step>,
}

#[derive(Serialize)]
struct Step {
    /// Counted from 1.
    number: usize,
    text: String,
    /// What the specification asks, in words.
    asked: String,
    by_person: bool,
    /// None if the episode did not get this far.
    passed: Option<bool>,
    /// When it starts in the video.
    video_s: Option<f64>,
    measurements: Vec<Reading>,
    frames: Vec<Frame>,
}

#[derive(Serialize)]
pub(super) struct Reading {
    name: String,
    value: String,
    /// Like `needs at least 2 s`; empty if the value speaks for itself.
    needs: String,
    ok: bool,
    /// Its place on a gauge from 0 to 100, whose middle half passes.
    gauge: Option<f64>,
}

#[derive(Clone, Serialize)]
pub(super) struct Frame {
    caption: &'static str,
    seconds: f64,
    url: Value,
}

impl Reading {
    pub fn of(measurement: &Measurement) -> Self {
        let Measurement { name, value, least, most, .. } = measurement;
        let band = least.zip(*most).filter(|(least, most)| most > least);
        let text = measurement.to_string();
        let figures = text.strip_prefix(&format!("{name}: ")).unwrap_or(&text);
        let (measured, needs) = figures.split_once(" (").unwrap_or((figures, ""));
        Self {
            name: name.to_string(),
            value: measured.into(),
            needs: needs.trim_end_matches(')').into(),
            ok: measurement.passed(),
            gauge: band.map(|(least, most)| {
                (25.0 + 50.0 * (value - least) / (most - least)).clamp(0.0, 100.0)
            }),
        }
    }
}

/// For each step that the episode reached, pictures from before, during and after it.
pub(super) fn frames(studio: &Studio) -> io::Result<Vec<Vec<Frame>>> {
    let steps = studio.task.procedure.steps.par_iter().zip(&studio.showcase.moments);
    steps
        .with_max_len(1)
        .map(|(step, moments)| frames_of(studio, &step.operation, moments))
        .collect()
}

fn frames_of(studio: &Studio, operation: &Operation, moments: &Moments) -> io::Result<Vec<Frame>> {
    let Moments { start, telling, end } = *moments;
    let (before, after) = match operation {
        // One camera on the vessel alone makes the change in it easy to see.
        Operation::Transfer { to: vessel, .. } | Operation::Agitate { vessel, .. }
            if studio.stays_put(vessel, start, end) =>
        {
            let camera = studio.close_up(end, &[vessel]);
            (camera, camera)
        }
        _ => (studio.action(start, operation), studio.action(end, operation)),
    };
    let mut shots = vec![("before", start, before)];
    if start < telling && telling < end {
        shots.push(("during", telling, studio.action(telling, operation)));
    }
    shots.push(("after", end, after));
    let frames = shots.into_iter().map(|(caption, moment, camera)| {
        let url = studio.photograph(moment, camera, FRAME)?;
        Ok(Frame { caption, seconds: studio.showcase.truths[moment].seconds, url })
    });
    frames.collect()
}

pub(super) fn lines(
    certification: &Certification,
    check: &Check,
    film: Option<&Film>,
    frames: &[Vec<Frame>],
) -> Vec<Line> {
    let Certification { task, showcase, .. } = certification;
    let line = |line: &labwright_protocol::Line| {
        let by_hand =
            check.steps.iter().any(|step| (step.line, step.by) == (line.line, Actor::Human));
        let remark = match line.role {
            _ if by_hand => "left to a person",
            Role::Material => "material",
            Role::Note => "note",
            Role::Step | Role::Title | Role::Unsupported => "",
        };
        Line { number: Some(line.line), text: line.text.trim().into(), remark, steps: Vec::new() }
    };
    let mut lines: Vec<_> = check.lines.iter().map(line).collect();
    let mut stray = Line { text: "Steps from no line of the protocol".into(), ..Line::default() };

    let verdict = showcase.as_ref().and_then(|showcase| showcase.result.verdict.as_ref());
    for (index, step) in task.overview().steps.into_iter().enumerate() {
        let judged = verdict
            .and_then(|verdict| verdict.steps.get(index))
            .filter(|step| step.started_s.is_some());
        let moments = showcase.as_ref().and_then(|showcase| showcase.moments.get(index));
        let line =
            lines.iter_mut().find(|line| line.number == Some(step.line)).unwrap_or(&mut stray);
        line.steps.push(Step {
            number: step.step,
            text: step.text,
            asked: step.checks,
            by_person: matches!(task.procedure.steps[index].operation, Operation::Attend { .. }),
            passed: judged.map(|step| step.passed),
            video_s: film.zip(moments).map(|(film, moments)| film.seconds_at(moments.start)),
            measurements: judged
                .iter()
                .flat_map(|step| &step.measurements)
                .map(Reading::of)
                .collect(),
            frames: frames.get(index).cloned().unwrap_or_default(),
        });
    }
    lines.extend((!stray.steps.is_empty()).then_some(stray));
    lines
}
