//! A puddle that is wiped up was there to be seen.

use labwright_world::Truth;

use super::{Frame, Seen, Shot};

/// Whether the pictures before differ from the same moment drawn with the puddles that are left.
pub(super) fn wiping(
    before: &Frame,
    after: &Frame,
    photograph: &mut impl FnMut(&Truth) -> Vec<Shot>,
) -> Option<Seen> {
    const VISIBLE_ML: f64 = 0.5;
    const VISIBLE_TINT: u8 = 4;
    const LEAST_PIXELS: usize = 10;
    let lying = |frame: &Frame| -> f64 {
        frame.truth.puddles.iter().map(|puddle| puddle.contents.volume_ml()).sum()
    };
    let ml = lying(before) - lying(after);
    if ml < VISIBLE_ML {
        return None;
    }
    let dry = Truth { puddles: after.truth.puddles.clone(), ..before.truth.clone() };
    let changed = |(wet, dry): (&Shot, Shot)| {
        let pairs = wet.image.rgb.chunks(3).zip(dry.image.rgb.chunks(3));
        pairs.filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) >= VISIBLE_TINT)).count()
    };
    let pixels = before.shots.iter().zip(photograph(&dry)).map(changed).max().unwrap_or(0);
    Some(Seen {
        ok: pixels >= LEAST_PIXELS,
        detail: format!(
            "{ml:.1} mL was wiped up, which {pixels} pixels show; {LEAST_PIXELS} are needed"
        ),
    })
}
