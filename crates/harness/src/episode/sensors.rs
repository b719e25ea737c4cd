//! What the cameras give, and the faults of real ones.

use std::fmt;
use std::str::FromStr;

use glamx::{DPose3, DVec3};
use labwright_robot::{CameraMount, Mount, Picture};
use labwright_sim::look::object_index;
use labwright_world::catalogue::Finish;
use rand::RngExt;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

use super::Episode;

/// The errors of calibration that Agent as Policy measured (root mean square, in metres), each with
/// the distance at which that camera works.
const WRIST_ERROR: [f64; 2] = [0.00137, 0.3];
const FIXED_ERROR: [f64; 2] = [0.017, 0.9];
/// A RealSense D405's, in metres.
const BASELINE: f64 = 0.018;
const RANGE: std::ops::RangeInclusive<f64> = 0.07..=1.0;
const DEPTH_UNIT: f64 = 1e-4;
/// In pixels.
const DISPARITY_NOISE: f64 = 0.08;
/// The share of glass that gives no depth, in square patches with this side.
const GLASS_DROPOUT: f64 = 0.6;
const PATCH: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sensors {
    #[default]
    Ideal,
    Realistic,
}

impl FromStr for Sensors {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "ideal" => Ok(Self::Ideal),
            "realistic" => Ok(Self::Realistic),
            _ => Err("sensors are ideal or realistic"),
        }
    }
}

/// What a solver is told of the scene.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Perception {
    /// Colour and depth, at most.
    #[default]
    Pixels,
    /// Named instance masks too, which is a privilege.
    Masks,
    /// The expert's.
    Truth,
}

impl FromStr for Perception {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "pixels" => Ok(Self::Pixels),
            "masks" => Ok(Self::Masks),
            _ => Err("perception is pixels or masks"),
        }
    }
}

impl fmt::Display for Perception {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Pixels => "pixels",
            Self::Masks => "masks",
            Self::Truth => "truth",
        })
    }
}

impl Episode {
    /// A camera's calibration is wrong in the same way all through an episode.
    pub(super) fn spoil(&self, picture: &mut Picture, ids: &[u32], camera: &CameraMount) {
        let [error, distance] = if camera.mount == Mount::Base { FIXED_ERROR } else { WRIST_ERROR };
        let mut stream = self.start.stream(&format!("calibration of {}", camera.name));
        // Three shifts and two turns each move a point ahead of the camera by a like amount.
        let mut draw = || {
            DVec3::from([0; 3].map(|_| stream.sample::<f64, _>(StandardNormal))) * error
                / 5_f64.sqrt()
        };
        picture.base_from_camera *= DPose3::new(draw(), draw() / distance);

        let truth = self.truth();
        let is_glass = |id: u32| {
            let model = object_index(id).map(|own| &truth.objects[own].model);
            model.is_some_and(|own| match &own.glassware {
                Some(vessel) => vessel.finish == Finish::Glass,
                None => own.solids.iter().all(|solid| solid.finish == Finish::Glass),
            })
        };
        let mut stream =
            self.start.stream(&format!("depth of {} at {}", camera.name, truth.seconds));
        let (width, columns) = (picture.width as usize, (picture.width as usize).div_ceil(PATCH));
        let patches = 0..columns * (picture.height as usize).div_ceil(PATCH);
        let lost: Vec<_> = patches.map(|_| stream.random_bool(GLASS_DROPOUT)).collect();
        let noise = DISPARITY_NOISE / (picture.intrinsics[0] * BASELINE);
        for (at, (depth, &id)) in picture.depth.iter_mut().zip(ids).enumerate() {
            let metres = f64::from(*depth);
            let measured =
                metres + metres * metres * noise * stream.sample::<f64, _>(StandardNormal);
            let is_lost = lost[at / width / PATCH * columns + at % width / PATCH] && is_glass(id);
            *depth = match RANGE.contains(&measured) && !is_lost {
                true => ((measured / DEPTH_UNIT).round() * DEPTH_UNIT) as f32,
                false => f32::INFINITY,
            };
        }
    }
}
