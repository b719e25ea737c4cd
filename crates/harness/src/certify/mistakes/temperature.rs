//! Heating to the wrong temperature, and leaving out or cutting short a time at the right one.

use labwright_expert::Skill;
use labwright_judge::Check;
use labwright_judge::checks::Tempered;
use labwright_protocol::Operation;
use labwright_protocol::procedure::Temperature;
use labwright_world::{ROOM_CELSIUS, heat};

use super::omission::{changeover_s, hurried};
use super::{Exemplar, Mistake, Planned, is_passive, skipped};

const TOO_BRIEF: &str = "getting to the next step takes as long as the wait";

pub(super) fn plan(exemplar: Exemplar) -> Vec<Planned> {
    let steps = exemplar.task.specification.steps.iter().enumerate();
    let misses = steps.flat_map(|(step, own)| match &own.check {
        Check::Tempered(own) => [-1.0, 1.0].map(|sign| missed(exemplar, step, own, sign)),
        _ => [None, None],
    });
    misses.flatten().collect()
}

/// Whether the step is only a wait, since nothing had to be set, started or held for it.
pub(super) fn comes_by_itself(exemplar: Exemplar, step: usize) -> bool {
    let Operation::Temper { source, held: false, .. } = exemplar.operation(step) else {
        return false;
    };
    let state = |at: usize| {
        let source = exemplar.truths[at].object(source.as_ref()?)?;
        Some((source.running, &source.settings))
    };
    state(exemplar.moments[step].start) == state(exemplar.moments[step].end)
}

/// Going straight on from a step that [`comes_by_itself`].
pub(super) fn unawaited(exemplar: Exemplar, step: usize, name: String) -> Planned {
    let mut mistake = hurried(exemplar, step, name)?;
    let skills = &mut mistake.program.skills;
    skills.retain(|call| call.step != step || !matches!(call.skill, Skill::Temper(_)));
    let covered = is_passive(exemplar.operation(step + 1));
    Ok(Mistake {
        committed_after: skills.len(),
        essential: true,
        excuse: (covered || took_s(exemplar, step) <= changeover_s(exemplar, step))
            .then_some(TOO_BRIEF),
        ..mistake
    })
}

/// The task as far as the deed that ends a time at temperature, for the caller to shorten it in.
pub(super) fn cut_short(exemplar: Exemplar, step: usize, own: &Tempered, name: String) -> Planned {
    let mistake = if own.held {
        Mistake::new(name, step, exemplar.program_before(step + 1))
    } else {
        hurried(exemplar, step, name)?
    };
    // The expert starts its clock nearer to the goal than the judge does.
    let unavoidable_s = changeover_s(exemplar, step) + took_s(exemplar, step) - own.seconds;
    Ok(Mistake {
        excuse: mistake.excuse.or((own.seconds <= unavoidable_s).then_some(TOO_BRIEF)),
        ..mistake
    })
}

fn took_s(exemplar: Exemplar, step: usize) -> f64 {
    exemplar.truths[exemplar.moments[step].end].seconds - exemplar.before(step).seconds
}

/// Kept steady just outside the tolerance, above the goal or below it.
fn missed(exemplar: Exemplar, step: usize, own: &Tempered, sign: f64) -> Option<Planned> {
    // The expert's own band is a degree either way, and a knob's step is another.
    let off = (1.5 * own.tolerance_celsius).max(own.tolerance_celsius + 1.5);
    let truth = exemplar.before(step);
    let (vessel, source) = (truth.object(&own.vessel)?, truth.object(own.source.as_ref()?)?);
    let boils = vessel.contents.boiling_celsius();
    let celsius = match own.goal {
        Temperature::About(celsius) => celsius,
        Temperature::AtLeast(celsius) if sign < 0.0 => celsius,
        Temperature::AtMost(celsius) if sign > 0.0 => celsius,
        Temperature::Boiling if sign < 0.0 => boils?,
        _ => return None,
    } + sign * off;
    let name =
        format!("step {} {off:.1} °C too {}", step + 1, if sign > 0.0 { "hot" } else { "cold" });
    let most = source.model.tempers?.celsius[1].min(boils.unwrap_or(f64::INFINITY));
    let steady = heat::thermostat(source).is_some() || (own.held && sign < 0.0);
    if !steady || !(ROOM_CELSIUS..=most).contains(&celsius) {
        return Some(skipped(name, "the source cannot keep it there"));
    }
    let mut steps = exemplar.steps(0..=step);
    if let Operation::Temper { goal, .. } = &mut steps[step].1 {
        *goal = Temperature::About(celsius);
    }
    let early = source.running && (!own.held || vessel.celsius > celsius);
    Some(Ok(Mistake {
        excuse: early.then_some("the right temperature comes before the wrong one can"),
        ..Mistake::new(name, step, exemplar.program_of(&steps))
    }))
}
