//! A robot's fixed facts. SI throughout.

use glamx::{DMat3, DPose3, DQuat, DVec3};

use crate::Tick;

#[derive(Debug, Clone, Default)]
pub struct Description {
    pub name: String,
    pub arms: Vec<Arm>,
    pub cameras: Vec<CameraMount>,
    /// Further cameras, which are used only when asked for by name.
    pub spare_cameras: Vec<CameraMount>,
    /// The targets that it holds at first, unless it is at home with its grippers open.
    pub start: Option<Tick>,
    pub venue: Venue,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Venue {
    #[default]
    Lab,
    OutsideSimulator,
    /// Time passes whatever it is asked.
    Real {
        may_move: bool,
    },
}

#[derive(Debug, Clone)]
pub struct Arm {
    pub name: String,
    /// Where the arm stands, in the base frame.
    pub mount: DPose3,
    pub pedestal: Vec<LinkShape>,
    /// From the shoulder to the wrist. Each carries the link of the same index.
    pub joints: Vec<Joint>,
    pub gripper: Gripper,
    pub pace: Pace,
    pub guard: Guard,
}

/// How fast a commanded motion may be, which may be far below what the motors can do.
#[derive(Debug, Clone)]
pub struct Pace {
    /// The speed and the acceleration of each joint, in a move.
    pub joints: Vec<[f64; 2]>,
    /// The same in a timed program.
    pub program_joints: Vec<[f64; 2]>,
    /// Of the grasp point.
    pub speed: f64,
    pub acceleration: f64,
    pub turning_speed: f64,
    /// The share of the gripper's opening that changes in a second.
    pub jaw_speed: f64,
}

/// Where a command may send the grasp point.
#[derive(Debug, Clone, Copy)]
pub struct Guard {
    /// From the axis of the arm's mount.
    pub radius: [f64; 2],
    /// Above the mount.
    pub height: [f64; 2],
    pub longest_step: f64,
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
    /// Of each finger's servo, in newtons a metre.
    pub stiffness: f64,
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
    /// Width and height of its sensor, in pixels.
    pub size: [u32; 2],
    pub has_depth: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mount {
    Base,
    /// On the hand of this arm.
    Hand(usize),
}

impl Description {
    pub fn all_cameras(&self) -> impl Iterator<Item = &CameraMount> {
        self.cameras.iter().chain(&self.spare_cameras)
    }

    pub fn camera(&self, name: &str) -> Option<&CameraMount> {
        self.all_cameras().find(|own| own.name == name)
    }
}

impl LinkShape {
    pub(crate) fn capsule(from: [f64; 3], to: [f64; 3], radius: f64) -> Self {
        Self::Capsule { from: from.into(), to: to.into(), radius }
    }

    pub(crate) fn block(centre: [f64; 3], half: [f64; 3]) -> Self {
        Self::Box { centre: centre.into(), half: half.into() }
    }
}

impl CameraMount {
    /// On the hand, a small RGB-D camera; elsewhere, a full HD one without depth.
    pub(crate) fn new(name: &str, mount: Mount, mount_from_camera: DPose3, degrees: f64) -> Self {
        let has_depth = mount != Mount::Base;
        Self {
            name: name.into(),
            mount,
            mount_from_camera,
            vertical_field: degrees.to_radians(),
            size: if has_depth { [640, 360] } else { [1920, 1080] },
            has_depth,
        }
    }

    pub(crate) fn looking(eye: [f64; 3], target: [f64; 3], up: DVec3) -> DPose3 {
        let forward = (DVec3::from(target) - DVec3::from(eye)).normalize();
        let right = forward.cross(up).normalize();
        let rotation = DQuat::from_mat3(&DMat3::from_cols(right, forward.cross(right), forward));
        DPose3::from_parts(eye.into(), rotation)
    }
}

impl Arm {
    pub fn home(&self) -> Vec<f64> {
        self.joints.iter().map(|joint| joint.home).collect()
    }
}
