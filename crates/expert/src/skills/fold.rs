//! Folds a towel with two hands. Each takes up a hem, with one finger on it and one beside it.

use std::f64::consts::PI;

use glamx::{DMat3, DPose3, DQuat, DVec2, DVec3};
use labwright_protocol::Fold as Way;
use labwright_robot::ACTION_HZ;
use labwright_world::Scene;
use labwright_world::cloth::{COLUMNS, Cloth, ROWS};
use serde::{Deserialize, Serialize};

use super::{Behaviour, Hand, Need};
use crate::motion::ease;
use crate::performer::{Outcome, Performer};

/// From the grasp point to the fingertips, in metres.
const TIPS: f64 = 0.01;
const HOVER: f64 = 0.06;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fold {
    pub towel: String,
    pub fold: Way,
    /// The hand stays on it until the next fold is made, as an end alone may spring back.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keep_hold: bool,
    /// A corner is left behind.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub loose: bool,
}

/// What one hand does. Points are of its fingertips.
#[derive(Clone, Copy)]
struct Pass {
    from: DVec3,
    to: DVec3,
    /// The side that the wrist camera is on.
    camera: DVec3,
    /// Between the pads, before the pinch.
    gap: f64,
    /// At the end, in radians. The fingers point straight down at first, and then towards `to`.
    lean: f64,
    /// Of the arc, above the straight way.
    height: f64,
}

/// For the left arm and the right.
type Passes = [Option<Pass>; 2];

impl Behaviour for Fold {
    fn describe(&self) -> String {
        format!("fold the {} {}", self.towel, self.fold)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Empty
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.towel, Need::Present)]
    }

    fn seconds(&self, _: &Scene) -> f64 {
        9.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        let towel = performer.find(&self.towel)?;
        if performer.arms().len() < 2 {
            return Err("it takes two arms".into());
        }
        let cloth =
            |performer: &Performer| performer.object(towel).cloth.clone().ok_or("it is no cloth");
        let passes = self.passes(&cloth(performer)?);
        approach(performer, &passes)?;
        let passes = self.passes(&cloth(performer)?);
        play(performer, &passes, 0.5, |own, share| {
            (own.pose(own.from + DVec3::Z * HOVER * (1.0 - share), 0.0), own.gap)
        })?;
        play(performer, &passes, 0.8, |own, share| {
            (own.pose(own.from, 0.0), own.gap * (1.0 - share))
        })?;
        let seconds = if self.fold == Way::Long { 3.0 } else { 2.0 };
        play(performer, &passes, seconds, |own, share| {
            let level = own.from.lerp(own.to, (1.0 - (PI * share).cos()) / 2.0);
            let tip = level + DVec3::Z * own.height * (PI * share).sin();
            (own.pose(tip, own.lean * share), 0.0)
        })?;
        if self.keep_hold { performer.pause(0.5) } else { release(performer) }
    }
}

impl Fold {
    fn passes(&self, cloth: &Cloth) -> Passes {
        let [right, left] = Cloth::ends();
        let is_out = |end| cloth.at(ROWS - 1, end).distance(cloth.at(ROWS - 1, COLUMNS / 2)) > 0.2;
        let pass = |end: usize| match self.fold {
            Way::Long => (end == left || !self.loose).then(|| corner(cloth, end)),
            Way::RightEnd if end == left => None,
            Way::LeftEnd if end == right => None,
            _ => is_out(end).then(|| self.end(cloth, end)),
        };
        [left, right].map(pass)
    }

    /// Nearer to the open side than to the crease, as the crease carries its own corner along.
    fn end(&self, cloth: &Cloth, end: usize) -> Pass {
        let share = if self.loose { 0.15 } else { 0.58 };
        let across = |column: usize| {
            let open = (cloth.at(0, column) + cloth.at(ROWS - 1, column)) / 2.0;
            cloth.at(ROWS / 2, column).lerp(open, share).with_z(0.0)
        };
        let (edge, middle) = (across(end), across(COLUMNS / 2));
        let inward = (middle - edge).normalize();
        // How far short of the middle it is laid, and how high. One that stays down for long is
        // pressed flat, and one that is left by itself needs the weight of a longer flap.
        let (short, low) = match self.fold {
            Way::BothEnds => (0.055, 0.03),
            Way::OtherEnd => (0.055, 0.012),
            _ if self.keep_hold => (0.05, 0.012),
            _ => (-0.01, 0.03),
        };
        Pass {
            from: edge + inward * 0.025 + DVec3::Z * 0.0015,
            to: middle - inward * short + DVec3::Z * low,
            camera: DVec3::X,
            gap: 0.064,
            lean: 30_f64.to_radians(),
            height: 0.1,
        }
    }
}

