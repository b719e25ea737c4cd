//! Adding to what a vessel holds, until it has a strength.

use super::figures::{Size, volume};
use super::item::Item;
use super::plan::{Origin, Portion, free_vessels, held_ml, named, say};
use super::request::{Request, Verb};
use super::solution::{Solute, aimed, no_volume};
use crate::diagnostic::Outcome;
use crate::ground::{Draft, Id, Want};
use crate::text::Token;

/// "Add NaCl to a final concentration of 150 mM". `rest` is what is left of the sentence.
pub(super) fn add(draft: &mut Draft, request: &Request, rest: &[Token]) -> Outcome {
    let items = aimed(draft, request).into_iter();
    let solute = |own: Item| match &request.dilution {
        Some(dilution) if own.dose.is_none() && own.target.is_none() => {
            Ok(Solute::diluted(own, dilution))
        }
        _ => Solute::new(draft, own),
    };
    let solutes = items.map(solute).collect::<Outcome<Vec<_>>>()?;
    let share: f64 = solutes.iter().map(Solute::share).sum();
    let given: f64 = request.items.iter().filter_map(Item::ml).sum();
    let ids = receivers(draft, request)?;
    for &id in &ids {
        draft.span = request.span;
        let held = held_ml(draft, id);
        let level = request
            .volume
            .or(draft.recipe.later_level(rest).filter(|ml| held.is_none_or(|held| *ml > held)));
        let ml = match (level, held) {
            (Some(ml), _) => ml,
            (None, Some(held)) if held > 0.0 && share < 1.0 => {
                (held + given + draft.recipe.later_additions()) / (1.0 - share)
            }
            _ => return Err(no_volume(request.span)),
        };
        for own in request.items.iter().filter(|own| own.is_water() && own.dose.is_some()) {
            Solute { item: own.clone(), need: None, vessel: None }
                .portion(draft, ml)
                .add(draft, id)?;
        }
        for own in &solutes {
            own.portion(draft, ml).add(draft, id)?;
        }
        let is_short = request.volume.is_some()
            && draft.recipe.later_level(rest).is_none()
            && held_ml(draft, id).is_some_and(|held| held < 0.98 * ml);
        if is_short {
            let solvent = request
                .solvent
                .iter()
                .chain(request.items.iter().filter(|own| own.is_water()))
                .find(|own| !own.is_nameless());
            say(
                draft,
                &format!(
                    "Make it up to {} with {}",
                    volume(ml),
                    solvent.map_or("water".into(), Item::words)
                ),
                request.span,
            );
        }
    }
    draft.group(&ids);
    draft.recipe.measured.extend(solutes.into_iter().map(|own| own.item));
    Ok(())
}

/// The vessel that is added to, with any stated solvent put in it first.
fn receivers(draft: &mut Draft, request: &Request) -> Outcome<Vec<Id>> {
    let host = request.solvent.as_ref();
    if let Some(host) = host.filter(|own| {
        own.dose.is_some()
            && !(own.is_definite && !draft.vessels_in_use().is_empty() && is_held(draft, own))
    }) {
        let ids = free_vessels(draft, request.vessel.as_ref())?;
        let portion = Portion {
            size: host.size().unwrap_or(Size::Ml(0.0)),
            from: Origin::Named(named(host)),
            span: host.span,
        };
        return ids.iter().try_for_each(|id| portion.add(draft, *id)).map(|()| ids);
    }
    match &request.vessel {
        Some(thing) => draft.vessels(thing, Want { supplied: true, ..Want::default() }),
        None if draft.vessels_in_use().is_empty() || draft.recipe.is_yet_to_begin(draft) => {
            free_vessels(draft, None)
        }
        None => Ok(draft.vessels_in_use()),
    }
}

/// Whether "the 500 mL of broth" is all that the vessel in use holds.
fn is_held(draft: &Draft, host: &Item) -> bool {
    let held = draft.vessels_in_use().first().and_then(|id| held_ml(draft, *id));
    held.zip(host.ml()).is_some_and(|(held, ml)| (held - ml).abs() <= 0.05 * ml)
}

/// "Supplement the broth with 2 mM X" as "add X to the broth to 2 mM".
pub(super) fn supplement(request: &Request) -> Option<Request> {
    let aimed = |own: &Item| match (&own.dose, &own.target, &request.target) {
        (None, None, None) => Item { target: own.strength.clone(), strength: None, ..own.clone() },
        _ => own.clone(),
    };
    let items: Vec<_> = request.contents.iter().map(aimed).collect();
    let is_calculated = items
        .iter()
        .any(|own| own.dose.is_none() && (own.target.is_some() || request.target.is_some()));
    let solvent = request.items.first().cloned();
    is_calculated.then(|| Request {
        verb: Verb::Add,
        items,
        solvent,
        contents: Vec::new(),
        ..request.clone()
    })
}
