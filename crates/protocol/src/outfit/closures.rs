//! A cap or a lid for each vessel that is opened, closed or inverted, and a keyed holder for each
//! whose cap is turned.

use labwright_world::catalogue::Closure;
use labwright_world::{Catalogue, Model, Scene, SceneObject};

use crate::{Assumption, Motion, Operation, Procedure};

pub(super) fn outfit(
    scene: &mut Scene,
    procedure: &Procedure,
    catalogue: &Catalogue,
) -> Vec<Assumption> {
    let mut assumptions = Vec::new();
    let mut keyed: Vec<&str> = Vec::new();
    for step in &procedure.steps {
        let (name, is_open, is_turned) = match &step.operation {
            Operation::Open { object } => (object, false, true),
            Operation::Close { object } => (object, true, true),
            Operation::Agitate { vessel, motion: Motion::Invert, .. } => (vessel, false, false),
            _ => continue,
        };
        let Some(at) = scene.objects.iter().position(|own| own.name == *name) else { continue };
        let Ok(model) = catalogue.get(&scene.objects[at].model) else { continue };
        let Some(closure) = model.closure else { continue };
        let mut assume = |message| assumptions.push(Assumption { line: step.line, message });
        if scene.objects[at].open.is_none() {
            scene.objects[at].open = Some(is_open);
            let lying = if is_open { "beside it" } else { "on" };
            assume(format!("The {name} starts with its {} {lying}.", closure.name()));
        }
        if closure == Closure::Cap && is_turned && !keyed.contains(&name.as_str()) {
            keyed.push(name);
            if let Some(holder) = add_holder(scene, at, model, catalogue) {
                assume(format!("The {holder} keeps the {name} from turning with its cap."));
            }
        }
    }
    assumptions
}

/// Returns its name, unless the vessel stands in a keyed rack already.
fn add_holder(
    scene: &mut Scene,
    at: usize,
    model: &Model,
    catalogue: &Catalogue,
) -> Option<String> {
    // The vessel may come in a squatter shape.
    const SPARE: f64 = 1.3;
    let vessel = &scene.objects[at];
    let stands_on = vessel.on.as_ref().and_then(|holder| scene.object(holder));
    if stands_on.is_some_and(|own| catalogue.get(&own.model).is_ok_and(|holder| holder.keyed)) {
        return None;
    }
    let holder = catalogue.models().filter(|holder| holder.keyed).find(|holder| {
        let roomy = |radius: f64| model.needs_socket.is_some() || radius >= SPARE * model.radius();
        holder.seats.iter().any(|seat| seat.takes(model) && roomy(seat.radius()))
    })?;
    let mut name = format!("holder of the {}", vessel.name);
    while scene.object(&name).is_some() {
        name = format!("other {name}");
    }
    if vessel.on.is_none() && !vessel.with_person {
        scene.objects[at].on = Some(name.clone());
    }
    let model = holder.id.clone();
    scene.objects.push(SceneObject { name: name.clone(), model, ..SceneObject::default() });
    Some(name)
}
