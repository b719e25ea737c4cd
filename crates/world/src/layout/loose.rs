//! What is added once all else has its place: caps, lids and puddles.

use std::sync::Arc;

use glamx::{DPose3, DVec2, DVec3};
use rand::RngExt;

use super::{Footprint, Placed, Reach};
use crate::catalogue::{Closure, Finish, Solid};
use crate::seed::Stream;
use crate::truth::Puddle;
use crate::{Mixture, Model, Scene};

/// Gives each vessel that starts open or shut its cap or lid: on it, or on the bench beside it.
pub(super) fn add_closures(objects: &mut Vec<Placed>, puddles: &[Puddle], reach: Reach) {
    const ROOMY: f64 = 0.08;
    for index in 0..objects.len() {
        let vessel = &objects[index];
        let (Some(closure), Some(open)) = (vessel.model.closure, vessel.open) else { continue };
        let model = closure.model(&vessel.model);
        let pose = match open {
            true => free_place(
                objects,
                puddles,
                &model,
                (ROOMY, reach),
                vessel.pose.translation.truncate(),
            ),
            false => vessel.pose.prepend_translation(DVec3::Z * closure.seated_at(&vessel.model)),
        };
        let mut name = format!("{} of the {}", closure.name(), vessel.name);
        while objects.iter().any(|other| other.name == name) {
            name = format!("other {name}");
        }
        if closure == Closure::Cap {
            objects[index].model = Arc::new(vessel.model.threaded());
        }
        objects[index].closure = Some(objects.len());
        objects.push(Placed { name, model: Arc::new(model), pose, ..Placed::default() });
    }
}

/// One for each of the scene's spills, where there is room to wipe.
pub(super) fn puddles(
    scene: &Scene,
    objects: &[Placed],
    reach: Reach,
    stream: &mut Stream,
) -> Vec<Puddle> {
    const ROOMY: f64 = 0.1;
    let mut puddles = Vec::new();
    for spill in &scene.spills {
        let reagent = scene.reagents.iter().find(|own| own.name == spill.substance);
        let Some(reagent) = reagent else { continue };
        let contents = Mixture::of(Arc::new(reagent.clone()), spill.grams);
        let mut puddle = Puddle { centre: DVec3::ZERO, contents };
        let near = DVec2::from_angle(stream.random_range(-0.8..0.8)) * (0.52 - reach.nearer);
        puddle.centre =
            free_place(objects, &puddles, &disc(&puddle), (ROOMY, reach), near).translation;
        puddles.push(puddle);
    }
    puddles
}

fn disc(puddle: &Puddle) -> Model {
    let solids = vec![Solid::cylinder(puddle.radius(), 0.0, Puddle::DEPTH, Finish::Glass)];
    Model { solids, ..Model::default() }
}

/// Within easy reach, with up to `roomy` round it, and otherwise as close to `near` as can be.
fn free_place(
    objects: &[Placed],
    puddles: &[Puddle],
    model: &Model,
    (roomy, reach): (f64, Reach),
    near: DVec2,
) -> DPose3 {
    let wet = |puddle| Footprint::of(&disc(puddle), &DPose3::from_translation(puddle.centre));
    let things = objects.iter().map(|object| Footprint::of(&object.model, &object.pose));
    let second_arm = reach.second_arm.map(|at| Footprint::round(at, 0.12));
    let taken: Vec<_> = things.chain(puddles.iter().map(wet)).chain(second_arm).collect();
    let grid = (0..=8).flat_map(|ring| {
        let radius = 0.4 + 0.03 * f64::from(ring) - reach.nearer;
        (-26..=26).map(move |step| DVec2::from_angle(0.05 * f64::from(step)) * radius)
    });
    let costed = grid.map(|at| {
        let pose = DPose3::from_translation(at.extend(0.0));
        let own = Footprint::of(model, &pose);
        let gap = taken.iter().map(|other| own.gap(other)).fold(roomy, f64::min);
        (40.0 * (roomy - gap) + at.distance(near), pose)
    });
    costed.min_by(|a, b| a.0.total_cmp(&b.0)).expect("the grid has places").1
}
