//! Glass, liquids and decals, blended in each pixel's own order of depth.
//!
//! The triangles of one surface are first merged into one layer for each block, so a surface is
//! shaded once for each pixel however finely it is cut, and shows no seams.

use super::Block;
use super::opaque::Visibility;
use super::shader::{Fragments, Shader};
use crate::geometry::{Plane, field, flag};
use crate::lighting::{Paint, Spot, Veil};
use crate::raster::{SAMPLES, Scan, TilePixels};
use crate::shadow::Reads;
use crate::simd::{Lanes, Row, V3, isolated, set_bits};
use crate::tiles::{BLOCKS, Tile};
use crate::{Channels, Surface};

/// The share of its depth by which a surface is brought forward, to show over an opaque one in its
/// own plane.
const COPLANAR_LIFT: f32 = 5e-5;
/// Metres by which a decal is brought forward as well.
const DECAL_LIFT: f32 = 3e-4;
/// Two fragments in one pixel belong to one surface if their depths differ by less than this many
/// pixels' widths, beyond what the surface's slope explains.
const SURFACE_DEPTH: f32 = 4.0;

/// A bit for each of the [`SAMPLES`]. Those that lie off the centre have the lowest three.
const SAMPLE_BITS: [u32; SAMPLES.len()] = [8, 1, 2, 4];
/// For each choice of those three: the sum of their x, the sum of their y, and their number.
const OFF_CENTRE_SUMS: [Row; 3] = {
    let (mut sums, mut at) = ([Row::ZERO; 3], 0);
    while at < 8 * SAMPLES.len() {
        let (sample, choice) = (at / 8, at % 8);
        if choice as u32 & SAMPLE_BITS[sample] != 0 {
            sums[0].0[choice] += SAMPLES[sample][0];
            sums[1].0[choice] += SAMPLES[sample][1];
            sums[2].0[choice] += 1.0;
        }
        at += 1;
    }
    sums
};

/// One side of one surface within a block. The rows are sums over the samples that it covers.
#[derive(Debug, Clone, Copy)]
struct Layer {
    count: Row,
    nearness: Row,
    normal: [Row; 3],
    /// One that shows in each pixel, if any does.
    triangles: Row,
    /// Integers: the [`SAMPLE_BITS`] of the samples that it covers.
    covered: Row,
    item: u32,
    back: bool,
}

/// A layer as the eye meets it, with means in place of its sums.
#[derive(Debug, Clone, Copy)]
struct Facet {
    nearness: Row,
    /// Of unit length.
    normal: [Row; 3],
    curvature: Row,
}

/// A shaded layer.
#[derive(Debug, Clone, Copy)]
struct Shaded {
    nearness: Row,
    added: [Row; 3],
    stopped: [Row; 3],
}

#[derive(Debug, Default)]
pub(super) struct Layers {
    of_block: [Vec<Layer>; BLOCKS],
    /// A bit for each block that has any.
    veiled: u32,
    /// For each of those, unit vectors from the eye.
    rays: [[Row; 3]; BLOCKS],
    /// One block's after another's.
    facets: Vec<Facet>,
    shaded: Vec<Shaded>,
}

/// How many times nearer than it is a surface is taken to be.
#[inline(always)]
fn lift<F: Lanes>(surface: Surface, nearness: F) -> F {
    nearness.affine(if surface == Surface::Decal { DECAL_LIFT } else { 0.0 }, 1.0 + COPLANAR_LIFT)
}

