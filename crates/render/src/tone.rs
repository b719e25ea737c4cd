//! From linear light to sRGB bytes.

use crate::simd::{Lanes, V3};

/// Light up to here is shown as it is. From here a parabola rounds it off, to reach full white at
/// `WHITE`.
const KNEE: f32 = 0.7;
pub(crate) const WHITE: f32 = 2.0 - KNEE;
const BEND: f32 = 0.25 / (1.0 - KNEE);

/// The light that is shown as this colour.
#[inline(always)]
pub(crate) fn light_shown_as<F: Lanes>(color: V3<F>) -> V3<F> {
    V3::new(unbend(color.x), unbend(color.y), unbend(color.z))
}

#[inline(always)]
fn unbend<F: Lanes>(shown: F) -> F {
    let below_white = (shown.complement().max(F::zero()) * (1.0 / BEND)).sqrt();
    shown.le(F::splat(KNEE)).select(shown, F::splat(WHITE) - below_white)
}

/// Red, green and blue in the three low bytes of each lane.
#[inline(always)]
pub(crate) fn encode<F: Lanes>(light: V3<F>) -> F {
    channel(light.x) | channel(light.y).shift_left(8) | channel(light.z).shift_left(16)
}

#[inline(always)]
fn channel<F: Lanes>(light: F) -> F {
    let light = light.clamp(0.0, WHITE);
    let shown = (light - KNEE).max(F::zero()).squared().mul_add(F::splat(-BEND), light);
    // A rational function of the square root, fitted to sRGB's power curve.
    let root = shown.sqrt();
    let curve = root.mul_add(root.affine(-17.612, 252.267), F::splat(28.302))
        + F::splat(-9.323) / (root + 0.24);
    let toe = shown.affine(255.0 * 12.92, 0.5);
    shown.lt(F::splat(0.003_130_8)).select(toe, curve).to_int()
}
