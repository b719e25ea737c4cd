//! Whether a thing of a new shape can still be used with all that the old one could.

use glamx::DVec3;

use super::Placed;
use crate::catalogue::WIDEST_GRIP;
use crate::cavity::Surface;
use crate::{Model, Scene};

pub(super) fn suits(old: &Model, new: &Model, objects: &[Placed], scene: &Scene) -> bool {
    let own = scene.objects.iter().filter(|object| object.model == old.id && object.on.is_some());
    let shares = |object: &crate::SceneObject| {
        scene.objects.iter().any(|other| other.on == object.on && other.name != object.name)
    };
    let has_room = new.radius() <= old.radius() || !own.into_iter().any(shares);
    let is_gripped = new.grips.iter().all(|grip| 2.0 * grip.radius <= WIDEST_GRIP);
    let mut others = objects.iter().map(|other| &*other.model).filter(|other| other.id != old.id);
    has_room
        && is_gripped
        && others.all(|other| is_borne(old, new, other) && is_served(old, new, other))
}

fn is_borne(old: &Model, new: &Model, holder: &Model) -> bool {
    let keeps = |is_so: &dyn Fn(&Model) -> bool| is_so(new) || !is_so(old);
    let mut seats = holder.all_seats().filter(|seat| seat.takes(old));
    let is_seated = seats.all(|seat| {
        let beside = holder.all_seats().filter(|other| other.takes(old));
        let mut gaps = beside.map(|other| other.point().distance(seat.point()));
        seat.takes(new) && gaps.all(|gap| keeps(&|own| gap >= 2.0 * own.radius()))
    });
    is_seated && keeps(&|own| holder.takes_under(own)) && keeps(&|own| holder.is_dish_for(own))
}

fn is_served(old: &Model, new: &Model, tool: &Model) -> bool {
    // What a tool needs round it in a mouth, and above it for the hand.
    const PLAY: f64 = 0.004;
    const HANDLE: f64 = 0.07;
    let keeps = |is_so: &dyn Fn(&Model) -> bool| is_so(new) || !is_so(old);
    let Some((was, is)) = old.cavity.as_ref().zip(new.cavity.as_ref()) else { return true };
    let beyond_reach_ml =
        |own: &crate::Cavity| own.ml_under(Surface { up: DVec3::Z, level: tool.reaches(own) });
    let dips = tool.needs_socket.is_some() && (tool.stirs || tool.senses.is_some());
    let is_dipped = is.lip().x >= was.lip().x.min(tool.radius() + PLAY)
        && keeps(&|own| own.height() + HANDLE <= tool.height());
    keeps(&|own| tool.rests_in(own).is_some())
        && keeps(&|own| own.is_dish_for(tool))
        && (tool.draws.is_none()
            || beyond_reach_ml(is) <= beyond_reach_ml(was) + 0.01 * was.brim_ml())
        && (!dips || is_dipped)
}
