//! Words, numbers and marks.

mod digits;

use crate::diagnostic::Span;
use crate::grammar::lexicon::{has, is_function_word, is_unit, noun};
use crate::grammar::{Cursor, quantity::quantity};
use crate::verbs;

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
    /// The tokens of a line as it stands, with its markup.
    pub fn of_line(chars: &[char], line: usize) -> Vec<Self> {
        tokenize(chars, line, 0)
    }

    pub fn is_word(&self) -> bool {
        self.number.is_none()
            && self.word.trim_start_matches('(').starts_with(char::is_alphanumeric)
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

/// Emphasis, quotation marks and characters of no width: they mean nothing in a step.
const SILENT: &str = "*_`\"“”‘’'\\\u{200b}\u{200c}\u{200d}\u{2060}\u{feff}\u{ad}®™";
const DEGREES: &str = "°º˚⁰ᵒ∘◦";
const DASHES: &str = "-−–—‐‑‒";
/// Parts of the chemical names that follow a locant, as in 2-propanol.
const STEMS: &[&str] = &[
    "yl", "anol", "diol", "amino", "chloro", "bromo", "fluoro", "iodo", "oxy", "oxan", "mercapto",
    "nitro", "thio", "keto", "phosph", "anone", "naphth", "phen", "benz", "azido",
];
const SPINS: &str = "centrifuge|centrifuged|centrifuging|centrifugation|microcentrifuge|microfuge|\
    ultracentrifuge|spin|spun|spinning|pellet|pelleted";

/// The tokens of one line, from the character at index `from`.
pub(super) fn tokenize(chars: &[char], line: usize, from: usize) -> Vec<Token> {
    let mut tokens = Vec::new();
    let (mut at, mut spaced) = (from, true);
    while let Some(&first) = chars.get(at) {
        if let Some((length, word)) = marked_unit(&chars[at..], spaced, &tokens) {
            let (text, span) =
                (chars[at..at + length].iter().collect(), Span { line, column: at + 1, length });
            tokens.push(Token {
                text,
                word: word.into(),
                number: None,
                spaced,
                span,
                own_nouns: Vec::new(),
            });
            (at, spaced) = (at + length, false);
            continue;
        }
        if first.is_whitespace() || first.is_control() || SILENT.contains(first) {
            spaced |= !SILENT.contains(first);
            at += 1;
            continue;
        }
        let (length, number) = next(&chars[at..], spaced, &tokens);
        let text: String = chars[at..at + length].iter().collect();
        let word = text.chars().map(plain).flat_map(char::to_lowercase).collect();
        let span = Span { line, column: at + 1, length };
        tokens.push(Token { text, word, number, spaced, span, own_nouns: Vec::new() });
        at += length;
        spaced = false;
    }
    mark_forces(&mut tokens);
    mark_grades(&mut tokens);
    tokens
}

/// The length and the plain spelling of the unit of "250 c.c." or of "for 10'".
fn marked_unit(chars: &[char], spaced: bool, before: &[Token]) -> Option<(usize, &'static str)> {
    before.last()?.number?;
    let is_time = matches!(before, [.., lead, _] if has("for|wait", &lead.word)) && !spaced;
    match chars {
        ['c', '.', 'c', ..] => Some((3, "cc")),
        ['\'' | '’' | '′', '\'' | '’' | '′', ..] if is_time => Some((2, "s")),
        ['\'' | '’' | '′', ..] if is_time => Some((1, "min")),
        _ => None,
    }
}

/// The length of the token that the characters begin with, and its value if it is a number.
fn next(chars: &[char], spaced: bool, before: &[Token]) -> (usize, Option<f64>) {
    let last = before.last();
    let after_number = last.is_some_and(|last| last.number.is_some());
    if let Some(length) = locant_length(chars) {
        return (length, None);
    }
    let is_listed = !spaced
        && matches!(before, [.., first, comma]
            if first.number.is_some() && comma.word == "," && !comma.spaced);
    let opens = spaced || last.is_some_and(|last| has("(|[|~|≈|=|:|-|/|<|>|≥|≤", &last.word));
    let number = digits::number(chars, opens, is_listed).or_else(|| signed(chars, spaced, last));
    if let Some((length, value)) = number {
        return (length, Some(value));
    }
    let glued = after_number.then(|| glued_unit_length(chars, spaced)).flatten();
    (glued.unwrap_or_else(|| word_length(chars)).max(1), None)
}

/// A dash is also the middle of a range, and what parts a name from its amount.
fn signed(chars: &[char], spaced: bool, last: Option<&Token>) -> Option<(usize, f64)> {
    let sign = chars[0];
    (sign == '+' || DASHES.contains(sign)).then_some(())?;
    let gap = usize::from(chars.get(1)?.is_whitespace());
    let (length, value) = digits::number(&chars[1 + gap..], false, false)?;
    let end = 1 + gap + length;
    let unit: String = chars[end..].iter().skip_while(|c| c.is_whitespace()).take(3).collect();
    let is_temperature = unit.starts_with(|c| DEGREES.contains(c) || c == '℃')
        || ["C", "oC", "deg"].iter().any(|own| {
            unit.strip_prefix(own).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        });
    let word = last.map_or("", |last| last.word.as_str());
    let is_led = has("at|to|in|a|the|below|(|~|@|or|and", word) && !word.is_empty();
    let ends_range = last.is_some_and(|last| last.number.is_some()) || has("c|oc|°|℃", word);
    let is_sign = match sign {
        _ if is_temperature && is_led => true,
        _ if gap > 0 || !spaced || ends_range => false,
        '-' | '−' => is_temperature || !is_unit(word),
        _ => is_temperature,
    };
    is_sign.then_some((end, if sign == '+' { value } else { -value }))
}

/// The whole of a name like 2-mercaptoethanol or 1,4-dioxane.
fn locant_length(chars: &[char]) -> Option<usize> {
    chars[0].is_ascii_digit().then_some(())?;
    let dash = chars.iter().take(8).position(|c| !c.is_ascii_digit() && *c != ',')?;
    let is_small = chars[..dash].split(|c| *c == ',').all(|locant| locant.len() == 1);
    (is_small && "-‐‑".contains(chars[dash])).then_some(())?;
    let letters = chars[dash + 1..].iter().take(40).take_while(|c| c.is_alphabetic());
    let name = letters.collect::<String>().to_lowercase();
    let is_chemical = name == "me" || STEMS.iter().any(|stem| name.contains(stem));
    is_chemical.then(|| dash + 1 + word_length(&chars[dash + 1..]))
}

/// The unit of "5mL-10mL", "1xPBS", "2x5 mL", "1h30min" and "5 µLbuffer", which runs into what follows.
fn glued_unit_length(chars: &[char], spaced: bool) -> Option<usize> {
    let letters = chars.iter().take(12).take_while(|c| c.is_alphabetic()).count();
    let unit: String = chars[..letters].iter().map(|c| plain(*c)).collect();
    let digit = |at: usize| chars.get(at).is_some_and(char::is_ascii_digit);
    let is_inverse = chars.get(letters + 1) == Some(&'1')
        && chars.get(letters + 2).is_none_or(|c| !c.is_alphanumeric() && *c != '.')
        && matches!(unit.to_lowercase().as_str(), "l" | "ml" | "ul" | "mol" | "min" | "kg");
    let is_range = chars.get(letters) == Some(&'-') && digit(letters + 1) && !is_inverse;
    let is_measure = is_unit(&unit.to_lowercase()) || has("mM|uM|nM|C", &unit);
    if is_range && is_measure && (!spaced || unit.len() > 1 || has("g|s|h", &unit)) {
        return Some(letters);
    }
    if digit(letters) && (unit == "x" || (!spaced && has("X|h|min", &unit))) && letters > 0 {
        return Some(letters);
    }
    let capital = |at: usize| chars.get(at).is_some_and(|c| c.is_uppercase());
    let is_micro = matches!(chars, ['µ' | 'μ', 'l' | 'L', ..]) && letters > 3;
    match unit.get(..2) {
        _ if is_micro && !unit.starts_with("ulit") => Some(2),
        Some("ml" | "mL" | "ul" | "uL" | "mg" | "mM") if capital(2) && letters > 3 => Some(2),
        _ if matches!(chars[0], 'x' | 'X' | 'g') && !spaced && capital(1) && letters > 2 => Some(1),
        _ => None,
    }
}

/// The "g" of "spin for 5 min, 3000 g" is no mass.
fn mark_forces(tokens: &mut [Token]) {
    let mut spins = false;
    for at in 1..tokens.len() {
        let before = &tokens[at - 1];
        spins = (spins || has(SPINS, &before.word)) && !has("add|weigh|dissolve", &before.word);
        let is_large = before.number.is_some_and(|value| value >= 100.0)
            || before.text.ends_with(".000")
            || before.word == "k";
        let is_led = spins || (at > 1 && has("at|@", &tokens[at - 2].word));
        let names_nothing = tokens.get(at + 1).is_none_or(|next| {
            !has("of|/|per", &next.word) && (!next.is_word() || is_function_word(&next.word))
        });
        if tokens[at].word == "g" && is_large && is_led && names_nothing {
            tokens[at].word = "xg".into();
        }
    }
}

/// The 20 of "add Tween 20 to 500 mL of water" is a word of the name, and begins no range.
fn mark_grades(tokens: &mut [Token]) {
    const LEADS: &str = "approx|ca|circa|additional|extra|further|least|takes|total|volume";
    for at in 1..tokens.len() {
        let [before, grade, to, ..] = &tokens[at - 1..] else { break };
        if to.word != "to" || grade.number.is_none_or(|own| own.fract() != 0.0) {
            continue;
        }
        let word = before.word.as_str();
        let is_verb = verbs::is_verb(word) || verbs::is_inflected(word);
        let is_name = before.is_word()
            && !(is_function_word(word) || has(LEADS, word) || is_verb)
            && noun(&mut Cursor::new(&tokens[at - 1..at])).is_none();
        let dose = quantity(&mut Cursor::new(&tokens[at + 2..]));
        if is_name && dose.is_some_and(|own| own.is_dose() && !own.is_counted) {
            tokens[at].number = None;
        }
    }
}

fn plain(letter: char) -> char {
    let shifted = |from: char, to: u8| char::from(to + (letter as u32 - from as u32) as u8);
    match letter {
        // The last is the Symbol font's mu, as word processors store it.
        'µ' | 'μ' | '𝜇' | '\u{f06d}' => 'u',
        'ℓ' => 'l',
        '’' => '\'',
        '¹' => '1',
        '²' => '2',
        '³' => '3',
        '⁻' => '-',
        '₀'..='₉' => shifted('₀', b'0'),
        '，' | '、' => ',',
        '。' | '．' => '.',
        '；' | '：' | '％' | '（' | '）' | '～' => shifted('！', b'!'),
        '∼' | '˜' => '~',
        '✕' | '⨯' => '×',
        '•' | '∙' | '⋅' | '・' => '·',
        _ if DASHES.contains(letter) => '-',
        _ if DEGREES.contains(letter) => '°',
        other => other,
    }
}

fn word_length(chars: &[char]) -> usize {
    let letter = |at: usize| {
        let is_letter = |c: &char| c.is_alphanumeric() || *c == '\u{f06d}';
        chars.get(at).is_some_and(|c| is_letter(c) && !DEGREES.contains(*c))
    };
    // As in "at-20°C", "pH7.4" and "upto".
    if matches!(chars, ['a', 't', '-', '0'..='9', ..])
        || matches!(chars, ['p', 'H', '0'..='9', ..])
        || (matches!(chars, ['p' | 'P', 'h' | 'H', '0'..='9', ..])
            && !chars.get(3).is_some_and(|c| c.is_alphabetic()))
        || (matches!(chars, ['u' | 'U', 'p', 't', 'o', ..]) && !letter(4))
    {
        return 2;
    }
    // As in (NH4)2SO4.
    let counted = |end: &usize| chars.get(*end).is_some_and(|c| c.is_numeric());
    let group = (chars.first() == Some(&'(')).then(|| group_length(chars).filter(counted));
    let mut at = group.flatten().unwrap_or(0);
    loop {
        let joins = |marks: &str| at > 0 && chars.get(at).is_some_and(|c| marks.contains(*c));
        if letter(at) || (joins("-‐‑⁻'’·•∙⋅・") && letter(at + 1)) {
            at += 1;
        } else if let Some(length) = joins("(").then(|| group_length(&chars[at..])).flatten() {
            at += length;
        } else {
            let is_salt = at > 2
                && !chars[0].is_ascii_digit()
                && !is_function_word(&chars[..at].iter().collect::<String>());
            return at + is_salt.then(|| hydration_length(&chars[at..])).flatten().unwrap_or(0);
        }
    }
}

/// The end of "MgSO4.7H2O", of "MgSO4 x 7 H2O" and of "MgSO4 7H2O".
fn hydration_length(chars: &[char]) -> Option<usize> {
    let gap = |at: usize| at + usize::from(chars.get(at).is_some_and(|c| c.is_whitespace()));
    let mark = gap(0);
    let is_marked = chars.get(mark).is_some_and(|c| ".*x×·•∙⋅・".contains(*c));
    let count = gap(mark + usize::from(is_marked));
    let digits = chars.iter().skip(count).take(2).take_while(|c| c.is_ascii_digit()).count();
    let water = if digits > 0 { gap(count + digits) } else { count };
    let ends_sentence = chars.first() == Some(&'.') && count > 1;
    let is_water = matches!(chars.get(water..)?, ['H', '2' | '₂', 'O' | '0', ..]);
    (is_water && (digits > 0 || (is_marked && !ends_sentence))).then_some(water + 3)
}

/// A bracket inside a formula, as in Ca(OH)2 or iron(II).
fn group_length(chars: &[char]) -> Option<usize> {
    let close = chars.iter().take(8).position(|c| *c == ')')?;
    let inside = &chars[1..close];
    let formula = inside.first()?.is_uppercase() && inside.iter().all(|c| c.is_alphanumeric());
    formula.then_some(close + 1)
}
