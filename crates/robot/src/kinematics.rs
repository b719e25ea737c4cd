//! From joints to poses and back.

use glamx::{DPose3, DQuat, DVec3};
use nalgebra::{Matrix6, Vector6};

use crate::action::rotation_vector;
use crate::{Arm, Joint};

/// Poses in the base frame.
#[derive(Debug, Clone)]
pub struct Frames {
    pub links: Vec<DPose3>,
    pub hand: DPose3,
    pub grasp: DPose3,
}

impl Frames {
    /// The frames in which the gripper's `finger` and `pad` give each of the two fingers.
    pub fn fingers(&self, opening: f64) -> [DPose3; 2] {
        finger_frames(&self.hand, opening)
    }
}

/// [`Frames::fingers`] for a hand whose arm is not known.
pub fn finger_frames(hand: &DPose3, opening: f64) -> [DPose3; 2] {
    let slide = DPose3::from_translation(DVec3::Y * opening / 2.0);
    let half_turn = DPose3::from_rotation(DQuat::from_xyzw(0.0, 0.0, 1.0, 0.0));
    [*hand * slide, *hand * half_turn * slide]
}

/// Metres of position error that count as much as one radian.
const TURN_WEIGHT: f64 = 0.3;

impl Arm {
    pub fn frames(&self, joints: &[f64]) -> Frames {
        let mut pose = self.mount;
        let advance = |(joint, &angle): (&Joint, &f64)| {
            pose = pose
                * joint.parent_from_link
                * DPose3::from_rotation(DQuat::from_rotation_z(angle));
            pose
        };
        let links = self.joints.iter().zip(joints).map(advance).collect();
        let hand = pose * self.gripper.last_link_from_hand;
        Frames { links, hand, grasp: hand.prepend_translation(DVec3::Z * self.gripper.reach) }
    }

    /// The joints near `start` that bring the grasp point as close to `goal` as the limits allow.
    ///
    /// Spare freedom goes to keeping clear of the limits, in proportion to how far the hand moves,
    /// so that a hand held still leaves the elbow still.
    pub fn reach_for(&self, goal: &DPose3, start: &[f64]) -> Vec<f64> {
        const ROUNDS: usize = 20;
        const LONGEST_STRIDE: f64 = 0.05;
        const EASING_PER_METRE: f64 = 10.0;
        let mut joints = start.to_vec();
        for round in 0..ROUNDS {
            let frames = self.frames(&joints);
            let error = pose_error(goal, &frames.grasp);
            let distance = error.norm();
            if distance < 1e-6 {
                break;
            }
            let stride = error * (LONGEST_STRIDE / distance).min(1.0);
            let easing = if round == 0 { EASING_PER_METRE * stride.norm() } else { 0.0 };
            self.stride(&mut joints, &frames, stride, easing);
        }
        joints
    }

    /// One damped least-squares step. A joint that would pass its limit is left out of it.
    fn stride(&self, joints: &mut [f64], frames: &Frames, error: Vector6<f64>, easing: f64) {
        const LIMIT_MARGIN: f64 = 0.01;
        let bounds = |joint: &Joint| (joint.range[0] + LIMIT_MARGIN, joint.range[1] - LIMIT_MARGIN);
        let mut columns: Vec<_> = frames.links.iter().map(|l| column(l, &frames.grasp)).collect();
        let mut eased: Vec<_> =
            self.joints.iter().zip(&*joints).map(|(j, &q)| easing * towards_ease(j, q)).collect();
        let damping = 1e-5 + 0.2 * error.norm_squared();
        loop {
            let mut normal = Matrix6::identity() * damping;
            let mut rest = error;
            for ((column, ease), joint) in columns.iter().zip(&eased).zip(&self.joints) {
                normal += column * column.transpose() * mobility(joint);
                rest -= column * *ease;
            }
            let Some(factors) = normal.cholesky() else { return };
            let wrench = factors.solve(&rest);
            let moved = |index: usize| {
                joints[index]
                    + eased[index]
                    + columns[index].dot(&wrench) * mobility(&self.joints[index])
            };
            let blocked = (0..joints.len()).find(|&index| {
                let (low, high) = bounds(&self.joints[index]);
                moved(index) < low.min(joints[index]) || moved(index) > high.max(joints[index])
            });
            let Some(index) = blocked else {
                let next: Vec<_> = (0..joints.len()).map(moved).collect();
                return joints.copy_from_slice(&next);
            };
            columns[index] = Vector6::zeros();
            eased[index] = 0.0;
        }
    }
}

/// A joint that is kept near home is also the last to be used.
fn mobility(joint: &Joint) -> f64 {
    1.0 / (1.0 + 12.0 * joint.homing)
}

/// A gentle pull towards the home posture, and a strong one away from a near limit.
fn towards_ease(joint: &Joint, angle: f64) -> f64 {
    let [low, high] = joint.range;
    let from_middle = (2.0 * angle - low - high) / (high - low);
    joint.homing * (joint.home - angle) - 1.5 * from_middle.powi(7)
}

fn column(link: &DPose3, grasp: &DPose3) -> Vector6<f64> {
    let axis = link.rotation * DVec3::Z;
    twist(axis.cross(grasp.translation - link.translation), axis)
}

fn pose_error(goal: &DPose3, pose: &DPose3) -> Vector6<f64> {
    let turn = rotation_vector(goal.rotation * pose.rotation.inverse());
    twist(goal.translation - pose.translation, turn)
}

fn twist(shift: DVec3, turn: DVec3) -> Vector6<f64> {
    let turn = turn * TURN_WEIGHT;
    Vector6::new(shift.x, shift.y, shift.z, turn.x, turn.y, turn.z)
}
