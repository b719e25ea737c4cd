//! Words that only restate the amounts of a plain step.

use super::figures::volume;
use super::target::target;
use super::{item, terms};
use crate::grammar::strength::Strength;
use crate::grammar::{Cursor, lexicon};
use crate::ground::Draft;
use crate::text::{Token, spoken};

/// Without what only restates its amounts: "to a final concentration of 1 mM", "(1:10)". "To that
/// volume" is given as a number.
pub(super) fn without_remarks(draft: &Draft, tokens: &[Token]) -> Vec<Token> {
    let (mut cursor, mut out) = (Cursor::new(tokens), Vec::<Token>::new());
    let mut is_dosed = false;
    while let Some(token) = cursor.token() {
        let start = cursor;
        let restates = |c: &mut Cursor| {
            c.eat(",");
            let is_bracketed = c.eat("(");
            if target(c).is_none_or(|own| matches!(own.value, Strength::Ph(_))) {
                (c.eat("for|to give|to make|giving|at") || is_bracketed).then_some(())?;
                c.eat("a|an");
                terms::dilution(c)?;
                c.eat("dilution|ratio");
            }
            (if is_bracketed {
                c.eat(")")
            } else {
                c.is_done() || c.sees(",|and|(|in|into|to|with")
            })
            .then_some(())
        };
        let is_ph = cursor.probe(target).is_some_and(|own| matches!(own.value, Strength::Ph(_)));
        if is_dosed && !is_ph && cursor.attempt(restates).is_some() {
            continue;
        }
        let level = "to that volume|to this volume|to volume|to final volume|to the final volume|to the required volume|to the desired volume|to the full volume";
        if let Some(ml) = draft.recipe.batch().filter(|_| {
            !draft.entities.iter().any(|own| own.noun == lexicon::VOLUMETRIC_FLASK)
                && cursor.sees(level)
                && !cursor.probe(|c| c.eat(level) && c.sees("of"))
        }) {
            cursor.eat(level);
            out.extend(spoken(&format!("to {}", volume(ml)), cursor.span_since(start)));
        } else if item::dose(&mut cursor).is_some() {
            is_dosed = true;
            // "Between 2 and 3 mL" is one amount, and no list of two.
            let is_range = start.sees("between");
            let plain = |own: &Token| match own.word.as_str() {
                "between" if is_range => Vec::new(),
                "and" if is_range => spoken("-", own.span),
                _ => vec![own.clone()],
            };
            out.extend(cursor.since(start).iter().flat_map(plain));
        } else {
            cursor.advance();
            out.push(token.clone());
        }
    }
    out
}
