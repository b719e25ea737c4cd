//! Something to wipe up, where the text does not say what was spilled.

use labwright_world::scene::Filling;
use labwright_world::{Catalogue, Dosed, Reagent, Scene};

use crate::{Assumption, Operation, Procedure};

pub(super) fn outfit(scene: &mut Scene, procedure: &Procedure, _: &Catalogue) -> Vec<Assumption> {
    const GRAMS: f64 = 5.0;
    let wipe = procedure.steps.iter().find(|step| matches!(step.operation, Operation::Wipe { .. }));
    let Some(step) = wipe.filter(|_| scene.spills.is_empty()) else { return Vec::new() };
    let water = Reagent::look_up("water", Dosed::ByVolume).reagent;
    scene.spills.push(Filling { substance: water.name.clone(), grams: GRAMS });
    if scene.reagents.iter().all(|own| own.name != water.name) {
        scene.reagents.push(water);
    }
    vec![Assumption { line: step.line, message: format!("The spill is {GRAMS} mL of water.") }]
}
