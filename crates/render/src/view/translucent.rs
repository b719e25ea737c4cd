//! Glass, liquids and decals, blended in each pixel's own order of depth.
//!
//! The triangles of one surface are first merged into one layer for each block, so a surface is
//! shaded once for each pixel however finely it is cut, and shows no seams.

use super::Block;
use super::opaque::Visibility;
use super::shader::{Fragments, Shader};
use crate::Surface;
use crate::geometry::{Plane, field};
use crate::lighting::{Paint, Spot, Veil};
use crate::raster::{SAMPLES, Scan, TilePixels};
use crate::shadow::Reads;
use crate::simd::{Lanes, Row, V3};
use crate::tiles::{BLOCKS, Tile};

/// The share of its depth by which a surface is brought forward, to show over an opaque one in its
/// own plane.
const COPLANAR_LIFT: f32 = 5e-5;
/// Metres by which a decal is brought forward as well.
const DECAL_LIFT: f32 = 3e-4;
/// Two fragments in one pixel belong to one surface if their depths differ by less than this many
/// pixels' widths, beyond what the surface's slope explains.
const SURFACE_DEPTH: f32 = 4.0;

/// One side of one surface within a block. The rows are sums over the samples that it covers.
#[derive(Debug, Clone, Copy)]
struct Layer {
    count: Row,
    nearness: Row,
    normal: [Row; 3],
    /// One that shows in each pixel, if any does.
    triangles: Row,
    /// A byte for each of the [`SAMPLES`], with a bit for each lane.
    covered: u32,
    item: u32,
    back: bool,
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
            let solid = F::mask(item.solid);
            let slope = surface.0[field::NEARNESS].abs() + surface.0[field::NEARNESS + 1].abs();
            for covered in Scan::<F, { SAMPLES.len() }>::new(
                pixels,
                &triangles.outlines[triangle as usize],
                surface,
            ) {
                let lift = lift(item.material.surface, covered.nearness[0]);
                let (mut bits, mut count, mut x, mut y) = (0, F::zero(), F::zero(), F::zero());
                for (sample, [right, lower]) in SAMPLES.into_iter().enumerate() {
                    let in_front = opaque
                        .nearness::<F>(covered.block, sample)
                        .lt(covered.nearness[sample] * lift);
                    let seen = covered.inside[sample] & in_front;
                    bits |= seen.bitmask() << (8 * sample);
                    count = count + (seen & F::one());
                    (x, y) = (x + (seen & F::splat(right)), y + (seen & F::splat(lower)));
                }
                if bits == 0 {
                    continue;
                }

                let block = &mut blocks[covered.block];
                let nearest =
                    solid & covered.inside[0] & F::load(&block.nearness).lt(covered.nearness[0]);
                block.nearness =
                    nearest.select(covered.nearness[0], F::load(&block.nearness)).row();
                block.ids =
                    nearest.select(F::int(surface.int(field::ID)), F::load(&block.ids)).row();

                let (x, y) = (covered.x.mul_add(count, x), covered.y.mul_add(count, y));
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
                    covered: bits,
                    item: surface.int(field::ITEM),
                    back: normals.int(field::BACK) != 0,
                };
                fragment.join::<F>(&mut self.of_block[covered.block], tolerance, slope);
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
        for (index, (layers, block)) in self.of_block.iter_mut().zip(blocks).enumerate() {
            self.shaded.clear();
            for layer in layers.iter() {
                self.shaded.push(layer.shade(tile.block_pixels(index), shader, reads));
            }
            layers.clear();

            // Each layer's light is dimmed by all that are in front of it. That needs no sorting,
            // which would differ from lane to lane. Of two at one depth, the later is in front.
            let mut light = V3::<F>::load(&block.light);
            for layer in &self.shaded {
                light = light - light * V3::load(&layer.stopped);
            }
            for (position, layer) in self.shaded.iter().enumerate() {
                let (nearness, mut added) = (F::load(&layer.nearness), V3::<F>::load(&layer.added));
                for earlier in &self.shaded[..position] {
                    added = added
                        - added
                            * V3::load(&earlier.stopped)
                                .masked(nearness.lt(F::load(&earlier.nearness)));
                }
                for later in &self.shaded[position + 1..] {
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
            if layer.back != self.back || layer.covered & self.covered != 0 {
                continue;
            }
            // The two mean nearnesses, each times both counts: zero where only one covers the
            // pixel.
            let (ours, theirs) =
                (nearness * F::load(&layer.count), F::load(&layer.nearness) * count);
            let allowed =
                (count * F::load(&layer.count)).mul_add(F::splat(slope), ours * tolerance);
            if (ours - theirs).abs().le(allowed).all() {
                layer.triangles = F::load(&layer.count)
                    .lt(count)
                    .select(F::load(&self.triangles), F::load(&layer.triangles))
                    .row();
                layer.count = (F::load(&layer.count) + count).row();
                layer.nearness = (F::load(&layer.nearness) + nearness).row();
                layer.normal = (V3::<F>::load(&layer.normal) + V3::load(&self.normal)).rows();
                layer.covered |= self.covered;
                return;
            }
        }
        layers.push(self);
    }

    #[inline(always)]
    fn shade<F: Lanes>(&self, (x, y): (F, F), shader: &Shader, reads: &mut Reads<F>) -> Shaded {
        let (item, frame) = (shader.item(self.item), shader.frame);
        let surface = item.material.surface;
        let (count, normal) = (F::load(&self.count), V3::<F>::load(&self.normal));
        let (nearness, length) = (F::load(&self.nearness) / count, normal.length());
        // Unit normals that point different ways add up to less.
        let curvature = (length / F::load(&self.nearness)).affine(-4.0, 3.9).clamp(0.0, 0.7);

        let ray = shader.ray(x, y);
        let mut spot = Spot {
            normal: normal.scaled(length.recip()),
            ray: ray.normalized(),
            key_share: F::one(),
            sky_share: F::one(),
        };
        if !matches!(surface, Surface::Glass { .. }) {
            let receivers =
                frame.shadows.key.place(shader.point(ray, nearness), spot.normal, reads);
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
