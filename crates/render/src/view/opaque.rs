//! Finds the nearest opaque triangle at every sample of a tile, and only then shades it: once for
//! each pixel, and once more for each other triangle that shows in the pixel.

use super::Block;
use super::shader::{Fragments, Shader};
use crate::geometry::Triangles;
use crate::raster::{SAMPLES, Scan, TilePixels};
use crate::shadow::Reads;
use crate::simd::{Lanes, Row, set_lanes};
use crate::tiles::{BLOCKS, Tile};

const SAMPLE_WEIGHT: f32 = 1.0 / SAMPLES.len() as f32;

/// A row for each of the [`SAMPLES`] of one block.
#[derive(Debug, Clone, Copy, Default)]
struct Nearest {
    nearness: [Row; SAMPLES.len()],
    triangles: [Row; SAMPLES.len()],
}

/// Up to eight fragments of triangles that miss their pixel's centre.
#[derive(Debug, Clone, Copy, Default)]
struct Extras {
    x: Row,
    y: Row,
    triangles: Row,
    /// The share of its pixel that each covers.
    weights: Row,
    /// Block times eight, plus lane.
    pixels: [u16; 8],
}

#[derive(Debug)]
pub(super) struct Visibility {
    nearest: [Nearest; BLOCKS],
    extras: Vec<Extras>,
    extra_count: usize,
}

impl Default for Visibility {
    fn default() -> Self {
        let extras = vec![Extras::default(); BLOCKS * (SAMPLES.len() - 1)];
        Self { nearest: [Nearest::default(); BLOCKS], extras, extra_count: 0 }
    }
}

impl Visibility {
    #[inline(always)]
    pub fn nearness<F: Lanes>(&self, block: usize, sample: usize) -> F {
        F::load(&self.nearest[block].nearness[sample])
    }

    #[inline(always)]
    pub fn rasterise<F: Lanes>(
        &mut self,
        pixels: &TilePixels,
        triangles: &Triangles,
        listed: &[u32],
    ) {
        self.nearest.fill(Nearest::default());
        for &triangle in listed {
            let (outline, surface) =
                (&triangles.outlines[triangle as usize], &triangles.surfaces[triangle as usize]);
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
        reads: &mut Reads<F>,
        blocks: &mut [Block; BLOCKS],
    ) {
        self.extra_count = 0;
        for (index, block) in blocks.iter_mut().enumerate() {
            let (x, y) = tile.block_pixels(index);
            let centres = Fragments { x, y, triangles: F::load(&self.nearest[index].triangles[0]) };
            let weight = self.queue_extras(index, &centres);
            let (light, ids) = shader.opaque(&centres, reads);
            *block = Block {
                light: light.scaled(weight).rows(),
                nearness: self.nearest[index].nearness[0],
                ids: ids.row(),
            };
        }

        for first in (0..self.extra_count).step_by(8) {
            let (extras, count) = (&mut self.extras[first / 8], (self.extra_count - first).min(8));
            for row in [&mut extras.x, &mut extras.y, &mut extras.triangles] {
                let padding = row.0[0];
                row.0[count..].fill(padding);
            }
            let fragments = Fragments {
                x: F::load(&extras.x),
                y: F::load(&extras.y),
                triangles: F::load(&extras.triangles),
            };
            let light = shader.opaque(&fragments, reads).0.scaled(F::load(&extras.weights)).rows();
            for (lane, &pixel) in extras.pixels[..count].iter().enumerate() {
                for (sum, light) in
                    blocks[usize::from(pixel) / 8 % BLOCKS].light.iter_mut().zip(&light)
                {
                    sum.0[usize::from(pixel) % 8] += light.0[lane];
                }
            }
        }
    }

    /// Returns the share of each pixel that is left to the triangle at its centre.
    #[inline(always)]
    fn queue_extras<F: Lanes>(&mut self, block: usize, centres: &Fragments<F>) -> F {
        let triangles = &self.nearest[block].triangles;
        let (a, b, c, d) = (
            centres.triangles,
            F::load(&triangles[1]),
            F::load(&triangles[2]),
            F::load(&triangles[3]),
        );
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
        let (x, y) = (centres.x.row(), centres.y.row());
        for sample in 1..SAMPLES.len() {
            for lane in set_lanes(!repeats >> (8 * sample) & 0xff) {
                let (extras, slot) = (&mut self.extras[self.extra_count / 8], self.extra_count % 8);
                extras.x.0[slot] = x.0[lane] + SAMPLES[sample][0];
                extras.y.0[slot] = y.0[lane] + SAMPLES[sample][1];
                extras.triangles.0[slot] = triangles[sample].0[lane];
                extras.weights.0[slot] = weights[sample].0[lane];
                extras.pixels[slot] = (8 * block + lane) as u16;
                self.extra_count += 1;
            }
        }
        each + (ab & each) + (ac & each) + (ad & each)
    }
}
