//! The Franka Emika Panda, from its published kinematics, limits and masses.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use glamx::{DPose3, DQuat, DVec3};

use crate::{Arm, CameraMount, Description, Gripper, Guard, Joint, LinkShape, Mount, Pace};

const OFFSETS: [[f64; 3]; 7] = [
    [0.0, 0.0, 0.333],
    [0.0, 0.0, 0.0],
    [0.0, -0.316, 0.0],
    [0.0825, 0.0, 0.0],
    [-0.0825, 0.384, 0.0],
    [0.0, 0.0, 0.0],
    [0.088, 0.0, 0.0],
];
const QUARTER_TURNS_ABOUT_X: [f64; 7] = [0.0, -1.0, 1.0, 1.0, -1.0, 1.0, 1.0];
const RANGES: [[f64; 2]; 7] = [
    [-2.8973, 2.8973],
    [-1.7628, 1.7628],
    [-2.8973, 2.8973],
    [-3.0718, -0.0698],
    [-2.8973, 2.8973],
    [-0.0175, 3.7525],
    [-2.8973, 2.8973],
];
const HOME: [f64; 7] = [0.0, -FRAC_PI_4, 0.0, -3.0 * FRAC_PI_4, 0.0, FRAC_PI_2, FRAC_PI_4];
/// Keeps the elbow up.
const HOMING: [f64; 7] = [0.0, 0.0, 0.8, 0.0, 0.0, 0.0, 0.0];
const SPEEDS: [f64; 7] = [2.175, 2.175, 2.175, 2.175, 2.61, 2.61, 2.61];
const ACCELERATIONS: [f64; 7] = [15.0, 7.5, 10.0, 12.5, 15.0, 20.0, 20.0];
const TORQUES: [f64; 7] = [87.0, 87.0, 87.0, 87.0, 12.0, 12.0, 12.0];
const STIFFNESSES: [f64; 7] = [4500.0, 4500.0, 3500.0, 3500.0, 2000.0, 2000.0, 2000.0];
const MASSES: [f64; 7] = [4.9707, 0.6469, 3.2286, 3.5879, 1.2259, 1.6666, 0.7355];
const CENTRES_OF_MASS: [[f64; 3]; 7] = [
    [0.0039, 0.0021, -0.0476],
    [-0.0031, -0.0287, 0.0035],
    [0.0275, 0.0393, -0.0665],
    [-0.0532, 0.1044, 0.0275],
    [-0.0120, 0.0411, -0.0384],
    [0.0601, -0.0141, -0.0105],
    [0.0105, -0.0043, 0.0616],
];

/// One Panda at the origin, with a camera on its wrist and three round the bench, and a spare one
/// overhead.
pub fn panda() -> Description {
    let joint = |(index, shapes): (usize, Vec<LinkShape>)| Joint {
        parent_from_link: DPose3::from_parts(
            OFFSETS[index].into(),
            DQuat::from_rotation_x(QUARTER_TURNS_ABOUT_X[index] * FRAC_PI_2),
        ),
        range: RANGES[index],
        home: HOME[index],
        homing: HOMING[index],
        max_speed: SPEEDS[index],
        max_acceleration: ACCELERATIONS[index],
        max_torque: TORQUES[index],
        stiffness: STIFFNESSES[index],
        mass: MASSES[index],
        centre_of_mass: CENTRES_OF_MASS[index].into(),
        shapes,
    };
    let limits: Vec<_> = SPEEDS.into_iter().zip(ACCELERATIONS).map(Into::into).collect();
    let arm = Arm {
        name: "left".into(),
        mount: DPose3::IDENTITY,
        pedestal: vec![LinkShape::block([-0.04, 0.0, 0.07], [0.11, 0.09, 0.07])],
        joints: link_shapes().into_iter().enumerate().map(joint).collect(),
        gripper: gripper(),
        pace: Pace {
            joints: limits.clone(),
            program_joints: limits,
            speed: 0.4,
            acceleration: 2.0,
            turning_speed: FRAC_PI_2,
            jaw_speed: 1.0,
        },
        guard: Guard { radius: [0.15, 0.9], height: [-0.005, 1.0], longest_step: 0.5 },
    };
    let overhead = CameraMount::looking([0.6, 0.0, 1.3], [0.4, 0.0, 0.0], DVec3::X);
    let spare_cameras = vec![CameraMount::new("top", Mount::Base, overhead, 49.1)];
    Description {
        name: "panda".into(),
        arms: vec![arm],
        cameras: cameras(),
        spare_cameras,
        ..Description::default()
    }
}

