//! Lines to blocks: markers come off, wrapped lines are joined, and tables become lists.

use super::marker::{Counter, Marker, marker, next_on_line};
use super::markup::{self, Kind, Line};
use super::token::Token;
use super::{rows, table};
use crate::grammar::lexicon::{self, has};
use crate::grammar::{Cursor, item};
use crate::verbs;

/// How many tokens back an open sentence is looked at.
const MEMORY: usize = 80;

/// A heading, a list item, a row of a table or a paragraph.
pub(super) struct Block {
    pub form: Form,
    /// Of the step that it is, or is under.
    pub number: Option<usize>,
    pub tokens: Vec<Token>,
    /// A blank line, or the start of the file, comes before it.
    pub after_gap: bool,
    pub is_aside: bool,
    pub assumption: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Paragraph,
    Heading,
    /// A paragraph that is bold from end to end.
    Bold,
    Bullet,
    Numbered,
    /// A row of a recipe, reworded as an item of a list.
    Row,
    /// A row for one vessel, reworded as a step.
    Filling,
    /// What a table's header says of the batch.
    Caption,
}

impl Block {
    pub fn new(form: Form, tokens: Vec<Token>) -> Self {
        Self { form, number: None, tokens, after_gap: false, is_aside: false, assumption: None }
    }

    pub fn ends_with(&self, marks: &str) -> bool {
        self.tokens.last().is_some_and(|token| has(marks, &token.word))
    }
}

#[derive(Default)]
struct Page {
    blocks: Vec<Block>,
    counter: Counter,
    /// The line before had text, and so may go on in this one.
    after_text: bool,
}

pub(super) fn blocks(text: &str) -> Vec<Block> {
    let lines = markup::read(text);
    let (mut page, mut at) = (Page::default(), 0);
    while let Some(line) = lines.get(at) {
        if let Some((table, length)) = table::find(&lines[at..]) {
            let number = page.counter.number(Marker::Bullet, line.indent, false);
            let above = page
                .blocks
                .iter()
                .rev()
                .take(6)
                .map(|own| own.tokens.iter().take(200).cloned().collect());
            let below = lines[at + length..]
                .iter()
                .take(20)
                .filter(|own| own.run.chars.len() < 1000)
                .take_while(|own| !own.run.chars.contains(&'|'))
                .map(|own| own.run.tokens());
            let found = rows::blocks(table, &above.collect::<Vec<_>>(), &below.collect::<Vec<_>>());
            let is_aside = line.is_aside;
            let placed = |(own, at)| Block { number, is_aside, after_gap: at == 0, ..own };
            page.blocks.extend(found.into_iter().zip(0..).map(placed));
            (page.after_text, at) = (false, at + length);
            continue;
        }
        match line.kind {
            Kind::Blank => {}
            Kind::Rule => page.underline(line),
            Kind::Heading | Kind::Text => page.line(line, &lines[at + 1..]),
        }
        page.after_text = line.kind == Kind::Text;
        at += 1;
    }
    page.blocks.retain(|block| !block.tokens.is_empty());
    page.blocks
}

impl Page {
    fn underline(&mut self, rule: &Line) {
        let is_underline = "=-~^\"'*+#".contains(rule.run.chars[0]) && rule.run.chars.len() > 2;
        if let Some(last) = self.blocks.last_mut().filter(|_| self.after_text && is_underline)
            && matches!(last.form, Form::Paragraph | Form::Bold)
            && !last.ends_with(".")
            && (last.after_gap || item::items(&last.tokens).is_none())
        {
            last.form = Form::Heading;
            self.counter.heading(None);
        }
    }

    fn line(&mut self, line: &Line, later: &[Line]) {
        let (chars, mut from) = (&line.run.chars, 0);
        loop {
            let (mut own, number, mut start) = marker(&chars[from..]);
            // The "7." of a pH that has been wrapped on to a line of its own.
            if let (Marker::Number(number) | Marker::Under(number), Some(last)) =
                (own, self.blocks.last().filter(|_| self.after_text && from == 0))
                && last.ends_with("to|ph|of|at|about|step|steps|and|tube|-")
                && (!self.counter.expects(number) || last.ends_with("to|ph|of|step"))
            {
                (own, start) = (Marker::None, 0);
            }
            // The "s." of a time that has been wrapped is no letter of a list.
            let is_counted = self
                .blocks
                .last()
                .and_then(|own| own.tokens.last())
                .is_some_and(|own| own.number.is_some());
            if is_counted
                && self.after_text
                && from == 0
                && matches!(chars[..], ['s' | 'h' | 'g' | 'L' | 'l' | 'M', '.' | ')', ..])
            {
                (own, start) = (Marker::None, 0);
            }
            let end = match own {
                Marker::Number(number) => next_on_line(chars, from + start, number),
                _ => None,
            };
            let mut tokens = line.run.slice(from + start..end.unwrap_or(chars.len())).tokens();
            let own = if line.kind == Kind::Heading { Marker::Heading } else { own };
            while own == Marker::Heading && tokens.pop_if(|last| last.word == "#").is_some() {}
            self.add(line, (own, number), tokens, later);
            match end {
                Some(end) => from = end,
                None => break,
            }
        }
    }

