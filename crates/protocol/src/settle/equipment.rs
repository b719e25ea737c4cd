//! Finds models for instruments, specimens and hand tools, and fits settings to their dials.

use std::sync::Arc;

use labwright_world::catalogue::{Dial, well_seat};
use labwright_world::{Catalogue, Model};

use super::Item;
use super::forecast::Forecast;
use super::heavy::is_heavy;
use crate::diagnostic::Code;
use crate::grammar::Value;
use crate::grammar::lexicon::{Class, WELL, WELL_PLATE};
use crate::ground::{Act, Draft, Entity, Id, Spot};
use crate::validate::can_lean_in;
use crate::wording::number;

const USUAL_WEIGHT_G: f64 = 50.0;
const USUAL_MINERAL: &str = "quartz";
/// From the axis to the bottom of a tube, in the usual bench centrifuge.
const ROTOR_M: f64 = 0.07;
/// In metres.
const TALLEST_BY_A_KNOB: f64 = 0.225;

pub(super) fn choose(
    draft: &mut Draft,
    items: &mut [Item],
    forecast: &Forecast,
    catalogue: &Catalogue,
) {
    // What goes in a station decides its size, so stations come last.
    for stations in [false, true] {
        for id in 0..draft.entities.len() {
            let entity = &draft.entities[id];
            let (Class::Tool(kind) | Class::Piece(kind) | Class::Station(kind)) = entity.noun.class
            else {
                continue;
            };
            if entity.is_station() != stations || items[id].model.is_some() || is_idle(draft, id) {
                continue;
            }
            let models: Vec<_> = catalogue.models().filter(|model| model.kind == kind).collect();
            let found = match entity.noun.class {
                _ if models.is_empty() => {
                    Err((format!("the catalogue has no {kind}"), "leave it out".into()))
                }
                Class::Piece(_) => piece(entity, &models),
                _ if entity.noun.class == WELL_PLATE.class => {
                    plate(draft, items, forecast, &models, catalogue)
                }
                Class::Station(_) => Ok(station(draft, items, id, &models)),
                // A pipette that is only carried.
                _ => Ok(*models
                    .iter()
                    .find(|own| own.draws.as_ref().is_some_and(|own| own.ml[1] == 1.0))
                    .unwrap_or(&models[0])),
            };
            match found {
                Ok(model) => items[id].model = Some(model.clone()),
                Err((message, hint)) => {
                    draft.faults.push(entity.span.fault(Code::BeyondBench, message, hint))
                }
            }
        }
    }
}

/// A model, or a message and a hint.
type Found<'a> = Result<&'a Arc<Model>, (String, String)>;

fn piece<'a>(entity: &Entity, models: &[&'a Arc<Model>]) -> Found<'a> {
    let own = &entity.description;
    let name = |model: &Model| match model.calibrated {
        true => format!("{} g", number(model.mass_kg * 1000.0)),
        false => model.id.trim_start_matches("mineral-").to_owned(),
    };
    let said = match models[0].calibrated {
        true => format!("{} g", number(own.grams.unwrap_or(USUAL_WEIGHT_G))),
        false => own.epithet.as_deref().unwrap_or(USUAL_MINERAL).to_lowercase(),
    };
    models.iter().copied().find(|model| name(model) == said).ok_or_else(|| {
        let known: Vec<_> = models.iter().map(|model| name(model)).collect();
        (
            format!("there is no {said} {}", entity.noun.name),
            format!("there is: {}", known.join(", ")),
        )
    })
}

/// All that starts in it or is put in it.
pub(super) fn loads_of(draft: &Draft, holder: Id) -> Vec<Id> {
    let is_put_in = |id: Id| {
        draft.steps.iter().any(|step| matches!(step.act, Act::Move(own, spot) if own == id && spot.holder() == Some(holder)))
    };
    (0..draft.entities.len())
        .filter(|id| draft.entities[*id].start == Some(holder) || is_put_in(*id))
        .collect()
}

/// The first that has room for the most of what goes in it.
fn station<'a>(draft: &Draft, items: &[Item], id: Id, models: &[&'a Arc<Model>]) -> &'a Arc<Model> {
    let loads: Vec<_> =
        loads_of(draft, id).into_iter().filter_map(|own| items[own].model.clone()).collect();
    let misfits =
        |model: &&&Arc<Model>| loads.iter().filter(|load| !model.has_room_for(load)).count();
    // The hand would strike it on the way to the knobs of a small plate.
    let is_towering = |load: &Arc<Model>| is_heavy(load) && load.height() > TALLEST_BY_A_KNOB;
    let largest = models.last().filter(|own| own.mixes.is_some() && loads.iter().any(is_towering));
    largest.or(models.iter().min_by_key(misfits)).unwrap_or(&models[0])
}

