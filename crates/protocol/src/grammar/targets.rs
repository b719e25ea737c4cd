//! The parts of a clause that say what is to be reached: a temperature, a pH, a colour, a speed.

use labwright_world::{EndPoint, Hue, ROOM_CELSIUS};

use super::clause::{Part, Value};
use super::lexicon::{at_name_word, has};
use super::quantity::{self, Dimension};
use super::sentence::at_next_clause;
use super::{Cursor, Phrase, materials};
use crate::Temperature;

const UNTIL: &str = "until|till|til|so that|for";
const LINKS: &str = "is|are|is at|are at|reaches|reach|has reached|have reached|reads|shows|hits|\
    gets to|comes to|drops|falls|rises|has dropped|has fallen|has risen|cools|warms|has cooled|\
    have cooled|has warmed|is back at|has come|has come back|comes back|has returned|returns|to reach|to cool|to warm|to drop|to fall|to rise|\
    to come|to heat|boils|to boil|starts|begins|just boils|equals";
const BOILING: &str = "the boil|a boil|boil|boiling|boiling point|the boiling point|\
    its boiling point|a gentle boil|a rolling boil|a simmer|simmering|a gentle simmer";
const FEELS: &[(&str, Temperature)] = &[
    ("warm|lukewarm", Temperature::AtLeast(35.0)),
    ("hot", Temperature::AtLeast(60.0)),
    ("cool|cooled", Temperature::AtMost(30.0)),
    ("cold|chilled", Temperature::AtMost(10.0)),
];
const HUES: &[(&str, Hue)] = &[
    ("colourless|colorless|decolourised|decolorized|decolourises|decolorizes", Hue::Colourless),
    ("white|milky", Hue::White),
    ("pink|magenta", Hue::Pink),
    ("red", Hue::Red),
    ("orange", Hue::Orange),
    ("yellow", Hue::Yellow),
    ("green", Hue::Green),
    ("blue", Hue::Blue),
    ("purple|violet", Hue::Purple),
    ("brown", Hue::Brown),
    ("black|blue-black", Hue::Black),
];
const FADING: &str = "disappears|disappeared|fades|faded|vanishes|gone|discharged";
/// All else that may be said of a change of colour.
const OF_COLOUR: &str = "it|its|the|a|an|first|solution|mixture|liquid|contents|flask|indicator|\
    sample|acid|just|is|has|turns|turn|turned|goes|becomes|stays|remains|changes|changed|change|\
    from|to|colour|color|tint|tinge|faint|faintly|pale|light|deep|dark|bright|permanent|\
    permanently|persistent|lasting|persists|appears|reached|end|point|endpoint|end-point|\
    equivalence|phenolphthalein|completely|you|see|reach";

/// "To 60 °C", "until it boils".
pub(super) fn heat(cursor: &mut Cursor) -> Option<Part> {
    if cursor.eat(UNTIL) {
        return reached(cursor);
    }
    let is_at = cursor.sees("at");
    let is_bound = cursor.sees("above|below|between");
    (is_bound || cursor.eat("to|up to|down to|back to|at|set to|set at|, set to")).then_some(())?;
    // "At room temperature" asks for nothing, unless the verb is about heat.
    (!(is_at && cursor.sees("room"))).then_some(())?;
    Some(Part::Heat(temperature(cursor)?, None))
}

/// "The water reaches 60 °C", "it has cooled".
pub(super) fn reached(cursor: &mut Cursor) -> Option<Part> {
    let start = *cursor;
    let linked = cursor.attempt(|cursor| {
        while !cursor.sees(LINKS) {
            (cursor.since(start).len() < 8 && !cursor.sees(",|and|then"))
                .then(|| cursor.advance())??;
        }
        Some(cursor.since(start))
    });
    let subject: Option<Box<Phrase>> = match linked {
        Some([]) | None => None,
        Some(tokens) => Some(Box::new(materials(tokens)?.pop()?)),
    };
    let link = *cursor;
    cursor.eat(LINKS);
    let says = |words| cursor.since(link).iter().any(|token| has(words, &token.word));
    let implied = match () {
        () if says("boils|boil") => Some(Temperature::Boiling),
        () if says("cooled|cools|cool") => Some(Temperature::AtMost(30.0)),
        () => None,
    };
    cursor.eat("down|up|back");
    let said = cursor.attempt(|cursor| {
        cursor.eat("to|at");
        temperature(cursor).or_else(|| cursor.pick(FEELS).filter(|_| !at_name_word(*cursor)))
    });
    Some(Part::Heat(said.or(implied)?, subject))
}

fn temperature(cursor: &mut Cursor) -> Option<Temperature> {
    let goal = cursor.attempt(|cursor| {
        if cursor.eat(BOILING) {
            return Some(Temperature::Boiling);
        }
        if cursor.eat("room temperature") {
            return Some(Temperature::About(ROOM_CELSIUS));
        }
        cursor.eat("a temperature of|a constant|a steady");
        let least = cursor.eat("at least|above|over|more than|no less than");
        let most = cursor.eat("at most|below|under|less than|no more than");
        let low = cursor.attempt(|cursor| {
            cursor.need("between")?;
            let low = super::name::temperature(cursor).or_else(|| quantity::number(cursor))?;
            cursor.need("and").map(|()| low)
        });
        let celsius = super::name::temperature(cursor)?;
        Some(match () {
            () if least || cursor.eat("or more|or above|or higher") => {
                Temperature::AtLeast(celsius)
            }
            () if most || cursor.eat("or less|or below|or lower") => Temperature::AtMost(celsius),
            () => Temperature::About(low.map_or(celsius, |low| (low + celsius) / 2.0)),
        })
    })?;
    // "To boiling water" and "to 37 °C water" say where to.
    (!at_name_word(*cursor)).then_some(goal)
}

