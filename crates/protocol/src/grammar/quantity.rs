//! Numbers, and numbers with units.

use super::Cursor;
use super::lexicon::has;
use crate::diagnostic::Span;
use crate::text::quote;
use crate::wording;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Dimension {
    Grams,
    Ml,
    /// Fluid for a liquid, and by weight for a powder.
    Ounces,
    Seconds,
    Celsius,
    Rpm,
    /// Times the pull of gravity.
    Gravities,
    Nanometres,
}

#[derive(Debug, Clone)]
pub(crate) struct Quantity {
    pub value: f64,
    pub dimension: Dimension,
    /// A kitchen measure, which says nothing of whether the substance is a liquid.
    pub is_household: bool,
    /// It is a number of drops.
    pub is_counted: bool,
    /// How it was read, where there was a choice.
    pub assumption: Option<String>,
    pub span: Span,
}

impl Quantity {
    /// A volume that the text does not state.
    pub fn ml(value: f64, span: Span) -> Self {
        let dimension = Dimension::Ml;
        Self { value, dimension, is_household: false, is_counted: false, assumption: None, span }
    }
    pub fn is_dose(&self) -> bool {
        matches!(self.dimension, Dimension::Grams | Dimension::Ml | Dimension::Ounces)
    }

    pub fn is_duration(&self) -> bool {
        self.dimension == Dimension::Seconds
    }
}

const UNITS: &[(&str, (Dimension, f64))] = &[
    ("g|gram|grams|gramme|grammes|gm|gms|gr", (Dimension::Grams, 1.0)),
    ("mg|milligram|milligrams", (Dimension::Grams, 1e-3)),
    ("ug|mcg|microgram|micrograms", (Dimension::Grams, 1e-6)),
    ("kg|kilogram|kilograms|kilo|kilos", (Dimension::Grams, 1e3)),
    ("lb|lbs|pound|pounds", (Dimension::Grams, 453.59)),
    ("ml|mls|millilitre|millilitres|milliliter|milliliters|cc|cm3|cm ^ 3", (Dimension::Ml, 1.0)),
    ("ul|microlitre|microlitres|microliter|microliters", (Dimension::Ml, 1e-3)),
    ("cl|centilitre|centilitres|centiliter|centiliters", (Dimension::Ml, 10.0)),
    ("dl|decilitre|decilitres|deciliter|deciliters", (Dimension::Ml, 100.0)),
    ("l|litre|litres|liter|liters|dm3", (Dimension::Ml, 1e3)),
    ("fl oz|floz|fluid ounce|fluid ounces", (Dimension::Ml, 29.574)),
    ("oz|ounce|ounces", (Dimension::Ounces, 1.0)),
    ("s|sec|secs|second|seconds", (Dimension::Seconds, 1.0)),
    ("min|mins|minute|minutes", (Dimension::Seconds, 60.0)),
    ("h|hr|hrs|hour|hours", (Dimension::Seconds, 3600.0)),
    (
        "° c|℃|oc|degrees c|deg c|degrees celsius|degrees centigrade|celsius|degc|degree celsius",
        (Dimension::Celsius, 1.0),
    ),
    ("day|days", (Dimension::Seconds, 86400.0)),
    ("rpm|r / min|revolutions per minute", (Dimension::Rpm, 1.0)),
    ("x g|× g|xg|rcf", (Dimension::Gravities, 1.0)),
    ("nm|nanometres|nanometers", (Dimension::Nanometres, 1.0)),
];
/// In millilitres.
const HOUSEHOLD: &[(&str, f64)] = &[
    ("tsp|tsps|teaspoon|teaspoons|teaspoonful|teaspoonfuls", 4.93),
    ("tbsp|tbsps|tbs|tablespoon|tablespoons|tablespoonful|tablespoonfuls", 14.79),
    ("cup|cups", 236.6),
    ("shot|shots|jigger|jiggers", 44.4),
    ("drop|drops", 0.05),
];

const ROUGHLY: &str =
    "about|approximately|approx|around|roughly|ca|circa|~|≈|exactly|precisely|just";