/// The one with the smallest wells that will do. Its wells get their models too.
fn plate<'a>(
    draft: &Draft,
    items: &mut [Item],
    forecast: &Forecast,
    plates: &[&'a Arc<Model>],
    catalogue: &Catalogue,
) -> Found<'a> {
    let wells: Vec<Id> =
        (0..draft.entities.len()).filter(|id| draft.entities[*id].noun == WELL).collect();
    let well_of = |plate: &Model| {
        catalogue
            .models()
            .find(|own| own.kind == WELL.name && plate.seats.iter().any(|seat| seat.takes(own)))
    };
    let has_all = |plate: &Model| {
        let is_on_it = |id: &Id| {
            draft.entities[*id]
                .description
                .tag
                .as_ref()
                .is_none_or(|tag| well_seat(plate, tag).is_some())
        };
        wells.len() <= plate.seats.len() && wells.iter().all(is_on_it)
    };
    let peak_ml = wells.iter().map(|id| forecast.loads[*id].peak_ml).fold(0.0, f64::max);
    let is_deep = |plate: &&&Arc<Model>| {
        well_of(plate).and_then(|own| own.nominal_ml()).is_some_and(|ml| ml >= peak_ml)
    };
    let able: Vec<_> = plates.iter().copied().filter(|plate| has_all(plate)).collect();
    let Some(&plate) = able.iter().find(is_deep).or(able.last()) else {
        return Err((
            "no plate on this bench has all these wells".into(),
            "use wells from A1 to D6".into(),
        ));
    };
    for &id in &wells {
        items[id].model = well_of(plate).cloned();
        items[id].seat =
            draft.entities[id].description.tag.as_ref().and_then(|tag| well_seat(plate, tag));
    }
    Ok(plate)
}

/// A probe that would topple out of a vessel is only dipped in it.
pub(super) fn dip_what_cannot_lean(draft: &mut Draft, items: &[Item]) {
    for at in 0..draft.steps.len() {
        if let Act::Move(probe, Spot::At(vessel)) = draft.steps[at].act
            && draft.entities[probe].is_probe()
            && let (Some(load), Some(holder)) = (&items[probe].model, &items[vessel].model)
            && draft.entities[vessel].is_vessel()
            && !can_lean_in(load, holder)
        {
            let (own, other) = (draft.name(probe), draft.name(vessel));
            let message =
                format!("The {own} cannot stand in the {other}, so it is held in it and read.");
            draft.assume_at(draft.steps[at].span.line, message);
            draft.steps[at].act = Act::Probe { vessel, probe };
        }
    }
}

/// Turns each speed into revolutions a minute, and each setting into one that its dial has.
pub(super) fn fit_dials(draft: &mut Draft, items: &[Item]) {
    for at in 0..draft.steps.len() {
        let (id, dial, said) = match draft.steps[at].act {
            Act::Set(id, dial, value) => (id, dial, Value::Rpm(value)),
            Act::Speed(id, speed) | Act::Spin { centrifuge: id, speed, .. } => {
                (id, Dial::Rpm, speed)
            }
            _ => continue,
        };
        let model = items[id].model.as_ref();
        let setting = model.and_then(|model| Some(&model.settings[model.setting(dial)?]));
        let top = model.and_then(|own| own.spins_up_to_rpm).or(setting.map(|own| own.range[1]));
        let exact = match said {
            Value::Rpm(value) | Value::Nanometres(value) => value,
            Value::Pace(share) => share * top.unwrap_or(0.0),
            Value::Gravities(times) => {
                (times * labwright_world::GRAVITY / ROTOR_M).sqrt() * 60.0 / std::f64::consts::TAU
            }
        };
        let value = setting.map_or(exact, |own| (exact / own.step).round() * own.step);
        if said != Value::Rpm(value) && setting.is_some() {
            let message = format!(
                "The {} is set to {} {}, the nearest that it has.",
                draft.name(id),
                number(value),
                dial.unit()
            );
            draft.assume_at(draft.steps[at].span.line, message);
        }
        match &mut draft.steps[at].act {
            Act::Spin { speed, .. } => *speed = Value::Rpm(value),
            act => *act = Act::Set(id, dial, value),
        }
    }
}

/// It was supplied for steps that have since been rewritten.
pub(super) fn is_idle(draft: &Draft, id: Id) -> bool {
    let entity = &draft.entities[id];
    (entity.implied || entity.is_used())
        && (entity.is_station() || entity.is_tool() || entity.noun.class == Class::Balance)
        && entity.start.is_none()
        && draft.entities.iter().all(|own| own.start != Some(id))
        && draft.steps.iter().all(|step| !step.act.involves(id))
}

/// Takes back the word that each such thing is supplied.
pub(super) fn forget_the_idle(draft: &mut Draft) {
    for id in (0..draft.entities.len()).filter(|id| is_idle(draft, *id)).collect::<Vec<_>>() {
        let said = format!(" {} is supplied.", draft.entities[id].noun.name);
        draft.assumptions.retain(|(_, message)| !message.ends_with(&said));
    }
}

/// A probe that is too short to get down to the liquid is a person's to use.
pub(super) fn leave_deep_readings(draft: &mut Draft, items: &[Item], forecast: &Forecast) {
    // How far below a lip its end can be wetted, in metres.
    const DEEPEST: f64 = 0.165;
    for (at, result) in forecast.results.iter().enumerate() {
        let Act::Probe { vessel, probe } = draft.steps[at].act else { continue };
        let cavity = items[vessel].model.as_ref().and_then(|own| own.cavity.as_ref());
        let is_deep = cavity.is_some_and(|own| own.lip().y - own.level(result.had_ml) > DEEPEST);
        if is_deep && result.had_ml > 0.0 {
            let (tool, name) = (draft.entities[probe].noun.name, draft.name(vessel));
            let message = format!("The robot's {tool} does not get down to what the {name} holds.");
            draft.assume_at(draft.steps[at].span.line, message);
            let text = format!("take a reading with a {tool}");
            draft.steps[at].act = Act::Clerical { verb: "measure".into(), text };
        }
    }
}