    fn add(
        &mut self,
        line: &Line,
        (marker, number): (Marker, Option<usize>),
        tokens: Vec<Token>,
        later: &[Line],
    ) {
        let (is_first, chars) = (self.blocks.len() == 1, &line.run.chars);
        let is_bold = chars.starts_with(&['*'; 2])
            && line.run.text().trim_end_matches([' ', ':']).ends_with("**");
        if let Some(last) = self.blocks.last_mut().filter(|_| marker == Marker::None) {
            let is_near = self.after_text && last.is_aside == line.is_aside && !is_bold;
            // A number alone on its line belongs to what comes next.
            if last.tokens.is_empty() && last.form == Form::Numbered {
                return last.tokens = tokens;
            }
            if is_near && wraps(last, &tokens, is_first, later) {
                return join(&mut last.tokens, tokens);
            }
        }
        let after_gap = !self.after_text;
        let (form, number) = match marker {
            Marker::Heading => (Form::Heading, self.counter.heading(number)),
            _ => {
                let form = match marker {
                    Marker::None if is_bold => Form::Bold,
                    Marker::None => Form::Paragraph,
                    Marker::Bullet => Form::Bullet,
                    _ => Form::Numbered,
                };
                (form, self.counter.number(marker, line.indent, after_gap))
            }
        };
        let is_aside = line.is_aside;
        self.blocks.push(Block { number, after_gap, is_aside, ..Block::new(form, tokens) });
    }
}

/// Mends a word that a hyphen has parted.
fn join(tokens: &mut Vec<Token>, mut next: Vec<Token>) {
    if let ([.., head, hyphen], Some(tail)) = (&mut tokens[..], next.first_mut())
        && hyphen.word == "-"
        && !hyphen.spaced
    {
        tail.spaced = false;
        if head.is_word() {
            let is_one_word = tail.is_word()
                && !tail.is_capitalised()
                && head.text.len() > 1
                && !has("free|grade|cold|filtered|sterilize|sterilise|cap|top", &tail.word);
            let mark = if is_one_word { "" } else { "-" };
            head.text = format!("{}{mark}{}", head.text, tail.text);
            head.word = format!("{}{mark}{}", head.word, tail.word);
            tokens.pop();
            next.remove(0);
        }
    }
    tokens.extend(next);
}

