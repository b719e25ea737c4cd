//! Picks the words that matter out of a sentence.

use crate::diagnostic::{Code, Outcome};
use crate::grammar::lexicon::COLOURS;
use crate::grammar::{Cursor, count};
use crate::text::quote;

pub(super) type Colour = (&'static str, [u8; 3]);

const LIGHT_BLUE: Colour = ("light blue", [116, 184, 236]);
/// They may stand anywhere.
const FILLERS: &str = "the|a|an|and|then|of|all|each|every|both|,|;|:|(|)|-|.";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Word<T> {
    Count(usize),
    /// With the count that stands right before it, if any.
    Colour(Option<usize>, Colour),
    Key(T),
}

pub(super) fn colour(name: &str) -> Colour {
    *COLOURS.iter().find(|own| own.0 == name).unwrap_or(&LIGHT_BLUE)
}

/// To the end of the sentence. `idle` are further words that change nothing.
pub(super) fn words<T: Copy>(
    mut cursor: Cursor,
    keys: &[(&str, T)],
    idle: &str,
    example: &str,
) -> Outcome<Vec<Word<T>>> {
    let mut found = Vec::new();
    while !cursor.is_done() {
        let mut past_idle = cursor;
        past_idle.eat(idle);
        let mut past_key = cursor;
        match past_key.pick(keys) {
            Some(key) if past_key.rest().len() <= past_idle.rest().len() => {
                found.push(Word::Key(key));
                cursor = past_key;
            }
            _ if cursor.eat(idle) || cursor.eat(FILLERS) => {}
            _ => {
                let number = count(&mut cursor);
                let word = hue(&mut cursor).map(|own| Word::Colour(number, own));
                let word = word.or(number.map(Word::Count));
                found.push(word.ok_or_else(|| {
                    let token = &cursor.rest()[..1];
                    let message = format!("`{}` is not understood here", quote(token));
                    token[0].span.fault(
                        Code::UnreadWords,
                        message,
                        format!("write it like `{example}`"),
                    )
                })?);
            }
        }
    }
    Ok(found)
}

fn hue(cursor: &mut Cursor) -> Option<Colour> {
    let other =
        cursor.pick(&[("light blue|light-blue|pale blue", LIGHT_BLUE), ("gray", colour("grey"))]);
    other.or_else(|| cursor.pick_by(COLOURS, |own| own.0).copied())
}

/// Each colour with its count, or else 1.
pub(super) fn lots<T: Copy>(words: &[Word<T>]) -> Vec<(usize, Colour)> {
    let lot = |word: &Word<T>| match *word {
        Word::Colour(count, colour) => Some((count.unwrap_or(1), colour)),
        _ => None,
    };
    words.iter().filter_map(lot).collect()
}

/// The counts that no colour follows.
pub(super) fn totals<T: Copy>(words: &[Word<T>]) -> Vec<usize> {
    words
        .iter()
        .filter_map(|own| if let Word::Count(count) = own { Some(*count) } else { None })
        .collect()
}

/// One colour for each thing. A wild count is cut to one that is still refused.
pub(super) fn spelled_out(lots: &[(usize, Colour)]) -> Vec<Colour> {
    const WILD: usize = 100;
    lots.iter().flat_map(|&(count, colour)| vec![colour; count.min(WILD)]).collect()
}
