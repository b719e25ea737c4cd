//! The pinhole camera.

use glamx::{DMat3, DPose3, DQuat, DVec2, DVec3};

/// A pinhole camera with OpenCV's axes: x right, y down, z forward.
///
/// Pixel coordinates are OpenCV's too: the centre of the top left pixel is (0, 0).
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera {
    pub world_from_camera: DPose3,
    /// Focal lengths (fx, fy), in pixels.
    pub focal: DVec2,
    /// Principal point (cx, cy), in pixels.
    pub principal: DVec2,
    /// Pixels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// Depth, in metres, within which nothing is drawn.
    pub near: f64,
}

impl Camera {
    /// A camera with square pixels, a centred principal point and a vertical field of view in
    /// radians.
    pub fn new(world_from_camera: DPose3, vertical_fov: f64, width: u32, height: u32) -> Self {
        let size = DVec2::new(width.into(), height.into());
        Self {
            world_from_camera,
            focal: DVec2::splat(0.5 * size.y / (0.5 * vertical_fov).tan()),
            principal: 0.5 * (size - 1.0),
            width,
            height,
            near: 0.005,
        }
    }

    /// An upright camera at `eye` with `target` in the middle of its image.
    /// When it looks straight up or down, the top of its image is towards the world's +x.
    pub fn looking_at(
        eye: DVec3,
        target: DVec3,
        vertical_fov: f64,
        width: u32,
        height: u32,
    ) -> Self {
        let forward = (target - eye).normalize_or(DVec3::X);
        let right = forward.cross(DVec3::Z).normalize_or(forward.cross(DVec3::X));
        let rotation = DQuat::from_mat3(&DMat3::from_cols(right, forward.cross(right), forward));
        Self::new(DPose3::from_parts(eye, rotation), vertical_fov, width, height)
    }

    /// The vertical field of view, in radians.
    pub fn vertical_fov(&self) -> f64 {
        2.0 * (0.5 * f64::from(self.height) / self.focal.y).atan()
    }

    /// The pixel coordinates and the depth of a world point, unless it is level with or behind the
    /// camera.
    pub fn project(&self, point: DVec3) -> Option<(DVec2, f64)> {
        let local = self.world_from_camera.inverse_transform_point(point);
        (local.z > 0.0).then(|| (self.principal + self.focal * local.truncate() / local.z, local.z))
    }

    /// The world point seen at `pixel`, `depth` metres along the optical axis.
    pub fn unproject(&self, pixel: DVec2, depth: f64) -> DVec3 {
        self.world_from_camera
            .transform_point(((pixel - self.principal) / self.focal).extend(1.0) * depth)
    }
}
