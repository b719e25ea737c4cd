//! Vessels of unfamiliar proportions, for the `new-objects` split.

use glamx::DVec2;
use rand::RngExt;

use crate::catalogue::{Seat, Shape, WIDEST_GRIP};
use crate::seed::Stream;
use crate::{Catalogue, Cavity, Model};

/// Squatter or slimmer, holding as much, and still fit for the same grips and seats. A tube must
/// keep its width to fit its rack, so it is only longer. None for anything but a vessel.
pub(super) fn reshape(model: &Model, catalogue: &Catalogue, stream: &mut Stream) -> Option<Model> {
    let floor =
        model.glassware.as_ref().filter(|_| !model.fixed).and(model.cavity.as_ref())?.floor();
    let (wider, slimmer) = (stream.random_range(1.06..1.14), stream.random_range(0.92..0.95));
    if let Some(radius) = model.needs_socket {
        return Some(scaled(model, 1.0, wider, radius));
    }
    let squat = scaled(model, wider, wider.powi(-2), floor);
    let gripped = squat.grips.iter().all(|grip| 2.0 * grip.radius <= WIDEST_GRIP);
    let mut seats = catalogue.models().flat_map(|holder| &holder.seats);
    let seated = seats.all(|seat: &Seat| seat.takes(&squat) || !seat.takes(model));
    let widen = stream.random() && gripped && seated;
    Some(if widen { squat } else { scaled(model, slimmer, slimmer.powi(-2), floor) })
}

/// Radii times `across`, and heights above `base` times `up`.
fn scaled(model: &Model, across: f64, up: f64, base: f64) -> Model {
    let height = |z: f64| z.min(base) + (z - base).max(0.0) * up;
    let point = |at: &DVec2| DVec2::new(at.x * across, height(at.y));
    let mut model = model.clone();
    model.id = format!("{}~{across:.4}x{up:.4}", model.id);
    for solid in &mut model.solids {
        let reach = solid.shape.half_extents().z;
        let (low, high) = (height(solid.centre.z - reach), height(solid.centre.z + reach));
        let half_height = (high - low) / 2.0;
        solid.centre.z = low + half_height;
        solid.shape = match solid.shape {
            Shape::Box { half } => Shape::Box { half: (half * across).with_z(half_height) },
            Shape::Cylinder { radius, .. } => {
                Shape::Cylinder { radius: radius * across, half_height }
            }
            Shape::Capsule { radius, .. } => Shape::Capsule {
                radius: radius * across,
                half_height: half_height - radius * across,
            },
            Shape::Frustum { bottom_radius, top_radius, .. } => Shape::Frustum {
                bottom_radius: bottom_radius * across,
                top_radius: top_radius * across,
                half_height,
            },
        };
    }
    for grip in &mut model.grips {
        grip.radius *= across;
        (grip.low, grip.high) = (height(grip.low), height(grip.high));
    }
    model.cavity = model.cavity.map(|own| Cavity::new(own.profile().iter().map(point).collect()));
    if let Some(glassware) = &mut model.glassware {
        glassware.outside = glassware.outside.iter().map(point).collect();
        glassware.foot = glassware.foot.as_ref().map(point);
    }
    model
}
