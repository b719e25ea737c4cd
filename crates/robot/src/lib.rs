//! What any robot can sense and do; kinematics and motion.

mod action;
mod controller;
mod description;
mod interface;
mod kinematics;
mod panda;

pub use action::{ACTION_HZ, Action, POINTING_DOWN};
pub use controller::{Controller, TICKS_PER_ACTION};
pub use description::{Arm, CameraMount, Description, Gripper, Joint, LinkShape, Mount};
pub use interface::{ArmState, ArmTarget, Fault, Picture, Robot, RobotState, TICK_HZ, Tick};
pub use kinematics::{Frames, finger_frames};
pub use panda::panda;
