//! Finds the nearest opaque triangle at every sample of a tile, and only then shades it: once for
//! each pixel, and once more for each other triangle that shows in the pixel.

use super::Block;
use super::flat::{Expanse, Flats};
use super::shader::{Lookup, MAX_PATCHES, Patch, Shader};
use crate::geometry::{Bin, Plane, Triangles, field, flag};
use crate::raster::{SAMPLES, Scan, TilePixels, steps_to_samples};
use crate::shadow::Reads;
use crate::simd::{Lanes, Row, V3, set_bits};
use crate::tiles::{BLOCKS, Tile};

const SAMPLE_WEIGHT: f32 = 1.0 / SAMPLES.len() as f32;

/// A sample holds its triangle's number in this many bits. Those above are its *skin*: none for a
/// flat triangle, and the same for all the curved ones of an item.
const NUMBER_BITS: u32 = 26;
const NUMBER: u32 = (1 << NUMBER_BITS) - 1;
/// Samples of one skin whose depths are within this share of each other are shaded as one.
const SAME_SURFACE: f32 = 0.006;

/// A row for each of the [`SAMPLES`] of one block.
#[derive(Debug, Clone, Copy, Default)]
struct Nearest {
    nearness: [Row; SAMPLES.len()],
    triangles: [Row; SAMPLES.len()],
}

impl Nearest {
    /// Each sample's triangle, or an earlier sample's that will look the same.
    #[inline(always)]
    fn merged<F: Lanes>(&self) -> [F; SAMPLES.len()] {
        let mut merged = [F::zero(); SAMPLES.len()];
        for sample in 0..SAMPLES.len() {
            let (own, nearness) =
                (F::load(&self.triangles[sample]), F::load(&self.nearness[sample]));
            let skin = own.unless(F::int(NUMBER));
            let reach = (nearness * SAME_SURFACE).unless(skin.int_eq(F::zero()));
            merged[sample] = own & F::int(NUMBER);
            for earlier in (0..sample).rev() {
                let is_alike =
                    F::load(&self.triangles[earlier]).unless(F::int(NUMBER)).int_eq(skin)
                        & (F::load(&self.nearness[earlier]) - nearness).abs().lt(reach);
                merged[sample] = is_alike.select(merged[earlier], merged[sample]);
            }
        }
        merged
    }
}

