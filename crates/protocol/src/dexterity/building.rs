//! Towers, pyramids and stacks of dishes.

use super::words::{Colour, Word, colour, lots, spelled_out, totals, words};
use super::{Sentence, Table};
use crate::diagnostic::{Code, Outcome};
use crate::grammar::Cursor;
use crate::{Arms, Feat};

/// A seventh block is beyond the arm's reach.
const MOST_LEVELS: usize = 6;

pub(super) const BLOCKS: Sentence = Sentence {
    verbs: "build|make|stack|arrange|pile|construct",
    nouns: "tower|towers|pyramid|block|blocks|cube|cubes",
    example: "Build a tower of three blocks, blue, grey and blue from the bottom up",
    read: |cursor, table| build(cursor, table, ("block", "block"), Arms::Yam),
};

pub(super) const DISHES: Sentence = Sentence {
    verbs: "stack|pile",
    nouns: "dishes",
    example: "Stack the five dishes",
    read: |cursor, table| build(cursor, table, ("dish", "stacking-dish"), Arms::WidowX),
};

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Pyramid,
    Several,
    Alternating,
    /// The colours so far are at the bottom, or at the top.
    Bottom,
    Top,
    /// The colour before it is on the one after it.
    On,
    Downwards,
}

const KEYS: &[(&str, Key)] = &[
    ("pyramid", Key::Pyramid),
    ("towers|pyramids|stacks|piles", Key::Several),
    ("alternating|alternately|in turn|that alternate|which alternate", Key::Alternating),
    (
        "at the bottom|on the bottom|at the base|as the base|as its base|in the bottom row",
        Key::Bottom,
    ),
    ("on top|at the top|on the top", Key::Top),
    ("on|on top of|over|above", Key::On),
    ("from the top|from the top down|from top to bottom|top to bottom", Key::Downwards),
];

const IDLE: &str = "tower|stack|pile|block|blocks|cube|cubes|dish|dishes|another|second|third|\
    with|from|into|in|using|out of|up|high|tall|ones|row|coloured|colored|colours|colors|between|\
    from the bottom|from the bottom up|from bottom to top|bottom to top|in that order|\
    starting with|starting from|beginning with|in the middle|over the seams|over their seams|\
    on them|on it|on those|on that|above them|on top of them|on top of it|on top of that|\
    on top of each other|on top of one another|one on another|one on top of another|neatly";

fn build(cursor: Cursor, table: &mut Table, (kind, model): (&str, &str), arms: Arms) -> Outcome {
    let said = words(cursor, KEYS, IDLE, table.example)?;
    let at = |key| said.iter().position(|own| *own == Word::Key(key));
    table.require(
        at(Key::Several).is_none(),
        Code::UnclearReference,
        "give each a sentence of its own",
    )?;
    let (mut lots, is_pyramid) = (lots(&said), at(Key::Pyramid).is_some());
    let top_first = at(Key::Top).zip(at(Key::Bottom)).is_some_and(|(top, bottom)| top < bottom);
    if top_first || at(Key::Downwards).or(at(Key::On)).is_some() {
        lots.reverse();
    }
    let totals: Vec<_> = totals(&said).into_iter().filter(|&own| own != 1).collect();
    table.require(totals.len() <= 1, Code::BadAmount, "it gives more than one number of pieces")?;
    let mut colours = spelled_out(&lots);
    let usual = if is_pyramid { 6 } else { 5 };
    let count =
        totals.first().copied().unwrap_or(if colours.len() > 1 { colours.len() } else { usual });
    if totals.is_empty() && colours.len() <= 1 {
        table.assume(format!("There are {count} pieces, as no number is given."));
    }
    let levels = match is_pyramid {
        true => (2..=3).find(|levels| levels * (levels + 1) / 2 == count),
        false => (2..=MOST_LEVELS).find(|&levels| levels == count),
    };
    let sizes = if is_pyramid { "a pyramid has 3 or 6" } else { "a tower has 2 to 6" };
    let levels = levels
        .ok_or_else(|| table.fault(Code::OutOfRange, &format!("{sizes} pieces, not {count}")))?;
    table.require(
        !is_pyramid || kind == "block",
        Code::CannotPlace,
        "only blocks make a pyramid",
    )?;
    let lengths: Vec<_> =
        (0..levels).map(|row| if is_pyramid { levels - row } else { 1 }).collect();

    if at(Key::Alternating).is_some() || colours.len() == 1 {
        let by_row: Vec<_> = lengths.iter().copied().zip(colours.iter().copied().cycle()).collect();
        colours = spelled_out(&by_row);
    } else if colours.len() == levels {
        colours = spelled_out(&lengths.iter().copied().zip(colours).collect::<Vec<_>>());
    }
    let uneven = format!("it gives {} colours for {count} pieces", colours.len());
    table.require(colours.is_empty() || colours.len() == count, Code::BadAmount, &uneven)?;

    let mut colours = colours.into_iter();
    let mut piece = |_| add(table, (kind, model), colours.next());
    let rows: Vec<Vec<_>> =
        lengths.iter().map(|&length| (0..length).map(&mut piece).collect()).collect();
    for piece in rows.iter().flatten().skip(1) {
        table.ask(arms, Feat::Stack { piece: piece.clone(), rows: rows.clone() });
    }
    Ok(())
}

fn add(table: &mut Table, (kind, model): (&str, &str), own: Option<Colour>) -> String {
    let name = table.add(kind, model, own);
    table.paint(&name, own.unwrap_or(colour("orange")));
    name
}
