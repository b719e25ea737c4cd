//! The messages, apart from the types that the rest of labwright uses.

use std::collections::BTreeMap;

use glamx::{DPose3, DQuat};
use serde::{Deserialize, Serialize};

pub const PROTOCOL: u32 = 1;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "op", rename_all = "lowercase")]
pub(crate) enum Request {
    Hello { protocol: u32 },
    Tasks,
    Reset(Reset),
    Judge,
    Trace { rays: Vec<Ray> },
    Describe,
    State,
    Execute { ticks: Vec<Vec<f64>> },
    Capture { camera: String, size: [u32; 2], channels: Vec<Layer> },
    Beat,
}

/// Its origin and its direction.
pub type Ray = [[f64; 3]; 2];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Layer {
    Color,
    Depth,
    Masks,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hello {
    pub protocol: u32,
    pub name: String,
    #[serde(default)]
    pub versions: BTreeMap<String, String>,
    #[serde(default)]
    pub real: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Tasks {
    pub tasks: Vec<Task>,
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Task {
    pub name: String,
    pub instruction: String,
    pub family: Option<String>,
    /// How long a policy has.
    pub seconds: Option<f64>,
    /// None if the `test` split has no end.
    pub test_starts: Option<u64>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Reset {
    pub task: String,
    pub split: String,
    pub index: u64,
    pub salt: String,
    pub seed: u32,
    pub motion: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Judgement {
    pub success: bool,
    pub detail: Option<String>,
    pub state_hash: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Trace {
    pub distances: Vec<Option<f64>>,
    #[serde(default)]
    pub grasp_points: Vec<[f64; 3]>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Pose {
    pub position: [f64; 3],
    pub wxyz: [f64; 4],
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Robot {
    pub arms: Vec<Arm>,
    pub cameras: Vec<Camera>,
    #[serde(default)]
    pub masks: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Arm {
    pub model: Option<String>,
    pub urdf: Option<String>,
    pub tip: Option<String>,
    pub mount: Option<Pose>,
    pub grasp: Option<Pose>,
    pub home: Option<Vec<f64>>,
    pub gripper: Option<Gripper>,
    pub joint_speed: Option<f64>,
    pub joint_acceleration: Option<f64>,
    pub workspace: Option<[[f64; 3]; 2]>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Gripper {
    pub opening: Option<f64>,
    pub force: Option<f64>,
    pub stiffness: Option<f64>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Camera {
    pub name: String,
    pub arm: Option<usize>,
    pub pose: Pose,
    pub size: [u32; 2],
    pub depth: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct State {
    pub seconds: f64,
    pub arms: Vec<ArmState>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ArmState {
    pub joints: Vec<f64>,
    pub gripper: f64,
    pub joint_speeds: Option<Vec<f64>>,
    pub torques: Option<Vec<f64>>,
    pub grip_force: Option<f64>,
    pub contact_force: Option<[f64; 3]>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Shot {
    pub intrinsics: [f64; 4],
    #[serde(default)]
    pub names: Vec<String>,
}

impl Layer {
    pub fn bytes_a_pixel(self) -> usize {
        match self {
            Self::Color => 3,
            Self::Depth => 4,
            Self::Masks => 2,
        }
    }
}

impl From<DPose3> for Pose {
    fn from(pose: DPose3) -> Self {
        let [x, y, z, w] = pose.rotation.to_array();
        Self { position: pose.translation.into(), wxyz: [w, x, y, z] }
    }
}

impl TryFrom<Pose> for DPose3 {
    type Error = String;

    fn try_from(Pose { position, wxyz: [w, x, y, z] }: Pose) -> Result<Self, String> {
        // What rounding to three decimals can do.
        const PLAY: f64 = 2e-3;
        let rotation = DQuat::from_xyzw(x, y, z, w);
        if (rotation.length() - 1.0).abs() > PLAY {
            return Err(format!("the quaternion {:?} is not of length 1", [w, x, y, z]));
        }
        Ok(Self::from_parts(position.into(), rotation.normalize()))
    }
}
