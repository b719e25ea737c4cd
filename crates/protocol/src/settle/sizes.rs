//! Picks a size for each vessel, and an amount for whatever the text leaves open.

use std::sync::Arc;

use labwright_world::catalogue::Closure;
use labwright_world::{Catalogue, Model};

use super::forecast::{self, Forecast, Load};
use super::{Item, OPEN_FILL, decanting, heavy, tidy};
use crate::diagnostic::Code;
use crate::grammar::Size;
use crate::grammar::lexicon::{Class, WELL};
use crate::ground::{Act, Draft, Entity, Id, Source};
use crate::ledger::{OVER_NOMINAL, capacity_ml};
use crate::wording::number;

/// Nominal sizes in millilitres.
struct Sizes {
    kind: &'static str,
    /// With no word of its size: when it only starts with something, and when it is poured into.
    plain: [f64; 2],
    /// Small, medium and large: the usual size, and the least that still deserves the word.
    classes: [[f64; 2]; 3],
}

const SIZES: &[Sizes] = &[
    Sizes {
        kind: "beaker",
        plain: [100.0, 50.0],
        classes: [[100.0, 50.0], [250.0, 150.0], [600.0, 400.0]],
    },
    Sizes {
        kind: "conical flask",
        plain: [100.0, 100.0],
        classes: [[100.0, 100.0], [250.0, 250.0], [500.0, 500.0]],
    },
    Sizes {
        kind: "graduated cylinder",
        plain: [50.0, 100.0],
        classes: [[50.0, 50.0], [100.0, 100.0], [250.0, 250.0]],
    },
    Sizes {
        kind: "test tube",
        plain: [25.0, 50.0],
        classes: [[25.0, 25.0], [25.0, 25.0], [50.0, 50.0]],
    },
    Sizes {
        kind: "bottle",
        plain: [125.0, 125.0],
        classes: [[60.0, 60.0], [125.0, 125.0], [500.0, 250.0]],
    },
    Sizes {
        kind: "jar",
        plain: [60.0, 60.0],
        classes: [[60.0, 60.0], [125.0, 125.0], [250.0, 250.0]],
    },
    Sizes {
        kind: "petri dish",
        plain: [25.0, 25.0],
        classes: [[25.0, 25.0], [25.0, 25.0], [90.0, 90.0]],
    },
    Sizes::usually("microtube", [1.5, 1.5, 2.0]),
    Sizes::usually("centrifuge tube", [15.0, 15.0, 50.0]),
    Sizes::usually("vial", [4.0, 20.0, 40.0]),
    Sizes::usually("volumetric flask", [25.0, 100.0, 500.0]),
    Sizes::usually("burette", [50.0, 50.0, 100.0]),
    Sizes::usually("wash bottle", [250.0, 250.0, 500.0]),
    Sizes::usually("cuvette", [4.0; 3]),
    Sizes::usually("weigh boat", [20.0; 3]),
    Sizes::usually("well", [3.0; 3]),
];

impl Sizes {
    /// For a kind that is of the medium size unless it is said not to be.
    const fn usually(kind: &'static str, [small, medium, large]: [f64; 3]) -> Self {
        Self { kind, plain: [medium; 2], classes: [[small; 2], [medium; 2], [large; 2]] }
    }
}
/// Of the nominal size, for an amount that the text leaves open.
const USUAL_SHARE: f64 = 0.38;
/// A rod needs this depth of liquid to stir it well, in metres.
const STIRRING_DEPTH: f64 = 0.01;
const MOST_SPILLED_G: f64 = 16.0;

fn kind_of(entity: &Entity) -> Option<&'static str> {
    if let Class::Vessel(kind) = entity.noun.class { Some(kind) } else { None }
}

fn is_volumetric(entity: &Entity) -> bool {
    kind_of(entity) == Some("volumetric flask")
}

pub(super) fn nominal(model: &Model) -> f64 {
    model.nominal_ml().unwrap_or(0.0)
}

