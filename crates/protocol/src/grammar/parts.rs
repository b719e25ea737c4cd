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
    ("with|using|by using|by means of", Preposition::With),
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
        "dissolved|dissolves|dissolve|dissolution|disappears|disappeared|clear|in solution",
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
        ("overnight", 16.0 * 3600.0),
        ("a few seconds|several seconds|a couple of seconds|a moment", 5.0),
        ("a few minutes|several minutes|a couple of minutes", 180.0),
    ];
    cursor.eat("for|or for");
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
    cursor.eat("another|a further|an additional|an extra|at least|a total of|a full|up to");
    let duration = quantity::quantity(cursor).filter(Quantity::is_duration)?;
    cursor.eat("more|longer|each");
    Some(Part::Duration(duration))
}

fn level(cursor: &mut Cursor) -> Option<Part> {
    cursor
        .need("to|up to|until the volume is|until the volume reaches|until the total volume is")?;
    cursor.eat("the|a volume of|a final volume of|a total volume of|a total of");
    let level = quantity::quantity(cursor).filter(|own| own.dimension == Dimension::Ml)?;
    cursor.eat("mark|line|total|in total|calibration mark");
    (!at_name_word(*cursor)
        && cursor.probe(lexicon::noun).is_none()
        && !cursor.sees("of")
        && cursor.token().is_none_or(|t| t.number.is_none()))
    .then_some(Part::Level(level))
}

fn reading(cursor: &mut Cursor) -> Option<Part> {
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
        ("inverting|inversion", "invert"),
        ("vortexing", "vortex"),
        ("pipetting|pipeting", "pipette"),
    ];
    cursor.need("by")?;
    cursor.eat("gently|gentle|vigorously|vigorous|carefully");
    let means = cursor.pick(MEANS)?;
    cursor.eat("it|the tube|the flask|the vial");
    Some(Part::Means(means))
}

fn until(cursor: &mut Cursor) -> Option<Part> {
    cursor.eat("or");
    if cursor.eat("to dissolve|to fully dissolve|to completely dissolve") {
        cursor.attempt(|cursor| subject(cursor).filter(|()| !cursor.sees("in")));
        return Some(Part::Until(Ending::Dissolved));
    }
    let awaited = cursor.sees("for");
    cursor.need("until|till|til|for|so that")?;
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
    if cursor.eat("no") {
        cursor.need("solid|solids|crystals|grains|powder|salt|sugar")?;
        cursor.need("remains|remain|is left|are left|is visible|are visible")?;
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
