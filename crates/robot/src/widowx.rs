//! The Trossen WidowX AI, from its published kinematics, limits and masses.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_3, FRAC_PI_4, PI};

use glamx::DPose3;

use crate::folded::Folded;
use crate::{Arm, Description, Guard, Pace, yam};

const WIDOWX: Folded = Folded {
    points: [
        [0.0, 0.0, 0.05725],
        [0.02, 0.0, 0.1035],
        [-0.244, 0.0, 0.1035],
        [0.001, 0.0, 0.1635],
        [0.06875, 0.0, 0.209],
        [0.0977, 0.0, 0.1635],
    ],
    ranges: [
        [-3.0543, 3.0543],
        [0.0, PI],
        [0.0, 3.0 * FRAC_PI_4],
        [-FRAC_PI_2, FRAC_PI_2],
        [-FRAC_PI_2, FRAC_PI_2],
        [-PI, PI],
    ],
    home: [0.0, 1.5, 2.1, -1.45, 0.0, 0.0],
    speeds: [3.375, 3.375, 3.375, 7.0, 7.0, 7.0],
    torques: [27.0, 27.0, 27.0, 7.0, 7.0, 7.0],
    masses: [0.1527, 1.1532, 0.6867, 0.4579, 0.3669, 0.5547],
    centres_of_mass: [
        [0.0, 0.0017, 0.07765],
        [-0.1112, -0.0029, 0.1035],
        [-0.0632, -0.0009, 0.159],
        [0.059, 0.0, 0.2223],
        [0.07285, 0.0, 0.1662],
        [0.1434, 0.0, 0.1635],
    ],
    reach: 0.1561,
    max_opening: 0.088,
    finger_mass: 0.081,
    max_force: 70.0,
};

/// With the same two cameras as one YAM.
pub(crate) fn alone() -> Description {
    let joints = WIDOWX.joints();
    let arm = Arm {
        name: "left".into(),
        mount: DPose3::IDENTITY,
        pedestal: WIDOWX.pedestal(0.0),
        gripper: WIDOWX.gripper(),
        pace: Pace {
            joints: vec![[FRAC_PI_2, PI]; 6],
            program_joints: joints
                .iter()
                .map(|own| [own.max_speed, own.max_acceleration])
                .collect(),
            speed: 0.2,
            acceleration: 1.0,
            turning_speed: FRAC_PI_3,
            jaw_speed: 1.0,
        },
        joints,
        guard: Guard { radius: [0.12, 0.7], height: [-0.005, 0.65], longest_step: 0.25 },
    };
    let cameras = vec![yam::overhead(-0.1), WIDOWX.wrist_camera("wrist", 0)];
    Description { name: "widowx".into(), arms: vec![arm], cameras, ..Description::default() }
}
