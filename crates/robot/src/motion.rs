//! Smooth paths within an arm's pace, as the joints at each tick after the start.

use glamx::DPose3;

use crate::action::rotation_vector;
use crate::{Arm, TICK_HZ};

/// The peak speed and acceleration of a minimum-jerk blend, for a unit of distance and of time.
const PEAK_SPEED: f64 = 1.875;
const PEAK_ACCELERATION: f64 = 5.7735;
const SLACK: f64 = 1.05;
/// In metres, and in radians.
const REACHED: [f64; 2] = [1e-4, 3e-4];
const LONGEST_JUMP: f64 = 0.5;

pub type Path = Vec<Vec<f64>>;

/// Joints are counted from 1.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum MotionError {
    #[error("the arm cannot follow the line past {:.0}% of its length", 100.0 * share)]
    Unreachable { share: f64 },
    #[error("joint {joint} would reach {angle:.4} rad, outside {:.4} to {:.4}", range[0], range[1])]
    Range { joint: usize, angle: f64, range: [f64; 2] },
    #[error("joint {joint} would jump by {angle:.3} rad in one tick")]
    Jump { joint: usize, angle: f64 },
    #[error("joint {joint} would turn at {speed:.4} rad/s, and its limit is {limit:.4}")]
    Speed { joint: usize, speed: f64, limit: f64 },
    #[error("joint {joint} would accelerate at {rate:.4} rad/s², and its limit is {limit:.4}")]
    Acceleration { joint: usize, rate: f64, limit: f64 },
}

/// How far one pose is from another, in metres and in radians.
pub fn separation(one: &DPose3, other: &DPose3) -> [f64; 2] {
    let turn = rotation_vector(one.rotation * other.rotation.inverse());
    [one.translation.distance(other.translation), turn.length()]
}

/// Each joint's greatest speed and acceleration along a path that starts and ends at rest.
pub fn peaks(start: &[f64], path: &[Vec<f64>]) -> Vec<[f64; 2]> {
    let peak = |(joint, &start): (usize, &f64)| {
        let (mut angle, mut speed, mut most) = (start, 0.0, [0.0_f64; 2]);
        for next in path.iter().chain(path.last()).map(|joints| joints[joint]) {
            let now = (next - angle) * TICK_HZ;
            most = [most[0].max(now.abs()), most[1].max(((now - speed) * TICK_HZ).abs())];
            (angle, speed) = (next, now);
        }
        most
    };
    start.iter().enumerate().map(peak).collect()
}

impl Arm {
    /// Joints that put the grasp point at `goal`: the nearest to `start` of those that are found.
    pub fn solve(&self, goal: &DPose3, start: &[f64]) -> Option<Vec<f64>> {
        let bearing = self.mount.inverse_transform_point(goal.translation).truncate().to_angle();
        let facing = |twist: f64| {
            let mut joints = self.home();
            let last = joints.len() - 1;
            (joints[0], joints[last]) = (bearing, joints[last] + twist);
            let within = joints.iter().zip(&self.joints);
            within.map(|(angle, own)| angle.clamp(own.range[0], own.range[1])).collect::<Vec<_>>()
        };
        let distance = |joints: &Vec<f64>| -> f64 {
            joints.iter().zip(start).map(|(to, from)| (to - from).powi(2)).sum()
        };
        let seeds = [start.to_vec(), facing(0.0), facing(1.5), facing(-1.5)];
        let found = seeds.iter().filter_map(|seed| self.converge(goal, seed, 6));
        found.min_by(|one, other| distance(one).total_cmp(&distance(other)))
    }

