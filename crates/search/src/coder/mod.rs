//! Whoever writes and revises the stages.

mod built_in;
mod composing;
mod model;

use std::collections::{BTreeMap, BTreeSet};

use crate::auditor::Audit;
use crate::grounding::Grounding;
use crate::notebook::Entry;
use crate::{Program, Recording};
pub use built_in::BuiltIn;
pub use model::{ModelCoder, Oracle, Question, Tokens};

/// The quantities to measure of each thing.
pub type Wanted = BTreeMap<String, BTreeSet<String>>;

pub struct Situation<'a> {
    pub grounding: &'a Grounding,
    pub history: &'a [Entry],
}

pub struct Revision {
    pub program: Program,
    /// What is different, and why that should help.
    pub change: String,
}

/// An error ends the search.
pub trait Coder {
    /// A program that only measures, if there is anything to measure.
    fn probe(&self) -> Option<(Program, Wanted)>;
    /// The first program, and what it rests on.
    fn write(&mut self, situation: &Situation) -> Result<(Program, String), String>;
    /// One that it has not given before. None if it has no more to try.
    fn revise(
        &mut self,
        situation: &Situation,
        program: &Program,
        audit: &Audit,
    ) -> Result<Option<Revision>, String>;
    /// It may overrule what the rules have found.
    fn audit(&mut self, _: &Program, _: &Recording, by_rules: Audit) -> Result<Audit, String> {
        Ok(by_rules)
    }
}
