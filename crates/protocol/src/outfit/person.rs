//! The person's script: each of their deeds, and what they watch for before it.

use labwright_world::person::{Errand, Sign};
use labwright_world::{Catalogue, Scene};

use crate::{Assumption, Motion, Operation, Procedure, Temperature};

pub(super) fn outfit(scene: &mut Scene, procedure: &Procedure, _: &Catalogue) -> Vec<Assumption> {
    let (mut cue, mut assumptions) = (Vec::new(), Vec::new());
    scene.errands.clear();
    for step in &procedure.steps {
        let Operation::Attend { deed } = &step.operation else {
            cue.extend(signs(&step.operation));
            continue;
        };
        cue.dedup_by(|next, last| next == last && matches!(next, Sign::Handled { .. }));
        let errand = Errand::new(deed.clone(), std::mem::take(&mut cue));
        let [least, most] = errand.delay_s;
        let message = format!(
            "The person comes to the {} {least} to {most} s after the robot has let go of \
             everything and stood back.",
            deed.object()
        );
        assumptions.push(Assumption { line: step.line, message });
        scene.errands.push(errand);
    }
    assumptions
}

/// What an onlooker sees of it. They do not check amounts: that is the judge's work.
fn signs(operation: &Operation) -> Vec<Sign> {
    let handled = |object: &str| Sign::Handled { object: object.into() };
    // No longer than the judge asks for.
    let pause = |seconds: f64| Sign::Pause { seconds: 0.95 * seconds };
    let effects = match operation.clone() {
        Operation::Transfer { to, .. } => vec![Sign::Filled { object: to }],
        Operation::Open { object } => vec![Sign::Shut { object, shut: false }],
        Operation::Close { object } => vec![Sign::Shut { object, shut: true }],
        Operation::Switch { instrument, on } => vec![Sign::Running { object: instrument, on }],
        Operation::Operate { instrument, .. } => vec![handled(&instrument)],
        Operation::Await { seconds } => vec![pause(seconds)],
        Operation::Spin { centrifuge, .. } => {
            [true, false].map(|on| Sign::Running { object: centrifuge.clone(), on }).into()
        }
        Operation::Agitate { vessel, motion: Motion::Magnetic(_), .. } => {
            [true, false].map(|on| Sign::Whirling { object: vessel.clone(), on }).into()
        }
        Operation::Temper { vessel, goal, seconds, .. } => [reached(vessel, goal)]
            .into_iter()
            .chain((seconds > 0.0).then(|| pause(seconds)))
            .collect(),
        _ => Vec::new(),
    };
    operation.in_hand().map(handled).into_iter().chain(effects).collect()
}

fn reached(object: String, goal: Temperature) -> Sign {
    let ([coldest, hottest], near) = ([-100.0, 400.0], goal.tolerance());
    let celsius = match goal {
        Temperature::About(celsius) => [celsius - near, celsius + near],
        Temperature::AtLeast(celsius) => [celsius - near, hottest],
        Temperature::AtMost(celsius) => [coldest, celsius + near],
        Temperature::Boiling => return Sign::Boiling { object },
    };
    Sign::Tempered { object, celsius }
}
