//! An end point that needs more than a few fillings of a dropper is reached from a burette.

use super::forecast::Forecast;
use crate::grammar::lexicon::{BURETTE, Class};
use crate::ground::{Act, Agitation, Draft, DraftStep, Initial, Measure, Source, Spot, Way};

pub(super) const MOST_DRIPPED_ML: f64 = 4.0;
const MOST_RUN_IN_ML: f64 = 65.0;
/// No larger vessel than holds this stands under the tip.
const MOST_UNDER_ML: f64 = 300.0;

/// Makes the first such change that there is to make, and says whether there was one.
pub(super) fn move_one_to_a_burette(draft: &mut Draft, forecast: &Forecast) -> bool {
    let found =
        draft.steps.iter().zip(&forecast.results).enumerate().find_map(|(at, (step, result))| {
            let Act::Transfer(transfer) = &step.act else { return None };
            let (Source::Stock(substance), Measure::Turn(_), None) =
                (transfer.from, transfer.measure, transfer.tool)
            else {
                return None;
            };
            let receiver = &draft.entities[transfer.to];
            let fits = matches!(receiver.noun.class, Class::Vessel("beaker" | "conical flask"))
                && receiver.description.capacity_ml.is_none_or(|ml| ml <= MOST_UNDER_ML)
                && forecast.loads[transfer.to].peak_ml <= MOST_UNDER_ML;
            let is_much = (MOST_DRIPPED_ML..=MOST_RUN_IN_ML).contains(&result.ml);
            (fits && is_much && matches!(transfer.way, Way::Any | Way::Drops)).then_some((
                at,
                substance,
                transfer.to,
            ))
        });
    let Some((at, substance, vessel)) = found else { return false };
    let span = draft.steps[at].span;
    draft.span = span;
    let burette = draft.supply(BURETTE);
    draft.entities[burette].initial.push(Initial { substance, grams: None });
    if let Act::Transfer(transfer) = &mut draft.steps[at].act {
        (transfer.from, transfer.way) = (Source::Vessel(burette), Way::Tap);
    }
    let was = draft.steps[..at].iter().rev().find_map(|step| match step.act {
        Act::Move(own, spot) if own == vessel => Some(spot),
        _ => None,
    });
    let mut later =
        draft.steps[at + 1..].iter().map(|step| &step.act).filter(|act| act.involves(vessel));
    let is_swirled = |act: &&Act| {
        matches!(act, Act::Agitate { motion: Agitation::Swirl | Agitation::Shake, .. })
    };
    let next = later.find(|act| !is_swirled(act));
    let was_placed = was.map_or(draft.entities[vessel].start, Spot::holder).is_some();
    if next.map_or(was_placed, |act| !matches!(act, Act::Move(..))) {
        draft
            .steps
            .insert(at + 1, DraftStep { span, act: Act::Move(vessel, was.unwrap_or(Spot::Start)) });
    }
    draft.steps.insert(at, DraftStep { span, act: Act::Move(vessel, Spot::At(burette)) });
    true
}
