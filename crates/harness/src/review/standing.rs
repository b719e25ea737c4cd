//! Nothing floats or is sunk in: each top is seen one object's height above what bears it.

use glamx::DVec3;
use labwright_world::catalogue::{Shape, face_up};
use labwright_world::truth::Support;
use labwright_world::{ObjectState, Truth};

use super::{Frame, Seen};

/// In metres: under two pixels.
const TOLERANCE: f64 = 0.005;
/// In metres a second. Faster than this, an object is on its way somewhere.
const AT_REST: f64 = 0.02;

pub(super) fn check(frames: &[Frame]) -> Seen {
    let offsets = frames.iter().flat_map(|frame| {
        let objects = frame.truth.objects.iter().enumerate();
        objects.filter_map(move |(index, object)| Some((&object.name, offset(frame, index)?)))
    });
    let limit = TOLERANCE * 1000.0;
    let Some((name, worst)) = offsets.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())) else {
        return Seen { ok: true, detail: "nothing that stands by itself is in view".into() };
    };
    let mm = worst.abs() * 1000.0;
    let fault = match worst {
        ..0.0 if mm > limit => format!("the {name} is sunk in by {mm:.1} mm"),
        _ if mm > limit => format!("the {name} floats by {mm:.1} mm"),
        _ => format!("everything is seen within {mm:.1} mm of resting on its support"),
    };
    Seen { ok: mm <= limit, detail: format!("{fault}; {limit} mm is allowed") }
}

/// How far above its proper height a released object's top is seen, if the pictures can tell.
fn offset(frame: &Frame, index: usize) -> Option<f64> {
    let object = &frame.truth.objects[index];
    if object.touched || object.with_person || object.velocity.length() > AT_REST {
        return None;
    }
    if object.model.prop.is_some() {
        return offset_of_prop(frame, index);
    }
    let (height, radius, tilt) = (height_now(object), object.model.radius(), object.tilt());
    let covered = |vessel: &&ObjectState| vessel.closure == Some(index) && vessel.is_covered();
    let floor = match (frame.truth.objects.iter().find(covered), object.model.covers) {
        (Some(vessel), _) if vessel.touched => return None,
        (Some(vessel), Some(closure)) => {
            let seat = vessel.pose.transform_point(DVec3::Z * closure.seated_at(&vessel.model));
            seat.z - radius * tilt.sin()
        }
        _ => floor_under(frame.truth, object),
    };
    let lowest_top = floor + height * tilt.cos();
    let highest_top = lowest_top + 2.0 * radius * tilt.sin();
    let points = frame.shots.iter().flat_map(|shot| shot.points_of(index));
    let seen_top = points.map(|point| point.z).fold(floor, f64::max);
    if seen_top >= lowest_top {
        return Some((seen_top - highest_top).max(0.0));
    }
    // A top that is seen too low may only be hidden.
    let top = object.pose.transform_point(DVec3::Z * height).with_z(lowest_top);
    let clear = frame.shots.iter().any(|shot| shot.has_clear_view(top, radius, index));
    (clear && !object.is_covered()).then_some(seen_top - lowest_top)
}

/// A prop may lie any way up on another, so its top is compared with where the physics has it.
fn offset_of_prop(frame: &Frame, index: usize) -> Option<f64> {
    let object = &frame.truth.objects[index];
    let (middle, half) = (object.middle(), object.model.height() / 2.0);
    let tilt = if object.model.is_cube() { face_up(object.pose.rotation).1 } else { object.tilt() };
    if object.support == Support::Nothing
        || object.cloth.is_some()
        || (tilt > 0.02 && !object.model.rolls())
    {
        return None;
    }
    let points = frame.shots.iter().flat_map(|shot| shot.points_of(index));
    let above = points.map(|point| point.z).reduce(f64::max)? - (middle.z + half);
    let top = middle + DVec3::Z * half;
    let clear =
        frame.shots.iter().any(|shot| shot.has_clear_view(top, object.model.radius(), index));
    (above > 0.0 || clear).then_some(above)
}

/// With its buttons, and its parts as they stand.
fn height_now(object: &ObjectState) -> f64 {
    let solids = object.solids().map(|(pose, solid)| {
        let pose = object.pose.inv_mul(&pose);
        let up = pose.rotation.inverse() * DVec3::Z;
        let half = solid.shape.half_extents();
        let reach = match solid.shape {
            Shape::Capsule { radius, half_height } => radius + half_height * up.z.abs(),
            _ => half.dot(up.abs()),
        };
        pose.transform_point(solid.centre).z + reach
    });
    solids.chain(object.model.buttons.iter().map(|button| button.top.z)).fold(0.0, f64::max)
}

/// The height of the highest seat or vessel floor that the object stands over, or the bench's.
fn floor_under(truth: &Truth, object: &ObjectState) -> f64 {
    let base = object.pose.translation;
    if let Support::Object(vessel) = object.support
        && let Some(height) = object.model.rests_in(&truth.objects[vessel].model)
    {
        return truth.objects[vessel].pose.translation.z + height;
    }
    let others = truth.objects.iter().filter(|other| other.name != object.name);
    let floors = others.flat_map(|other| {
        let seats =
            other.seats().map(|(frame, seat)| (frame.transform_point(seat.point()), seat.radius()));
        let inside = other.model.cavity.iter().map(|c| {
            (
                other.pose.transform_point(DVec3::Z * c.floor()),
                c.profile().iter().fold(0.0, |widest, point| point.x.max(widest)),
            )
        });
        let larger = other.model.radius() > object.model.radius();
        seats.chain(inside.filter(move |_| !object.model.fixed)).filter(move |_| larger)
    });
    let under = floors.filter(|&(centre, radius)| {
        (centre - base).truncate().length() <= radius
            && centre.z < base.z + (object.model.height() / 2.0).min(0.03)
    });
    under.map(|(centre, _)| centre.z).fold(0.0, f64::max)
}
