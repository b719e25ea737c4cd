//! From a procedure to its specification.

use std::collections::BTreeMap;

use labwright_protocol::procedure::{Amount, Operation, Procedure};
use labwright_world::person::Deed;
use labwright_world::{Mixture, Scene};

use crate::checks::{Agitated, Held, Measured, Placed, Pressed, Transferred, Waited};
use crate::checks::{Dialled, Switched, Tempered};
use crate::{Check, Ending, Specification, Step, Throughout, checks};

impl Specification {
    pub fn of(procedure: &Procedure, scene: &Scene) -> Self {
        let mut forecast = Forecast::new(scene);
        let operation = |index: usize| Some(&procedure.steps.get(index)?.operation);
        let attends = |index: &usize| matches!(operation(*index), Some(Operation::Attend { .. }));
        // Each with the operation that follows it.
        let mut errands = (0..procedure.steps.len())
            .filter(attends)
            .map(|index| operation(index + 1))
            .enumerate();
        let mut picked_up = Vec::new();
        let mut are_shut = BTreeMap::new();
        let mut shut = |object: String, shut: bool| {
            let at_first = scene.object(&object).is_some_and(|own| own.open != Some(true));
            let was = are_shut.insert(object.clone(), shut).unwrap_or(at_first);
            Check::Shut(checks::Shut::new(object, shut, was != shut))
        };
        let mut spilled = scene.spilled();
        let mut check = |index: usize, in_hand: Option<String>| match procedure.steps[index]
            .operation
            .clone()
        {
            Operation::Handle { .. } => Check::Staged(checks::Staged::new(procedure, index)),
            Operation::Agitate { vessel, motion: labwright_protocol::Motion::Invert, until } => {
                forecast.vessel(&vessel).settle();
                Check::Inverted(crate::checks::Inverted::new(vessel, until, scene.time_scale))
            }
            Operation::Wipe { tool } => {
                Check::Wiped(crate::checks::Wiped::new(tool, &std::mem::take(&mut spilled)))
            }
            Operation::Hold { object } => {
                picked_up.push(object.clone());
                Check::Held(Held::new(object))
            }
            Operation::Move { object, to } => {
                let must_be_moved = !picked_up.contains(&object);
                picked_up.retain(|other| *other != object);
                Check::Placed(Placed::new(object, to, must_be_moved))
            }
            Operation::Transfer { from, to, amount, tool, .. } => {
                let dose = forecast.transfer(&from, &to, amount);
                if tool.is_some() && !dose.is_powder() && dose.volume_ml() > 0.0 {
                    forecast.least_pipetted_ml = forecast.least_pipetted_ml.min(dose.volume_ml());
                } else if dose.volume_ml() > 0.0 {
                    forecast.least_other_ml = forecast.least_other_ml.min(dose.volume_ml());
                }
                Check::Transferred(Transferred::new(from, to, tool, amount, &dose))
            }
            Operation::Agitate { vessel, motion, until } => {
                forecast.vessel(&vessel).settle();
                Check::Agitated(Agitated::new(vessel, motion, until, scene.time_scale))
            }
            Operation::Spin { centrifuge, rpm, seconds } => {
                Check::Spun(checks::Spun::new(centrifuge, rpm, seconds / scene.time_scale))
            }
            Operation::ChangeTip { pipette } => {
                Check::TipChanged(crate::checks::TipChanged { pipette })
            }
            Operation::Open { object } => shut(object, false),
            Operation::Close { object } => shut(object, true),
            Operation::Operate { instrument, button } => {
                Check::Pressed(Pressed { instrument, button })
            }
            Operation::Set { instrument, dial, value } => {
                Check::Dialled(Dialled::new(instrument, dial, value))
            }
            Operation::Temper { vessel, source, held, goal, seconds } => {
                let seconds = seconds / scene.time_scale;
                Check::Tempered(Tempered::new(vessel, source, held, goal, seconds))
            }
            Operation::Switch { instrument, on } => Check::Switched(Switched { instrument, on }),
            Operation::Measure { object, instrument } => {
                Check::Measured(Measured::new(object, instrument))
            }
            Operation::Probe { vessel, probe } => {
                Check::Probed(crate::checks::Probed::new(vessel, probe))
            }
            Operation::Attend { deed } => {
                if let Deed::Add { from, to, grams } = &deed {
                    let dose = forecast.vessel(from).clone();
                    forecast.vessel(to).add(dose.scaled(grams / dose.grams().max(1e-12)));
                }
                let (errand, next) = errands.next().unwrap_or_default();
                Check::Attended(crate::checks::Attended::new(errand, deed.object(), next))
            }
            Operation::Await { seconds } => {
                Check::Waited(Waited::new(seconds / scene.time_scale, in_hand))
            }
        };
        let mut steps: Vec<Step> = Vec::new();
        for step in &procedure.steps {
            let in_hand = match steps.last().map(|before| &before.check) {
                Some(Check::Held(held)) => Some(held.object.clone()),
                Some(Check::Waited(waited)) => waited.holding.clone(),
                _ => None,
            };
            steps.push(Step { line: step.line, check: check(steps.len(), in_hand) });
        }
        let Forecast { transferred_ml, least_pipetted_ml, least_other_ml, .. } = forecast;
        let throughout = Throughout::new(transferred_ml, least_pipetted_ml, least_other_ml);
        match procedure.feats() {
            // A prop is none the worse for a fall, and the published tasks allow another try.
            Some(_) => Self {
                steps,
                throughout: Throughout { most_fall_mm: 1000.0, ..throughout },
                ending: Ending::withdrawn(),
            },
            None => Self { steps, throughout, ending: Ending::default() },
        }
    }
}

/// What each vessel holds if all goes as written, from the lowest fill.
struct Forecast {
    vessels: BTreeMap<String, Mixture>,
    transferred_ml: f64,
    least_pipetted_ml: f64,
    /// The smallest dose that is poured, scooped or dispensed.
    least_other_ml: f64,
}

impl Forecast {
    fn new(scene: &Scene) -> Self {
        let vessels = scene.objects.iter().map(|object| {
            (object.name.clone(), scene.contents(object, object.fill.map_or(1.0, |fill| fill[0])))
        });
        Self {
            vessels: vessels.collect(),
            transferred_ml: 0.0,
            least_pipetted_ml: f64::INFINITY,
            least_other_ml: f64::INFINITY,
        }
    }

    fn vessel(&mut self, name: &str) -> &mut Mixture {
        self.vessels.entry(name.to_owned()).or_default()
    }

    fn transfer(&mut self, from: &str, to: &str, amount: Amount) -> Mixture {
        let receiver = self.vessel(to).clone();
        let source = self.vessel(from);
        let dose = source.take(amount.share_of(source, &receiver));
        self.transferred_ml += dose.volume_ml();
        self.vessel(to).add(dose.clone());
        dose
    }
}
