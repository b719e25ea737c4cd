//! What each sentence is for. When in doubt it is a step, so that none is lost in silence.

mod listing;

use super::chat;
use super::labels::{self, Section};
use super::layout::{Block, Form};
use super::remarks::{self, is_remark};
use super::sentences::sentences;
use super::token::{Token, spoken};
use super::traits::{
    commands, doses, names_labware, opens, says, starts_like_step, starts_with_verb,
};
use super::{headings, terse};
use crate::diagnostic::Fault;
use crate::grammar::item::{self, Item};
use crate::grammar::lexicon::{self, has};
use crate::grammar::{self, Cursor};
use crate::verbs;

/// A sentence with more tokens than this is not looked into.
pub(super) const LONGEST: usize = crate::limits::LONGEST_SENTENCE;

/// Each step is compared with each item, so their number is bounded.
pub(super) const MOST_ITEMS: usize = 300;

/// A sentence, a heading or an item of a list of materials.
#[derive(Clone)]
pub(crate) struct Passage {
    pub purpose: Purpose,
    /// The number of the list item that it is in.
    pub number: Option<usize>,
    pub tokens: Vec<Token>,
    /// What had to be chosen in laying it out.
    pub assumptions: Vec<String>,
    /// Why it could not be laid out.
    pub faults: Vec<Fault>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Title,
    Heading,
    /// Something to have at hand, or an amount that has been written into a step.
    Material,
    /// An amount that some step must use.
    Ingredient,
    Note,
    Step,
}

impl Passage {
    pub(super) fn new(purpose: Purpose, number: Option<usize>, tokens: Vec<Token>) -> Self {
        Self { purpose, number, tokens, assumptions: Vec::new(), faults: Vec::new() }
    }
}

/// A passage, with what the layout says of it.
pub(super) struct Entry {
    pub passage: Passage,
    pub section: Section,
    /// The substances that it lists.
    pub items: Vec<Item>,
    /// It ends in a colon, or a list follows on its line.
    pub leads: bool,
    /// It is a table's row for one vessel.
    pub is_filling: bool,
    /// Items after it are of another list.
    pub ends_list: bool,
}

struct Reader<'a> {
    blocks: &'a [Block],
    /// The index of the block that is being read.
    at: usize,
    entries: Vec<Entry>,
    section: Section,
    /// The words that a heading puts before each step under it.
    hedge: Option<&'static str>,
    /// How many blocks may be prose that only introduces the steps.
    preamble: usize,
}

pub(super) fn entries(blocks: &[Block]) -> Vec<Entry> {
    let begins_steps = |block: &Block| {
        matches!(block.form, Form::Numbered | Form::Row)
            || labels::label(&block.tokens).is_some_and(|own| {
                !matches!(own.0, Section::Notes | Section::Sources | Section::Title)
            })
    };
    // With no list to show where the steps begin, only the paragraph under a title may be prose.
    let has_title = blocks.len() > 2 && blocks[0].form == Form::Heading;
    let preamble = blocks.iter().position(begins_steps).unwrap_or(if has_title { 2 } else { 0 });
    let mut reader = Reader {
        blocks,
        at: 0,
        entries: Vec::new(),
        section: Section::Steps,
        hedge: None,
        preamble,
    };
    let mut items = 0;
    for (at, block) in blocks.iter().enumerate() {
        let first = reader.entries.len();
        reader.at = at;
        // So many are refused, and the rest need not be read.
        if items > MOST_ITEMS {
            reader.push(Purpose::Note, &block.tokens);
            continue;
        }
        reader.block(block);
        items += reader.entries.iter().skip(first).map(|own| own.items.len()).sum::<usize>();
        if let Some(entry) = reader.entries.get_mut(first) {
            entry.passage.assumptions.extend(block.assumption.clone());
        }
    }
    reader.entries
}

