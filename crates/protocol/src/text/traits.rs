//! Quick tests of what a run of words is like, short of parsing it.

use super::token::Token;
use crate::grammar::lexicon::{self, has};
use crate::grammar::quantity::quantity;
use crate::grammar::{Cursor, Dimension};
use crate::verbs;

/// Verbs that put a substance somewhere.
const DOSING: &str = "add|dissolve|combine|mix|weigh|measure|pour|pipette|pipet|transfer|put|place|\
    suspend|resuspend|dispense|stir|whisk|introduce|scoop|dilute|blend|tip|supplement";

pub(super) fn says(tokens: &[Token], words: &str) -> bool {
    tokens.iter().any(|token| has(words, &token.word))
}

/// The index of the first of these phrases.
pub(super) fn find(tokens: &[Token], phrases: &str) -> Option<usize> {
    (0..tokens.len()).find(|at| Cursor::new(&tokens[*at..]).sees(phrases))
}

pub(super) fn opens(tokens: &[Token], phrases: &str) -> bool {
    Cursor::new(tokens).sees(phrases)
}

/// In any form: "add", "adding", "added".
pub(super) fn doses(token: &Token) -> bool {
    let is_inflected = token.word.ends_with("ing") || token.word.ends_with("ed");
    has(DOSING, &token.word)
        || (is_inflected && verbs::bare_form(&token.word).is_some_and(|own| has(DOSING, &own)))
}

/// Without the words that only lead into it.
pub(super) fn unled(tokens: &[Token]) -> &[Token] {
    let mut cursor = Cursor::new(tokens);
    while cursor.probe(verbs::verb).is_none_or(|_| cursor.sees("make sure to"))
        && (cursor.eat(lexicon::CONNECTIVES) || cursor.eat(",") || lexicon::manner(&mut cursor))
    {
    }
    cursor.rest()
}

pub(super) fn starts_with_verb(tokens: &[Token]) -> bool {
    let rest = unled(tokens);
    verbs::verb(&mut Cursor::new(rest)).is_some() || opens(rest, "prepare|qs")
}

/// It starts with a verb that the robot can do.
pub(super) fn commands(tokens: &[Token]) -> bool {
    unled(tokens).first().is_some_and(|own| verbs::is_action(&own.word))
}

/// It starts with a verb, or with an unknown word that takes an object as a verb would.
pub(super) fn starts_like_step(tokens: &[Token]) -> bool {
    let [first, second, ..] = tokens else { return starts_with_verb(tokens) };
    let takes_object = has("the|a|an|it|them|some", &second.word) && !second.is_capitalised();
    let unknown = first.is_word() && !lexicon::is_function_word(&first.word);
    starts_with_verb(tokens) || (unknown && takes_object && !first.word.ends_with("ing"))
}

/// Like "was dissolved".
pub(super) fn has_passive(tokens: &[Token]) -> bool {
    let is_auxiliary = |own: &Token| has("was|were|is|are", &own.word);
    (0..tokens.len())
        .filter(|at| is_auxiliary(&tokens[*at]))
        .any(|at| tokens[at + 1..].iter().take(2).any(|own| verbs::from_past(&own.word).is_some()))
}

pub(super) fn names_labware(tokens: &[Token]) -> bool {
    (0..tokens.len()).any(|at| lexicon::noun(&mut Cursor::new(&tokens[at..])).is_some())
}

pub(super) fn names_vessel(tokens: &[Token]) -> bool {
    let is_vessel = |at: usize| {
        let noun = lexicon::noun(&mut Cursor::new(&tokens[at..]));
        noun.is_some_and(|own| matches!(own.0.class, lexicon::Class::Vessel(_)))
    };
    (0..tokens.len()).any(is_vessel)
}

/// Whether it has a word for something that is made, such as "buffer".
pub(super) fn names_product(tokens: &[Token]) -> bool {
    says(tokens, crate::grammar::naming::PRODUCTS) || says(tokens, "gel|recipe|plates|saline|dye")
}

/// Each volume in millilitres, with its words. The sizes of vessels are left out.
pub(super) fn volumes(tokens: &[Token]) -> impl Iterator<Item = (f64, &[Token])> {
    let starts = (0..tokens.len())
        .filter(|at| tokens[*at].number.is_some() || has("one|two", &tokens[*at].word));
    starts.filter_map(|at| {
        let start = Cursor::new(&tokens[at..]);
        let mut cursor = start;
        let own = quantity(&mut cursor).filter(|own| own.dimension == Dimension::Ml)?;
        let after = cursor
            .rest()
            .iter()
            .take(3)
            .take_while(|own| lexicon::at_name_word(Cursor::new(std::slice::from_ref(own))));
        let is_part = cursor.sees("/|per")
            || at > 0
                && has("/|per", &tokens[at - 1].word)
                && at > 1
                && lexicon::is_unit(&tokens[at - 2].word);
        (!names_vessel(&cursor.rest()[..after.count()]) && !is_part)
            .then(|| (own.value, cursor.since(start)))
    })
}

/// It starts with any verb of the laboratory, whether or not the robot can do it.
pub(super) fn orders(tokens: &[Token]) -> bool {
    let gists = crate::handover::gist::read(tokens);
    gists.first().is_some_and(|own| own.verb.is_some() && own.verb_at.start <= 1)
        && !tokens[0].word.ends_with("ing")
        && !tokens[0].word.ends_with("ed")
}
