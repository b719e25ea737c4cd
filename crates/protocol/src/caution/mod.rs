//! Warnings about steps that can still be done as written.

mod claims;
mod concentration;
mod handling;
mod history;
mod totals;
mod unused;

use labwright_world::Catalogue;

use crate::Assumption;
use crate::ground::Draft;
use crate::settle::Settled;
use crate::text::Passage;
use history::History;

/// Its line, and what is amiss, worded to follow "Warning: ".
type Warning = (usize, String);

/// Adds them to the draft's assumptions.
pub(crate) fn review(
    text: &str,
    passages: &[Passage],
    draft: &mut Draft,
    settled: &Settled,
    catalogue: &Catalogue,
) {
    let mut warnings = handling::kept_tips(passages, draft);
    warnings.extend(handling::capped_vessels(draft));
    // With a step missing, the amounts would not add up anyway.
    if draft.faults.is_empty() {
        let statements = claims::statements(text, passages);
        let history = History::of(settled, catalogue);
        warnings.extend(concentration::unmet(&statements, &history, settled, catalogue));
        warnings.extend(totals::unmet(&statements, &history));
        warnings.extend(unused::in_notes(&statements));
        warnings.extend(unused::restated(&statements));
    }
    for (line, message) in warnings {
        draft.assume_at(line, format!("{}{message}", Assumption::WARNING));
    }
}