/// The usual size for it, and the least.
fn usual_ml(entity: &Entity, load: &Load) -> [f64; 2] {
    let sizes = SIZES.iter().find(|own| Some(own.kind) == kind_of(entity)).unwrap_or(&SIZES[0]);
    let plain = match (
        load.is_poured_into || load.stirred_ml.is_some(),
        load.peak_ml > 0.0 && load.fed_by.is_empty(),
    ) {
        (false, true) => sizes.plain[0].min(sizes.plain[1]),
        (false, false) => sizes.plain[0],
        (true, true) => sizes.plain[1],
        (true, false) => sizes.plain[0].max(sizes.plain[1]),
    };
    match (entity.description.capacity_ml, entity.description.size) {
        (Some(ml), _) => [ml, ml],
        (None, Some(size)) => sizes.classes[size as usize],
        (None, None) => [plain, sizes.plain[1]],
    }
}

/// An item for each entity, with a model and contents for each vessel.
pub(super) fn fit_vessels(draft: &mut Draft, catalogue: &Catalogue) -> (Vec<Item>, Forecast) {
    let count = draft.entities.len();
    let mut items = vec![Item::default(); count];
    let mut scales = vec![1.0; count];
    let blank = forecast::play(draft, &items).loads;
    let fill_all = |draft: &Draft, items: &mut [Item], loads: &[Load], scales: &[f64]| {
        for (id, item) in items.iter_mut().enumerate() {
            let load = Load { drawn_grams: loads[id].drawn_grams, ..blank[id].clone() };
            fill(draft, id, item, &load, scales[id]);
        }
    };
    // What is drawn from a vessel shows only once it holds something.
    fill_all(draft, &mut items, &blank, &scales);
    let first = forecast::play(draft, &items);
    if super::titrants::move_one_to_a_burette(draft, &first) {
        return fit_vessels(draft, catalogue);
    }
    let first = first.loads;
    super::kinds::choose(draft, &first, catalogue);
    // Open amounts shrink until all that they flow into has room.
    for _ in 0..10 {
        fill_all(draft, &mut items, &first, &scales);
        let loads = forecast::play(draft, &items).loads;
        choose_models(draft, &mut items, &loads, catalogue);
        let is_cramped = |id: &Id| {
            let entity = &draft.entities[*id];
            let size = items[*id].model.as_deref().map_or(f64::MAX, nominal);
            let is_sized =
                entity.description.size.is_some() || entity.description.capacity_ml.is_some();
            loads[*id].comfortable_ml
                > if is_sized { size.min(usual_ml(entity, &loads[*id])[0]) } else { size }
        };
        let mut feeders: Vec<Id> =
            (0..count).filter(is_cramped).flat_map(|id| loads[id].fed_by.clone()).collect();
        feeders.sort_unstable();
        feeders.dedup();
        if feeders.is_empty() {
            break;
        }
        feeders.into_iter().for_each(|id| scales[id] *= 0.8);
    }
    let forecast = forecast::play(draft, &items);
    if heavy::start_at_journeys_end(draft, &items, catalogue)
        || decanting::avoid_one(draft, &items, &forecast, catalogue)
        || heavy::keep_in_place(draft, &items, catalogue)
    {
        return fit_vessels(draft, catalogue);
    }
    (0..count).for_each(|id| explain(draft, id, &items[id]));
    (items, forecast)
}

/// Gives the item its contents. An open amount is `scale` times what is usual.
fn fill(draft: &Draft, id: Id, item: &mut Item, load: &Load, scale: f64) {
    const SPARE: f64 = 1.5;
    const LEAST_G: f64 = 2.5;
    const SPILL_ML: f64 = 5.0;
    const FULL: f64 = 0.85;
    let entity = &draft.entities[id];
    let open = entity.initial.iter().filter(|own| own.grams.is_none()).count() as f64;
    let is_wet = entity.initial.iter().any(|own| !draft.substances[own.substance].is_powder());
    let alone = Load { is_poured_into: false, stirred_ml: load.stirred_ml, ..Load::default() };
    let room_ml = usual_ml(entity, &alone)[0].min(if load.is_carried { 400.0 } else { 600.0 });
    let grams = |own: &crate::ground::Initial| {
        let substance = &draft.substances[own.substance];
        // A powder that is to meet a liquid is kept to what could dissolve.
        let meets_liquid = is_wet
            || load.is_poured_into
            || draft.steps.iter().any(|step| matches!(step.act, Act::Agitate { .. }));
        let share =
            if substance.is_powder() && meets_liquid { USUAL_SHARE / 8.0 } else { USUAL_SHARE };
        let is_scooped = draft.steps.iter().any(|step| matches!(&step.act, Act::Transfer(own) if own.from == Source::Vessel(id) && own.tool.is_some() && substance.is_powder()));
        let share = if is_scooped { 0.55 } else { share };
        let usual = room_ml * share * scale / open * substance.reagent.poured_grams_per_ml();
        let grams_of = |ml: f64| ml * substance.reagent.poured_grams_per_ml();
        own.grams.unwrap_or_else(|| match entity.noun.class {
            Class::Spill => tidy(grams_of(SPILL_ML)),
            // It starts nearly full, and is of the smaller size if that holds enough.
            Class::Vessel("burette") => {
                let is_enough =
                    |ml: &f64| grams_of(ml * FULL * OPEN_FILL[0]) >= 1.1 * load.drawn_grams;
                let size = entity.description.capacity_ml.or([50.0].into_iter().find(is_enough));
                tidy(grams_of(FULL * size.unwrap_or(100.0)))
            }
            _ => tidy(usual.max(load.drawn_grams * SPARE / open).max(LEAST_G.min(room_ml / 4.0))),
        })
    };
    item.contents = entity.initial.iter().map(|own| (own.substance, grams(own))).collect();
    // A stated amount stays exact, even beside an open one.
    item.fill = (open > 0.0 && open == entity.initial.len() as f64).then_some(OPEN_FILL);
}

