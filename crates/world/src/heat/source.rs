//! What a plate, a bath, a flame or an oven reaches, told from geometry, and how strongly.

use glamx::DVec3;

use super::exchange::{Exchange, Heater};
use super::thermostat;
use crate::catalogue::{Medium, Seat};
use crate::{Model, ObjectState, ROOM_CELSIUS};

/// Above the wick, in metres. The heat is full this far, and dies away over as far again.
pub const FLAME_HEIGHT: f64 = 0.035;
/// With less water than this a bath does nothing.
const LEAST_BATH_ML: f64 = 250.0;
pub const USUAL_BATH_ML: f64 = 600.0;

/// The index of what an object is on, in or over, whether or not that is switched on.
pub fn source_of(objects: &[ObjectState], object: &ObjectState) -> Option<usize> {
    objects.iter().position(|source| closeness(source, object) > 0.0)
}

/// 1 for an object on or in the source and 0 for one elsewhere. Over a flame it may lie between.
pub fn closeness(source: &ObjectState, object: &ObjectState) -> f64 {
    let Some(tempers) = source.model.tempers else { return 0.0 };
    if object.model.tempers.is_some() {
        return 0.0;
    }
    let base = object.pose.translation;
    let seated = |most_above: f64| {
        let over = |(pose, seat): (glamx::DPose3, &Seat)| {
            let off = base - pose.transform_point(seat.point());
            (-0.005..=most_above).contains(&off.z) && off.truncate().length() <= seat.radius()
        };
        f64::from(u8::from(source.seats().any(over)))
    };
    match tempers.medium {
        Medium::Plate => seated(0.002),
        Medium::Bath => seated(0.015),
        Medium::Air => seated(0.03),
        Medium::Flame => height_over(source, object)
            .map_or(0.0, |gap| (2.0 - gap / FLAME_HEIGHT).clamp(0.0, 1.0)),
    }
}

/// From the top of a lamp's wick to the base of an object, if that is straight above it.
pub fn height_over(lamp: &ObjectState, object: &ObjectState) -> Option<f64> {
    let off = object.pose.translation - lamp.pose.transform_point(DVec3::Z * lamp.model.height());
    (off.z > -0.005 && off.truncate().length() <= object.model.radius().max(0.015)).then_some(off.z)
}

/// The greatest height above the wick that has this [`closeness`].
pub fn flame_gap(closeness: f64) -> f64 {
    (2.0 - closeness) * FLAME_HEIGHT
}

/// At full strength, for a source whose water or air is at `celsius`.
pub(super) fn exchange(medium: Medium, celsius: f64, model: &Model) -> Exchange {
    let room = Exchange::with_room(model);
    match medium {
        Medium::Plate => room.and(Exchange::with_plate(model)),
        Medium::Flame => room.and(Exchange::with_flame(model, 1.0)),
        Medium::Bath => Exchange::with_bath(model, celsius),
        Medium::Air => Exchange::with_chamber(model, celsius),
    }
}

/// What a source does to an object that it reaches.
pub(super) fn heater_of(source: &ObjectState, object: &ObjectState) -> Heater {
    let (model, room) = (&object.model, Exchange::with_room(&object.model));
    match source.model.tempers.map(|tempers| tempers.medium) {
        // The plate's thermostat feels what stands on it.
        Some(Medium::Plate) if source.running => Heater {
            on: exchange(Medium::Plate, source.celsius, model),
            off: room,
            set_celsius: thermostat(source).unwrap_or(f64::INFINITY),
            simmer_watts_per_kelvin: Exchange::with_plate(model).watts_per_kelvin,
        },
        Some(Medium::Flame) if source.running => {
            Heater::steady(room.and(Exchange::with_flame(model, closeness(source, object))))
        }
        Some(medium @ (Medium::Bath | Medium::Air)) if !is_dry(source) => {
            Heater::steady(exchange(medium, source.celsius, model))
        }
        _ => Heater::steady(room),
    }
}

/// What heats a bath's water or an oven's air. None for a plate, and for ice.
pub(super) fn own_heater(source: &ObjectState) -> Option<Heater> {
    let medium = source.model.tempers?.medium;
    let set_celsius = thermostat(source).filter(|_| medium != Medium::Plate)?;
    let (on, off) = element(medium, source.closed == Some(false));
    Some(if source.running && !is_dry(source) {
        Heater { on, off, set_celsius, simmer_watts_per_kelvin: 10.0 }
    } else {
        Heater::steady(off)
    })
}

/// Ice stays as cold as it is. A plate is as warm as what stands on it, or else as it is set.
pub(super) fn unheated_celsius(objects: &[ObjectState], index: usize) -> f64 {
    let source = &objects[index];
    match source.model.tempers {
        Some(tempers) if tempers.medium != Medium::Plate => tempers.celsius[1],
        _ => {
            let load = objects.iter().find(|object| closeness(source, object) > 0.0);
            let bare = thermostat(source).filter(|_| source.running).unwrap_or(ROOM_CELSIUS);
            load.map_or(bare.max(ROOM_CELSIUS), |load| load.celsius)
        }
    }
}

/// From the room's temperature, with a bath filled as usual.
pub(super) fn warming_up_s(medium: Medium, celsius: f64) -> f64 {
    let water = match medium {
        Medium::Plate | Medium::Flame => return 0.0,
        Medium::Bath => 4.18 * USUAL_BATH_ML,
        Medium::Air => 0.0,
    };
    let capacity = water + lining_joules_per_kelvin(medium);
    element(medium, false).0.seconds(ROOM_CELSIUS, celsius, capacity).unwrap_or(0.0)
}

/// Of the part of an instrument that warms with its water or air.
pub(super) fn lining_joules_per_kelvin(medium: Medium) -> f64 {
    if medium == Medium::Air { 2000.0 } else { 400.0 }
}

/// A bath's or an oven's exchange with its element on, and with it off.
fn element(medium: Medium, open: bool) -> (Exchange, Exchange) {
    let (watts, watts_per_kelvin) = match medium {
        Medium::Air if open => (1500.0, 30.0),
        Medium::Air => (1500.0, 3.0),
        _ => (1000.0, 1.5),
    };
    let off = Exchange { watts_per_kelvin, towards: ROOM_CELSIUS };
    (off.with_watts(watts), off)
}

fn is_dry(source: &ObjectState) -> bool {
    source.model.cavity.is_some() && source.contents.liquid_ml() < LEAST_BATH_ML
}
