//! Which samples of a tile a triangle covers.
//!
//! An edge is measured from its midpoint, so the two triangles that share it get exactly opposite
//! values at every sample, and none falls between them.

use crate::geometry::{Plane, field};
use crate::simd::{Lanes, Row};
use crate::tiles::{
    BLOCK_HEIGHT, BLOCK_WIDTH, BLOCKS, BLOCKS_ACROSS, BLOCKS_DOWN, LANE_X, LANE_Y, TILE_HEIGHT,
    TILE_WIDTH, Tile,
};

/// Where a pixel is sampled, from its centre. The first sample gives depth and ids; the others
/// surround it evenly, no two in one row or column.
pub(crate) const SAMPLES: [[f32; 2]; 4] = [[0.0, 0.0], [0.39, 0.12], [-0.28, 0.27], [-0.11, -0.39]];
pub(crate) const SAMPLE_REACH: f32 = 0.4;

/// Moves samples off the round coordinates where an edge may lie exactly, and both its sides claim
/// them.
const TIE_BREAK: [f32; 2] = [1.37e-5, 0.71e-5];

/// The first and the last pixel of the rectangle around a triangle.
#[inline(always)]
pub(crate) fn pixel_bounds(outline: &Row) -> ([usize; 2], [usize; 2]) {
    let (columns, rows) = (outline.int(field::COLUMNS) as usize, outline.int(field::ROWS) as usize);
    ([columns & 0xffff, rows & 0xffff], [columns >> 16, rows >> 16])
}

/// The least and the greatest value over a tile of `per_x * (x - from.x) + per_y * (y - from.y)`.
#[inline(always)]
fn span_over(tile: Tile, [per_x, per_y]: [f32; 2], from: [f32; 2]) -> (f32, f32) {
    let (half_width, half_height) = (0.5 * TILE_WIDTH as f32, 0.5 * TILE_HEIGHT as f32);
    let (left, top) = tile.block_origin(0);
    let (x, y) = (left as i32 as f32 + half_width - 0.5, top as i32 as f32 + half_height - 0.5);
    let at_centre = per_x * (x - from[0]) + per_y * (y - from[1]);
    let spread = per_x.abs() * half_width + per_y.abs() * half_height;
    (at_centre - spread, at_centre + spread)
}

/// The least and the greatest nearness of a triangle's plane over a tile.
#[inline(always)]
pub(crate) fn nearness_over(tile: Tile, surface: &Row) -> (f32, f32) {
    let [per_x, per_y, at_origin] = [0, 1, 2].map(|part| surface.0[field::NEARNESS + part]);
    let (least, greatest) = span_over(tile, [per_x, per_y], [0.0; 2]);
    (least + at_origin, greatest + at_origin)
}

/// How much of a tile a triangle covers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Overlap {
    Nothing,
    PerhapsPart,
    Whole,
}

#[inline(always)]
pub(crate) fn overlap(outline: &Row, tile: Tile) -> Overlap {
    let (mut beyond, mut within) = (false, true);
    for (from, to) in [(0, 2), (2, 4), (4, 0)] {
        let inward = [outline.0[from + 1] - outline.0[to + 1], outline.0[to] - outline.0[from]];
        let (least, greatest) = span_over(tile, inward, [outline.0[from], outline.0[from + 1]]);
        beyond |= greatest < 0.0;
        within &= least > 0.0;
    }
    match (beyond, within) {
        (true, _) => Overlap::Nothing,
        (_, true) => Overlap::Whole,
        _ => Overlap::PerhapsPart,
    }
}

/// One block as a triangle meets it, with the first `N` of the [`SAMPLES`].
pub(crate) struct Covered<F, const N: usize> {
    pub block: usize,
    /// The pixels' coordinates.
    pub x: F,
    pub y: F,
    /// Masks.
    pub inside: [F; N],
    /// The triangle's plane, whether inside or not.
    pub nearness: [F; N],
}

struct Edge<F, const N: usize> {
    per_x: F,
    per_y: F,
    middle_x: F,
    middle_y: F,
    /// The value at a pixel's centre from which each sample is inside.
    thresholds: [F; N],
}

impl<F: Lanes, const N: usize> Edge<F, N> {
    #[inline(always)]
    fn new(corners: &[F; 8], from: usize, to: usize) -> Self {
        let (per_x, per_y) = (corners[from + 1] - corners[to + 1], corners[to] - corners[from]);
        let mut thresholds = [F::zero(); N];
        for (threshold, [x, y]) in thresholds.iter_mut().zip(SAMPLES) {
            *threshold = per_x.mul_add(F::splat(TIE_BREAK[0] - x), per_y * (TIE_BREAK[1] - y));
        }
        let middle_x = (corners[from] + corners[to]) * 0.5;
        let middle_y = (corners[from + 1] + corners[to + 1]) * 0.5;
        Self { per_x, per_y, middle_x, middle_y, thresholds }
    }

    #[inline(always)]
    fn at(&self, x: F, y: F) -> F {
        self.per_x.mul_add(x - self.middle_x, self.per_y * (y - self.middle_y))
    }
}

/// For each block of a tile, the coordinates of its pixels.
pub(crate) struct TilePixels {
    pub tile: Tile,
    x: [Row; BLOCKS_ACROSS],
    y: [Row; BLOCKS_DOWN],
}

