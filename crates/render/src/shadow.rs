//! The key light's view of the scene, which all cameras share.
//!
//! A texel is a float: the height, towards the light, of the highest opaque surface. Its lowest byte
//! is replaced by how much light reaches that surface through the glass and liquid above it.

use glamx::{DMat4, DVec3, Vec3, Vec4};

use crate::damage::Damage;
use crate::geometry::{Bin, Draw, Geometry, Projection, Triangles, field};
use crate::raster::{Scan, TilePixels};
use crate::simd::{Instructions, Kernel, Lanes, Row, V3, isolated};
use crate::tiles::{BLOCK_WIDTH, BLOCKS, Tile, TileRect, TileSet};
use crate::{Item, Light, Quality, Scene, Surface};

/// Heights run from 1 to 2 over this many shadow radii, so that all have the same precision.
const HEIGHT_SPAN: f64 = 8.0;
/// Texels by which a lit point is moved along its normal, and then towards the light, to clear its own surface.
const NORMAL_OFFSET: f32 = 0.4;
const HEIGHT_OFFSET: f32 = 0.3;

#[derive(Debug)]
pub(crate) struct ShadowMap {
    /// Texels along a side: whole tiles.
    side: usize,
    /// Where 4×4 filters are centred around a point, in texels.
    filters: &'static [[f32; 2]],
    texels: Vec<u32>,
    /// `None` while shadows are off.
    projection: Option<Projection>,
    /// Rows of the map from a world point to texel x, texel y and height.
    rows: [Vec4; 3],
    /// The directions in which those three grow. Zero while shadows are off: nothing then faces the map.
    axes: [Vec3; 3],
    damage: Damage,
    /// The tiles whose texels differ from the last frame's.
    pub changed: TileSet,
}

impl ShadowMap {
    pub fn new(quality: Quality) -> Self {
        let (side, filters): (_, &[_]) = match quality {
            Quality::Standard => (512, &[[0.0, 0.0]]),
            Quality::Fine => (1280, &[[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]]),
        };
        Self {
            side,
            filters,
            texels: Vec::new(),
            projection: None,
            rows: [Vec4::ZERO; 3],
            axes: [Vec3::ZERO; 3],
            damage: Damage::default(),
            changed: TileSet::default(),
        }
    }

    pub fn update(
        &mut self,
        instructions: Instructions,
        geometry: &mut Geometry,
        scene: &Scene,
        changed: &[bool],
    ) {
        self.changed.reset([self.side; 2], false);
        let before =
            std::mem::replace(&mut self.projection, project_along_key(&scene.light, self.side));
        self.axes = [Vec3::ZERO; 3];
        let Some(projection) = self.projection else { return };
        self.rows = [0, 1, 3].map(|row| projection.image_from_world.row(row).as_vec4());
        self.axes = self.rows.map(|row| row.truncate().normalize_or_zero());
        self.texels.resize(self.side * self.side, 0);

        let casts = |item: &Item| item.casts_shadow && item.material.surface != Surface::Decal;
        self.damage.assess(
            &projection,
            &scene.items,
            (before == self.projection).then_some(changed),
            casts,
        );
        let stale = &self.damage.stale;
        geometry.triangles.clear(stale);
        for (index, item) in
            scene.items.iter().enumerate().filter(|(index, _)| self.damage.involves(*index))
        {
            geometry
                .add::<false>(instructions, &Draw { item, index, projection: &projection, stale });
        }
        instructions.run(DrawTiles {
            map: self,
            triangles: &geometry.triangles,
            items: &scene.items,
        });
    }

    /// The share of the key light that reaches points with these unit normals.
    /// Glass and liquid dim it only for `opaque` points: the map does not say which others they are above.
    #[inline(always)]
    pub fn light_at<F: Lanes>(
        &self,
        point: V3<F>,
        normal: V3<F>,
        opaque: bool,
        reads: &mut Reads<F>,
    ) -> F {
        isolated!(F, self.look_up(point, normal, opaque, reads))
    }

