//! Resistance to rolling on a rim, without which a bottle that is nudged wobbles for ever.

use labwright_world::ObjectState;
use labwright_world::truth::Support;

use super::Rigid;

/// In radians. What leans further is toppling, and is left to it.
const MOST_TILT: f64 = 0.05;
/// In radians a second. Slower than this, it settles by itself.
const LEAST_SPIN: f64 = 0.1;
/// The time constant of its turning, in seconds.
const DYING_AWAY: f64 = 0.1;

impl Rigid {
    pub fn damp_wobbles(&mut self, objects: &[ObjectState]) {
        for (object, handles) in objects.iter().zip(&self.objects) {
            let Some((_, speed)) = handles.free else { continue };
            let wobbles = object.spin > LEAST_SPIN
                && !object.touched
                && object.support != Support::Nothing
                && !object.model.rolls()
                && object.tilt() < MOST_TILT;
            let inertia = self.data.model().body_inertia()[handles.body][0];
            let damping = if wobbles { inertia / DYING_AWAY } else { 0.0 };
            // SAFETY: a coefficient changes; no size or index does.
            unsafe { self.data.model_mut() }.dof_damping_mut()[speed + 3..][..3].fill(damping);
        }
    }
}
