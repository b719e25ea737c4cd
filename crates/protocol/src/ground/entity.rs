//! One thing on the bench, as far as the text has told of it.

use super::Id;
use crate::Side;
use crate::diagnostic::Span;
use crate::grammar::Description;
use crate::grammar::lexicon::{Ability, BURETTE, Class, Noun, WELL};

#[derive(Clone)]
pub(crate) struct Entity {
    pub noun: &'static Noun,
    pub description: Description,
    /// Where it is first mentioned or needed.
    pub span: Span,
    /// The text does not name it.
    pub implied: bool,
    /// It is a "test tube", and not just any tube.
    pub is_exact: bool,
    /// It only holds a dose between its being measured out and its being used.
    pub is_staging: bool,
    /// It stands in for this mat or balance, which was taken.
    pub twin_of: Option<Id>,
    /// What it starts on or in, if the text says.
    pub start: Option<Id>,
    pub initial: Vec<Initial>,
    /// It holds water only because it must hold something.
    pub presumed: bool,
    /// As the text says that it starts.
    pub starts_closed: Option<bool>,
    pub starts_running: bool,
    /// The person brings it: to pour from, or in place of this.
    pub with_person: bool,
    pub replaces: Option<Id>,

    /// As of the step being read, here and below.
    pub is_closed: Option<bool>,
    pub is_running: Option<bool>,
    /// What its dial is set to.
    pub celsius: Option<f64>,
    /// Roughly what it holds; none if an amount is open.
    pub about_ml: Option<f64>,
    pub has_stir_bar: bool,
    /// What it is made up to, if it is a volumetric flask.
    pub mark_ml: Option<f64>,
    /// The person has taken it away.
    pub(super) is_gone: bool,
    /// It was first mentioned with "the", so its description is its name.
    pub(super) named: bool,
    pub(super) said_empty: bool,
    /// Indices into [`super::Draft::substances`].
    pub(super) holds: Vec<usize>,
    pub(super) undissolved: bool,
    /// Something has been put in or taken out.
    pub(super) changed: bool,
    pub received: bool,
    /// A step has involved it.
    pub(super) used: bool,
    /// The part of its contents that this sentence has left in it.
    pub(super) share_left: f64,
    pub(super) spot: Spot,
    pub(super) came_from: Spot,
    /// It has been carried since it was last put anywhere.
    pub(super) lifted: bool,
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
    /// On the bench, or in a rack if it cannot stand.
    Bench,
    At(Id),
    Pan(Id, Side),
}

impl Spot {
    pub fn holder(self) -> Option<Id> {
        if let Self::At(id) | Self::Pan(id, _) = self { Some(id) } else { None }
    }
}

impl Entity {
    pub(super) fn new(noun: &'static Noun, description: Description, span: Span) -> Self {
        Self {
            noun,
            description,
            span,
            implied: false,
            is_exact: false,
            is_staging: false,
            twin_of: None,
            start: None,
            initial: Vec::new(),
            presumed: false,
            starts_closed: None,
            starts_running: false,
            with_person: false,
            replaces: None,
            is_closed: None,
            is_running: None,
            celsius: None,
            about_ml: Some(0.0),
            has_stir_bar: false,
            mark_ml: None,
            is_gone: false,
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
        }
    }

    pub fn is_vessel(&self) -> bool {
        matches!(self.noun.class, Class::Vessel(_))
    }

    /// A vessel that waits in a rack.
    pub fn is_tube(&self) -> bool {
        matches!(
            self.noun.class,
            Class::Vessel("test tube" | "microtube" | "centrifuge tube" | "cuvette")
        ) || self.noun.is_own_tube
    }

    pub fn is_tool(&self) -> bool {
        matches!(self.noun.class, Class::Rod | Class::Spatula | Class::Tool(_))
    }

    pub fn draws(&self) -> bool {
        matches!(self.noun.class, Class::Tool("pipette" | "micropipette" | "dropper"))
    }

    pub fn is_probe(&self) -> bool {
        matches!(self.noun.class, Class::Tool("thermometer" | "pH meter" | "pH paper"))
    }

    pub fn is_piece(&self) -> bool {
        matches!(self.noun.class, Class::Piece(_))
    }

    pub fn is_station(&self) -> bool {
        matches!(self.noun.class, Class::Station(_))
    }

    pub fn is_portable(&self) -> bool {
        let is_fixed = [WELL, BURETTE].contains(&self.noun);
        (self.is_vessel() && !is_fixed) || self.is_tool() || self.is_piece()
    }

    /// Whether it can stand on a flat surface.
    pub fn stands(&self) -> bool {
        match self.noun.class {
            Class::Piece(_) | Class::Tool("cloth" | "sponge") => true,
            _ => self.is_vessel() && self.is_portable() && !self.is_tube(),
        }
    }

    pub fn has_door(&self) -> bool {
        self.noun.class.has(Ability::Door)
    }

    /// Nothing can be done to what is inside it.
    pub fn encloses(&self) -> bool {
        self.has_door() || self.noun.class == Class::Station("spectrophotometer")
    }

    /// It holds so little that only a pipette can mix it.
    pub fn is_tiny(&self) -> bool {
        match self.noun.class {
            Class::Vessel("microtube" | "well" | "cuvette") => true,
            _ if self.is_exact || !(self.implied || self.is_tube()) => false,
            _ => self.about_ml.is_some_and(|ml| ml > 0.0 && ml <= TINY_ML),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.holds.is_empty()
    }

    /// No step has put it anywhere, so it may yet turn out to be a tube.
    pub fn spot_is_unset(&self) -> bool {
        self.implied && self.start.is_none() && self.spot == Spot::Start
    }

    pub fn is_used(&self) -> bool {
        self.used
    }

    /// Nothing so far rules out that it held something from the start.
    pub(super) fn is_unknown(&self) -> bool {
        self.is_vessel()
            && !self.said_empty
            && !self.received
            && (self.presumed || self.initial.is_empty())
    }
}

/// What a microtube holds.
pub(crate) const TINY_ML: f64 = 1.5;
