//! Supplies what a procedure's equipment needs and no text mentions: tips, caps, a bath's water.
//! Each kind is a file here and a line in [`OUTFITTERS`].

mod closures;
mod counterweights;
mod heat;
mod person;
mod pipetting;
mod spill;

use labwright_world::{Catalogue, Scene};

use crate::{Assumption, Procedure};

type Outfitter = fn(&mut Scene, &Procedure, &Catalogue) -> Vec<Assumption>;

const OUTFITTERS: &[Outfitter] = &[
    // Each on a line of its own.
    counterweights::outfit,
    pipetting::outfit,
    heat::outfit,
    closures::outfit,
    spill::outfit,
    person::outfit,
];

/// Adds to the scene, after the objects that it has, and says what was assumed.
pub fn outfit(scene: &mut Scene, procedure: &Procedure, catalogue: &Catalogue) -> Vec<Assumption> {
    OUTFITTERS.iter().flat_map(|outfitter| outfitter(scene, procedure, catalogue)).collect()
}
