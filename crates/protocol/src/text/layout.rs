//! Lines to blocks: markers come off, wrapped lines are joined, and sentences are parted.

use super::token::{Token, tokenize};
use crate::grammar::lexicon::{self, has};
use crate::verbs;

/// Ends a line for the reader, and not for the count of lines. With it, text made from a file in
/// another format keeps that file's line numbers.
pub const SOFT_BREAK: char = '\u{2028}';

/// A heading, a list item or a paragraph.
pub(super) struct Block {
    pub marker: Marker,
    pub tokens: Vec<Token>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Marker {
    None,
    Heading,
    Bullet,
    Number(usize),
    Quote,
    /// A rule, a fence or an underline, with no words.
    Decoration,
}

/// The lines of a file, whatever ends them, without a byte order mark.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    text.lines().flat_map(|line| line.split('\r'))
}

pub(super) fn blocks(text: &str) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut after_text = false;
    let pieces = lines(text).zip(1..).flat_map(|(line, number)| {
        line.split(SOFT_BREAK).scan(0, move |before, piece| {
            let offset = std::mem::replace(before, *before + piece.chars().count() + 1);
            Some((piece, number, offset))
        })
    });
    for (line, number, offset) in pieces {
        let chars: Vec<char> = line.chars().collect();
        let (marker, from) = marker(&chars);
        let mut tokens = tokenize(&chars, number, from);
        tokens.iter_mut().for_each(|token| token.span.column += offset);
        let is_text = !tokens.is_empty() && marker != Marker::Decoration;
        let first = blocks.len() == 1;
        match blocks.last_mut().filter(|_| after_text) {
            Some(last) if marker == Marker::Decoration && underlines(line, last) => {
                last.marker = Marker::Heading;
            }
            Some(last) if is_text && marker == Marker::None && wraps(last, &tokens, first) => {
                last.tokens.extend(tokens);
            }
            _ if is_text => blocks.push(Block { marker, tokens }),
            _ => {}
        }
        after_text = is_text;
    }
    blocks
}

fn underlines(line: &str, above: &Block) -> bool {
    let ended = above.tokens.last().is_some_and(|token| token.word == ".");
    above.marker == Marker::None && !ended && line.starts_with(['=', '-'])
}

/// What a line starts with, and the index of the first character after that.
fn marker(chars: &[char]) -> (Marker, usize) {
    let skip = |from: usize, marks: &str| {
        from + chars
            .iter()
            .skip(from)
            .take_while(|c| c.is_whitespace() || marks.contains(**c))
            .count()
    };
    let start = skip(0, "");
    let gap = |at: usize| chars.get(at).is_some_and(|c| c.is_whitespace());
    let fence = chars[start..].starts_with(&['`'; 3]);
    if fence || (start < chars.len() && !chars.iter().any(|c| c.is_alphanumeric())) {
        return (Marker::Decoration, chars.len());
    }
    let (marker, from) = match chars.get(start) {
        Some('#') => (Marker::Heading, skip(start, "#")),
        Some('>') => (Marker::Quote, skip(start, ">")),
        Some('•' | '·' | '◦' | '▪' | '‣' | '●') => (Marker::Bullet, start + 1),
        Some('-' | '*' | '+' | '–' | '—') if gap(start + 1) => {
            let from = skip(start + 1, "");
            let ticked = matches!(chars[from..], ['[', ' ' | 'x' | 'X', ']', ..]);
            (Marker::Bullet, if ticked { from + 3 } else { from })
        }
        Some('-') if chars.get(start + 1).is_some_and(|c| c.is_alphabetic()) => {
            (Marker::Bullet, start + 1)
        }
        _ => (Marker::None, start),
    };
    let from = skip(from, "*_");
    match (numbering(&chars[from..]), marker) {
        (Some((length, number)), Marker::None | Marker::Bullet) => (number, from + length),
        (Some((length, _)), _) => (marker, from + length),
        (None, _) => (marker, from),
    }
}

