//! Numbers with units.

mod numbers;
mod units;

use numbers::SHARES;
pub(crate) use numbers::{count, multiplier, number, share, times};
use units::HOUSEHOLD;
pub(crate) use units::{UNITS, is_unit};

use super::Cursor;
use super::lexicon::{self, at_name_word};
use crate::diagnostic::Span;
use crate::text::{Token, quote, spoken};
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

pub(crate) fn is_dose_unit(unit: &Token) -> bool {
    let one = [spoken("2", unit.span), vec![unit.clone()]].concat();
    quantity(&mut Cursor::new(&one)).is_some_and(|own| own.is_dose())
}

/// Whether unknown words part a number from its unit, as in "2 big drops of dye".
pub(crate) fn has_split_dose(tokens: &[Token]) -> bool {
    let is_filler = |own: &Token| own.is_word() && !lexicon::is_function_word(&own.word);
    let at_unit = |mut cursor: Cursor| {
        let is_vessel = cursor.probe(lexicon::noun).is_some();
        let Some(unit) = cursor.advance().filter(|own| is_filler(own) && !is_vessel) else {
            return false;
        };
        match is_dose_unit(unit) {
            true => cursor.sees("of") || at_name_word(cursor),
            // A unit that is misspelt or unknown, as in "2 heaped scoops of salt".
            false => cursor.eat("of") && super::unmeasured::at_substance(cursor),
        }
    };
    (0..tokens.len()).filter(|at| tokens[*at].number.is_some()).any(|at| {
        let fillers = tokens[at + 1..].iter().take(3).take_while(|own| is_filler(own)).count();
        quantity(&mut Cursor::new(&tokens[at..])).is_none()
            && (1..=fillers).any(|count| at_unit(Cursor::new(&tokens[at + 1 + count..])))
    })
}

pub(crate) const ROUGHLY: &str = "about|approximately|approx|approx .|appr|aprox|around|roughly|ca|\
    ca .|circa|~|≈|≃|≅|exactly|precisely|just|nearly|almost|close to";
/// The bound itself meets these.
const BOUNDS: &str = "at least|≥|> =|a minimum of|minimum|no less than|not less than|at most|≤|< =|\
    a maximum of|maximum|max|no more than|not more than|no longer than";
/// The bound is as good as any time or temperature just past it. That is not so of an amount.
const STRICT_BOUNDS: &str = ">|<|more than|less than|longer than";

