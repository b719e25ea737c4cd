//! A robot's fixed facts. SI throughout.

use glamx::{DPose3, DVec3};

#[derive(Debug, Clone)]
pub struct Description {
    pub name: String,
    pub arms: Vec<Arm>,
    pub cameras: Vec<CameraMount>,
}

#[derive(Debug, Clone)]
pub struct Arm {
    /// Where the arm stands, in the base frame.
    pub mount: DPose3,
    pub pedestal: Vec<LinkShape>,
    /// From the shoulder to the wrist. Each carries the link of the same index.
    pub joints: Vec<Joint>,
    pub gripper: Gripper,
}

/// A hinge about the z axis of its link's frame.
#[derive(Debug, Clone)]
pub struct Joint {
    /// With the joint at zero.
    pub parent_from_link: DPose3,
    pub range: [f64; 2],
    pub home: f64,
    /// How strongly spare freedom is spent on keeping it near home.
    pub homing: f64,
    pub max_speed: f64,
    pub max_acceleration: f64,
    pub max_torque: f64,
    /// The servo's, in newton metres a radian.
    pub stiffness: f64,
    pub mass: f64,
    pub centre_of_mass: DVec3,
    pub shapes: Vec<LinkShape>,
}

/// Two fingers that slide along the hand's y axis. The hand's z axis points out between them.
#[derive(Debug, Clone)]
pub struct Gripper {
    pub last_link_from_hand: DPose3,
    pub mass: f64,
    pub shapes: Vec<LinkShape>,
    /// Of the finger on the +y side when shut, in the hand's frame. The other is turned half round.
    pub finger: LinkShape,
    pub pad: LinkShape,
    pub finger_mass: f64,
    /// From the hand's origin to the grasp point, between the pads.
    pub reach: f64,
    pub max_opening: f64,
    /// Of the opening.
    pub max_speed: f64,
    /// Of each finger.
    pub max_force: f64,
}

/// What collides, in a link's frame.
#[derive(Debug, Clone, Copy)]
pub enum LinkShape {
    Capsule { from: DVec3, to: DVec3, radius: f64 },
    Box { centre: DVec3, half: DVec3 },
}

#[derive(Debug, Clone)]
pub struct CameraMount {
    pub name: String,
    pub mount: Mount,
    /// OpenCV axes: x right, y down, z forward.
    pub mount_from_camera: DPose3,
    /// Radians, from the top row to the bottom one.
    pub vertical_field: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mount {
    Base,
    /// On the hand of this arm.
    Hand(usize),
}

impl Arm {
    pub fn home(&self) -> Vec<f64> {
        self.joints.iter().map(|joint| joint.home).collect()
    }
}
