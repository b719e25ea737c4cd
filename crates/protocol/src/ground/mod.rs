//! The draft of a task: what is on the bench and what is done to it, before anything has a size.

mod acts;
mod handling;
mod holding;
mod list;
mod matching;
mod receivers;
mod reference;
mod sources;
mod substances;
mod transfers;

use std::ops::Range;

pub(crate) use acts::{Act, Agitation, DraftStep, Measure, Source, Transfer};
pub(crate) use reference::Want;
pub(crate) use substances::Substance;
pub(crate) use transfers::Manner;

use crate::diagnostic::{Code, Fault, Span};
use crate::grammar::lexicon::{Class, Noun};
use crate::grammar::{Clause, Description, Quantity};

/// An index into [`Draft::entities`].
pub(crate) type Id = usize;

/// Stands on both sides of an [`Id`] in a message, until the things have their names.
pub(crate) const NAME_MARK: char = '\u{1}';

#[derive(Default)]
pub(crate) struct Draft {
    pub entities: Vec<Entity>,
    pub substances: Vec<Substance>,
    pub steps: Vec<DraftStep>,
    /// With their lines.
    pub assumptions: Vec<(usize, String)>,
    pub faults: Vec<Fault>,
    /// The protocol gives no mass or volume anywhere.
    pub is_qualitative: bool,

    /// Each sentence so far that asked for something, and the one being read.
    pub sentences: Vec<Sentence>,
    /// The words being read.
    pub span: Span,
    pub list: list::List,
    doubts: Vec<Doubt>,
    /// Each mass and volume that the steps have stated so far.
    doses: Vec<Quantity>,
    focus: Focus,
}

pub(crate) struct Sentence {
    pub line: usize,
    /// Of the list item that it is in.
    pub number: Option<usize>,
    pub steps: Range<usize>,
    /// Those that have been carried out.
    pub clauses: Vec<Clause>,
}

/// Words that were taken to name a new vessel, and that could mean `other`.
struct Doubt {
    span: Span,
    other: Id,
    /// The index of the step that they belong to.
    step: usize,
}

/// What pronouns, and words left out, are likely to stand for.
#[derive(Default)]
struct Focus {
    /// The latest last.
    mentioned: Vec<Id>,
    /// The latest last.
    carried: Vec<Id>,
    /// Said to be picked up, and not yet let go.
    held: Option<Id>,
    /// The vessel that a step with no vessel is about.
    working: Option<Id>,
    /// The vessel that the last step was said to pour, rather than to pour from.
    topic: Option<Id>,
    /// What the last transfer drew from, and whether the text said so only by "it" or not at all.
    source: Option<(Source, bool)>,
    /// Where the last step weighed or measured something out, with no vessel named.
    staged: Option<Id>,
    /// What "them" stands for.
    group: Vec<Id>,
    /// The last clause's destination, for a clause that shares its verb.
    receivers: Vec<Id>,
}

#[derive(Clone)]
pub(crate) struct Entity {
    pub noun: &'static Noun,
    pub description: Description,
    /// Where it is first mentioned or needed.
    pub span: Span,
    /// The text does not name it.
    pub implied: bool,
    /// It only holds a dose between its being measured out and its being used.
    pub is_staging: bool,
    /// It stands in for this mat or balance, which was taken.
    pub twin_of: Option<Id>,
    /// What it starts on or in, if the text says.
    pub start: Option<Id>,
    pub initial: Vec<Initial>,
    /// It holds water only because it must hold something.
    pub presumed: bool,
    /// It was first mentioned with "the", so its description is its name.
    named: bool,
    said_empty: bool,
    /// Indices into [`Draft::substances`], as of the step being read.
    holds: Vec<usize>,
    undissolved: bool,
    /// Something has been put in or taken out.
    changed: bool,
    received: bool,
    /// A step has involved it.
    used: bool,
    /// The part of its contents that this sentence has left in it.
    share_left: f64,
    spot: Spot,
    came_from: Spot,
    /// It has been carried since it was last put anywhere.
    lifted: bool,
}

#[derive(Clone)]
pub(crate) struct Initial {
    pub substance: usize,
    /// None if the text does not say.
    pub grams: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Spot {
    /// Wherever it starts.
    Start,
    Bench,
    At(Id),
}

impl Entity {
    pub fn is_vessel(&self) -> bool {
        matches!(self.noun.class, Class::Vessel(_))
    }