/// Like `1.`, `(2)`, `3)`, `b.`, `iv)`, `2.1.` and `Step 4:`.
fn numbering(chars: &[char]) -> Option<(usize, Marker)> {
    let count = |from: usize, test: fn(&char) -> bool| {
        chars.iter().skip(from).take_while(|c| test(c)).count()
    };
    let named = chars.iter().take(4).collect::<String>().eq_ignore_ascii_case("step");
    let from = match chars.first()? {
        _ if named => 4 + count(4, |c| *c == ' '),
        '(' | '[' => 1,
        _ => 0,
    };
    let (digits, letters) =
        (count(from, char::is_ascii_digit), count(from, char::is_ascii_alphabetic));
    let marker = match chars[from..from + digits].iter().collect::<String>().parse() {
        Ok(number) => Marker::Number(number),
        Err(_) if named => return None,
        Err(_)
            if letters == 1 || (letters > 0 && count(from, |c| "ivx".contains(*c)) == letters) =>
        {
            Marker::Bullet
        }
        Err(_) => return None,
    };
    let end = from + letters + count(from, |c| c.is_ascii_digit() || *c == '.');
    let capital_follows =
        |at: usize| chars[at..].iter().find(|c| **c != ' ').is_some_and(|c| c.is_uppercase());
    let verb_follows = || {
        let word = chars[end..].iter().skip(1).take_while(|c| c.is_alphabetic());
        verbs::is_verb(&word.collect::<String>().to_lowercase())
    };
    let length = match chars.get(end..).unwrap_or_default() {
        _ if chars[end - 1] == '.' => end,
        [')' | ']' | ':', ..] => end + 1,
        ['.', ' ' | '\t', ..] => end + 2,
        [' ', '-' | '–' | '—', ' ', ..] if digits > 0 && capital_follows(end + 3) => end + 3,
        [' ' | '\t', ..] if digits > 0 && verb_follows() && capital_follows(end) => end,
        _ if named => end,
        _ => return None,
    };
    Some((length, marker))
}

/// Whether `next` carries on the sentence that `block` left open.
fn wraps(block: &Block, next: &[Token], is_first: bool) -> bool {
    let (Some(last), Some(first)) = (block.tokens.last(), next.first()) else { return false };
    if block.marker == Marker::Heading || has(".|!|?|:", &last.word) {
        return false;
    }
    let tag = last.is_capitalised() && last.text.len() == 1;
    let left_open = has(lexicon::LEADS_ON, &last.word) && !tag;
    let is_step = || !is_first || block.tokens.iter().any(|token| verbs::is_verb(&token.word));
    let lower_case = first.is_word() && !first.is_capitalised();
    let carries_on = lower_case && !verbs::is_verb(&first.word) && !has("a|an", &first.word);
    let listed = !block.tokens.iter().any(|token| verbs::is_verb(&token.word));
    let lacks_object = has("add|pour|weigh|transfer|dissolve|containing|holds", &last.word);
    let lacks_name = lexicon::is_unit(&last.word) && !verbs::is_verb(&first.word) && !listed;
    let prose = !listed || block.tokens.len() > 6;
    (left_open && !(has("in|on", &last.word) && verbs::is_verb(&first.word)))
        || lacks_object
        || (lacks_name
            && first.is_word()
            && has("g|ml|mg", &last.word)
            && !has(lexicon::CONNECTIVES, &first.word))
        || (carries_on && is_step() && prose)
}

/// Each sentence, without the mark that ends it.
pub(super) fn sentences(tokens: &[Token]) -> Vec<Vec<Token>> {
    let mut sentences = vec![Vec::<Token>::new()];
    let mut depth = 0_usize;
    for (at, token) in tokens.iter().enumerate() {
        let sentence = sentences.last_mut().expect("there is always one");
        match token.word.as_str() {
            "(" => depth += usize::from(tokens[at..].iter().take(60).any(|t| t.word == ")")),
            ")" => depth = depth.saturating_sub(1),
            _ => {}
        }
        if !has(".|!|?", &token.word) {
            sentence.push(token.clone());
        } else if depth == 0 && !abbreviates(sentence.last(), tokens.get(at + 1)) {
            sentences.push(Vec::new());
        }
    }
    sentences.retain(|sentence| !sentence.is_empty());
    sentences
}

/// Whether the full stop between two tokens only shortens the first.
fn abbreviates(before: Option<&Token>, after: Option<&Token>) -> bool {
    let (Some(before), Some(after)) = (before, after) else { return false };
    let starts_step = verbs::is_verb(&after.word) || has(lexicon::CONNECTIVES, &after.word);
    let carries_on = has("oz|tsp|tbsp|fl", &before.word) || !after.is_capitalised();
    has("approx|ca|mr|mrs|dr|st|no|conc|aq|dil|deg", &before.word)
        || (lexicon::is_unit(&before.word) && after.is_word() && carries_on && !starts_step)
}
