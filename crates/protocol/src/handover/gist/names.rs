//! Noun phrases, found by where they stop.

use crate::grammar::Cursor;
use crate::grammar::lexicon::has;
use crate::grammar::quantity::{Dimension, quantity};
use crate::text::{Token, quote};

const LONGEST: usize = 12;
const STOPS: &str = "to|into|onto|in|on|at|by|for|from|with|within|without|using|via|over|under|\
    through|per|until|till|after|before|when|while|once|if|unless|then|and|or|but|so|as|that|which|\
    is|are|was|were|be|can|may|should|must|will|has|have|plus|containing|followed|up|down|out|off|\
    directly|again|twice|times|respectively|along|between|among|across|according|depending|during|\
    not|here|there|dropwise|overnight|together|back|prior|than|about|approximately|around|i|e|\
    slowly|gently|carefully|quickly|immediately|thoroughly|briefly|vigorously|well|total|each|\
    you|we|several|upside";
const LEADERS: &str = "of|the|a|an|your|this|these|that|those|each|every|all|some|more|additional|\
    aliquot of|aliquots of|volume of|volumes of|portion of|portions of|drop of|drops of|sample of";
const CONTAINERS: &str = "tube|tubes|microtube|microtubes|flask|flasks|beaker|beakers|bottle|bottles|\
    vial|vials|cylinder|cylinders|jar|jars|syringe|syringes|pipette|pipettes|pipet|pipets|pipettor|\
    micropipette|tip|tips|falcon|falcons|eppendorf|eppendorfs|erlenmeyer|conical|conicals|cryovial|\
    cryovials|cryotube|cryotubes|container|containers|carboy|carboys|column|columns|cuvette|cuvettes|\
    plate|plates|dish|dishes|rotor|reservoir|bag|bags|jug|vessel|vessels|funnel|burette|mark|line|\
    epi|epitube|concentrator|homogenizer|dounce|capacity|bucket|tank|cup|unit|duran|schott|volumetric";
/// After a container, these make it part of a substance's name: "column buffer".
const SUBSTANCES: &str = "buffer|solution|wash|medium|media|mix|reagent|eluate|culture|water";

pub(super) fn is_stop(token: &Token) -> bool {
    has(STOPS, &token.word) && !(token.is_capitalised() && token.word.len() == 1)
}

fn ends_name(token: &Token) -> bool {
    let is_mark = token.number.is_none() && !token.is_word();
    let is_inner =
        has("%|/|×|'|#|·", &token.word) || (has("-|:|.|+", &token.word) && !token.spaced);
    is_stop(token) || (is_mark && !is_inner)
}

/// It cannot be a name by itself: "cold, fresh buffer".
fn describes(token: &Token) -> bool {
    const ADJECTIVES: &str = "warm|cold|ice-cold|hot|fresh|sterile|clean|dry|pure|forward|complete";
    has(ADJECTIVES, &token.word) || token.word.ends_with("ed")
}

fn is_measure(tokens: &[Token]) -> bool {
    let mut cursor = Cursor::new(tokens);
    let measures =
        |own: Dimension| matches!(own, Dimension::Ml | Dimension::Grams | Dimension::Seconds);
    quantity(&mut cursor).is_some_and(|own| measures(own.dimension) && !own.is_household)
        && !cursor.sees("/")
}

/// The name that the words begin with, without its article, and the words after it.
pub(super) fn leading(tokens: &[Token]) -> (&[Token], &[Token]) {
    let mut cursor = Cursor::new(tokens);
    while cursor.eat(LEADERS) {}
    let rest = cursor.rest();
    let mut length = 0;
    while let Some(token) = rest.get(length).filter(|_| length < LONGEST) {
        let next = rest.get(length + 1);
        let is_epithet = next.is_some_and(|next| match token.word.as_str() {
            "well" => next.word.starts_with("plate"),
            "overnight" => length == 0 && !ends_name(next),
            "," | "and" => length == 1 && describes(&rest[0]) && !ends_name(next),
            "." => length > 0 && rest[length - 1].text.len() == 1,
            _ => false,
        });
        let is_count = length > 0 && next.is_some_and(|own| own.word == "times");
        // A size may begin the name of a vessel, and a dose ends any other.
        let is_dose = is_measure(&rest[length..]) && !is_sized(&rest[length..]);
        let is_colon = token.word == ":" && next.is_none_or(|own| own.spaced);
        if (ends_name(token) && !is_epithet) || is_count || is_dose || is_colon {
            break;
        }
        length += 1;
    }
    while length > 0
        && (has("of|the|a|an|-|.|/|+", &rest[length - 1].word) && rest[length - 1].text != "A")
    {
        length -= 1;
    }
    rest.split_at(length)
}

/// The name that the words end with.
pub(super) fn trailing(tokens: &[Token]) -> &[Token] {
    let is_part = |own: &&Token| !ends_name(own) && !has(":|the|an", &own.word) && own.text != "a";
    let length = tokens.iter().rev().take(LONGEST).take_while(is_part).count();
    let name = &tokens[tokens.len() - length..];
    name.split_at(usize::from(name.first().is_some_and(|own| own.word == "of"))).1
}

/// Whether the words begin with an amount and then a container, which is of that size.
fn is_sized(tokens: &[Token]) -> bool {
    let mut cursor = Cursor::new(tokens);
    quantity(&mut cursor).is_some() && begins_container(cursor.rest())
}

pub(super) fn begins_container(tokens: &[Token]) -> bool {
    let mut cursor = Cursor::new(tokens);
    skip_bracket(&mut cursor);
    let rest = cursor.rest();
    let is_word = |own: &&Token| (!ends_name(own) || own.word == "well") && own.word != "of";
    let length = rest.iter().take(6).take_while(is_word).count();
    let words = &rest[..length];
    let dose = (0..length).find(|at| is_measure(&rest[*at..])).unwrap_or(length);
    words[..dose].iter().rposition(is_container).is_some_and(|at| {
        !words[at..].iter().any(|own| has(SUBSTANCES, &own.word))
            && !words[..at].iter().any(|own| has("a|an|the", &own.word))
    })
}

pub(super) fn is_container(token: &Token) -> bool {
    has(CONTAINERS, token.word.rsplit('-').next().unwrap_or_default())
}

/// Passes over a short bracket, if one comes next.
pub(super) fn skip_bracket(cursor: &mut Cursor) {
    let close = cursor.rest().iter().take(2 * LONGEST).position(|own| own.word == ")");
    if let Some(close) = close.filter(|_| cursor.sees("(")) {
        (0..=close).for_each(|_| _ = cursor.advance());
    }
}

/// None unless it has a word in it.
pub(super) fn text(name: &[Token]) -> Option<String> {
    name.iter().any(Token::is_word).then(|| quote(name))
}

/// The names of a list, like "A, B and C".
pub(super) fn listed(mut tokens: &[Token]) -> Vec<String> {
    let mut names = Vec::new();
    while names.len() < LONGEST {
        let (name, rest) = leading(tokens);
        let Some(name) = text(name) else { break };
        names.push(name);
        let mut cursor = Cursor::new(rest);
        skip_bracket(&mut cursor);
        if !cursor.eat(",|and|, and") {
            break;
        }
        tokens = cursor.rest();
    }
    names
}
