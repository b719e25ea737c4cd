//! Contents whirled by a stir bar, or on the cup of a vortex mixer.

use glamx::DVec3;
use labwright_world::catalogue::{Dial, Mixes};
use labwright_world::{ObjectState, Truth};

use super::TICK_S;

/// Counts one tick of any mixer's work on this vessel, and returns its strength: about 1 if brisk.
pub(super) fn tick(truth: &mut Truth, index: usize) -> f64 {
    const BRISK_RPM: f64 = 400.0;
    let vessel = &truth.objects[index];
    let whirl = truth.objects.iter().find_map(|mixer| {
        let kind = mixer.model.mixes?;
        let rpm = match kind {
            Mixes::Magnetic => bar_rpm(mixer, vessel),
            Mixes::Vortex => cup_rpm(mixer, vessel),
        };
        Some((kind, rpm?))
    });
    let totals = &mut truth.objects[index].agitation;
    match whirl {
        Some((Mixes::Magnetic, _)) => totals.spun_s += TICK_S,
        Some((Mixes::Vortex, _)) => totals.vortexed_s += TICK_S,
        None => {}
    }
    totals.whirl_rpm = whirl.map_or(0.0, |(_, rpm)| rpm);
    totals.whirl_rpm / BRISK_RPM
}

/// The bar follows the magnet only near the middle of the plate.
fn bar_rpm(stirrer: &ObjectState, vessel: &ObjectState) -> Option<f64> {
    let middle = stirrer.pose.transform_point(stirrer.model.seats.first()?.point());
    let off = vessel.pose.translation - middle;
    let coupled = vessel.stir_bar && off.z.abs() < 0.005 && off.truncate().length() < 0.025;
    // A hot plate's key is for its heat alone.
    let powered = stirrer.running || stirrer.model.tempers.is_some();
    stirrer.setting(Dial::Rpm).filter(|&rpm| coupled && powered && rpm > 0.0)
}

fn cup_rpm(mixer: &ObjectState, vessel: &ObjectState) -> Option<f64> {
    const RPM: f64 = 2500.0;
    let cup = mixer.model.parts.first()?.solids.first()?;
    let half = cup.shape.half_extents();
    let top = mixer.part_pose(0).transform_point(cup.centre + DVec3::Z * half.z);
    let off = vessel.pose.translation - top;
    (mixer.running && off.z.abs() < 0.004 && off.truncate().length() < half.x).then_some(RPM)
}
