//! The parts of a clause, other than its verb and its objects.

use super::clause::{Ending, Part, Preposition};
use super::lexicon::{self, at_name_word};
use super::quantity::{self, Dimension, Quantity};
use super::{Cursor, Setting, phrase, targets};
use crate::text::quote;
use crate::{verbs, wording};

pub(super) const PREPOSITIONS: &[(&str, Preposition)] = &[
    ("into|in to|inside|inside of|over into|out into", Preposition::Into),
    ("onto|on to|on top of|upon|over onto", Preposition::Onto),
    ("to|over to|across to", Preposition::To),
    ("in", Preposition::In),
    ("on|at", Preposition::On),
    ("over|above", Preposition::Over),
    ("from|out of|off|off of|out from|from inside", Preposition::From),
    (
        "with|using|by using|by means of|by adding|by addition of|by the addition of|by slowly adding",
        Preposition::With,
    ),
    ("between|among|amongst|across", Preposition::Between),
    ("of", Preposition::Of),
    ("through|via", Preposition::Through),
    ("for|against", Preposition::For),
    ("under|beneath|below|underneath", Preposition::Under),
];
const PARTICLES: &[&str] = &[
    "back and forth",
    "back",
    "down",
    "up",
    "out",
    "in",
    "on",
    "off",
    "aside",
    "over",
    "there",
    "away",
    "instead",
    "inside",
    "dropwise",
    "upside down",
];
const HOME: &str = "where it was|where it came from|where it stood|where it started|where it belongs|\
    where you found it|in place|in its place|to its place|into place|in its original place|\
    to its original place|in its original position|to its original position|to its original spot|\
    to its original location|to its starting position|to where it was|to where it came from|\
    in its slot|to its slot|into its slot|to their original positions|to their places";
const FULLY: &str = "completely|fully|entirely|totally|well|thoroughly|evenly|all|just|been";
const ENDINGS: &[(&str, Ending)] = &[
    (
        "dissolved|dissolves|dissolve|dissolution|disappear|disappears|disappeared|clear|clears|\
         in solution|gone|goes into solution|go into solution",
        Ending::Dissolved,
    ),
    (
        "mixed|combined|blended|homogeneous|homogenous|uniform|smooth|incorporated|well-mixed|even",
        Ending::Mixed,
    ),
    ("empty", Ending::Empty),
    ("added|filled|finished|done|complete|stopped|stops|swapped|dry|ready|over", Ending::Done),
    (
        "steady|stable|settles|settled|stabilises|stabilizes|stabilised|stabilized|settle|stabilise|stabilize",
        Ending::Steady,
    ),
];

/// Any part but a phrase.
pub(super) fn adverbial(cursor: &mut Cursor) -> Option<Part> {
    if cursor.eat(HOME) {
        return Some(Part::Home);
    }
    if cursor.eat("respectively") {
        return Some(Part::Respectively);
    }
    let rules = [
        duration,
        reading,
        targets::mark,
        level,
        targets::acidity,
        targets::heat,
        targets::colour,
        targets::value,
        until,
        means,
    ];
    let found = rules.iter().find_map(|rule| cursor.attempt(rule));
    found.or_else(|| quantity::times(cursor).map(Part::Times))
}

pub(super) fn particle(cursor: &mut Cursor) -> Option<Part> {
    // "Up to 10 mL of acid" is no amount, and no place for anything to go.
    (!cursor.probe(|c| c.eat("up to") && quantity::quantity(c).is_some())).then_some(())?;
    cursor.pick_by(PARTICLES, |word| word).map(|word| Part::Particle(word))
}

fn duration(cursor: &mut Cursor) -> Option<Part> {
    const LOOSELY: &[(&str, f64)] = &[
        ("a few hours|several hours|a couple of hours", 3.0 * 3600.0),
        ("overnight|over night|o / n", 16.0 * 3600.0),
        ("a few seconds|several seconds|a couple of seconds|a moment", 5.0),
        ("a few minutes|several minutes|a couple of minutes", 180.0),
    ];
    cursor.eat("for|or for|over|over a period of|for a period of|over the course of|during");
    let start = *cursor;
    if let Some(value) = cursor.pick(LOOSELY) {
        let assumption =
            format!("“{}” is taken as {}.", quote(cursor.since(start)), wording::duration(value));
        return Some(Part::Duration(Quantity {
            dimension: Dimension::Seconds,
            assumption: Some(assumption),
            ..Quantity::ml(value, cursor.span_since(start))
        }));
    }
    cursor.eat(
        "another|a further|an additional|an extra|at least|a total of|a full|up to|a minimum of",
    );
    let duration = quantity::quantity(cursor).filter(Quantity::is_duration)?;
    cursor.eat("more|longer|each");
    Some(Part::Duration(duration))
}

