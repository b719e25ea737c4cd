//! The draft of a task: what is on the bench and what is done to it, before anything has a size.

mod acts;
mod balance;
mod delivery;
mod effects;
mod entity;
mod handling;
mod holding;
mod list;
mod matching;
mod mixtures;
mod pending;
mod person;
mod pipetting;
mod receivers;
mod reference;
mod sets;
mod sources;
mod stations;
mod substances;
mod transfers;

use std::ops::Range;

use labwright_world::Catalogue;

pub(crate) use acts::{Act, Agitation, DraftStep, Measure, Source, Temper, Transfer, Way};
pub(crate) use entity::{Entity, Initial, Spot, TINY_ML};
pub(crate) use pending::TopUp;
pub(crate) use reference::Want;
pub(crate) use substances::Substance;
pub(crate) use transfers::{Manner, spread};

use crate::diagnostic::{Code, Fault, Span};
use crate::grammar::lexicon::{BURETTE, Noun, has};
use crate::grammar::{Clause, Description, Quantity, Thing};
use crate::text::{Token, quote, span_of};

/// An index into [`Draft::entities`].
pub(crate) type Id = usize;

/// Stands on both sides of an [`Id`] in a message, until the things have their names.
pub(crate) const NAME_MARK: char = '\u{1}';

pub(crate) struct Draft {
    pub catalogue: Catalogue,
    pub entities: Vec<Entity>,
    pub substances: Vec<Substance>,
    pub steps: Vec<DraftStep>,
    /// With their lines.
    pub assumptions: Vec<(usize, String)>,
    pub faults: Vec<Fault>,
    /// The protocol gives no mass or volume anywhere.
    pub is_qualitative: bool,
    pub is_cluttered: bool,

    /// Each sentence so far that asked for something, and the one being read.
    pub sentences: Vec<Sentence>,
    /// The words being read.
    pub span: Span,
    /// The clause being read asks for a fresh tip each time.
    pub wants_fresh_tips: bool,
    /// "Use the pipette to …" holds until the full stop.
    pub pipette_of_sentence: Option<Id>,
    /// The vessel that the pipette has been put in or over.
    pub pipette_at: Option<Thing>,
    /// "It" is a lid that has just been picked up.
    pub holds_a_lid: bool,
    pub list: list::List,
    pub recipe: crate::calculate::Recipe,
    pub handed: crate::handover::Handed,
    pub pending: pending::Pending,
    names: mixtures::Names,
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
    drawn: Option<pipetting::Drawn>,
    /// The millilitres that a pipette has been set to.
    pipette_ml: Option<f64>,
    /// What has only been taken out of something, and how many steps there were then.
    unloaded: Option<(Id, usize)>,
}

impl Draft {
    pub fn new(catalogue: &Catalogue) -> Self {
        Self {
            catalogue: catalogue.clone(),
            entities: Vec::new(),
            substances: Vec::new(),
            steps: Vec::new(),
            assumptions: Vec::new(),
            faults: Vec::new(),
            is_qualitative: false,
            is_cluttered: false,
            sentences: Vec::new(),
            span: Span::default(),
            wants_fresh_tips: false,
            holds_a_lid: false,
            pipette_at: None,
            pipette_of_sentence: None,
            list: list::List::default(),
            recipe: Default::default(),
            handed: Default::default(),
            pending: Default::default(),
            names: Default::default(),
            doubts: Vec::new(),
            doses: Vec::new(),
            focus: Focus::default(),
        }
    }

    pub fn add(&mut self, noun: &'static Noun, description: Description) -> Id {
        self.entities.push(Entity::new(noun, description, self.span));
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
            let article = if noun.name.starts_with(['a', 'i', 'o']) { "An" } else { "A" };
            self.assume(format!("{article} {} is supplied.", noun.name));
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

    pub fn pass_over(&mut self, span: Span, words: &str) {
        let words = words.trim_start_matches([',', ';', ' ']);
        self.assume_at(
            span.line,
            format!("Warning: nothing is done for “{words}”, which the reader cannot use."),
        );
    }

    pub fn leave_out(&mut self, words: &[Token]) {
        let from = words.iter().position(|own| !has(",|and|then|;", &own.word)).unwrap_or(0);
        let (span, words) = (span_of(&words[from..]), quote(&words[from..]));
        self.assume_at(
            span.line,
            format!("“{words}” is optional or conditional, and is left out."),
        );
    }

    pub fn begin_sentence(&mut self, line: usize, number: Option<usize>) {
        self.pipette_of_sentence = None;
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
        self.close_pipette();
        self.close_pending();
        if let Some(vessel) = self.pipette_at.take() {
            let hint = "go on with a step like `Draw up 1 mL`, or put it in its stand";
            self.faults.push(vessel.span.fault(
                Code::CannotPlace,
                "a pipette cannot be left in this",
                hint,
            ));
        }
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
    pub fn mention(&mut self, id: Id) {
        self.focus.mentioned.retain(|own| *own != id);
        self.focus.mentioned.push(id);
    }

    /// Makes it the vessel that steps are about.
    pub fn attend_to(&mut self, id: Id) {
        self.mention(id);
        if self.entities[id].is_vessel() && self.entities[id].noun != BURETTE {
            self.focus.working = Some(id);
        }
    }

    /// Makes it the vessel that the next dose goes into.
    pub fn work_in(&mut self, id: Id) {
        self.attend_to(id);
        self.focus.group.clear();
        (self.focus.receivers, self.focus.staged, self.focus.held) = (vec![id], None, None);
        self.names.starts_afresh = false;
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
