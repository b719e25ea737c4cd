//! From a pixel and a triangle to a point in the world, its paint and its light.

use glamx::{DVec2, DVec3, Vec3};

use super::Frame;
use crate::geometry::{Plane, Triangles, field};
use crate::lighting::{Paint, Spot};
use crate::shadow::Reads;
use crate::simd::{Lanes, Row, V3, isolated};
use crate::texture::Footprint;
use crate::{Camera, Item, tone};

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

    /// The light from opaque triangles or the background, and their items' ids.
    #[inline(always)]
    pub fn opaque<F: Lanes>(&self, fragments: &Fragments<F>, reads: &mut Reads<F>) -> (V3<F>, F) {
        isolated!(F, self.shade_opaque(fragments, reads))
    }

    #[inline(always)]
    fn shade_opaque<F: Lanes>(&self, fragments: &Fragments<F>, reads: &mut Reads<F>) -> (V3<F>, F) {
        let Fragments { x, y, .. } = *fragments;
        let surface = fragments.fetch(&self.triangles.surfaces);
        let (items, ids) = (surface[field::ITEM], surface[field::ID]);
        let mut paint = Paint::from_fields(fetch(self.frame.paints, items));

        let mut untextured = paint.textured.bitmask();
        while untextured != 0 {
            let item = items.row().int(untextured.trailing_zeros() as usize % 8);
            let of_item = items.int_eq(F::int(item));
            if let Some(texture) = &self.item(item).material.texture {
                let (color, _) = texture.sample(&self.footprint(fragments, &surface));
                paint.color = V3::select(of_item, paint.color * color, paint.color);
            }
            untextured &= !of_item.bitmask();
        }
        if paint.unlit.all() {
            return (paint.color, ids);
        }

        let normals = fragments.fetch(&self.triangles.normals);
        let normal = V3::new(
            Plane::from_fields(&surface, field::NORMAL_X).at(x, y),
            Plane::from_fields(&normals, field::NORMAL_Y).at(x, y),
            Plane::from_fields(&normals, field::NORMAL_Z).at(x, y),
        )
        .normalized();
        let ray = self.ray(x, y);
        let point = self.point(ray, Plane::from_fields(&surface, field::NEARNESS).at(x, y));
        let key_share = self.frame.shadows.light_at(point, normal, true, reads);
        // Light beyond white would spread over the whole of a pixel that it only touches.
        let lit = self
            .frame
            .lighting
            .opaque(&paint, &Spot { normal, ray, key_share })
            .clamp(0.0, tone::WHITE);
        (V3::select(paint.unlit, paint.color, lit), ids)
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
        let Fragments { x, y, .. } = *fragments;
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
