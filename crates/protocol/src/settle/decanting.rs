//! Gets liquid out of a vessel that is too big to be poured from.

use labwright_world::{Catalogue, Model};

use super::forecast::Forecast;
use super::heavy::is_heavy;
use super::sizes::nominal;
use super::{Item, tidy};
use crate::Amount;
use crate::grammar::lexicon::{BOTTLE, FUNNEL};
use crate::ground::{Act, Draft, DraftStep, Id, Measure, Source, Spot, Transfer, Way};
use crate::ledger::OVER_NOMINAL;

/// Twelve fillings of the largest pipette.
const MOST_DRAWN_ML: f64 = 600.0;
/// The foot of a longer cylinder strikes the bench as it is tipped, in metres.
const TALLEST_POURED: f64 = 0.34;
/// Of its size, for a vessel that is supplied to be poured from.
const FULLEST: f64 = 0.85;

/// Makes the first such change that there is to make, and says whether there was one.
pub(super) fn avoid_one(
    draft: &mut Draft,
    items: &[Item],
    forecast: &Forecast,
    catalogue: &Catalogue,
) -> bool {
    for (id, item) in items.iter().enumerate() {
        let is_awkward =
            |own: &&Model| is_heavy(own) || (own.can_be_carried() && own.height() > TALLEST_POURED);
        let Some(model) =
            item.model.as_deref().filter(is_awkward).filter(|own| own.glassware.is_some())
        else {
            continue;
        };
        let is_pour = |at: &usize| {
            let act = &draft.steps[*at].act;
            matches!(act, Act::Transfer(_)) && act.carried() == Some(id)
        };
        let pours: Vec<usize> = (0..draft.steps.len()).filter(is_pour).collect();
        let peak_ml = forecast.loads[id].peak_ml;
        let can_carry = |kind: &str| {
            catalogue.models().any(|own| {
                own.kind == kind && !is_awkward(&&**own) && peak_ml <= FULLEST * nominal(own)
            })
        };
        let Some(&first) = pours.first() else { continue };
        draft.span = draft.steps[first].span;
        let emptying = pours.iter().find(|at| forecast.results[**at].amount == Some(Amount::All));
        let entity = &draft.entities[id];
        if emptying.is_some() && entity.description.capacity_ml.is_some() && can_carry(&model.kind)
        {
            use_a_smaller(draft, id, model);
        } else if emptying.is_some_and(|at| {
            make_in_the_receiver(draft, id, *at, peak_ml) || dose_directly(draft, id, *at, forecast)
        }) {
            // It is no longer poured from.
        } else if draft.entities[id].implied && model.kind != BOTTLE.name && can_carry(BOTTLE.name)
        {
            draft.entities[id].noun = BOTTLE;
        } else if !is_heavy(model) || !draw_off(draft, id, &pours, forecast) {
            continue;
        }
        return true;
    }
    false
}

fn use_a_smaller(draft: &mut Draft, id: Id, model: &Model) {
    draft.entities[id].description.capacity_ml = None;
    draft.assume(format!(
        "A {} mL {} is too big to pour from with one gripper, so a smaller one is used.",
        nominal(model),
        model.kind
    ));
}

/// What is made in one vessel and then all goes into an empty one can be made in that one.
fn make_in_the_receiver(draft: &mut Draft, id: Id, at: usize, peak_ml: f64) -> bool {
    let Act::Transfer(pour) = &draft.steps[at].act else { return false };
    let (to, receiver) = (pour.to, &draft.entities[pour.to]);
    let is_filled = |act: &Act| matches!(act, Act::Transfer(own) if own.to == to);
    let size_ml = receiver.description.capacity_ml.or(receiver.mark_ml).unwrap_or(f64::MAX);
    if !receiver.stands()
        || receiver.with_person
        || peak_ml > OVER_NOMINAL * size_ml
        || !receiver.initial.is_empty()
        || draft.steps[..at].iter().any(|step| is_filled(&step.act))
    {
        return false;
    }
    draft.steps.remove(at);
    for step in &mut draft.steps[..at] {
        rename(&mut step.act, id, to);
    }
    // A funnel would be in the way of all that now goes in.
    let funnel = draft.steps.iter().find_map(|step| match step.act {
        Act::Move(own, Spot::At(place)) if place == to && draft.entities[own].noun == FUNNEL => {
            Some(own)
        }
        _ => None,
    });
    if let Some(funnel) = funnel {
        draft.steps.retain(|step| step.act.carried() != Some(funnel));
        let name = draft.name(funnel);
        draft.assumptions.retain(|(_, own)| !own.contains(&name));
    }
    let is_spare = !draft.steps.iter().any(|step| step.act.involves(id));
    let source = &mut draft.entities[id];
    let (initial, start) = (std::mem::take(&mut source.initial), source.start.take());
    source.implied |= is_spare;
    let (noun, old, new) = (source.noun.name, draft.name(id), draft.name(to));
    let receiver = &mut draft.entities[to];
    (receiver.initial, receiver.start) = (initial, receiver.start.or(start));
    draft.assumptions.iter_mut().for_each(|(_, own)| *own = own.replace(&old, &new));
    draft.assume(format!(
        "So big a {noun} cannot be poured from with one gripper, so what would be made in it is \
         made in the {new} from the start."
    ));
    true
}