/// "To 100 mL", "to a final volume of 1 L", "until the volume reaches 50 mL".
fn level(cursor: &mut Cursor) -> Option<Part> {
    const TOTALS: &str = "final|total|end|overall|volume|vol|level|meniscus|full|constant";
    let start = *cursor;
    let is_plain = cursor.eat("to|up to");
    (is_plain || cursor.eat("until|till|for|in|at|making|giving")).then_some(())?;
    let makes = cursor.eat("make|make up|make it|give|obtain|get|yield|reach|achieve|produce|you have|you reach|it reaches|reaching|complete");
    // "To a 2 mL screw top tube".
    cursor
        .probe(|c| super::thing::thing(c, Setting::default()))
        .is_none_or(|own| own.noun.is_none())
        .then_some(())?;
    cursor.eat("the|a|an|its|about the|around the|roughly the|approximately the");
    while cursor.eat(TOTALS) {}
    cursor.eat("of|is|reaches|equals|=|:|is at|comes to");
    cursor.eat("the");
    let level = quantity::quantity(cursor).filter(|own| own.dimension == Dimension::Ml)?;
    while cursor.eat("mark|line|total|in total|calibration mark|final|volume|vol|graduation") {}
    let says_total = cursor.since(start).iter().any(|own| lexicon::has(TOTALS, &own.word));
    (is_plain || says_total || start.sees("until|till")).then_some(())?;
    if makes || says_total {
        // "To make 100 mL of brine".
        cursor.attempt(|c| {
            c.eat("of");
            phrase(c, Setting { goal_pending: true, ..Setting::default() })
                .filter(|own| matches!(own, super::Phrase::Matter(own) if own.dose.is_none()))
        });
    }
    (!at_name_word(*cursor)
        && cursor.probe(lexicon::noun).is_none()
        && !cursor.sees("of|tap water")
        && cursor.token().is_none_or(|t| t.number.is_none()))
    .then_some(Part::Level(level))
}

fn reading(cursor: &mut Cursor) -> Option<Part> {
    if cursor.eat("until you have|until there is|until there are|until you reach") {
        return quantity::quantity(cursor)
            .filter(|own| own.dimension == Dimension::Grams)
            .map(Part::Reading);
    }
    cursor.need("until the|until its|until")?;
    cursor.need("balance|scale|display|reading|it")?;
    cursor.need("reads|shows|is|reaches|says|displays|indicates")?;
    quantity::quantity(cursor).filter(|own| own.dimension == Dimension::Grams).map(Part::Reading)
}

fn means(cursor: &mut Cursor) -> Option<Part> {
    const MEANS: &[(&str, &str)] = &[
        ("stirring", "stir"),
        ("shaking", "shake"),
        ("swirling", "swirl"),
        ("pouring", "pour"),
        ("inverting|inversion|inversions", "invert"),
        ("vortexing|vortex", "vortex"),
        ("flicking|tapping|agitation|rocking", "shake"),
        ("pipetting|pipeting", "pipette"),
    ];
    cursor.need("by|via|through")?;
    cursor.eat("gentle|vigorous|brief|repeated|careful|thorough");
    while lexicon::manner(cursor) {}
    let means = cursor.pick(MEANS)?;
    cursor.eat("it|the tube|the flask|the vial|the bottle|the tubes|them|the solution|the mixture");
    Some(Part::Means(means))
}

fn until(cursor: &mut Cursor) -> Option<Part> {
    cursor.eat("or");
    if cursor.eat(
        "to dissolve|to fully dissolve|to completely dissolve|to help dissolve|to help it dissolve",
    ) {
        cursor.attempt(|cursor| subject(cursor).filter(|()| !cursor.sees("in")));
        return Some(Part::Until(Ending::Dissolved));
    }
    let awaited = cursor.sees("for|so that");
    cursor.need("until|till|til|untill|for|so that")?;
    let ending = cursor.attempt(|c| ending(c).filter(|_| !at_name_word(*c)));
    cursor.eat(", whichever comes first|whichever comes first|, whichever is sooner|( whichever comes first )");
    if ending.is_none() {
        (!awaited).then_some(())?;
        while !cursor.is_done() && !super::sentence::at_next_clause(*cursor) {
            cursor.advance();
        }
    }
    Some(Part::Until(ending.unwrap_or(Ending::Unknown)))
}

/// What is to dissolve or settle.
fn subject(cursor: &mut Cursor) -> Option<()> {
    let start = *cursor;
    cursor.eat("all|all of");
    cursor.eat("the|it|it's|they|them|both|everything|its");
    while cursor.probe(|c| c.pick(ENDINGS).is_none())
        && (at_name_word(*cursor)
            || cursor.sees("contents|reading")
            || cursor.probe(|c| {
                c.eat("and") && !verbs::is_verb(c.peek()) && !c.sees(lexicon::CONNECTIVES)
            }))
    {
        cursor.advance();
        cursor.eat("the");
    }
    (!cursor.since(start).is_empty()).then_some(())
}

/// "The salt has completely dissolved".
pub(super) fn ending(cursor: &mut Cursor) -> Option<Ending> {
    const SOLIDS: &str = "solid|solids|crystals|grains|powder|salt|sugar|lumps";
    if cursor.eat("you can no longer see|you cannot see|you can't see|you no longer see") {
        cursor.eat("any|the|any more");
        return cursor.need(SOLIDS).map(|()| Ending::Dissolved);
    }
    if cursor.eat("no") {
        cursor.eat("more");
        cursor.need(SOLIDS)?;
        cursor.need("remains|remain|is left|are left|is visible|are visible|can be seen")?;
        return Some(Ending::Dissolved);
    }
    cursor.attempt(subject);
    cursor.eat("is|are|has|have|looks|becomes|to");
    while cursor.eat(FULLY) {}
    let ending = cursor.pick(ENDINGS)?;
    cursor.eat(FULLY);
    Some(ending)
}

/// "To make a syrup": it names the result, and asks for nothing.
pub(super) fn result(cursor: &mut Cursor) -> Option<()> {
    cursor.need("to make|to form|to give|to obtain|to produce|to create|to get|to prepare")?;
    match phrase(cursor, Setting { goal_pending: true, ..Setting::default() })? {
        super::Phrase::Matter(matter) if matter.dose.is_none() => Some(()),
        _ => None,
    }
}
