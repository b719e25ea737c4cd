//! The small phrases of a calculation: strengths, dilutions, molar masses and vessels.

use crate::grammar::strength::{Basis, Strength, basis, strength};
use crate::grammar::{Cursor, Dimension, Setting, Thing, quantity, thing};
use crate::text::{quote, spoken};

/// A strength, and how it was written.
#[derive(Clone)]
pub(super) struct Stated {
    pub value: Strength,
    pub words: String,
}

impl Stated {
    pub fn with_basis(self, basis: Option<Basis>) -> Self {
        match self.value {
            Strength::Percent(parts, None) => {
                Self { value: Strength::Percent(parts, basis), ..self }
            }
            _ => self,
        }
    }
}

pub(super) fn stated(cursor: &mut Cursor) -> Option<Stated> {
    let start = *cursor;
    let value = strength(cursor)?;
    Some(Stated { value, words: quote(cursor.since(start)) })
}

/// One, or those of "0.1, 0.2 and 0.5 M" or "1%, 2% and 5%".
pub(super) fn strengths(cursor: &mut Cursor) -> Option<Vec<Stated>> {
    let listed = cursor.attempt(|cursor| {
        let mut all: Vec<Result<Stated, &str>> = Vec::new();
        loop {
            all.push(match stated(cursor) {
                Some(own) => Ok(own),
                None => Err(&cursor.advance().filter(|own| own.number.is_some())?.text),
            });
            let goes_on = |c: &mut Cursor| {
                c.need(",|and|, and")?;
                c.token()?.number.filter(|_| c.probe(quantity::quantity).is_none())
            };
            if cursor.attempt(goes_on).is_none() {
                break;
            }
        }
        let last = all.last()?.clone().ok()?;
        let unit =
            last.words.trim_start_matches(|own: char| own.is_ascii_digit() || ".,".contains(own));
        let span = crate::diagnostic::Span::default();
        let whole =
            |number: &str| stated(&mut Cursor::new(&spoken(&format!("{number}{unit}"), span)));
        all.into_iter().map(|own| own.map_or_else(whole, Some)).collect::<Option<Vec<_>>>()
    });
    let is_concentration = |own: &Stated| !matches!(own.value, Strength::Ratio(..));
    listed.filter(|all| all.iter().all(is_concentration))
}

/// "1:10", "1 in 10", "tenfold", "3:1:1".
#[derive(Clone)]
pub(super) struct Dilution {
    /// The sides of a ratio; empty if it is given as a factor.
    pub sides: Vec<f64>,
    /// How many times the volume grows.
    pub factor: f64,
    pub words: String,
}

const FOLDS: &[(&str, f64)] = &[
    ("twofold|two-fold|by half|doubling", 2.0),
    ("threefold|three-fold", 3.0),
    ("fourfold|four-fold", 4.0),
    ("fivefold|five-fold", 5.0),
    ("tenfold|ten-fold|decimal", 10.0),
    ("twentyfold|twenty-fold", 20.0),
    ("fiftyfold|fifty-fold", 50.0),
    ("hundredfold|hundred-fold|a hundredfold|a hundred-fold|one hundred-fold", 100.0),
    ("thousandfold|thousand-fold|a thousandfold|a thousand-fold", 1000.0),
];

pub(super) fn dilution(cursor: &mut Cursor) -> Option<Dilution> {
    cursor.attempt(|cursor| {
        let start = *cursor;
        let (sides, factor) = match cursor.pick(FOLDS) {
            Some(factor) => (Vec::new(), factor),
            None => cursor.attempt(ratio).or_else(|| Some((Vec::new(), factor(cursor)?)))?,
        };
        let words = quote(cursor.since(start));
        basis(cursor);
        (factor.is_finite() && factor > 1.0).then_some(Dilution { sides, factor, words })
    })
}

fn ratio(cursor: &mut Cursor) -> Option<(Vec<f64>, f64)> {
    let mut sides = vec![cursor.advance()?.number?];
    let is_sum = cursor.sees("+");
    while let Some(side) = cursor.attempt(|c| c.need(":|+").and_then(|()| c.advance()?.number)) {
        sides.push(side);
    }
    (sides.len() > 1 && sides.iter().all(|side| *side > 0.0)).then_some(())?;
    let (first, sum) = (sides[0], sides.iter().sum::<f64>());
    // No one dilutes to one in 9 or in 99, or to one in 1.
    let adds_up = is_sum || sides[1] == 1.0 || (sides[1] + 1.0) % 10.0 == 0.0;
    let factor = match sides[..] {
        [1.0, whole] if !adds_up => whole,
        [whole, 1.0] if whole >= 5.0 && !is_sum => whole,
        _ => sum / first,
    };
    Some((sides, factor))
}

fn factor(cursor: &mut Cursor) -> Option<f64> {
    if cursor.eat("by a factor of|a factor of|a dilution factor of") {
        return quantity::number(cursor);
    }
    let is_fraction = cursor.peek().starts_with("1/");
    let first = quantity::number(cursor)?;
    let factor = if is_fraction {
        1.0 / first
    } else if cursor.eat("fold|- fold") {
        return Some(first);
    } else {
        cursor.need("in|to|- in -|part in")?;
        (first == 1.0).then(|| quantity::number(cursor))??
    };
    (!quantity::is_unit(cursor.peek()) && !cursor.sees("volume|vol|of|%|m|x")).then_some(factor)
}

/// "MW 58.44", "58.44 g/mol", "formula weight = 58.44 g/mol".
pub(super) fn molar_mass(cursor: &mut Cursor) -> Option<f64> {
    cursor.attempt(|cursor| {
        let is_named = cursor.eat(MOLAR_MASS);
        if is_named {
            cursor.eat("=|:|of|is|~");
        }
        let grams = cursor.advance()?.number.filter(|grams| *grams > 0.0)?;
        (cursor.eat(PER_MOLE)
            || is_named && !quantity::is_unit(cursor.peek()) && !cursor.sees("kda|k"))
        .then_some(grams)
    })
}

pub(super) const MOLAR_MASS: &str = "mw|fw|mr|mwt|rmm|rfm|m . w|f . w|mol wt|mol . wt|molar mass|\
    molecular weight|molecular mass|formula weight|formula mass|relative formula mass|m =|mm =";
const PER_MOLE: &str = "g / mol|g / mole|g per mol|g per mole|grams per mole|g mol-1|g·mol-1|\
    gmol-1|g mol ^ - 1|da";

pub(super) fn vessel(cursor: &mut Cursor) -> Option<Thing> {
    let setting =
        Setting { goal_pending: true, with_pending: true, at_pending: true, ..Setting::default() };
    cursor.attempt(|cursor| thing::thing(cursor, setting).filter(Thing::names_vessel))
}

pub(super) fn volume(cursor: &mut Cursor) -> Option<f64> {
    cursor.attempt(|cursor| {
        super::item::dose(cursor).filter(|own| own.dimension == Dimension::Ml).map(|own| own.value)
    })
}
