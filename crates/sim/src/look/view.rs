//! Where a picture is taken from.

use glamx::DVec3;
use labwright_render::{Camera, Channels, Quality};
use labwright_robot::{Description, Mount};
use labwright_world::Truth;

use super::steady;

const LONGEST_SIDE: u32 = 4096;

/// One picture to draw.
#[derive(Debug, Clone, PartialEq)]
pub struct View {
    pub viewpoint: Viewpoint,
    /// Pixels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
    pub quality: Quality,
    pub channels: Channels,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Viewpoint {
    /// One of the robot's cameras, by name.
    Robot(String),
    Free(LookAt),
}

/// An upright camera anywhere, in the base frame.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LookAt {
    pub eye: DVec3,
    pub target: DVec3,
    /// Radians, from the top row to the bottom one.
    pub vertical_field: f64,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ViewError {
    #[error("there is no camera called `{name}`; there is: {}", known.join(", "))]
    UnknownCamera { name: String, known: Vec<String> },
    #[error("a picture's sides are 1 to {LONGEST_SIDE} pixels long, not {width} by {height}")]
    Size { width: u32, height: u32 },
    #[error("a free camera needs a finite eye and target, and a field between 0 and 180 degrees")]
    Impossible,
}

impl View {
    /// Through one of the robot's cameras, at the standard quality.
    pub fn named(camera: impl Into<String>, width: u32, height: u32) -> Self {
        Self::new(Viewpoint::Robot(camera.into()), width, height)
    }

    /// From anywhere, at the standard quality.
    pub fn free(look_at: LookAt, width: u32, height: u32) -> Self {
        Self::new(Viewpoint::Free(look_at), width, height)
    }

    fn new(viewpoint: Viewpoint, width: u32, height: u32) -> Self {
        Self { viewpoint, width, height, quality: Quality::Standard, channels: Channels::All }
    }

    /// The same view at the quality for reports.
    pub fn fine(self) -> Self {
        Self { quality: Quality::Fine, ..self }
    }

    /// The radius, in metres, of a stream that is about one pixel wide. It is the same for all of
    /// the robot's cameras, so that they can share a scene.
    pub(super) fn thinnest_stream(&self, truth: &Truth) -> f64 {
        /// What a camera that overlooks the bench sees of it, from its top row to its bottom one.
        const BENCH_SPAN: f64 = 1.0;
        let span = match self.viewpoint {
            _ if truth.streams.is_empty() => 0.0,
            Viewpoint::Robot(_) => BENCH_SPAN,
            Viewpoint::Free(LookAt { eye, target, vertical_field }) => {
                2.0 * eye.distance(target) * (vertical_field / 2.0).tan()
            }
        };
        (0.5 * span / f64::from(self.height)).min(0.004)
    }

    pub(super) fn camera(&self, robot: &Description, truth: &Truth) -> Result<Camera, ViewError> {
        let (width, height) = (self.width, self.height);
        if ![width, height].iter().all(|side| (1..=LONGEST_SIDE).contains(side)) {
            return Err(ViewError::Size { width, height });
        }
        let name = match &self.viewpoint {
            Viewpoint::Robot(name) => name,
            &Viewpoint::Free(LookAt { eye, target, vertical_field: field }) => {
                let possible =
                    (eye - target).is_finite() && field > 0.0 && field < std::f64::consts::PI;
                let camera = || Camera::looking_at(eye, target, field, width, height);
                return possible.then(camera).ok_or(ViewError::Impossible);
            }
        };
        let unknown = || ViewError::UnknownCamera {
            name: name.clone(),
            known: robot.all_cameras().map(|camera| camera.name.clone()).collect(),
        };
        let mounted = robot.camera(name).ok_or_else(unknown)?;
        let pose = match mounted.mount {
            Mount::Base => mounted.mount_from_camera,
            Mount::Hand(arm) => {
                steady::frames(&robot.arms[arm], &truth.arms[arm]).hand * mounted.mount_from_camera
            }
        };
        Ok(Camera::new(pose, mounted.vertical_field, width, height))
    }
}

impl LookAt {
    /// The camera `share` of the way to `other`. It swings round its target, so that a move between
    /// two views does not pass through what they show.
    pub fn towards(self, other: Self, share: f64) -> Self {
        let (from, to) = (self.eye - self.target, other.eye - other.target);
        let target = self.target.lerp(other.target, share);
        Self {
            eye: target + from.slerp(to, share),
            target,
            vertical_field: self.vertical_field
                + (other.vertical_field - self.vertical_field) * share,
        }
    }
}
