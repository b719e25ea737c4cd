//! Labware of unfamiliar shapes, for the `new-objects` split.

use std::sync::Arc;

use glamx::{DVec2, DVec3};
use rand::RngExt;

use super::Placed;
use super::suiting::suits;
use crate::catalogue::{Finish, Shape, Solid};
use crate::seed::Stream;
use crate::{Cavity, Model, Scene, Start};

/// Gives everything that can take one a shape that no other split has. Things of one model change
/// alike, by as much as still suits the rest of the scene.
pub(super) fn reshape(objects: &mut [Placed], scene: &Scene, start: &Start) {
    // If a change does not suit, a milder one is tried.
    const STRENGTHS: [f64; 3] = [1.0, 0.6, 0.3];
    for index in 0..objects.len() {
        let old = objects[index].model.clone();
        if old.id != scene.objects[index].model {
            continue;
        }
        let stream = &mut start.stream(&format!("shape of {}", old.id));
        let (wider, slimmer) =
            (stream.random_range(0.07..0.15), -stream.random_range(0.055..0.085));
        let ways = if stream.random() { [wider, slimmer] } else { [slimmer, wider] };
        let changes = STRENGTHS.into_iter().flat_map(|strength| ways.map(|way| way * strength));
        let mut shapes: Vec<_> = changes.filter_map(|change| reshaped(&old, change)).collect();
        let suited = shapes.iter().position(|new| suits(&old, new, objects, scene));
        // What is slimmer fits wherever the old one stood.
        let mildest = shapes.iter().rposition(|new| new.radius() <= old.radius());
        let Some(new) = suited.or(mildest).map(|at| Arc::new(shapes.swap_remove(at))) else {
            continue;
        };
        for object in objects.iter_mut().filter(|object| object.model.id == old.id) {
            object.model = new.clone();
        }
    }
    // A task that only works a door or a dial has nothing else that could be new.
    let mut pairs = objects.iter().zip(&scene.objects);
    if pairs.all(|(placed, object)| placed.model.id == object.model || object.with_person) {
        let stream = &mut start.stream("housings");
        for (placed, object) in objects.iter_mut().zip(&scene.objects) {
            if placed.model.fixed && object.on.is_none() {
                placed.model = Arc::new(rehoused(&placed.model, stream));
            }
        }
    }
}

/// On a plinth, so that all its controls are higher, and with a deeper back.
fn rehoused(old: &Model, stream: &mut Stream) -> Model {
    let (plinth, back) = (stream.random_range(0.015..0.035), stream.random_range(0.02..0.04));
    let corners =
        |sign: f64| old.solids.iter().map(move |own| own.centre + own.shape.half_extents() * sign);
    let low = corners(-1.0).fold(DVec3::ZERO, DVec3::min);
    let high = corners(1.0).fold(DVec3::ZERO, DVec3::max);
    let finish = Finish::Plastic([0; 3].map(|_| stream.random_range(60..170)));
    let mut model = old.clone();
    model.id = format!("{}~{:.1}+{:.1}", old.id, 1000.0 * plinth, 1000.0 * back);
    model.solids.extend([
        Solid::block([low.x - back, low.y, -plinth], [high.x, high.y, 0.0], finish),
        Solid::block([low.x - back, low.y, 0.0], [low.x, high.y, 0.8 * high.z], finish),
    ]);
    model
}

/// Wider by this share, or slimmer if it is below 0. It weighs the same, and holds no less.
fn reshaped(old: &Model, change: f64) -> Option<Model> {
    let Some((glass, cavity)) = old.glassware.as_ref().zip(old.cavity.as_ref()) else {
        // The fingers need all the height that these have.
        let is_solid = (old.is_lump() || old.wipes) && change < 0.0;
        let (across, up) = (1.0 + change, (1.0 + change).powi(-2));
        return is_solid.then(|| warped(old, |radius, _| radius * across, 0.0, up));
    };
    // Nor can a boat or a dish spare any.
    let is_low = old.height() < 0.03 && old.needs_socket.is_none();
    if old.dispenses.is_some() || (is_low && change > 0.0) {
        return None;
    }
    let (mouth, floor) = (glass.outside.last()?.x, cavity.floor());
    if let Some(radius) = old.needs_socket {
        // It must keep its width to fit its holes.
        let bottom = radius.min(old.height() / 4.0);
        let longer = warped(old, |radius, _| radius, bottom, 1.0 + change.abs());
        return Some(rebottomed(longer, change < 0.0));
    }
    let widest = glass.outside.iter().map(|point| point.x).fold(0.0, f64::max);
    let is_necked = widest > 1.15 * mouth;
    let across = |radius: f64, inside: bool| match inside {
        _ if !is_necked => radius * (1.0 + change),
        // The neck stays as it is, and the body swells or shrinks round it.
        true => radius + (radius - cavity.lip().x).max(0.0) * change * widest / (widest - mouth),
        false => radius + (radius - mouth).max(0.0) * change * widest / (widest - mouth),
    };
    let is_tumbler =
        glass.outside.len() == 2 && glass.foot.is_none() && old.height() > 2.0 * widest;
    let base = if is_tumbler { heeled(old) } else { old.clone() };
    let held_ml = warped(&base, across, floor, 1.0).cavity?.brim_ml();
    Some(warped(&base, across, floor, cavity.brim_ml() / held_ml))
}

