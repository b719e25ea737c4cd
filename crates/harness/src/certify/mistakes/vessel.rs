//! Taking one vessel for another, and putting a thing in the wrong place.

use labwright_protocol::{Operation, Place};
use labwright_world::scene::Filling;
use labwright_world::truth::Support;
use labwright_world::{ObjectState, Scene, SceneObject};

use super::{Exemplar, Mistake, Planned};

pub(super) fn plan(exemplar: Exemplar) -> Vec<Planned> {
    let steps = || 0..exemplar.count();
    let mut mistakes: Vec<_> = steps().filter_map(|step| elsewhere(exemplar, step)).collect();
    // A spare changes the layout, so its run shares no physics with the exemplar: one of each sort.
    let sorts: [fn(&Operation) -> bool; 3] = [
        |operation| matches!(operation, Operation::Hold { .. } | Operation::Move { .. }),
        |operation| matches!(operation, Operation::Transfer { .. }),
        |operation| matches!(operation, Operation::Agitate { .. }),
    ];
    let firsts = sorts.map(|is_of_sort| steps().find(|&step| is_of_sort(exemplar.operation(step))));
    mistakes.extend(firsts.into_iter().flatten().filter_map(|step| with_spare(exemplar, step)));
    mistakes.into_iter().map(Ok).collect()
}

/// Into or onto another of the scene's own objects, or the bench.
fn elsewhere(exemplar: Exemplar, step: usize) -> Option<Mistake> {
    let mut operation = exemplar.operation(step).clone();
    let truth = exemplar.before(step);
    let own = &truth.objects[..exemplar.task.scene.objects.len()];
    let like = |name: &str, fit: &dyn Fn(&ObjectState) -> bool| {
        let model = &truth.object(name)?.model.id;
        let mut others = own.iter().filter(|other| other.name != name && other.model.id == *model);
        others.find(|other| !other.with_person && fit(other)).map(|other| other.name.clone())
    };
    let wrong = match &mut operation {
        Operation::Transfer { from, to, .. } => {
            // No fuller than the right one, so that it takes the dose as well.
            let most_ml = truth.object(to)?.contents.volume_ml();
            *to = like(to, &|other| other.name != *from && other.contents.volume_ml() <= most_ml)?;
            format!("into the {to}")
        }
        Operation::Probe { vessel, .. } => {
            *vessel = like(vessel, &|other| other.contents.liquid_ml() > 0.0)?;
            format!("in the {vessel}")
        }
        Operation::Move { object, to } => {
            let stands_alone = truth.object(object)?.model.needs_socket.is_none();
            let is_free = |holder: &ObjectState| {
                let index = truth.index_of(&holder.name).map(Support::Object);
                own.iter().all(|other| Some(other.support) != index)
            };
            *to = match to {
                Place::Bench => return None,
                Place::Pan(balance, side) => Place::Pan(balance.clone(), side.other()),
                Place::In(holder) => Place::In(like(holder, &is_free)?),
                Place::On(holder) => match like(holder, &is_free) {
                    Some(other) => Place::On(other),
                    None => stands_alone.then_some(Place::Bench)?,
                },
            };
            to.to_string()
        }
        _ => return None,
    };
    Some(instead(exemplar, step, operation, &wrong))
}

/// With a twin of the step's vessel, added to the scene for this run.
fn with_spare(exemplar: Exemplar, step: usize) -> Option<Mistake> {
    let mut operation = exemplar.operation(step).clone();
    let (vessel, how) = match &mut operation {
        Operation::Hold { object } | Operation::Move { object, .. } => (object, "with"),
        Operation::Transfer { to, .. } => (to, "into"),
        // A stirrer mixes what stands on it, whichever vessel is meant.
        Operation::Agitate { motion: labwright_protocol::Motion::Magnetic(_), .. } => return None,
        Operation::Agitate { vessel, .. } => (vessel, "with"),
        _ => return None,
    };
    let right = exemplar.before(step).object(vessel)?;
    // To lift the right one, or put it back, for the step before would be to do this step.
    let mixes = matches!(exemplar.operation(step), Operation::Agitate { .. });
    if !mixes && exemplar.in_hand_before(step) == Some(&right.name) && how == "with" {
        return None;
    }
    let mut scene = exemplar.task.scene.clone();
    *vessel = add_twin(&mut scene, right)?;
    let wrong = format!("{how} a {vessel}");
    Some(Mistake { scene: Some(scene), ..instead(exemplar, step, operation, &wrong) })
}

/// The run ends with the altered step, since a later one might use the right vessel.
fn instead(exemplar: Exemplar, step: usize, operation: Operation, wrong: &str) -> Mistake {
    let mut steps = exemplar.steps(0..step);
    steps.push((step, operation));
    Mistake::new(format!("step {} {wrong}", step + 1), step, exemplar.program_of(&steps))
}

/// Returns the name of the twin, which holds what `right` holds now.
fn add_twin(scene: &mut Scene, right: &ObjectState) -> Option<String> {
    let listed = scene.object(&right.name)?.clone();
    if listed.with_person && right.model.needs_socket.is_some() {
        return None;
    }
    let listed = SceneObject { with_person: false, ..listed };
    let holder = listed.on.filter(|_| right.model.needs_socket.is_some());
    let holder = holder.and_then(|name| scene.object(&name).cloned());
    let on = holder.map(|holder| add_spare(scene, holder));
    let portions = right.contents.portions().iter().filter(|portion| portion.grams > 0.0);
    let contents = portions
        .map(|portion| Filling { substance: portion.reagent.name.clone(), grams: portion.grams });
    let open = right.closed.map(|closed| !closed);
    Some(add_spare(
        scene,
        SceneObject { on, open, contents: contents.collect(), fill: None, ..listed },
    ))
}

fn add_spare(scene: &mut Scene, mut object: SceneObject) -> String {
    while scene.object(&object.name).is_some() {
        object.name = format!("spare {}", object.name);
    }
    let name = object.name.clone();
    scene.objects.push(object);
    name
}
