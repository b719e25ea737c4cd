//! Bringing a solution to a pH, with an acid or a base that the text may leave open.

use labwright_world::reagent::{Dosed, Phase};
use labwright_world::{DROP_ML, EndPoint, Mixture, Reagent};

use super::motions::{self, Mixing};
use crate::diagnostic::Outcome;
use crate::grammar::lexicon::has;
use crate::grammar::{Dose, Matter, Name, Phrase, Quantity};
use crate::ground::{Draft, Id, Manner};
use crate::wording::number;

/// In moles a litre.
const STRENGTHS: [f64; 6] = [0.01, 0.1, 1.0, 2.0, 5.0, 10.0];
/// The share of the volume that an adjustment should stay under.
const SMALL_SHARE: f64 = 0.03;
/// As closely as a pH is judged.
const NEAR: f64 = 0.1;

/// Whether the phrases leave the choice of titrant to the reader, or name only stocks.
pub(super) fn is_from_stock(draft: &Draft, titrants: &[Phrase], goals: &[Phrase]) -> bool {
    let is_stock = |own: &Phrase| matches!(own, Phrase::Matter(own) if own.within.is_none() && own.name.is_some() && !draft.is_in_a_vessel(own));
    let is_whole = |own: &Phrase| !matches!(own, Phrase::Matter(own) if own.exact().is_some());
    let is_new = |own: &Phrase| matches!(own, Phrase::Thing(own) if !own.holding.is_empty());
    titrants.iter().all(is_stock) && goals.iter().all(|own| is_whole(own) && !is_new(own))
}

pub(super) fn to_ph(
    draft: &mut Draft,
    titrants: Vec<Phrase>,
    goals: &[Phrase],
    ph: f64,
    manner: Manner,
) -> Outcome {
    let mut vessels = if goals.is_empty() { draft.vessels_in_use() } else { Vec::new() };
    for goal in goals {
        vessels.extend(draft.holders(&goal.clone().into_matter(), &[])?);
    }
    super::mix::require_some(draft, &vessels)?;
    let names = titrants.into_iter().filter_map(|own| own.into_matter().name);
    let mut names: Vec<String> = names.flat_map(|own| choices(&own.text)).collect();
    if names.is_empty() {
        names = vec!["HCl".into(), "NaOH".into()];
    }
    vessels.into_iter().try_for_each(|vessel| adjust(draft, vessel, &names, ph, manner))
}

/// "1 M HCl/NaOH" is either, at that strength.
fn choices(name: &str) -> Vec<String> {
    let usual = |name: &str| match name.to_lowercase().as_str() {
        "acid" => "HCl".to_owned(),
        "base" | "alkali" => "NaOH".to_owned(),
        _ => name.replace(" pellets", ""),
    };
    let (strength, last) = name.rsplit_once(' ').unwrap_or(("", name));
    match last.split_once('/').filter(|(one, other)| one.len() > 2 && other.len() > 2) {
        Some((one, other)) => {
            [one, other].map(|own| format!("{strength} {}", usual(own)).trim().into()).into()
        }
        None => vec![usual(name)],
    }
}

fn adjust(draft: &mut Draft, vessel: Id, names: &[String], ph: f64, manner: Manner) -> Outcome {
    let span = draft.span;
    let mut held = draft.forecast(vessel);
    if held.liquid_ml() > 0.0
        && held.undissolved_grams() > 0.01 * held.solids_grams()
        && held.can_all_dissolve()
    {
        draft.assume("It is stirred until all has dissolved, before its pH is adjusted.".into());
        motions::agitate(draft, vessel, &Mixing { dissolved: Some(false), ..Mixing::default() })?;
    }
    held.settle();
    let now = held.ph();
    let chosen = names.iter().find_map(|name| titrant(draft, &held, name, ph));
    let name = match (chosen, now) {
        (_, Some(now)) if (now - ph).abs() <= NEAR => None,
        (Some((name, ml)), _) => Some(name).filter(|_| ml >= DROP_ML / 2.0),
        // Of what is weighed out, the table may have another form than the author had.
        (None, Some(now)) if draft.has_solids(vessel) && !goes_that_way(draft, names, ph > now) => {
            None
        }
        // The validator says why it cannot get there.
        (None, _) => names.first().cloned(),
    };
    let Some(name) = name else {
        let now = now.unwrap_or(ph);
        let opening = if (now - ph).abs() > 5.0 * NEAR { "Warning: the" } else { "The" };
        draft.assume(format!(
            "{opening} pH is about {now:.1} here already, so no {} is added to bring it to {}.",
            names.join(" or "),
            number(ph)
        ));
        return Ok(());
    };
    if names != [name.clone()] {
        draft.assume(format!("The pH is brought to {} with {name}.", number(ph)));
    }
    let (name, dose) =
        (Some(Name { text: name, celsius: None }), Some(Dose::Exact(Quantity::ml(1.0, span))));
    draft.transfer_into(Matter { span, name, dose, ..Matter::default() }, vessel, manner)
}

fn liquid(draft: &Draft, name: &str) -> Option<Mixture> {
    let reagent: Reagent = draft.catalogue.look_up(name, Dosed::ByVolume).reagent;
    (reagent.phase == Phase::Liquid).then(|| Mixture::of(reagent.into(), 1e3))
}

fn goes_that_way(draft: &Draft, names: &[String], rises: bool) -> bool {
    let ph = |name: &String| liquid(draft, name)?.ph();
    names.iter().any(|name| ph(name).is_none_or(|own| if rises { own > 5.0 } else { own < 9.0 }))
}

/// The name of what gets it there, at a strength that suits if none is stated, and how many mL.
fn titrant(draft: &Draft, held: &Mixture, name: &str, ph: f64) -> Option<(String, f64)> {
    let needed = |name: String| {
        let ml =
            EndPoint::Ph(ph).ml_needed(held, &liquid(draft, &name)?, EndPoint::MOST_TITRANT_ML)?;
        Some((name, ml))
    };
    let is_stated = name.split(' ').any(|word| {
        word.starts_with(|own: char| own.is_ascii_digit() || own == '.')
            || has("concentrated|conc|glacial|saturated", &word.to_lowercase())
    });
    let is_small = |own: &(String, f64)| own.1 <= SMALL_SHARE * held.volume_ml();
    let as_named = needed(name.into());
    let is_pure = draft.catalogue.look_up(name, Dosed::ByVolume).known_as.is_some();
    if is_stated
        || !is_pure
        || as_named.as_ref().is_some_and(|own| is_small(own) && own.1 >= 4.0 * DROP_ML)
    {
        return as_named;
    }
    let solute = name.trim_start_matches("dilute ").trim_end_matches(" solution");
    let mut strongest = None;
    for own in
        STRENGTHS.into_iter().filter_map(|molar| needed(format!("{} M {solute}", number(molar))))
    {
        if is_small(&own) {
            return Some(own);
        }
        strongest = Some(own);
    }
    strongest.or(as_named)
}
