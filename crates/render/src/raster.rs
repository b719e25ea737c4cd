//! Which samples of a tile a triangle covers.
//!
//! An edge is measured from its midpoint, so the two triangles that share it get exactly opposite
//! values at every sample, and none falls between them.

use crate::geometry::{Plane, Triangles, field};
use crate::simd::{Lanes, Row};
use crate::tiles::{
    BLOCK_HEIGHT, BLOCK_WIDTH, BLOCKS, BLOCKS_ACROSS, BLOCKS_DOWN, LANE_X, LANE_Y, Tile, unpack,
};

/// Where a pixel is sampled, from its centre. The first sample gives depth and ids; the others
/// surround it evenly, no two in one row or column.
pub(crate) const SAMPLES: [[f32; 2]; 4] = [[0.0, 0.0], [0.39, 0.12], [-0.28, 0.27], [-0.11, -0.39]];
pub(crate) const SAMPLE_REACH: f32 = 0.4;

/// Moves samples off the round coordinates where an edge may lie exactly, and both its sides claim
/// them.
const TIE_BREAK: [f32; 2] = [1.37e-5, 0.71e-5];

/// One side of a triangle, as a value that is greater inside: its change for each pixel along x and
/// along y, the point where it is zero, and for each of the [`SAMPLES`] the value at a pixel's
/// centre from which that sample is inside.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Edge(Row);

impl Edge {
    /// Of eight triangles, whose corners run clockwise.
    #[inline(always)]
    pub fn between<F: Lanes>(from: [F; 2], to: [F; 2]) -> [Self; 8] {
        let (per_x, per_y) = (from[1] - to[1], to[0] - from[0]);
        let mut fields = [per_x; 8];
        fields[1..4].copy_from_slice(&[per_y, (from[0] + to[0]) * 0.5, (from[1] + to[1]) * 0.5]);
        for (threshold, [x, y]) in fields[4..].iter_mut().zip(SAMPLES) {
            *threshold = per_x.mul_add(F::splat(TIE_BREAK[0] - x), per_y * (TIE_BREAK[1] - y));
        }
        F::records(fields).map(Self)
    }

    #[inline(always)]
    pub fn at<F: Lanes>(&self, x: F, y: F) -> F {
        let [per_x, per_y, middle_x, middle_y, ..] = self.0.0;
        (x - middle_x).mul_add(F::splat(per_x), (y - middle_y) * per_y)
    }

    /// The most that it changes within a rectangle of this size, from the middle.
    #[inline(always)]
    pub fn spread(&self, width: usize, height: usize) -> f32 {
        self.0.0[0].abs() * (0.5 * width as f32) + self.0.0[1].abs() * (0.5 * height as f32)
    }

    #[inline(always)]
    fn threshold<F: Lanes>(&self, sample: usize) -> F {
        F::splat(self.0.0[4 + sample])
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

    #[inline(always)]
    pub fn of_block<F: Lanes>(&self, block: usize) -> (F, F) {
        (F::load(&self.x[block % BLOCKS_ACROSS]), F::load(&self.y[block / BLOCKS_ACROSS]))
    }

    /// A bit for each block that the rectangle around a triangle touches.
    #[inline(always)]
    fn blocks_under(&self, packed: [u32; 2]) -> u32 {
        const _: () = assert!(BLOCKS == 32);
        const FIRST_COLUMN: u32 = u32::MAX / ((1 << BLOCKS_ACROSS) - 1);
        let [low, high] = unpack(packed);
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

/// How a quantity changes from a pixel's centre to each of the first `N` [`SAMPLES`].
#[inline(always)]
pub(crate) fn steps_to_samples<F: Lanes, const N: usize>(plane: &Plane<F>) -> [F; N] {
    let mut steps = [F::zero(); N];
    for (step, [x, y]) in steps.iter_mut().zip(SAMPLES) {
        *step = plane.per_x.mul_add(F::splat(x), plane.per_y * y);
    }
    steps
}

/// The blocks of one tile that a triangle may cover.
pub(crate) struct Scan<'a, F, const N: usize> {
    pixels: &'a TilePixels,
    remaining: u32,
    edges: &'a [Edge; 3],
    nearness: Plane<F>,
    /// From a pixel's centre to each sample.
    nearness_steps: [F; N],
}

impl<'a, F: Lanes, const N: usize> Scan<'a, F, N> {
    #[inline(always)]
    pub fn new(pixels: &'a TilePixels, triangles: &'a Triangles, triangle: u32) -> Self {
        let triangle = triangle as usize;
        let (edges, surface) = (&triangles.edges[triangle], &triangles.surfaces[triangle]);
        let nearness = Plane::from_fields(&F::splat_fields(surface), field::NEARNESS);
        let nearness_steps = steps_to_samples(&nearness);
        let mut remaining = pixels.blocks_under(triangles.pixels[triangle]);
        if remaining.count_ones() > 4 {
            remaining &= Self::blocks_within(edges, pixels.tile);
        }
        Self { pixels, remaining, edges, nearness, nearness_steps }
    }

    /// A bit for each that has yet to come.
    #[inline(always)]
    pub fn blocks(&self) -> u32 {
        self.remaining
    }

    /// A bit for each block that is not wholly beyond an edge. Here a lane stands for a block.
    #[inline(always)]
    fn blocks_within([a, b, c]: &[Edge; 3], tile: Tile) -> u32 {
        let (x, y) = tile.block_middles::<F>(0);
        let (mut best, mut falls) = ([x; 3], [x; 3]);
        for (at, edge) in [a, b, c].into_iter().enumerate() {
            best[at] = edge.at(x, y) + edge.spread(BLOCK_WIDTH, BLOCK_HEIGHT);
            falls[at] = F::splat(edge.0.0[1] * (2 * BLOCK_HEIGHT) as f32);
        }
        let mut beyond = 0;
        for eight in 0..BLOCKS / 8 {
            beyond |= best[0].min(best[1]).min(best[2]).lt(F::zero()).bitmask() << (8 * eight);
            best = [best[0] + falls[0], best[1] + falls[1], best[2] + falls[2]];
        }
        !beyond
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
        let (x, y) = self.pixels.of_block(block);
        let [a, b, c] = self.edges;
        let (at_a, at_b, at_c) = (a.at(x, y), b.at(x, y), c.at(x, y));
        let at_centre = self.nearness.at(x, y);
        let mut covered = Covered { block, x, y, inside: [F::zero(); N], nearness: [at_centre; N] };
        for sample in 0..N {
            covered.inside[sample] = a.threshold::<F>(sample).le(at_a)
                & b.threshold::<F>(sample).le(at_b)
                & c.threshold::<F>(sample).le(at_c);
            if sample > 0 {
                covered.nearness[sample] = at_centre + self.nearness_steps[sample];
            }
        }
        Some(covered)
    }
}
