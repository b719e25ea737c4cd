//! Finds models for all that is not a vessel, and a holder for all that cannot stand.

use std::sync::Arc;

use labwright_world::catalogue::Seat;
use labwright_world::{Catalogue, Model};

use super::Item;
use crate::Amount;
use crate::diagnostic::Code;
use crate::grammar::lexicon::{BALANCE, Class, RACK};
use crate::ground::{Act, Agitation, Draft, Id, Measure, Spot};

/// A rod stands this far out of what it stirs, for the gripper, in metres.
const HANDLE: f64 = 0.07;

pub(super) fn supply(draft: &mut Draft, items: &mut Vec<Item>, catalogue: &Catalogue) {
    weigh_the_first_receiver(draft, items, catalogue);
    match_tubes_to_racks(draft, items);
    for id in 0..draft.entities.len() {
        let first = |test: &dyn Fn(&Model) -> bool| catalogue.models().find(|model| test(model));
        let entity = &draft.entities[id];
        let model = match entity.noun.class {
            Class::Mat => first(&|model| model.kind == "mat"),
            Class::Balance => first(&|model| model.weighs_up_to_g.is_some()),
            Class::Spatula => first(&|model| model.scoops),
            Class::Rod => rod(draft, items, id, catalogue),
            Class::Rack => {
                let tube =
                    tubes_of(draft, id).into_iter().find_map(|tube| items[tube].model.clone());
                first(&|model| {
                    model.kind == "rack" && tube.as_ref().is_none_or(|tube| takes(model, tube))
                })
            }
            Class::Vessel(_) | Class::Button | Class::Bench | Class::Absent => continue,
        };
        if model.is_none() {
            let message = format!("the catalogue has no {}", entity.noun.name);
            draft.faults.push(entity.span.fault(Code::BeyondBench, message, "leave it out"));
        }
        items[id].model = model.cloned();
    }
    for id in 0..draft.entities.len() {
        let Some(model) = items[id].model.clone().filter(|model| model.needs_socket.is_some())
        else {
            continue;
        };
        if draft.entities[id].start.is_none() {
            draft.entities[id].start = holder(draft, items, id, &model, catalogue);
        }
    }
}

fn takes(holder: &Model, thing: &Model) -> bool {
    // In a tighter hole it would jam on its way in.
    const LEAST_PLAY: f64 = 0.001;
    let has_play =
        |seat: &Seat| thing.needs_socket.is_none_or(|needed| seat.radius() >= needed + LEAST_PLAY);
    holder.seats.iter().any(|seat| seat.takes(thing) && has_play(seat))
}

/// All that start in the rack or are put in it.
fn tubes_of(draft: &Draft, rack: Id) -> Vec<Id> {
    let is_put_in = |id: Id| {
        draft.steps.iter().any(|step| matches!(step.act, Act::Move(own, Spot::At(place)) if own == id && place == rack))
    };
    (0..draft.entities.len())
        .filter(|id| draft.entities[*id].start == Some(rack) || is_put_in(*id))
        .collect()
}

/// A rack has holes of one size, so the tubes that share one all get the largest size among them.
fn match_tubes_to_racks(draft: &mut Draft, items: &mut [Item]) {
    let is_free = |id: &Id| {
        draft.entities[*id].description.size.is_none()
            && draft.entities[*id].description.capacity_ml.is_none()
    };
    let racks =
        (0..draft.entities.len()).filter(|id| draft.entities[*id].noun.class == Class::Rack);
    let mut groups: Vec<Vec<Id>> = racks.map(|rack| tubes_of(draft, rack)).collect();
    groups.push(
        (0..draft.entities.len())
            .filter(|id| draft.entities[*id].is_tube())
            .filter(is_free)
            .collect(),
    );
    let mut changed = Vec::new();
    for group in groups.iter().cycle().take(groups.len() * 3) {
        let models = group.iter().filter_map(|id| items[*id].model.clone());
        let Some(widest) = models.max_by(|a, b| a.radius().total_cmp(&b.radius())) else {
            continue;
        };
        for &id in group {
            if items[id].model.replace(widest.clone()).is_some_and(|own| own.id != widest.id) {
                changed.push(id);
            }
        }
    }
    for id in changed {
        let (name, ml) = (
            draft.name(id),
            items[id].model.as_ref().and_then(|own| own.nominal_ml()).unwrap_or(0.0),
        );
        draft.assumptions.retain(|(_, message)| !message.starts_with(&format!("The {name} is a ")));
        draft.assume_at(
            draft.entities[id].span.line,
            format!("The {name} is a {ml} mL test tube, like the others in its rack."),
        );
    }
}

