//! From what a bridge says of its robot to a [`Description`], and back.

use glamx::{DPose3, DVec3};
use labwright_robot::{Arm, CameraMount, Description, Mount, Rig};

use crate::{urdf, wire};

const SIDES: [&str; 2] = ["left", "right"];
pub(crate) const LONGEST_SIDE: u32 = 4096;
/// The grasp point may be sent this far under the bench top, so that a tool can press on it.
const PRESSING: f64 = 0.005;

pub(crate) fn read(robot: &wire::Robot) -> Result<Description, String> {
    if !(1..=SIDES.len()).contains(&robot.arms.len()) {
        return Err(format!("a robot has one arm or two, not {}", robot.arms.len()));
    }
    let arms = robot.arms.iter().zip(SIDES);
    let arms =
        arms.map(|(own, side)| arm(own, side).map_err(|why| format!("the {side} arm: {why}")));
    let arms: Vec<_> = arms.collect::<Result<_, _>>()?;
    let mut cameras = Vec::<CameraMount>::new();
    for own in &robot.cameras {
        let is_plain =
            own.name.bytes().all(|own| own.is_ascii_alphanumeric() || b"_-".contains(&own));
        if !is_plain
            || !(1..=40).contains(&own.name.len())
            || cameras.iter().any(|other| other.name == own.name)
        {
            return Err(format!(
                "a camera needs a name of its own, of letters, digits, - and _, and not {:.40?}",
                own.name
            ));
        }
        cameras
            .push(camera(own, &arms).map_err(|why| format!("the camera `{}`: {why}", own.name))?);
    }
    let name = robot.arms[0].model.clone().unwrap_or_else(|| "arm".into());
    Ok(Description { name, arms, cameras, ..Description::default() })
}

/// For one of our own rigs.
pub(crate) fn write(robot: &Description) -> wire::Robot {
    let arm = |own: &Arm| wire::Arm {
        model: Some(robot.name.clone()),
        mount: Some(own.mount.into()),
        ..wire::Arm::default()
    };
    let camera = |own: &CameraMount| {
        let (arm, reach) = match own.mount {
            Mount::Base => (None, 0.0),
            Mount::Hand(arm) => (Some(arm), robot.arms[arm].gripper.reach),
        };
        let pose = (along_fingers(-reach) * own.mount_from_camera).into();
        wire::Camera { name: own.name.clone(), arm, pose, size: own.size, depth: own.has_depth }
    };
    wire::Robot {
        arms: robot.arms.iter().map(arm).collect(),
        cameras: robot.cameras.iter().map(camera).collect(),
        masks: true,
    }
}

fn arm(given: &wire::Arm, side: &str) -> Result<Arm, String> {
    let mut arm = match (&given.model, &given.urdf, &given.tip) {
        (Some(model), None, _) => model.parse::<Rig>()?.description().arms.swap_remove(0),
        (None, Some(text), Some(tip)) => urdf::arm(text, tip)?,
        _ => return Err("it needs either a `model`, or a `urdf` and its `tip`".into()),
    };
    let pose = |own: Option<wire::Pose>| own.map_or(Ok(DPose3::IDENTITY), DPose3::try_from);
    (arm.name, arm.mount) = (side.into(), pose(given.mount)?);
    arm.guard.height[0] = -arm.mount.translation.z - PRESSING;
    let hand = &mut arm.gripper;
    hand.last_link_from_hand *=
        along_fingers(hand.reach) * pose(given.grasp)? * along_fingers(-hand.reach);
    if let Some(wire::Gripper { opening, force, stiffness }) = given.gripper {
        hand.max_opening = opening.unwrap_or(hand.max_opening);
        hand.max_force = positive("the gripper's force", force)?.unwrap_or(hand.max_force);
        hand.stiffness = positive("the gripper's stiffness", stiffness)?.unwrap_or(hand.stiffness);
        if hand.max_opening < 0.0 {
            return Err("the gripper's opening is below 0".into());
        }
    }
    if let Some(home) = &given.home {
        if home.len() != arm.joints.len() {
            return Err(format!(
                "`home` has {} numbers, for {} joints",
                home.len(),
                arm.joints.len()
            ));
        }
        arm.joints.iter_mut().zip(home).for_each(|(own, angle)| own.home = *angle);
    }
    let speed = positive("`joint_speed`", given.joint_speed)?.unwrap_or(f64::INFINITY);
    let rate = positive("`joint_acceleration`", given.joint_acceleration)?.unwrap_or(f64::INFINITY);
    for joint in &mut arm.joints {
        (joint.max_speed, joint.max_acceleration) =
            (joint.max_speed.min(speed), joint.max_acceleration.min(rate));
    }
    for limits in arm.pace.joints.iter_mut().chain(&mut arm.pace.program_joints) {
        *limits = [limits[0].min(speed), limits[1].min(rate)];
    }
    Ok(arm)
}

fn camera(given: &wire::Camera, arms: &[Arm]) -> Result<CameraMount, String> {
    if !given.size.iter().all(|own| (1..=LONGEST_SIDE).contains(own)) {
        return Err(format!("a side is 1 to {LONGEST_SIDE} pixels, not {:?}", given.size));
    }
    let (mount, reach) = match given.arm {
        None => (Mount::Base, 0.0),
        Some(at) => {
            (Mount::Hand(at), arms.get(at).ok_or(format!("there is no arm {at}"))?.gripper.reach)
        }
    };
    Ok(CameraMount {
        name: given.name.clone(),
        mount,
        mount_from_camera: along_fingers(reach) * DPose3::try_from(given.pose)?,
        // Only our own renderer needs it. Each picture has its intrinsics.
        vertical_field: 0.0,
        size: given.size,
        has_depth: given.depth,
    })
}

fn along_fingers(metres: f64) -> DPose3 {
    DPose3::from_translation(DVec3::Z * metres)
}

fn positive(what: &str, value: Option<f64>) -> Result<Option<f64>, String> {
    if value.is_some_and(|own| own <= 0.0) {
        Err(format!("{what} must be above 0"))
    } else {
        Ok(value)
    }
}
