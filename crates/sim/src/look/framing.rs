//! Chooses views for people to look at.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use glamx::{DVec2, DVec3};
use labwright_robot::{Description, LinkShape};
use labwright_world::catalogue::Shape;
use labwright_world::truth::Support;
use labwright_world::{ObjectState, Truth};

use super::LookAt;

/// The narrowest picture, as width over height, that a chosen view is sure to fit.
const ASPECT: f64 = 4.0 / 3.0;
/// Metres from the robot's base.
const OFF_THE_BENCH: f64 = 1.1;

/// A rough stand-in for something that can be in the way.
#[derive(Clone)]
struct Ball {
    centre: DVec3,
    radius: f64,
}

pub(super) fn hero(robot: &Description, truth: &Truth) -> LookAt {
    let on_bench = || truth.objects.iter().filter(|object| !object.with_person);
    let mut points: Vec<_> = on_bench().flat_map(outline).collect();
    points.extend(robot.arms.iter().flat_map(|arm| {
        let mut joints: Vec<_> = arm.frames(&arm.home()).links;
        joints.push(arm.mount);
        joints.into_iter().flat_map(|at| [at.translation, at.translation + DVec3::Z * 0.09])
    }));
    // From the side with more on it, so that the arm stands behind its work.
    let lean: f64 = on_bench().map(|object| object.pose.translation.y).sum();
    let azimuth = if lean > 0.0 { 24.0_f64 } else { -24.0 };
    fit(&points, direction(azimuth.to_radians(), 15_f64.to_radians()), 36.0, 1.08)
}

pub(super) fn close_up(robot: &Description, truth: &Truth, subjects: &[usize]) -> LookAt {
    let asked = subjects.iter().filter_map(|&index| truth.objects.get(index));
    let instruments_under = asked.filter_map(|object| match object.support {
        Support::Object(bearer) => truth.objects[bearer].reading.map(|_| bearer),
        _ => None,
    });
    let subjects: BTreeSet<_> = subjects.iter().copied().chain(instruments_under).collect();
    let shown = subjects.iter().filter_map(|&index| truth.objects.get(index));
    let shown: Vec<_> =
        shown.filter(|object| object.pose.translation.length() < OFF_THE_BENCH).collect();
    if shown.is_empty() {
        return hero(robot, truth);
    }
    let borne = truth.objects.iter().filter(
        |object| matches!(object.support, Support::Object(bearer) if subjects.contains(&bearer)),
    );
    let mut points: Vec<_> = shown.iter().copied().chain(borne).flat_map(outline).collect();
    if shown.iter().any(|object| object.held) {
        let hands = robot.arms.iter().zip(&truth.arms).map(|(arm, at)| arm.frames(&at.joints).hand);
        points.extend(hands.map(|hand| hand.translation));
    }
    if let Some(hand) = truth.person.hand.filter(|hand| hand.at_work) {
        points.extend([-0.07, 0.1].map(|by| hand.pose.translation + DVec3::splat(by)));
    }
    let arm_balls = robot_balls(robot, truth);
    let studies: Vec<_> = (truth.objects.iter().enumerate())
        .filter(|(index, _)| subjects.contains(index))
        .map(|(index, object)| {
            let others = truth.objects.iter().enumerate().filter(|(other, _)| *other != index);
            let in_the_way = others.flat_map(|(_, other)| balls(other)).chain(arm_balls.clone());
            (object, outline(object), in_the_way.collect::<Vec<_>>())
        })
        .collect();
    let faults = |view: &LookAt| {
        let mut faults = 0.0;
        for (object, points, in_the_way) in &studies {
            let hidden = |at: &&DVec3| in_the_way.iter().any(|ball| ball.hides(**at, view.eye));
            faults +=
                5.0 * points.iter().filter(hidden).count() as f64 / points.len().max(1) as f64;
            // A display must be faced to be read; a label, less so.
            let seen_from = (view.eye - object.pose.translation).normalize();
            let facing = object.pose.transform_vector(DVec3::X).dot(seen_from);
            faults += (1.0 - facing) * if object.reading.is_some() { 2.5 } else { 0.5 };
        }
        // From the front the room is behind, and from nearer the subjects are larger.
        let offset = view.eye - view.target;
        // The person's arm is seen from the side, and never along its sleeve.
        let along_sleeve = truth.person.hand.map_or(0.0, |hand| {
            hand.pose.transform_vector(DVec3::X).dot(offset.with_z(0.0).normalize())
        });
        faults += 12.0 * (along_sleeve - 0.35).max(0.0) * shown.len() as f64;
        faults / shown.len() as f64
            + 0.6 * (1.0 - offset.normalize().x)
            + 1.2 * offset.length().ln()
    };
    let candidates = [18.0_f64, 32.0].into_iter().flat_map(|rise| {
        (-6..=6)
            .map(move |step| direction((15.0 * f64::from(step)).to_radians(), rise.to_radians()))
    });
    let scored = candidates.map(|from| fit(&points, from, 30.0, 1.16)).map(|v| (faults(&v), v));
    scored.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are candidates").1
}

