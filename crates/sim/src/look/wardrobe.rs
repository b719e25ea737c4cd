//! The parts of an object that never change, built once however many episodes show it.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use labwright_render::Item;
use labwright_world::{Model, Placed};

use super::{Anchor, Part, labware, object_id, panel};
use crate::instruments::instrument;

/// Reshaped vessels and labels come in endless variety.
const MOST_KEPT: usize = 48;

struct Outfit {
    model: Arc<Model>,
    colour: Option<[u8; 3]>,
    label: Option<String>,
    /// As for the first object of a layout.
    parts: Vec<Part>,
}

/// For the object with this index.
pub(super) fn parts(object: usize, placed: &Placed) -> impl Iterator<Item = Part> {
    static KEPT: Mutex<VecDeque<Outfit>> = Mutex::new(VecDeque::new());
    let kept = || KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let fits = |own: &&Outfit| {
        Arc::ptr_eq(&own.model, &placed.model)
            && (own.colour, &own.label) == (placed.colour, &placed.label)
    };
    let known = kept().iter().find(fits).map(|own| own.parts.clone());
    let parts = known.unwrap_or_else(|| {
        let (parts, Placed { model, colour, label, .. }) = (build(placed), placed.clone());
        let mut kept = kept();
        kept.truncate(MOST_KEPT - 1);
        kept.push_front(Outfit { model, colour, label, parts: parts.clone() });
        parts
    });
    parts.into_iter().map(move |Part { anchor, item }| {
        let anchor = match anchor {
            Anchor::Button { button, .. } => Anchor::Button { object, button },
            Anchor::Part { part, .. } => Anchor::Part { object, part },
            _ => Anchor::Object(object),
        };
        Part { anchor, item: item.with_id(object_id(object)) }
    })
}

fn build(placed: &Placed) -> Vec<Part> {
    let (model, object, mut parts) = (&placed.model, 0, Vec::new());
    let mut add = |anchor, items: Vec<Item>| {
        parts.extend(items.into_iter().map(|item| Part { anchor, item }))
    };
    add(Anchor::Object(object), labware::items(placed));
    add(
        Anchor::Object(object),
        instrument(model).map(|own| panel::trim(own, model)).unwrap_or_default(),
    );
    for (button, key) in model.buttons.iter().enumerate() {
        add(Anchor::Button { object, button }, panel::button(key));
    }
    for (part, own) in model.parts.iter().enumerate() {
        add(Anchor::Part { object, part }, labware::solids(&own.solids, placed.colour));
        add(Anchor::Part { object, part }, panel::knob_print(model, part));
    }
    parts
}

#[cfg(test)]
mod tests {
    use glamx::Vec3;

    use super::super::coarsening::ERRORS;
    use super::*;

    fn distance(point: Vec3, [a, b, c]: [Vec3; 3]) -> f32 {
        let (edges, normal) = ([(a, b), (b, c), (c, a)], (b - a).cross(c - a).normalize_or_zero());
        if edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) > 0.0) {
            return (point - a).dot(normal).abs();
        }
        let to_edge = |(from, to): (Vec3, Vec3)| {
            let share = (point - from).dot(to - from) / from.distance_squared(to).max(1e-20);
            point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
        };
        edges.map(to_edge).into_iter().fold(f32::MAX, f32::min)
    }

    #[test]
    fn every_stand_in_lies_within_its_error_of_the_true_shape() {
        let (catalogue, mut checked) = (crate::catalogue(), 0);
        for model in catalogue.models() {
            let parts = build(&Placed { model: model.clone(), ..Placed::default() });
            for (Part { item, .. }, error) in parts.iter().flat_map(|own| ERRORS.map(|e| (own, e)))
            {
                let coarse = item.mesh.within(error as f32);
                if std::ptr::eq(coarse, &*item.mesh) {
                    continue;
                }
                let corners = |own: &[u32; 3]| own.map(|at| coarse.positions()[at as usize]);
                for &point in item.mesh.positions().iter().step_by(7) {
                    let mut gaps =
                        coarse.triangles().iter().map(|own| distance(point, corners(own)));
                    assert!(gaps.any(|gap| gap <= error as f32), "{} at {point}", model.id);
                }
                checked += 1;
            }
        }
        assert!(checked > 50, "only {checked} stand-ins");
    }
}
