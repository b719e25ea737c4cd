//! Fixed irregularity, for grains, veins and the edges of puddles.

use glamx::Vec2;

/// From 0 to 1, unrelated between neighbouring cells.
pub(super) fn speck(x: u32, y: u32) -> f32 {
    let mut bits =
        x.wrapping_mul(0x9E37_79B1) ^ y.wrapping_add(0x632B_E5AB).wrapping_mul(0x85EB_CA6B);
    for _ in 0..2 {
        bits = (bits ^ (bits >> 15)).wrapping_mul(0x2C1B_3C6D);
    }
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// From -1 to 1, smooth over so many cells of the unit square, and the same on its opposite sides.
pub(super) fn cloud(at: Vec2, across: u32, down: u32) -> f32 {
    let scaled = at.rem_euclid(Vec2::ONE) * Vec2::new(across as f32, down as f32);
    let share = scaled.fract().map(|t| t * t * (3.0 - 2.0 * t));
    let corner = |x: u32, y: u32| {
        let (x, y) = ((scaled.x as u32 + x) % across, (scaled.y as u32 + y) % down);
        speck(x + 977 * across, y + 613 * down)
    };
    let row = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * share.x;
    2.0 * (row(0) + (row(1) - row(0)) * share.y) - 1.0
}

/// An sRGB colour, made lighter by `levels`.
pub(super) fn lighter(colour: [u8; 3], levels: f32) -> [u8; 3] {
    colour.map(|channel| (f32::from(channel) + levels).round() as u8)
}