impl Layers {
    /// Gathers what is in front of the opaque surfaces, and enters solid items in depth and ids.
    #[inline(always)]
    pub fn rasterise<F: Lanes>(
        &mut self,
        pixels: &TilePixels,
        shader: &Shader,
        listed: &[u32],
        opaque: &Visibility,
        blocks: &mut [Block; BLOCKS],
    ) {
        let (triangles, tolerance) = (shader.triangles, SURFACE_DEPTH / shader.focal);
        for &triangle in listed {
            let (surface, normals) =
                (&triangles.surfaces[triangle as usize], &triangles.normals[triangle as usize]);
            let item = shader.item(surface.int(field::ITEM));
            let is_measured = item.solid && shader.frame.channels == Channels::All;
            let slope = surface.0[field::NEARNESS].abs() + surface.0[field::NEARNESS + 1].abs();
            for covered in Scan::<F, { SAMPLES.len() }>::new(pixels, triangles, triangle) {
                let lift = lift(item.material.surface, covered.nearness[0]);
                let mut bits = F::zero();
                for (sample, bit) in SAMPLE_BITS.into_iter().enumerate() {
                    let behind = opaque.nearness::<F>(covered.block, sample);
                    let in_front = behind.lt(covered.nearness[sample] * lift);
                    bits = bits | covered.inside[sample] & in_front & F::int(bit);
                }
                if bits.is_blank() {
                    continue;
                }

                if is_measured {
                    let block = &mut blocks[covered.block];
                    let nearest =
                        covered.inside[0] & F::load(&block.nearness).lt(covered.nearness[0]);
                    nearest.overwrite(&mut block.nearness, covered.nearness[0]);
                    nearest.overwrite(&mut block.ids, F::int(surface.int(field::ID)));
                }

                let [right, lower, others] = &OFF_CENTRE_SUMS;
                let count = bits.look_up(others) + bits.shift_right(3).to_float();
                let x = covered.x.mul_add(count, bits.look_up(right));
                let y = covered.y.mul_add(count, bits.look_up(lower));
                let (first, second) = (F::splat_fields(surface), F::splat_fields(normals));
                let fragment = Layer {
                    count: count.row(),
                    nearness: Plane::from_fields(&first, field::NEARNESS).sum(x, y, count).row(),
                    normal: [
                        Plane::from_fields(&first, field::NORMAL_X).sum(x, y, count).row(),
                        Plane::from_fields(&second, field::NORMAL_Y).sum(x, y, count).row(),
                        Plane::from_fields(&second, field::NORMAL_Z).sum(x, y, count).row(),
                    ],
                    triangles: F::int(triangle).row(),
                    covered: bits.row(),
                    item: surface.int(field::ITEM),
                    back: normals.int(field::FLAGS) & flag::BACK != 0,
                };
                fragment.join::<F>(&mut self.of_block[covered.block], tolerance, slope);
                self.veiled |= 1 << covered.block;
            }
        }
    }

    /// Lays the gathered layers over the blocks, and forgets them.
    #[inline(always)]
    pub fn composite<F: Lanes>(
        &mut self,
        tile: Tile,
        shader: &Shader,
        reads: &mut Reads<F>,
        blocks: &mut [Block; BLOCKS],
    ) {
        // Short loops over all layers keep the processor from waiting for each division.
        isolated!(F, self.find_facets::<F>(tile, shader));
        isolated!(F, self.shade(tile, shader, reads));
        let mut rest = &self.shaded[..];
        for index in set_bits(std::mem::take(&mut self.veiled)) {
            let (layers, block) = (&mut self.of_block[index], &mut blocks[index]);
            let shaded = rest.split_off(..layers.len()).unwrap_or_default();
            layers.clear();

            // Each layer's light is dimmed by all that are in front of it. That needs no sorting,
            // which would differ from lane to lane. Of two at one depth, the later is in front.
            let mut light = V3::<F>::load(&block.light);
            for layer in shaded {
                light = light - light * V3::load(&layer.stopped);
            }
            for (position, layer) in shaded.iter().enumerate() {
                let (nearness, mut added) = (F::load(&layer.nearness), V3::<F>::load(&layer.added));
                for earlier in &shaded[..position] {
                    added = added
                        - added
                            * V3::load(&earlier.stopped)
                                .masked(nearness.lt(F::load(&earlier.nearness)));
                }
                for later in &shaded[position + 1..] {
                    added = added
                        - added
                            * V3::load(&later.stopped)
                                .masked(nearness.le(F::load(&later.nearness)));
                }
                light = light + added;
            }
            block.light = light.rows();
        }
    }

    #[inline(always)]
    fn find_facets<F: Lanes>(&mut self, tile: Tile, shader: &Shader) {
        self.facets.clear();
        for block in set_bits(self.veiled) {
            let (x, y) = tile.block_pixels::<F>(block);
            self.rays[block] = shader.ray(x, y).normalized().rows();
            for layer in &self.of_block[block] {
                self.facets.push(layer.facet::<F>());
            }
        }
    }

    #[inline(always)]
    fn shade<F: Lanes>(&mut self, tile: Tile, shader: &Shader, reads: &mut Reads<F>) {
        self.shaded.clear();
        let mut facets = self.facets.iter();
        for block in set_bits(self.veiled) {
            let (pixels, ray) = (tile.block_pixels(block), V3::load(&self.rays[block]));
            for (layer, facet) in self.of_block[block].iter().zip(&mut facets) {
                self.shaded.push(layer.shade(facet, pixels, ray, shader, reads));
            }
        }
    }
}