/// What a sample of this triangle holds.
#[inline(always)]
fn with_skin<F: Lanes>(triangles: &Triangles, triangle: u32) -> F {
    let is_flat = triangles.normals[triangle as usize].int(field::FLAGS) & flag::FLAT != 0;
    let skin =
        triangles.surfaces[triangle as usize].int(field::ITEM) % (u32::MAX >> NUMBER_BITS) + 1;
    F::int(triangle | if is_flat { 0 } else { skin << NUMBER_BITS })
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
    /// A bit for each block in which more than the backdrop may show.
    contested: u32,
    flats: Flats,
    /// One for the centres of each block that is not flat, and then one for every eight extras.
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
            contested: 0,
            flats: Flats::default(),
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
        let backdrop = F::splat_fields(&triangles.surfaces[bin.backdrop as usize]);
        let backdrop = Plane::from_fields(&backdrop, field::NEARNESS);
        let steps = steps_to_samples::<F, { SAMPLES.len() }>(&backdrop);
        let behind = with_skin::<F>(triangles, bin.backdrop).row();
        for (block, nearest) in self.nearest.iter_mut().enumerate() {
            let (x, y) = pixels.of_block(block);
            for (nearness, step) in nearest.nearness.iter_mut().zip(steps) {
                *nearness = (backdrop.at(x, y) + step).row();
            }
            nearest.triangles.fill(behind);
        }
        self.contested = 0;
        for &triangle in &bin.opaque {
            let surface = &triangles.surfaces[triangle as usize];
            if triangle == bin.backdrop || bin.hides(pixels.tile, surface) {
                continue;
            }
            let scan = Scan::<F, { SAMPLES.len() }>::new(pixels, triangles, triangle);
            let own = with_skin(triangles, triangle);
            self.contested |= scan.blocks();
            for covered in scan {
                let nearest = &mut self.nearest[covered.block];
                for sample in 0..SAMPLES.len() {
                    let old = F::load(&nearest.nearness[sample]);
                    let new = covered.nearness[sample] & covered.inside[sample];
                    old.lt(new).overwrite(&mut nearest.triangles[sample], own);
                    nearest.nearness[sample] = new.max(old).row();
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
        for (block, nearest) in blocks.iter_mut().zip(&self.nearest) {
            block.nearness = nearest.nearness[0];
        }
        let rest = self.shade_flats(tile, shader, &mut reads[0], blocks);
        if rest != 0 {
            self.shade_any(rest, tile, shader, reads, blocks);
        }
    }

    /// Returns a bit for each block that is left.
    #[inline(always)]
    fn shade_flats<F: Lanes>(
        &mut self,
        tile: Tile,
        shader: &Shader,
        reads: &mut Reads<F>,
        blocks: &mut [Block; BLOCKS],
    ) -> u32 {
        let mut firsts = [Row::ZERO; BLOCKS / 8];
        for (block, nearest) in self.nearest.iter().enumerate() {
            firsts[block / 8].0[block % 8] = nearest.triangles[0].0[0];
        }
        let mut mixed = 0;
        for block in set_bits(self.contested) {
            let [a, b, c, d] = &self.nearest[block % BLOCKS].triangles;
            let first = F::int(a.int(0));
            let alike = F::load(a).int_eq(first)
                & F::load(b).int_eq(first)
                & F::load(c).int_eq(first)
                & F::load(d).int_eq(first);
            mixed |= u32::from(!alike.all()) << block;
        }

        let (mut waiting, mut rest) = (!mixed, mixed);
        while let Some(block) = set_bits(waiting).next() {
            let triangle = firsts[block / 8 % firsts.len()].int(block % 8);
            let mut own = 0;
            for (eight, firsts) in firsts.iter().enumerate() {
                own |= F::load(firsts).int_eq(F::int(triangle)).bitmask() << (8 * eight);
            }
            own &= waiting;
            waiting &= !own;
            match Expanse::new(shader, tile, triangle & NUMBER, own) {
                Some(expanse) => self.flats.shade(&expanse, reads, blocks),
                None => rest |= own,
            }
        }
        rest
    }

    /// `chosen` has a bit for each block to shade.
    #[inline(always)]
    fn shade_any<F: Lanes>(
        &mut self,
        chosen: u32,
        tile: Tile,
        shader: &Shader,
        reads: &mut [Reads<F>],
        blocks: &mut [Block; BLOCKS],
    ) {
        let centres = chosen.count_ones() as usize;
        self.extras.clear();
        for (place, block) in set_bits(chosen).enumerate() {
            let (x, y) = tile.block_pixels::<F>(block);
            let (pixels, triangles) = ([x.row(), y.row()], self.nearest[block].merged::<F>());
            let patch = &mut self.patches[place];
            ([patch.x, patch.y], patch.triangles) = (pixels, triangles[0].row());
            self.centre_weights[block] = self.queue_extras(block, pixels, triangles, centres).row();
        }
        let patches = &mut self.patches[..centres + self.extras.len().div_ceil(8)];
        if let (Some(last), used @ 1..) = (patches.last_mut(), self.extras.len() % 8) {
            for row in [&mut last.x, &mut last.y, &mut last.triangles] {
                let padding = row.0[0];
                row.0[used..].fill(padding);
            }
        }

        shader.shade(patches, &mut self.lookups, reads);

        for (block, patch) in set_bits(chosen).zip(&*patches) {
            let light = V3::load(&patch.light).scaled(F::load(&self.centre_weights[block]));
            (blocks[block].light, blocks[block].ids) = (light.rows(), patch.ids);
        }
        for (extras, patch) in self.extras.chunks(8).zip(&patches[centres..]) {
            for (lane, Extra { pixel, weight }) in extras.iter().enumerate().take(8) {
                for (sum, light) in blocks[pixel / 8 % BLOCKS].light.iter_mut().zip(&patch.light) {
                    sum.0[pixel % 8] += weight * light.0[lane];
                }
            }
        }
    }

    /// Returns the share of each pixel that is left to the triangle at its centre. The extras'
    /// patches begin at `first`.
    #[inline(always)]
    fn queue_extras<F: Lanes>(
        &mut self,
        block: usize,
        [x, y]: [Row; 2],
        [a, b, c, d]: [F; 4],
        first: usize,
    ) -> F {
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
        let triangles = [a.row(), b.row(), c.row(), d.row()];
        for bit in set_bits(!repeats) {
            let (sample, lane) = (bit / 8, bit % 8);
            let (patch, slot) =
                (&mut self.patches[first + self.extras.len() / 8], self.extras.len() % 8);
            patch.x.0[slot] = x.0[lane] + SAMPLES[sample][0];
            patch.y.0[slot] = y.0[lane] + SAMPLES[sample][1];
            patch.triangles.0[slot] = triangles[sample].0[lane];
            self.extras.push(Extra { pixel: 8 * block + lane, weight: weights[sample].0[lane] });
        }
        each + (ab & each) + (ac & each) + (ad & each)
    }
}
