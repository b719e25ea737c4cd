//! Numbers in digits and in words, counts and shares.

use super::{ROUGHLY, is_unit};
use crate::grammar::Cursor;
use crate::grammar::lexicon::noun;

const SMALL: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] =
    ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
pub(super) const SHARES: &[(&str, f64)] = &[
    ("half|a half|one half|one-half", 0.5),
    ("a third|one third|one-third", 1.0 / 3.0),
    ("two thirds|two-thirds", 2.0 / 3.0),
    ("a quarter|one quarter|one-quarter|a fourth|one fourth", 0.25),
    ("three quarters|three-quarters", 0.75),
    ("a fifth|one fifth|one-fifth", 0.2),
    ("a tenth|one tenth|one-tenth", 0.1),
    ("one twentieth|one-twentieth", 0.05),
    ("one hundredth|one-hundredth", 0.01),
];

fn below_hundred(cursor: &mut Cursor) -> Option<f64> {
    let small = |word: &str| SMALL.iter().position(|own| *own == word);
    let tens = |word: &str| TENS.iter().position(|own| *own == word).map(|at| 20 + 10 * at);
    cursor.attempt(|cursor| {
        let word = cursor.advance()?.word.as_str();
        let value = match (word.split_once('-'), tens(word)) {
            (Some((first, second)), _) => tens(first)? + small(second)?,
            (None, Some(tens)) => tens + cursor.attempt(|c| small(&c.advance()?.word)).unwrap_or(0),
            (None, None) => small(word)?,
        };
        Some(value as f64)
    })
}

/// In digits or in words.
pub(crate) fn number(cursor: &mut Cursor) -> Option<f64> {
    let digits = |cursor: &mut Cursor| cursor.attempt(|cursor| cursor.advance()?.number);
    let mut value = if cursor.eat("a hundred") {
        100.0
    } else if cursor.eat("a thousand|one thousand") {
        1000.0
    } else if let Some(value) = digits(cursor) {
        // As in "1 1/2" and "1 000".
        let more = cursor.attempt(|cursor| {
            let token = cursor.advance()?;
            let (more, whole) = (token.number?, value.fract() == 0.0);
            let is_speed = cursor.sees("rpm|x g|× g|xg|rcf");
            let grouped = token.text.len() == 3
                && more >= 100.0
                && (is_speed || (more % 100.0 == 0.0 && value < 10.0));
            let fraction = more < 1.0 && !token.text.contains(['.', ',']) && more > 0.0;
            let unit_follows = (is_speed || is_unit(cursor.peek()))
                && !cursor.probe(|c| c.advance().is_some() && noun(c).is_some());
            match (whole, fraction, grouped && unit_follows) {
                (true, true, _) => Some(value + more),
                (true, _, true) => Some(value * 1000.0 + more),
                _ => None,
            }
        });
        let half = if cursor.eat("and a half") { 0.5 } else { 0.0 };
        return Some(more.unwrap_or(value) + half);
    } else {
        below_hundred(cursor)? * if cursor.eat("hundred") { 100.0 } else { 1.0 }
    };
    if value >= 100.0 {
        let rest = cursor.attempt(|cursor| {
            cursor.eat("and");
            below_hundred(cursor)
        });
        value += rest.unwrap_or(0.0);
    }
    Some(value + if cursor.eat("and a half") { 0.5 } else { 0.0 })
}

/// A whole number of things or of times.
pub(crate) fn count(cursor: &mut Cursor) -> Option<usize> {
    cursor.attempt(|cursor| {
        let value = number(cursor)?;
        (value.fract() == 0.0 && value >= 1.0).then_some(value as usize)
    })
}

/// "Twice", "three more times".
pub(crate) fn times(cursor: &mut Cursor) -> Option<usize> {
    cursor.pick(&[("twice|twice more", 2), ("thrice", 3)]).or_else(|| {
        cursor.attempt(|cursor| {
            cursor.eat("another|a further");
            let count = count(cursor)?;
            // Of "3 to 5 times", the most is sure to be enough.
            let count = cursor
                .attempt(|c| c.need("-|to|or").and_then(|()| self::count(c)))
                .unwrap_or(count);
            cursor.eat("more|additional");
            cursor.need("times|time|x|×|times more")?;
            Some(count)
        })
    })
}

/// A part of a whole, between 0 and 1.
pub(crate) fn share(cursor: &mut Cursor) -> Option<f64> {
    cursor.attempt(|cursor| {
        cursor.eat(ROUGHLY);
        let ordinal = cursor.sees("a third|a fourth|a fifth|a tenth");
        if let Some(share) = cursor.pick(SHARES) {
            return (!ordinal || cursor.sees("of|into|to|in")).then_some(share);
        }
        let is_fraction = !cursor.peek().contains(['.', ',']);
        let value = number(cursor)?;
        let percent = cursor.eat("%|percent|per cent");
        let share = if percent { value / 100.0 } else { value };
        ((percent || (is_fraction && value < 1.0)) && cursor.sees("of")).then_some(share)
    })
}

/// A number or a share in words; of a range, the middle.
pub(crate) fn multiplier(cursor: &mut Cursor) -> Option<f64> {
    cursor.pick(SHARES).or_else(|| {
        let low = number(cursor)?;
        let high = cursor.attempt(|c| c.need("-|to").and_then(|()| number(c)));
        Some(high.map_or(low, |high| (low + high) / 2.0))
    })
}
