//! The bullets and numbers that begin lines.

use crate::grammar::lexicon::{self, has};
use crate::verbs;

const BULLETS: &str = "※•·◦▪‣●○■□☐☑☒✓✔➢➤►▶→⁃∙\u{f0b7}\u{f0a7}";
const OPENERS: &str = "to|in|then|once|after|using|when|while|slowly|carefully|gently|accurately|\
    quickly|immediately|thoroughly|finally";
const ROMAN: [&str; 15] =
    ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii", "xiv", "xv"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Marker {
    None,
    Heading,
    /// Also a letter, which gives no number.
    Bullet,
    Number(usize),
    /// The "2.1" of a step under step 2.
    Under(usize),
    Roman(usize),
    /// One more than the number before.
    Next,
}

/// What a line starts with, and the index of the first character after that.
pub(super) fn marker(chars: &[char]) -> (Marker, Option<usize>, usize) {
    let skip = |from: usize, marks: &str| {
        let rest = chars.iter().skip(from);
        from + rest.take_while(|c| c.is_whitespace() || marks.contains(**c)).count()
    };
    let (marker, from) = match chars {
        ['#', '.' | ')', ..] => (Marker::Next, 2),
        ['#', '0'..='9', ..] => (Marker::None, 1),
        ['#', ..] => (Marker::Heading, skip(0, "#")),
        [first @ '①'..='⑳', ..] => (Marker::Number(*first as usize - '①' as usize + 1), 1),
        [first, ..] if BULLETS.contains(*first) => (Marker::Bullet, 1),
        ['-' | '*' | '+' | '–' | '—' | 'o', gap, ..] if gap.is_whitespace() => {
            (Marker::Bullet, 1)
        }
        // A line that begins with "-20 °C" is wrapped.
        ['-' | '–', '0'..='9', ..] if is_cold(chars) => (Marker::None, 0),
        ['-' | '–', ..] => (Marker::Bullet, 1),
        ['*', rest @ ..] if !rest.contains(&'*') => (Marker::Bullet, 1),
        _ => (Marker::None, 0),
    };
    let from = skip(from, "");
    let (marker, from) = match chars[from..] {
        ['[', ' ' | 'x' | 'X', ']', ..] => (Marker::Bullet, from + 3),
        _ => (marker, from),
    };
    let from = skip(from, "*_");
    match (numbering(&chars[from..]), marker) {
        (Some((length, own)), Marker::None | Marker::Bullet) => (own, None, from + length),
        (Some((length, Marker::Number(number))), _) => (marker, Some(number), from + length),
        (Some((length, _)), _) => (marker, None, from + length),
        (None, _) => (marker, None, from),
    }
}

fn is_cold(chars: &[char]) -> bool {
    let mut unit = chars.iter().skip(1).skip_while(|c| c.is_ascii_digit() || **c == ' ');
    unit.next().is_some_and(|c| "°º˚C".contains(*c))
}

fn word_at(chars: &[char], at: usize) -> String {
    let rest = chars.iter().skip(at).skip_while(|c| " \t*_".contains(**c));
    rest.take_while(|c| c.is_alphabetic()).collect()
}

