//! From a file's characters to sentences of tokens, each of which knows its place.

mod layout;
mod roles;
mod token;

pub use layout::lines;
pub(crate) use roles::{Passage, Purpose, passages};
pub(crate) use token::{Token, quote, span_of};
