//! What each number of a clause is: a dose, a setting, or neither.

use std::ops::Range;

use super::names;
use crate::diagnostic::Span;
use crate::grammar::Cursor;
use crate::grammar::lexicon::{has, is_unit};
use crate::grammar::quantity::{Dimension, quantity};
use crate::text::Token;

#[derive(Clone)]
pub(super) struct Measure {
    pub value: f64,
    pub dimension: Dimension,
    pub span: Span,
    /// Its tokens. Those of a series like "1, 2 and 3 mL" all have the whole of it.
    pub at: Range<usize>,
}

const HEDGES: &str = "about|approximately|approx|around|roughly|ca|~|≈|exactly|≥|≤|>|<|least|most|\
    another|additional|further|extra|only|.|+";
const EXAMPLES: &str = "e . g|e g|e.g|e.g.|eg|for example|for instance|such as|enough for|sufficient for|yields|\
    yield|gives|makes|equivalent to|corresponds to";

pub(super) fn measures(tokens: &[Token]) -> Vec<Measure> {
    let mut found: Vec<Measure> = Vec::new();
    let (mut at, mut is_example) = (0, false);
    while at < tokens.len() {
        is_example = (is_example && !has(")|;", &tokens[at].word))
            || (at > 0 && Cursor::new(&tokens[at..]).sees(EXAMPLES));
        let Some((own, length)) = measure(&tokens[at..]) else {
            at += 1;
            continue;
        };
        let end = at + length;
        let from = found.last().map_or(0, |last| last.at.end);
        let is_dose = matches!(own.dimension, Dimension::Ml | Dimension::Grams);
        if !(is_part_of_a_number(&tokens[..at], &tokens[at]) || is_example && is_dose) {
            let (first, mut series) = earlier_in_series(&tokens[from..at], &tokens[at], &own);
            series.push(own);
            found.extend(series.into_iter().map(|own| Measure { at: from + first..end, ..own }));
        }
        at = end;
    }
    found
}

/// With how many tokens it takes. A concentration or a rate of flow is none.
fn measure(tokens: &[Token]) -> Option<(Measure, usize)> {
    // "100 µL per well" is a dose, though the quantities of the grammar stop at "per".
    let per = tokens.iter().take(7).position(|own| has("/|per", &own.word));
    let mut cursor = Cursor::new(&tokens[..per.unwrap_or(tokens.len())]);
    let start = cursor;
    let own = quantity(&mut cursor)?;
    let length = cursor.since(start).len();
    let mut after = Cursor::new(&tokens[length..]);
    let is_slashed = after.eat("/|per");
    let unit = after.peek().trim_end_matches("-1");
    let is_ratio = own.is_dose()
        && (is_unit(unit) || (is_slashed && has("mol|mole|mmol|cm2|m2|kb", unit)))
        && (is_slashed
            || unit != after.peek()
            || after.rest().get(1).is_some_and(|own| own.word == "-1"));
    let is_known = matches!(
        own.dimension,
        Dimension::Ml | Dimension::Grams | Dimension::Seconds | Dimension::Celsius
    );
    let measure = Measure { value: own.value, dimension: own.dimension, span: own.span, at: 0..0 };
    (is_known && !is_ratio && own.value.is_finite()).then_some((measure, length))
}

/// As the 10 of "1:10", and the 5 of "mg/5 mL", are.
fn is_part_of_a_number(before: &[Token], token: &Token) -> bool {
    match before {
        [.., number, mark] if !token.spaced && !mark.spaced => {
            (number.number.is_some() && has(":|^", &mark.word))
                || (mark.word == "/" && is_unit(&number.word) && !has("c|min", &number.word))
        }
        _ => false,
    }
}

