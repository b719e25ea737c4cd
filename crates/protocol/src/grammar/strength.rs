//! Concentrations.

use super::Cursor;
use super::quantity::{self, Dimension, UNITS};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Strength {
    /// Moles in a litre.
    Molar(f64),
    /// Equivalents in a litre.
    Normal(f64),
    /// Parts in a hundred, and of what, if the text says.
    Percent(f64, Option<Basis>),
    /// Times the working strength, as in 10X.
    Fold(f64),
    GramsPerMl(f64),
    /// Of an enzyme or an antibiotic.
    UnitsPerMl(f64),
    /// The two sides of 1:10.
    Ratio(f64, f64),
    Ph(f64),
    /// It stands where a strength would, and nothing can be calculated from it: a range, a proof,
    /// a count of cells, or a length like 60 mm.
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Basis {
    MassInVolume,
    VolumeInVolume,
    MassInMass,
}

const MOLARITIES: &[(&str, f64)] = &[
    ("m|molar", 1.0),
    ("mm|millimolar|mmolar", 1e-3),
    ("um|micromolar|umolar", 1e-6),
    ("nm|nanomolar", 1e-9),
    ("pm|picomolar", 1e-12),
];
pub(crate) const MOLES: &[(&str, f64)] = &[
    ("mol|mols|mole|moles", 1.0),
    ("mmol|mmols|mmole|mmoles|millimole|millimoles", 1e-3),
    ("umol|umols|umole|umoles|micromole|micromoles", 1e-6),
    ("nmol|nmols|nmole|nmoles|nanomole|nanomoles", 1e-9),
    ("pmol|pmols|pmole|pmoles|picomole|picomoles", 1e-12),
];
const BASES: &[(&str, Basis)] = &[
    (
        "w / v|wt / vol|wt / v|w / vol|m / v|w : v|weight / volume|mass / volume|weight per volume",
        Basis::MassInVolume,
    ),
    ("v / v|vol / vol|v : v|volume / volume|by volume|vol", Basis::VolumeInVolume),
    ("w / w|wt / wt|m / m|w : w|weight / weight|by weight|by mass|wt", Basis::MassInMass),
];
const NAMED: &[(&str, f64)] = &[
    ("half-strength|half strength", 0.5),
    ("quarter-strength|quarter strength", 0.25),
    ("single-strength|single strength", 1.0),
    ("double-strength|double strength", 2.0),
];
/// In millilitres.
const INVERSE_VOLUMES: &[(&str, f64)] =
    &[("l-1|l ^ - 1|dm-3", 1e3), ("ml-1|ml ^ - 1|cm-3", 1.0), ("ul-1|ul ^ - 1", 1e-3)];

/// A concentration, or a pH, which is part of a name.
pub(crate) fn strength(cursor: &mut Cursor) -> Option<Strength> {
    if let Some(fold) = cursor.pick(NAMED) {
        return Some(Strength::Fold(fold));
    }
    cursor.attempt(acidity).or_else(|| cursor.attempt(concentration))
}

fn acidity(cursor: &mut Cursor) -> Option<Strength> {
    cursor.need("ph")?;
    cursor.eat("=|~|≈|of|:");
    let low = cursor.advance()?.number?;
    let high = cursor.attempt(|cursor| {
        cursor.need("-")?;
        let high = cursor.advance()?.number.filter(|high| *high > low && *high <= 14.0);
        high.filter(|_| !quantity::is_unit(cursor.peek()))
    });
    quantity::plus_or_minus(cursor);
    Some(Strength::Ph(high.map_or(low, |high| (low + high) / 2.0)))
}

fn concentration(cursor: &mut Cursor) -> Option<Strength> {
    cursor.eat("~|≈");
    let value = match cursor.token()?.number {
        Some(_) => cursor.advance()?.number?,
        None => {
            quantity::number(cursor).filter(|_| cursor.sees("molar|percent|per cent|normal"))?
        }
    };
    let side =
        |cursor: &mut Cursor| cursor.attempt(|c| c.need(":").and_then(|()| c.advance()?.number));
    if let Some(second) = side(cursor) {
        let mut ratio = Strength::Ratio(value, second);
        while side(cursor).is_some() {
            ratio = Strength::Other;
        }
        basis(cursor);
        return Some(ratio);
    }
    let is_range = cursor.attempt(|c| c.need("-").and_then(|()| c.advance()?.number)).is_some();
    cursor.eat("-");
    let strength =
        cursor.attempt(|cursor| per_volume(cursor, value)).or_else(|| unit(cursor, value))?;
    Some(if is_range { Strength::Other } else { strength })
}

fn unit(cursor: &mut Cursor, value: f64) -> Option<Strength> {
    let written = cursor.token()?.text.as_str();
    if quantity::is_minutes(*cursor) || written == "nm" || written == "pm" {
        return None;
    }
    if let Some(factor) = cursor.pick(MOLARITIES) {
        let is_length = written.chars().count() == 2 && written.ends_with('m');
        return Some(if is_length { Strength::Other } else { Strength::Molar(value * factor) });
    }
    let before = cursor.attempt(|cursor| basis(cursor).filter(|_| cursor.sees("%")));
    if cursor.eat("%|percent|per cent|pct") {
        return Some(Strength::Percent(value, before.or_else(|| basis(cursor))));
    }
    cursor.need_not("x g|× g")?;
    let strength = cursor.pick(&[
        ("x|×", Strength::Fold(value)),
        ("n|normal", Strength::Normal(value)),
        ("ppm", Strength::GramsPerMl(value * 1e-6)),
        ("proof", Strength::Other),
    ])?;
    // "2 x 5 mL" counts.
    let counts = matches!(strength, Strength::Fold(_))
        && quantity::quantity(&mut { *cursor })
            .is_some_and(|own| own.dimension != Dimension::Celsius);
    (!counts).then_some(strength)
}

/// "w/v", in brackets or not.
pub(crate) fn basis(cursor: &mut Cursor) -> Option<Basis> {
    cursor.attempt(|cursor| {
        let is_bracketed = cursor.eat("(|[");
        let basis = cursor.pick(BASES)?;
        (!is_bracketed || cursor.eat(")|]")).then_some(basis)
    })
}

/// "mg/mL", "g per 100 mL", "mol L-1".
fn per_volume(cursor: &mut Cursor, value: f64) -> Option<Strength> {
    let top = match cursor.pick(UNITS) {
        Some((Dimension::Grams, grams)) => Strength::GramsPerMl(value * grams),
        Some((Dimension::Ml, ml)) => {
            Strength::Percent(value * ml * 100.0, Some(Basis::VolumeInVolume))
        }
        Some(_) => return None,
        None if cursor.eat("u|unit|units|iu") => Strength::UnitsPerMl(value),
        None if cursor.eat("cell|cells|cfu|pfu|copies|particles") => Strength::Other,
        None => Strength::Molar(value * cursor.pick(MOLES)? * 1e3),
    };
    let ml = cursor.pick(INVERSE_VOLUMES).or_else(|| {
        cursor.need("/|per")?;
        let count = cursor.attempt(|cursor| cursor.advance()?.number).unwrap_or(1.0);
        let (dimension, ml) = cursor.pick(UNITS)?;
        (dimension == Dimension::Ml && count > 0.0).then_some(count * ml)
    })?;
    Some(match top {
        Strength::GramsPerMl(grams) => Strength::GramsPerMl(grams / ml),
        Strength::Percent(parts, basis) => Strength::Percent(parts / ml, basis),
        Strength::UnitsPerMl(units) => Strength::UnitsPerMl(units / ml),
        Strength::Molar(moles) => Strength::Molar(moles / ml),
        other => other,
    })
}
