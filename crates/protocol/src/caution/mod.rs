//! Warnings about steps that can still be done as written.

use labwright_world::Catalogue;

use crate::ground::Draft;
use crate::settle::Settled;
use crate::text::Passage;

/// Adds them to the draft's assumptions.
pub(crate) fn review(
    _passages: &[Passage],
    _draft: &mut Draft,
    _settled: &Settled,
    _catalogue: &Catalogue,
) {
}