/// The shortest that is long enough for every vessel that it goes into.
fn rod<'a>(
    draft: &Draft,
    items: &[Item],
    rod: Id,
    catalogue: &'a Catalogue,
) -> Option<&'a Arc<Model>> {
    let dipped = draft.steps.iter().filter_map(|step| match step.act {
        Act::Agitate { vessel, motion: Agitation::Stir(tool), .. } if tool == rod => Some(vessel),
        Act::Move(tool, Spot::At(vessel)) if tool == rod => Some(vessel),
        _ => None,
    });
    let tallest = dipped
        .filter_map(|id| items[id].model.as_ref())
        .map(|model| model.height())
        .fold(0.0, f64::max);
    let rods = || catalogue.models().filter(|model| model.stirs && !model.scoops);
    rods().find(|model| model.height() >= tallest + HANDLE).or_else(|| rods().last())
}

/// A holder with a free hole of the right size, which is supplied if there is none.
fn holder(
    draft: &mut Draft,
    items: &mut Vec<Item>,
    id: Id,
    model: &Model,
    catalogue: &Catalogue,
) -> Option<Id> {
    let has_room = |rack: &Id| {
        let own = items[*rack].model.as_ref().filter(|own| {
            takes(own, model) && (own.kind == "rack") == draft.entities[id].is_tube()
        });
        own.is_some_and(|own| tubes_of(draft, *rack).len() < own.seats.len())
    };
    if let Some(rack) = (0..items.len()).find(has_room) {
        return Some(rack);
    }
    let is_tube = draft.entities[id].is_tube();
    let holder =
        catalogue.models().find(|own| takes(own, model) && (own.kind == "rack") == is_tube)?;
    draft.span = draft.entities[id].span;
    let rack = draft.supply(RACK);
    if !is_tube {
        draft.entities[rack].description.epithet =
            draft.entities[id].noun.name.rsplit(' ').next().map(str::to_owned);
    }
    items.push(Item { model: Some(holder.clone()), ..Item::default() });
    Some(rack)
}

/// A dose by mass can be seen only on a balance, so the first vessel that gets one starts on it.
fn weigh_the_first_receiver(draft: &mut Draft, items: &mut Vec<Item>, catalogue: &Catalogue) {
    let Some(balance) = catalogue.models().find(|model| model.weighs_up_to_g.is_some()) else {
        return;
    };
    if draft.entities.iter().any(|entity| entity.noun.class == Class::Balance) {
        return;
    }
    let is_put =
        |id: Id| draft.steps.iter().any(|step| matches!(step.act, Act::Move(own, _) if own == id));
    let first = draft.steps.iter().find_map(|step| match &step.act {
        Act::Transfer(own) if matches!(own.measure, Measure::Amount(Amount::Grams(_))) => {
            let fits = items[own.to].model.as_ref().is_some_and(|model| takes(balance, model));
            (fits && draft.entities[own.to].start.is_none() && !is_put(own.to))
                .then_some((own.to, step.span))
        }
        _ => None,
    });
    if let Some((id, span)) = first {
        draft.span = span;
        draft.entities[id].start = Some(draft.supply(BALANCE));
        items.push(Item::default());
        draft.assume(format!(
            "The {} starts on a balance, so that doses by mass can be seen.",
            draft.name(id)
        ));
    }
}
