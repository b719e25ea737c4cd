//! Where a prop may be put.

use std::f64::consts::TAU;

use glamx::{DPose3, DQuat, DVec2, DVec3};
use labwright_world::layout::Footprint;
use labwright_world::{ObjectState, Truth};

/// So many turns about the vertical, evenly spaced from none.
pub(crate) fn headings(count: u32) -> impl Iterator<Item = DQuat> + Clone {
    (0..count).map(move |turn| DQuat::from_rotation_z(TAU * f64::from(turn) / f64::from(count)))
}

/// The object's pose with its middle there, and this rotation.
pub(crate) fn turned(object: &ObjectState, middle: DVec3, rotation: DQuat) -> DPose3 {
    DPose3::from_parts(middle - rotation * DVec3::Z * object.model.height() / 2.0, rotation)
}

/// Points within easy reach, best first, for something that covers `half` round each. Room beyond
/// `wanted` counts for nothing, and then those near to `object`, which is to move, come first.
pub(crate) fn roomiest(truth: &Truth, object: usize, half: DVec2, wanted: f64) -> Vec<DVec2> {
    let others = truth.objects.iter().enumerate().filter(|own| own.0 != object).map(|own| own.1);
    let footprint = |own: &ObjectState| match own.model.fixed {
        true => Footprint::of(&own.model, &own.pose),
        false => Footprint::round(own.middle().truncate(), own.model.radius()),
    };
    let taken: Vec<_> = others.map(|own| (footprint(own), own.middle().z)).collect();
    let from = truth.objects[object].middle().truncate();
    let cost = |at: DVec2| {
        let ends = [-1.0, 0.0, 1.0].map(|end| at + DVec2::Y * end * (half.y - half.x));
        let shortfalls = taken.iter().flat_map(|(other, height)| {
            // What is tall needs a wider berth, and the arm must pass over what is in front.
            let is_in_line = other.centre.angle_to(at).abs() < 0.3 && wanted.max(*height) > 0.12;
            let wanted = wanted.max(0.7 * height) + if is_in_line { 0.05 } else { 0.0 };
            ends.map(|end| wanted - Footprint::round(end, half.x).gap(other))
        });
        let stretches = ends.map(|end| (end.length() - 0.34).abs() - 0.05);
        let worst = shortfalls.chain(stretches).fold(0.0, f64::max);
        20.0 * worst + 0.3 * at.distance(from) + 0.05 * at.to_angle().abs()
    };
    let grid = [0.3, 0.34, 0.38].into_iter().flat_map(|radius| {
        (-16..=16).map(move |step| DVec2::from_angle(0.1 * f64::from(step)) * radius)
    });
    let mut costed: Vec<_> = grid.map(|at| (cost(at), at)).collect();
    costed.sort_by(|a, b| a.0.total_cmp(&b.0));
    costed.into_iter().map(|own| own.1).collect()
}
