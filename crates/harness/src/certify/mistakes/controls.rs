//! Setting a knob to the wrong value.

use labwright_judge::Check;
use labwright_protocol::Operation;
use labwright_world::catalogue::Dial;

use super::{Exemplar, Mistake, Planned, skipped};

pub(super) fn plan(exemplar: Exemplar) -> Vec<Planned> {
    let wrong = |step| misdialled(exemplar, step).or_else(|| too_slow(exemplar, step));
    (0..exemplar.count()).filter_map(wrong).collect()
}

/// A centrifuge's run at the nearest speed that is out of the tolerance.
fn too_slow(exemplar: Exemplar, step: usize) -> Option<Planned> {
    let Check::Spun(own) = &exemplar.task.specification.steps[step].check else { return None };
    let name = format!("step {} just too slow", step + 1);
    let model = &exemplar.before(step).object(&own.centrifuge)?.model;
    let setting = &model.settings[model.setting(Dial::Rpm)?];
    let slower = setting.nearest(own.rpm - own.within_rpm - 0.51 * setting.step);
    if own.rpm - slower <= own.within_rpm {
        return Some(skipped(name, "it goes no slower"));
    }
    let mut operation = exemplar.operation(step).clone();
    if let Operation::Spin { rpm, .. } = &mut operation {
        *rpm = slower;
    }
    let steps = [exemplar.steps(0..step), vec![(step, operation)]].concat();
    Some(Ok(Mistake::new(name, step, exemplar.program_of(&steps))))
}

/// Whether the step asks for a setting, or a state of the switch, that it finds as it falls due.
pub(super) fn is_so_already(exemplar: Exemplar, step: usize) -> bool {
    let found = |name: &str| exemplar.before(step).object(name);
    match &exemplar.task.specification.steps[step].check {
        Check::Dialled(own) => found(&own.instrument).is_some_and(|state| {
            let mut settings = state.model.settings.iter().zip(&state.settings);
            settings.any(|(setting, value)| {
                let tolerance = own.tolerance.max(setting.step / 2.0);
                setting.dial == own.dial && (value - own.value).abs() <= tolerance
            })
        }),
        Check::Switched(own) => found(&own.instrument).is_some_and(|state| state.running == own.on),
        _ => false,
    }
}

/// By the fewest steps that take it out of the tolerance.
fn misdialled(exemplar: Exemplar, step: usize) -> Option<Planned> {
    let Check::Dialled(own) = &exemplar.task.specification.steps[step].check else { return None };
    let name = format!("step {} set just outside its tolerance", step + 1);
    if is_so_already(exemplar, step) {
        return Some(skipped(name, "it is set so already"));
    }
    let state = exemplar.before(step).object(&own.instrument)?;
    let setting = &state.model.settings[state.model.setting(own.dial)?];
    // Short of the value, so that no stroke of the knob can end on it.
    let sign = (state.setting(own.dial)? - own.value).signum();
    let off = own.tolerance.max(setting.step / 2.0) + 0.51 * setting.step;
    let value = setting.nearest(own.value + sign * off);
    let mut steps = exemplar.steps(0..step);
    steps
        .push((step, Operation::Set { instrument: own.instrument.clone(), dial: own.dial, value }));
    Some(Ok(Mistake::new(name, step, exemplar.program_of(&steps))))
}
