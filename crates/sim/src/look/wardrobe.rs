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
