//! A tube of water opposite each tube that would be spun with nothing to balance it.

use labwright_world::person::Deed;
use labwright_world::scene::Filling;
use labwright_world::{Catalogue, Dosed, Mixture, Reagent, Scene, SceneObject};

use crate::{Amount, Assumption, Operation, Place, Procedure, Step};

pub(super) fn outfit(
    scene: &mut Scene,
    procedure: &Procedure,
    catalogue: &Catalogue,
) -> Vec<Assumption> {
    let (mut made, mut assumptions) = (Vec::new(), Vec::new());
    for (index, step) in procedure.steps.iter().enumerate() {
        if let Operation::Spin { centrifuge, .. } = &step.operation {
            let messages =
                balance(scene, centrifuge, &procedure.steps[..index], &mut made, catalogue);
            let assume = |message| Assumption { line: step.line, message };
            assumptions.extend(messages.into_iter().flatten().map(assume));
        }
    }
    assumptions
}

/// For a run that comes after these steps. The first run's counterweights start in the rotor, and
/// those of later ones in a rack. `made` has the index and the grams of each so far. None if the
/// scene names a model that there is not.
fn balance(
    scene: &mut Scene,
    centrifuge: &str,
    before: &[Step],
    made: &mut Vec<(usize, f64)>,
    catalogue: &Catalogue,
) -> Option<Vec<String>> {
    let rotor = catalogue.get(&scene.object(centrifuge)?.model).ok()?;
    let is_first = !before.iter().any(|step| matches!(&step.operation, Operation::Spin { centrifuge: own, .. } if own == centrifuge));
    let mut tubes = loaded(scene, centrifuge, before);
    tubes.retain(|tube| !scene.objects[*tube].counterweight);
    fix_fills(scene, &tubes, before);
    let contents = forecast(scene, before);
    let mut waiting = Vec::new();
    for tube in tubes {
        let glass_g = catalogue.get(&scene.objects[tube].model).ok()?.mass_kg * 1000.0;
        waiting.push((tube, glass_g + contents[tube].grams()));
    }
    // The rest of what is allowed is for the error in the doses.
    let most_apart = rotor.most_imbalance_g()? / 3.0;
    let (mut at_hand, mut messages) = (made.clone(), Vec::new());
    for seat in (0..rotor.seats.len()).step_by(2) {
        let Some((tube, grams)) = waiting.pop() else { break };
        let take_like = |from: &mut Vec<(usize, f64)>| {
            let at = from.iter().position(|(_, other)| (other - grams).abs() <= most_apart)?;
            Some(from.remove(at).0)
        };
        let partner = match take_like(&mut waiting).or_else(|| take_like(&mut at_hand)) {
            Some(partner) => partner,
            None => {
                let holder =
                    if is_first { centrifuge.to_owned() } else { rack(scene, tube, catalogue)? };
                let name = &scene.objects[tube].name;
                messages.push(format!("A tube of water in the {holder} is to balance the {name}."));
                let weight =
                    add_counterweight(scene, tube, contents[tube].grams(), &holder, catalogue)?;
                made.push((weight, grams));
                weight
            }
        };
        for (object, seat) in [(partner, seat), (tube, seat + 1)] {
            if is_first && scene.objects[object].on.as_deref() == Some(centrifuge) {
                scene.objects[object].seat = Some(seat);
            }
        }
    }
    Some(messages)
}

/// The name of the rack for counterweights like `tube`, which is added if it is not there yet.
fn rack(scene: &mut Scene, tube: usize, catalogue: &Catalogue) -> Option<String> {
    let name = "counterweight rack".to_owned();
    if scene.object(&name).is_none() {
        let tube = catalogue.get(&scene.objects[tube].model).ok()?;
        // The widest holes that take it leave it room to go in.
        let racks = catalogue.models().filter(|own| own.kind == "rack" && own.has_room_for(tube));
        let model =
            racks.max_by(|a, b| a.seats[0].radius().total_cmp(&b.seats[0].radius()))?.id.clone();
        scene.objects.push(SceneObject { name: name.clone(), model, ..SceneObject::default() });
    }
    Some(name)
}

/// The indices of what is in the centrifuge after these steps.
fn loaded(scene: &Scene, centrifuge: &str, steps: &[Step]) -> Vec<usize> {
    let is_in = |own: &SceneObject| {
        let moves = steps.iter().filter_map(|step| match &step.operation {
            Operation::Move { object, to } if *object == own.name => Some(to),
            _ => None,
        });
        moves.map(Place::holder).next_back().unwrap_or(own.on.as_deref()) == Some(centrifuge)
    };
    (0..scene.objects.len()).filter(|&at| is_in(&scene.objects[at])).collect()
}

/// A counterweight is made up beforehand, so the tubes' masses must not be left to chance.
fn fix_fills(scene: &mut Scene, tubes: &[usize], steps: &[Step]) {
    let mut names: Vec<_> = tubes.iter().map(|&at| scene.objects[at].name.clone()).collect();
    for step in steps.iter().rev() {
        if let Operation::Transfer { from, to, amount: Amount::All | Amount::Share(_), .. } =
            &step.operation
            && names.contains(to)
        {
            names.push(from.clone());
        }
    }
    for object in scene.objects.iter_mut().filter(|own| names.contains(&own.name)) {
        object.fill = object.fill.map(|[least, _]| [least; 2]);
    }
}

/// What each of the scene's objects holds after these steps.
fn forecast(scene: &Scene, steps: &[Step]) -> Vec<Mixture> {
    let least = |own: &SceneObject| scene.contents(own, own.fill.map_or(1.0, |fill| fill[0]));
    let mut contents: Vec<_> = scene.objects.iter().map(least).collect();
    let index = |name: &str| scene.objects.iter().position(|own| own.name == name);
    for step in steps {
        let (from, to, amount) = match &step.operation {
            Operation::Transfer { from, to, amount, .. } => (from, to, *amount),
            Operation::Attend { deed: Deed::Add { from, to, grams } } => {
                (from, to, Amount::Grams(*grams))
            }
            _ => continue,
        };
        let (Some(from), Some(to)) = (index(from), index(to)) else { continue };
        let share = amount.share_of(&contents[from], &contents[to]);
        let dose = contents[from].take(share);
        contents[to].add(dose);
    }
    contents
}

/// A twin of `tube`. Returns its index.
fn add_counterweight(
    scene: &mut Scene,
    tube: usize,
    grams: f64,
    holder: &str,
    catalogue: &Catalogue,
) -> Option<usize> {
    let model = scene.objects[tube].model.clone();
    let grams = grams.min(0.95 * catalogue.get(&model).ok()?.cavity.as_ref()?.brim_ml());
    let water = Reagent::look_up("water", Dosed::ByVolume).reagent;
    let filling = (grams > 0.0).then(|| Filling { substance: water.name.clone(), grams });
    if scene.reagents.iter().all(|own| own.name != water.name) {
        scene.reagents.push(water);
    }
    let numbered = (2..).map(|number| format!("counterweight {number}"));
    let name = ["counterweight".to_owned()]
        .into_iter()
        .chain(numbered)
        .find(|name| scene.object(name).is_none())?;
    scene.objects.push(SceneObject {
        name,
        model,
        label: Some(format!("{grams:.1} g")),
        on: Some(holder.into()),
        counterweight: true,
        contents: filling.into_iter().collect(),
        ..SceneObject::default()
    });
    Some(scene.objects.len() - 1)
}