const SMALL: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] =
    ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const SHARES: &[(&str, f64)] = &[
    ("half|a half|one half|one-half", 0.5),
    ("a third|one third|one-third", 1.0 / 3.0),
    ("two thirds|two-thirds", 2.0 / 3.0),
    ("a quarter|one quarter|one-quarter|a fourth|one fourth", 0.25),
    ("three quarters|three-quarters", 0.75),
    ("a fifth|one fifth|one-fifth", 0.2),
    ("a tenth|one tenth|one-tenth", 0.1),
];

pub(crate) fn is_unit(word: &str) -> bool {
    UNITS.iter().any(|unit| has(unit.0, word)) || HOUSEHOLD.iter().any(|unit| has(unit.0, word))
}

fn below_hundred(cursor: &mut Cursor) -> Option<f64> {
    let small = |word: &str| SMALL.iter().position(|own| *own == word);
    let tens = |word: &str| TENS.iter().position(|own| *own == word).map(|at| 20 + 10 * at);
    cursor.attempt(|cursor| {
        let word = cursor.advance()?.word.as_str();
        let value = match (word.split_once('-'), tens(word)) {
            (Some((first, second)), _) => tens(first)? + small(second)?,
            (None, Some(tens)) => tens + cursor.attempt(|c| small(&c.advance()?.word)).unwrap_or(0),
            (None, None) => small(word)?,
        };
        Some(value as f64)
    })
}

/// In digits or in words.
pub(crate) fn number(cursor: &mut Cursor) -> Option<f64> {
    let digits = |cursor: &mut Cursor| cursor.attempt(|cursor| cursor.advance()?.number);
    let mut value = if cursor.eat("a hundred") {
        100.0
    } else if let Some(value) = digits(cursor) {
        // As in "1 1/2" and "1 000".
        let more = cursor.attempt(|cursor| {
            let token = cursor.advance()?;
            let (more, whole) = (token.number?, value.fract() == 0.0);
            let grouped = token.text.len() == 3 && more % 100.0 == 0.0 && value < 10.0;
            let fraction = more < 1.0 && !token.text.contains(['.', ',']) && more > 0.0;
            let unit_follows = is_unit(cursor.peek())
                && !cursor.probe(|c| c.advance().is_some() && super::lexicon::noun(c).is_some());
            match (whole, fraction, grouped && unit_follows) {
                (true, true, _) => Some(value + more),
                (true, _, true) => Some(value * 1000.0 + more),
                _ => None,
            }
        });
        return Some(more.unwrap_or(value));
    } else {
        below_hundred(cursor)? * if cursor.eat("hundred") { 100.0 } else { 1.0 }
    };
    if value >= 100.0 {
        let rest = cursor.attempt(|cursor| {
            cursor.eat("and");
            below_hundred(cursor)
        });
        value += rest.unwrap_or(0.0);
    }
    Some(value + if cursor.eat("and a half") { 0.5 } else { 0.0 })
}

/// A whole number of things or of times.
pub(crate) fn count(cursor: &mut Cursor) -> Option<usize> {
    cursor.attempt(|cursor| {
        let value = number(cursor)?;
        (value.fract() == 0.0 && value >= 1.0).then_some(value as usize)
    })
}

/// "Twice", "three more times".
pub(crate) fn times(cursor: &mut Cursor) -> Option<usize> {
    cursor.pick(&[("twice|twice more", 2), ("thrice", 3)]).or_else(|| {
        cursor.attempt(|cursor| {
            cursor.eat("another|a further");
            let count = count(cursor)?;
            // Of "3 to 5 times", the most is sure to be enough.
            let count = cursor
                .attempt(|c| c.need("-|to|or").and_then(|()| self::count(c)))
                .unwrap_or(count);
            cursor.eat("more|additional");
            cursor.need("times|time|x|×|times more")?;
            Some(count)
        })
    })
}

/// A part of a whole, between 0 and 1.
pub(crate) fn share(cursor: &mut Cursor) -> Option<f64> {
    cursor.attempt(|cursor| {
        cursor.eat(ROUGHLY);
        let ordinal = cursor.sees("a third|a fourth|a fifth|a tenth");
        if let Some(share) = cursor.pick(SHARES) {
            return (!ordinal || cursor.sees("of|into|to|in")).then_some(share);
        }
        let is_fraction = !cursor.peek().contains(['.', ',']);
        let value = number(cursor)?;
        let percent = cursor.eat("%|percent|per cent");
        let share = if percent { value / 100.0 } else { value };
        ((percent || (is_fraction && value < 1.0)) && cursor.sees("of")).then_some(share)
    })
}