/// Whether `next` carries on the sentence that `block` left open.
fn wraps(block: &Block, next: &[Token], is_first: bool, later: &[Line]) -> bool {
    let recent = &block.tokens[block.tokens.len().saturating_sub(MEMORY)..];
    let (Some(last), Some(first)) = (recent.last(), next.first()) else { return false };
    if !matches!(block.form, Form::Paragraph | Form::Bullet | Form::Numbered) {
        return false;
    }
    let count = |tokens: &[Token], mark| tokens.iter().filter(|own| own.word == mark).count();
    let is_hyphenated = last.word == "-" && !last.spaced;
    if is_hyphenated
        || (count(recent, "(") > count(recent, ")") && count(next, ")") > count(next, "("))
    {
        return true;
    }
    if has(".|!|?|:", &last.word) {
        let shortened = recent.iter().nth_back(1).filter(|_| last.word == ".");
        return shortened.is_some_and(|own| super::sentences::always_shortens(own, first));
    }
    let stop = recent.iter().rposition(|own| has(".|!", &own.word));
    let open = &recent[stop.map_or(0, |at| at + 1)..];
    let acts = |own: &Token| verbs::is_verb(&own.word) || verbs::is_inflected(&own.word);
    let is_item = |tokens: &[Token]| {
        let is_terse = tokens[0].number.is_some()
            && crate::grammar::has_dose(&tokens[..tokens.len().min(2)])
            && stop.is_none()
            && !tokens.iter().any(|own| has(".|was|were|is|are", &own.word))
            && !next.iter().any(|own| has("was|were", &own.word));
        is_terse || (item::items(tokens).is_some() && !verbs::is_verb(&tokens[0].word))
    };
    let begins_step = verbs::is_verb(&first.word) || Cursor::new(next).sees(lexicon::CONNECTIVES);
    let is_tag = last.is_capitalised() && last.text.len() == 1;
    if first.is_capitalised()
        && begins_step
        && !has("the|a|of", &last.word)
        && last.text != first.text
    {
        let is_name = next.get(1).is_some_and(|own| has("buffer|solution", &own.word));
        return is_name && has(lexicon::LEADS_ON, &last.word);
    }
    if has(lexicon::LEADS_ON, &last.word) && !is_tag {
        return !(has("in|on", &last.word) && verbs::is_verb(&first.word));
    }
    if is_first
        && stop.is_none()
        && !acts(&open[0])
        && open[0].word != "to"
        && crate::grammar::has_dose(&next[..next.len().min(2)])
        && !open.iter().any(super::traits::doses)
    {
        return false;
    }
    let is_split = has("ph|at|~|≈|×|/|+|&|approximately|not|is|are|was|were|be", &last.word)
        || (last.number.is_some()
            && (lexicon::is_unit(&first.word) || has("°|%|m|mm|x", &first.word)));
    let ends = |tokens: &[Token]| tokens.iter().any(|own| own.word == ".");
    let is_listed = is_item(open) || !open.iter().any(acts);
    if is_split
        || has("add|pour|weigh|transfer|containing|holds", &last.word) && !is_list(next, later)
    {
        return true;
    }
    if !is_listed && has("and|in|into|with", &first.text) {
        return true;
    }
    if open.len() == 1 && stop.is_none() && lexicon::noun(&mut Cursor::new(open)).is_some() {
        return false;
    }
    let is_prose = stop.is_some() || !is_listed || open.len() > 6 && !is_item(open);
    if !is_prose || (is_first && is_listed && stop.is_none()) || is_list(next, later) {
        // The first word of a sentence, left behind by a very narrow page.
        return has("next|now|first|finally", &last.word) && open.len() == 1;
    }
    let stops_later = || {
        let rest = later.iter().take(8).take_while(|own| own.kind == Kind::Text);
        let mut rest = rest.take_while(|own| marker(&own.run.chars).0 == Marker::None);
        ends(next) || rest.any(|own| own.run.text().trim_end().ends_with('.'))
    };
    if verbs::is_verb(&first.word) {
        let is_adverb = last.word.ends_with("ly")
            && open.iter().nth_back(1).is_none_or(|own| has("and|then|,", &own.word));
        let is_noun = lexicon::noun(&mut Cursor::new(next)).is_some() && ends(next);
        let is_head = has("extract|mix|stock|sample|culture", &first.word) && stops_later();
        return is_listed || is_adverb || (open[0].is_capitalised() && (is_noun || is_head));
    }
    let is_lower_case = first.is_word() && !first.is_capitalised() && first.word != "ph";
    let lacks_name = lexicon::is_unit(&last.word)
        && has("g|ml|mg|ul|l", &last.word)
        && first.is_word()
        && !open.iter().rev().take(4).any(|own| own.word == "to");
    let is_new = first.is_capitalised()
        && (lexicon::is_function_word(&first.word)
            || next.iter().take(4).any(|own| own.word == ":"));
    if is_new || (is_item(next) && !ends(next) && !lacks_name && first.is_word()) {
        return false;
    }
    let is_one_word = next.len() > 1 && has("the|it|them", &next[1].word) && first.is_capitalised();
    (is_lower_case
        && !has("a|an", &first.word)
        && (open[0].is_capitalised()
            || stop.is_some()
            || lexicon::is_function_word(&first.word)
            || stops_later())
        && !Cursor::new(next).sees(lexicon::NEGATIONS))
        || lacks_name
        || first.word == "("
        || (!is_one_word
            && stops_later()
            && (!first.is_capitalised() || is_name(first) || is_full(open)))
}

/// It is capitalised as a formula or an abbreviation is, and not as the start of a sentence.
fn is_name(token: &Token) -> bool {
    token.text.chars().skip(1).any(|own| own.is_uppercase() || own.is_ascii_digit())
}

/// Whether the words stop where a name must follow.
fn is_full(open: &[Token]) -> bool {
    open.last().is_some_and(|last| has("m|mm|%|x|sterile|ml|g", &last.word))
}

/// Whether this line and the next are both items, with no full stop.
fn is_list(line: &[Token], later: &[Line]) -> bool {
    let is_item = |tokens: &[Token]| {
        !tokens.last().is_some_and(|own| has(".|,|and", &own.word)) && item::items(tokens).is_some()
    };
    is_item(line) && later.first().is_some_and(|own| is_item(&own.run.tokens()))
}
