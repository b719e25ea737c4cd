//! A stated total that the parts do not give.

use std::ops::Range;

use super::Warning;
use super::claims::Statement;
use super::history::{History, State};
use crate::Amount;
use crate::text::quote;

const LEEWAY: f64 = 0.05;
const TOTALS: &str = "total|totalling|totaling|makes|yields|yield";
/// After a volume, these make it that of a part.
const PARTS: &str = "per|/|each|aliquots|aliquot|portions";

pub(super) fn unmet(statements: &[Statement], history: &History) -> Vec<Warning> {
    let mixtures = history.states.iter().filter(|own| own.is_mixture() && own.addition.is_some());
    let Some(last) = mixtures.clone().next_back() else { return Vec::new() };
    let mut warnings = Vec::new();
    for statement in statements {
        let totals: Vec<_> =
            statement.volumes().filter(|(at, _)| is_total(statement, at)).collect();
        // A table may have a column for each of several batches.
        let is_met = |ml: f64, line: usize| {
            let is_near = |own: f64| (own - ml).abs() <= LEEWAY * ml;
            let additions = history.states.iter().filter_map(|own| own.addition);
            let holds =
                |own: &State| is_near(own.contents.volume_ml()) || is_near(own.liquids_ml());
            history.states.iter().filter(|own| own.addition.is_some()).any(holds)
                || is_near(additions.filter(|own| own.0 == line).map(|own| own.1).sum())
        };
        let Some((at, total)) = totals.first() else { continue };
        if totals.iter().any(|(_, own)| is_met(own.value, own.span.line)) {
            continue;
        }
        let line = total.span.line;
        let so_far = mixtures.clone().rfind(|own| own.addition.is_some_and(|own| own.0 <= line));
        let state = so_far.filter(|_| !statement.is_title).unwrap_or(last);
        let ml = format!("{:.2e}", state.contents.volume_ml()).parse().unwrap_or(0.0);
        let message = format!(
            "the text says {}, but what is in the {} comes to {}.",
            quote(&statement.tokens[at.clone()]),
            state.vessel,
            Amount::Ml(ml)
        );
        warnings.push((line, message));
    }
    warnings
}

fn is_total(statement: &Statement, at: &Range<usize>) -> bool {
    let is_said = statement.is_after(TOTALS, at.start, 3)
        || statement.is_before("total|in total|in all|final", at.end)
        || (statement.is_after("final", at.start, 3) && statement.is_after("volume", at.start, 2));
    let is_batch = statement.is_title && statement.is_after("for|(|make", at.start, 1);
    let is_part = statement.is_before(PARTS, at.end) || statement.is_before("of", at.end);
    let is_other = statement.is_after("per|each|if|should|about|least|exceed|than", at.start, 6);
    (is_said || is_batch) && !is_part && !is_other
}
