//! Shades the blocks of a tile that show nothing but one flat triangle.
//!
//! Most of a picture is bench, wall and lid. What is the same all over such a triangle is worked out
//! once for the tile, and the size of texel once for each block.

use super::Block;
use super::shader::{Fragments, Shader};
use crate::geometry::{Plane, field, flag};
use crate::lighting::{Paint, Spot};
use crate::shadow::{Reads, Receivers};
use crate::simd::{Lanes, Row, V3, isolated, set_bits};
use crate::texture::{Tap, TexelSum};
use crate::tiles::{BLOCKS, Tile};
use crate::{Texture, tone};

/// Fewer blocks than this are quicker shaded like any others.
const FEWEST_BLOCKS: u32 = 3;

/// Room to work in.
#[derive(Debug, Default)]
pub(super) struct Flats {
    /// With the block that each is for.
    taps: Vec<(usize, Tap)>,
    texels: [TexelSum; BLOCKS],
    receivers: [Receivers; BLOCKS],
    key_shares: [Row; BLOCKS],
}

/// Blocks that show one flat triangle.
pub(super) struct Expanse<'a> {
    shader: &'a Shader<'a>,
    tile: Tile,
    triangle: usize,
    /// A bit for each.
    blocks: u32,
}

impl<'a> Expanse<'a> {
    /// None if they need, or are better off with, the shading of any other block.
    #[inline(always)]
    pub fn new(shader: &'a Shader<'a>, tile: Tile, triangle: u32, blocks: u32) -> Option<Self> {
        let triangle = triangle as usize;
        let is_flat = shader.triangles.normals[triangle].int(field::FLAGS) & flag::FLAT != 0;
        (is_flat && blocks.count_ones() >= FEWEST_BLOCKS && shader.frame.shadows.sky.is_empty())
            .then_some(Self { shader, tile, triangle, blocks })
    }

    #[inline(always)]
    fn surface<F: Lanes>(&self) -> [F; 8] {
        F::splat_fields(&self.shader.triangles.surfaces[self.triangle])
    }

    #[inline(always)]
    fn item(&self) -> u32 {
        self.shader.triangles.surfaces[self.triangle].int(field::ITEM)
    }

    #[inline(always)]
    fn normal<F: Lanes>(&self) -> V3<F> {
        let (x, y) = self.tile.block_pixels::<F>(self.blocks.trailing_zeros() as usize);
        let normals = F::splat_fields(&self.shader.triangles.normals[self.triangle]);
        V3::new(
            Plane::from_fields(&self.surface(), field::NORMAL_X).at(x, y),
            Plane::from_fields(&normals, field::NORMAL_Y).at(x, y),
            Plane::from_fields(&normals, field::NORMAL_Z).at(x, y),
        )
        .normalized()
    }
}

impl Flats {
    /// Fills in the blocks' light and ids.
    #[inline(always)]
    pub fn shade<F: Lanes>(
        &mut self,
        expanse: &Expanse,
        reads: &mut Reads<F>,
        blocks: &mut [Block; BLOCKS],
    ) {
        let Expanse { shader, .. } = expanse;
        let paint =
            Paint::from_fields(F::splat_fields(&shader.frame.paints[expanse.item() as usize]));
        let ids = expanse.surface::<F>()[field::ID].row();
        let texture = shader.item(expanse.item()).material.texture.as_deref();
        if let Some(texture) = texture {
            isolated!(F, self.plan_taps::<F>(expanse, texture));
            isolated!(F, self.read_texels::<F>(texture));
        }
        for block in set_bits(expanse.blocks) {
            let texel = match texture {
                Some(_) => self.texels[block % BLOCKS].resolve().0,
                None => V3::grey(F::one()),
            };
            (blocks[block % BLOCKS].light, blocks[block % BLOCKS].ids) =
                ((paint.color * texel).rows(), ids);
        }
        if paint.unlit.any() {
            for block in set_bits(expanse.blocks) {
                let light = &mut blocks[block % BLOCKS].light;
                *light = tone::light_shown_as(V3::<F>::load(light)).rows();
            }
        } else {
            isolated!(F, self.cast_shadow(expanse, reads));
            isolated!(F, self.light(expanse, paint, blocks));
        }
    }