impl Reader<'_> {
    fn push(&mut self, purpose: Purpose, tokens: &[Token]) -> &mut Entry {
        let passage = Passage::new(purpose, self.blocks[self.at].number, tokens.to_vec());
        let section = self.section;
        self.entries.push(Entry {
            passage,
            section,
            items: Vec::new(),
            leads: false,
            is_filling: false,
            ends_list: false,
        });
        self.entries.last_mut().expect("one has just been added")
    }

    fn block(&mut self, block: &Block) {
        let tokens = block.tokens.as_slice();
        match block.form {
            Form::Caption => _ = self.push(Purpose::Note, tokens),
            Form::Filling => self.push(Purpose::Step, tokens).is_filling = true,
            Form::Row if block.is_aside || self.section == Section::Notes => {
                _ = self.push(Purpose::Note, tokens)
            }
            Form::Row => {
                let items = item::items(tokens).or_else(|| Some(vec![item::bare(tokens)?]));
                let is_unread = !names_labware(tokens) && !says(tokens, "ph|total");
                let unread = || is_unread.then(|| Item::unread(tokens)).into_iter().collect();
                self.list(tokens, items.unwrap_or_else(unread));
            }
            _ if tokens.len() <= LONGEST && self.heading(block) => {}
            _ if self.section == Section::Sources => _ = self.push(Purpose::Note, tokens),
            _ => {
                // A list that is under "Optional" ends where plain text resumes.
                let before = self.at.checked_sub(1).map(|at| self.blocks[at].form);
                let is_listed = before.is_some_and(|own| matches!(own, Form::Bullet | Form::Row));
                if self.hedge.is_some()
                    && is_listed
                    && block.form != Form::Bullet
                    && !self
                        .entries
                        .last()
                        .is_some_and(|own| own.passage.purpose == Purpose::Heading)
                {
                    self.hedge = None;
                }
                self.text(block);
            }
        }
    }

    /// Takes the block as a heading, if it is one.
    fn heading(&mut self, block: &Block) -> bool {
        let mut tokens = block.tokens.as_slice();
        if let [rest @ .., stop] = tokens
            && has(".|!", &stop.word)
            && rest.len() < 3
            && !rest.is_empty()
        {
            tokens = rest;
        }
        let label = labels::label(tokens).filter(|own| {
            own.2.is_empty() && (block.form != Form::Numbered || !starts_with_verb(tokens))
        });
        let is_optional = opens(tokens, "optional|( optional")
            && tokens.len() <= 5
            && !tokens.iter().any(|own| own.number.is_some() || verbs::is_action(&own.word));
        let is_first = self.at == 0;
        if label.is_none()
            && !is_optional
            && !headings::is_heading(block, &self.blocks[self.at + 1..], is_first)
        {
            return false;
        }
        self.hedge =
            match () {
                () if is_optional || (!is_first && says(tokens, "optional")) => Some("Optional:"),
                () if !is_first
                    && opens(tokens, "for|to make")
                    && says(tokens, "plates|solid|slants")
                    && self.entries.iter().rev().take(60).any(|own| {
                        !own.items.is_empty() || own.passage.purpose == Purpose::Step
                    }) =>
                {
                    Some("For plates,")
                }
                () => None,
            };
        let is_under_list = matches!(self.section, Section::Supplies | Section::Ingredients)
            && block.form != Form::Heading
            && !super::traits::names_product(tokens);
        self.section = match label {
            Some((Section::Title, ..)) => Section::Steps,
            Some((section, ..)) => section,
            None if is_under_list => self.section,
            None => Section::Steps,
        };
        let purpose = if is_first && label.is_none() { Purpose::Title } else { Purpose::Heading };
        self.push(purpose, tokens);
        true
    }

    fn text(&mut self, block: &Block) {
        let mut within = if block.is_aside { Section::Notes } else { self.section };
        let all = sentences(&block.tokens).into_iter().map(chat::plain);
        let mut all: Vec<_> = all.filter(|own| !own.is_empty()).collect();
        if within == Section::Steps {
            terse::close_with_storage(&mut all);
        }
        if self.at == 0 && self.blocks.len() == 1 {
            terse::open_with_an_order(&mut all);
        }
        let has_title = self.at == 0
            && all.len() > 1
            && all[0].len() <= LONGEST
            && labels::label(&all[0]).is_none()
            && labels::is_run_in_title(&all[0]);
        let mut is_among_steps = false;
        for (index, sentence) in all.into_iter().enumerate() {
            if has_title && index == 0 {
                self.push(Purpose::Title, &sentence);
                continue;
            }
            if sentence.len() > LONGEST {
                self.push(
                    if within == Section::Notes { Purpose::Note } else { Purpose::Step },
                    &sentence,
                );
                continue;
            }
            // A caution between two steps of a paragraph is not about the second.
            if is_among_steps && within == Section::Notes && grammar::has_dose(&sentence) {
                within = Section::Steps;
            }
            is_among_steps |= within == Section::Steps && labels::label(&sentence).is_none();
            let (mut tokens, outer) = (sentence.as_slice(), within);
            let is_bracketed = matches!(tokens, [open, .., close] if open.word == "(" && close.word == ")")
                && !says(&tokens[1..], "(");
            if is_bracketed && tokens.len() > 2 {
                tokens = &tokens[1..tokens.len() - 1];
            }
            if let Some((section, words, rest)) =
                labels::label(tokens).filter(|own| !own.2.is_empty() || own.0 == Section::Notes)
            {
                match section {
                    Section::Notes => _ = self.push(Purpose::Note, words),
                    Section::Title => {}
                    _ => {
                        self.section = section;
                        self.push(Purpose::Heading, words);
                    }
                }
                (within, tokens) = (section, rest);
                // The note keeps its label, which may say what its amounts are.
                if section == Section::Notes && self.purpose_of(rest, within) == Purpose::Note {
                    self.entries.pop();
                    self.push(Purpose::Note, &sentence);
                    continue;
                }
            } else if let Some(colon) = labels::run_in(tokens).filter(|_| within != Section::Notes)
            {
                let purpose =
                    if self.entries.is_empty() { Purpose::Title } else { Purpose::Heading };
                self.push(purpose, &tokens[..colon]);
                tokens = &tokens[colon + 1..];
            }
            // A volume alone under the title is that of the batch.
            let is_batch = self.entries.len() == 1
                && self.entries[0].passage.purpose == Purpose::Title
                && super::traits::volumes(tokens).any(|own| own.1.len() == tokens.len());
            if is_batch {
                self.push(Purpose::Note, &[&spoken("Makes", tokens[0].span), tokens].concat());
                continue;
            }
            if labels::is_field(tokens) {
                self.push(Purpose::Note, tokens);
                continue;
            }
            match remarks::parted(tokens) {
                Some(at) => [&tokens[..at], &tokens[at + 1..]]
                    .into_iter()
                    .for_each(|own| self.sentence(own, within)),
                None => self.sentence(tokens, within),
            }
            if is_bracketed || within == Section::Title {
                within = if outer == Section::Title { Section::Steps } else { outer };
            }
        }
    }

    fn sentence(&mut self, tokens: &[Token], within: Section) {
        let (tokens, leads) = match tokens {
            [] => return,
            [rest @ .., colon] if colon.word == ":" && !rest.is_empty() => (rest, true),
            _ => (tokens, false),
        };
        let is_aside = matches!(within, Section::Notes | Section::Title);
        let follows_item = self.entries.last().is_some_and(|own| !own.items.is_empty());
        let completed = terse::completed(tokens, follows_item).filter(|_| !is_aside);
        if follows_item && self.carries_on(tokens) {
            return;
        }
        let is_lead = leads && opens(tokens, "in|into|to");
        if !is_aside
            && completed.is_none()
            && !is_lead
            && !is_remark(tokens)
            && (self.listed(tokens, within) || self.led_list(tokens) || self.listed_first(tokens))
        {
            return;
        }
        let within = if completed.is_some() || is_lead { Section::Steps } else { within };
        let tokens = completed.as_deref().unwrap_or(tokens);
        let purpose = match self.purpose_of(tokens, within) {
            Purpose::Step if self.at < self.preamble && !leads && introduces(tokens) => {
                Purpose::Note
            }
            purpose => purpose,
        };
        if purpose == Purpose::Material && grammar::gives_amount(tokens) && !names_labware(tokens) {
            return self.list(tokens, vec![Item::unread(tokens)]);
        }
        // A step in a note's own line does not end a list of materials.
        if purpose == Purpose::Step && (within == self.section || !is_aside) {
            self.section = Section::Steps;
            self.hedge.take_if(|_| follows_item);
        }
        let is_variant =
            within == Section::Notes && opens(tokens, "for|to") && grammar::gives_amount(tokens);
        let hedge =
            self.hedge.or(is_variant.then_some("Optional:")).filter(|_| purpose == Purpose::Step);
        let tokens = [spoken(hedge.unwrap_or_default(), tokens[0].span), tokens.to_vec()].concat();
        self.push(purpose, &tokens).leads = leads;
    }

    fn purpose_of(&self, tokens: &[Token], within: Section) -> Purpose {
        let commands = commands(tokens);
        let concrete = grammar::has_quantity(tokens) || names_labware(tokens);
        let doses_later = || {
            grammar::has_dose(tokens)
                && (0..tokens.len()).any(|at| {
                    verbs::is_action(&tokens[at].word)
                        && doses(&tokens[at])
                        && lexicon::noun(&mut Cursor::new(&tokens[at..])).is_none()
                })
        };
        let is_numbered =
            self.blocks[self.at].form == Form::Numbered && self.section != Section::Notes;
        let is_listed = matches!(within, Section::Supplies | Section::Ingredients);
        let is_noun = || {
            lexicon::noun(&mut Cursor::new(tokens)).is_some()
                && (tokens.len() <= 3 || grammar::materials(tokens).is_some())
        };
        match within {
            _ if tokens.is_empty() => Purpose::Note,
            Section::Title if !(commands && grammar::has_quantity(tokens)) => Purpose::Title,
            Section::Notes if opens(tokens, lexicon::NEGATIONS) => Purpose::Note,
            Section::Notes
                if !((commands
                    && (concrete
                        || is_numbered
                            && self.blocks[self.at].tokens[0].span == tokens[0].span))
                    || doses_later()) =>
            {
                Purpose::Note
            }
            _ if is_remark(tokens) => Purpose::Note,
            _ if is_listed && is_noun() => Purpose::Material,
            _ if is_listed
                && !starts_like_step(tokens)
                && !is_told(tokens)
                && !doses_later()
                && !grammar::states(tokens) =>
            {
                Purpose::Material
            }
            _ if self
                .entries
                .last()
                .is_some_and(|own| own.passage.purpose == Purpose::Material)
                && !starts_with_verb(tokens)
                && is_thing(tokens) =>
            {
                Purpose::Material
            }
            _ => Purpose::Step,
        }
    }
}

