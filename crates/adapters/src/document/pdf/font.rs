//! Which letters a font's codes stand for, and how wide they are.

use std::collections::HashMap;

use lopdf::{Dictionary, Document, Encoding, Object};
use pdf_encoding::{ForwardMap, MACROMAN, STANDARD, SYMBOL, WINANSI};

use super::widths;
use crate::document::inline::Font as Family;

const UNKNOWN: char = '\u{fffd}';
/// Of a font's map to Unicode, or of its program.
const MOST_BYTES: usize = 1 << 20;
const SYMBOLIC_FLAG: i64 = 4;
const MOST_RANGES: usize = 4096;

pub struct Font<'a> {
    name: String,
    family: Family,
    pub is_bold: bool,
    /// Its codes have two bytes.
    is_composite: bool,
    to_unicode: Option<Encoding<'a>>,
    /// By code, for those that `to_unicode` lacks.
    named: HashMap<u32, String>,
    base: Option<&'static ForwardMap>,
    /// The first and last codes that have a width, in order.
    widths: Vec<(u32, u32, f64)>,
    default_width: Option<f64>,
}

/// The entry of a dictionary, with any reference followed.
pub fn entry<'a>(document: &'a Document, of: &'a Dictionary, key: &str) -> Option<&'a Object> {
    of.get_deref(key.as_bytes(), document).ok()
}

pub fn array<'a>(document: &'a Document, object: Option<&'a Object>) -> Vec<&'a Object> {
    let items = object.and_then(|own| own.as_array().ok()).into_iter().flatten();
    items.filter_map(|own| Some(document.dereference(own).ok()?.1)).collect()
}

pub fn number(object: &Object) -> Option<f64> {
    object.as_float_f64().ok()
}

fn name(object: Option<&Object>) -> String {
    String::from_utf8_lossy(object.and_then(|own| own.as_name().ok()).unwrap_or_default()).into()
}

impl<'a> Font<'a> {
    pub fn new(document: &'a Document, font: &'a Dictionary) -> Self {
        let get = |of: Option<&'a Dictionary>, key| entry(document, of?, key);
        let dictionary = |object: Option<&'a Object>| object?.as_dict().ok();
        let own = |key| entry(document, font, key);
        let descendant = dictionary(array(document, own("DescendantFonts")).first().copied());
        let descriptor = dictionary(get(descendant.or(Some(font)), "FontDescriptor"));
        let full_name = name(own("BaseFont").or(get(descriptor, "FontName")));
        // A subset's name begins with six letters and a plus.
        let plain_name = full_name.rsplit('+').next().unwrap_or_default();
        let family = Family::named(plain_name);

        let encoding = dictionary(own("Encoding"));
        let flags = get(descriptor, "Flags").and_then(|own| own.as_i64().ok()).unwrap_or(0);
        let base = match name(get(encoding, "BaseEncoding").or(own("Encoding"))).as_str() {
            _ if descendant.is_some() => None,
            "WinAnsiEncoding" => Some(&WINANSI),
            "MacRomanEncoding" => Some(&MACROMAN),
            _ if family == Family::Symbol => Some(&SYMBOL),
            "StandardEncoding" => Some(&STANDARD),
            _ => (flags & SYMBOLIC_FLAG == 0).then_some(&STANDARD),
        };
        let program = get(descriptor, "FontFile").filter(|_| base.is_none());
        let mut named = program.map(built_in_names).unwrap_or_default();
        named.extend(differences(&array(document, get(encoding, "Differences"))));
        let to_unicode = own("ToUnicode")
            .and_then(|_| font.get_font_encoding_with_limit(document, MOST_BYTES).ok());

        let scale = array(document, own("FontMatrix")).first().and_then(|own| number(own));
        let (mut widths, default_width) = match descendant {
            Some(_) => (
                composite_widths(document, &array(document, get(descendant, "W"))),
                get(descendant, "DW").and_then(number).or(Some(1000.0)),
            ),
            None => {
                let first = own("FirstChar").and_then(number).unwrap_or(0.0) as u32;
                (listed_widths(first, &array(document, own("Widths"))), None)
            }
        };
        widths.sort_by_key(|(first, ..)| *first);
        widths.iter_mut().for_each(|(.., width)| *width *= scale.unwrap_or(0.001));
        Self {
            name: plain_name.into(),
            family,
            is_bold: ["Bold", "Black", "CMBX", "SFBX"].iter().any(|own| plain_name.contains(own)),
            is_composite: descendant.is_some(),
            to_unicode,
            named,
            base,
            widths,
            default_width: default_width.map(|own| own / 1000.0),
        }
    }

