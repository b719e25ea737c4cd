//! From a pixel and a triangle to a point in the world, its paint and its light.

use glamx::{DVec2, DVec3, Vec3};

use super::Frame;
use crate::geometry::{Plane, Triangles, field};
use crate::lighting::{Paint, Spot};
use crate::raster::SAMPLES;
use crate::shadow::{Reads, Receivers, SKY_MAPS, ShadowMap};
use crate::simd::{Lanes, Row, V3, isolated};
use crate::texture::{Footprint, Tap, TexelSum};
use crate::tiles::BLOCKS;
use crate::{Camera, Item, tone};

/// Enough for every sample of a tile.
pub(super) const MAX_PATCHES: usize = BLOCKS * SAMPLES.len();

/// The share of the ambient light that comes from the direction of one sky map, if that is faced.
const SKY_MAP_SHARE: f32 = 1.4 / SKY_MAPS as f32;

pub(super) struct Shader<'a> {
    pub frame: &'a Frame<'a>,
    pub triangles: &'a Triangles,
    /// The greater focal length, in pixels.
    pub focal: f32,
    eye: Vec3,
    /// The world ray through pixel (0, 0) that reaches a depth of 1, and its change for each pixel.
    ray_at_origin: Vec3,
    ray_per_x: Vec3,
    ray_per_y: Vec3,
}

/// Eight points of the image, and the triangle at each.
#[derive(Clone, Copy)]
pub(super) struct Fragments<F> {
    pub x: F,
    pub y: F,
    pub triangles: F,
}

/// [`Fragments`] of opaque triangles, and what shading finds out about them.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Patch {
    pub x: Row,
    pub y: Row,
    pub triangles: Row,
    pub ids: Row,
    /// Linear red, green and blue.
    pub light: [Row; 3],
    items: Row,
    /// In the world frame.
    point: [Row; 3],
    normal: [Row; 3],
    ray: [Row; 3],
    /// On the shadow map that is being read, and the share of that map's light that they get.
    receivers: Receivers,
    share: Row,
    key_share: Row,
    sky_share: Row,
    /// A mask.
    textured: Row,
    texels: TexelSum,
}

/// A read of an item's texture that a patch is waiting for.
#[derive(Debug)]
pub(super) struct Lookup {
    tap: Tap,
    patch: usize,
    item: u32,
}

impl Patch {
    #[inline(always)]
    fn fragments<F: Lanes>(&self) -> Fragments<F> {
        Fragments { x: F::load(&self.x), y: F::load(&self.y), triangles: F::load(&self.triangles) }
    }
}

impl<F: Lanes> Fragments<F> {
    /// The fields of each lane's record.
    #[inline(always)]
    fn fetch(&self, records: &[Row]) -> [F; 8] {
        fetch(records, self.triangles)
    }
}

#[inline(always)]
fn fetch<F: Lanes>(records: &[Row], indices: F) -> [F; 8] {
    let row = indices.row();
    if indices.int_eq(F::int(row.int(0))).all() {
        F::splat_fields(&records[row.int(0) as usize])
    } else {
        F::gather_fields(records, &row)
    }
}

impl<'a> Shader<'a> {
    pub fn new(frame: &'a Frame<'a>, camera: &Camera, triangles: &'a Triangles) -> Self {
        let pose = camera.world_from_camera;
        Self {
            frame,
            triangles,
            focal: camera.focal.max_element() as f32,
            eye: pose.translation.as_vec3(),
            ray_at_origin: (camera.unproject(DVec2::ZERO, 1.0) - pose.translation).as_vec3(),
            ray_per_x: (pose.rotation * DVec3::X / camera.focal.x).as_vec3(),
            ray_per_y: (pose.rotation * DVec3::Y / camera.focal.y).as_vec3(),
        }
    }

