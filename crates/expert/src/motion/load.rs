//! An object in the hand.

use std::sync::Arc;

use glamx::{DPose3, DVec3};
use labwright_robot::POINTING_DOWN;
use labwright_world::{Model, ObjectState};

use super::Stance;

#[derive(Debug, Clone)]
pub(crate) struct Load {
    pub object: usize,
    pub model: Arc<Model>,
    pub grasp_from_object: DPose3,
}

impl Load {
    pub fn new(object: usize, state: &ObjectState, grasp_from_object: DPose3) -> Self {
        let closed = state.is_covered().then(|| Arc::new(state.model.with_closure_on()));
        Self { object, model: closed.unwrap_or_else(|| state.model.clone()), grasp_from_object }
    }

    /// The stance that stands the object upright with its base at `base`.
    pub fn upright(&self, base: DVec3, heading: f64) -> Stance {
        self.tilted(0.0, heading, |pose| base - pose.translation)
    }

    /// The stance that tips the object towards `heading`, moved by what `shift` asks of its pose.
    pub fn tilted(&self, tilt: f64, heading: f64, shift: impl Fn(&DPose3) -> DVec3) -> Stance {
        let axis = POINTING_DOWN * self.grasp_from_object.rotation * DVec3::Z;
        let stance = Stance {
            position: DVec3::ZERO,
            heading,
            roll: axis.y.asin() * tilt.cos(),
            pitch: (-axis.x).atan2(axis.z) + tilt,
        };
        stance.shifted(shift(&self.pose_at(&stance)))
    }

    pub fn pose_at(&self, stance: &Stance) -> DPose3 {
        stance.pose() * self.grasp_from_object
    }
}
