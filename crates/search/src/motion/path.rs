//! A way for the hand, as joints at even steps along it, and the timing of that.

use glamx::{DPose3, DQuat, DVec2, DVec3};
use labwright_robot::{Arm, Joint, TICK_HZ, separation};

/// Between the poses that are solved: metres, and radians.
const STEP: [f64; 2] = [0.012, 0.06];
const JOINT_STEP: f64 = 0.02;
const REACHED: [f64; 2] = [2e-4, 1e-3];
/// A joint that turns this far in one step is near a singular pose.
const LEAP: f64 = 0.3;
/// The peak speed and acceleration of a minimum-jerk blend, for a unit of distance and of time.
const PEAKS: [f64; 2] = [1.875, 5.7735];
/// The share of each limit that is used.
const EASE: f64 = 0.9;

#[derive(Debug, Clone)]
pub(crate) struct Path {
    /// From the start on. There are at least two.
    pub joints: Vec<Vec<f64>>,
    pub metres: f64,
    radians: f64,
}

impl Path {
    /// Straight or, if `curved`, round the arm's base. An error says how far it could go.
    pub fn to(arm: &Arm, start: &[f64], goal: &DPose3, curved: bool) -> Result<Self, String> {
        let (from, mount) = (arm.frames(start).grasp, arm.mount);
        let polar = |pose: &DPose3| {
            let pose = mount.inverse() * *pose;
            let (flat, z) = (pose.translation.truncate(), pose.translation.z);
            (
                DVec3::new(flat.length(), flat.to_angle(), z),
                DQuat::from_rotation_z(-flat.to_angle()) * pose.rotation,
            )
        };
        let [(near, leaving), (far, arriving)] = [&from, goal].map(polar);
        let pose = |share: f64| {
            if !curved {
                return DPose3::from_parts(
                    from.translation.lerp(goal.translation, share),
                    from.rotation.slerp(goal.rotation, share).normalize(),
                );
            }
            let [radius, bearing, z] = near.lerp(far, share).to_array();
            let rotation =
                DQuat::from_rotation_z(bearing) * leaving.slerp(arriving, share).normalize();
            mount * DPose3::from_parts((DVec2::from_angle(bearing) * radius).extend(z), rotation)
        };
        let rough =
            (0..8).map(|at| separation(&pose(f64::from(at) / 8.0), &pose(f64::from(at + 1) / 8.0)));
        let [metres, radians] = rough.fold([0.0; 2], |sum, own| [sum[0] + own[0], sum[1] + own[1]]);
        let count = (metres / STEP[0]).max(radians / STEP[1]).ceil().clamp(1.0, 1e4);
        Self::through(arm, start, (0..count as usize).map(|at| pose((at + 1) as f64 / count)))
    }

    /// Each joint at an even pace, which needs no pose on the way to be solved.
    pub fn between(arm: &Arm, start: &[f64], end: &[f64]) -> Result<Self, String> {
        let is_within =
            |(angle, joint): (&f64, &Joint)| (joint.range[0]..=joint.range[1]).contains(angle);
        if end.len() != arm.joints.len() || !end.iter().zip(&arm.joints).all(is_within) {
            return Err("the arm's joints cannot come to those angles".into());
        }
        let turns = || start.iter().zip(end).map(|(from, to)| to - from);
        let count = (turns().map(f64::abs).fold(0.0, f64::max) / JOINT_STEP).ceil().max(1.0);
        let at = |step: usize| {
            start
                .iter()
                .zip(turns())
                .map(|(from, turn)| from + turn * step as f64 / count)
                .collect()
        };
        let joints: Vec<Vec<f64>> = (0..=count as usize).map(at).collect();
        let steps = joints
            .windows(2)
            .map(|own| separation(&arm.frames(&own[0]).grasp, &arm.frames(&own[1]).grasp));
        let [metres, radians] = steps.fold([0.0; 2], |sum, own| [sum[0] + own[0], sum[1] + own[1]]);
        Ok(Self { joints, metres, radians })
    }

    /// The poses are near to each other.
    pub fn through(
        arm: &Arm,
        start: &[f64],
        poses: impl ExactSizeIterator<Item = DPose3>,
    ) -> Result<Self, String> {
        let (count, mut last) = (poses.len(), arm.frames(start).grasp);
        let mut path = Self { joints: vec![start.to_vec()], metres: 0.0, radians: 0.0 };
        for (done, goal) in poses.enumerate() {
            let before = &path.joints[done];
            let joints = arm.reach_for(&goal, before);
            let [metres, radians] = separation(&goal, &arm.frames(&joints).grasp);
            let has_leapt = joints.iter().zip(before).any(|(to, from)| (to - from).abs() > LEAP);
            if !(metres <= REACHED[0] && radians <= REACHED[1]) || has_leapt {
                return Err(format!(
                    "the arm cannot reach past {}% of the way",
                    100 * done / count
                ));
            }
            let [metres, radians] = separation(&goal, &std::mem::replace(&mut last, goal));
            (path.metres, path.radians) = (path.metres + metres, path.radians + radians);
            path.joints.push(joints);
        }
        if count == 0 { Err("a path needs a pose".into()) } else { Ok(path) }
    }

    /// The least time in which it can go smoothly from rest to rest.
    pub fn seconds(&self, arm: &Arm) -> f64 {
        let smooth = |distance: f64, [speed, acceleration]: [f64; 2]| {
            (PEAKS[0] * distance / speed).max((PEAKS[1] * distance / acceleration).sqrt()) / EASE
        };
        let joints =
            self.steepest().zip(&arm.pace.joints).map(|(angle, limits)| smooth(angle, *limits));
        let hand = [
            smooth(self.metres, [arm.pace.speed, arm.pace.acceleration]),
            smooth(self.radians, [arm.pace.turning_speed, f64::INFINITY]),
        ];
        joints.chain(hand).fold(0.1, f64::max)
    }

    /// The same at an even speed, by the joints' limits alone.
    pub fn even_seconds(&self, arm: &Arm) -> f64 {
        self.steepest()
            .zip(&arm.pace.program_joints)
            .map(|(angle, limits)| angle / limits[0] / EASE)
            .fold(0.02, f64::max)
    }

    /// The joints at each tick.
    pub fn ticks(&self, seconds: f64, is_even: bool) -> Vec<Vec<f64>> {
        let (count, steps) = ((seconds * TICK_HZ - 1e-9).ceil().max(1.0), self.joints.len() - 1);
        let at = |tick: usize| {
            let s = tick as f64 / count;
            let along = steps as f64
                * if is_even { s } else { s * s * s * (10.0 - 15.0 * s + 6.0 * s * s) };
            let step = (along as usize).min(steps - 1);
            self.joints[step]
                .iter()
                .zip(&self.joints[step + 1])
                .map(|(from, to)| from + (to - from) * (along - step as f64))
                .collect()
        };
        (1..=count as usize).map(at).collect()
    }

    /// For each joint, how far it would turn if every step were like its greatest.
    fn steepest(&self) -> impl Iterator<Item = f64> {
        let steps = (self.joints.len() - 1) as f64;
        (0..self.joints[0].len()).map(move |joint| {
            steps
                * self
                    .joints
                    .windows(2)
                    .map(|own| (own[1][joint] - own[0][joint]).abs())
                    .fold(0.0, f64::max)
        })
    }
}