    /// By the number in a triangle's record, which must not be the background's.
    #[inline(always)]
    pub fn item(&self, number: u32) -> &'a Item {
        &self.frame.items[number as usize - 1]
    }

    #[inline(always)]
    pub fn ray<F: Lanes>(&self, x: F, y: F) -> V3<F> {
        V3::splat(self.ray_at_origin)
            .plus(V3::splat(self.ray_per_x), x)
            .plus(V3::splat(self.ray_per_y), y)
    }

    #[inline(always)]
    pub fn point<F: Lanes>(&self, ray: V3<F>, nearness: F) -> V3<F> {
        V3::splat(self.eye).plus(ray, nearness.recip())
    }

    /// Fills in the light and the ids of opaque triangles, or of the background.
    ///
    /// Each step runs over all patches before the next begins: short loops let the processor work
    /// on several patches at once, where one long one would leave it waiting for each division and
    /// texel.
    #[inline(always)]
    pub fn shade<F: Lanes>(
        &self,
        patches: &mut [Patch],
        lookups: &mut Vec<Lookup>,
        reads: &mut [Reads<F>],
    ) {
        isolated!(F, self.locate::<F>(patches));
        isolated!(F, self.plan_lookups::<F>(patches, lookups));
        isolated!(F, self.look_up::<F>(patches, lookups));
        self.cast_shadows(patches, reads);
        isolated!(F, self.light::<F>(patches));
    }

    #[inline(always)]
    fn locate<F: Lanes>(&self, patches: &mut [Patch]) {
        for patch in patches {
            let fragments @ Fragments { x, y, .. } = patch.fragments::<F>();
            let (surface, normals) = (
                fragments.fetch(&self.triangles.surfaces),
                fragments.fetch(&self.triangles.normals),
            );
            let normal = V3::new(
                Plane::from_fields(&surface, field::NORMAL_X).at(x, y),
                Plane::from_fields(&normals, field::NORMAL_Y).at(x, y),
                Plane::from_fields(&normals, field::NORMAL_Z).at(x, y),
            );
            let (normal, ray) = (normal.normalized(), self.ray(x, y));
            let point = self.point(ray, Plane::from_fields(&surface, field::NEARNESS).at(x, y));
            patch.point = point.rows();
            (patch.normal, patch.ray) = (normal.rows(), ray.normalized().rows());
            (patch.items, patch.ids) = (surface[field::ITEM].row(), surface[field::ID].row());
            patch.textured = normals[field::TEXTURED].row();
        }
    }

    #[inline(always)]
    fn plan_lookups<F: Lanes>(&self, patches: &mut [Patch], lookups: &mut Vec<Lookup>) {
        for (index, patch) in patches.iter_mut().enumerate() {
            let mut lanes = F::load(&patch.textured).bitmask();
            if lanes == 0 {
                continue;
            }
            let footprint = self.footprint(&patch.fragments::<F>());
            patch.texels = TexelSum::default();
            while lanes != 0 {
                let item = patch.items.int(lanes.trailing_zeros() as usize % 8);
                let of_item = F::load(&patch.items).int_eq(F::int(item));
                lanes &= !of_item.bitmask();
                if let Some(texture) = &self.item(item).material.texture {
                    let (tap, second) = texture.taps(&footprint, of_item);
                    lookups.push(Lookup { tap, patch: index, item });
                    if let Some(tap) = second {
                        lookups.push(Lookup { tap, patch: index, item });
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn look_up<F: Lanes>(&self, patches: &mut [Patch], lookups: &mut Vec<Lookup>) {
        for Lookup { tap, patch, item } in lookups.iter() {
            if let Some(texture) = &self.item(*item).material.texture {
                texture.add_tap::<F>(tap, &mut patches[*patch].texels);
            }
        }
        lookups.clear();
    }

    #[inline(always)]
    fn cast_shadows<F: Lanes>(&self, patches: &mut [Patch], reads: &mut [Reads<F>]) {
        for (place, (map, reads)) in self.frame.shadows.maps().zip(reads).enumerate() {
            isolated!(F, read_map(map, patches, reads));
            for patch in patches.iter_mut() {
                if place == 0 {
                    (patch.key_share, patch.sky_share) = (patch.share, Row([1.0; 8]));
                } else {
                    let hidden = F::load(&patch.share).complement()
                        * map.facing::<F>(V3::load(&patch.normal));
                    patch.sky_share = (F::load(&patch.sky_share) - hidden * SKY_MAP_SHARE).row();
                }
            }
        }
    }

    #[inline(always)]
    fn light<F: Lanes>(&self, patches: &mut [Patch]) {
        for patch in patches {
            let mut paint = Paint::from_fields(fetch(self.frame.paints, F::load(&patch.items)));
            paint.color = V3::select(
                F::load(&patch.textured),
                paint.color * patch.texels.resolve().0,
                paint.color,
            );
            let spot = Spot {
                normal: V3::load(&patch.normal),
                ray: V3::load(&patch.ray),
                key_share: F::load(&patch.key_share),
                sky_share: F::load(&patch.sky_share),
            };
            let mut light = self.frame.lighting.opaque(&paint, &spot);
            if paint.unlit.any() {
                light = V3::select(paint.unlit, tone::light_shown_as(paint.color), light);
            }
            patch.light = light.rows();
        }
    }

    /// The colour and the alpha of an item's texture; white and 1 if it has none.
    #[inline(always)]
    pub fn texel<F: Lanes>(&self, item: &Item, fragments: &Fragments<F>) -> (V3<F>, F) {
        match &item.material.texture {
            Some(texture) => texture.sample(&self.footprint(fragments)),
            None => (V3::grey(F::one()), F::one()),
        }
    }

    #[inline(always)]
    pub fn footprint<F: Lanes>(&self, fragments: &Fragments<F>) -> Footprint<F> {
        // At the pixel's centre, so that two triangles in one pixel show the same texels and leave
        // no seam.
        let (x, y) = ((fragments.x + 0.5).floor(), (fragments.y + 0.5).floor());
        let nearness =
            Plane::from_fields(&fragments.fetch(&self.triangles.surfaces), field::NEARNESS);
        let depth = nearness.at(x, y).recip();
        let planes = fragments.fetch(&self.triangles.uvs);
        let mut footprint = Footprint { uv: [x; 2], per_x: [x; 2], per_y: [x; 2] };
        for (axis, first) in [(0, field::U), (1, field::V)] {
            let plane = Plane::from_fields(&planes, first);
            let value = plane.at(x, y) * depth;
            footprint.uv[axis] = value;
            footprint.per_x[axis] = (plane.per_x - value * nearness.per_x) * depth;
            footprint.per_y[axis] = (plane.per_y - value * nearness.per_y) * depth;
        }
        footprint
    }
}

/// Sets each patch's share of a map's light.
#[inline(always)]
fn read_map<F: Lanes>(map: &ShadowMap, patches: &mut [Patch], reads: &mut Reads<F>) {
    for patch in patches.iter_mut() {
        patch.receivers =
            map.place(V3::load(&patch.point), &map.face(V3::load(&patch.normal)), reads);
    }
    // Listed without a branch, which the processor would often guess wrongly.
    let (mut unsettled, mut count) = ([0; MAX_PATCHES], 0);
    for (index, patch) in (0u8..).zip(patches.iter_mut()) {
        let (share, settled) = map.glance::<F>(&patch.receivers);
        patch.share = share.row();
        unsettled[count % MAX_PATCHES] = index;
        count += usize::from(!settled);
    }
    for &index in &unsettled[..count] {
        let patch = &mut patches[usize::from(index)];
        patch.share = map.filter::<F, true>(&patch.receivers).row();
    }
}