    /// The grasp point goes straight and the hand turns evenly, in `least_s` or more. It is slowed
    /// further where the joints could not keep up.
    pub fn line(&self, start: &[f64], goal: &DPose3, least_s: f64) -> Result<Path, MotionError> {
        const STRETCH: f64 = 1.5;
        const MOST_STRETCHES: usize = 6;
        let from = self.frames(start).grasp;
        let ([metres, radians], pace) = (separation(goal, &from), &self.pace);
        let times = [
            PEAK_SPEED * metres / pace.speed,
            PEAK_SPEED * radians / pace.turning_speed,
            (PEAK_ACCELERATION * metres / pace.acceleration).sqrt(),
        ];
        let mut seconds = least_s.max(SLACK * times.into_iter().fold(0.04, f64::max));
        let mut stretches = 0;
        loop {
            let mut path = Path::new();
            for share in blend(seconds) {
                let pose = DPose3::from_parts(
                    from.translation.lerp(goal.translation, share),
                    from.rotation.slerp(goal.rotation, share).normalize(),
                );
                let joints = self.converge(&pose, path.last().map_or(start, Vec::as_slice), 2);
                path.push(joints.ok_or(MotionError::Unreachable { share })?);
            }
            match self.admit(start, &path, &pace.joints) {
                Err(_) if stretches < MOST_STRETCHES => seconds *= STRETCH,
                verdict => return verdict.map(|()| path),
            }
            stretches += 1;
        }
    }

    /// All joints start and stop together, in `least_s` or more.
    pub fn sweep(&self, start: &[f64], goal: &[f64], least_s: f64) -> Result<Path, MotionError> {
        self.within_range(goal)?;
        let ends = || start.iter().zip(goal);
        let times = ends().zip(&self.pace.joints).map(|((from, to), [speed, acceleration])| {
            let angle = (to - from).abs();
            (PEAK_SPEED * angle / speed).max((PEAK_ACCELERATION * angle / acceleration).sqrt())
        });
        let at = |share: f64| ends().map(|(from, to)| from + (to - from) * share).collect();
        Ok(blend(least_s.max(SLACK * times.fold(0.02, f64::max))).map(at).collect())
    }

    /// Whether a path keeps within each joint's range, and its speed and acceleration in `limits`.
    pub fn admit(
        &self,
        start: &[f64],
        path: &[Vec<f64>],
        limits: &[[f64; 2]],
    ) -> Result<(), MotionError> {
        const ROUNDING: f64 = 1e-6;
        path.iter().try_for_each(|joints| self.within_range(joints))?;
        let peaks = peaks(start, path);
        let joints = || (1..).zip(peaks.iter().zip(limits));
        let jump = joints().find_map(|(joint, (&[speed, _], _))| {
            let angle = speed / TICK_HZ;
            (angle > LONGEST_JUMP).then_some(MotionError::Jump { joint, angle })
        });
        let fast = joints().find_map(|(joint, (&[speed, _], &[limit, _]))| {
            (speed > limit + ROUNDING).then_some(MotionError::Speed { joint, speed, limit })
        });
        let harsh = joints().find_map(|(joint, (&[_, rate], &[_, limit]))| {
            (rate > limit + ROUNDING).then_some(MotionError::Acceleration { joint, rate, limit })
        });
        jump.or(fast).or(harsh).map_or(Ok(()), Err)
    }

    fn within_range(&self, joints: &[f64]) -> Result<(), MotionError> {
        // Ranges and readings are given to four decimals.
        const ROUNDING: f64 = 2e-4;
        for (joint, (&angle, own)) in (1..).zip(joints.iter().zip(&self.joints)) {
            if !(own.range[0] - ROUNDING..=own.range[1] + ROUNDING).contains(&angle) {
                return Err(MotionError::Range { joint, angle, range: own.range });
            }
        }
        Ok(())
    }

    fn converge(&self, goal: &DPose3, start: &[f64], tries: usize) -> Option<Vec<f64>> {
        let mut joints = start.to_vec();
        for _ in 0..tries {
            joints = self.reach_for(goal, &joints);
            let [metres, radians] = separation(goal, &self.frames(&joints).grasp);
            if metres <= REACHED[0] && radians <= REACHED[1] {
                return Some(joints);
            }
        }
        None
    }
}

/// The share of the way that has been gone at each tick.
fn blend(seconds: f64) -> impl Iterator<Item = f64> {
    let ticks = (seconds * TICK_HZ).ceil();
    let shares = (1..=ticks as usize).map(move |tick| tick as f64 / ticks);
    shares.map(|s| s * s * s * (10.0 - 15.0 * s + 6.0 * s * s))
}