    #[inline(always)]
    fn look_up<F: Lanes>(
        &self,
        point: V3<F>,
        normal: V3<F>,
        opaque: bool,
        reads: &mut Reads<F>,
    ) -> F {
        let [across, down, up] = self.axes;
        let normal = V3::new(normal.along(across), normal.along(down), normal.along(up));
        let x = normal.x.mul_add(F::splat(NORMAL_OFFSET), point.mapped(self.rows[0]));
        let y = normal.y.mul_add(F::splat(NORMAL_OFFSET), point.mapped(self.rows[1]));
        let (first, last) =
            (F::splat(Reads::<F>::REACH), F::splat(self.side as f32 - 1.0 - Reads::<F>::REACH));
        let within = first.le(x) & first.le(y) & x.le(last) & y.le(last) & F::zero().lt(normal.z);
        if !within.any() {
            return F::one();
        }
        reads.include(within, x, y);

        // Each texel is compared with the height that the point's own plane has there.
        let texel_height = (2.0 / HEIGHT_SPAN) as f32 / self.side as f32;
        let per_tilt = F::splat(-texel_height) / normal.z.max(F::splat(0.15));
        let slope = [normal.x * per_tilt, normal.y * per_tilt];
        let clearance =
            (normal.z.complement() * per_tilt).mul_add(F::splat(-0.6), F::splat(2f32.powi(-15)));
        let lift = normal.z.affine(NORMAL_OFFSET * texel_height, HEIGHT_OFFSET * texel_height);
        let height = point.mapped(self.rows[2]).clamp(1.0, 2.0) + clearance + lift;

        let undimmed = F::int(if opaque { 0 } else { 0xff });
        let mut light = F::zero();
        for &[right, lower] in self.filters {
            let height =
                slope[0].mul_add(F::splat(right), slope[1].mul_add(F::splat(lower), height));
            light = light + self.filter(x + right, y + lower, height, slope, undimmed);
        }
        within.select(light * (1.0 / (255.0 * 16.0 * self.filters.len() as f32)), F::one())
    }

    /// The light bytes of the 4×4 texels around (`x`, `y`) that are not above the plane, under a tent of weight 16.
    #[inline(always)]
    fn filter<F: Lanes>(&self, x: F, y: F, height: F, slope: [F; 2], undimmed: F) -> F {
        let (left, top) = (x.floor() - 1.0, y.floor() - 1.0);
        let (across, down) = (tent(x - left), tent(y - top));
        let mut row_height = slope[0].mul_add(left - x, slope[1].mul_add(top - y, height));
        let mut row_start = top.mul_add(F::splat(self.side as f32), left).to_int();
        let mut light = F::zero();
        for row_weight in down {
            let texels = F::quads(&self.texels, row_start);
            let (mut row_light, mut height) = (F::zero(), row_height);
            for column in 0..4 {
                let passed = (texels[column] | undimmed) & F::int(0xff) & texels[column].le(height);
                row_light = passed.to_float().mul_add(across[column], row_light);
                height = height + slope[0];
            }
            light = row_light.mul_add(row_weight, light);
            row_height = row_height + slope[1];
            row_start = row_start.int_add(F::int(self.side as u32));
        }
        light
    }
}

/// The weights of four texels for a point from 1 to 2 texels past the first.
#[inline(always)]
fn tent<F: Lanes>(past_first: F) -> [F; 4] {
    [F::splat(2.0) - past_first, F::splat(3.0) - past_first, past_first, past_first - 1.0]
}

/// Depth is 1 everywhere, and nearness is height.
fn project_along_key(light: &Light, side: usize) -> Option<Projection> {
    let up = light.key_direction.try_normalize().filter(|_| light.shadow_radius > 0.0)?;
    let across = DVec3::X.reject_from_normalized(up).normalize_or(DVec3::Y);
    let row = |axis: DVec3, at_center: f64| axis.extend(at_center - axis.dot(light.shadow_center));
    let (middle, per_metre) = (0.5 * side as f64, 0.5 * side as f64 / light.shadow_radius);
    let rows = DMat4::from_cols(
        row(across * per_metre, middle),
        row(across.cross(up) * per_metre, middle),
        row(DVec3::ZERO, 1.0),
        row(up / (HEIGHT_SPAN * light.shadow_radius), 1.5),
    );
    Some(Projection {
        image_from_world: rows.transpose(),
        near: 0.0,
        size: [side; 2],
        sample_reach: 1e-3,
    })
}

