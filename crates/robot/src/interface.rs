//! All that a solver may ask of a robot: only what a real one could supply.

use glamx::{DPose3, DVec3};

use crate::{CameraMount, Description};

/// The rate of the joint and gripper targets that a robot executes.
pub const TICK_HZ: f64 = 50.0;

pub trait Robot {
    fn description(&self) -> &Description;
    fn state(&self) -> RobotState;
    fn capture(&mut self, camera: &str, width: u32, height: u32) -> Result<Picture, Fault>;
    /// A picture from each, of its sensor's size and of one moment.
    fn capture_whole(&mut self, cameras: &[CameraMount]) -> Result<Vec<Picture>, Fault> {
        cameras.iter().map(|own| self.capture(&own.name, own.size[0], own.size[1])).collect()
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
