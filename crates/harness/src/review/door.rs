//! A door or a drawer that moves is seen to.

use glamx::DVec3;
use labwright_world::truth::Support;
use labwright_world::{ObjectState, Truth};

use super::{Frame, LEAST_PIXELS, Seen};

/// Behind a shut door, where no camera need see it.
pub(super) fn is_shut_in(truth: &Truth, object: usize) -> bool {
    let Support::Object(holder) = truth.objects[object].support else { return false };
    let holder = &truth.objects[holder];
    holder.model.door().is_some() && holder.closed == Some(true)
}

/// If its door was shut in one frame and open in another: whether it is seen where it stands open.
pub(super) fn swing(frames: &[Frame], object: usize) -> Option<Seen> {
    let state = |frame: &'_ Frame| frame.truth.objects[object].clone();
    let door = state(&frames[0]).model.door()?;
    let shut = frames.iter().map(state).find(|own| own.closed == Some(true))?;
    let shown = frames.iter().filter(|frame| state(frame).closed == Some(false)).map(|frame| {
        let (open, points) =
            (state(frame), frame.shots.iter().flat_map(|shot| shot.points_of(object)));
        points.filter(|&at| is_on(&open, door, at) && !is_on(&shut, door, at)).count()
    });
    let (pixels, name) = (shown.max()?, &shut.name);
    Some(Seen {
        ok: pixels >= LEAST_PIXELS,
        detail: format!("{pixels} pixels show the {name} open; {LEAST_PIXELS} are needed"),
    })
}

fn is_on(object: &ObjectState, part: usize, point: DVec3) -> bool {
    const SKIN: f64 = 0.003;
    let local = object.part_pose(part).inverse_transform_point(point);
    let mut solids = object.model.parts[part].solids.iter();
    solids.any(|solid| {
        ((local - solid.centre).abs() - solid.shape.half_extents()).max_element() < SKIN
    })
}
