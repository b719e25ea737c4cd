//! Finds the nearest opaque triangle at every sample of a tile, and only then shades it: once for
//! each pixel, and once more for each other triangle that shows in the pixel.

use super::Block;
use super::shader::{Lookup, MAX_PATCHES, Patch, Shader};
use crate::geometry::{Bin, Triangles};
use crate::raster::{SAMPLES, Scan, TilePixels};
use crate::shadow::Reads;
use crate::simd::{Lanes, Row, V3, set_bits};
use crate::tiles::{BLOCKS, Tile};

const SAMPLE_WEIGHT: f32 = 1.0 / SAMPLES.len() as f32;

/// A row for each of the [`SAMPLES`] of one block.
#[derive(Debug, Clone, Copy, Default)]
struct Nearest {
    nearness: [Row; SAMPLES.len()],
    triangles: [Row; SAMPLES.len()],
}

/// A triangle that shows in a pixel but misses its centre.
#[derive(Debug, Clone, Copy)]
struct Extra {
    /// Block times eight, plus lane.
    pixel: usize,
    /// The share of the pixel that it covers.
    weight: f32,
}

#[derive(Debug)]
pub(super) struct Visibility {
    nearest: [Nearest; BLOCKS],
    /// One for the centres of each block, and then one for every eight extras.
    patches: Vec<Patch>,
    /// The share of each pixel that the triangle at its centre covers.
    centre_weights: [Row; BLOCKS],
    extras: Vec<Extra>,
    lookups: Vec<Lookup>,
}

impl Default for Visibility {
    fn default() -> Self {
        Self {
            nearest: [Nearest::default(); BLOCKS],
            patches: vec![Patch::default(); MAX_PATCHES],
            centre_weights: [Row::ZERO; BLOCKS],
            extras: Vec::new(),
            lookups: Vec::new(),
        }
    }
}

impl Visibility {
    #[inline(always)]
    pub fn nearness<F: Lanes>(&self, block: usize, sample: usize) -> F {
        F::load(&self.nearest[block].nearness[sample])
    }

    #[inline(always)]
    pub fn rasterise<F: Lanes>(&mut self, pixels: &TilePixels, triangles: &Triangles, bin: &Bin) {
        self.nearest.fill(Nearest::default());
        for &triangle in &bin.opaque {
            let (outline, surface) =
                (&triangles.outlines[triangle as usize], &triangles.surfaces[triangle as usize]);
            if bin.hides(pixels.tile, surface) {
                continue;
            }
            for covered in Scan::<F, { SAMPLES.len() }>::new(pixels, outline, surface) {
                let nearest = &mut self.nearest[covered.block];
                for sample in 0..SAMPLES.len() {
                    let old = F::load(&nearest.nearness[sample]);
                    let new = covered.nearness[sample] & covered.inside[sample];
                    let winner =
                        old.lt(new).select(F::int(triangle), F::load(&nearest.triangles[sample]));
                    nearest.nearness[sample] = new.max(old).row();
                    nearest.triangles[sample] = winner.row();
                }
            }
        }
    }

    #[inline(always)]
    pub fn shade<F: Lanes>(
        &mut self,
        tile: Tile,
        shader: &Shader,
        reads: &mut [Reads<F>],
        blocks: &mut [Block; BLOCKS],
    ) {
        self.extras.clear();
        for index in 0..BLOCKS {
            let (x, y) = tile.block_pixels::<F>(index);
            let patch = &mut self.patches[index];
            (patch.x, patch.y, patch.triangles) =
                (x.row(), y.row(), self.nearest[index].triangles[0]);
            self.centre_weights[index] = self.queue_extras::<F>(index).row();
        }
        let patches = &mut self.patches[..BLOCKS + self.extras.len().div_ceil(8)];
        if let (Some(last), used @ 1..) = (patches.last_mut(), self.extras.len() % 8) {
            for row in [&mut last.x, &mut last.y, &mut last.triangles] {
                let padding = row.0[0];
                row.0[used..].fill(padding);
            }
        }

        shader.shade(patches, &mut self.lookups, reads);

        for (index, block) in blocks.iter_mut().enumerate() {
            let light =
                V3::load(&patches[index].light).scaled(F::load(&self.centre_weights[index]));
            *block = Block {
                light: light.rows(),
                nearness: self.nearest[index].nearness[0],
                ids: patches[index].ids,
            };
        }
        for (extras, patch) in self.extras.chunks(8).zip(&patches[BLOCKS..]) {
            for (lane, Extra { pixel, weight }) in extras.iter().enumerate().take(8) {
                for (sum, light) in blocks[pixel / 8 % BLOCKS].light.iter_mut().zip(&patch.light) {
                    sum.0[pixel % 8] += weight * light.0[lane];
                }
            }
        }
    }

    /// Returns the share of each pixel that is left to the triangle at its centre.
    #[inline(always)]
    fn queue_extras<F: Lanes>(&mut self, block: usize) -> F {
        let triangles @ [a, b, c, d] = &self.nearest[block].triangles;
        let (a, b, c, d) = (F::load(a), F::load(b), F::load(c), F::load(d));
        let (ab, ac, ad) = (a.int_eq(b), a.int_eq(c), a.int_eq(d));
        if (ab & ac & ad).all() {
            return F::one();
        }
        let (bc, bd, cd) = (b.int_eq(c), b.int_eq(d), c.int_eq(d));
        let each = F::splat(SAMPLE_WEIGHT);
        let weights = [
            Row::ZERO,
            (each + (bc & each) + (bd & each)).row(),
            (each + (cd & each)).row(),
            each.row(),
        ];
        let repeats =
            0xff | ab.bitmask() << 8 | (ac | bc).bitmask() << 16 | (ad | bd | cd).bitmask() << 24;
        let (x, y) = (self.patches[block].x, self.patches[block].y);
        for bit in set_bits(!repeats) {
            let (sample, lane) = (bit / 8, bit % 8);
            let (patch, slot) =
                (&mut self.patches[BLOCKS + self.extras.len() / 8], self.extras.len() % 8);
            patch.x.0[slot] = x.0[lane] + SAMPLES[sample][0];
            patch.y.0[slot] = y.0[lane] + SAMPLES[sample][1];
            patch.triangles.0[slot] = triangles[sample].0[lane];
            self.extras.push(Extra { pixel: 8 * block + lane, weight: weights[sample].0[lane] });
        }
        each + (ab & each) + (ac & each) + (ad & each)
    }
}