/// With a straight wall drawn in towards its base, as a tumbler's is. Its hull stays as it was.
fn heeled(old: &Model) -> Model {
    const DRAWN_IN: f64 = 0.15;
    let heel = 0.2 * old.height();
    with_profiles(old.clone(), |profile| {
        let (base, above) = (profile[0], profile.iter().filter(|point| point.y > heel));
        [base.with_x(base.x * (1.0 - DRAWN_IN)), base.with_y(heel)]
            .into_iter()
            .chain(above.copied())
            .collect()
    })
}

/// A round bottom becomes a cone if `pointed`, and otherwise almost flat. Any other stays.
fn rebottomed(tube: Model, pointed: bool) -> Model {
    let is_round = tube.glassware.as_ref().is_some_and(|glass| glass.outside.len() > 6);
    let radius = tube.radius();
    if !is_round {
        return tube;
    }
    with_profiles(tube, |profile| {
        let mut above: Vec<_> =
            profile.iter().copied().filter(|at| at.y > radius * 1.001).collect();
        let wall = above.first().map_or(radius, |at| at.x);
        let (tip, rise) = if pointed { (0.35, 1.0) } else { (0.7, 0.4) };
        let bottom = [
            DVec2::new(tip * wall, radius - wall),
            DVec2::new(wall, rise * radius + radius - wall),
        ];
        above.retain(|at| at.y > bottom[1].y);
        bottom.into_iter().chain(above).collect()
    })
}

fn with_profiles(mut model: Model, change: impl Fn(&[DVec2]) -> Vec<DVec2>) -> Model {
    model.cavity = model.cavity.map(|own| Cavity::new(change(own.profile())));
    if let Some(glassware) = &mut model.glassware {
        glassware.outside = change(&glassware.outside);
    }
    model
}

/// Radii go by `across`, which is told whether they are the cavity's, and heights above `base`
/// are times `up`.
fn warped(old: &Model, across: impl Fn(f64, bool) -> f64, base: f64, up: f64) -> Model {
    let height = |z: f64| z.min(base) + (z - base).max(0.0) * up;
    let point = |at: &DVec2, inside| DVec2::new(across(at.x, inside), height(at.y));
    let outer = |radius: f64| across(radius, false);
    let mut model = old.clone();
    for solid in &mut model.solids {
        let reach = solid.shape.half_extents().z;
        let (low, high) = (height(solid.centre.z - reach), height(solid.centre.z + reach));
        let half_height = (high - low) / 2.0;
        solid.centre.z = low + half_height;
        solid.shape = match solid.shape {
            Shape::Box { half } => Shape::Box { half: half.map(outer).with_z(half_height) },
            Shape::Cylinder { radius, .. } => {
                Shape::Cylinder { radius: outer(radius), half_height }
            }
            Shape::Capsule { radius, .. } => {
                Shape::Capsule { radius: outer(radius), half_height: half_height - outer(radius) }
            }
            Shape::Frustum { bottom_radius, top_radius, .. } => Shape::Frustum {
                bottom_radius: outer(bottom_radius),
                top_radius: outer(top_radius),
                half_height,
            },
        };
    }
    for grip in &mut model.grips {
        (grip.radius, grip.low, grip.high) =
            (outer(grip.radius), height(grip.low), height(grip.high));
    }
    let inside =
        |own: Cavity| Cavity::new(own.profile().iter().map(|at| point(at, true)).collect());
    model.cavity = model.cavity.map(inside);
    if let Some(glassware) = &mut model.glassware {
        glassware.outside = glassware.outside.iter().map(|at| point(at, false)).collect();
        glassware.foot = glassware.foot.map(|at| point(&at, false));
    }
    model.id = format!("{}~{:.1}x{:.1}", old.id, 2000.0 * model.radius(), 1000.0 * model.height());
    model
}
