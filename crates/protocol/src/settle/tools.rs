//! Chooses a pipette or a dropper for each dose that is not poured, and as few of them as will do.

use std::sync::Arc;

use labwright_world::{Catalogue, EndPoint, Model};

use super::Item;
use super::forecast::Forecast;
use super::titrants::MOST_DRIPPED_ML;
use crate::Amount;
use crate::grammar::lexicon::{Class, DROPPER, GLASS_PIPETTE, MICROPIPETTE, Noun, PIPETTE};
use crate::ground::{Act, Agitation, Draft, Id, Measure, Source, Transfer, Way};
use crate::ledger::out_of_reach_ml;
use crate::validate::LEAST_POURED_ML;

/// Less than this is pipetted, unless the text says to pour it.
const LEAST_WELL_POURED_ML: f64 = 2.0;
/// An end point that needs no more than this is not neared by pouring.
const MOST_PIPETTED_ML: f64 = 10.0;
/// No stream is poured into a vessel of this size or less, and no dose out of one.
const NARROW_ML: f64 = 4.0;
/// A pipette that is on the bench anyway is used if it needs no more fillings than this.
const MOST_FILLINGS: f64 = 3.0;

/// One step that needs a drawing tool.
struct Need {
    step: usize,
    ml: f64,
    named: Option<Id>,
    drips: bool,
    /// What is drawn from.
    source: Source,
    /// It only mixes, so the volume need not be exact.
    mixes: bool,
}

pub(super) fn choose(
    draft: &mut Draft,
    items: &mut Vec<Item>,
    forecast: &Forecast,
    catalogue: &Catalogue,
) {
    let mut needs: Vec<_> =
        (0..draft.steps.len()).filter_map(|at| need(draft, items, forecast, at)).collect();
    // The largest dose first, as its pipette may do for smaller ones too.
    let size = |need: &Need| if need.drips { 0.0 } else { need.ml };
    needs.sort_by(|a, b| a.mixes.cmp(&b.mixes).then(size(b).total_cmp(&size(a))));
    let mut chosen: Vec<(Id, Source)> = Vec::new();
    for need in &needs {
        let noun = noun_for(draft, need, items, catalogue);
        let of_kind = |model: &Model| model.kind == kind(noun);
        let in_use = chosen.iter().filter(|(id, source)| {
            let Some(model) = &items[*id].model else { return false };
            // Only a tip can be changed, so a tool without one keeps to one liquid.
            let is_clean = model.takes_tips() || *source == need.source || need.named.is_some();
            let is_allowed = of_kind(model)
                || (need.named.is_none() && !need.drips && (need.mixes || model.takes_tips()));
            is_allowed && is_clean && suits(model, need, items)
        });
        let just_used = draft.steps[..need.step].iter().rev().find_map(|step| step.act.carried());
        let in_use: Vec<Id> = in_use.map(|(id, _)| *id).collect();
        let preferred = need.named.into_iter().chain(just_used).find(|id| in_use.contains(id));
        let id = preferred.or(in_use.first().copied()).unwrap_or_else(|| {
            draft.span = draft.steps[need.step].span;
            let unused = need.named.filter(|id| items[*id].model.is_none());
            let id = unused.unwrap_or_else(|| draft.supply(noun));
            items.resize(draft.entities.len(), Item::default());
            let models: Vec<_> = catalogue.models().filter(|model| of_kind(model)).collect();
            items[id].model = best(&models, need, &needs, items).cloned();
            if draft.entities[id].implied {
                draft.assume(format!("A {} is supplied: the {}.", noun.name, draft.name(id)));
            }
            id
        });
        chosen.push((id, need.source));
        match &mut draft.steps[need.step].act {
            Act::Transfer(transfer) => transfer.tool = Some(id),
            Act::Agitate { motion, .. } => *motion = Agitation::Pipette(Some(id)),
            _ => {}
        }
    }
}

fn kind(noun: &Noun) -> &'static str {
    if let Class::Tool(kind) = noun.class { kind } else { "" }
}

fn need(draft: &Draft, items: &[Item], forecast: &Forecast, step: usize) -> Option<Need> {
    let result = forecast.results[step];
    let (from, to, amount, way, named, ml) = match draft.steps[step].act {
        Act::Agitate { vessel, motion: Agitation::Pipette(named), .. } => {
            let source = Source::Vessel(vessel);
            return Some(Need {
                step,
                ml: result.ml / 2.0,
                named,
                drips: false,
                source,
                mixes: true,
            });
        }
        Act::Transfer(Transfer {
            from,
            to,
            measure: Measure::Amount(amount),
            way,
            tool,
            ml,
            ..
        }) => (from, to, amount, way, tool, ml),
        _ => return None,
    };
    let model = |id: Id| items[id].model.as_deref();
    let is_narrow = |id: Id| {
        let size = model(id).and_then(Model::nominal_ml).unwrap_or(f64::MAX);
        let is_necked = draft.entities[id].noun.class == Class::Vessel("volumetric flask");
        size <= if is_necked { MOST_PIPETTED_ML } else { NARROW_ML }
            || model(id).is_some_and(|own| own.fixed)
    };
    let source = from.vessel().and_then(model);
    let has_end = matches!(amount, Amount::Until(_));
    // A pH has some latitude, which a pour can hit.
    let is_ph = matches!(amount, Amount::Until(EndPoint::Ph(_)));
    let most_pipetted_ml = if is_ph { MOST_DRIPPED_ML } else { MOST_PIPETTED_ML };
    let is_drawn = match way {
        Way::Drawn | Way::Drops => true,
        Way::Tap | Way::Person => false,
        _ if result.is_powder || source.is_some_and(|own| own.dispenses.is_some()) => false,
        _ if amount == Amount::All => {
            source.is_some_and(|own| own.fixed) || (is_narrow(to) && way != Way::Poured)
        }
        _ if is_narrow(to) || from.vessel().is_some_and(is_narrow) => true,
        Way::Poured => ml < 0.8 * LEAST_POURED_ML,
        Way::Any => ml < LEAST_WELL_POURED_ML * 0.999 || (has_end && ml <= most_pipetted_ml),
    };
    let drips = way == Way::Drops || (has_end && named.is_none() && ml <= MOST_DRIPPED_ML);
    is_drawn.then_some(Need { step, ml, named, drips, source: from, mixes: false })
}