fn choose_models(draft: &Draft, items: &mut [Item], loads: &[Load], catalogue: &Catalogue) {
    // The large first, so that the smaller can be kept smaller.
    for size in [Some(Size::Large), Some(Size::Medium), Some(Size::Small), None] {
        for (id, entity) in
            draft.entities.iter().enumerate().filter(|(_, own)| own.description.size == size)
        {
            let is_idle = entity.implied
                && entity.initial.is_empty()
                && !draft.steps.iter().any(|step| step.act.involves(id));
            // A well's size is that of its plate.
            let Some(kind) = kind_of(entity).filter(|_| !is_idle && entity.noun != WELL) else {
                continue;
            };
            let larger = draft.entities.iter().zip(&*items).filter(|(other, _)| {
                size.is_some() && other.description.size > size && kind_of(other) == Some(kind)
            });
            let below_ml = larger
                .filter_map(|(_, item)| item.model.as_deref().map(nominal))
                .fold(f64::MAX, f64::min);
            let said_ml = entity.description.capacity_ml.or(entity.mark_ml);
            let is_offered = |model: &Model| !model.uncommon || said_ml == model.nominal_ml();
            let mut models: Vec<_> = catalogue
                .models()
                .filter(|model| model.kind == kind && is_offered(model))
                .collect();
            let suits = |model: &&Arc<Model>| {
                let has_cap = !loads[id].is_inverted || model.closure == Some(Closure::Cap);
                let has_room = capacity_ml(model) >= loads[id].peak_ml;
                has_cap
                    && has_room
                    && loads[id]
                        .places
                        .iter()
                        .all(|place| fits(model, &draft.entities[*place], catalogue))
            };
            if entity.description.capacity_ml.is_none() && models.iter().any(suits) {
                models.retain(suits);
            }
            items[id].model = choose(entity, &loads[id], &models, below_ml).cloned();
        }
    }
    // The person swaps like for like.
    for (new, entity) in draft.entities.iter().enumerate() {
        let Some(old) = entity.replaces else { continue };
        let both = [old, new].into_iter().filter_map(|id| items[id].model.clone());
        let larger = both.max_by(|a, b| nominal(a).total_cmp(&nominal(b)));
        (items[old].model, items[new].model) = (larger.clone(), larger);
    }
}

/// Whether some size of the holder takes it.
pub(super) fn fits(model: &Model, holder: &Entity, catalogue: &Catalogue) -> bool {
    if holder.noun.class == Class::Balance {
        let full_g = 1000.0 * model.mass_kg + OVER_NOMINAL * nominal(model);
        let bears =
            |own: &Arc<Model>| own.weighs_up_to_g >= Some(full_g) && own.has_room_for(model);
        return catalogue.models().any(bears);
    }
    let (Class::Station(kind) | Class::Vessel(kind @ "burette")) = holder.noun.class else {
        return true;
    };
    let takes = |own: &Model| {
        if own.dispenses.is_some() { own.takes_under(model) } else { own.has_room_for(model) }
    };
    catalogue.models().any(|own| own.kind == kind && takes(own))
}

