//! Where the world, and one item, fall in an image.

use glamx::{DMat3, DMat4, DVec2, DVec3, DVec4, Vec3, Vec4};

use crate::tiles::TileRect;
use crate::{Camera, Item, Mesh, raster};

/// Pixels around the image within which triangles need no cutting. More would cost precision.
const GUARD_BAND: f64 = 512.0;
/// The four sides of the guard band, the near plane, and an item's own.
pub(super) const MAX_CLIP_PLANES: usize = 6;

/// A map from the world to an image, with or without perspective.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Projection {
    /// Takes a world point to its pixel's x and y times its depth, its depth, and its nearness
    /// times its depth. Nearness is linear across a triangle's image, and greater for what is in
    /// front.
    pub image_from_world: DMat4,
    /// The least depth that is drawn.
    pub near: f64,
    /// Pixels across and down.
    pub size: [usize; 2],
    /// How far from a pixel's centre, along either axis, its samples lie.
    pub sample_reach: f32,
    /// Metres by which a mesh's stand-in may stray, for each unit of depth.
    pub tolerance: f64,
}

impl Projection {
    /// Nearness is one over depth. `tolerance` is in pixels.
    pub fn of_camera(camera: &Camera, tolerance: f64) -> Self {
        let Camera { focal, principal, .. } = camera;
        let intrinsics =
            DMat3::from_cols(DVec3::X * focal.x, DVec3::Y * focal.y, principal.extend(1.0));
        Self {
            image_from_world: DMat4::from_mat3(intrinsics)
                * camera.world_from_camera.inverse().to_mat4(),
            near: camera.near.max(1e-4),
            size: [camera.width as usize, camera.height as usize],
            sample_reach: raster::SAMPLE_REACH,
            tolerance: tolerance / focal.abs().max_element(),
        }
    }

    /// What is drawn, and `margin` pixels around it, lies on the positive side of each.
    fn bounding_planes(&self, margin: f64) -> [DVec4; 5] {
        let [width, height] = self.size.map(|side| side as f64);
        [
            DVec4::new(1.0, 0.0, margin, 0.0),
            DVec4::new(0.0, 1.0, margin, 0.0),
            DVec4::new(-1.0, 0.0, width + margin, 0.0),
            DVec4::new(0.0, -1.0, height + margin, 0.0),
            DVec4::Z,
        ]
    }
}

/// One item under one projection.
pub(crate) struct Placement<'a> {
    projection: &'a Projection,
    item: &'a Item,
    world_from_mesh: DMat4,
    image_from_mesh: DMat4,
}

impl<'a> Placement<'a> {
    pub fn new(projection: &'a Projection, item: &'a Item) -> Self {
        let pose = item.world_from_mesh;
        let world_from_mesh =
            DMat4::from_scale_rotation_translation(item.scale, pose.rotation, pose.translation);
        Self {
            projection,
            item,
            world_from_mesh,
            image_from_mesh: projection.image_from_world * world_from_mesh,
        }
    }

    /// The coarsest that will do where the item comes nearest.
    pub fn mesh(&self) -> &'a Mesh {
        let depth = self.span(self.image_from_mesh.row(2)).0;
        let tolerance = self.projection.tolerance * depth / self.item.scale.abs().max_element();
        self.item.mesh.within(tolerance as f32)
    }

    pub fn position_rows(&self) -> [Vec4; 4] {
        [0, 1, 2, 3].map(|row| self.image_from_mesh.row(row).as_vec4())
    }

    /// Turns the mesh's normals into the world's, of any length.
    pub fn normal_rows(&self) -> [Vec3; 3] {
        // Cofactors serve for the inverse scale, and survive an axis scaled to nothing.
        let DVec3 { x, y, z } = self.item.scale;
        let cofactors = DVec3::new(y * z, z * x, x * y).normalize_or_zero();
        let stretch = DMat3::from_diagonal(if self.is_mirrored() { -cofactors } else { cofactors });
        let matrix = DMat3::from_quat(self.item.world_from_mesh.rotation) * stretch;
        [0, 1, 2].map(|row| matrix.row(row).as_vec3())
    }

    pub fn is_mirrored(&self) -> bool {
        self.item.scale.element_product() < 0.0
    }

    /// The tiles that the item may touch.
    pub fn footprint(&self) -> TileRect {
        let hidden = self.planes(1.0).any(|plane| self.span(plane).1 < 0.0);
        if hidden || !self.image_from_mesh.is_finite() || self.projection.size.contains(&0) {
            return TileRect::default();
        }
        let last = DVec2::from_array(self.projection.size.map(|side| side as f64 - 1.0));
        let (mut low, mut high) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
        let (least, most) = self.item.mesh.bounds();
        for corner in 0..8 {
            let pick = |axis: usize| {
                f64::from(if corner >> axis & 1 == 0 { least[axis] } else { most[axis] })
            };
            let point = self.image_from_mesh * DVec4::new(pick(0), pick(1), pick(2), 1.0);
            if point.z < self.projection.near {
                (low, high) = (DVec2::ZERO, last);
                break;
            }
            let pixel = DVec2::new(point.x, point.y) / point.z;
            (low, high) = (low.min(pixel), high.max(pixel));
        }
        let whole = |pixel: DVec2| {
            pixel.clamp(DVec2::ZERO, last).to_array().map(|coordinate| coordinate as usize)
        };
        TileRect::around(whole(low), whole(high + 1.0))
    }

    /// The planes, in the mesh's frame, that the item reaches through and must be cut at.
    pub fn cutting_planes<'b>(&self, buffer: &'b mut [Vec4; MAX_CLIP_PLANES]) -> &'b [Vec4] {
        let mut count = 0;
        for plane in self.planes(GUARD_BAND).filter(|&plane| self.span(plane).0 < 0.0) {
            buffer[count] = plane.as_vec4();
            count += 1;
        }
        &buffer[..count]
    }

    /// What is drawn lies on the positive side of each, in the mesh's frame.
    fn planes(&self, margin: f64) -> impl Iterator<Item = DVec4> {
        let to_mesh = self.image_from_mesh.transpose();
        let mut planes = self.projection.bounding_planes(margin).map(|plane| to_mesh * plane);
        planes[4].w -= self.projection.near;
        let own = self
            .item
            .clip
            .map(|clip| self.world_from_mesh.transpose() * (-clip.normal).extend(clip.offset));
        planes.into_iter().chain(own)
    }

    /// The least and the greatest value of a plane over the mesh's bounds.
    fn span(&self, plane: DVec4) -> (f64, f64) {
        let (low, high) = self.item.mesh.bounds();
        let (a, b) = (plane.truncate() * low.as_dvec3(), plane.truncate() * high.as_dvec3());
        (a.min(b).element_sum() + plane.w, a.max(b).element_sum() + plane.w)
    }
}
