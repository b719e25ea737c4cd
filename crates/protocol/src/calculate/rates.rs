//! Doses that are given for each litre, or for any other volume.

use super::figures::{figure, volume};
use super::implied::{DOSING, final_ml, present_ml, size};
use super::item::{self, Item, item};
use super::recipe::items;
use super::solution::no_volume;
use super::terms;
use crate::diagnostic::Outcome;
use crate::grammar::lexicon::{self, has};
use crate::grammar::quantity::{self, UNITS};
use crate::grammar::{Cursor, Dimension};
use crate::ground::Draft;
use crate::text::{Token, quote, span_of, spoken};

/// "Per litre", "for every 100 mL of broth", in millilitres, and what it is of.
fn per(cursor: &mut Cursor) -> Option<(f64, Option<Item>)> {
    cursor.attempt(|cursor| {
        cursor.need("per|for every|for each|to every|to each|/|per each")?;
        let count = quantity::number(cursor).unwrap_or(1.0);
        let (Dimension::Ml, ml) = cursor.pick(UNITS)? else { return None };
        cursor.probe(|c| lexicon::noun(c).is_none()).then_some(())?;
        let of = cursor.attempt(|c| {
            let is_linked = c.eat("of");
            item(c).filter(|own| {
                own.dose.is_none()
                    && (is_linked
                        || own.is_water()
                        || own.says("medium|media|broth|buffer|culture|sample|solution"))
            })
        });
        (count > 0.0).then_some((count * ml, of))
    })
}

/// Where the clause says "per litre" apart from a dose.
pub(super) fn find_per(tokens: &[Token]) -> Option<(std::ops::Range<usize>, f64, Option<Item>)> {
    let doses = tokens.iter().any(|own| has(DOSING, &own.word));
    (0..tokens.len()).filter(|_| doses).find_map(|at| {
        let mut cursor = Cursor::new(&tokens[at..]);
        let (ml, of) = per(&mut cursor)?;
        let is_strength =
            at > 1 && tokens[at - 2].number.is_some() && lexicon::is_unit(&tokens[at - 1].word);
        let is_bracketed = tokens[..at]
            .iter()
            .rev()
            .find(|own| has("(|)", &own.word))
            .is_some_and(|own| own.word == "(");
        // "Add 1 mL of the stock per litre of broth" says how what was made is to be used.
        let has_dose = items(tokens)
            .iter()
            .any(|own| own.dose.is_some() && !own.is_nameless() && !own.says("stock"));
        (!is_strength && !is_bracketed && has_dose && tokens[at].word != "/")
            .then(|| (at..tokens.len() - cursor.rest().len(), ml, of))
    })
}

/// "Add 10 g of NaCl per litre", for the volume that there is.
pub(super) fn scaled(
    draft: &mut Draft,
    tokens: &[Token],
    rest: &[Token],
    per: std::ops::Range<usize>,
    each_ml: f64,
    of: Option<Item>,
) -> Outcome<Vec<Token>> {
    let (span, said) = (span_of(&tokens[per.clone()]), quote(&tokens[per.clone()]));
    let tokens = [&tokens[..per.start], &tokens[per.end..]].concat();
    let present = final_ml(draft, &tokens, rest);
    let solvent = of.filter(|own| {
        !own.is_nameless()
            && (present.is_none()
                || present_ml(draft, &tokens).is_none()
                    && !items(&tokens).iter().any(Item::is_water)
                    && draft.recipe.later_level(rest).is_none()
                    && !crate::grammar::has_dose(&tokens[per.start.min(tokens.len())..]))
    });
    let ml = present
        .or(solvent.as_ref().map(|_| draft.recipe.batch().unwrap_or(each_ml)))
        .ok_or_else(|| no_volume(span))?;
    draft.assume(format!(
        "Calculated: there is {}, so the amounts “{said}” are multiplied by {}.",
        volume(ml),
        figure(ml / each_ml)
    ));
    let (mut cursor, mut out) = (Cursor::new(&tokens), Vec::<Token>::new());
    while let Some(token) = cursor.token() {
        let is_host = out.last().is_some_and(|own| has("to|in|into", &own.word));
        let start = cursor;
        match item::dose(&mut cursor).and_then(|own| Some((size(&own)?, own.span))) {
            Some((size, span)) if !is_host => {
                out.extend(spoken(&size.times(ml / each_ml).to_string(), span))
            }
            None if terms::vessel(&mut cursor).is_none()
                && terms::stated(&mut cursor).is_none()
                && cursor.since(start).is_empty() =>
            {
                cursor.advance();
                out.push(token.clone());
            }
            _ => out.extend_from_slice(cursor.since(start)),
        }
    }
    if let Some(solvent) = solvent {
        let link = if tokens.iter().any(|own| own.word == "add") { "to" } else { "in" };
        out.extend(spoken(&format!("{link} {} of {}", volume(ml), solvent.words()), span));
    }
    Ok(out)
}