/// `models` are of one kind, smallest first.
fn choose<'a>(
    entity: &Entity,
    load: &Load,
    models: &[&'a Arc<Model>],
    below_ml: f64,
) -> Option<&'a Arc<Model>> {
    if let Some(ml) = entity.description.capacity_ml.or(entity.mark_ml) {
        let mut large_enough = models.iter().filter(|model| nominal(model) >= ml);
        // A real one of that size takes a little more than it says, which a slim model may not.
        let most_ml = if is_volumetric(entity) { ml } else { load.peak_ml.min(OVER_NOMINAL * ml) };
        let roomy = large_enough.clone().find(|model| capacity_ml(model) >= most_ml);
        return roomy.or(large_enough.next()).or(models.last()).copied();
    }
    // Each wish narrows the choice, unless it would leave none.
    let mut left = models.to_vec();
    let mut wish = |test: &dyn Fn(&Model) -> bool, or_largest: bool| {
        if left.iter().any(|model| test(model)) {
            left.retain(|model| test(model));
        } else if or_largest {
            left.drain(..left.len().saturating_sub(1));
        }
    };
    let [usual, least] = usual_ml(entity, load);
    let is_deep = |model: &Model| {
        let depth =
            |ml| model.cavity.as_ref().map_or(0.0, |cavity| cavity.level(ml) - cavity.floor());
        load.stirred_ml.is_none_or(|ml| depth(ml * OPEN_FILL[0]) >= STIRRING_DEPTH)
    };
    wish(&|model| capacity_ml(model) >= load.peak_ml, true);
    wish(&|model| !load.is_carried || model.can_be_carried(), false);
    wish(&|model| nominal(model) < below_ml, false);
    wish(&|model| nominal(model) * 1.01 >= load.comfortable_ml, true);
    wish(&|model| nominal(model) >= least.min(usual), true);
    let smallest = left.first().copied();
    let deep: Vec<_> = left.into_iter().filter(|model| is_deep(model)).collect();
    deep.iter().find(|model| nominal(model) >= usual).or(deep.last()).copied().or(smallest)
}

fn explain(draft: &mut Draft, id: Id, item: &Item) {
    let (entity, name) = (draft.entities[id].clone(), draft.name(id));
    let grams: f64 = item.contents.iter().map(|own| own.1).sum();
    if entity.noun.class == Class::Spill && grams > MOST_SPILLED_G {
        let hint = format!("a cloth soaks up {MOST_SPILLED_G} g at most");
        draft.faults.push(entity.span.fault(Code::Overflow, "this is too much to wipe up", hint));
    }
    let Some(model) = &item.model else { return };
    let (line, size) = (entity.span.line, format!("{} mL {}", number(nominal(model)), model.kind));
    if let Some(ml) = entity.mark_ml.filter(|ml| is_volumetric(&entity) && *ml != nominal(model)) {
        let message = format!("the {name} has no mark at {} mL", number(ml));
        let hint =
            "a volumetric flask has one, at its size; use a graduated cylinder, or `--scale`";
        return draft.faults.push(entity.span.fault(Code::BeyondBench, message, hint));
    }
    match entity.description.capacity_ml {
        Some(ml) if ml == nominal(model) => {}
        Some(ml) if ml > nominal(model) || ml <= 0.0 => {
            let message = format!("there is no {} of {} mL", model.kind, number(ml));
            draft.faults.push(entity.span.fault(
                Code::BeyondBench,
                message,
                format!("the largest is the {size}; `--scale` makes a smaller batch"),
            ));
        }
        Some(ml) => draft.assume_at(
            line,
            format!("No {} mL size here suits, so the {name} is a {size}.", number(ml)),
        ),
        None if entity.implied => draft
            .assume_at(line, format!("No vessel is named, so a {size} is supplied: the {name}.")),
        None => draft.assume_at(line, format!("The {name} is a {size}.")),
    }
    for (initial, (substance, grams)) in
        entity.initial.iter().zip(&item.contents).filter(|(own, _)| own.grams.is_none())
    {
        let substance = &draft.substances[*substance];
        let amount = match substance.is_powder() {
            true => format!("{} g", number(*grams)),
            false => format!("{} mL", number(tidy(grams / substance.reagent.grams_per_ml))),
        };
        let unsaid = if entity.presumed && initial.grams.is_none() {
            ", as the text does not say what it holds"
        } else {
            ""
        };
        draft.assume_at(
            line,
            format!("The {name} starts with about {amount} of {}{unsaid}.", substance.reagent.name),
        );
    }
}