/// What is only measured out in it can go straight from its stock to where it is wanted.
fn dose_directly(draft: &mut Draft, id: Id, at: usize, forecast: &Forecast) -> bool {
    let Act::Transfer(Transfer { to, .. }) = draft.steps[at].act else { return false };
    let fills: Vec<usize> = (0..at).filter(|own| draft.steps[*own].act.involves(id)).collect();
    let dose = |fill: &usize| {
        let DraftStep { span, act: Act::Transfer(own) } = &draft.steps[*fill] else { return None };
        let measure = match own.measure {
            Measure::UpTo(_) => Measure::Amount(Amount::Ml(tidy(forecast.results[*fill].ml))),
            Measure::Amount(_) => own.measure,
            Measure::Mark | Measure::Turn(_) => return None,
        };
        let act = Act::Transfer(Transfer { to, measure, ..own.clone() });
        matches!(own.from, Source::Stock(_)).then_some(DraftStep { span: *span, act })
    };
    let is_dose =
        |own: &&usize| !matches!(draft.steps[**own].act, Act::Move(..) | Act::Measure { .. });
    let doses: Option<Vec<_>> = fills.iter().filter(is_dose).map(dose).collect();
    let Some(doses) = doses.filter(|_| draft.entities[id].initial.is_empty()) else { return false };
    draft.steps.splice(at..=at, doses);
    fills.iter().rev().for_each(|own| drop(draft.steps.remove(*own)));
    let is_spare = !draft.steps.iter().any(|step| step.act.involves(id));
    draft.entities[id].implied |= is_spare;
    draft.entities[id].start.take_if(|_| is_spare);
    let (noun, name) = (draft.entities[id].noun.name, draft.name(to));
    draft.assume(format!(
        "So big a {noun} cannot be poured from with one gripper, so what it would measure \
         goes straight into the {name}."
    ));
    true
}

fn rename(act: &mut Act, old: Id, new: Id) {
    let ids = match act {
        Act::Transfer(own) => {
            if own.from == Source::Vessel(old) {
                own.from = Source::Vessel(new);
            }
            vec![&mut own.to]
        }
        Act::Move(own, Spot::At(place)) => vec![own, place],
        Act::Temper(own) => vec![&mut own.vessel],
        Act::Hold(own)
        | Act::Move(own, _)
        | Act::Shut(own, _)
        | Act::Agitate { vessel: own, .. }
        | Act::Probe { vessel: own, .. }
        | Act::Measure { object: own, .. }
        | Act::Chore { object: own, .. } => vec![own],
        _ => Vec::new(),
    };
    ids.into_iter().filter(|own| **own == old).for_each(|own| *own = new);
}

/// Pipettes what would be poured, where that is liquid and not too much.
fn draw_off(draft: &mut Draft, id: Id, pours: &[usize], forecast: &Forecast) -> bool {
    let mut changed = false;
    for &at in pours {
        let result = forecast.results[at];
        if let Act::Transfer(transfer) = &mut draft.steps[at].act
            && !result.is_powder
            && result.ml <= MOST_DRAWN_ML
        {
            (transfer.way, changed) = (Way::Drawn, true);
        }
    }
    if changed {
        let name = draft.name(id);
        draft.assume(format!("The {name} is too big to pour from, so a pipette draws from it."));
    }
    changed
}