pub(crate) fn quantity(cursor: &mut Cursor) -> Option<Quantity> {
    cursor.attempt(|cursor| {
        let start = *cursor;
        let is_bound = cursor.eat(BOUNDS);
        let is_strict = !is_bound && cursor.eat(STRICT_BOUNDS);
        cursor.eat(ROUGHLY);
        let mut quantity = simple(cursor).filter(|own| !(is_strict && own.is_dose()))?;
        if let Some(high) = cursor.attempt(|cursor| {
            // "Add 5 mL to 10 mL of water" is no range.
            cursor.need(if quantity.is_duration() { "-|~|to" } else { "-" })?;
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
        cursor.attempt(tolerance);
        if (is_bound || is_strict) && quantity.assumption.is_none() {
            let written = quote(cursor.since(start));
            quantity.assumption = Some(format!("“{written}” is taken as just that much."));
        }
        quantity.span = cursor.span_since(start);
        Some(quantity)
    })
}

fn middle_of(end: Cursor, start: Cursor) -> String {
    format!("“{}” is taken as the middle of that range.", quote(end.since(start)))
}

/// "± 0.1", which leaves the cursor before any unit.
pub(super) fn plus_or_minus(cursor: &mut Cursor) -> Option<()> {
    cursor.attempt(|cursor| {
        cursor.need("±|+ / -|+ -|+ /|plus or minus")?;
        cursor.advance()?.number.map(|_| ())
    })
}

/// "± 0.1 g", "(± 5%)".
fn tolerance(cursor: &mut Cursor) -> Option<()> {
    let is_bracketed = cursor.eat("(");
    plus_or_minus(cursor)?;
    _ = cursor.pick(UNITS).is_some() || cursor.eat("%|°|c");
    if is_bracketed { cursor.need(")") } else { Some(()) }
}

/// A number or the middle of a range, and whether it is a range.
fn size(cursor: &mut Cursor) -> Option<(f64, bool)> {
    if let Some(share) = cursor.pick(SHARES) {
        cursor.eat("of");
        cursor.eat("a|an");
        return Some((share, false));
    }
    let is_between = cursor.eat("between");
    // "15/50 mL" offers a choice.
    let top = cursor.peek().split_once('/').map(|(top, _)| top.len());
    top.is_none_or(|digits| digits == 1).then_some(())?;
    // "Heat the second one to 70 °C".
    let is_pronoun =
        cursor.probe(|c| c.eat("one to") && c.token().is_some_and(|own| own.number.is_some()));
    (!is_pronoun).then_some(())?;
    let Some(low) = number(cursor) else {
        // "A second beaker", "a drop" and "a cup" need more than this to be amounts.
        cursor.need("a|an")?;
        let word = cursor.peek();
        return (word.len() > 2 && word != "second" && !is_between).then_some((1.0, false));
    };
    if top.is_some() {
        cursor.eat("a|an|of a|of an");
    }
    let high = cursor.attempt(|cursor| {
        let is_choice = cursor.sees("or");
        cursor.need(if is_between { "and|-" } else { "-|to|~|or" })?;
        number(cursor).filter(|high| *high > low && (!is_choice || *high == low + 1.0))
    });
    (high.is_some() || !is_between).then_some(())?;
    plus_or_minus(cursor);
    Some((high.map_or(low, |high| (low + high) / 2.0), high.is_some()))
}

/// What to multiply by, if the mark in a number like 1,500 or 1.500 could be read in two ways.
fn separator(written: &Token, dimension: Dimension, factor: f64) -> Option<f64> {
    let mark = written.text.find([',', '.'])?;
    let (whole, rest) = (&written.text[..mark], &written.text[mark + 1..]);
    let is_digits = |part: &str| part.bytes().all(|own| own.is_ascii_digit());
    let fits = (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3;
    (fits && is_digits(whole) && is_digits(rest)).then_some(())?;
    let (is_comma, is_round) = (written.text.contains(','), rest.ends_with("00"));
    match dimension {
        Dimension::Rpm | Dimension::Gravities => (!is_comma && factor == 1.0).then_some(1e3),
        // No one weighs out kilograms to the gram, or measures out cubic metres.
        Dimension::Grams if is_comma && factor == 1.0 && !is_round => Some(1e-3),
        _ if is_comma && factor >= 1e3 => Some(1e-3),
        _ => (is_comma || is_round).then_some(1.0),
    }
}

/// What follows makes a concentration or a rate of it.
fn is_divided(mut cursor: Cursor) -> bool {
    if cursor.sees("l-1|ml-1|ul-1|mol-1|min-1|dm-3|%|l ^|ml ^|mol ^") {
        return true;
    }
    // "Per tube" only says that each gets as much.
    cursor.eat("/|per")
        && !cursor.sees("well")
        && (is_unit(cursor.peek()) || super::lexicon::noun(&mut cursor).is_none())
}

fn simple(cursor: &mut Cursor) -> Option<Quantity> {
    let start = *cursor;
    let is_minus = cursor.eat("minus");
    let (mut value, is_range) = size(cursor)?;
    let digits = cursor.since(start).last().filter(|last| last.number.is_some());
    cursor.eat("-");
    cursor.eat("more|additional|extra|further|level|full|heaped|heaping|rounded");
    let mut reading = None;
    let (dimension, factor, is_household) = match cursor.pick(UNITS) {
        // In capitals it is a concentration.
        Some(_) if cursor.since(start).last()?.text == "nM" => return None,
        Some((dimension, factor)) => (dimension, factor, false),
        None if cursor.eat("° f|℉|degrees f|deg f|degrees fahrenheit|fahrenheit") => {
            value = ((value - 32.0) / 1.8).round();
            (Dimension::Celsius, 1.0, false)
        }
        // These are units only straight after digits.
        None if digits.is_some()
            && !cursor.sees("° k|degrees kelvin|degree angle|degrees angle|° angle")
            && cursor.eat("c|°|degrees|degree|deg") =>
        {
            (Dimension::Celsius, 1.0, false)
        }
        None if digits.is_some() && is_minutes(*cursor) => {
            cursor.advance();
            reading = Some(wording::duration(value * 60.0));
            (Dimension::Seconds, 60.0, false)
        }
        None => (Dimension::Ml, cursor.pick(HOUSEHOLD)?, true),
    };
    let written = quote(cursor.since(start));
    let is_counted = written.to_lowercase().contains("drop");
    let is_vessel =
        is_household && !is_counted && !cursor.sees("of|more") && !at_name_word(*cursor);
    let holds_a_dose = is_household
        && cursor.probe(|c| {
            c.eat("of") && super::strength::strength(c).is_none() && number(c).is_some()
        });
    if is_divided(*cursor)
        || is_vessel
        || holds_a_dose
        || (is_household && cursor.sees("glass|glasses"))
        || (is_minus && dimension != Dimension::Celsius)
    {
        return None;
    }
    if let Some(shift) =
        digits.filter(|_| !is_range).and_then(|own| separator(own, dimension, factor))
    {
        value *= shift;
        let unit = quote(cursor.since(start).rsplit(|own| own.number.is_some()).next()?);
        reading = Some(format!("{} {unit}", (value * 1e3).round() / 1e3));
    }
    let mut value = if is_minus { -value } else { value * factor };
    if dimension == Dimension::Seconds && cursor.eat("and a half") {
        value += factor / 2.0;
    }
    if is_counted {
        value = (value / factor - 1e-9).ceil() * factor;
    } else if is_household {
        reading = Some(format!("{} mL", wording::number(value)));
    }
    let assumption = match reading {
        Some(reading) => Some(format!("“{written}” is taken as {reading}.")),
        None => is_range.then(|| middle_of(*cursor, start)),
    };
    let span = cursor.span_since(start);
    Some(Quantity { value, dimension, is_household, is_counted, assumption, span })
}

/// The "m" of "for 5 m", which before a name would be molar.
pub(super) fn is_minutes(mut cursor: Cursor) -> bool {
    cursor.advance().is_some_and(|unit| unit.text == "m")
        && (cursor.is_done() || cursor.sees("at|in|on|to|and|then|,|.|;|)|with|until"))
}
