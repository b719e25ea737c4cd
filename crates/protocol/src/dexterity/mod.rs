//! Reads a task with props: blocks, dice, parts, balls, dishes, a board or a towel.
//!
//! Each sentence is known by a verb and a noun, and its reader must account for every other word.

mod building;
mod dice;
mod erasing;
mod fitting;
mod folding;
mod posing;
mod report;
mod sorting;
mod table;
mod words;

use labwright_world::Catalogue;

use crate::Compiled;
use crate::diagnostic::{Code, Outcome};
use crate::grammar::Cursor;
use crate::grammar::lexicon::has;
use crate::text::{Passage, Purpose, Token, span_of};
use table::Table;

struct Sentence {
    /// It begins with one of these.
    verbs: &'static str,
    /// One of these comes later.
    nouns: &'static str,
    /// A sentence of this kind that can be read.
    example: &'static str,
    /// The cursor is past the verb.
    read: fn(Cursor, &mut Table) -> Outcome,
}

const SENTENCES: [&Sentence; 11] = [
    &posing::GOAL,
    &posing::RIG,
    &building::BLOCKS,
    &building::DISHES,
    &dice::TURN,
    &sorting::THROW,
    &sorting::SORT,
    &erasing::ERASE,
    &folding::FOLD,
    &fitting::UNFIT,
    &fitting::FIT,
];

/// None unless at least half of the steps are about props.
pub(crate) fn compile(text: &str, passages: &[Passage], catalogue: &Catalogue) -> Option<Compiled> {
    // A short first sentence may have been taken for a title.
    let is_marked = |own: &Passage| {
        let line = crate::lines(text).nth(span_of(&own.tokens).line.saturating_sub(1));
        line.is_some_and(|line| line.trim_start().starts_with('#'))
    };
    let mut passages = passages.to_vec();
    for own in passages.iter_mut().filter(|own| kind_of(&own.tokens).is_some() && !is_marked(own)) {
        own.purpose = Purpose::Step;
    }
    let steps = passages.iter().filter(|own| own.purpose == Purpose::Step);
    let steps: Vec<_> = steps.map(|own| (own, kind_of(&own.tokens))).collect();
    let known = steps.iter().filter(|own| own.1.is_some()).count();
    if known == 0 || 2 * known < steps.len() {
        return None;
    }
    let mut table = Table::default();
    for (passage, kind) in &steps {
        table.begin(&passage.tokens, kind.map_or("", |own| own.0.example));
        let read = match kind {
            Some((sentence, cursor)) => (sentence.read)(*cursor, &mut table),
            None => Err(span_of(&passage.tokens).fault(
                Code::UnknownVerb,
                "this is no step of a task with blocks, dice, parts, balls, dishes, a board or a towel",
                "labware cannot share a bench with those; write it as a protocol of its own",
            )),
        };
        table.end(read);
    }
    // A word such as `block` or `dishes` may be a laboratory's.
    let is_sure = !table.steps.is_empty() || known == steps.len();
    is_sure.then(|| report::compiled(text, &passages, table, catalogue))
}

fn kind_of(tokens: &[Token]) -> Option<(&'static Sentence, Cursor<'_>)> {
    const OF_A_LABORATORY: &str = "petri|agar|culture|heat|heating|ice|gel|paraffin|cotton|paper|foil|\
        ml|µl|g|mg|l|beaker|flask|bottle|the stand|a stand|ring stand|solution|water|sugar";
    let is_written = |at: usize| at > 0 && has("word|letters|erase", &tokens[at - 1].word);
    if (0..tokens.len())
        .any(|at| Cursor::new(&tokens[at..]).sees(OF_A_LABORATORY) && !is_written(at))
    {
        return None;
    }
    let mut opening = Cursor::new(tokens);
    while opening.eat("then|next|now|first|finally|also|please|carefully|,") {}
    SENTENCES.into_iter().find_map(|sentence| {
        let mut cursor = opening;
        cursor.need(sentence.verbs)?;
        let rest = cursor.rest();
        let names_it = (0..rest.len()).any(|at| Cursor::new(&rest[at..]).sees(sentence.nouns));
        names_it.then_some((sentence, cursor))
    })
}