fn is_thing(tokens: &[Token]) -> bool {
    matches!(grammar::materials(tokens).as_deref(), Some([grammar::Phrase::Thing(own)]) if own.holding.is_empty())
}

/// It tells of something that was done, or says after some other words what to do.
fn is_told(tokens: &[Token]) -> bool {
    let is_passive = tokens.windows(2).any(|own| {
        has("was|were|is|are|be|we|i", &own[0].word) && verbs::from_past(&own[1].word).is_some()
    });
    let is_fronted = opens(tokens, "in|to|into|once|after|when|while|using|for|if")
        && tokens.iter().any(|own| verbs::is_action(&own.word));
    let is_past = verbs::from_past(&tokens[0].word).is_some()
        && tokens
            .get(1)
            .is_some_and(|own| own.number.is_some() || lexicon::is_function_word(&own.word));
    is_passive || is_fronted || is_past || opens(tokens, "ph to")
}

/// Before the steps proper, it is prose unless it reads as a step or says what is on the bench.
fn introduces(tokens: &[Token]) -> bool {
    let acts = tokens.iter().any(|token| verbs::is_verb(&token.word))
        && (grammar::has_dose(tokens) || names_labware(tokens));
    let says_how =
        names_labware(tokens) || says(tokens, "by|following") || grammar::has_dose(tokens);
    let makes = opens(tokens, "make|prepare") && !says_how;
    let tells =
        grammar::states(tokens) || grammar::names_a_person(tokens) || says(tokens, "spilled|spilt");
    let is_dosed = grammar::gives_amount(tokens) && (tokens.iter().any(doses) || tokens.len() < 12)
        || grammar::has_quantity(tokens) && says(tokens, "for|at") && tokens.len() < 12;
    let is_habit = opens(tokens, "we use|i use|we keep") && !grammar::has_quantity(tokens);
    makes
        || is_habit
        || !(starts_like_step(tokens)
            || super::traits::orders(tokens) && grammar::has_quantity(tokens)
            || remarks::orders_later(tokens)
            || tells
            || acts
            || is_dosed
            || (is_told(tokens) && grammar::has_quantity(tokens)))
}
