//! Liquid in and out at the end of a pipette.

use glamx::DVec3;
use labwright_world::cavity::Surface;
use labwright_world::pouring::Jet;
use labwright_world::truth::Stream;
use labwright_world::{ObjectState, Truth};

use super::TICK_S;
use super::flow::{count, land};

/// The vessel that a tool's end is inside.
pub(crate) fn vessel_around(truth: &Truth, tool: usize) -> Option<usize> {
    let end = truth.objects[tool].pose.translation;
    truth.objects.iter().position(|vessel| {
        let cavity = vessel.model.cavity.as_ref().filter(|_| vessel.model.draws.is_none());
        let inside = |cavity: &labwright_world::Cavity| {
            let end = vessel.pose.inverse_transform_point(end);
            // An end that is pressed on the floor sinks a little into it.
            cavity.contains(end.with_z(end.z + 0.0005))
        };
        cavity.is_some_and(inside) && !vessel.is_covered()
    })
}

/// How much of a vessel's liquid stands over a point, and so can be drawn from there.
pub(crate) fn ml_over(vessel: &ObjectState, point: DVec3) -> f64 {
    // This close to the floor, the last of the liquid clings to the end and is drawn too.
    const CLINGS: f64 = 0.0015;
    let Some(cavity) = vessel.model.cavity.as_ref().filter(|_| !vessel.contents.is_powder()) else {
        return 0.0;
    };
    let point = vessel.pose.inverse_transform_point(point);
    let up = vessel.pose.inverse_transform_vector(DVec3::Z);
    let under = Surface { up, level: up.dot(point) };
    let out_of_reach = if point.z < cavity.floor() + CLINGS { 0.0 } else { cavity.ml_under(under) };
    (vessel.contents.volume_ml() - out_of_reach).max(0.0)
}

/// Sucks with this displacement, and returns how much of it was liquid rather than air.
pub(crate) fn draw(truth: &mut Truth, tool: usize, vessel: usize, ml: f64) -> f64 {
    let (own, source) = (&truth.objects[tool], &truth.objects[vessel]);
    let brim_ml = own.model.cavity.as_ref().map_or(0.0, |bore| bore.brim_ml());
    let ml = ml.min(ml_over(source, own.pose.translation)).min(brim_ml - own.contents.volume_ml());
    if ml <= 0.0 {
        return 0.0;
    }
    let liquid = &mut truth.objects[vessel].contents;
    let taken = liquid.take(ml / liquid.volume_ml());
    count(truth, vessel, Some(tool), &taken);
    truth.objects[tool].contents.add(taken);
    ml
}

/// Lets this much fall from the end, into whatever is under it.
pub(crate) fn expel(truth: &mut Truth, from: usize, ml: f64) {
    const SPEED: f64 = 0.3;
    let tool = &mut truth.objects[from];
    let jet = Jet {
        origin: tool.pose.transform_point(DVec3::Z * 0.0005),
        velocity: tool.pose.transform_vector(DVec3::NEG_Z * SPEED),
        ml_per_s: ml / TICK_S,
    };
    let falling = tool.contents.take(ml / tool.contents.volume_ml());
    let seconds = land(truth, from, &jet, falling);
    truth.streams.push(Stream { from, jet, seconds });
}

/// What is in a tip goes where the tip goes.
pub(crate) fn throw_away(truth: &mut Truth, tool: usize, bin: usize) {
    let waste = truth.objects[tool].contents.take(1.0);
    count(truth, tool, Some(bin), &waste);
    truth.objects[bin].contents.add(waste);
}
