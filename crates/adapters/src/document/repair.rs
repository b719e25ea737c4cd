//! Characters that were spoilt on their way here. A lost µ is an error of a million times.

use encoding_rs::WINDOWS_1252;
use labwright_protocol::{Remark, SOFT_BREAK};

use super::inline;

/// UTF-8 that was read as Mac Roman, and a sign that only a temperature has.
const MISREAD: &[(&str, &str)] =
    &[("¬µ", "µ"), ("Œº", "μ"), ("¬∞", "°"), ("¬†", " "), ("\u{fffd}C", "°C")];
const LIGATURES: [&str; 7] = ["ff", "fi", "fl", "ffi", "ffl", "st", "st"];
/// What may follow a µ or a ° that is lost.
const UNITS: &[&str] = &["l", "L", "g", "M", "m", "mol", "C"];

const LOST: &str = "was lost, perhaps to a wrong encoding or a missing font";

pub fn mend(text: &str) -> String {
    text.split('\n').map(mend_line).collect::<Vec<_>>().join("\n")
}

fn mend_line(line: &str) -> String {
    let mut line = line.to_owned();
    if !line.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\t')) {
        // Text that has been through two programs may be spoilt twice.
        if line.contains(|c| misread_length(c) > 0) {
            line = reread(&reread(&line));
        }
        if line.contains(['¬', 'Œ', '\u{fffd}']) {
            line = MISREAD
                .iter()
                .fold(line, |line, (spoilt, meant)| replace_in_amounts(&line, spoilt, meant));
        }
        line = plain_characters(&line);
    }
    if let Some(words) = lost_character(&line) {
        let remark = Remark::Unreadable.saying(&format!("a character of “{words}” {LOST}"));
        line = format!("{line}{SOFT_BREAK}{remark}");
    }
    line
}

/// Undoes UTF-8 that was read as Windows-1252, as in "Âµl".
fn reread(line: &str) -> String {
    let chars: Vec<char> = line.chars().collect();
    let (mut mended, mut at) = (String::new(), 0);
    while let Some(&first) = chars.get(at) {
        let length = misread_length(first);
        let meant = chars.get(at..at + length).filter(|_| length > 0).and_then(|own| {
            let bytes: Option<Vec<u8>> = own.iter().map(|c| byte_of(*c)).collect();
            String::from_utf8(bytes?).ok()?.chars().next()
        });
        mended.push(meant.unwrap_or(first));
        at += if meant.is_some() { length } else { 1 };
    }
    mended
}

/// How many characters one has become, if they begin with this one.
fn misread_length(first: char) -> usize {
    match first {
        'Â' | 'Ã' | 'Î' | 'Ï' | 'Ë' => 2,
        'â' | 'ï' => 3,
        _ => 0,
    }
}

/// In Latin-1 or Windows-1252.
fn byte_of(letter: char) -> Option<u8> {
    u8::try_from(letter).ok().or_else(|| match *WINDOWS_1252.encode(&letter.to_string()).0 {
        [byte] => Some(byte),
        _ => None,
    })
}

fn replace_in_amounts(line: &str, spoilt: &str, meant: &str) -> String {
    let mut pieces = line.split(spoilt);
    let mut mended = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        // In "5\u{fffd}CaCl2" nothing says what was lost.
        let is_name = spoilt.ends_with('C') && piece.starts_with(char::is_alphanumeric);
        mended += if is_name { spoilt } else { meant };
        mended += piece;
    }
    mended
}

fn plain_characters(line: &str) -> String {
    let mut plain = String::new();
    let mut at_start = true;
    for letter in line.chars() {
        match letter {
            '\u{fb00}'..='\u{fb06}' => plain += LIGATURES[letter as usize - 0xfb00],
            '\u{b}' | '\u{c}' | '\u{85}' | '\u{2029}' => plain.push(SOFT_BREAK),
            // Word keeps Symbol's characters, and its bullets, in this private range.
            '\u{f020}'..='\u{f0ff}' if at_start && letter != '\u{f06d}' => plain.push('•'),
            '\u{f020}'..='\u{f0ff}' => plain.push(inline::in_symbol(letter)),
            '\u{1d707}' | '\u{1d6cd}' => plain.push('μ'),
            _ => plain.push(letter),
        }
        at_start = letter == SOFT_BREAK || (at_start && letter.is_whitespace());
    }
    plain
}

/// An amount with a stand-in for one of its characters: "50 ?l", "1\u{fffd}5 g".
fn lost_character(line: &str) -> Option<String> {
    let is_lost = |c: char| {
        matches!(c, '\u{fffd}' | '\u{e000}'..='\u{f8ff}') || (c.is_control() && !c.is_whitespace())
    };
    let is_strange = |c: char| {
        matches!(c, '?' | '¡' | '¦' | 'ƒ' | 'À'..='ÿ') && !matches!(c, '×' | '÷') || is_lost(c)
    };
    if !line.contains(is_strange) || line.contains(LOST) {
        return None;
    }
    let mut pieces = line.split("<!--");
    let before_comments = pieces.next();
    let after_comments = pieces.filter_map(|own| Some(own.split_once("-->")?.1));
    let chars: Vec<char> =
        before_comments.into_iter().chain(after_comments).flat_map(str::chars).collect();
    let digit =
        |at: Option<usize>| at.and_then(|at| chars.get(at)).is_some_and(char::is_ascii_digit);
    let found = (0..chars.len()).filter(|at| is_strange(chars[*at])).find(|&at| {
        let spaced = at > 0 && chars[at - 1].is_whitespace();
        let after_number = digit(at.checked_sub(1 + usize::from(spaced)));
        let rest = chars[at..].iter().take(8).skip_while(|c| is_strange(**c));
        let unit: String = rest.take_while(|c| c.is_alphanumeric()).collect();
        let before_unit = UNITS.contains(&unit.as_str());
        (after_number && before_unit)
            || (is_lost(chars[at]) && (after_number || before_unit || digit(Some(at + 1))))
    })?;
    let words: String = chars[found.saturating_sub(6)..].iter().take(12).collect();
    Some(words.trim().replace(char::is_control, "\u{fffd}"))
}