/// Takes a near corner to the far one.
fn corner(cloth: &Cloth, end: usize) -> Pass {
    let (near, far) = (cloth.at(0, end).with_z(0.0), cloth.at(ROWS - 1, end).with_z(0.0));
    let inward = (cloth.at(0, COLUMNS / 2).with_z(0.0) - near).normalize();
    let onward = (far - near).normalize();
    Pass {
        from: near + onward * 0.02 + inward * 0.02 + DVec3::Z * 0.002,
        to: far - onward * 0.03 + inward * 0.02 + DVec3::Z * 0.02,
        camera: -inward,
        gap: 0.046,
        lean: 25_f64.to_radians(),
        height: 0.2,
    }
}

impl Pass {
    fn onward(&self) -> DVec3 {
        (self.to - self.from).with_z(0.0).normalize()
    }

    /// Of the grasp point, with the jaws in the plane of the arc.
    fn pose(&self, tip: DVec3, lean: f64) -> DPose3 {
        let pointing = self.onward() * lean.sin() - DVec3::Z * lean.cos();
        let side = self.onward().cross(DVec3::Z);
        let side = side * side.dot(self.camera).signum();
        let rotation = DQuat::from_mat3(&DMat3::from_cols(side, pointing.cross(side), pointing));
        DPose3::from_parts(tip - pointing * TIPS, rotation)
    }
}

/// `at` gives a hand's pose and gap, for each share of the way.
fn play(
    performer: &mut Performer,
    passes: &Passes,
    seconds: f64,
    at: impl Fn(&Pass, f64) -> (DPose3, f64),
) -> Outcome {
    shares(seconds)
        .try_for_each(|share| performer.act_each(&passes.map(|own| Some(at(&own?, share)))))
}

/// Each hand that is shut opens and slips out forwards, so that the finger under the flap does not
/// lift it. Then both go home.
fn release(performer: &mut Performer) -> Outcome {
    const GAP: f64 = 0.024;
    // Onwards and up, in metres, with the seconds that it takes to get there.
    const STOPS: [([f64; 2], f64); 4] =
        [([0.0, 0.0], 0.0), ([GAP / 2.0, 0.0], 0.3), ([0.03, 0.015], 0.4), ([0.03, 0.12], 0.6)];
    let arms = performer.arms();
    let shut =
        arms.iter().map(|(arm, own)| (own.gripper < 0.05).then(|| arm.frames(&own.joints).grasp));
    let shut: Vec<_> = shut.collect();
    for (leg, ends) in STOPS.windows(2).enumerate() {
        for share in shares(ends[1].1) {
            let by = DVec2::from(ends[0].0).lerp(ends[1].0.into(), share);
            let moved = |pose: DPose3| {
                let onward = (pose.rotation * DVec3::Z).with_z(0.0).normalize_or_zero();
                let gap = if leg == 0 { GAP * share } else { GAP };
                (pose.append_translation(onward * by.x + DVec3::Z * by.y), gap)
            };
            performer.act_each(&shut.iter().map(|own| own.map(moved)).collect::<Vec<_>>())?;
        }
    }
    let homes = arms.iter().map(|(arm, _)| Some((arm.home(), arm.gripper.max_opening)));
    swing(performer, &homes.collect::<Vec<_>>())
}

fn approach(performer: &mut Performer, passes: &Passes) -> Outcome {
    let mut goals = Vec::new();
    for ((arm, target), pass) in performer.arms().into_iter().zip(passes) {
        let solve = |own: Pass| {
            let above = own.pose(own.from + DVec3::Z * HOVER, 0.0);
            arm.solve(&above, &target.joints)
                .map(|joints| (joints, own.gap))
                .ok_or("it is out of reach")
        };
        goals.push(pass.map(solve).transpose()?);
    }
    swing(performer, &goals)
}

/// Each arm to its joints and its gap, if it is given any.
fn swing(performer: &mut Performer, goals: &[Option<(Vec<f64>, f64)>]) -> Outcome {
    let arms = performer.arms();
    shares(1.5).try_for_each(|share| {
        let wanted = arms.iter().zip(goals).map(|((arm, start), goal)| {
            let (joints, gap) = goal.as_ref()?;
            let between =
                start.joints.iter().zip(joints).map(|(from, to)| from + (to - from) * share);
            Some((arm.frames(&between.collect::<Vec<_>>()).grasp, *gap))
        });
        performer.act_each(&wanted.collect::<Vec<_>>())
    })
}

fn shares(seconds: f64) -> impl Iterator<Item = f64> {
    let count = (seconds * ACTION_HZ).round();
    (1..=count as u32).map(move |action| ease(f64::from(action) / count))
}
