//! Amounts that the text implies and does not state.

use crate::ground::Draft;
use crate::text::{Passage, Token};

/// What a calculation needs to know of the protocol as a whole.
#[derive(Default)]
pub(crate) struct Recipe {}

impl Recipe {
    pub fn survey(_passages: &[Passage]) -> Self {
        Self {}
    }
}

pub(crate) fn sentence(draft: &mut Draft, tokens: &[Token]) {
    crate::read::plain_sentence(draft, tokens);
}
