//! Stir bars, a bath's water, and what must be on from the start.

use labwright_world::catalogue::{Dial, Medium, Mixes};
use labwright_world::heat::USUAL_BATH_ML;
use labwright_world::person::Deed;
use labwright_world::scene::Filling;
use labwright_world::{Catalogue, Dosed, Model, Reagent, Scene, SceneObject};

use crate::{Assumption, Motion, Operation, Place, Procedure, Step};

const BATH_WATER: &str = "bath water";

pub(super) fn outfit(
    scene: &mut Scene,
    procedure: &Procedure,
    catalogue: &Catalogue,
) -> Vec<Assumption> {
    let steps = &procedure.steps;
    let (stirrers, mut assumptions) = (stirrers(scene, steps, catalogue), Vec::new());
    for object in &mut scene.objects {
        let Ok(model) = catalogue.get(&object.model) else { continue };
        if model.glassware.is_some() {
            assumptions.extend(stir_bar(object, &stirrers, steps));
        }
        assumptions.extend(bath_water(object, model, steps));
        assumptions.extend(power(object, model, steps));
    }
    let mut fillings = scene.objects.iter().flat_map(|object| &object.contents);
    if fillings.any(|filling| filling.substance == BATH_WATER)
        && scene.reagents.iter().all(|reagent| reagent.name != BATH_WATER)
    {
        let water = Reagent::look_up("water", Dosed::ByVolume).reagent;
        scene.reagents.push(Reagent { name: BATH_WATER.into(), ..water });
    }
    assumptions
}

/// The magnetic stirrers that some step sets going.
fn stirrers(scene: &Scene, steps: &[Step], catalogue: &Catalogue) -> Vec<String> {
    let model = |name: &str| catalogue.get(&scene.object(name)?.model).ok();
    let started = steps.iter().filter_map(|step| match &step.operation {
        Operation::Set { instrument, dial: Dial::Rpm, .. } => Some(instrument),
        // A hot plate's key is for its heat.
        Operation::Switch { instrument, .. } => {
            model(instrument)?.tempers.is_none().then_some(instrument)
        }
        _ => None,
    });
    started
        .filter(|name| model(name).is_some_and(|own| own.mixes == Some(Mixes::Magnetic)))
        .cloned()
        .collect()
}

fn stir_bar(vessel: &mut SceneObject, stirrers: &[String], steps: &[Step]) -> Option<Assumption> {
    let step = steps.iter().find(|step| match &step.operation {
        Operation::Agitate { vessel: own, motion: Motion::Magnetic(_), .. } => *own == vessel.name,
        Operation::Move { object, to: Place::On(holder) } => {
            *object == vessel.name && stirrers.contains(holder)
        }
        Operation::Set { instrument, .. } | Operation::Switch { instrument, .. } => {
            vessel.on.as_ref() == Some(instrument) && stirrers.contains(instrument)
        }
        _ => false,
    })?;
    vessel.stir_bar = true;
    Some(Assumption { line: step.line, message: format!("a stir bar lies in the {}", vessel.name) })
}

fn bath_water(bath: &mut SceneObject, model: &Model, steps: &[Step]) -> Option<Assumption> {
    model.tempers.filter(|own| own.medium == Medium::Bath && model.cavity.is_some())?;
    let is_filled = steps.iter().any(|step| match &step.operation {
        Operation::Transfer { to, .. } | Operation::Attend { deed: Deed::Add { to, .. } } => {
            *to == bath.name
        }
        _ => false,
    });
    if is_filled || !bath.contents.is_empty() {
        return None;
    }
    bath.contents.push(Filling { substance: BATH_WATER.into(), grams: USUAL_BATH_ML });
    let step = steps.iter().find(|step| step.operation.objects().contains(&bath.name.as_str()))?;
    let message = format!("the {} holds {USUAL_BATH_ML} g of water at room temperature", bath.name);
    Some(Assumption { line: step.line, message })
}

/// It starts on if it is first switched off, or if it is a lamp that is used before anyone lights it.
fn power(object: &mut SceneObject, model: &Model, steps: &[Step]) -> Option<Assumption> {
    let is_lamp = model.tempers.is_some_and(|own| own.medium == Medium::Flame);
    let (line, starts_on) = steps.iter().find_map(|step| {
        let (name, starts_on) = match &step.operation {
            Operation::Switch { instrument, on } => (instrument, !on),
            Operation::Attend { deed: Deed::Light { lamp, lit } } => (lamp, !lit),
            Operation::Temper { source: Some(source), .. } => (source, is_lamp),
            Operation::Agitate { motion: Motion::Magnetic(own), .. }
            | Operation::Spin { centrifuge: own, .. } => (own, false),
            _ => return None,
        };
        (*name == object.name).then_some((step.line, starts_on))
    })?;
    if !starts_on || object.running {
        return None;
    }
    object.running = true;
    let message = format!("the {} starts {}", object.name, if is_lamp { "lit" } else { "on" });
    Some(Assumption { line, message })
}