impl TilePixels {
    #[inline(always)]
    pub fn new<F: Lanes>(tile: Tile) -> Self {
        let (left, top) = tile.block_origin(0);
        let mut pixels = Self { tile, x: [Row::ZERO; BLOCKS_ACROSS], y: [Row::ZERO; BLOCKS_DOWN] };
        for (column, x) in pixels.x.iter_mut().enumerate() {
            *x = (F::load(&LANE_X) + (left + column * BLOCK_WIDTH) as f32).row();
        }
        for (row, y) in pixels.y.iter_mut().enumerate() {
            *y = (F::load(&LANE_Y) + (top + row * BLOCK_HEIGHT) as f32).row();
        }
        pixels
    }

    /// A bit for each block that the rectangle around a triangle touches.
    #[inline(always)]
    fn blocks_under(&self, outline: &Row) -> u32 {
        const _: () = assert!(BLOCKS == 32);
        const FIRST_COLUMN: u32 = u32::MAX / ((1 << BLOCKS_ACROSS) - 1);
        let (low, high) = pixel_bounds(outline);
        let (left, top) = self.tile.block_origin(0);
        let (first_column, first_row) =
            (low[0].saturating_sub(left) / BLOCK_WIDTH, low[1].saturating_sub(top) / BLOCK_HEIGHT);
        let last_column = ((high[0] - left) / BLOCK_WIDTH).min(BLOCKS_ACROSS - 1);
        let last_row = ((high[1] - top) / BLOCK_HEIGHT).min(BLOCKS_DOWN - 1);
        let columns = (2 << last_column) - (1 << first_column);
        let rows = (u32::MAX << (first_row * BLOCKS_ACROSS))
            & (u32::MAX >> ((BLOCKS_DOWN - 1 - last_row) * BLOCKS_ACROSS));
        (columns * FIRST_COLUMN) & rows
    }
}

/// The blocks of one tile that a triangle may cover.
pub(crate) struct Scan<'a, F, const N: usize> {
    pixels: &'a TilePixels,
    remaining: u32,
    edges: [Edge<F, N>; 3],
    nearness: Plane<F>,
    /// From a pixel's centre to each sample.
    nearness_steps: [F; N],
}

impl<'a, F: Lanes, const N: usize> Scan<'a, F, N> {
    #[inline(always)]
    pub fn new(pixels: &'a TilePixels, outline: &Row, surface: &Row) -> Self {
        let corners = F::splat_fields(outline);
        let edges =
            [Edge::new(&corners, 0, 2), Edge::new(&corners, 2, 4), Edge::new(&corners, 4, 0)];
        let nearness = Plane::from_fields(&F::splat_fields(surface), field::NEARNESS);
        let mut nearness_steps = [F::zero(); N];
        for (step, [x, y]) in nearness_steps.iter_mut().zip(SAMPLES) {
            *step = nearness.per_x.mul_add(F::splat(x), nearness.per_y * y);
        }
        let mut remaining = pixels.blocks_under(outline);
        if remaining.count_ones() > 4 {
            remaining &= Self::blocks_within(&edges, pixels.tile);
        }
        Self { pixels, remaining, edges, nearness, nearness_steps }
    }

    /// A bit for each block that is not wholly beyond an edge. Here a lane stands for a block.
    #[inline(always)]
    fn blocks_within(edges: &[Edge<F, N>; 3], tile: Tile) -> u32 {
        const _: () = assert!(BLOCKS_ACROSS == BLOCK_WIDTH);
        let (width, height) = (BLOCK_WIDTH as f32, BLOCK_HEIGHT as f32);
        let (left, top) = tile.block_origin(0);
        let x = F::load(&LANE_X).affine(width, left as i32 as f32 + 0.5 * width - 0.5);
        let y = F::load(&LANE_Y).affine(height, top as i32 as f32 + 0.5 * height - 0.5);
        let mut within = [F::mask(true); BLOCKS / 8];
        for edge in edges {
            let mut best = edge.at(x, y)
                + edge.per_x.abs() * (0.5 * width)
                + edge.per_y.abs() * (0.5 * height);
            for mask in &mut within {
                *mask = *mask & F::zero().le(best);
                best = edge.per_y.mul_add(F::splat(2.0 * height), best);
            }
        }
        let mut blocks = 0;
        for (group, mask) in within.iter().enumerate() {
            blocks |= mask.bitmask() << (8 * group);
        }
        blocks
    }
}

impl<F: Lanes, const N: usize> Iterator for Scan<'_, F, N> {
    type Item = Covered<F, N>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.remaining == 0 {
            return None;
        }
        let block = self.remaining.trailing_zeros() as usize;
        self.remaining &= self.remaining - 1;
        let x = F::load(&self.pixels.x[block % BLOCKS_ACROSS]);
        let y = F::load(&self.pixels.y[block / BLOCKS_ACROSS]);
        let [a, b, c] = &self.edges;
        let (at_a, at_b, at_c) = (a.at(x, y), b.at(x, y), c.at(x, y));
        let at_centre = self.nearness.at(x, y);
        let mut covered = Covered { block, x, y, inside: [F::zero(); N], nearness: [at_centre; N] };
        for sample in 0..N {
            covered.inside[sample] = a.thresholds[sample].le(at_a)
                & b.thresholds[sample].le(at_b)
                & c.thresholds[sample].le(at_c);
            if sample > 0 {
                covered.nearness[sample] = at_centre + self.nearness_steps[sample];
            }
        }
        Some(covered)
    }
}
