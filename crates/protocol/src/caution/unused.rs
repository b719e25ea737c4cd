//! Amounts that stand in the text, and that no step uses.

use super::Warning;
use super::claims::Statement;
use crate::grammar::asides::is_reagent;
use crate::grammar::lexicon::has;
use crate::text::quote;

/// How far apart two statements of one amount may be, by rounding.
const LEEWAY: f64 = 0.05;

/// A dose of a known substance, on a line that is read as a note.
pub(super) fn in_notes(statements: &[Statement]) -> Vec<Warning> {
    let warning = |note: &Statement| {
        note.doses().into_iter().find_map(|(at, dose)| {
            let end = at.end + usize::from(note.is_before("of", at.end));
            let name = note.tokens.get(end).filter(|own| own.word != "water")?;
            let words = quote(&note.tokens[at.start..=end]);
            let message = format!("this is read as a note, so nothing is done with “{words}”.");
            is_reagent(&name.word).then_some((dose.span.line, message))
        })
    };
    statements.iter().filter(|own| own.is_note).filter_map(warning).collect()
}

/// "18 g (that is, 180 mg)".
pub(super) fn restated(statements: &[Statement]) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for statement in statements.iter().filter(|own| !own.is_note) {
        for pair in statement.doses().windows(2) {
            let [(first_at, first), (second_at, second)] = pair else { continue };
            let between = &statement.tokens[first_at.end..second_at.start];
            let is_restated = matches!(between, [open, rest @ ..] if open.word == "("
                && rest.iter().all(|own| has("that|is|ie|i|e|=|,|.|or", &own.word)))
                && statement.is_before(")", second_at.end);
            let differs = (first.value - second.value).abs() > LEEWAY * first.value;
            if is_restated && first.dimension == second.dimension && differs {
                let [one, other] =
                    [first_at, second_at].map(|at| quote(&statement.tokens[at.clone()]));
                warnings
                    .push((first.span.line, format!("{one} is not {other}; the first is used.")));
            }
        }
    }
    warnings
}
