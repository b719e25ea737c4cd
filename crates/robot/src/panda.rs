//! The Franka Emika Panda, from its published kinematics, limits and masses.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use glamx::{DMat3, DPose3, DQuat, DVec3};

use crate::{Arm, CameraMount, Description, Gripper, Joint, LinkShape, Mount};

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

/// One Panda at the origin, with a camera on its wrist and three round the bench.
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
    let arm = Arm {
        mount: DPose3::IDENTITY,
        pedestal: vec![block([-0.04, 0.0, 0.07], [0.11, 0.09, 0.07])],
        joints: link_shapes().into_iter().enumerate().map(joint).collect(),
        gripper: gripper(),
    };
    Description { name: "panda".into(), arms: vec![arm], cameras: cameras() }
}

fn link_shapes() -> [Vec<LinkShape>; 7] {
    [
        vec![capsule([0.0, 0.0, -0.17], [0.0, 0.0, -0.02], 0.06)],
        vec![
            capsule([0.0, 0.0, -0.06], [0.0, 0.0, 0.06], 0.06),
            capsule([0.0, -0.05, 0.0], [0.0, -0.19, 0.0], 0.06),
        ],
        vec![
            capsule([0.0, 0.0, -0.12], [0.06, 0.0, -0.02], 0.06),
            capsule([0.0825, -0.055, 0.0], [0.0825, 0.055, 0.0], 0.055),
        ],
        vec![capsule([-0.03, 0.03, 0.0], [-0.0825, 0.11, 0.0], 0.058)],
        vec![
            capsule([0.0, 0.0, -0.26], [0.0, 0.0, -0.21], 0.058),
            capsule([0.0, 0.04, -0.19], [0.0, 0.08, -0.04], 0.035),
            capsule([0.0, 0.0, 0.0], [0.0, 0.07, 0.0], 0.05),
        ],
        vec![
            capsule([0.0, 0.0, 0.0], [0.08, 0.0, 0.0], 0.048),
            capsule([0.088, -0.03, 0.0], [0.088, 0.035, 0.0], 0.045),
        ],
        vec![capsule([0.0, 0.0, 0.04], [0.0, 0.0, 0.068], 0.044)],
    ]
}

fn gripper() -> Gripper {
    let camera_housing = block([0.052, 0.0, 0.02], [0.022, 0.021, 0.012]);
    Gripper {
        last_link_from_hand: DPose3::new(DVec3::Z * 0.107, DVec3::Z * -FRAC_PI_4),
        mass: 0.73,
        shapes: vec![
            block([0.0, 0.0, 0.022], [0.03, 0.1, 0.022]),
            block([0.0, 0.0, 0.051], [0.02, 0.095, 0.007]),
            camera_housing,
        ],
        finger: block([0.0, 0.0095, 0.0757], [0.0095, 0.0065, 0.0177]),
        pad: block([0.0, 0.004, 0.1029], [0.0095, 0.004, 0.0095]),
        finger_mass: 0.015,
        reach: 0.1029,
        max_opening: 0.08,
        max_speed: 0.1,
        max_force: 70.0,
    }
}

fn cameras() -> Vec<CameraMount> {
    let camera = |name: &str, mount, eye: [f64; 3], target: [f64; 3], up: DVec3, degrees: f64| {
        let forward = (DVec3::from(target) - DVec3::from(eye)).normalize();
        let right = forward.cross(up).normalize();
        let rotation = DQuat::from_mat3(&DMat3::from_cols(right, forward.cross(right), forward));
        CameraMount {
            name: name.into(),
            mount,
            mount_from_camera: DPose3::from_parts(eye.into(), rotation),
            vertical_field: degrees.to_radians(),
        }
    };
    vec![
        camera("front", Mount::Base, [1.42, 0.0, 0.72], [0.36, 0.0, 0.2], DVec3::Z, 54.0),
        camera("left", Mount::Base, [0.78, 1.25, 0.72], [0.33, 0.23, 0.13], DVec3::Z, 43.0),
        camera("right", Mount::Base, [0.78, -1.25, 0.72], [0.33, -0.23, 0.13], DVec3::Z, 43.0),
        camera("wrist", Mount::Hand(0), [0.056, 0.0, 0.034], [0.0, 0.0, 0.17], DVec3::X, 70.0),
    ]
}

fn capsule(from: [f64; 3], to: [f64; 3], radius: f64) -> LinkShape {
    LinkShape::Capsule { from: from.into(), to: to.into(), radius }
}

fn block(centre: [f64; 3], half: [f64; 3]) -> LinkShape {
    LinkShape::Box { centre: centre.into(), half: half.into() }
}