/// The 1 and 2 of "1, 2 and 3 mL", and where in `before` they begin.
fn earlier_in_series(before: &[Token], last: &Token, own: &Measure) -> (usize, Vec<Measure>) {
    let (mut first, mut series) = (before.len(), Vec::new());
    let Some(unit) = last.number.filter(|own| *own != 0.0).map(|last| own.value / last) else {
        return (first, series);
    };
    let mut joints = "and|or";
    while let [rest @ .., joint] = &before[..first]
        && has(joints, &joint.word)
    {
        let rest = rest.split_last().filter(|own| own.0.word == ",").map_or(rest, |own| own.1);
        let Some((token @ Token { number: Some(number), .. }, rest)) = rest.split_last() else {
            break;
        };
        series.insert(0, Measure { value: number * unit, span: token.span, ..own.clone() });
        (first, joints) = (rest.len(), ",|and|or");
    }
    let is_tag = |own: &Token| {
        names::is_container(own)
            || has("#|ph|step|steps|well|wells|sample|samples|-|buffer|day", &own.word)
    };
    match before[..first].last().is_some_and(is_tag) {
        true => (before.len(), Vec::new()),
        false => (first, series),
    }
}

/// The words before a measure, less any that only hedge it.
pub(super) fn lead<'a>(tokens: &'a [Token], measure: &Measure) -> &'a [Token] {
    let before = &tokens[..measure.at.start];
    let hedges = before.iter().rev().take(4).take_while(|own| has(HEDGES, &own.word)).count();
    let before = &before[..before.len() - hedges];
    match before {
        [rest @ .., at]
            if hedges > 0 && at.word == "at" && has("least|most", &tokens[before.len()].word) =>
        {
            rest
        }
        _ => before,
    }
}

pub(super) fn ends_with(tokens: &[Token], phrases: &str) -> bool {
    phrases.split('|').any(|phrase| {
        let mut words = tokens.iter().rev();
        phrase.rsplit(' ').all(|word| words.next().is_some_and(|own| own.word == word))
    })
}

/// The "Mix3" of "Mix3 µL" ends in the next amount.
fn part_off_digits(tokens: &mut Vec<Token>) {
    let Some(last) = tokens.last_mut().filter(|own| own.is_word()) else { return };
    let name = last.text.trim_end_matches(|own: char| own.is_ascii_digit()).to_owned();
    let digits = last.text[name.len()..].to_owned();
    let Ok(number) = digits.parse() else { return };
    let amount = Token {
        word: digits.clone(),
        text: digits,
        number: Some(number),
        spaced: true,
        ..last.clone()
    };
    (last.word, last.text) = (name.to_lowercase(), name);
    tokens.push(amount);
}

/// Parts words that were run together when a page became text: "5 minutesor", "7 µLBuffer".
pub(super) fn unglued(tokens: &[Token]) -> Vec<Token> {
    const UNITS: [&str; 5] = ["minutes", "seconds", "hours", "ul", "ml"];
    let mut parted: Vec<Token> = Vec::new();
    for token in tokens {
        if token.word.starts_with("ul") {
            part_off_digits(&mut parted);
        }
        let follows_number = parted.last().is_some_and(|last| last.number.is_some());
        let unit = UNITS.iter().find(|unit| token.word.starts_with(**unit));
        let cut = unit.filter(|_| follows_number && !is_unit(&token.word)).and_then(|unit| {
            let (at, next) = token.text.char_indices().nth(unit.len())?;
            let is_new = unit.len() > 2 || token.text[..at].ends_with('L') || !next.is_lowercase();
            (is_new && next.is_alphanumeric()).then_some((at, unit.len()))
        });
        let Some((in_text, in_word)) = cut else {
            parted.push(token.clone());
            continue;
        };
        let piece = |text: &str, word: &str| Token {
            text: text.into(),
            word: word.into(),
            ..token.clone()
        };
        parted.push(piece(&token.text[..in_text], &token.word[..in_word]));
        parted
            .push(Token { spaced: true, ..piece(&token.text[in_text..], &token.word[in_word..]) });
    }
    parted
}
