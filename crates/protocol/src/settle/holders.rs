//! Finds models for mats, racks, rods and the balance, and a holder for all that cannot stand.

use std::sync::Arc;

use labwright_world::catalogue::Seat;
use labwright_world::{Catalogue, Model};

use super::equipment::{is_idle, loads_of as tubes_of};
use super::{Item, weighing};
use crate::diagnostic::Code;
use crate::grammar::lexicon::{CENTRIFUGE_TUBE, Class, MICROTUBE, RACK, TUBE};
use crate::ground::{Act, Agitation, Draft, Id, Spot};

/// A rod stands this far out of what it stirs, for the gripper, in metres.
const HANDLE: f64 = 0.07;

pub(super) fn supply(draft: &mut Draft, items: &mut Vec<Item>, catalogue: &Catalogue) {
    weighing::weigh_the_first_receiver(draft, items, catalogue);
    for id in 0..draft.entities.len() {
        let first = |test: &dyn Fn(&Model) -> bool| catalogue.models().find(|model| test(model));
        let entity = &draft.entities[id];
        let model = match entity.noun.class {
            _ if is_idle(draft, id) => continue,
            Class::Mat => first(&|model| model.kind == "mat"),
            Class::Balance => weighing::balance(draft, items, id, catalogue),
            Class::Spatula if items[id].model.is_some() => continue,
            Class::Spatula => first(&|model| model.scoops),
            Class::Rod => rod(draft, items, id, catalogue),
            Class::Rack => {
                let tube =
                    tubes_of(draft, id).into_iter().find_map(|tube| items[tube].model.clone());
                let is_capped = tubes_of(draft, id).into_iter().any(|own| is_unscrewed(draft, own));
                match tube {
                    Some(tube) => best_holder(catalogue, &tube, "rack", is_capped),
                    None => first(&|model| model.kind == "rack"),
                }
            }
            _ => continue,
        };
        if model.is_none() {
            let message = format!("the catalogue has no {}", entity.noun.name);
            draft.faults.push(entity.span.fault(Code::BeyondBench, message, "leave it out"));
        }
        items[id].model = model.cloned();
    }
    for id in 0..draft.entities.len() {
        let needs_one = |model: &Arc<Model>| model.needs_socket.is_some() && !model.fixed;
        let Some(model) = items[id].model.clone().filter(needs_one) else { continue };
        let entity = &draft.entities[id];
        let is_put_down = draft
            .steps
            .iter()
            .any(|step| matches!(step.act, Act::Move(own, Spot::Bench) if own == id));
        items[id].home = match (entity.start, entity.replaces) {
            (_, Some(old)) => items[old].home,
            (Some(start), _) if draft.entities[start].noun == RACK => Some(start),
            (Some(_), _) if !is_put_down => None,
            _ => holder(draft, items, id, &model, catalogue),
        };
        let entity = &mut draft.entities[id];
        if !entity.with_person {
            entity.start = entity.start.or(items[id].home);
        }
    }
}

pub(super) fn is_unscrewed(draft: &Draft, tube: Id) -> bool {
    draft.steps.iter().any(|step| matches!(step.act, Act::Shut(own, _) if own == tube))
}

pub(super) fn takes(holder: &Model, thing: &Model) -> bool {
    // In a tighter hole it would jam on its way in.
    const LEAST_PLAY: f64 = 0.001;
    let has_play =
        |seat: &Seat| thing.needs_socket.is_none_or(|needed| seat.radius() >= needed + LEAST_PLAY);
    holder.seats.iter().any(|seat| seat.takes(thing) && has_play(seat))
}

/// A rack has holes of one size, so the tubes that share one all get the largest size among them.
pub(super) fn match_tubes(draft: &mut Draft, items: &mut [Item]) {
    let is_free = |id: &Id| {
        draft.entities[*id].description.size.is_none()
            && draft.entities[*id].description.capacity_ml.is_none()
    };
    let all = || 0..draft.entities.len();
    let racks = all()
        .filter(|id| matches!(draft.entities[*id].noun.class, Class::Rack | Class::Station(_)));
    let sharing = racks.map(|rack| tubes_of(draft, rack)).chain([all().filter(is_free).collect()]);
    let of_each_kind = |ids: Vec<Id>| {
        [TUBE, MICROTUBE, CENTRIFUGE_TUBE]
            .map(|noun| ids.iter().copied().filter(|id| draft.entities[*id].noun == noun).collect())
    };
    let groups: Vec<Vec<Id>> = sharing.flat_map(of_each_kind).collect();
    let mut changed = Vec::new();
    for group in groups.iter().cycle().take(groups.len() * 3) {
        let models = group.iter().filter_map(|id| items[*id].model.clone());
        let Some(widest) = models
            .max_by(|a, b| a.nominal_ml().unwrap_or(0.0).total_cmp(&b.nominal_ml().unwrap_or(0.0)))
        else {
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
            format!("The {name} is a {ml} mL tube, like the others in its rack."),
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

/// The one with the snuggest holes; for a micropipette, the one that has its tips.
fn best_holder<'a>(
    catalogue: &'a Catalogue,
    load: &Model,
    kind: &str,
    keyed: bool,
) -> Option<&'a Arc<Model>> {
    if let Some(tip) = load.draws.as_ref().and_then(|own| own.tip.as_ref()) {
        return catalogue.models().find(|own| own.tips.as_ref().is_some_and(|own| own.tip == *tip));
    }
    let hole = |holder: &Model| holder.seats.first().map_or(f64::MAX, |seat| seat.radius());
    let able = catalogue.models().filter(|own| own.kind == kind && takes(own, load));
    able.min_by(|a, b| {
        (a.keyed != keyed).cmp(&(b.keyed != keyed)).then(hole(a).total_cmp(&hole(b)))
    })
}

/// A holder with a free hole of the right size, which is supplied if there is none.
fn holder(
    draft: &mut Draft,
    items: &mut Vec<Item>,
    id: Id,
    model: &Model,
    catalogue: &Catalogue,
) -> Option<Id> {
    let (is_tube, is_capped) = (draft.entities[id].is_tube(), is_unscrewed(draft, id));
    let holder = best_holder(catalogue, model, if is_tube { "rack" } else { "stand" }, is_capped)?;
    let has_room = |rack: &Id| {
        let is_waiting =
            |own: &Id| items[*own].home == Some(*rack) && draft.entities[*own].start != Some(*rack);
        let taken = tubes_of(draft, *rack).len() + (0..items.len()).filter(is_waiting).count();
        items[*rack]
            .model
            .as_ref()
            .is_some_and(|own| own.id == holder.id && taken < own.seats.len())
    };
    if let Some(rack) = (0..items.len()).find(has_room) {
        return Some(rack);
    }
    draft.span = draft.entities[id].span;
    let rack = draft.supply(RACK);
    if !is_tube && !model.takes_tips() {
        let name = draft.entities[id].noun.name;
        draft.entities[rack].description.epithet =
            Some(name.trim_start_matches("glass ").to_owned());
    }
    items.push(Item { model: Some(holder.clone()), ..Item::default() });
    Some(rack)
}
