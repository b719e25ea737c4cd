//! Drops the triangles that cannot show, by their corners' places alone.

use super::Draw;
use crate::simd::{Lanes, Row, set_bits};

#[derive(Clone, Copy)]
pub(super) struct Sides {
    /// The item's scale turns its triangles over.
    pub mirrored: bool,
    pub two_sided: bool,
}

impl Sides {
    /// Masks of the triangles whose fronts are seen, and whose backs.
    #[inline(always)]
    pub fn seen<F: Lanes>(self, area: F) -> (F, F) {
        let (clockwise, anticlockwise) = (F::zero().lt(area), area.lt(F::zero()));
        if self.mirrored { (clockwise, anticlockwise) } else { (anticlockwise, clockwise) }
    }
}

/// A triangle that may show.
#[derive(Debug, Clone, Copy)]
pub(super) struct Survivor {
    pub corners: [u32; 3],
    /// Its columns and its rows of pixels: the first, with the last in the high half.
    pub pixels: [u32; 2],
}

/// Twice the area in the image, positive if the corners run clockwise there.
#[inline(always)]
pub(super) fn doubled_area<F: Lanes>(a: &[F], b: &[F], c: &[F]) -> F {
    (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1])
}

/// Lists those that face the right way and lie in the image.
#[inline(always)]
pub(super) fn sift<F: Lanes>(
    draw: &Draw,
    sides: Sides,
    vertices: &[Row],
    triangles: &[[u32; 3]],
    survivors: &mut Vec<Survivor>,
) {
    survivors.clear();
    let (groups, rest) = triangles.as_chunks::<8>();
    // Lanes beyond the last triangle repeat one vertex, and have no area.
    let mut last = [[0; 3]; 8];
    last[..rest.len()].copy_from_slice(rest);
    for group in groups.iter().chain((!rest.is_empty()).then_some(&last)) {
        let (a, b, c) = (
            places::<F>(vertices, group, 0),
            places(vertices, group, 1),
            places(vertices, group, 2),
        );
        let (front, back) = sides.seen(doubled_area(&a, &b, &c));
        let (has_columns, columns) = pixel_range([a[0], b[0], c[0]], 0, draw);
        let (has_rows, rows) = pixel_range([a[1], b[1], c[1]], 1, draw);
        let kept = (if sides.two_sided { front | back } else { front }) & has_columns & has_rows;
        let (columns, rows) = (columns.row(), rows.row());
        for lane in set_bits(kept.bitmask()) {
            let pixels = [columns.int(lane % 8), rows.int(lane % 8)];
            survivors.push(Survivor { corners: group[lane % 8], pixels });
        }
    }
}

/// The image x and y of one corner of each triangle.
#[inline(always)]
fn places<F: Lanes>(vertices: &[Row], group: &[[u32; 3]; 8], corner: usize) -> [F; 2] {
    let mut records = [&Row::ZERO; 8];
    for (record, corners) in records.iter_mut().zip(group) {
        *record = &vertices[corners[corner] as usize];
    }
    F::first_two_fields(records)
}

/// Whether any pixel along an axis has a sample between the corners; and the first and last, packed.
#[inline(always)]
fn pixel_range<F: Lanes>([a, b, c]: [F; 3], axis: usize, draw: &Draw) -> (F, F) {
    let reach = draw.projection.sample_reach;
    let (least, most) = (a.min(b).min(c), a.max(b).max(c));
    let first = (F::zero() - (F::splat(reach) - least).floor()).max(F::zero());
    let last = (most + reach).floor().min(F::splat(draw.projection.size[axis] as f32 - 1.0));
    (first.le(last), first.to_int() | last.to_int().shift_left(16))
}
