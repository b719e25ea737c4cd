//! Lessons from a demonstration, of which only the robot's state and some frames are known.
//!
//! It is cut into events at each grasp and release. The frames before a grasp show what was taken.

use std::collections::BTreeMap;
use std::ops::Range;

use glamx::{DVec2, DVec3};
use labwright_robot::{ArmState, Description, Picture, RobotState};

use super::Lesson;
use crate::geometry::{self, Point, Shape};
use crate::grounding;
use crate::motion::Body;
use crate::program::Choice;

/// States come ten times a second. A hold is at least so long, and is seen from so long before.
const SHORTEST_HOLD: usize = 8;
const LOOKING_BACK: [usize; 4] = [8, 13, 19, 26];

/// The states whose wrist frames [`distil`] needs.
pub fn moments_to_see(states: &[RobotState]) -> Vec<usize> {
    let moments = holds(states)
        .into_iter()
        .flat_map(|own| [own.start, own.end])
        .flat_map(|at| LOOKING_BACK.map(|back| at.saturating_sub(back)));
    let mut moments: Vec<_> = moments.chain([0]).collect();
    moments.sort_unstable();
    moments.dedup();
    moments
}

/// The demonstration succeeded. Each frame comes with the place of its state.
pub fn distil(
    robot: &Description,
    states: &[RobotState],
    frames: &[(usize, Picture)],
) -> Vec<Lesson> {
    let arm = &robot.arms[0];
    let seen = |moments: Range<usize>| -> Vec<Point> {
        let cloud = |(at, picture): &(usize, Picture)| {
            let now = &states[*at].arms[0];
            let bodies: Vec<_> = Body::all(arm, &now.joints, now.gripper * arm.gripper.max_opening)
                .into_iter()
                .chain(Body::foot(arm))
                .collect();
            geometry::back_project(
                picture,
                &bodies,
                (&[arm.mount.translation.truncate()], arm.guard.radius[1]),
                false,
            )
        };
        frames.iter().filter(|own| moments.contains(&own.0)).flat_map(cloud).collect()
    };
    let (mut lessons, mut since) = (Vec::new(), 0);
    for hold in holds(states) {
        let held: Vec<_> = states[hold.clone()].iter().map(|own| &own.arms[0]).collect();
        let [from, to] = [held[0], held[held.len() - 1]].map(|own| own.base_from_grasp.translation);
        let has_left = held.iter().any(|own| own.base_from_grasp.translation.z > from.z + 0.01);
        if let Some(thing) = nearest(&seen(since..hold.start), from).filter(|_| has_left) {
            let is_tipped = tilt(&held) > 0.8;
            lessons.push(taking(&thing, held[0], arm.gripper.max_opening, is_tipped));
            lessons.extend(effect(&held, is_tipped));
            // What is in the hand hides the middle of where it goes, and is no part of it.
            let mut below = seen(hold.start..hold.end);
            below.retain(|own| f64::from(own.at.z) < to.z - from.z + thing.base.min(0.01) + 0.002);
            let place =
                nearest(&below, to).filter(|_| from.truncate().distance(to.truncate()) > 0.03);
            lessons.extend(place.map(|own| {
                lesson(
                    "put-on",
                    "stand-on",
                    [("said-over".into(), false), ("place-hollow".into(), hollow(&own) > 0.02)]
                        .into(),
                )
            }));
        }
        since = hold.end;
    }
    lessons
}

/// While the fingers press on something.
fn holds(states: &[RobotState]) -> Vec<Range<usize>> {
    let is_holding = |own: &RobotState| own.arms[0].grip_force > 3.0 && own.arms[0].gripper > 0.02;
    let (mut found, mut at) = (Vec::new(), 0);
    for run in states.chunk_by(|a, b| is_holding(a) == is_holding(b)) {
        found.extend(
            (is_holding(&run[0]) && run.len() >= SHORTEST_HOLD).then_some(at..at + run.len()),
        );
        at += run.len();
    }
    found
}

/// The cluster that has a point nearest to there, as seen from above.
fn nearest(points: &[Point], at: DVec3) -> Option<Shape> {
    let gap = |own: &[Point]| {
        own.iter()
            .map(|own| own.at.truncate().as_dvec2().distance(at.truncate()))
            .fold(f64::INFINITY, f64::min)
    };
    let clusters = geometry::split(points, 0.012, false);
    clusters
        .iter()
        .filter(|own| gap(own) < 0.04)
        .min_by(|a, b| gap(a).total_cmp(&gap(b)))
        .map(|own| Shape::of(own))
}

fn hollow(shape: &Shape) -> f64 {
    shape.top - shape.floor.unwrap_or(shape.top)
}

fn taking(thing: &Shape, grasp: &ArmState, widest: f64, is_tipped: bool) -> Lesson {
    let quantity = |name: &str| match name {
        "spare" => {
            Some(widest - if thing.roundness > 0.8 { 2.0 * thing.rim_radius } else { thing.width })
        }
        "hollow" => Some(thing.top - thing.floor.unwrap_or(0.0)),
        "height" => Some(thing.top),
        _ => None,
    };
    let mut traits = grounding::traits(quantity);
    traits.insert("to-be-tipped".into(), is_tipped);
    let pose = grasp.base_from_grasp;
    let is_at_rim = pose.translation.truncate().distance(thing.axis) > 0.6 * thing.rim_radius
        && grasp.gripper * widest < 0.5 * thing.rim_radius;
    let strategy = match (pose.rotation * DVec3::Z).z {
        _ if is_at_rim && traits.get("hollow") == Some(&true) => "straddle",
        // The fingers are nearer level than upright.
        downward if downward > -0.6 => "clasp",
        _ => "pinch",
    };
    lesson("take", strategy, traits)
}

/// What was done with it in the hand.
fn effect(held: &[&ArmState], is_tipped: bool) -> Option<Lesson> {
    let strides: Vec<DVec2> = held
        .windows(2)
        .map(|own| {
            (own[1].base_from_grasp.translation - own[0].base_from_grasp.translation).truncate()
        })
        .collect();
    let turns = strides
        .windows(2)
        .filter(|own| own.iter().all(|own| own.length() > 0.002))
        .map(|own| own[0].angle_to(own[1]));
    let has_circled = turns.sum::<f64>().abs() > 3.0 * std::f64::consts::TAU;
    let (aim, strategy) = if is_tipped {
        ("pour", "pour-by-weight")
    } else {
        has_circled.then_some(("swirl", "swirl"))?
    };
    Some(lesson(aim, strategy, BTreeMap::new()))
}

/// The furthest from upright that what is held comes, in radians.
fn tilt(held: &[&ArmState]) -> f64 {
    let up = held[0].base_from_grasp.rotation.inverse() * DVec3::Z;
    held.iter()
        .map(|own| (own.base_from_grasp.rotation * up).angle_between(DVec3::Z))
        .fold(0.0, f64::max)
}

fn lesson(aim: &str, strategy: &str, traits: BTreeMap<String, bool>) -> Lesson {
    Lesson {
        choice: Choice {
            aim: aim.into(),
            strategy: strategy.into(),
            levels: BTreeMap::new(),
            traits,
        },
        worked: true,
    }
}
