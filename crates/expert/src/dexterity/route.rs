//! The poses of a series of actions, each found reachable and clear before any is taken.

use glamx::{DPose3, DVec3};
use labwright_robot::{ACTION_HZ, Arm, separation};

use crate::motion::{Obstacles, Touching, ease, first_that_works};

/// In metres: on a straight move, and on a swing.
const MARGINS: [f64; 2] = [0.0015, 0.012];
/// The peaks of a swing's fastest joint, in radians and seconds.
const JOINT_SPEED: f64 = 1.8;
const JOINT_ACCELERATION: f64 = 5.0;
/// In metres a second, at its peak.
const BRISK: f64 = 0.35;

/// What a leg must keep clear of.
#[derive(Clone, Copy)]
pub(crate) struct Way<'a> {
    pub obstacles: &'a Obstacles,
    /// Between the pads.
    pub gap: f64,
    pub touching: Touching<'a>,
}

impl Way<'_> {
    pub fn admits(&self, grasp: &DPose3) -> Result<(), String> {
        self.obstacles.check_hand(grasp, self.gap, MARGINS[0], self.touching)
    }
}

/// Each method returns a longer route, or why it could not.
#[derive(Clone)]
pub(crate) struct Route<'a> {
    arm: &'a Arm,
    /// A factor on every speed.
    pace: f64,
    /// At its end.
    pub joints: Vec<f64>,
    pub poses: Vec<DPose3>,
}

impl<'a> Route<'a> {
    pub fn new(arm: &'a Arm, joints: &[f64], pace: f64) -> Self {
        Self { arm, pace, joints: joints.to_vec(), poses: Vec::new() }
    }

    /// An empty one for the same arm, from there.
    pub fn afresh(&self, joints: &[f64]) -> Self {
        Self::new(self.arm, joints, self.pace)
    }

    pub fn end(&self) -> DPose3 {
        self.arm.frames(&self.joints).grasp
    }

    pub fn solve(&self, goal: &DPose3) -> Result<Vec<f64>, String> {
        Ok(self.arm.solve(goal, &self.joints).ok_or("it is out of reach")?)
    }

    pub fn shift(&self, by: DVec3, way: Way) -> Result<Self, String> {
        self.line(&self.end().append_translation(by), BRISK, way)
    }

    pub fn line(&self, goal: &DPose3, speed: f64, way: Way) -> Result<Self, String> {
        const TURNING: f64 = 1.2;
        const ACCELERATION: f64 = 1.2;
        let (from, mut route) = (self.end(), self.clone());
        let [metres, radians] = separation(goal, &from);
        let seconds = duration(metres, speed, ACCELERATION).max(duration(radians, TURNING, 4.0));
        for share in self.shares(seconds) {
            let pose = DPose3::from_parts(
                from.translation.lerp(goal.translation, share),
                from.rotation.slerp(goal.rotation, share).normalize(),
            );
            let joints = self.arm.reach_for(&pose, &route.joints);
            let [metres, radians] = separation(&pose, &self.arm.frames(&joints).grasp);
            if metres > 1e-4 || radians > 1e-3 {
                return Err("it is out of reach".into());
            }
            if widest(&joints, &route.joints) * ACTION_HZ > 1.5 * JOINT_SPEED {
                return Err("a joint would have to move too fast".into());
            }
            self.check(&joints, MARGINS[0], way)?;
            route.joints = joints;
            route.poses.push(pose);
        }
        Ok(route)
    }

    /// All joints start and stop together. The wider margin is kept only away from the ends.
    pub fn swing(&self, goal: &[f64], way: Way) -> Result<Self, String> {
        // In radians, between two checks.
        const STRIDE: f64 = 0.03;
        let angle = widest(goal, &self.joints);
        let at = |share: f64| -> Vec<f64> {
            self.joints.iter().zip(goal).map(|(from, to)| from + (to - from) * share).collect()
        };
        let checks = (angle / STRIDE).ceil() as u32;
        for share in (1..=checks).map(|count| f64::from(count) / f64::from(checks)) {
            let from_an_end = (share.min(1.0 - share) * angle / (6.0 * STRIDE)).min(1.0);
            self.check(&at(share), MARGINS[0] + (MARGINS[1] - MARGINS[0]) * from_an_end, way)?;
        }
        let shares = self.shares(duration(angle, JOINT_SPEED, JOINT_ACCELERATION));
        let mut route = Self { joints: goal.to_vec(), ..self.clone() };
        route.poses.extend(shares.map(|share| self.arm.frames(&at(share)).grasp));
        Ok(route)
    }

    /// Straight there if that is clear, or else over what is in the way.
    pub fn travel(&self, goal: &[f64], way: Way) -> Result<Self, String> {
        let way = Way { touching: Touching::default(), ..way };
        // Above an end by so much; with none, in the home posture and facing it.
        let above = |end: &[f64], by: Option<f64>| match by {
            Some(0.0) => Ok(None),
            Some(by) => {
                let raised = self.arm.frames(end).grasp.append_translation(DVec3::Z * by);
                self.arm.solve(&raised, end).map(Some).ok_or("it is out of reach".to_owned())
            }
            None => {
                Ok(Some([end[0]].into_iter().chain(self.arm.home().into_iter().skip(1)).collect()))
            }
        };
        let heights = [Some(0.0), Some(0.06), Some(0.13), None];
        let mut pairs: Vec<_> = (0..4).flat_map(|from| (0..4).map(move |to| (from, to))).collect();
        pairs.sort_by_key(|(from, to)| from + to);
        first_that_works(pairs, |(from, to)| {
            let stops = [above(&self.joints, heights[from])?, above(goal, heights[to])?];
            let stops = stops.iter().flatten().map(Vec::as_slice).chain([goal]);
            stops.into_iter().try_fold(self.clone(), |route, stop| route.swing(stop, way))
        })
    }

    fn check(&self, joints: &[f64], margin: f64, way: Way) -> Result<(), String> {
        // From the first joint's axis. Nearer, the forearm would meet the upper arm.
        const NEAREST_WRIST: f64 = 0.07;
        let frames = self.arm.frames(joints);
        let wrist = self.arm.mount.inverse_transform_point(frames.links[3].translation);
        if wrist.truncate().length() < NEAREST_WRIST {
            return Err("the arm would fold onto itself".into());
        }
        way.obstacles.check_hand(&frames.grasp, way.gap, margin, way.touching)?;
        way.obstacles.check_links(&frames.links, margin)
    }

    fn shares(&self, seconds: f64) -> impl Iterator<Item = f64> + use<> {
        let count = (seconds / self.pace * ACTION_HZ).ceil().max(1.0);
        (1..=count as u32).map(move |action| ease(f64::from(action) / count))
    }
}

/// Of a minimum-jerk move with these peaks.
fn duration(way: f64, speed: f64, acceleration: f64) -> f64 {
    (1.875 * way / speed).max((5.774 * way / acceleration).sqrt())
}

fn widest(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}
