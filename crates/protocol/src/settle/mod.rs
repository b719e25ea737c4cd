//! From a draft to a scene and a procedure: amounts, sizes, tools, stocks, holders and names.

mod access;
mod amounts;
mod decanting;
mod equipment;
mod forecast;
mod heavy;
mod holders;
mod kinds;
mod mixing;
mod names;
mod operations;
mod shortcuts;
mod sizes;
mod stocks;
mod titrants;
mod tools;
mod weighing;

use std::sync::Arc;

use labwright_world::scene::Filling;
use labwright_world::{Catalogue, Model, Scene, SceneObject, Variation};

use crate::diagnostic::{Code, Span};
use crate::grammar::lexicon::{LAMP, SPILL};
use crate::ground::{Act, Draft, Id};
use crate::validate::Bench;
use crate::{Procedure, Step};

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
    /// For each object that the text calls for, the words behind it and the size that they give it.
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
    /// Which seat of its holder it starts in, if that matters.
    seat: Option<usize>,
    /// The rack or stand that it waits in, if it cannot stand.
    home: Option<Id>,
}

pub(crate) fn settle(draft: &mut Draft, catalogue: &Catalogue) -> Settled {
    shortcuts::skip_staging(draft);
    shortcuts::draw_on_idle_vessels(draft);
    let (mut items, forecast) = sizes::fit_vessels(draft, catalogue);
    amounts::settle(draft, &forecast);
    holders::match_tubes(draft, &mut items);
    mixing::suit(draft, &items, &forecast);
    tools::choose(draft, &mut items, &forecast, catalogue);
    weighing::scoop_what_is_little(draft, &forecast);
    items.resize(draft.entities.len(), Item::default());
    weighing::choose_spatulas(draft, &mut items, catalogue);
    equipment::leave_deep_readings(draft, &items, &forecast);
    equipment::forget_the_idle(draft);
    equipment::choose(draft, &mut items, &forecast, catalogue);
    equipment::dip_what_cannot_lean(draft, &items);
    equipment::fit_dials(draft, &items);
    stocks::supply(draft, &mut items, catalogue);
    access::open_and_shut(draft);
    holders::supply(draft, &mut items, catalogue);
    tools::change_tips(draft, &items);

    let names = names::assign(draft, &items);

    let (mut scene, object_spans) = scene(draft, &items, &names);
    let namer = operations::Namer { draft, items: &items, names: &names };
    let (mut steps, mut step_spans, mut lost) = (Vec::new(), Vec::new(), None);
    for step in draft.steps.iter().filter(|step| !matches!(step.act, Act::Clerical { .. })) {
        match namer.operation(&step.act) {
            Some(operation) => {
                steps.push(Step { line: step.span.line, operation });
                step_spans.push(step.span);
            }
            None => lost = lost.or(Some(step.span)),
        }
    }
    if let Some(span) = lost.filter(|_| draft.faults.is_empty()) {
        draft.faults.push(crate::verbs::beyond_bench(span, "what this step needs"));
    }
    let procedure = Procedure { steps };
    for assumption in crate::outfit(&mut scene, &procedure, catalogue) {
        draft.assume_at(assumption.line, sentence(&assumption.message));
    }
    if let Some(&span) =
        step_spans.last().filter(|_| draft.faults.is_empty() && scene.fullness(catalogue) > 1.0)
    {
        let message = "the stocks, vessels and instruments do not all fit within the arm's reach";
        let hint = "split the protocol in parts, or make a smaller batch with `--scale`";
        draft.faults.push(span.fault(Code::TooLong, message, hint));
    }
    scene.time_scale = time_scale(draft, &scene, &procedure, catalogue);
    Settled { scene, procedure, step_spans, object_spans, names }
}

fn scene(draft: &Draft, items: &[Item], names: &[String]) -> (Scene, Vec<(Span, Option<f64>)>) {
    let variation = if draft.is_cluttered { Variation::cluttered() } else { Variation::default() };
    let (mut scene, mut spans) = (Scene { variation, ..Scene::default() }, Vec::new());
    let colours = names::colours(draft);
    for (id, (entity, item)) in draft.entities.iter().zip(items).enumerate() {
        if item.model.is_none() && entity.noun != SPILL {
            continue;
        }
        let mut contents = Vec::new();
        for &(substance, grams) in &item.contents {
            let reagent = &*draft.substances[substance].reagent;
            if !scene.reagents.contains(reagent) {
                scene.reagents.push(reagent.clone());
            }
            contents.push(Filling { substance: reagent.name.clone(), grams });
        }
        let Some(model) = &item.model else {
            scene.spills.extend(contents);
            continue;
        };
        // A lamp stands between the legs of a tripod, which is its second seat.
        let under = entity.start.filter(|_| entity.noun == LAMP).map(|_| 1);
        scene.objects.push(SceneObject {
            name: names[id].clone(),
            model: model.id.clone(),
            label: names::label(draft, items, names, id),
            colour: colours[id],
            on: entity.start.map(|place| names[place].clone()),
            contents,
            fill: item.fill,
            seat: item.seat.or(under),
            open: entity.starts_closed.map(|closed| !closed),
            running: entity.starts_running,
            with_person: entity.with_person,
            ..SceneObject::default()
        });
        spans.push((entity.span, entity.description.capacity_ml));
    }
    (scene, spans)
}

/// The least that keeps the longest step short. Any more, and things would cool as they are carried.
fn time_scale(
    draft: &mut Draft,
    scene: &Scene,
    procedure: &Procedure,
    catalogue: &Catalogue,
) -> f64 {
    let mut bench = Bench::new(scene, catalogue, 1.0);
    let lengths = procedure.steps.iter().map(|step| {
        // Its faults are found later.
        let _ = bench.play(&step.operation, Span::default());
        (step.line, bench.seconds)
    });
    let Some((line, longest)) = lengths.max_by(|a, b| a.1.total_cmp(&b.1)) else { return 1.0 };
    let doubled = std::iter::successors(Some(120.0), |scale| Some(scale * 2.0)).take(12);
    let enough = |scale: &f64| longest / scale <= LONGEST_ROBOT_S;
    let scale = TIME_SCALES.iter().copied().chain(doubled).find(enough).unwrap_or(1.0);
    if scale > 1.0 {
        let message = format!(
            "Lab time runs {scale} times as fast as the robot's, to keep long steps short."
        );
        draft.assume_at(line, message);
    }
    scale
}

/// With a capital and a full stop.
fn sentence(words: &str) -> String {
    let mut letters = words.trim_end_matches('.').chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).chain(['.']).collect()
}

/// To three significant figures, so that the scene's file reads well.
fn tidy(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}
