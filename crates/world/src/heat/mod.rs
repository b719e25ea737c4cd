//! Temperature, as a lumped energy balance: a vessel and its contents are equally warm throughout.

mod exchange;
mod source;

use crate::catalogue::{Dial, Finish, Medium};
use crate::{Mixture, Model, ObjectState, ROOM_CELSIUS};
use exchange::{Exchange, Heater};
pub use source::{FLAME_HEIGHT, USUAL_BATH_ML, closeness, flame_gap, height_over, source_of};

/// Lets everything on the bench gain and lose heat, and boil.
pub fn advance(objects: &mut [ObjectState], lab_seconds: f64) {
    for index in 0..objects.len() {
        let heater = match objects[index].model.tempers {
            Some(tempers) if tempers.medium != Medium::Flame => {
                let Some(heater) = source::own_heater(&objects[index]) else {
                    objects[index].celsius = source::unheated_celsius(objects, index);
                    continue;
                };
                heater
            }
            _ => {
                let object = &objects[index];
                let source = source_of(objects, object).map(|source| &objects[source]);
                let at_ease = [object.celsius, object.contents.celsius()] == [ROOM_CELSIUS; 2];
                match source {
                    Some(source) => source::heater_of(source, object),
                    None if at_ease => continue,
                    None => Heater::steady(Exchange::with_room(&object.model)),
                }
            }
        };
        warm(&mut objects[index], &heater, lab_seconds);
    }
}

/// The lab seconds that it takes contents to come within a degree of `celsius`, by a source that
/// starts cold or else in the room. None if they never do.
pub fn seconds_to(
    vessel: &Model,
    contents: &Mixture,
    source: Option<&Model>,
    celsius: f64,
) -> Option<f64> {
    let (from, room) = (contents.celsius(), Exchange::with_room(vessel));
    if (celsius - from).abs() <= 1.0 {
        return Some(0.0);
    }
    if contents.boiling_celsius().is_some_and(|boils| celsius > boils + 1.0) {
        return None;
    }
    let (exchange, warming_up_s) = match source.and_then(|source| source.tempers) {
        None => (room, 0.0),
        Some(tempers) => {
            let own = celsius.clamp(tempers.celsius[0], tempers.celsius[1]);
            match tempers.medium {
                Medium::Plate | Medium::Flame if celsius < from => (room, 0.0),
                Medium::Plate | Medium::Flame if own < celsius => return None,
                medium => {
                    (source::exchange(medium, own, vessel), source::warming_up_s(medium, own))
                }
            }
        }
    };
    let near = celsius - (celsius - from).signum();
    Some(warming_up_s + exchange.seconds(from, near, joules_per_kelvin(vessel, contents))?)
}

/// What becomes of contents that are left standing in the room.
pub fn leave(vessel: &Model, contents: &mut Mixture, lab_seconds: f64) {
    let capacity = joules_per_kelvin(vessel, contents);
    contents.set_celsius(Exchange::with_room(vessel).after(
        contents.celsius(),
        capacity,
        lab_seconds,
    ));
}

/// The [`closeness`] to a flame at which an object warms by this many degrees in a lab second.
pub fn closeness_for(object: &ObjectState, degrees_per_s: f64) -> f64 {
    let lost = -Exchange::with_room(&object.model).watts(object.celsius);
    let wanted = lost + degrees_per_s * joules_per_kelvin(&object.model, &object.contents);
    (wanted / Exchange::with_flame(&object.model, 1.0).watts(object.celsius)).clamp(0.0, 1.0)
}

/// What its thermostat is set to, if it has one.
pub fn thermostat(source: &ObjectState) -> Option<f64> {
    source.setting(Dial::Celsius)
}

fn warm(object: &mut ObjectState, heater: &Heater, lab_seconds: f64) {
    // What has just been poured in shares its heat with the walls.
    let capacity = joules_per_kelvin(&object.model, &object.contents);
    let share = object.contents.joules_per_kelvin() / capacity;
    let celsius = object.celsius + (object.contents.celsius() - object.celsius) * share;

    let boils = object.contents.boiling_celsius().unwrap_or(f64::INFINITY);
    let (celsius, spare_joules) = heater.after(celsius, capacity, boils, lab_seconds);
    let cooled = celsius < object.contents.celsius();
    object.celsius = celsius;
    object.contents.set_celsius(celsius);
    if cooled {
        object.contents.crystallise();
    }
    if spare_joules > 0.0 {
        object.vapour.add(object.contents.boil(spare_joules));
    }
}

fn joules_per_kelvin(model: &Model, contents: &Mixture) -> f64 {
    // Glass, and near enough stone.
    const PER_KG: f64 = 830.0;
    const PER_KG_OF_PLASTIC: f64 = 1800.0;
    let own = match (model.tempers, model.glassware.as_ref().map(|own| own.finish)) {
        (Some(tempers), _) => source::lining_joules_per_kelvin(tempers.medium),
        (None, Some(Finish::Plastic(_))) => model.mass_kg * PER_KG_OF_PLASTIC,
        (None, _) => model.mass_kg * PER_KG,
    };
    own.max(1e-6) + contents.joules_per_kelvin()
}
