//! Writes the new amounts into the text.

use labwright_world::Catalogue;

use super::amounts::{Amount, Role};
use crate::calculate::figures::{figure, mass, volume};
use crate::diagnostic::{Code, Outcome, Span};
use crate::grammar::Dimension;
use crate::grammar::lexicon::{Class, Noun, VOLUMETRIC_FLASK};
use crate::{Diagnostic, text};

/// What is changed besides the doses.
#[derive(Clone, Copy)]
pub(super) struct Choices {
    vessels: bool,
    /// "10 g per litre" becomes "5 g per 500 mL", for where the litre is the batch.
    rates: bool,
}

impl Choices {
    /// The least change first.
    pub const ALL: [Self; 4] = [
        Self { vessels: false, rates: false },
        Self { vessels: false, rates: true },
        Self { vessels: true, rates: false },
        Self { vessels: true, rates: true },
    ];
}

pub(super) fn apply(
    text: &str,
    amounts: &[Amount],
    factor: f64,
    choices: Choices,
    catalogue: &Catalogue,
) -> Result<String, Vec<Diagnostic>> {
    let offset = |line: &str| line.as_ptr().addr() - text.as_ptr().addr();
    let mut amounts = amounts.iter().peekable();
    let (mut out, mut done) = (String::new(), 0);
    for (line, number) in text::lines(text).zip(1..) {
        let starts: Vec<_> = line.char_indices().map(|own| own.0).chain([line.len()]).collect();
        while let Some(amount) = amounts.next_if(|own| own.number.line == number) {
            let new =
                rewritten(amount, factor, choices, catalogue).map_err(|own| vec![own.into()])?;
            let Some((span, words)) = new else { continue };
            let ends = starts.get(span.column - 1).zip(starts.get(span.column - 1 + span.length));
            if let Some((from, to)) = ends.filter(|(from, _)| offset(line) + **from >= done) {
                out += &text[done..offset(line) + from];
                // A table that is set out with spaces keeps its columns.
                let spaces = line[*to..].bytes().take_while(|own| *own == b' ').count();
                let width = if spaces > 1 {
                    (span.length + spaces).saturating_sub(words.chars().count()).max(2)
                } else {
                    spaces
                };
                out += &words;
                out += &" ".repeat(width);
                done = offset(line) + to + spaces;
            }
        }
    }
    Ok(out + &text[done..])
}

/// What is replaced, and by what; none if it stays.
fn rewritten(
    amount: &Amount,
    factor: f64,
    choices: Choices,
    catalogue: &Catalogue,
) -> Outcome<Option<(Span, String)>> {
    let mut value = amount.value * factor;
    match (amount.role, amount.unit) {
        (Role::Rate, _) if !choices.rates => return Ok(None),
        (Role::Vessel(noun), _) if !choices.vessels && noun != VOLUMETRIC_FLASK => return Ok(None),
        (Role::Vessel(noun), unit) => {
            let ml = unit.map_or(1.0, |own| own.2);
            value = vessel_ml(noun, value * ml, amount.number, catalogue)? / ml;
        }
        _ => {}
    }
    let is_handy = match amount.role {
        Role::Drops => (value - value.round()).abs() < 1e-6,
        _ => (1.0..1000.0).contains(&value),
    };
    Ok(Some(match amount.unit {
        Some((end, dimension, size)) if !is_handy || end == amount.number => {
            let words = match (dimension, value * size) {
                (Dimension::Grams, grams) => mass(grams),
                (_, ml @ 1000.0..) => format!("{} L", figure(ml / 1e3)),
                (_, ml) => volume(ml),
            };
            (amount.number.to(end), words)
        }
        _ => (amount.number, figure(value)),
    }))
}

/// The size that there is of this kind of vessel for so many millilitres.
fn vessel_ml(noun: &Noun, ml: f64, span: Span, catalogue: &Catalogue) -> Outcome<f64> {
    let is_its = |kind: &str| match noun.class {
        Class::Vessel(own) => own == kind || (noun.name == "tube" && kind.ends_with("tube")),
        _ => false,
    };
    let models = catalogue.models().filter(|own| is_its(&own.kind));
    let mut sizes: Vec<_> = models.filter_map(|own| own.nominal_ml()).collect();
    sizes.sort_by(f64::total_cmp);
    sizes.dedup();
    let size = sizes.iter().copied().find(|size| *size >= 0.999 * ml).or(sizes.last().copied());
    if noun == VOLUMETRIC_FLASK && size.is_none_or(|size| (size - ml).abs() > 0.001 * ml) {
        let sizes: Vec<_> = sizes.into_iter().map(figure).collect();
        let hint = format!("choose a factor that gives one of {} mL", sizes.join(", "));
        return Err(span.fault(
            Code::BeyondBench,
            format!("there is no volumetric flask of {}", volume(ml)),
            hint,
        ));
    }
    Ok(size.unwrap_or(ml))
}
