//! Labware that the protocol does not use.

use std::sync::Arc;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::arrange::{Piece, among, aside};
use super::{Placed, Reach};
use crate::catalogue::Catalogue;
use crate::seed::Stream;
use crate::{Dosed, Mixture, Model, Reagent, Variation};

const COLOURS: [&str; 6] = ["red", "orange", "yellow", "green", "blue", "purple"];

/// Fewer than were drawn, where room is short.
pub(super) fn add(
    objects: &mut Vec<Placed>,
    mut bench: Vec<Piece>,
    variation: &Variation,
    catalogue: &Catalogue,
    reach: Reach,
    stream: &mut Stream,
) {
    // Only a label could tell a task's object from another of its kind.
    let confusable = |model: &Model| {
        objects.iter().any(|object| object.model.kind == model.kind && object.label.is_none())
    };
    let modest =
        |model: &Model| !model.uncommon && model.height() <= 0.21 && model.radius() <= 0.055;
    let vessels = catalogue.models().filter(|m| m.glassware.is_some() && m.needs_socket.is_none());
    let choices: Vec<_> = vessels.filter(|model| modest(model) && !confusable(model)).collect();
    for count in 0..variation.clutter + stream.random_range(0..=variation.distractors) {
        let Some(&model) = choices.choose(stream) else { return };
        let piece = Piece::new(model, 0.0, reach);
        let place = if count < variation.clutter {
            among(&piece, &bench, stream)
        } else {
            aside(&piece, &bench, variation.spacing, stream)
        };
        let Some(piece) = place else { continue };
        let mut names = (1..).map(|number| format!("distractor {number}"));
        let name = names.find(|name| objects.iter().all(|object| object.name != *name));
        objects.push(Placed {
            name: name.expect("numbers do not run out"),
            model: model.clone(),
            pose: piece.pose(),
            contents: contents(model, stream),
            distractor: true,
            ..Placed::default()
        });
        bench.push(piece);
    }
}

fn contents(model: &Model, stream: &mut Stream) -> Mixture {
    match (COLOURS.choose(stream), model.nominal_ml()) {
        (Some(colour), Some(ml)) if stream.random_bool(0.7) => {
            let dye = Reagent::look_up(&format!("{colour} dyed water"), Dosed::ByVolume).reagent;
            Mixture::of(Arc::new(dye), ml * stream.random_range(0.25..0.65))
        }
        _ => Mixture::default(),
    }
}
