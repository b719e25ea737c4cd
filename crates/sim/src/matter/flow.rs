//! Matter on the move: over a lip, through the air, into a mouth or onto the bench.

use glamx::DVec3;

use labwright_world::pouring::{Jet, outflow, spout};
use labwright_world::truth::{Flow, Puddle, Stream};
use labwright_world::{Mixture, ObjectState, Truth};

use super::TICK_S;

/// Lets what stands above a vessel's lip run out for one tick.
pub(super) fn pour(truth: &mut Truth, from: usize, up: DVec3) {
    // A film thinner than this goes all at once, rather than dwindling for ever.
    const LAST_DROP_ML: f64 = 1e-3;
    // A spatula lets go of a few grains at a time, and fewer over the lip of a small bowl.
    const LAST_GRAINS_ML: f64 = 1e-4;
    let source = &truth.objects[from];
    let (Some(cavity), ml) = (&source.model.cavity, source.contents.volume_ml()) else { return };
    if ml <= 0.0 {
        return;
    }
    let tilt = (source.pose.rotation * DVec3::Z).angle_between(up);
    let flow = outflow(cavity, ml, tilt, source.contents.is_powder());
    if flow.ml_per_s <= 0.0 || source.is_sealed() {
        return;
    }
    let least = match source.model.scoops {
        true => LAST_GRAINS_ML.min(LAST_GRAINS_ML * cavity.brim_ml()),
        false => LAST_DROP_ML,
    };
    let leaving = (flow.ml_per_s * TICK_S).max(least).min(flow.excess_ml);
    let (origin, outward) = spout(cavity, &source.pose, up);
    let jet = Jet { origin, velocity: outward * flow.speed, ml_per_s: leaving / TICK_S };
    let falling = truth.objects[from].contents.take((leaving / ml).min(1.0));
    let seconds = land(truth, from, &jet, falling);
    truth.streams.push(Stream { from, jet, seconds });
}

/// Lets this much out of a tap or a nozzle in one tick.
pub(crate) fn dispense(truth: &mut Truth, from: usize, ml: f64) {
    const SPEED: f64 = 0.3;
    let source = &mut truth.objects[from];
    let held_ml = source.contents.volume_ml();
    let ml = ml.min(held_ml);
    let Some(outlet) = source.model.outlet().filter(|_| ml > 0.0 && !source.contents.is_powder())
    else {
        return;
    };
    let jet = Jet {
        origin: source.pose.transform_point(outlet),
        velocity: source.pose.transform_vector(DVec3::NEG_Z * SPEED),
        ml_per_s: ml / TICK_S,
    };
    let falling = source.contents.take(ml / held_ml);
    let seconds = land(truth, from, &jet, falling);
    truth.streams.push(Stream { from, jet, seconds });
}

/// Shares a jet among the mouths that it crosses, highest first. Returns how long it falls.
pub(super) fn land(truth: &mut Truth, from: usize, jet: &Jet, mut falling: Mixture) -> f64 {
    let mut mouths: Vec<_> = (truth.objects.iter().enumerate())
        .filter(|&(index, object)| index != from && !object.is_covered())
        .filter_map(|(index, object)| {
            Some((index, funnelled(truth, index, jet).or(catches(object, jet))?))
        })
        .collect();
    mouths.sort_by(|(_, (_, a)), (_, (_, b))| a.total_cmp(b));
    for (to, (share, _)) in mouths {
        let caught = falling.take(share);
        count(truth, from, Some(to), &caught);
        truth.objects[to].contents.pour_in(caught);
        if share >= 1.0 {
            return jet.time_to(top_of_contents(&truth.objects[to])).unwrap_or(0.0);
        }
    }
    let seconds = jet.time_to(0.0).unwrap_or(0.0);
    spill(truth, from, jet.point_at(seconds).with_z(0.0), falling);
    seconds
}

/// The share of a jet that enters a funnel whose stem is in this vessel, and when.
fn funnelled(truth: &Truth, vessel: usize, jet: &Jet) -> Option<(f64, f64)> {
    let (centre, radius) = truth.funnel_in(vessel)?.funnel_mouth();
    jet.share_entering(centre, radius)
}

/// The share of a jet that enters this object, and when.
fn catches(object: &ObjectState, jet: &Jet) -> Option<(f64, f64)> {
    if object.model.is_squeezed() {
        return None;
    }
    let cavity = object.model.cavity.as_ref()?;
    if cavity.contains(object.pose.inverse_transform_point(jet.origin)) {
        return Some((1.0, 0.0));
    }
    let upright = object.tilt().cos();
    let mouth = object.pose.transform_point(DVec3::Z * cavity.lip().y);
    (upright > 0.0).then(|| jet.share_entering(mouth, cavity.lip().x * upright))?
}

fn top_of_contents(vessel: &ObjectState) -> f64 {
    let floor = vessel.model.cavity.as_ref().map_or(0.0, |cavity| cavity.floor());
    vessel.pose.translation.z + vessel.surface.map_or(floor, |surface| surface.level)
}

fn spill(truth: &mut Truth, from: usize, at: DVec3, spilled: Mixture) {
    const JOINS_WITHIN: f64 = 0.04;
    count(truth, from, None, &spilled);
    match truth.puddles.iter_mut().find(|puddle| puddle.centre.distance(at) < JOINS_WITHIN) {
        Some(puddle) => puddle.contents.add(spilled),
        None => truth.puddles.push(Puddle { centre: at, contents: spilled }),
    }
}

/// Lets powder slide into a scoop that is buried in it. Returns whether this object is one.
pub(super) fn scoop(truth: &mut Truth, index: usize) -> bool {
    const FILLING_S: f64 = 0.2;
    // Short of the brim, as when a spoon is levelled.
    const FULL: f64 = 0.9;
    let tool = &truth.objects[index];
    let Some(bowl) = tool.model.cavity.as_ref().filter(|_| tool.model.scoops) else { return false };
    let rim = tool.pose.transform_point(DVec3::Z * bowl.lip().y);
    let buries = |vessel: &ObjectState| {
        let rim = vessel.pose.inverse_transform_point(rim);
        vessel.contents.is_powder()
            && !vessel.model.scoops
            && vessel.surface.is_some_and(|surface| surface.depth_of(rim) > 0.0)
            && vessel.model.cavity.as_ref().is_some_and(|cavity| cavity.contains(rim))
    };
    let Some(from) = truth.objects.iter().position(buries) else { return false };
    let room = FULL * bowl.brim_ml() - tool.contents.volume_ml();
    let entering = room.min(bowl.brim_ml() * TICK_S / FILLING_S);
    if entering > 1e-6 {
        let bed = &mut truth.objects[from].contents;
        let taken = bed.take((entering / bed.volume_ml()).min(1.0));
        count(truth, from, Some(index), &taken);
        truth.objects[index].contents.add(taken);
    }
    true
}

pub(super) fn count(truth: &mut Truth, from: usize, to: Option<usize>, moved: &Mixture) {
    let (grams, ml) = (moved.grams(), moved.volume_ml());
    match truth.flows.iter_mut().find(|flow| (flow.from, flow.to) == (from, to)) {
        Some(flow) => (flow.grams, flow.ml) = (flow.grams + grams, flow.ml + ml),
        None => truth.flows.push(Flow { from, to, grams, ml }),
    }
}
