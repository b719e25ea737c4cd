//! The I2RT YAM, from its maker's kinematics and masses, set up as Agent as Policy had it.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_3, PI};

use glamx::{DPose3, DQuat, DVec3};

use crate::folded::Folded;
use crate::{Arm, CameraMount, Description, Guard, Mount, Pace};

/// From the bench top to the mount.
const LIFT: f64 = 0.045;
/// Of the right arm's mount.
const SECOND_MOUNT_Y: f64 = -0.61;

const YAM: Folded = Folded {
    points: [
        [0.0, 0.0, 0.068],
        [0.02, 0.0, 0.1135],
        [-0.244, 0.0, 0.1135],
        [0.001, 0.0, 0.1735],
        [0.075, 0.0, 0.214],
        [0.1106, 0.0, 0.1735],
    ],
    ranges: [
        [-2.618, PI],
        [0.0, 3.6652],
        [0.0, PI],
        [-1.693, FRAC_PI_2],
        [-FRAC_PI_2, FRAC_PI_2],
        [-2.0 * FRAC_PI_3, 2.0 * FRAC_PI_3],
    ],
    home: [-0.036431, 1.627565, 2.166888, -1.510284, -0.165586, -0.015068],
    speeds: [PI; 6],
    torques: [28.0, 28.0, 28.0, 10.0, 10.0, 10.0],
    masses: [0.1012, 1.4691, 0.9826, 0.4622, 0.4033, 0.5532],
    centres_of_mass: [
        [0.0073, 0.0017, 0.0914],
        [-0.1092, 0.0008, 0.1136],
        [-0.1089, -0.0008, 0.1691],
        [0.0586, 0.0012, 0.2286],
        [0.0758, 0.0, 0.1764],
        [0.1399, 0.0, 0.1735],
    ],
    reach: 0.1347,
    max_opening: 0.0955,
    finger_mass: 0.071,
    max_force: 50.0,
};

/// The overhead camera is moved along the bench, so that it sees both sides of the one arm.
pub(crate) fn alone() -> Description {
    let cameras = vec![overhead(-0.1), YAM.wrist_camera("wrist", 0)];
    Description {
        name: "yam".into(),
        arms: vec![arm("left", 0.0)],
        cameras,
        ..Description::default()
    }
}

pub(crate) fn pair() -> Description {
    let wrists = [YAM.wrist_camera("wrist", 0), YAM.wrist_camera("right_wrist", 1)];
    Description {
        name: "yam".into(),
        arms: vec![arm("left", 0.0), arm("right", SECOND_MOUNT_Y)],
        cameras: [overhead(-0.3291)].into_iter().chain(wrists).collect(),
        ..Description::default()
    }
}

pub(crate) fn overhead(y: f64) -> CameraMount {
    let rotation = DQuat::from_xyzw(-0.6913, 0.7097, -0.0897, 0.1019).normalize();
    let pose = DPose3::from_parts(DVec3::new(0.062, y, 0.7842 + LIFT), rotation);
    CameraMount::new("top", Mount::Base, pose, 49.1)
}

fn arm(name: &str, y: f64) -> Arm {
    let joints = vec![[20.0, 40.0].map(f64::to_radians); 6];
    let mut program_joints = joints.clone();
    // The fourth joint throws.
    program_joints[3] = [PI, 2.0 * PI];
    Arm {
        name: name.into(),
        mount: DPose3::from_translation(DVec3::new(0.0, y, LIFT)),
        pedestal: YAM.pedestal(LIFT),
        joints: YAM.joints(),
        gripper: YAM.gripper(),
        pace: Pace {
            joints,
            program_joints,
            speed: 0.03,
            acceleration: f64::INFINITY,
            turning_speed: 10_f64.to_radians(),
            jaw_speed: 0.25,
        },
        guard: Guard { radius: [0.12, 0.65], height: [-0.05, 0.6], longest_step: 0.25 },
    }
}
