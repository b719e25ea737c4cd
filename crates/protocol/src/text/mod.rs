//! From a file's characters to sentences of tokens, each of which knows its place.

mod layout;
mod roles;
mod token;

pub use layout::{SOFT_BREAK, lines};
pub(crate) use roles::{Passage, Purpose, passages};
pub(crate) use token::{Token, quote, span_of, spoken};
