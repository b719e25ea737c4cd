//! What the text says that a mixture will come to.

use std::ops::Range;

use crate::diagnostic::Span;
use crate::grammar::lexicon::{self, has, is_function_word, is_unit};
use crate::grammar::quantity::quantity;
use crate::grammar::strength::{Strength, strength};
use crate::grammar::{Cursor, Dimension, Quantity};
use crate::limits::LONGEST_SENTENCE;
use crate::text::{Passage, Purpose, Token, quote, spoken};

const RESULTS: &str = "make|makes|making|give|gives|giving|obtain|get|yield|yields|yielding|\
    prepare|produce|achieve|create|=";
const FINALS: &str = "final|f.c|fc|end";
/// A sentence with one of these, and no dose, is about what is done with the product later.
const LATER_USE: &str = "use|used|using|working|dilute|diluted|when|if|equivalent";
/// Words by a concentration that do not name what it is of.
const FILLERS: &str =
    "solution|solutions|stock|final|concentration|conc|aqueous|sterile|total|each";

/// A title, a sentence or a row of a table.
pub(super) struct Statement {
    pub tokens: Vec<Token>,
    pub is_title: bool,
    pub is_note: bool,
}

/// A concentration, and the words round it.
pub(super) struct Claim {
    pub strength: Strength,
    pub line: usize,
    pub written: String,
    /// It is said to be what results, or it stands in a title.
    pub is_result: bool,
    pub has_dose: bool,
    /// The name that follows it, or else the names before it, the nearest first.
    pub names: Vec<String>,
    /// No name follows it.
    pub stands_alone: bool,
    /// The share by which it may have been rounded.
    pub rounding: f64,
}

pub(super) fn statements(text: &str, passages: &[Passage]) -> Vec<Statement> {
    let lines: Vec<_> = crate::lines(text).collect();
    let mut last_row = 0;
    let statement = |passage: &Passage| {
        let line = passage.tokens.first()?.span.line;
        let is_listed = matches!(passage.purpose, Purpose::Ingredient | Purpose::Material);
        // The reader keeps only those columns of a table that it needs.
        let row = lines.get(line - 1).filter(|own| is_listed && own.contains(['|', '\t']));
        let tokens = match row {
            Some(_) if std::mem::replace(&mut last_row, line) == line => return None,
            Some(row) => spoken(&row.replace('\t', "|"), Span::whole_line(line)),
            None => passage.tokens.clone(),
        };
        (tokens.len() <= LONGEST_SENTENCE).then_some(Statement {
            tokens,
            is_title: matches!(passage.purpose, Purpose::Title | Purpose::Heading),
            is_note: passage.purpose == Purpose::Note,
        })
    };
    passages.iter().filter_map(statement).collect()
}

impl Statement {
    /// What `rule` finds, each with the tokens that it takes.
    fn scan<T>(&self, rule: impl Fn(&mut Cursor) -> Option<T>) -> Vec<(Range<usize>, T)> {
        let (mut cursor, mut found) = (Cursor::new(&self.tokens), Vec::new());
        let at = |cursor: &Cursor| self.tokens.len() - cursor.rest().len();
        while !cursor.is_done() {
            let start = at(&cursor);
            match cursor.attempt(&rule).filter(|_| at(&cursor) > start) {
                Some(own) => found.push((start..at(&cursor), own)),
                None => _ = cursor.advance(),
            }
        }
        found
    }

    pub fn strengths(&self) -> Vec<(Range<usize>, Strength)> {
        self.scan(strength)
    }

    /// Its masses and volumes, less the sizes of vessels.
    pub fn doses(&self) -> Vec<(Range<usize>, Quantity)> {
        let dose = |cursor: &mut Cursor| {
            if strength(cursor).is_some() {
                return Some(None);
            }
            let own = quantity(cursor)?;
            let is_size = lexicon::noun(&mut { *cursor }).is_some();
            Some(Some(own).filter(|own| own.is_dose() && !is_size))
        };
        self.scan(dose).into_iter().filter_map(|(at, own)| Some((at, own?))).collect()
    }

    pub fn volumes(&self) -> impl Iterator<Item = (Range<usize>, Quantity)> {
        self.doses().into_iter().filter(|(_, own)| own.dimension == Dimension::Ml)
    }

    /// Whether one of `words` is among the few tokens before `at`.
    pub fn is_after(&self, words: &str, at: usize, reach: usize) -> bool {
        self.tokens[at.saturating_sub(reach)..at].iter().any(|own| has(words, &own.word))
    }

    pub fn is_before(&self, words: &str, at: usize) -> bool {
        Cursor::new(&self.tokens[at..]).sees(words)
    }

    pub fn claims(&self) -> Vec<Claim> {
        let strengths = self.strengths();
        let has_dose = !strengths.is_empty() && !self.doses().is_empty();
        let is_for_later = self.tokens.iter().any(|own| has(LATER_USE, &own.word));
        if is_for_later && (self.is_note || !has_dose) {
            return Vec::new();
        }
        let claim = |(at, strength): (Range<usize>, Strength)| {
            let mut after = Cursor::new(&self.tokens[at.end..]);
            after.eat("solution of|stock of|stock solution of|of");
            let name = names(after.rest()).next().filter(|_| after.token().is_some_and(is_name));
            let is_final = self.is_after(FINALS, at.start, 4) || self.is_before(FINALS, at.end);
            let is_made = self.is_after(RESULTS, at.start, 4) || self.is_after("for", at.start, 2);
            let mut before: Vec<_> = names(&self.tokens[..at.start]).collect();
            before.reverse();
            let digits = self.tokens[at.clone()].iter().find(|own| own.number.is_some())?;
            Some(Claim {
                strength,
                line: digits.span.line,
                written: quote(&self.tokens[at]),
                is_result: self.is_title || (has_dose && (is_final || is_made)),
                has_dose: has_dose && !self.is_note,
                stands_alone: name.is_none(),
                names: name.map_or(before, |name| vec![name]),
                rounding: rounding(&digits.text),
            })
        };
        strengths.into_iter().filter_map(claim).collect()
    }
}

fn is_name(token: &Token) -> bool {
    let word = token.word.as_str();
    let is_other = is_function_word(word) || (is_unit(word) && token.text != "LB");
    token.is_word() && !is_other && !has(FILLERS, word)
}

fn names(tokens: &[Token]) -> impl Iterator<Item = String> {
    tokens.split(|token| !is_name(token)).filter(|run| !run.is_empty()).map(quote)
}

/// Half of the last digit that is not a zero, as a share of the number.
fn rounding(digits: &str) -> f64 {
    let figures: String = digits.chars().filter(char::is_ascii_digit).collect();
    figures.trim_matches('0').parse::<f64>().map_or(0.0, |figures| 0.5 / figures)
}
