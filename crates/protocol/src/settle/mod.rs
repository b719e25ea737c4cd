//! From a draft to a scene and a procedure: amounts, sizes, stocks, holders and names.

mod forecast;
mod holders;
mod names;
mod shortcuts;
mod sizes;
mod stocks;

use std::sync::Arc;

use labwright_world::scene::Filling;
use labwright_world::{Catalogue, Model, Scene, SceneObject};

use crate::diagnostic::Span;
use crate::grammar::lexicon::Class;
use crate::ground::{Act, Agitation, Draft, Id, Measure, Source, Spot, Transfer};
use crate::{Motion, Operation, Place, Procedure, Step};

/// The range of the random factor on an amount that the text leaves open.
const OPEN_FILL: [f64; 2] = [0.85, 1.15];
/// No duration takes the robot longer than this.
const LONGEST_ROBOT_S: f64 = 30.0;
const TIME_SCALES: &[f64] = &[1.0, 2.0, 3.0, 4.0, 6.0, 10.0, 15.0, 20.0, 30.0, 60.0];

pub(crate) struct Settled {
    pub scene: Scene,
    pub procedure: Procedure,
    /// The words behind each step of the procedure.
    pub step_spans: Vec<Span>,
    /// For each object of the scene, the words behind it and the size that they give it.
    pub object_spans: Vec<(Span, Option<f64>)>,
    /// The name of each entity of the draft.
    pub names: Vec<String>,
}

/// What has been decided about one entity.
#[derive(Clone, Default)]
struct Item {
    /// None if it is not needed after all, or if the catalogue has nothing for it.
    model: Option<Arc<Model>>,
    /// Substances and grams.
    contents: Vec<(usize, f64)>,
    fill: Option<[f64; 2]>,
    /// The substance, if it is a supplied stock.
    stock_of: Option<usize>,
}

pub(crate) fn settle(draft: &mut Draft, catalogue: &Catalogue) -> Settled {
    shortcuts::skip_staging(draft);
    shortcuts::draw_on_idle_vessels(draft);
    let mut items = sizes::fit_vessels(draft, catalogue);
    let time_scale = time_scale(draft, &items);
    stocks::supply(draft, &mut items, catalogue);
    holders::supply(draft, &mut items, catalogue);
    let names = names::assign(draft, &items);
    let colours = names::colours(draft);

    let mut scene = Scene { time_scale, ..Scene::default() };
    let mut object_spans = Vec::new();
    for (id, (entity, item)) in draft.entities.iter().zip(&items).enumerate() {
        let Some(model) = &item.model else { continue };
        let reagents =
            item.contents.iter().map(|(own, grams)| (&*draft.substances[*own].reagent, *grams));
        let mut contents = Vec::new();
        for (reagent, grams) in reagents {
            if !scene.reagents.contains(reagent) {
                scene.reagents.push(reagent.clone());
            }
            contents.push(Filling { substance: reagent.name.clone(), grams });
        }
        scene.objects.push(SceneObject {
            name: names[id].clone(),
            model: model.id.clone(),
            label: names::label(draft, &items, &names, id),
            colour: colours[id],
            on: entity.start.map(|place| names[place].clone()),
            contents,
            fill: item.fill,
            ..SceneObject::default()
        });
        object_spans.push((entity.span, entity.description.capacity_ml));
    }
    let steps = draft.steps.iter().filter_map(|step| {
        let operation = operation(draft, &items, &names, &step.act)?;
        Some((Step { line: step.span.line, operation }, step.span))
    });
    let (steps, step_spans) = steps.unzip();
    Settled { scene, procedure: Procedure { steps }, step_spans, object_spans, names }
}

fn time_scale(draft: &mut Draft, items: &[Item]) -> f64 {
    let forecast = forecast::play(draft, items, 1);
    let lengths = draft.steps.iter().zip(&forecast.seconds);
    let Some((line, longest)) =
        lengths.map(|(step, s)| (step.span.line, *s)).max_by(|a, b| a.1.total_cmp(&b.1))
    else {
        return 1.0;
    };
    let doubled = std::iter::successors(Some(120.0), |scale| Some(scale * 2.0)).take(12);
    let enough = |scale: &f64| longest / scale <= LONGEST_ROBOT_S;
    let scale = TIME_SCALES.iter().copied().chain(doubled).find(enough).unwrap_or(1.0);
    if scale > 1.0 {
        draft.assume_at(
            line,
            format!(
                "Lab time runs {scale} times as fast as the robot's, to keep long steps short."
            ),
        );
    }
    scale
}

/// None for what a person does, and for a step on something that the catalogue lacks.
fn operation(draft: &Draft, items: &[Item], names: &[String], act: &Act) -> Option<Operation> {
    let name = |id: Id| items[id].model.as_ref().map(|_| names[id].clone());
    Some(match *act {
        Act::Hold(id) => Operation::Hold { object: name(id)? },
        Act::Move(id, spot) => {
            let place = match spot {
                Spot::Start => draft.entities[id].start,
                Spot::Bench => None,
                Spot::At(place) => Some(place),
            };
            let to = match place.map(|place| (place, draft.entities[place].noun.class)) {
                None => Place::Bench,
                Some((place, Class::Mat | Class::Balance)) => Place::On(name(place)?),
                Some((place, _)) => Place::In(name(place)?),
            };
            Operation::Move { object: name(id)?, to }
        }
        Act::Transfer(Transfer {
            from: Source::Vessel(from),
            to,
            measure: Measure::Amount(amount),
            substance,
            tool,
        }) => Operation::Transfer {
            from: name(from)?,
            to: name(to)?,
            amount,
            substance: substance.map(|own| draft.substances[own].reagent.name.clone()),
            tool: tool.and_then(name),
        },
        Act::Agitate { vessel, motion, until } => {
            let motion = match motion {
                Agitation::Stir(tool) => Motion::Stir(name(tool)?),
                Agitation::Shake => Motion::Shake,
                Agitation::Swirl => Motion::Swirl,
            };
            Operation::Agitate { vessel: name(vessel)?, motion, until }
        }
        Act::Tare(balance) => {
            Operation::Operate { instrument: name(balance)?, button: "tare".into() }
        }
        Act::Weigh { object, balance } => {
            Operation::Measure { object: name(object)?, instrument: name(balance)? }
        }
        Act::Wait(seconds) => Operation::Await { seconds },
        Act::Transfer(_) | Act::Clerical { .. } => return None,
    })
}

/// To three significant figures, so that the scene's file reads well.
fn tidy(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}