/// The rectangle of the map that was read for one tile of a view.
pub(crate) struct Reads<F> {
    low: [F; 2],
    high: [F; 2],
}

impl<F: Lanes> Reads<F> {
    /// Texels from a point to the furthest that is read for it.
    const REACH: f32 = 3.0;

    #[inline(always)]
    pub fn none() -> Self {
        Self { low: [F::splat(f32::MAX); 2], high: [F::zero(); 2] }
    }

    #[inline(always)]
    fn include(&mut self, mask: F, x: F, y: F) {
        self.low = [
            mask.select(x.min(self.low[0]), self.low[0]),
            mask.select(y.min(self.low[1]), self.low[1]),
        ];
        self.high = [(x & mask).max(self.high[0]), (y & mask).max(self.high[1])];
    }

    #[inline(always)]
    pub fn tiles(&self) -> TileRect {
        let least =
            |lanes: Row| (lanes.0.into_iter().fold(f32::MAX, f32::min) - Self::REACH) as usize;
        let most = |lanes: Row| (lanes.0.into_iter().fold(0.0, f32::max) + Self::REACH) as usize;
        let low = [least(self.low[0].row()), least(self.low[1].row())];
        let high = [most(self.high[0].row()), most(self.high[1].row())];
        if low[0] <= high[0] { TileRect::around(low, high) } else { TileRect::default() }
    }
}

struct DrawTiles<'a> {
    map: &'a mut ShadowMap,
    triangles: &'a Triangles,
    items: &'a [Item],
}

impl Kernel for DrawTiles<'_> {
    #[inline(always)]
    fn run<F: Lanes>(self) {
        let Self { map, triangles, items } = self;
        for (index, tile) in map.damage.stale.iter() {
            let texels = draw_tile::<F>(tile, &triangles.bins[index], triangles, items);
            let mut differs = false;
            for (block, texels) in texels.iter().enumerate() {
                let (x, y) = tile.block_origin(block);
                for (row, new) in
                    texels.row().0.map(f32::to_bits).as_chunks::<BLOCK_WIDTH>().0.iter().enumerate()
                {
                    let old = &mut map.texels[(y + row) * map.side + x..][..BLOCK_WIDTH];
                    differs |= old != new;
                    old.copy_from_slice(new);
                }
            }
            if differs {
                map.changed.insert(index);
            }
        }
    }
}

#[inline(always)]
fn draw_tile<F: Lanes>(
    tile: Tile,
    bin: &Bin,
    triangles: &Triangles,
    items: &[Item],
) -> [F; BLOCKS] {
    let pixels = TilePixels::new::<F>(tile);
    let mut heights = [F::zero(); BLOCKS];
    for &triangle in &bin.opaque {
        let (outline, surface) =
            (&triangles.outlines[triangle as usize], &triangles.surfaces[triangle as usize]);
        for covered in Scan::<F, 1>::new(&pixels, outline, surface) {
            heights[covered.block] =
                (covered.nearness[0] & covered.inside[0]).max(heights[covered.block]);
        }
    }
    let mut light = [F::splat(255.0); BLOCKS];
    for &triangle in &bin.translucent {
        let (outline, surface) =
            (&triangles.outlines[triangle as usize], &triangles.surfaces[triangle as usize]);
        let stopped =
            F::splat(light_stopped(items[surface.int(field::ITEM) as usize - 1].material.surface));
        for covered in Scan::<F, 1>::new(&pixels, outline, surface) {
            let above = covered.inside[0] & heights[covered.block].lt(covered.nearness[0]);
            light[covered.block] = light[covered.block] * (stopped & above).complement();
        }
    }
    for (height, light) in heights.iter_mut().zip(&light) {
        *height = height.clamp(1.0, 2.0).unless(F::int(0xff)) | light.to_int();
    }
    heights
}

/// The share of the key light that one wall of glass, or a body of liquid, stops or bends away.
fn light_stopped(surface: Surface) -> f32 {
    match surface {
        Surface::Glass { opacity } | Surface::Liquid { opacity } => {
            0.2 + 0.7 * opacity.clamp(0.0, 1.0)
        }
        Surface::Opaque | Surface::Unlit | Surface::Decal => 1.0,
    }
}