impl Layer {
    /// Merges into the layer of the same surface, or becomes a new one. Their nearness may differ
    /// by the share `tolerance`, and by `slope`, which is how much this one's changes across a
    /// pixel.
    #[inline(always)]
    fn join<F: Lanes>(self, layers: &mut Vec<Self>, tolerance: f32, slope: f32) {
        let (count, nearness) = (F::load(&self.count), F::load(&self.nearness));
        for layer in layers.iter_mut().rev() {
            if layer.item != self.item {
                break;
            }
            let (covered, also) = (F::load(&layer.covered), F::load(&self.covered));
            if layer.back != self.back || !(covered & also).is_blank() {
                continue;
            }
            // The two mean nearnesses, each times both counts: zero where only one covers the
            // pixel.
            let (ours, theirs) =
                (nearness * F::load(&layer.count), F::load(&layer.nearness) * count);
            let allowed =
                (count * F::load(&layer.count)).mul_add(F::splat(slope), ours * tolerance);
            if (ours - theirs).abs().le(allowed).all() {
                F::load(&layer.count)
                    .lt(count)
                    .overwrite(&mut layer.triangles, F::load(&self.triangles));
                layer.count = (F::load(&layer.count) + count).row();
                layer.nearness = (F::load(&layer.nearness) + nearness).row();
                layer.normal = (V3::<F>::load(&layer.normal) + V3::load(&self.normal)).rows();
                layer.covered = (covered | also).row();
                return;
            }
        }
        layers.push(self);
    }

    #[inline(always)]
    fn facet<F: Lanes>(&self) -> Facet {
        let (nearness, normal) = (F::load(&self.nearness), V3::<F>::load(&self.normal));
        let length = normal.length();
        Facet {
            nearness: (nearness / F::load(&self.count)).row(),
            normal: normal.scaled(length.recip()).rows(),
            // Unit normals that point different ways add up to less.
            curvature: (length / nearness).affine(-4.0, 3.9).clamp(0.0, 0.7).row(),
        }
    }

    #[inline(always)]
    fn shade<F: Lanes>(
        &self,
        facet: &Facet,
        (x, y): (F, F),
        ray: V3<F>,
        shader: &Shader,
        reads: &mut Reads<F>,
    ) -> Shaded {
        let (item, frame) = (shader.item(self.item), shader.frame);
        let (surface, count) = (item.material.surface, F::load(&self.count));
        let (nearness, curvature) = (F::load(&facet.nearness), F::load(&facet.curvature));
        let normal = V3::load(&facet.normal);
        let mut spot = Spot { normal, ray, key_share: F::one(), sky_share: F::one() };
        if !matches!(surface, Surface::Glass { .. }) {
            let receivers = frame.shadows.key.place(
                shader.point(shader.ray(x, y), nearness),
                &frame.shadows.key.face(spot.normal),
                reads,
            );
            let (share, settled) = frame.shadows.key.glance(&receivers);
            spot.key_share =
                if settled { share } else { frame.shadows.key.filter::<F, false>(&receivers) };
        }
        let mut paint = Paint::from_fields(F::splat_fields(&frame.paints[self.item as usize]));
        let (color, alpha) =
            shader.texel(item, &Fragments { x, y, triangles: F::load(&self.triangles) });
        paint.color = paint.color * color;

        let veil = match surface {
            Surface::Glass { opacity } => {
                frame.lighting.glass(&paint, opacity.clamp(0.0, 1.0), curvature, &spot)
            }
            Surface::Liquid { opacity } => {
                frame.lighting.liquid(&paint, opacity.clamp(0.0, 1.0), curvature, &spot)
            }
            _ => Veil { added: frame.lighting.opaque(&paint, &spot), stopped: V3::grey(F::one()) },
        };
        let (weight, covered) = (alpha * count * (1.0 / SAMPLES.len() as f32), F::zero().lt(count));
        Shaded {
            nearness: (nearness * lift(surface, nearness)).row(),
            added: veil.added.scaled(weight).masked(covered).rows(),
            stopped: veil.stopped.scaled(weight).masked(covered).rows(),
        }
    }
}
