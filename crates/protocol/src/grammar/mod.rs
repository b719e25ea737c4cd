//! Sentences to clauses. Every token ends up in a part of a clause, or in a diagnostic.

mod abilities;
pub(crate) mod asides;
mod body;
mod clause;
mod cursor;
mod follower;
pub(crate) mod hedges;
pub(crate) mod idioms;
pub(crate) mod item;
pub(crate) mod lexicon;
pub(crate) mod matter;
pub(crate) mod name;
pub(crate) mod naming;
mod nouns;
mod parts;
mod person;
pub(crate) mod quantity;
mod relay;
mod sentence;
mod setting;
mod shorthand;
pub(crate) mod strength;
pub(crate) mod targets;
pub(crate) mod thing;
pub(crate) mod unmeasured;
pub(crate) mod voice;

pub(crate) use clause::{Clause, Ending, Part, Preposition, Value};
pub(crate) use cursor::Cursor;
pub(crate) use follower::is_well_tag;
pub(crate) use item::materials;
pub(crate) use matter::{Dose, Matter};
pub(crate) use name::Name;
pub(crate) use person::names_a_person;
pub(crate) use quantity::{Dimension, Quantity, count, times};
pub(crate) use sentence::{Unread, clauses, states};
pub(crate) use thing::{Description, Determiner, Size, Thing};

use crate::diagnostic::Span;
use crate::text::Token;

/// A noun phrase.
#[derive(Debug, Clone)]
pub(crate) enum Phrase {
    Thing(Thing),
    Matter(Matter),
}

impl Phrase {
    pub fn span(&self) -> Span {
        match self {
            Self::Thing(thing) => thing.span,
            Self::Matter(matter) => matter.span,
        }
    }

    /// As something to pour or stir, a vessel stands for its contents.
    pub fn into_matter(self) -> Matter {
        match self {
            Self::Matter(matter) => matter,
            Self::Thing(thing) => Matter::inside(thing),
        }
    }
}

/// Where a phrase stands, which decides what may attach to it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Setting {
    /// A following `in` or `on` may be the verb's destination.
    pub goal_pending: bool,
    /// A following `with` belongs to the verb.
    pub with_pending: bool,
    /// The verb's destination has been given, so another one starts a new clause.
    pub after_goal: bool,
    /// A following "at 37 °C" belongs to the verb.
    pub at_pending: bool,
    /// How many phrases it lies within.
    pub depth: usize,
}

impl Setting {
    /// For a phrase within this one; none if that is deeper than people write.
    fn inner(self) -> Option<Self> {
        (self.depth < 6).then_some(Self { depth: self.depth + 1, ..self })
    }
}

pub(crate) fn phrase(cursor: &mut Cursor, setting: Setting) -> Option<Phrase> {
    // "A cup of sugar" is an amount before it is a vessel.
    let measured = quantity::quantity(&mut { *cursor }).is_some_and(|amount| amount.is_household);
    let matter = |cursor: &mut Cursor| matter::matter(cursor, setting).map(Phrase::Matter);
    let early = if measured { matter(cursor) } else { None };
    early.or_else(|| thing::thing(cursor, setting).map(Phrase::Thing)).or_else(|| matter(cursor))
}

/// The noun phrases that the words begin with, whatever comes after them.
pub(crate) fn leading_phrases(tokens: &[Token]) -> Vec<Phrase> {
    let (mut cursor, mut found) = (Cursor::new(tokens), Vec::new());
    let setting =
        Setting { goal_pending: true, with_pending: true, at_pending: true, ..Setting::default() };
    while let Some(own) = phrase(&mut cursor, setting) {
        found.push(own);
        if !cursor.eat(",|and|, and") {
            break;
        }
    }
    found
}

fn quantities(tokens: &[Token]) -> impl Iterator<Item = Quantity> {
    (0..tokens.len()).filter_map(|at| quantity::quantity(&mut Cursor::new(&tokens[at..])))
}

pub(crate) fn has_quantity(tokens: &[Token]) -> bool {
    quantities(tokens).next().is_some()
}

pub(crate) fn has_dose(tokens: &[Token]) -> bool {
    quantities(tokens).any(|quantity| quantity.is_dose())
}

/// Whether it has a mass or a volume that is not the size of a vessel.
pub(crate) fn gives_amount(tokens: &[Token]) -> bool {
    quantity::has_split_dose(tokens)
        || (0..tokens.len()).any(|at| {
            let mut cursor = Cursor::new(&tokens[at..]);
            let is_dose = quantity::quantity(&mut cursor).is_some_and(|own| own.is_dose());
            is_dose
                && (cursor.sees("of") || thing::thing(&mut cursor, Setting::default()).is_none())
        })
}

/// The volume that the sentence brings something up to. `mark_ml` is where "the mark" is.
pub(crate) fn top_up(tokens: &[Token], mark_ml: Option<f64>) -> Option<(Span, f64)> {
    let is_cue = |own: &Token| {
        lexicon::has(
            "volume|vol|mark|line|qs|ad|total|final|up|make|bring|fill|top|dilute|made|brought|diluted|until",
            &own.word,
        )
    };
    let is_cue = |pair: &[Token]| {
        is_cue(&pair[0]) || pair[0].word == "to" && (pair[1].number.is_some() || !pair[1].is_word())
    };
    if !tokens.windows(2).any(is_cue)
        && tokens.last().is_none_or(|own| !lexicon::has("volume|mark|line", &own.word))
    {
        return None;
    }
    let tokens = idioms::plain(tokens);
    (0..tokens.len()).find_map(|at| match parts::adverbial(&mut Cursor::new(&tokens[at..]))? {
        Part::Level(level) => Some((tokens[at].span, level.value)),
        Part::Mark => Some((tokens[at].span, mark_ml?)),
        _ => None,
    })
}

/// The size of the batch, if the sentence is only "Need 100 mL".
pub(crate) fn wanted_ml(tokens: &[Token]) -> Option<f64> {
    let mut cursor = Cursor::new(tokens);
    while cursor.eat("we|i|you|will|only|just") {}
    cursor.need("need|needed|want|wanted|require|required|target|aim for")?;
    let volume = quantity::quantity(&mut cursor).filter(|own| own.dimension == Dimension::Ml)?;
    cursor.eat("total|in total|in all|altogether|of it|of this|today");
    cursor.is_done().then_some(volume.value)
}

/// The size of the last volumetric flask that the sentence gives one for.
pub(crate) fn mark_ml(tokens: &[Token]) -> Option<f64> {
    (0..tokens.len()).rev().find_map(|at| {
        let flask = thing::thing(&mut Cursor::new(&tokens[at..]), Setting::default())?;
        flask.description.capacity_ml.filter(|_| flask.noun == Some(lexicon::VOLUMETRIC_FLASK))
    })
}

/// Each volume that is a dose.
pub(crate) fn volumes(tokens: &[Token]) -> impl Iterator<Item = (Span, f64)> {
    (0..tokens.len()).filter(|at| tokens[*at].number.is_some()).filter_map(|at| {
        let mut cursor = Cursor::new(&tokens[at..]);
        let volume =
            quantity::quantity(&mut cursor).filter(|own| own.dimension == Dimension::Ml)?;
        let is_dose = cursor.sees("of") || thing::thing(&mut cursor, Setting::default()).is_none();
        is_dose.then_some((volume.span, volume.value))
    })
}
