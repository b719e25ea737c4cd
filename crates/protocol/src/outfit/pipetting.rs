//! A stand with tips for each micropipette, and the wells of a plate that no step names.

use labwright_world::catalogue::well_name;
use labwright_world::{Catalogue, Model, Scene, SceneObject};

use crate::{Assumption, Procedure};

pub(super) fn outfit(
    scene: &mut Scene,
    procedure: &Procedure,
    catalogue: &Catalogue,
) -> Vec<Assumption> {
    let mut assumptions = Vec::new();
    for index in 0..scene.objects.len() {
        let Ok(model) = catalogue.get(&scene.objects[index].model) else { continue };
        if model.wells.is_some() {
            add_wells(scene, index, model, catalogue);
        } else if add_stand(scene, index, model, catalogue).is_some() {
            let name = scene.objects[index].name.as_str();
            let mut steps = procedure.steps.iter();
            let first = steps.find(|step| step.operation.objects().contains(&name));
            assumptions.extend(first.map(|step| Assumption {
                line: step.line,
                message: format!(
                    "The {name} hangs in a stand with a keypad, a box of tips and a waste bin. It \
                     takes a tip before its first use, and sheds it after its last."
                ),
            }));
        }
    }
    assumptions
}

fn add_stand(scene: &mut Scene, index: usize, model: &Model, catalogue: &Catalogue) -> Option<()> {
    let tip = model.draws.as_ref()?.tip.as_ref()?;
    let stand = catalogue.models().find(|own| own.tips.as_ref().is_some_and(|s| s.tip == *tip))?;
    let on = scene.objects[index].on.clone();
    let loads = scene.objects.iter().filter(|other| other.on == on).count();
    // A plain stand that is there for this pipette alone gives way to its own.
    match scene.objects.iter_mut().find(|holder| Some(&holder.name) == on.as_ref() && loads == 1) {
        Some(holder) => holder.model = stand.id.clone(),
        None => {
            let name = unused(scene, format!("{} stand", scene.objects[index].name));
            scene.objects[index].on = Some(name.clone());
            scene.objects.push(SceneObject { name, model: stand.id.clone(), ..Default::default() });
        }
    }
    Some(())
}

fn add_wells(scene: &mut Scene, index: usize, plate: &Model, catalogue: &Catalogue) {
    let on = Some(scene.objects[index].name.clone());
    let is_well = |own: &Model| own.fixed && own.glassware.is_some() && plate.seats[0].takes(own);
    let Some(well) = catalogue.models().find(|own| is_well(own)) else { return };
    let mut free: Vec<_> = (0..plate.seats.len()).collect();
    free.retain(|&seat| !scene.objects.iter().any(|own| own.on == on && own.seat == Some(seat)));
    let mut free = free.into_iter();
    for unseated in scene.objects.iter_mut().filter(|own| own.on == on && own.seat.is_none()) {
        unseated.seat = free.next();
    }
    for seat in free {
        let name = unused(scene, format!("well {}", well_name(plate, seat).unwrap_or_default()));
        let (model, on, seat) = (well.id.clone(), on.clone(), Some(seat));
        scene.objects.push(SceneObject { name, model, on, seat, ..SceneObject::default() });
    }
}

fn unused(scene: &Scene, mut name: String) -> String {
    while scene.object(&name).is_some() {
        name = format!("other {name}");
    }
    name
}
