//! What each command takes. These comments are what agents read.

use schemars::JsonSchema;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use crate::Claim;

macro_rules! arguments {
    ($($own:item)*) => {
        $(#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)] #[serde(deny_unknown_fields)] $own)*
    };
}

arguments! {
    pub(crate) struct Nothing {}

    pub(crate) struct Frames {
        /// A list of cameras' names; by default the wrist and the top one, or else the first.
        pub cams: Option<Vec<String>>,
        /// Whether to save depth where a camera has it; true by default.
        pub depth: Option<bool>,
    }

    pub(crate) struct Deproject {
        /// The number that `frames` gave.
        pub capture: f64,
        /// The pixel's column.
        pub u: f64,
        /// The pixel's row.
        pub v: f64,
        /// The camera; `wrist` by default.
        pub cam: Option<String>,
        /// Meet the level plane at this height, in place of using depth.
        pub plane_z: Option<f64>,
    }

    pub(crate) struct Position {
        pub x: f64,
        pub y: f64,
        pub z: f64,
    }

    pub(crate) struct Rotation {
        pub w: f64,
        pub x: f64,
        pub y: f64,
        pub z: f64,
    }

    #[derive(Copy, PartialEq)]
    #[serde(rename_all = "lowercase")]
    pub(crate) enum Mode {
        Linear,
        Plan,
    }

    pub(crate) struct MoveEe {
        /// {"x", "y", "z"} in metres.
        #[serde(deserialize_with = "object")]
        pub position: Position,
        /// A unit quaternion {"w", "x", "y", "z"}.
        #[serde(deserialize_with = "object")]
        pub rotation: Rotation,
        /// `linear`, the default, keeps to a straight line; `plan` turns the joints evenly.
        pub mode: Option<Mode>,
        /// Take at least this many seconds.
        pub duration_s: Option<f64>,
    }

    pub(crate) struct Reachable {
        /// {"x", "y", "z"} in metres.
        #[serde(deserialize_with = "object")]
        pub position: Position,
        /// A unit quaternion {"w", "x", "y", "z"}.
        #[serde(deserialize_with = "object")]
        pub rotation: Rotation,
        /// As for `move_ee`.
        pub mode: Option<Mode>,
        /// Suppose that the arm starts from these joints, to check a chain of moves.
        pub from_joints: Option<Vec<f64>>,
    }

    pub(crate) struct MoveDelta {
        /// [dx, dy, dz] in metres.
        pub dpos: Option<[f64; 3]>,
        /// [rx, ry, rz] in degrees about the base's axes, in that order.
        pub drot_deg: Option<[f64; 3]>,
        /// Take at least this many seconds.
        pub duration_s: Option<f64>,
    }

    pub(crate) struct MoveJoints {
        /// One angle for each joint, in radians.
        pub joints: Vec<f64>,
        /// Take at least this many seconds.
        pub duration_s: Option<f64>,
    }

    #[serde(rename_all = "lowercase")]
    pub(crate) enum JawWord {
        Open,
        Close,
    }

    #[serde(untagged, expecting = "expected \"open\", \"close\" or a number")]
    pub(crate) enum Jaw {
        Word(JawWord),
        Fraction(f64),
    }

    pub(crate) struct Gripper {
        /// `open`, `close` (the default), or an opening from 0 to 1.
        pub action: Option<Jaw>,
        /// The most that each finger presses with, in newtons; 15 by default.
        pub force_n: Option<f64>,
    }

    pub(crate) struct Wait {
        /// Of the robot's time, up to 3600.
        pub seconds: f64,
    }

    pub(crate) struct Part {
        /// `move_ee`, `move_delta`, `move_joints`, `home`, `gripper` or `run_program`.
        pub cmd: String,
        /// That command's arguments.
        #[serde(default)]
        pub args: Map<String, Value>,
    }

    pub(crate) struct Together {
        /// {"cmd", "args"} for the left arm.
        #[serde(deserialize_with = "object")]
        pub left: Part,
        /// The same for the right arm.
        #[serde(deserialize_with = "object")]
        pub right: Part,
    }

    pub(crate) struct GripperEvent {
        pub time_s: f64,
        /// The opening to head for, from 0 to 1.
        pub fraction: f64,
    }

    pub(crate) struct Program {
        /// The time of each knot, rising from 0.
        pub times_s: Vec<f64>,
        /// For each knot, each joint's offset from the start. The first row is all zeros.
        pub joint_deltas_rad: Vec<Vec<f64>>,
        #[serde(default)]
        pub gripper_events: Vec<GripperEvent>,
    }

    pub(crate) struct Programmed {
        /// {"times_s": [...], "joint_deltas_rad": [[...], ...], "gripper_events": [{"time_s",
        /// "fraction"}, ...]}; the events may be left out.
        #[serde(deserialize_with = "object")]
        pub program: Program,
    }

    pub(crate) struct ProgramReport {
        /// What `run_program` gave.
        pub program_id: String,
    }

    pub(crate) struct Report {
        /// `success` or `failure`.
        pub outcome: Claim,
        /// Anything that you wish to add.
        pub note: Option<String>,
    }
}

/// Serde would also take a list, in which the order of a quaternion's parts is anyone's guess.
fn object<'de, D: Deserializer<'de>, T: DeserializeOwned>(given: D) -> Result<T, D::Error> {
    match Value::deserialize(given)? {
        own @ Value::Object(_) => serde_path_to_error::deserialize(own).map_err(D::Error::custom),
        _ => Err(D::Error::custom("expected an object with named fields")),
    }
}
