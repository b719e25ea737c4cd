//! Rounds off motion that no camera could show.
//!
//! An arm that holds still never quite stops, and the renderer draws again whatever has moved at all.

use glamx::{DPose3, DQuat, DVec3};
use labwright_robot::{Arm, Frames};
use labwright_world::cavity::Surface;
use labwright_world::truth::ArmPosture;

/// In a metre, and in a radian.
const STEPS: f64 = 1e5;

pub(super) fn number(value: f64) -> f64 {
    (value * STEPS).round() / STEPS
}

pub(super) fn frames(arm: &Arm, posture: &ArmPosture) -> Frames {
    arm.frames(&posture.joints.iter().copied().map(number).collect::<Vec<_>>())
}

pub(super) fn pose(pose: DPose3) -> DPose3 {
    let rotation = DQuat::from_array(pose.rotation.to_array().map(number));
    DPose3::from_parts(pose.translation.map(number), rotation.normalize())
}

/// A vessel is narrow, so its slope can be rounded further.
pub(super) fn surface(Surface { up, level }: Surface) -> Surface {
    let up = up.map(|own| 10.0 * number(0.1 * own)).normalize_or(DVec3::Z);
    Surface { up, level: number(level) }
}