fn noun_for(draft: &Draft, need: &Need, items: &[Item], catalogue: &Catalogue) -> &'static Noun {
    let can =
        |noun| catalogue.models().any(|own| own.kind == kind(noun) && suits(own, need, items));
    match need.named.map(|id| draft.entities[id].noun) {
        Some(noun) if noun != PIPETTE => noun,
        _ if need.drips => DROPPER,
        Some(_) if need.ml > 1.0 => GLASS_PIPETTE,
        None if need.ml > 5.0 => GLASS_PIPETTE,
        // The glass one is the longer.
        _ if !can(MICROPIPETTE) && can(GLASS_PIPETTE) => GLASS_PIPETTE,
        _ => MICROPIPETTE,
    }
}

fn range(model: &Model) -> [f64; 2] {
    model.draws.as_ref().map_or([f64::MAX; 2], |draws| draws.ml)
}

fn reaches(model: &Model, need: &Need, items: &[Item]) -> bool {
    let vessel = need.source.vessel().and_then(|id| items[id].model.as_ref());
    vessel
        .and_then(|own| own.cavity.as_ref())
        .is_none_or(|cavity| out_of_reach_ml(model, cavity) <= 0.1 * cavity.brim_ml())
}

fn suits(model: &Model, need: &Need, items: &[Item]) -> bool {
    let [least, most] = range(model);
    let is_only = model.draws.as_ref().is_some_and(|draws| draws.tip.is_none());
    least <= need.ml * 1.001
        && (is_only || need.ml <= MOST_FILLINGS * most)
        && reaches(model, need, items)
}

/// The smallest that does it in one filling, or in two if another dose wants that size anyway.
fn best<'a>(
    models: &[&'a Arc<Model>],
    need: &Need,
    all: &[Need],
    items: &[Item],
) -> Option<&'a Arc<Model>> {
    let mut able: Vec<_> =
        models.iter().copied().filter(|own| range(own)[0] <= need.ml * 1.001).collect();
    let is_usual = |own: &&Arc<Model>| !own.uncommon;
    if able.iter().any(|own| is_usual(own) && need.ml <= MOST_FILLINGS * range(own)[1]) {
        able.retain(is_usual);
    }
    if able.iter().any(|own| reaches(own, need, items)) {
        able.retain(|own| reaches(own, need, items));
    }
    let is_wanted = |model: &Model| {
        let [least, most] = range(model);
        all.iter().any(|other| {
            !other.drips && !other.mixes && other.ml >= least && other.ml <= most / 2.0
        })
    };
    let does_it = |model: &&&Arc<Model>| {
        need.ml <= range(model)[1] * if is_wanted(model) { 2.001 } else { 1.06 }
    };
    able.iter().find(does_it).or(able.last()).or(models.first()).copied()
}

/// Changes a tip where the text says to, and wherever it would carry something into a source.
pub(super) fn change_tips(draft: &mut Draft, items: &[Item]) {
    let mut holds: Vec<Vec<usize>> =
        items.iter().map(|own| own.contents.iter().map(|own| own.0).collect()).collect();
    // For each pipette that has been used, the substances on its tip.
    let mut on_tip: Vec<Option<Vec<usize>>> = vec![None; items.len()];
    let mut asked = None;
    for step in std::mem::take(&mut draft.steps) {
        let (source, receiver) = match step.act {
            Act::FreshTip => {
                asked = Some(step.span);
                continue;
            }
            Act::Transfer(Transfer { from, to, .. }) => (from.vessel(), Some(to)),
            Act::Agitate { vessel, .. } => (Some(vessel), None),
            _ => (None, None),
        };
        let drawn = source.map(|id| holds[id].clone()).unwrap_or_default();
        let takes_tips = |id: &Id| items[*id].model.as_ref().is_some_and(|own| own.takes_tips());
        if let Some(pipette) = step.act.carried().filter(takes_tips).filter(|_| source.is_some()) {
            let (asked, was) = (asked.take(), on_tip[pipette].replace(drawn.clone()));
            let is_foul =
                was.as_ref().is_some_and(|was| was.iter().any(|own| !drawn.contains(own)));
            if is_foul && asked.is_none() {
                draft.assume_at(
                    step.span.line,
                    "The tip is changed first, so that it carries nothing over.".into(),
                );
            }
            if is_foul || (asked.is_some() && was.is_some()) {
                let span = asked.filter(|own| own.line == step.span.line).unwrap_or(step.span);
                draft.steps.push(crate::ground::DraftStep { span, act: Act::ChangeTip(pipette) });
            }
        }
        if let Some(receiver) = receiver {
            holds[receiver].extend(drawn);
            holds[receiver].sort_unstable();
            holds[receiver].dedup();
        }
        draft.steps.push(step);
    }
}
