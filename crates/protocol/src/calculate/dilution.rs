//! Dilutions: of a measured amount, to a stated volume, where they stand, and in series.

use super::figures::{Size, figure, volume};
use super::item::{Item, item};
use super::need::need;
use super::plan::{Fill, Origin, Plan, Portion, held_ml, named, say};
use super::request::Request;
use super::solution::{Solute, aimed, make, no_volume};
use super::terms::Stated;
use crate::diagnostic::{Code, Outcome};
use crate::grammar::{Cursor, Description, lexicon};
use crate::ground::{Draft, Id, Want};
use crate::text::spoken;

const MOST_DILUTIONS: usize = 24;

/// What the vessel holds, each with its mass or its volume.
fn contents(draft: &Draft, id: Id) -> Vec<(Item, Size)> {
    let mixture = draft.forecast(id);
    let named = mixture.portions().iter().filter_map(|portion| {
        let own = item(&mut Cursor::new(&spoken(&portion.reagent.name, draft.span)))?;
        Some((own, portion.ml().map_or(Size::Grams(portion.grams), Size::Ml)))
    });
    named.collect()
}

/// The vessel in use, if the words stand for what it holds.
pub(super) fn holder(draft: &Draft, item: Option<&Item>) -> Option<Id> {
    let &[id] = &draft.vessels_in_use()[..] else { return None };
    let Some(item) = item else { return Some(id) };
    let is_there = |(own, _): &(Item, Size)| {
        let strengths = own.strength.as_ref().zip(item.strength.as_ref());
        (own.is_akin(item) || item.is_nameless())
            && strengths.is_none_or(|(own, said)| own.value == said.value)
    };
    let is_generic = (item.is_nameless() && item.strength.is_none())
        || (item.says("sample") && item.name.len() == 1);
    let is_meant = item.is_definite && (is_generic || contents(draft, id).iter().any(is_there));
    (is_meant || (item.name.is_empty() && item.strength.is_none())).then_some(id)
}

/// The volume at which what the vessel holds has this strength.
fn volume_at(draft: &Draft, id: Id, said: Option<&Item>, target: &Stated) -> Outcome<f64> {
    let mut held = contents(draft, id);
    held.retain(|(own, _)| !own.is_water());
    if let Some(said) = said.filter(|said| held.iter().any(|(own, _)| own.is_akin(said))) {
        held.retain(|(own, _)| own.is_akin(said));
    }
    if let Some(stock) = said.filter(|own| own.strength.is_some()).zip(held_ml(draft, id)) {
        return Ok(stock.1 / need(draft, stock.0, target)?.per_ml.value());
    }
    let [(own, size)] = &held[..] else {
        let message =
            format!("cannot tell what in the {} is to be {}", draft.name(id), target.words);
        return Err(draft.span.fault(Code::UnclearReference, message, "give the final volume"));
    };
    let need = need(draft, own, target)?;
    let is_alike = std::mem::discriminant(size) == std::mem::discriminant(&need.per_ml);
    is_alike.then(|| size.value() / need.per_ml.value()).ok_or_else(|| no_volume(draft.span))
}

pub(super) fn dilute(draft: &mut Draft, request: &Request) -> Outcome {
    let mut request = request.clone();
    request.solvent = request.solvent.or(request.items.iter().find(|own| own.is_water()).cloned());
    if request.items.iter().all(Item::is_water) {
        request.items = std::mem::take(&mut request.stocks);
    }
    let is_unnamed = request.items.is_empty();
    if is_unnamed {
        request.items.push(Item { is_definite: true, span: request.span, ..Item::default() });
    }
    let [item] = &aimed(draft, &request)[..] else {
        return super::solution::dissolve(draft, &request);
    };
    let vessel = holder(draft, Some(&request.items[0]).filter(|_| !is_unnamed));
    if request.is_serial {
        return series(draft, &request, item, vessel);
    }
    let has_solvent = request.solvent.as_ref().is_some_and(|own| own.dose.is_some());
    let is_sized = request.volume.is_some() || item.dose.is_some() || has_solvent;
    let factor = |draft: &Draft, id: Id, held: f64| match (&request.dilution, &item.target) {
        (Some(dilution), _) => Ok(held * dilution.factor),
        (None, Some(target)) => volume_at(draft, id, Some(item), target),
        (None, None) => Err(no_volume(request.span)),
    };
    let is_store = vessel.is_some_and(|id| !draft.entities[id].initial.is_empty())
        && draft.recipe.batch().is_some();
    if let Some(id) = vessel.filter(|_| !is_sized && !is_store && request.vessel.is_none()) {
        let held = held_ml(draft, id).ok_or_else(|| no_volume(request.span))?;
        let ml = factor(draft, id, held)?;
        if ml <= held {
            let message =
                format!("what the {} holds is no stronger than that already", draft.name(id));
            return Err(request.span.fault(
                Code::CannotReach,
                message,
                "dilute it to a lower strength",
            ));
        }
        let goal = request.dilution.as_ref().map_or_else(
            || item.target.as_ref().map_or(String::new(), |own| own.words.clone()),
            |own| format!("1 part in {} (“{}”)", figure(own.factor), own.words),
        );
        draft.assume(format!(
            "Calculated: for {goal}, what the {} holds is made up to {}.",
            draft.name(id),
            volume(ml)
        ));
        let is_dry = draft.has_undissolved(id);
        let fill =
            if is_dry { Fill::Ml(ml - draft.forecast(id).airless_ml()) } else { Fill::UpTo(ml) };
        Plan {
            span: request.span,
            portions: Vec::new(),
            solvent: request.solvent.clone(),
            fill,
            ph: None,
        }
        .carry_out(draft, id)?;
        if is_dry {
            say(draft, "Mix until dissolved", request.span);
        }
        return Ok(());
    }
    if !is_sized {
        request.volume = draft.recipe.batch();
    }
    let mut solute = match (&request.dilution, &item.target, vessel) {
        (Some(dilution), ..) => Solute::diluted(item.clone(), dilution),
        (None, Some(target), Some(id)) if item.strength.is_none() => {
            let held =
                held_ml(draft, id).filter(|ml| *ml > 0.0).ok_or_else(|| no_volume(request.span))?;
            let factor = volume_at(draft, id, Some(item), target)? / held;
            let words = target.words.clone();
            Solute::diluted(
                item.clone(),
                &super::terms::Dilution { sides: Vec::new(), factor, words },
            )
        }
        (None, Some(target), _) => {
            Solute { need: Some(need(draft, item, target)?), item: item.clone(), vessel }
        }
        (None, None, _) => Solute { need: None, item: item.clone(), vessel },
    };
    solute.vessel = vessel;
    if vessel.is_none() && item.name.is_empty() && item.strength.is_none() {
        return Err(request.span.fault(
            Code::UnclearReference,
            "cannot tell what is to be diluted",
            "name it",
        ));
    }
    make(draft, &request, &[solute], None)
}

