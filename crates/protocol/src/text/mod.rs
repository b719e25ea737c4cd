//! From a file's characters to sentences of tokens, each of which knows its place.
//!
//! `markup` and `layout` find the blocks, `roles` says what each sentence is for, and `recipe`
//! writes the amounts of lists and tables into the steps that draw on them.

mod chat;
mod columns;
mod headings;
mod inline;
mod labels;
mod layout;
mod marker;
mod markup;
mod recipe;
mod remarks;
mod roles;
mod rows;
mod sentences;
mod shape;
mod table;
mod terse;
mod token;
mod traits;

pub use markup::{SOFT_BREAK, lines};
pub(crate) use recipe::Called;
pub(crate) use roles::{Passage, Purpose};
pub(crate) use token::{Token, quote, span_of, spoken};

pub(crate) fn passages(text: &str) -> Vec<Passage> {
    recipe::spell_out(roles::entries(&layout::blocks(text)))
}