/// Like `1.`, `(2)`, `3)`, `b.`, `iv)`, `2.1.`, `3a.` and `Step 4:`.
fn numbering(chars: &[char]) -> Option<(usize, Marker)> {
    let count = |from: usize, test: fn(&char) -> bool| {
        chars.iter().skip(from).take_while(|c| test(c)).count()
    };
    let text = |from: usize, length: usize| chars[from..from + length].iter().collect::<String>();
    let named = chars.iter().take(4).collect::<String>().eq_ignore_ascii_case("step");
    let from = match chars.first()? {
        _ if named => 4 + count(4, |c| " #".contains(*c)),
        '(' | '[' => 1,
        _ => 0,
    };
    let (digits, letters) =
        (count(from, char::is_ascii_digit), count(from, char::is_ascii_alphabetic));
    let word = text(from, letters).to_lowercase();
    let place = |words: &[&str]| words.iter().position(|own| *own == word).map(|at| at + 1);
    let spelled = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    let mut marker = match text(from, digits).parse() {
        Ok(number) if digits < 4 => Marker::Number(number),
        _ if named => Marker::Number(place(&spelled).or(place(&ROMAN)).filter(|_| from > 4)?),
        _ => place(&ROMAN).map(Marker::Roman).or((letters == 1).then_some(Marker::Bullet))?,
    };
    let mut end = from + letters + digits;
    if let Marker::Number(number) = marker {
        while matches!(chars[end..], ['.', '0'..='9', ..]) {
            (marker, end) = (Marker::Under(number), end + 1 + count(end + 1, char::is_ascii_digit));
        }
        if matches!(chars[end..], ['a'..='f', '.' | ')' | ':', ..]) {
            (marker, end) = (Marker::Under(number), end + 1);
        }
    }
    let is_step = |at: usize| {
        let word = word_at(chars, at).to_lowercase();
        (verbs::is_verb(&word) || has(OPENERS, &word)) && !lexicon::is_unit(&word)
    };
    let is_capital = |at: usize| word_at(chars, at).starts_with(char::is_uppercase);
    // "E. coli" and "q.s." are no letters of a list.
    let shortens = |gap: bool| {
        let is_name = chars[from].is_uppercase() && !word_at(chars, end + 1).is_empty();
        digits == 0 && !named && !is_capital(end + 1) && !is_step(end + 1) && (is_name || !gap)
    };
    let length = match chars[end..] {
        [':', '0'..='9', ..] => return None,
        ['.', ')', ..] => end + 2,
        ['.', ' ' | '\t', ..] if !shortens(true) => end + 1,
        ['.', _, '.', ..] if digits == 0 => return None,
        ['.', ..] if !shortens(false) => end + 1,
        [')' | ']', '0'..='9', ..] if from == 1 && digits == 0 => return None,
        [')' | ']', ..] => end + 1,
        [':', ..] if digits > 0 || named => end + 1,
        [' ', '-' | '–' | '—', ' ', ..] if named || (digits > 0 && is_capital(end + 3)) => {
            end + 3
        }
        ['-' | '–', ..] if named || (digits > 0 && is_step(end + 1) && is_capital(end + 1)) => {
            end + 1
        }
        [' ' | '\t', ..] if digits > 0 && is_step(end) && is_capital(end) => end,
        _ if named => end,
        _ => return None,
    };
    Some((length, marker))
}

/// Gives each line the number that "repeat step 3" would mean by it.
#[derive(Default)]
pub(super) struct Counter {
    /// The number, as it is written and as it is shown, and the indent of its line.
    last: Option<(usize, usize, usize)>,
    is_roman: bool,
    /// The last number was that of a heading, whose text all shares it.
    is_heading: bool,
    is_over: bool,
}

impl Counter {
    pub fn expects(&self, number: usize) -> bool {
        number <= 1 || self.last.is_some_and(|own| number == own.0 || number == own.1 + 1)
    }

    pub fn heading(&mut self, number: Option<usize>) -> Option<usize> {
        let last = number.map(|own| (own, own, 0));
        *self = Self { last, is_heading: number.is_some(), ..Self::default() };
        number
    }

    pub fn number(&mut self, marker: Marker, indent: usize, after_gap: bool) -> Option<usize> {
        let current = self.last.map(|own| own.1).filter(|_| !self.is_over);
        let is_deeper = self.last.is_some_and(|own| indent > own.2 + 1);
        let (written, shown) = match (marker, self.last) {
            (Marker::Number(_) | Marker::Next | Marker::Roman(_), _) if is_deeper => {
                return current;
            }
            // Markdown counts on from the first number, whatever the others are.
            (Marker::Number(number), Some((written, shown, _)))
                if number == written && number <= 1 && !self.is_heading && !self.is_over =>
            {
                (number, shown + 1)
            }
            (Marker::Number(number) | Marker::Under(number), _) => (number, number),
            (Marker::Next, _) => (0, current.map_or(1, |own| own + 1)),
            (Marker::Roman(number), last) if self.is_roman || (last.is_none() && number == 1) => {
                (number, number)
            }
            (Marker::None, _) if after_gap && !is_deeper && !self.is_heading => {
                self.is_over = true;
                return None;
            }
            _ => return current,
        };
        let is_roman = matches!(marker, Marker::Roman(_));
        *self = Self { last: Some((written, shown, indent)), is_roman, ..Self::default() };
        Some(shown)
    }
}

/// Where, in a line that begins with this number, the next number begins.
pub(super) fn next_on_line(chars: &[char], from: usize, number: usize) -> Option<usize> {
    let next: Vec<char> = (number + 1).to_string().chars().collect();
    let mut depth = 0;
    (from.max(2)..chars.len()).find(|&at| {
        depth += i32::from(chars[at - 1] == '(') - i32::from(chars[at - 1] == ')' && depth > 0);
        let bracketed = chars[at] == '(';
        let digits = at + usize::from(bracketed);
        if chars[at - 1] != ' ' || !chars[digits..].starts_with(&next) {
            return false;
        }
        let is_ended = ".;!".contains(chars[at - 2]);
        let is_step = || verbs::is_verb(&word_at(chars, digits + next.len() + 1).to_lowercase());
        match chars[digits + next.len()..] {
            [')', ' ', ..] => depth == 0 && (is_ended || is_step()),
            ['.', ' ', ..] => is_ended && !bracketed,
            _ => false,
        }
    })
}
