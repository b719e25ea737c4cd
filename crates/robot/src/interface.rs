//! All that a solver may ask of a robot: only what a real one could supply.

use glamx::{DPose3, DVec3};

use crate::{CameraMount, Description};

/// The rate of the joint and gripper targets that a robot executes.
pub const TICK_HZ: f64 = 50.0;

pub trait Robot {
    fn description(&self) -> &Description;
    fn state(&self) -> RobotState;
    fn capture(&mut self, camera: &str, width: u32, height: u32) -> Result<Picture, Fault>;
    /// A picture for each, of one moment.
    fn expose(&mut self, exposures: &[Exposure]) -> Result<Vec<Picture>, Fault> {
        exposures.iter().map(|own| self.capture(&own.camera, own.size[0], own.size[1])).collect()
    }
    /// Moves through the targets, one every fiftieth of a second.
    fn execute(&mut self, ticks: &[Tick]) -> Result<(), Fault>;
}

/// One target for each arm.
pub type Tick = Vec<ArmTarget>;

#[derive(Debug, Clone, PartialEq)]
pub struct ArmTarget {
    pub joints: Vec<f64>,
    /// 0 shut, 1 open.
    pub gripper: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct RobotState {
    pub seconds: f64,
    pub arms: Vec<ArmState>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ArmState {
    pub joints: Vec<f64>,
    pub joint_speeds: Vec<f64>,
    /// 0 shut, 1 open.
    pub gripper: f64,
    pub base_from_grasp: DPose3,
    /// Of each joint's motor, in newton metres.
    pub torques: Vec<f64>,
    /// With which each finger presses inwards, in newtons.
    pub grip_force: f64,
    /// All that pushes on the arm from outside, a load's weight included: newtons, base frame.
    pub contact_force: DVec3,
}

/// What is wanted of a camera. It leaves out what it cannot or may not give.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Exposure {
    pub camera: String,
    /// Width and height, in pixels.
    pub size: [u32; 2],
    pub color: bool,
    pub depth: bool,
    pub masks: bool,
}

impl Exposure {
    /// All that it has, at its sensor's size.
    pub fn whole(camera: &CameraMount) -> Self {
        Self { depth: true, masks: true, ..Self::color(&camera.name, camera.size) }
    }

    pub fn color(camera: &str, size: [u32; 2]) -> Self {
        Self { camera: camera.into(), size, color: true, depth: false, masks: false }
    }
}

/// Which thing each pixel shows. No real camera has these, so a score says if they were given.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Masks {
    /// 0 for the surroundings, or else a place in `names`, counted from 1.
    pub numbers: Vec<u16>,
    /// Two things of a kind have the same name.
    pub names: Vec<String>,
}

/// The top row comes first.
#[derive(Debug, Clone)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub rgb: Vec<u8>,
    /// Metres along the optical axis. Empty where only colours were asked for.
    pub depth: Vec<f32>,
    /// fx, fy, cx and cy, in pixels.
    pub intrinsics: [f64; 4],
    pub base_from_camera: DPose3,
    pub masks: Option<Masks>,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Fault {
    /// Nothing moved.
    #[error("{0}")]
    BadRequest(String),
    /// The robot can no longer be used.
    #[error("{0}")]
    Broken(String),
}