    #[inline(always)]
    fn plan_taps<F: Lanes>(&mut self, expanse: &Expanse, texture: &Texture) {
        let Expanse { shader, tile, triangle, blocks } = *expanse;
        let nearness = Plane::from_fields(&expanse.surface::<F>(), field::NEARNESS);
        let planes = F::splat_fields(&shader.triangles.uvs[triangle]);
        let (u, v) = (Plane::from_fields(&planes, field::U), Plane::from_fields(&planes, field::V));
        self.taps.clear();
        for eight in (0..BLOCKS / 8).filter(|eight| blocks >> (8 * eight) & 0xff != 0) {
            let (x, y) = tile.block_middles::<F>(eight);
            let middles = Fragments { x, y, triangles: F::int(triangle as u32) };
            let filters = texture.filters(&shader.footprint(&middles)).stored();
            for lane in set_bits(blocks >> (8 * eight) & 0xff) {
                let block = (8 * eight + lane) % BLOCKS;
                let (x, y) = tile.block_pixels::<F>(block);
                let depth = nearness.at(x, y).recip();
                let uv = [u.at(x, y) * depth, v.at(x, y) * depth];
                let (first, second) = texture.taps_alike(&filters, lane % 8, uv);
                self.texels[block] = TexelSum::default();
                texture.expect::<F>(&first);
                self.taps.push((block, first));
                if let Some(second) = second {
                    texture.expect::<F>(&second);
                    self.taps.push((block, second));
                }
            }
        }
    }

    #[inline(always)]
    fn read_texels<F: Lanes>(&mut self, texture: &Texture) {
        for (block, tap) in &self.taps {
            texture.add_tap::<F>(tap, &mut self.texels[block % BLOCKS]);
        }
    }

    #[inline(always)]
    fn cast_shadow<F: Lanes>(&mut self, expanse: &Expanse, reads: &mut Reads<F>) {
        let Expanse { shader, tile, blocks, .. } = *expanse;
        let map = &shader.frame.shadows.key;
        let nearness = Plane::from_fields(&expanse.surface::<F>(), field::NEARNESS);
        let facing = map.face(expanse.normal::<F>());

        let (x, y) = tile.corners::<F>();
        let corners = shader.point(shader.ray(x, y), nearness.at(x, y));
        if F::zero().lt(nearness.at(x, y)).all() && map.is_lit_between(corners, &facing, reads) {
            self.key_shares.fill(Row([1.0; 8]));
            return;
        }
        for block in set_bits(blocks) {
            let (x, y) = tile.block_pixels::<F>(block);
            let point = shader.point(shader.ray(x, y), nearness.at(x, y));
            self.receivers[block % BLOCKS] = map.place(point, &facing, reads);
        }
        let mut unsettled = 0;
        for block in set_bits(blocks) {
            let (share, settled) = map.glance::<F>(&self.receivers[block % BLOCKS]);
            self.key_shares[block % BLOCKS] = share.row();
            unsettled |= u32::from(!settled) << block;
        }
        for block in set_bits(unsettled) {
            self.key_shares[block % BLOCKS] =
                map.filter::<F, true>(&self.receivers[block % BLOCKS]).row();
        }
    }

    /// The blocks come with their colours in place of their light.
    #[inline(always)]
    fn light<F: Lanes>(&self, expanse: &Expanse, paint: Paint<F>, blocks: &mut [Block; BLOCKS]) {
        let Expanse { shader, tile, .. } = *expanse;
        let lighting = &shader.frame.lighting;
        let normal = expanse.normal::<F>();
        let mut spot = Spot { normal, ray: normal, key_share: F::zero(), sky_share: F::one() };
        if paint.is_matte() {
            let shade = lighting.irradiance(&spot);
            let sun = lighting.irradiance(&Spot { key_share: F::one(), ..spot }) - shade;
            for block in set_bits(expanse.blocks) {
                let irradiance = shade.plus(sun, F::load(&self.key_shares[block % BLOCKS]));
                let light = &mut blocks[block % BLOCKS].light;
                *light = (V3::load(light) * irradiance).clamp(0.0, tone::WHITE).rows();
            }
            return;
        }
        let mut paint = paint;
        for block in set_bits(expanse.blocks) {
            let (x, y) = tile.block_pixels::<F>(block);
            spot.ray = shader.ray(x, y).normalized();
            spot.key_share = F::load(&self.key_shares[block % BLOCKS]);
            let light = &mut blocks[block % BLOCKS].light;
            paint.color = V3::load(light);
            *light = lighting.opaque(&paint, &spot).rows();
        }
    }
}
