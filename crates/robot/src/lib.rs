//! What any robot can sense and do; kinematics and motion.

mod action;
mod controller;
mod description;
mod folded;
mod interface;
mod kinematics;
mod motion;
mod panda;
mod rig;
mod widowx;
mod yam;

pub use action::{ACTION_HZ, Action, POINTING_DOWN};
pub use controller::{Controller, TICKS_PER_ACTION};
pub use description::{
    Arm, CameraMount, Description, Gripper, Guard, Joint, LinkShape, Mount, Pace, Venue,
};
pub use interface::{
    ArmState, ArmTarget, Exposure, Fault, Masks, Picture, Robot, RobotState, TICK_HZ, Tick,
};
pub use kinematics::{Frames, finger_frames};
pub use motion::{MotionError, Path, peaks, separation};
pub use panda::panda;
pub use rig::Rig;