    /// For each code of a string: its text, its width as a share of the font's size, and whether
    /// it is the code to which word spacing applies.
    pub fn glyphs(&self, string: &[u8]) -> impl Iterator<Item = (String, f64, bool)> {
        string.chunks(1 + usize::from(self.is_composite)).map(|bytes| {
            let code = bytes.iter().fold(0, |code, byte| code * 256 + u32::from(*byte));
            let text = self.text(code);
            let at = self.widths.partition_point(|(first, ..)| *first <= code).checked_sub(1);
            let listed = at.map(|at| self.widths[at]).filter(|(_, last, _)| code <= *last);
            let standard = || widths::standard(&self.name, text.chars().next().unwrap_or(' '));
            let width =
                listed.map(|(.., width)| width).or(self.default_width).unwrap_or_else(standard);
            (text, width, bytes == b" ")
        })
    }

    fn text(&self, code: u32) -> String {
        let mapped = match &self.to_unicode {
            Some(Encoding::UnicodeMapEncoding(map)) => {
                map.get(code, 1 + u8::from(self.is_composite))
            }
            _ => None,
        };
        let text = mapped.map(|own| String::from_utf16_lossy(&own[..own.len().min(16)]));
        let text = text
            .filter(|own| !own.is_empty() && !own.contains('\0'))
            .or_else(|| self.named.get(&code).cloned())
            .or_else(|| Some(self.base?.get(u8::try_from(code).ok()?)?.into()));
        let shown = |letter: char| match letter {
            '\u{a0}' | '\t' | '\n' | '\r' => ' ',
            // WinAnsiEncoding has a bullet at the codes that it does not use.
            '\u{7f}' => '•',
            _ if letter.is_control() => UNKNOWN,
            // The standard encodings give their hyphen's second meaning.
            '\u{ad}' if code == u32::from(b'-') => '-',
            // Only a Latin letter, or Word's stand-in for one, is not yet what it looks like.
            _ if self.family == Family::Symbol
                && !letter.is_ascii_alphabetic()
                && letter < '\u{f000}' =>
            {
                letter
            }
            _ => self.family.shows(letter),
        };
        text.unwrap_or_else(|| UNKNOWN.into()).chars().map(shown).collect()
    }
}

fn listed_widths(first: u32, widths: &[&Object]) -> Vec<(u32, u32, f64)> {
    let each = widths.iter().zip(first.min(0xffff)..=0xffff);
    each.map(|(width, code)| (code, code, number(width).unwrap_or(0.0))).collect()
}

/// Each group is `first [w w …]` or `first last w`.
fn composite_widths(document: &Document, mut items: &[&Object]) -> Vec<(u32, u32, f64)> {
    let code = |object| number(object).unwrap_or(0.0) as u32;
    let mut widths = Vec::new();
    for _ in 0..MOST_RANGES {
        items = match items {
            [first, list @ Object::Array(_), rest @ ..] if widths.len() <= 0xffff => {
                widths.extend(listed_widths(code(first), &array(document, Some(list))));
                rest
            }
            [first, last, width, rest @ ..] => {
                widths.push((code(first), code(last), number(width).unwrap_or(0.0)));
                rest
            }
            _ => break,
        };
    }
    widths
}

fn differences(items: &[&Object]) -> Vec<(u32, String)> {
    let (mut named, mut code) = (Vec::new(), 0_u32);
    for item in items {
        if let Some(first) = number(item) {
            code = first as u32;
        } else {
            named.push((code, letters_named(&name(Some(item)))));
            code = code.saturating_add(1);
        }
    }
    named
}

/// A Type 1 program lists its own encoding in the clear, as `dup 22 /mu put`.
fn built_in_names(program: &Object) -> HashMap<u32, String> {
    let bytes = program.as_stream().and_then(|own| own.get_plain_content_with_limit(MOST_BYTES));
    let text = String::from_utf8_lossy(bytes.as_deref().unwrap_or_default()).into_owned();
    let clear = text.split("eexec").next().unwrap_or_default();
    if clear.contains("/Encoding StandardEncoding") {
        return (0..=255)
            .filter_map(|code| Some((code.into(), STANDARD.get(code)?.into())))
            .collect();
    }
    let each = clear.split("dup ").filter_map(|line| {
        let (code, rest) = line.split_once('/')?;
        Some((code.trim().parse().ok()?, letters_named(rest.split_whitespace().next()?)))
    });
    each.collect()
}

/// By the Adobe Glyph List's rules: "mu", "uni03BC", "f_i", "one.lf".
fn letters_named(glyph: &str) -> String {
    let each = glyph.split('.').next().unwrap_or_default().split('_').take(4).map(|part| {
        let coded = || {
            let digits = part.strip_prefix("uni").or(part.strip_prefix('u'))?;
            char::from_u32(u32::from_str_radix(digits, 16).ok()?)
        };
        let listed = pdf_encoding::glyphname_to_unicode(part).map(String::from);
        listed.unwrap_or_else(|| coded().unwrap_or(UNKNOWN).into())
    });
    each.collect()
}
