//! From linear light to sRGB bytes.

use crate::Color;
use crate::simd::{Lanes, V3};

/// Light up to here is shown as it is. From here a parabola rounds it off, to reach full white at `WHITE`.
const KNEE: f32 = 0.7;
pub(crate) const WHITE: f32 = 2.0 - KNEE;
const BEND: f32 = 0.25 / (1.0 - KNEE);

/// The light that is shown as this colour.
pub(crate) fn light_shown_as(color: Color) -> Color {
    color.map(
        |shown| if shown <= KNEE { shown } else { WHITE - ((1.0 - shown).max(0.0) / BEND).sqrt() },
    )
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