fn direction(azimuth: f64, rise: f64) -> DVec3 {
    (DVec2::from_angle(azimuth) * rise.cos()).extend(rise.sin())
}

/// The view from the direction `from` that has all points in it, with room to spare by `margin`.
fn fit(points: &[DVec3], from: DVec3, degrees: f64, margin: f64) -> LookAt {
    const NEAREST: f64 = 0.42;
    let right = DVec3::Z.cross(from).normalize();
    let up = from.cross(right);
    let slope = (degrees.to_radians() / 2.0).tan() / margin;
    let furthest = |along: DVec3| points.iter().map(|p| p.dot(along)).fold(f64::MIN, f64::max);
    // Where the two sides of the field meet, when each touches a point: (across, back).
    let apex = |axis: DVec3, slope: f64| {
        let (high, low) = (furthest(from * slope + axis), furthest(from * slope - axis));
        ((high - low) / 2.0, (high + low) / (2.0 * slope))
    };
    let (level, upright) = (apex(right, slope * ASPECT), apex(up, slope));
    let middle = (furthest(from) - furthest(-from)) / 2.0;
    let target = right * level.0 + up * upright.0 + from * middle;
    // Something as small as a gram weight would be a speck from there.
    let size = [right, up].map(|axis| furthest(axis) + furthest(-axis));
    let nearest = (10.0 * size[0].max(size[1])).clamp(0.1, NEAREST);
    let distance = (level.1.max(upright.1) - middle).max(nearest);
    LookAt { eye: target + from * distance, target, vertical_field: degrees.to_radians() }
}

/// Points round the foot and the top of an object.
fn outline(object: &ObjectState) -> Vec<DVec3> {
    if let Some(cloth) = &object.cloth {
        return cloth.points.clone();
    }
    let around = |side| DVec2::from_angle(TAU * f64::from(side) / 8.0);
    let solids = object.solids().flat_map(|(pose, solid)| {
        let half = solid.shape.half_extents();
        let square = matches!(solid.shape, Shape::Box { .. });
        let reach =
            move |side| around(side) / if square { around(side).abs().max_element() } else { 1.0 };
        let ring = (0..8).map(move |side| reach(side) * half.truncate());
        ring.flat_map(move |at| {
            [-half.z, half.z].map(|z| pose.transform_point(solid.centre + at.extend(z)))
        })
    });
    solids.collect()
}

fn balls(object: &ObjectState) -> Vec<Ball> {
    let (height, radius) = (object.model.height(), object.model.radius());
    let count = (height / radius).clamp(1.0, 6.0).ceil();
    let ball = |index| Ball {
        centre: object.pose.transform_point(DVec3::Z * height * (f64::from(index) + 0.5) / count),
        radius: radius.min(height),
    };
    (0..count as u32).map(ball).collect()
}

fn robot_balls(robot: &Description, truth: &Truth) -> Vec<Ball> {
    let mut balls = Vec::new();
    for (arm, posture) in robot.arms.iter().zip(&truth.arms) {
        let frames = arm.frames(&posture.joints);
        let links = frames.links.iter().zip(arm.joints.iter().map(|joint| &joint.shapes));
        let ends = [(&arm.mount, &arm.pedestal), (&frames.hand, &arm.gripper.shapes)];
        for (pose, shapes) in links.chain(ends) {
            for &shape in shapes {
                let (from, to, radius) = match shape {
                    LinkShape::Capsule { from, to, radius } => (from, to, radius),
                    LinkShape::Box { centre, half } => {
                        let long = DVec3::AXES[half.max_position()] * half * 0.75;
                        (centre - long, centre + long, (half - long).max_element() * 1.2)
                    }
                };
                balls.extend((0..=3).map(|step| Ball {
                    centre: pose.transform_point(from.lerp(to, f64::from(step) / 3.0)),
                    radius,
                }));
            }
        }
    }
    balls
}

impl Ball {
    /// What it encloses, as a rack does a tube, it does not hide.
    fn hides(&self, point: DVec3, eye: DVec3) -> bool {
        let (sight, offset) = (eye - point, self.centre - point);
        let nearest = sight * (offset.dot(sight) / sight.length_squared()).clamp(0.0, 1.0);
        offset.length() > self.radius && nearest.distance(offset) < self.radius
    }
}