fn link_shapes() -> [Vec<LinkShape>; 7] {
    [
        vec![LinkShape::capsule([0.0, 0.0, -0.17], [0.0, 0.0, -0.02], 0.06)],
        vec![
            LinkShape::capsule([0.0, 0.0, -0.06], [0.0, 0.0, 0.06], 0.06),
            LinkShape::capsule([0.0, -0.05, 0.0], [0.0, -0.19, 0.0], 0.06),
        ],
        vec![
            LinkShape::capsule([0.0, 0.0, -0.12], [0.06, 0.0, -0.02], 0.06),
            LinkShape::capsule([0.0825, -0.055, 0.0], [0.0825, 0.055, 0.0], 0.055),
        ],
        vec![LinkShape::capsule([-0.03, 0.03, 0.0], [-0.0825, 0.11, 0.0], 0.058)],
        vec![
            LinkShape::capsule([0.0, 0.0, -0.26], [0.0, 0.0, -0.21], 0.058),
            LinkShape::capsule([0.0, 0.04, -0.19], [0.0, 0.08, -0.04], 0.035),
            LinkShape::capsule([0.0, 0.0, 0.0], [0.0, 0.07, 0.0], 0.05),
        ],
        vec![
            LinkShape::capsule([0.0, 0.0, 0.0], [0.08, 0.0, 0.0], 0.048),
            LinkShape::capsule([0.088, -0.03, 0.0], [0.088, 0.035, 0.0], 0.045),
        ],
        vec![LinkShape::capsule([0.0, 0.0, 0.04], [0.0, 0.0, 0.068], 0.044)],
    ]
}

fn gripper() -> Gripper {
    let camera_housing = LinkShape::block([0.052, 0.0, 0.02], [0.022, 0.021, 0.012]);
    Gripper {
        last_link_from_hand: DPose3::new(DVec3::Z * 0.107, DVec3::Z * -FRAC_PI_4),
        mass: 0.73,
        shapes: vec![
            LinkShape::block([0.0, 0.0, 0.022], [0.03, 0.1, 0.022]),
            LinkShape::block([0.0, 0.0, 0.051], [0.02, 0.095, 0.007]),
            camera_housing,
        ],
        finger: LinkShape::block([0.0, 0.0095, 0.0757], [0.0095, 0.0065, 0.0177]),
        pad: LinkShape::block([0.0, 0.004, 0.1029], [0.0095, 0.004, 0.0095]),
        finger_mass: 0.015,
        reach: 0.1029,
        max_opening: 0.08,
        max_speed: 0.1,
        max_force: 70.0,
        stiffness: 4000.0,
    }
}

fn cameras() -> Vec<CameraMount> {
    let camera = |name, mount, eye, target, up, degrees| {
        CameraMount::new(name, mount, CameraMount::looking(eye, target, up), degrees)
    };
    vec![
        camera("front", Mount::Base, [1.42, 0.0, 0.72], [0.36, 0.0, 0.2], DVec3::Z, 54.0),
        camera("left", Mount::Base, [0.78, 1.25, 0.72], [0.33, 0.23, 0.13], DVec3::Z, 43.0),
        camera("right", Mount::Base, [0.78, -1.25, 0.72], [0.33, -0.23, 0.13], DVec3::Z, 43.0),
        camera("wrist", Mount::Hand(0), [0.056, 0.0, 0.034], [0.0, 0.0, 0.17], DVec3::X, 70.0),
    ]
}