/// "At 300 rpm", "to 600 nm", "at full speed".
pub(super) fn value(cursor: &mut Cursor) -> Option<Part> {
    const PACES: &[(&str, f64)] = &[
        ("full|top|max|maximum|maximal", 1.0),
        ("high", 0.8),
        ("medium|moderate|half", 0.5),
        ("low", 0.25),
    ];
    let is_at = cursor.sees("at");
    cursor.eat("at|to|set to|set at|on");
    if let Some(share) = cursor.pick(PACES) {
        return cursor.need("speed").map(|()| Part::Value(Value::Pace(share)));
    }
    cursor.eat("a speed of|a wavelength of");
    let value = quantity::quantity(cursor)?;
    Some(Part::Value(match value.dimension {
        Dimension::Rpm => Value::Rpm(value.value),
        Dimension::Gravities => Value::Gravities(value.value),
        Dimension::Grams if is_at => Value::Gravities(value.value),
        Dimension::Nanometres => Value::Nanometres(value.value),
        _ => return None,
    }))
}

/// "To the mark".
pub(super) fn mark(cursor: &mut Cursor) -> Option<Part> {
    if cursor.eat("to volume|up to volume|to final volume|to the final volume|up to the final volume|up to final volume") && cursor.probe(|c| { c.eat("of"); quantity::quantity(c).is_none() }) {
        return Some(Part::Mark);
    }
    cursor.need_not("of")?;
    if !cursor.eat("to|up to") {
        cursor.need("until|till")?;
        cursor.need(
            "it|the level|the liquid|the meniscus|the lower meniscus|the bottom of the meniscus",
        )?;
        cursor.need(
            "reaches|is at|is on|sits on|rests on|lies on|is level with|touches|reached|touched",
        )?;
    }
    cursor.eat("the|its");
    cursor.eat("calibration|graduation|fill|etched|engraved|ring");
    cursor.need("mark|line").map(|()| Part::Mark)
}

/// "To pH 7", "until the pH has dropped to 4.5".
pub(super) fn acidity(cursor: &mut Cursor) -> Option<Part> {
    cursor.need("until|till|to|up to|down to")?;
    if cursor.eat("neutral|neutrality|it is neutral|the solution is neutral|the ph is neutral") {
        return Some(Part::End(Some(EndPoint::Ph(7.0))));
    }
    cursor.eat("it reaches|it is at|it is|the solution reaches|the solution is at|the meter reads");
    cursor.eat("you reach|reaching");
    cursor.eat("the|a|its");
    cursor.eat("final");
    cursor.need("ph|ph meter|ph value")?;
    cursor.eat(LINKS);
    cursor.eat("to|of|at|=");
    Some(Part::End(Some(EndPoint::Ph(ph(cursor)?))))
}

/// The number of a pH, or the middle of a range.
pub(super) fn ph(cursor: &mut Cursor) -> Option<f64> {
    cursor.eat(
        "about|approximately|approx|ca|around|roughly|exactly|~|≈|above|below|at least|just above",
    );
    let is_between = cursor.eat("between");
    let low = cursor.advance()?.number?;
    let high = cursor.attempt(|cursor| {
        cursor.need(if is_between { "and" } else { "-|to" })?;
        cursor.advance()?.number
    });
    cursor.attempt(|c| c.need("±|+ / -").and_then(|()| c.advance()?.number));
    (!at_name_word(*cursor)).then(|| high.map_or(low, |high| (low + high) / 2.0))
}

/// "Until a faint pink colour persists", "to the end point".
pub(super) fn colour(cursor: &mut Cursor) -> Option<Part> {
    let is_until = cursor.sees("until|till");
    cursor.need("until|till|to")?;
    let (start, mut hue) = (*cursor, None);
    while !at_next_clause(*cursor) && !cursor.sees("from the|from a") {
        if let Some(own) = cursor.pick(HUES) {
            hue = Some(own);
        } else if cursor.eat(FADING) {
            hue = Some(Hue::Colourless);
        } else if !cursor.eat(OF_COLOUR) {
            break;
        }
    }
    let says = |words| cursor.since(start).iter().any(|token| has(words, &token.word));
    let is_end = says("end|endpoint|end-point|equivalence");
    let is_colour = says("colour|color|indicator");
    let is_seen = hue.is_some_and(|hue| {
        hue != Hue::Colourless || is_colour || !says(FADING) || says("pink|purple|blue")
    });
    let is_meant =
        is_end || (is_until && (is_seen || (is_colour && says("changes|changed|change"))));
    // A colour that lasts at all lasts for good here.
    if says("persists|stays|remains") {
        cursor.attempt(|cursor| {
            cursor.need("for|for at least")?;
            quantity::quantity(cursor).filter(|own| own.is_duration())
        });
    }
    (is_meant && !at_name_word(*cursor)).then_some(Part::End(hue.map(EndPoint::Colour)))
}
