//! Scatters props before a small arm. Their places do not depend on the rig.

use std::f64::consts::PI;
use std::ops::Range;
use std::sync::Arc;

use glamx::{DPose3, DQuat, DVec2, DVec3};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{Footprint, Placed};
use crate::catalogue::{FACES, Role};
use crate::seed::Stream;
use crate::{Model, Scene, Start};

/// Between any two things, in metres: the first that can be had. A finger needs less than the last.
const GAPS: [f64; 3] = [0.07, 0.055, 0.04];

/// All that can move is larger or smaller by one factor, so that pairs still fit.
pub(super) fn resize(objects: &mut [Placed], start: &Start) {
    let stream = &mut start.stream("size of props");
    let change = stream.random_range(0.04..0.08) * if stream.random() { 1.0 } else { -1.0 };
    for object in objects.iter_mut().filter(|own| !own.model.fixed) {
        object.model = Arc::new(object.model.scaled(1.0 + change));
    }
}

pub(super) fn scatter(objects: &mut [Placed], scene: &Scene, start: &Start) -> Result<(), String> {
    const ATTEMPTS: usize = 40;
    let stream = &mut start.stream("poses");
    let mut loose: Vec<_> =
        (0..objects.len()).filter(|&at| scene.objects[at].on.is_none()).collect();
    loose.sort_by(|&a, &b| objects[b].model.radius().total_cmp(&objects[a].model.radius()));
    let models: Vec<_> = loose.iter().map(|&at| &*objects[at].model).collect();
    let mut gaps = GAPS.into_iter().flat_map(|gap| [gap; ATTEMPTS]);
    let poses = gaps.find_map(|gap| attempt(&models, gap, stream)).ok_or_else(|| {
        format!("the {} things do not fit within the arm's reach; use fewer", models.len())
    })?;
    loose.into_iter().zip(poses).for_each(|(at, pose)| objects[at].pose = pose);

    let faces = &mut start.stream("faces");
    for (at, own) in scene.objects.iter().enumerate() {
        if let Some(base) = objects.iter().find(|base| Some(&base.name) == own.on.as_ref()) {
            let height = objects[at].model.seat_on(&base.model).unwrap_or_default();
            objects[at].pose = base.pose.prepend_translation(DVec3::Z * height);
        }
        if objects[at].model.role() == Some(Role::Die) {
            roll(&mut objects[at], own.not_showing, faces);
        }
    }
    Ok(())
}

fn attempt(models: &[&Model], gap: f64, stream: &mut Stream) -> Option<Vec<DPose3>> {
    const TRIES: usize = 100;
    let mut placed: Vec<(DPose3, Footprint)> = Vec::new();
    for model in models {
        let tries = (0..TRIES).map(|_| propose(model, stream));
        let mut tries = tries.map(|pose| (pose, Footprint::of(model, &pose)));
        let free = tries.find(|(_, own)| placed.iter().all(|(_, other)| own.gap(other) >= gap))?;
        placed.push(free);
    }
    Some(placed.into_iter().map(|(pose, _)| pose).collect())
}

fn propose(model: &Model, stream: &mut Stream) -> DPose3 {
    // A bowl wider than this, in radius, is thrown into.
    const NEAR_BOWL: f64 = 0.075;
    if model.role() == Some(Role::Towel) {
        // Before two arms, of which the second is 0.61 m to the right.
        let at =
            DVec3::new(stream.random_range(0.345..0.365), stream.random_range(-0.325..-0.285), 0.0);
        return DPose3::new(at, DVec3::Z * stream.random_range(-0.04..0.04));
    }
    let (metres, degrees): (Range<f64>, f64) = match model.role() {
        Some(Role::Board) => (0.32..0.37, 15.0),
        Some(Role::Bowl) if model.radius() > NEAR_BOWL => (0.55..0.62, 30.0),
        _ => (0.25..0.44, 58.0),
    };
    let bearing = stream.random_range(-degrees..degrees).to_radians();
    let distance = stream.random_range(metres.start.powi(2)..metres.end.powi(2)).sqrt();
    let yaw = match model.role() {
        Some(Role::Board) => bearing + stream.random_range(-0.17..0.17),
        _ => stream.random_range(-PI..PI),
    };
    DPose3::new((DVec2::from_angle(bearing) * distance).extend(0.0), DVec3::Z * yaw)
}

fn roll(die: &mut Placed, not_showing: Option<u8>, stream: &mut Stream) {
    let faces: Vec<_> = (1..).zip(FACES).filter(|own| Some(own.0) != not_showing).collect();
    let (_, normal) = faces.choose(stream).expect("one face at most is left out");
    let turn = match *normal {
        DVec3::NEG_Z => DQuat::from_rotation_x(PI),
        normal => DQuat::from_rotation_arc(normal, DVec3::Z),
    };
    let middle = DVec3::Z * die.model.height() / 2.0;
    die.pose *= DPose3::from_parts(middle - turn * middle, turn);
}