pub(crate) fn quantity(cursor: &mut Cursor) -> Option<Quantity> {
    cursor.attempt(|cursor| {
        let start = *cursor;
        cursor.eat(ROUGHLY);
        let mut quantity = simple(cursor)?;
        if let Some(high) = cursor.attempt(|cursor| {
            cursor.need("-")?;
            simple(cursor)
                .filter(|high| high.dimension == quantity.dimension && high.value > quantity.value)
        }) {
            quantity.value = (quantity.value + high.value) / 2.0;
            quantity.assumption = Some(middle_of(*cursor, start));
        }
        // As in "1 min 30 s".
        while let Some(more) = cursor.attempt(|cursor| {
            cursor.eat("and");
            simple(cursor).filter(|more| {
                quantity.is_duration() && more.is_duration() && more.value < quantity.value
            })
        }) {
            quantity.value += more.value;
        }
        quantity.span = cursor.span_since(start);
        Some(quantity)
    })
}

fn middle_of(end: Cursor, start: Cursor) -> String {
    format!("“{}” is taken as the middle of that range.", quote(end.since(start)))
}

fn simple(cursor: &mut Cursor) -> Option<Quantity> {
    let start = *cursor;
    let mut is_range = false;
    let mut value = if let Some(share) = cursor.pick(SHARES) {
        cursor.eat("of");
        cursor.eat("a|an");
        share
    } else if let Some(low) = number(cursor) {
        let high = cursor.attempt(|cursor| {
            cursor.need("-|to")?;
            number(cursor).filter(|high| *high > low)
        });
        is_range = high.is_some();
        high.map_or(low, |high| (low + high) / 2.0)
    } else {
        // "A second beaker", "a drop" and "a cup" need more than this to be amounts.
        cursor.need("a|an")?;
        let word = cursor.peek();
        (word.len() > 2 && word != "second").then_some(1.0)?
    };
    cursor.eat("-");
    cursor.eat("more|additional|extra|further|level|full");
    let (dimension, factor, is_household) = match cursor.pick(UNITS) {
        Some((dimension, factor)) => (dimension, factor, false),
        None if cursor.eat("° f|℉|degrees f|degrees fahrenheit|fahrenheit") => {
            value = ((value - 32.0) / 1.8).round();
            (Dimension::Celsius, 1.0, false)
        }
        // These are units only straight after digits.
        None if start.token()?.number.is_some()
            && !cursor.sees("° k|degrees kelvin")
            && cursor.eat("c|°|degrees") =>
        {
            (Dimension::Celsius, 1.0, false)
        }
        None => (Dimension::Ml, cursor.pick(HOUSEHOLD)?, true),
    };
    let is_vessel = is_household
        && !cursor.since(start).iter().any(|own| has("drop|drops", &own.word))
        && !cursor.sees("of|more")
        && !super::lexicon::at_name_word(*cursor);
    let holds_a_dose = is_household
        && cursor
            .probe(|c| c.eat("of") && super::name::strength(c).is_none() && number(c).is_some());
    if cursor.sees("/|per")
        || is_vessel
        || holds_a_dose
        || (is_household && cursor.sees("glass|glasses"))
    {
        return None;
    }
    let mut value = value * factor;
    if dimension == Dimension::Seconds && cursor.eat("and a half") {
        value += factor / 2.0;
    }
    let written = quote(cursor.since(start));
    let is_counted = written.to_lowercase().contains("drop");
    if is_counted {
        value = (value / factor - 1e-9).ceil() * factor;
    }
    let assumption = match (is_household && !is_counted, is_range) {
        (true, _) => Some(format!("“{written}” is taken as {} mL.", wording::number(value))),
        (false, true) => Some(middle_of(*cursor, start)),
        (false, false) => None,
    };
    Some(Quantity {
        value,
        dimension,
        is_household,
        is_counted,
        assumption,
        span: cursor.span_since(start),
    })
}
