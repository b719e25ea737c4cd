//! What a command answers, and each way in which it can say no.

use glamx::{DPose3, DQuat, DVec3};
use labwright_robot::{Fault, MotionError};
use serde_json::{Value, json};

/// The fields of a reply are a JSON object.
pub(crate) type Answer = Result<Value, Refusal>;

#[derive(Debug, Clone)]
pub(crate) struct Refusal {
    pub code: Code,
    pub message: String,
    fields: Value,
}

macro_rules! codes {
    ($($code:ident $name:literal $meaning:literal,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Code { $($code),* }

        /// Each code's name and meaning.
        pub(crate) const CODES: &[(&str, &str)] = &[$(($name, $meaning)),*];
    };
}

codes! {
    InvalidArgument "INVALID_ARGUMENT" "An argument is missing, unknown or of the wrong kind. Nothing moved.",
    UnknownCommand "UNKNOWN_COMMAND" "There is no such command.",
    UnknownCamera "UNKNOWN_CAMERA" "This arm has no such camera, or the capture does not include it.",
    UnknownCapture "UNKNOWN_CAPTURE" "This arm has made no such capture.",
    NoDepth "NO_DEPTH" "There is no depth at that pixel. Try a neighbour, or give `plane_z`.",
    NoIntersection "NO_INTERSECTION" "The pixel's ray never meets that plane.",
    Clamp "CLAMP" "The target is outside the guards, or the way to it goes through the table. Nothing moved.",
    IkFailed "IK_FAILED" "The arm cannot follow that straight line. Nothing moved.",
    ToolError "TOOL_ERROR" "The quaternion is not of unit length, or `plan` mode found no joints for the pose. Nothing moved.",
    JointLimit "JOINT_LIMIT" "A joint would leave its range. Nothing moved.",
    JointVelocity "JOINT_VELOCITY" "A joint would turn too fast. Nothing moved.",
    JointAcceleration "JOINT_ACCELERATION" "A joint would accelerate too hard. Nothing moved.",
    JointJump "JOINT_JUMP" "A joint would move over 0.5 rad in one tick. Nothing moved.",
    SettleMiss "SETTLE_MISS" "The arm moved but did not arrive, so something is in the way. It keeps pressing, and keeps its grip.",
    GripperStall "GRIPPER_STALL" "The fingers could not open as far as asked.",
    ProgramNotFound "PROGRAM_NOT_FOUND" "There is no report of such a program.",
    NoReset "NO_RESET" "The bench cannot be reset.",
    Budget "BUDGET" "The commands or the time have run out. Call `report` now: the trial is about to end.",
    Cancelled "CANCELLED" "The operator stopped the trial.",
    Fault "FAULT" "The robot has broken down, and the trial is over.",
    Internal "INTERNAL" "A file of the workspace could not be written.",
}

impl Code {
    pub fn name(self) -> &'static str {
        CODES[self as usize].0
    }

    pub fn because(self, message: impl ToString) -> Refusal {
        Refusal { code: self, message: message.to_string(), fields: json!({}) }
    }
}

impl Refusal {
    pub fn with(self, fields: Value) -> Self {
        Self { fields: joined(self.fields, fields), ..self }
    }

    pub fn concerning(self, prefix: &str) -> Self {
        Self { message: format!("{prefix}: {}", self.message), ..self }
    }
}

impl From<MotionError> for Refusal {
    fn from(error: MotionError) -> Self {
        let code = match error {
            MotionError::Unreachable { .. } => Code::IkFailed,
            MotionError::Range { .. } => Code::JointLimit,
            MotionError::Jump { .. } => Code::JointJump,
            MotionError::Speed { .. } => Code::JointVelocity,
            MotionError::Acceleration { .. } => Code::JointAcceleration,
        };
        code.because(error)
    }
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::BadRequest(cause) => Code::InvalidArgument.because(cause),
            // The cause may name what is on the bench.
            Fault::Broken(_) => Code::Fault.because("the robot has broken down"),
        }
    }
}

impl From<std::io::Error> for Refusal {
    fn from(error: std::io::Error) -> Self {
        Code::Internal.because(format!("cannot write in the workspace: {error}"))
    }
}

pub(crate) fn reply(answer: Answer) -> Value {
    const LONGEST_MESSAGE: usize = 400;
    match answer {
        Ok(fields) => joined(fields, json!({ "ok": true })),
        Err(Refusal { code, message, fields }) => {
            let verdict = json!({
                "ok": false,
                "error": message.chars().take(LONGEST_MESSAGE).collect::<String>(),
                "error_code": code.name(),
            });
            joined(joined(json!({ "retryable": code == Code::SettleMiss }), fields), verdict)
        }
    }
}

/// Of two objects. The second wins.
pub(crate) fn joined(mut first: Value, second: Value) -> Value {
    if let (Some(fields), Value::Object(more)) = (first.as_object_mut(), second) {
        fields.extend(more);
    }
    first
}

pub(crate) fn rounded(value: f64, places: i32) -> f64 {
    let scale = 10_f64.powi(places);
    // Adding zero turns a negative zero into the plain one.
    (value * scale).round() / scale + 0.0
}

pub(crate) fn all_rounded(values: &[f64]) -> Vec<f64> {
    values.iter().map(|own| rounded(*own, 4)).collect()
}

pub(crate) fn point(at: DVec3, places: i32) -> Value {
    let [x, y, z] = at.to_array().map(|own| rounded(own, places));
    json!({ "x": x, "y": y, "z": z })
}

/// Scalar first, with its largest part positive.
pub(crate) fn wxyz(rotation: DQuat) -> [f64; 4] {
    let parts = [rotation.w, rotation.x, rotation.y, rotation.z];
    let largest = parts.into_iter().max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(1.0);
    parts.map(|own| own * largest.signum())
}

pub(crate) fn pose(pose: &DPose3) -> Value {
    let (at, [w, x, y, z]) = (pose.translation, wxyz(pose.rotation));
    json!({
        "position": { "x": at.x, "y": at.y, "z": at.z },
        "rotation": { "w": w, "x": x, "y": y, "z": z },
    })
}
