//! Turning a closed vessel over and back, told from its tilt.

use labwright_world::ObjectState;

/// Counts one tick of it, and returns how strongly that mixes: about 1 if brisk.
pub(super) fn tick(vessel: &mut ObjectState) -> f64 {
    const UPRIGHT: f64 = 45_f64.to_radians();
    const UPSIDE_DOWN: f64 = 135_f64.to_radians();
    const BRISK_RADIANS_PER_S: f64 = 1.5;
    if !vessel.is_sealed() {
        return 0.0;
    }
    let (tilt, half_turns) = (vessel.tilt(), &mut vessel.agitation.half_turns);
    let has_turned = if half_turns.is_multiple_of(2) { tilt > UPSIDE_DOWN } else { tilt < UPRIGHT };
    *half_turns += u32::from(has_turned);
    if tilt > UPRIGHT { (vessel.spin / BRISK_RADIANS_PER_S).min(1.5) } else { 0.0 }
}