    pub fn is_tube(&self) -> bool {
        self.noun.class == Class::Vessel("test tube")
    }

    pub fn is_tool(&self) -> bool {
        matches!(self.noun.class, Class::Rod | Class::Spatula)
    }

    pub fn is_portable(&self) -> bool {
        self.is_vessel() || self.is_tool()
    }

    /// Whether it can stand on a flat surface.
    pub fn stands(&self) -> bool {
        self.is_vessel() && !self.is_tube()
    }

    pub fn is_empty(&self) -> bool {
        self.holds.is_empty()
    }

    pub fn is_used(&self) -> bool {
        self.used
    }

    /// Nothing so far rules out that it held something from the start.
    fn is_unknown(&self) -> bool {
        self.is_vessel()
            && !self.said_empty
            && !self.received
            && (self.presumed || self.initial.is_empty())
    }
}

impl Draft {
    pub fn add(&mut self, noun: &'static Noun, description: Description) -> Id {
        self.entities.push(Entity {
            noun,
            description,
            span: self.span,
            implied: false,
            is_staging: false,
            twin_of: None,
            start: None,
            initial: Vec::new(),
            presumed: false,
            named: false,
            said_empty: false,
            holds: Vec::new(),
            undissolved: false,
            changed: false,
            received: false,
            used: false,
            share_left: 1.0,
            spot: Spot::Start,
            came_from: Spot::Start,
            lifted: false,
        });
        self.entities.len() - 1
    }

    pub fn supply(&mut self, noun: &'static Noun) -> Id {
        let id = self.add(noun, Description::default());
        self.entities[id].implied = true;
        id
    }

    /// The first thing of this class, which is supplied if there is none.
    pub fn the_only(&mut self, noun: &'static Noun) -> Id {
        let known = self.entities.iter().position(|entity| entity.noun.class == noun.class);
        known.unwrap_or_else(|| {
            self.assume(format!("A {} is supplied.", noun.name));
            self.supply(noun)
        })
    }

    /// Its name, for a message.
    pub fn name(&self, id: Id) -> String {
        format!("{NAME_MARK}{id}{NAME_MARK}")
    }

    pub fn assume(&mut self, message: String) {
        self.assume_at(self.span.line, message);
    }

    pub fn assume_at(&mut self, line: usize, message: String) {
        let assumption = (line, message);
        if !self.assumptions.contains(&assumption) {
            self.assumptions.push(assumption);
        }
    }

    pub fn begin_sentence(&mut self, line: usize, number: Option<usize>) {
        self.sentences.pop_if(|last| last.steps.is_empty());
        self.sentences.push(Sentence {
            line,
            number,
            steps: self.steps.len()..self.steps.len(),
            clauses: Vec::new(),
        });
        self.entities.iter_mut().for_each(|entity| entity.share_left = 1.0);
    }

    /// Reports what only the end of the protocol can show.
    pub fn close(&mut self) {
        self.close_list();
        for Doubt { span, other, step } in std::mem::take(&mut self.doubts) {
            // If both are in use, they are two.
            if !self.steps[step..].iter().any(|own| own.act.involves(other)) {
                let message = format!(
                    "cannot tell whether the {} is meant, or a new vessel",
                    self.name(other)
                );
                let hint = "name it with `the`, or write `another` for a new one";
                self.faults.push(span.fault(Code::UnclearReference, message, hint));
            }
        }
    }

    /// Makes it the thing most recently mentioned.
    fn mention(&mut self, id: Id) {
        self.focus.mentioned.retain(|own| *own != id);
        self.focus.mentioned.push(id);
    }

    /// Makes it the vessel that steps are about.
    pub fn attend_to(&mut self, id: Id) {
        self.mention(id);
        if self.entities[id].is_vessel() {
            self.focus.working = Some(id);
        }
    }

    /// Makes it what is in hand, as far as pronouns go.
    pub fn take_in_hand(&mut self, id: Id) {
        self.attend_to(id);
        self.focus.held = Some(id);
    }

    /// The latest first.
    fn recent(&self) -> impl Iterator<Item = Id> {
        self.focus.mentioned.iter().rev().copied()
    }
}
