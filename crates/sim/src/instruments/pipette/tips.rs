//! A tip's way from the box to the nozzle to the bin.
//!
//! It is never a body of its own: it is a solid of the stand, then of the pipette, then a number.

use glamx::DVec3;
use labwright_world::catalogue::TIP_SOLIDS;

use crate::instruments::Surroundings;
use crate::matter::drawing::throw_away;

/// Four times the pipette's weight, so that standing it in the bin strips nothing.
const PRESS_N: f64 = 4.0;
/// How far the nozzle may be from the middle of a tip's mouth, and the shaft from that of the bin's.
const OFF_THE_TIP: f64 = 0.002;
const OFF_THE_BIN: f64 = 0.008;
const MOST_TILT: f64 = 6f64.to_radians();

pub(super) fn wear(around: &mut Surroundings, worn: bool) {
    around.own().tips.worn = worn;
    (0..TIP_SOLIDS).for_each(|solid| around.rigid.set_solid(around.index, solid, worn));
}

/// Seats or strips a tip, if the pipette is pressed down in the place for that, and says if it did.
pub(super) fn exchange(around: &mut Surroundings) -> bool {
    let own = &around.truth.objects[around.index];
    if !own.touched || own.tilt() > MOST_TILT {
        return false;
    }
    let pressed = around.truth.objects.iter().enumerate().find_map(|(index, stand)| {
        let supply = stand.model.tips.as_ref()?;
        (around.rigid.force_on(around.index, index).z > PRESS_N).then_some((index, stand, supply))
    });
    let Some((index, stand, supply)) = pressed else { return false };
    let nozzle = &own.model.solids[TIP_SOLIDS];
    let tip = DVec3::Z * (nozzle.centre.z - nozzle.shape.half_extents().z);
    let end = stand.pose.inverse_transform_point(own.pose.transform_point(tip)) - tip;
    if own.tips.worn {
        if end.distance(supply.bin) > OFF_THE_BIN {
            return false;
        }
        throw_away(around.truth, around.index, index);
        around.truth.objects[index].tips.count += 1;
        wear(around, false);
        return true;
    }
    let fits = own.model.draws.as_ref().is_some_and(|own| own.tip.as_ref() == Some(&supply.tip));
    let under_the_nozzle = |&place: &usize| {
        fits && stand.tips.has(place) && end.distance(supply.tips[place]) < OFF_THE_TIP
    };
    let Some(place) = (0..supply.tips.len()).find(under_the_nozzle) else { return false };
    around.rigid.set_solid(index, stand.model.solids.len() - supply.tips.len() + place, false);
    around.truth.objects[index].tips.taken |= 1 << place;
    around.own().tips.count += 1;
    wear(around, true);
    true
}
