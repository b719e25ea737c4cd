//! Words that set the scene of a step, and would be taken for a part of it. Each rule sees the words
//! that come before it.

use super::idioms::{last_word, words};
use super::lexicon::{self, has};
use super::{Cursor, gives_amount, has_dose, quantity};
use crate::text::Token;

fn says(tokens: &[Token], words: &str) -> bool {
    tokens.iter().any(|own| has(words, &own.word))
}

fn is_vessel(tokens: &[Token]) -> bool {
    lexicon::noun(&mut Cursor::new(tokens)).is_some_and(|own| own.0.is_vessel())
}

fn ends_in_a_vessel(tokens: &[Token]) -> bool {
    is_vessel(&tokens[tokens.len().saturating_sub(1)..])
}

/// "Before adding any of the salts," only says that this comes first.
pub(super) fn precedence(cursor: &mut Cursor, before: &[Token]) -> Option<Vec<Token>> {
    cursor.need("before adding any|before adding anything").filter(|()| before.is_empty())?;
    let comma = cursor.rest().iter().take(5).position(|own| own.word == ",")?;
    (0..=comma).for_each(|_| _ = cursor.advance());
    Some(Vec::new())
}

/// How the solid was dried and weighed changes no amount.
pub(super) fn care(cursor: &mut Cursor, _: &[Token]) -> Option<Vec<Token>> {
    cursor
        .eat(", previously dried ,|, oven-dried ,|, dried beforehand ,|by difference")
        .then(Vec::new)
}

/// The hood is where the bottle is, and not where anything goes.
pub(super) fn hood(cursor: &mut Cursor, before: &[Token]) -> Option<Vec<Token>> {
    cursor.need("in the fume hood|in a fume hood|in the hood|in the fume cupboard")?;
    let is_mixed =
        says(before, "combine|mix|dissolve|add") && !says(before, "put|place|leave|move|keep");
    (is_mixed && (0..before.len()).any(|at| is_vessel(&before[at..]))).then(Vec::new)
}

/// A vessel stands "in iced water", and a dose that is put "in a beaker on ice" is in the beaker.
pub(super) fn ice(cursor: &mut Cursor, before: &[Token]) -> Option<Vec<Token>> {
    let start = *cursor;
    if cursor.eat("in iced water|in ice water") {
        let is_stood = says(before, "put|place|stand|cool|chill") && !says(before, "dissolve");
        return (is_stood && !has_dose(before))
            .then(|| words("in the ice bath", cursor.since(start)));
    }
    cursor.need("on ice")?;
    (ends_in_a_vessel(before) && says(before, "put|place") && gives_amount(before))
        .then(|| words(", then put it in the ice bath", cursor.since(start)))
}

/// The comma of "three tubes, labelled X, Y and Z" begins no clause.
pub(super) fn labels(cursor: &mut Cursor, before: &[Token]) -> Option<Vec<Token>> {
    cursor.need(",")?;
    let [verb, tag, ..] = cursor.rest() else { return None };
    let is_tag = tag.text.len() <= 2 && tag.is_capitalised();
    (has("labelled|labeled", &verb.word) && is_tag && ends_in_a_vessel(before)).then(Vec::new)
}

/// "Dissolve it in 200 mL of water containing 2 mL of acid" puts both in.
pub(super) fn contents(cursor: &mut Cursor, before: &[Token]) -> Option<Vec<Token>> {
    let start = *cursor;
    cursor.need("containing").filter(|()| last_word(before) == "water")?;
    let is_dosed =
        cursor.probe(|c| quantity::quantity(c).is_some_and(|own| own.is_dose()) && c.sees("of"));
    (is_dosed && says(before, "dissolve|suspend") && gives_amount(before))
        .then(|| words("and", cursor.since(start)))
}
