//! What a program may ask for, as `library.py` sends it. Things, photos and paths go by numbers.

use glamx::{DPose3, DQuat, DVec2};
use serde::Deserialize;
use serde_json::Value;

use crate::geometry::Selection;
use crate::text::{Ink, Surface};

/// A position, and then a quaternion as w, x, y and z.
#[derive(Debug, Clone, Copy, Deserialize)]
pub(super) struct Pose(pub [f64; 7]);

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Call {
    Describe {},
    Stage {
        name: String,
    },
    Verify {
        ok: bool,
        evidence: String,
    },
    /// It has given up, or its code has failed.
    Stop {
        kind: String,
        message: String,
    },
    Finish {},
    Record {
        measurement: Value,
    },
    See(Sight),
    Act(Act),
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Sight {
    Look { cameras: Vec<String>, bench: bool },
    Segment { phrase: String },
    Select { thing: usize, selection: Selection },
    Split { thing: usize, gap: f32, in_height: bool },
    Levels { thing: usize, gap: f32 },
    Instances { thing: usize },
    Join { things: Vec<usize> },
    Carry { thing: usize, start: Pose, end: Pose },
    Shape { thing: usize },
    Profile { thing: usize, axis: DVec2 },
    Span { thing: usize, direction: DVec2 },
    Core { thing: usize, grain: f64 },
    Holes { thing: usize, grain: f64 },
    Points { thing: usize, most: usize },
    Photo { camera: String, shrink: u32 },
    Change { photos: [usize; 2] },
    Likeness { photo: usize, surface: Surface, ink: Ink, texts: Vec<String> },
    Read { photo: usize, surface: Surface, ink: Ink, characters: String },
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Act {
    State {
        arm: usize,
    },
    Plan(Plan),
    /// Each arm's path, all in the same time.
    Run {
        paths: Vec<usize>,
        seconds: f64,
        settle: bool,
    },
    /// At an even speed, until the force against it passes so many newtons.
    Feel {
        path: usize,
        speed: f64,
        force: f64,
    },
    /// Through near poses at an even pace, and without a check for obstacles.
    Trace {
        arm: usize,
        poses: Vec<Pose>,
        seconds: f64,
    },
    Joints {
        arm: usize,
        joints: Vec<f64>,
    },
    /// Towards an opening in metres, with no more than so many newtons on each finger.
    Grip {
        arm: usize,
        opening: f64,
        force: f64,
    },
    /// It gives the mean force on the arm over the last tenth of a second.
    Wait {
        arm: usize,
        seconds: f64,
    },
}

#[derive(Debug, Deserialize)]
pub(super) struct Plan {
    pub arm: usize,
    /// The path that it follows on from, if it does not start from where the arm is.
    pub after: Option<usize>,
    pub goal: Pose,
    pub curved: bool,
    /// If given, it goes to these in place of `goal`.
    pub joints: Option<Vec<f64>>,
    /// Nothing is checked if there is no such list.
    pub obstacles: Option<Vec<usize>>,
    pub touched: Vec<usize>,
    /// A thing, and the hand's pose when it stood where its points are.
    pub load: Option<(usize, Pose)>,
    pub opening: f64,
}

impl From<Pose> for DPose3 {
    fn from(Pose([x, y, z, w, i, j, k]): Pose) -> Self {
        Self::from_parts([x, y, z].into(), DQuat::from_xyzw(i, j, k, w).normalize())
    }
}

pub(super) fn numbers(pose: &DPose3) -> [f64; 7] {
    let ([x, y, z], [i, j, k, w]) = (pose.translation.to_array(), pose.rotation.to_array());
    [x, y, z, w, i, j, k]
}
