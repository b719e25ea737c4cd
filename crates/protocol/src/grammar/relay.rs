//! "From each tube to the next" is one step between the first two, which is then carried on.

use super::Cursor;
use super::idioms::words;
use super::lexicon::{self, has};
use crate::text::Token;

const MIXING: &str = "mix|vortex|shake|swirl|stir|invert|pipette";

pub(super) fn spelled_out(tokens: Vec<Token>) -> Vec<Token> {
    let rewritten = (1..tokens.len()).find_map(|at| {
        let start = Cursor::new(&tokens[at..]);
        let mut cursor = start;
        let noun = [onward, backward, alike].into_iter().find_map(|form| cursor.attempt(form))?;
        let (said, mut rest) = (cursor.since(start), cursor.rest().to_vec());
        // Wherever it stands, a fresh tip is for each dose, and not for the mixing after it.
        let tip = take_fresh_tip(&mut rest).then(|| words("with a fresh tip", said));
        let (each_time, afterwards) = rest.split_at(end_of_round(&rest));
        let between = [&words("from the first", said), noun, &words("to the second", said), noun];
        let onward = words(", then continue down the row", said);
        Some(
            [
                &tokens[..at],
                &between.concat(),
                &tip.unwrap_or_default(),
                each_time,
                &onward,
                afterwards,
            ]
            .concat(),
        )
    });
    rewritten.unwrap_or(tokens)
}

/// The name of a vessel, which may be left out.
fn vessel<'a>(cursor: &mut Cursor<'a>) -> &'a [Token] {
    let start = *cursor;
    if cursor
        .attempt(|c| lexicon::noun(c).filter(|(own, is_plural)| own.is_vessel() && !is_plural))
        .is_some()
        || cursor.eat("well")
    {
        return cursor.since(start);
    }
    cursor.eat("one");
    &[]
}

fn onward<'a>(cursor: &mut Cursor<'a>) -> Option<&'a [Token]> {
    cursor.need("from each|from every|from one")?;
    let first = vessel(cursor);
    cursor.need("to|into")?;
    cursor.need("the next|the following|the one after|the one after it")?;
    let second = vessel(cursor);
    cursor.eat("in the series|in the row|in turn");
    Some(if first.is_empty() { second } else { first })
}

fn backward<'a>(cursor: &mut Cursor<'a>) -> Option<&'a [Token]> {
    cursor.need("to each|into each|to every|into every")?;
    cursor.eat("subsequent|successive|following|further");
    let first = vessel(cursor);
    cursor
        .need("from the previous|from the preceding|from the one before|from the one before it")?;
    let second = vessel(cursor);
    Some(if first.is_empty() { second } else { first })
}

/// "From tube to tube", and not "from tube to tube B".
fn alike<'a>(cursor: &mut Cursor<'a>) -> Option<&'a [Token]> {
    cursor.need("from")?;
    let first = vessel(cursor);
    cursor.need("to")?;
    let is_same = first.iter().map(|own| &own.word).eq(vessel(cursor).iter().map(|own| &own.word));
    let has_ended = cursor.is_done() || cursor.sees(",|;|and|then|with|using|mixing");
    (!first.is_empty() && is_same && has_ended).then_some(first)
}

fn take_fresh_tip(tokens: &mut Vec<Token>) -> bool {
    const TIPS: &str = "tip|tips|pipette tip|pipette tips";
    let found = (0..tokens.len()).find_map(|at| {
        let mut cursor = Cursor::new(&tokens[at..]);
        cursor.eat(",|and|, and");
        cursor.need("with|using|use")?;
        cursor.need("a fresh|a new|a clean|fresh|new|clean")?;
        // "A new filter tip".
        if !cursor.sees(TIPS) && lexicon::at_name_word(cursor) {
            cursor.advance();
        }
        cursor.need(TIPS)?;
        cursor.eat("each time|every time|for each");
        Some(at..tokens.len() - cursor.rest().len())
    });
    found.map(|own| tokens.drain(own)).is_some()
}

/// Where the words begin that are about what comes after the whole series.
fn end_of_round(tokens: &[Token]) -> usize {
    let is_after = |at: &usize| {
        let mut cursor = Cursor::new(&tokens[*at..]);
        let is_joined = cursor.eat(",|;|and|, and");
        let is_later = cursor.eat("then|finally");
        let is_mixing = has(MIXING, cursor.peek());
        (is_later && !is_mixing) || (is_joined && cursor.sees("discard|discarding|remove|removing"))
    };
    (0..tokens.len()).find(is_after).unwrap_or(tokens.len())
}
