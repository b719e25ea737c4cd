//! Changes a vessel's kind where the text leaves it open, or names a size that the kind lacks.

use labwright_world::Catalogue;

use super::forecast::Load;
use super::sizes::nominal;
use crate::grammar::lexicon::{
    BEAKER, BOTTLE, CENTRIFUGE_TUBE, JAR, MICROTUBE, Noun, TUBE, VIAL, WEIGH_BOAT,
};
use crate::ground::{Act, Draft, Entity, TINY_ML};
use crate::wording::number;

/// Each kind, and the one that takes over above its largest size.
const LARGER: [(&Noun, &Noun); 6] = [
    (WEIGH_BOAT, BEAKER),
    (MICROTUBE, CENTRIFUGE_TUBE),
    (CENTRIFUGE_TUBE, BOTTLE),
    (TUBE, BOTTLE),
    (VIAL, BOTTLE),
    (JAR, BOTTLE),
];

pub(super) fn choose(draft: &mut Draft, loads: &[Load], catalogue: &Catalogue) {
    prefer_microtubes(draft, loads);
    for (id, load) in loads.iter().enumerate() {
        let entity = &draft.entities[id];
        let (was, said_ml) = (entity.noun, entity.description.capacity_ml);
        let mut noun =
            if entity.implied && was == BEAKER && load.is_inverted { BOTTLE } else { was };
        let ml =
            said_ml.unwrap_or(if entity.implied || was == WEIGH_BOAT { load.peak_ml } else { 0.0 });
        for (small, large) in LARGER {
            let mut sizes = catalogue.models().filter(|own| Some(own.kind.as_str()) == kind(small));
            // What is in a rack or a centrifuge has to stay a tube.
            let can_change = large != BOTTLE || !entity.is_tube() || load.places.is_empty();
            if noun == small && can_change && sizes.all(|own| nominal(own) < ml) {
                noun = large;
            }
        }
        if noun != was && !entity.implied {
            let (ml, was) = (number(super::tidy(ml)), was.name);
            let message = format!("No {was} here holds {ml} mL, so a {} is used.", noun.name);
            draft.assume_at(entity.span.line, message);
        }
        draft.entities[id].noun = noun;
    }
}

fn kind(noun: &Noun) -> Option<&'static str> {
    if let crate::grammar::lexicon::Class::Vessel(kind) = noun.class { Some(kind) } else { None }
}

/// A "tube", or a vessel that is not named, is a microtube if it never holds more than one does.
/// Tubes that the text does not tell apart stay alike.
fn prefer_microtubes(draft: &mut Draft, loads: &[Load]) {
    let is_plain =
        |own: &Entity| own.noun == TUBE && !own.is_exact && own.description.capacity_ml.is_none();
    let has_large =
        draft.entities.iter().zip(loads).any(|(own, load)| is_plain(own) && load.peak_ml > TINY_ML);
    for (id, load) in loads.iter().enumerate() {
        let entity = &draft.entities[id];
        let is_open = entity.noun == TUBE
            && !entity.is_exact
            && entity.description.size.is_none()
            && !(has_large && is_plain(entity));
        let is_unplaced = entity.implied
            && entity.noun == BEAKER
            && load.places.is_empty()
            && load.stirred_ml.is_none();
        let is_wet = load.fed_by.is_empty() && load.peak_ml > 0.0;
        let is_tiny = entity
            .description
            .capacity_ml
            .map_or(is_wet && load.peak_ml <= TINY_ML, |ml| ml <= 2.0);
        let is_flamed = draft
            .steps
            .iter()
            .any(|step| matches!(step.act, Act::Temper(own) if own.vessel == id && own.held));
        let gets_powder = draft.steps.iter().any(|step| {
            matches!(&step.act, Act::Transfer(own) if own.to == id && own.substance.is_some_and(|own| draft.substances[own].is_powder()))
        });
        if (is_open || is_unplaced) && is_tiny && !is_flamed && !gets_powder {
            draft.entities[id].noun = MICROTUBE;
        }
    }
}
