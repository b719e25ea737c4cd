//! Doing nothing, and leaving out each step in turn.

use labwright_expert::{Call, Skill};
use labwright_judge::{Check, Tolerance};
use labwright_protocol::Operation;

use super::{Exemplar, Mistake, Planned, is_passive, skipped, stands_in};

/// The robot's seconds that it may take to put one thing down and set about the next.
const USUAL_CHANGEOVER_S: f64 = 20.0;

/// The same, after this step. A pipette or a spatula may take longer to bring its first dose.
pub(super) fn changeover_s(exemplar: Exemplar, step: usize) -> f64 {
    let deed = (step + 1..exemplar.count()).find(|&later| !is_passive(exemplar.operation(later)));
    let first_dose_s = deed.and_then(|deed| {
        let Operation::Transfer { to, tool: Some(tool), .. } = exemplar.operation(deed) else {
            return None;
        };
        let (before, moments) = (exemplar.before(deed), &exemplar.moments[deed]);
        let (tool, to) = (before.index_of(tool)?, before.index_of(to)?);
        let mut during = exemplar.truths[moments.start..=moments.end].iter();
        let first = during.find(|own| own.flow(tool, to).grams > before.flow(tool, to).grams)?;
        Some(first.seconds - before.seconds)
    });
    first_dose_s.unwrap_or(0.0).max(USUAL_CHANGEOVER_S)
}

pub(super) fn plan(exemplar: Exemplar) -> Vec<Planned> {
    let own = (0..exemplar.count()).filter(|&step| !exemplar.is_the_persons(step));
    let each = own.map(|step| match exemplar.operation(step) {
        Operation::Measure { .. } => {
            skipped(name(step), "a reading comes by itself while the object rests there")
        }
        Operation::Await { .. } => hurried(exemplar, step, name(step)).map(|mut mistake| {
            let is_the_wait =
                |call: &Call| call.step == step && matches!(call.skill, Skill::Wait(_));
            mistake.program.skills.retain(|call| !is_the_wait(call));
            Mistake { committed_after: mistake.program.skills.len(), essential: true, ..mistake }
        }),
        _ if super::temperature::comes_by_itself(exemplar, step) => {
            super::temperature::unawaited(exemplar, step, name(step))
        }
        _ => Ok(left_out(exemplar, step)),
    });
    [Ok(idle(exemplar))].into_iter().chain(each).collect()
}

fn name(step: usize) -> String {
    format!("step {} left out", step + 1)
}

fn idle(exemplar: Exemplar) -> Mistake {
    let first_deed = (0..exemplar.count()).find(|&step| {
        !is_passive(exemplar.operation(step)) && !super::controls::is_so_already(exemplar, step)
    });
    let idle = Mistake::new("idle".into(), 0, exemplar.program_before(0));
    Mistake { blamed: 0..=first_deed.unwrap_or(0), essential: true, ..idle }
}

fn left_out(exemplar: Exemplar, step: usize) -> Mistake {
    let last = step + 1 == exemplar.count();
    let rest = if last { name(step) } else { format!("step {} and the rest left out", step + 1) };
    let excuse = done_already(exemplar, step);
    let stopping = Mistake {
        excuse,
        essential: true,
        ..Mistake::new(rest, step, exemplar.program_before(step))
    };
    // To go on would be to do it after all: by a later step, or by putting back what is held.
    let held = exemplar.in_hand_before(step);
    let put_back =
        matches!(exemplar.operation(step), Operation::Move { object, .. } if held == Some(object));
    if last || put_back || excuse.is_some() || exemplar.is_repeated(step) {
        return stopping;
    }
    let others = [exemplar.steps(0..step), exemplar.steps_gone_wrong(step + 1..exemplar.count())];
    let program = exemplar.program_of(&others.concat());
    Mistake {
        committed_after: program.skills.iter().filter(|call| call.step < step).count(),
        essential: true,
        fallback: Some(Box::new(stopping)),
        ..Mistake::new(name(step), step, program)
    }
}

/// How the steps before may leave nothing of this one to do.
pub(super) fn done_already(exemplar: Exemplar, step: usize) -> Option<&'static str> {
    let (operation, held) = (exemplar.operation(step), exemplar.in_hand_before(step));
    match &exemplar.task.specification.steps[step].check {
        Check::Shut(own) if exemplar.before(step).object(&own.object)?.closed == Some(own.shut) => {
            Some("it is so already")
        }
        Check::Wiped(own) if own.least_soaked_g == 0.0 => Some("nothing is left to wipe up"),
        Check::Held(_) if held == operation.in_hand() => Some("it is in the hand already"),
        Check::Placed(placed) if !placed.must_be_moved && held != operation.in_hand() => {
            Some("it has been put back there already")
        }
        Check::Probed(own) => {
            let truth = exemplar.before(step);
            let value = truth.object(&own.probe)?.senses_in(truth.object(&own.vessel)?);
            value.map(|_| "the probe is in the liquid already")
        }
        Check::Tempered(own) if !own.held => {
            let source = exemplar.before(step).object(own.source.as_ref()?)?;
            source.running.then_some("the source is on already, and set nearly right")
        }
        _ if super::controls::is_so_already(exemplar, step) => Some("the instrument is so already"),
        Check::Agitated(own)
            if exemplar.before(step).object(&own.vessel)?.agitation.whirl_rpm > 0.0 =>
        {
            Some("the mixer is running already")
        }
        Check::Agitated(_) if step > 0 && stands_in(exemplar.operation(step - 1), operation) => {
            Some("the mixing before it runs on for as long as it asks")
        }
        _ => None,
    }
}

/// The task as far as the first deed after a wait, for the caller to shorten that wait in.
pub(super) fn hurried(exemplar: Exemplar, step: usize, name: String) -> Planned {
    let mut later = step..exemplar.count();
    let Some(deed) = later.find(|&later| !is_passive(exemplar.operation(later))) else {
        return skipped(name, "nothing follows the wait, so it passes by itself");
    };
    if (step..deed).any(|own| exemplar.is_the_persons(own)) {
        return skipped(name, "the person who comes next does not come until the time is up");
    }
    let tolerance = exemplar.task.specification.steps[step].check.tolerance();
    let brief = matches!(tolerance, Some(Tolerance::Duration { seconds, .. }) if seconds <= changeover_s(exemplar, step));
    // Without the pause, like steps run into one: a dose is doubled, or a mixing goes missing.
    let previous = (0..step).rfind(|&earlier| !is_passive(exemplar.operation(earlier)));
    let like = previous.filter(|&own| stands_in(exemplar.operation(deed), exemplar.operation(own)));
    let blamed = match like.map(|earlier| (earlier, exemplar.operation(earlier))) {
        Some((earlier, Operation::Transfer { .. })) => earlier..=deed - 1,
        Some((_, Operation::Agitate { .. })) => step..=deed,
        // Of several waits in a row, it is the last that the missing time cuts short.
        _ => step..=deed - 1,
    };
    // What is left to warm or cool meanwhile does so during the wait as well.
    let overlaps =
        (step + 1..deed).any(|own| matches!(exemplar.operation(own), Operation::Temper { .. }));
    Ok(Mistake {
        blamed,
        excuse: (brief || overlaps).then_some("getting to the next step takes as long as the wait"),
        ..Mistake::new(name, step, exemplar.program_before(deed + 1))
    })
}
