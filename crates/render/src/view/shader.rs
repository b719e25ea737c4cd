//! From a pixel and a triangle to a point in the world, its paint and its light.

use glamx::{DVec2, DVec3, Vec3};

use super::Frame;
use crate::geometry::{Plane, Triangles, field};
use crate::lighting::{Paint, Spot};
use crate::raster::SAMPLES;
use crate::shadow::{Reads, Receivers};
use crate::simd::{Lanes, Row, V3, isolated};
use crate::texture::Footprint;
use crate::tiles::BLOCKS;
use crate::{Camera, Item, tone};

/// Enough for every sample of a tile.
pub(super) const MAX_PATCHES: usize = BLOCKS * SAMPLES.len();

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
    /// The texture's colour, until the last step makes it the light that reaches the eye.
    pub light: [Row; 3],
    items: Row,
    /// In the world frame.
    normal: [Row; 3],
    ray: [Row; 3],
    receivers: Receivers,
    key_share: Row,
    /// A bit for each lane.
    textured: u32,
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
    /// Each step runs over all patches before the next begins: short loops let the processor work on
    /// several patches at once, where one long one would leave it waiting for each division.
    #[inline(always)]
    pub fn shade<F: Lanes>(&self, patches: &mut [Patch], reads: &mut Reads<F>) {
        isolated!(F, self.locate(patches, reads));
        isolated!(F, self.apply_textures::<F>(patches));
        isolated!(F, self.cast_shadows::<F>(patches));
        isolated!(F, self.light::<F>(patches));
    }

    #[inline(always)]
    fn locate<F: Lanes>(&self, patches: &mut [Patch], reads: &mut Reads<F>) {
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
            patch.receivers = self.frame.shadows.place(point, normal, reads);
            (patch.normal, patch.ray) = (normal.rows(), ray.normalized().rows());
            (patch.items, patch.ids) = (surface[field::ITEM].row(), surface[field::ID].row());
            patch.textured = normals[field::TEXTURED].bitmask();
        }
    }

    #[inline(always)]
    fn apply_textures<F: Lanes>(&self, patches: &mut [Patch]) {
        for patch in patches {
            let (mut color, mut lanes) = (V3::grey(F::one()), patch.textured);
            while lanes != 0 {
                let item = patch.items.int(lanes.trailing_zeros() as usize % 8);
                let of_item = F::load(&patch.items).int_eq(F::int(item));
                color =
                    V3::select(of_item, self.texel(self.item(item), &patch.fragments()).0, color);
                lanes &= !of_item.bitmask();
            }
            patch.light = color.rows();
        }
    }

    #[inline(always)]
    fn cast_shadows<F: Lanes>(&self, patches: &mut [Patch]) {
        // Listed without a branch, which the processor would often guess wrongly.
        let (mut unsettled, mut count) = ([0; MAX_PATCHES], 0);
        for (index, patch) in (0u8..).zip(patches.iter_mut()) {
            let (share, settled) = self.frame.shadows.glance::<F>(&patch.receivers);
            patch.key_share = share.row();
            unsettled[count % MAX_PATCHES] = index;
            count += usize::from(!settled);
        }
        for &index in &unsettled[..count] {
            let patch = &mut patches[usize::from(index)];
            patch.key_share = self.frame.shadows.filter::<F, true>(&patch.receivers).row();
        }
    }

    #[inline(always)]
    fn light<F: Lanes>(&self, patches: &mut [Patch]) {
        for patch in patches {
            let mut paint = Paint::from_fields(fetch(self.frame.paints, F::load(&patch.items)));
            paint.color = paint.color * V3::load(&patch.light);
            let spot = Spot {
                normal: V3::load(&patch.normal),
                ray: V3::load(&patch.ray),
                key_share: F::load(&patch.key_share),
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
            Some(texture) => texture
                .sample(&self.footprint(fragments, &fragments.fetch(&self.triangles.surfaces))),
            None => (V3::grey(F::one()), F::one()),
        }
    }

    #[inline(always)]
    fn footprint<F: Lanes>(&self, fragments: &Fragments<F>, surface: &[F; 8]) -> Footprint<F> {
        // At the pixel's centre, so that two triangles in one pixel show the same texels and leave no seam.
        let (x, y) = ((fragments.x + 0.5).floor(), (fragments.y + 0.5).floor());
        let nearness = Plane::from_fields(surface, field::NEARNESS);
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
