//! The name of a substance. Any run of words will do that holds no word of the grammar.

use super::Cursor;
use super::lexicon::{self, Class, at_name_word, has};
use super::quantity::{self, Dimension};
pub(super) use super::strength::strength;
use crate::text::{Token, quote};
use crate::verbs;

#[derive(Debug, Clone)]
pub(crate) struct Name {
    pub text: String,
    pub celsius: Option<f64>,
}

const MOST_WORDS: usize = 14;
/// Names that hold a function word.
pub(super) const COMPOUNDS: &str = "sweet and sour|half and half|cream of|bicarbonate of|milk of|\
    oil of|salt of|creme de|crème de|all purpose|7 up|7 - up|coke zero|room temperature|transfer buffer|( ii )|( iii )|\
    ( aq )";
const ADJECTIVES: &str = "warm|hot|cold|cool|ice-cold|fresh|sterile|pure|clean|dry|fine|complete";
/// Verbs that may end a name.
const HEADS: &str = "mix|blend|extract|concentrate|drink|sample|culture|squash|zero|shake|supplement|\
    wash|rinse|pool|spike";
/// Verbs that are never part of one, unlike the "tap" of "tap water".
pub(super) const ONLY_VERBS: &str = "add|pour|stir|weigh|put|place|dissolve|swirl|wait|heat|boil|take|pick|\
    move|transfer|combine|fill|measure|let|repeat|remove|serve|adjust|bring|vortex|incubate|autoclave";

pub(crate) fn temperature(cursor: &mut Cursor) -> Option<f64> {
    cursor.attempt(|cursor| {
        let quantity = quantity::quantity(cursor)?;
        (quantity.dimension == Dimension::Celsius).then_some(quantity.value)
    })
}

/// `expected` says that a name must come here, so that a verb is not the start of a new clause.
pub(crate) fn name(cursor: &mut Cursor, expected: bool) -> Option<Name> {
    let start = *cursor;
    let celsius = temperature(cursor);
    if strength(cursor).is_some() || celsius.is_some() {
        cursor.eat("of");
    }
    let words = *cursor;
    while cursor.since(words).len() < MOST_WORDS {
        let is_first = cursor.since(words).is_empty();
        let found = cursor.attempt(|c| (!is_first).then(|| qualifier(c))?);
        if found.or_else(|| cursor.attempt(|cursor| word(cursor, is_first, expected))).is_none() {
            break;
        }
        while cursor.attempt(joined).is_some() {}
        // "Warm, sterile water".
        let describes = |own: &Token| has(ADJECTIVES, &own.word) || own.word.ends_with("ed");
        if cursor.since(words).iter().all(|own| describes(own) || own.word == ",") {
            cursor.attempt(|c| c.need(",").filter(|()| at_name_word(*c)));
        }
    }
    // "The 50X".
    let is_only_strength = expected
        && celsius.is_none()
        && cursor.since(start).last().is_some_and(|own| has("x|×|m|mm|%", &own.word));
    (!cursor.since(words).is_empty() || is_only_strength)
        .then(|| Name { text: quote(cursor.since(start)), celsius })
}

/// The rest of "phenol:chloroform" or "D(+)-glucose", which has no spaces.
fn joined(cursor: &mut Cursor) -> Option<()> {
    let mark = cursor.advance().filter(|own| !own.spaced && has("/|:|-|+|(", &own.word))?;
    if mark.word == "(" {
        cursor.need("+ )|- )")?;
        return Some(());
    }
    let is_amount = cursor
        .probe(|c| quantity::quantity(c).is_some() || lexicon::noun(c).is_some() || c.sees("well"));
    cursor
        .advance()
        .filter(|own| {
            !own.spaced
                && !is_amount
                && (own.is_word() || own.number.is_some())
                && !lexicon::is_unit(&own.word)
        })
        .map(drop)
}

/// What may follow a word of a name: "pH 8", "70%", ", dibasic", the number of "Tween 20".
fn qualifier(cursor: &mut Cursor) -> Option<()> {
    const FORMS: &str = "anhydrous|monobasic|dibasic|tribasic|monohydrate|dihydrate|trihydrate|\
        tetrahydrate|pentahydrate|hexahydrate|heptahydrate|decahydrate|dodecahydrate|glacial|\
        disodium salt|sodium salt|free acid|free base|concentrated|powder";
    let is_parted = cursor.eat(",|at");
    if is_parted && cursor.eat(FORMS) {
        return (!at_name_word(*cursor) || cursor.sees(FORMS)).then_some(());
    }
    let is_ph = cursor.sees("ph");
    if strength(cursor).is_some() {
        // Before another name, it is the start of the next item.
        return (is_ph || !is_parted || !at_name_word(*cursor)).then_some(());
    }
    // The "8GX" of a stain.
    if !is_parted
        && cursor
            .attempt(|c| {
                c.advance()?.number?;
                c.advance().filter(|own| {
                    !own.spaced
                        && own.is_capitalised()
                        && own.is_word()
                        && !lexicon::is_unit(&own.word)
                })
            })
            .is_some()
    {
        return Some(());
    }
    let is_other =
        cursor.probe(|c| quantity::quantity(c).is_some() || quantity::times(c).is_some());
    let number = cursor.advance()?.number.filter(|_| !is_parted && !is_other)?;
    let goes_on = at_name_word(*cursor) && !cursor.sees("solution|stock|buffer|powder|medium");
    (number.fract() == 0.0
        && !goes_on
        && !cursor.sees("of|-|/|x|more")
        && cursor.token().is_none_or(|own| own.number.is_none() || own.spaced))
    .then_some(())
}

fn word(cursor: &mut Cursor, is_first: bool, expected: bool) -> Option<()> {
    let numbered = |c: &mut Cursor| c.need("no|#").and_then(|()| c.advance()?.number);
    if cursor.eat(COMPOUNDS) || (!is_first && cursor.attempt(numbered).is_some()) {
        return Some(());
    }
    let is_labware = cursor.probe(|c| {
        let noun = lexicon::noun(c);
        noun.filter(|(noun, _)| !matches!(noun.class, Class::Piece(_))).is_some_and(|(noun, _)| {
            !at_name_word(*c) || (noun.class == Class::Absent && !is_first)
        })
    });
    let is_plain = at_name_word(*cursor);
    let token = cursor.advance()?;
    let (word, goes_on) = (token.word.as_str(), at_name_word(*cursor));
    let fits = match word {
        _ if is_labware || (is_first && lexicon::is_unit(word) && token.text != "LB") => false,
        "overnight" => goes_on || cursor.sees("culture"),
        "&" | "a" => !is_first && (token.text == "A" || (word == "&" && goes_on)),
        _ if verbs::is_verb(word) && !is_first && !goes_on => has(HEADS, word),
        _ if verbs::is_verb(word) => is_plain || (expected && goes_on && !has(ONLY_VERBS, word)),
        // As in "salt dissolved in water".
        _ if verbs::is_inflected(word) => {
            is_plain && (is_first || goes_on || cursor.probe(|c| strength(c).is_some()))
        }
        _ => {
            is_plain
                || (expected && is_first && goes_on && (word == "hard" || word.ends_with("ly")))
        }
    };
    fits.then_some(())
}