/// Each vessel gets the same diluent, and a part of the one before it.
fn series(draft: &mut Draft, request: &Request, stock: &Item, source: Option<Id>) -> Outcome {
    let span = request.span;
    let missing = |what: &str, example: &str| {
        span.fault(
            Code::MissingAmount,
            format!("the series does not say {what}"),
            format!("add it, like `{example}`"),
        )
    };
    let by_end = request
        .last_factor
        .zip(request.dilution.as_ref())
        .map(|(last, step)| (last.ln() / step.factor.ln()).round() as usize);
    let ready = draft.vessels_in_use();
    let mut ids = match (&request.vessel, request.count.or(by_end)) {
        (Some(thing), count) => {
            let count =
                thing.count.or(count.filter(|_| thing.variants.is_empty() && ready.len() < 2));
            draft
                .declare(&crate::grammar::Thing { count, ..thing.clone() })
                .or_else(|_| draft.vessels(thing, Want::default()))?
        }
        (None, _) if ready.len() > 1 => ready,
        (None, Some(count @ 1..=MOST_DILUTIONS)) => {
            let tagged =
                |at: usize| Description { tag: Some(at.to_string()), ..Description::default() };
            (1..=count).map(|at| draft.add(lexicon::TUBE, tagged(at))).collect()
        }
        (None, Some(_)) => {
            return Err(span.fault(
                Code::TooLong,
                format!("a series has {MOST_DILUTIONS} dilutions at most"),
                "make fewer",
            ));
        }
        (None, None) => return Err(missing("how many dilutions there are", "in 5 tubes")),
    };
    // The first may hold what is to be diluted.
    let source = source.or(ids.first().copied().filter(|id| {
        stock.is_definite
            && !draft.entities[*id].is_empty()
            && contents(draft, *id).iter().any(|own| own.0.is_akin(stock))
    }));
    ids.retain(|id| Some(*id) != source);
    let held = ids.first().and_then(|id| held_ml(draft, *id)).filter(|ml| *ml > 0.0);
    let diluent = held.or(request.solvent.as_ref().and_then(Item::ml));
    let carried = request.carried.or(stock.ml());
    let (diluent, carried) =
        match (request.dilution.as_ref().map(|own| own.factor), diluent, carried, request.volume) {
            (_, Some(diluent), Some(carried), _) => (diluent, carried),
            (Some(factor), Some(diluent), None, _) => (diluent, diluent / (factor - 1.0)),
            (Some(factor), None, Some(carried), _) => (carried * (factor - 1.0), carried),
            (Some(factor), None, None, Some(ml)) => (ml - ml / factor, ml / factor),
            (None, ..) => return Err(missing("by how much each is diluted", "1:10")),
            _ => return Err(missing("what volume each has", "with 9 mL of water in each")),
        };
    if source.is_none() && stock.name.is_empty() {
        return Err(missing("what is diluted", "of the dye"));
    }
    draft.span = span;
    draft.assume(format!(
        "Calculated: each of {} dilutions is {} of the one before in {}, or 1 part in {}. Nothing is taken from the last.",
        ids.len(), volume(carried), volume(diluent), figure(1.0 + diluent / carried)
    ));
    if held.is_none() {
        let name = request.solvent.as_ref().map_or("water".into(), named);
        let portion = Portion { size: Size::Ml(diluent), from: Origin::Named(name), span };
        ids.iter().try_for_each(|id| portion.add(draft, *id))?;
    }
    let mut from = source.map_or(Origin::Named(named(stock)), Origin::Vessel);
    for &id in &ids {
        Portion { size: Size::Ml(carried), from, span }.add(draft, id)?;
        draft.work_in(id);
        say(draft, "Mix", span);
        from = Origin::Vessel(id);
    }
    draft.group(&ids);
    Ok(())
}

/// "Dilute 10 mL of it to 100 mL" leaves the rest where it is.
pub(super) fn is_of_a_part(draft: &Draft, request: &Request) -> bool {
    let [item] = &request.items[..] else { return false };
    let is_sized =
        request.volume.is_some() || request.solvent.as_ref().is_some_and(|own| own.dose.is_some());
    let held = || held_ml(draft, holder(draft, Some(item))?);
    is_sized
        && item.is_definite
        && item.ml().is_some_and(|ml| held().is_some_and(|held| ml < 0.99 * held))
}
