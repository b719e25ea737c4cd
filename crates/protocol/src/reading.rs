//! What a solver can make of its instruction alone.

use std::collections::BTreeMap;
use std::sync::Arc;

use labwright_world::person::Deed;
use labwright_world::{Catalogue, Mixture, Scene};

use crate::{Amount, Operation, compile};

/// It tells no size or place, which are for the cameras to find.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Reading {
    pub steps: Vec<ReadStep>,
    /// By the names that the steps use.
    pub things: BTreeMap<String, Mention>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ReadStep {
    pub operation: Operation,
    /// What a transfer comes to, by a chemist's table of densities, if the text fixes it.
    pub dose: Option<Dose>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Dose {
    pub grams: f64,
    pub ml: f64,
    pub is_powder: bool,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Mention {
    pub kind: String,
    /// What would be written on it.
    pub label: Option<String>,
    /// The name of what it is on or in at first.
    pub on: Option<String>,
}

/// An error is the first diagnostic's message.
pub fn reading(instruction: &str, catalogue: &Catalogue) -> Result<Reading, String> {
    let compiled = compile(instruction, catalogue);
    if !compiled.check.ok {
        return Err(compiled
            .check
            .diagnostics
            .first()
            .map(|own| own.message.clone())
            .unwrap_or_default());
    }
    let things = compiled.scene.objects.iter().map(|own| {
        let kind = catalogue.get(&own.model).map(|model| model.kind.clone()).unwrap_or_default();
        (own.name.clone(), Mention { kind, label: own.label.clone(), on: own.on.clone() })
    });
    let mut contents = contents(&compiled.scene);
    let steps = compiled.procedure.steps.iter().map(|step| ReadStep {
        dose: play(&step.operation, &mut contents),
        operation: step.operation.clone(),
    });
    Ok(Reading { steps: steps.collect(), things: things.collect() })
}

fn contents(scene: &Scene) -> BTreeMap<&str, Mixture> {
    let mut all = BTreeMap::<_, Mixture>::new();
    for (object, filling) in
        scene.objects.iter().flat_map(|own| own.contents.iter().map(move |filling| (own, filling)))
    {
        let Some(reagent) = scene.reagents.iter().find(|own| own.name == filling.substance) else {
            continue;
        };
        let grams = filling.grams * object.fill.map_or(1.0, |own| own[0]);
        all.entry(object.name.as_str())
            .or_default()
            .add(Mixture::of(Arc::new(reagent.clone()), grams));
    }
    all
}

fn play<'a>(operation: &'a Operation, contents: &mut BTreeMap<&'a str, Mixture>) -> Option<Dose> {
    let (from, to, amount) = match operation {
        Operation::Transfer { from, to, amount, .. } => (from, to, *amount),
        Operation::Attend { deed: Deed::Add { from, to, grams } } => {
            (from, to, Amount::Grams(*grams))
        }
        Operation::Agitate { vessel, .. } => {
            contents.get_mut(vessel.as_str()).into_iter().for_each(Mixture::settle);
            return None;
        }
        _ => return None,
    };
    let there_ml = contents.get(to.as_str()).map_or(0.0, Mixture::volume_ml);
    let source = contents.get_mut(from.as_str()).filter(|own| own.grams() > 0.0)?;
    let share = match amount {
        Amount::All => 1.0,
        Amount::Share(share) => share,
        Amount::Grams(grams) => grams / source.grams(),
        Amount::Ml(ml) => ml / source.volume_ml(),
        Amount::UpToMl(ml) => (ml - there_ml) / source.volume_ml(),
        Amount::Until(_) => return None,
    };
    let moved = source.take(share.clamp(0.0, 1.0));
    let dose = Dose { grams: moved.grams(), ml: moved.volume_ml(), is_powder: moved.is_powder() };
    contents.entry(to).or_default().add(moved);
    Some(dose)
}
