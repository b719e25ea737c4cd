//! Words, numbers and marks.

use crate::diagnostic::Span;

#[derive(Debug, Clone)]
pub(crate) struct Token {
    /// As written.
    pub text: String,
    /// In lower case, with one spelling for each look-alike character.
    pub word: String,
    /// Its value, if it is written in digits.
    pub number: Option<f64>,
    /// White space, or a line end, comes before it.
    pub spaced: bool,
    pub span: Span,
    /// A user's own kind of vessel, whose name may begin here.
    pub own_nouns: Vec<&'static crate::grammar::lexicon::Noun>,
}

impl Token {
    pub fn is_word(&self) -> bool {
        self.number.is_none() && self.word.starts_with(char::is_alphanumeric)
    }

    pub fn is_capitalised(&self) -> bool {
        self.text.starts_with(char::is_uppercase)
    }
}

pub(crate) fn span_of(tokens: &[Token]) -> Span {
    tokens.iter().map(|token| token.span).reduce(Span::to).unwrap_or_default()
}

/// The tokens as they were written.
pub(crate) fn quote(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.spaced && !text.is_empty() {
            text.push(' ');
        }
        text += &token.text;
    }
    text
}

/// Tokens for words that the text does not have, which stand for those at `span`.
pub(crate) fn spoken(words: &str, span: Span) -> Vec<Token> {
    let chars: Vec<char> = words.chars().collect();
    tokenize(&chars, span.line, 0).into_iter().map(|token| Token { span, ..token }).collect()
}

const FRACTIONS: &[(char, f64)] =
    &[('½', 0.5), ('¼', 0.25), ('¾', 0.75), ('⅓', 1.0 / 3.0), ('⅔', 2.0 / 3.0), ('⅛', 0.125)];
/// Emphasis, quotation marks and characters of no width: they mean nothing in a step.
const SILENT: &str = "*_`\"“”‘’'\\\u{200b}\u{200c}\u{200d}\u{feff}\u{ad}®™";

/// The tokens of one line, from the character at index `from`.
pub(super) fn tokenize(chars: &[char], line: usize, from: usize) -> Vec<Token> {
    let mut tokens = Vec::new();
    let (mut at, mut spaced) = (from, true);
    while let Some(&first) = chars.get(at) {
        if first.is_whitespace() || first.is_control() || SILENT.contains(first) {
            spaced |= !SILENT.contains(first);
            at += 1;
            continue;
        }
        let (length, number) = match number(&chars[at..], spaced) {
            Some((length, value)) => (length, Some(value)),
            None => (word_length(&chars[at..]).max(1), None),
        };
        let text: String = chars[at..at + length].iter().collect();
        let word = text.to_lowercase().chars().map(plain).collect();
        let span = Span { line, column: at + 1, length };
        tokens.push(Token { text, word, number, spaced, span, own_nouns: Vec::new() });
        at += length;
        spaced = false;
    }
    tokens
}

fn plain(letter: char) -> char {
    match letter {
        'µ' | 'μ' => 'u',
        '’' => '\'',
        '–' | '—' | '‐' | '‑' | '−' => '-',
        'º' | '˚' | '⁰' => '°',
        '³' => '3',
        '₀'..='₉' => char::from(b'0' + (letter as u32 - '₀' as u32) as u8),
        '，' | '、' => ',',
        '。' | '．' => '.',
        '；' => ';',
        other => other,
    }
}

fn word_length(chars: &[char]) -> usize {
    let letter = |at: usize| chars.get(at).is_some_and(|c| c.is_alphanumeric() && *c != 'º');
    let mut at = 0;
    loop {
        let joins = |marks: &str| at > 0 && chars.get(at).is_some_and(|c| marks.contains(*c));
        if letter(at) || (joins("-'’·") && letter(at + 1)) {
            at += 1;
        } else if let Some(length) = joins("(").then(|| group_length(&chars[at..])).flatten() {
            at += length;
        } else {
            return at;
        }
    }
}

/// A bracket inside a formula, as in Ca(OH)2 or iron(II).
fn group_length(chars: &[char]) -> Option<usize> {
    let close = chars.iter().take(8).position(|c| *c == ')')?;
    let inside = &chars[1..close];
    let formula = inside.first()?.is_uppercase() && inside.iter().all(|c| c.is_alphanumeric());
    formula.then_some(close + 1)
}

/// How many characters a number at the start takes, and its value.
fn number(chars: &[char], spaced: bool) -> Option<(usize, f64)> {
    if let Some((_, value)) = FRACTIONS.iter().find(|(mark, _)| *mark == chars[0]) {
        return Some((1, *value));
    }
    if spaced && matches!(chars, ['-' | '−', '0'..='9', ..]) {
        return number(&chars[1..], false).map(|(length, value)| (length + 1, -value));
    }
    let digits = |from: usize| chars.iter().skip(from).take_while(|c| c.is_ascii_digit()).count();
    let mut at = digits(0);
    if at == 0 && !(spaced && chars[0] == '.' && digits(1) > 0) {
        return None;
    }
    let mut written: String = chars[..at].iter().collect();
    // A comma before exactly three digits parts thousands; before any other number it is a point.
    while chars.get(at) == Some(&',') && digits(at + 1) == 3 && chars[0] != '0' {
        written.extend(&chars[at + 1..at + 4]);
        at += 4;
    }
    if matches!(chars.get(at), Some('.' | ',')) && digits(at + 1) > 0 {
        let end = at + 1 + digits(at + 1);
        written.push('.');
        written.extend(&chars[at + 1..end]);
        at = end;
    }
    let mut value: f64 = written.parse().ok()?;
    if matches!(chars.get(at), Some('/' | '⁄')) && digits(at + 1) > 0 {
        let end = at + 1 + digits(at + 1);
        value /= chars[at + 1..end].iter().collect::<String>().parse::<f64>().ok()?;
        at = end;
    }
    Some((at, value))
}
