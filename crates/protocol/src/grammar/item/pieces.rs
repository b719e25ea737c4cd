//! The amounts, strengths, brackets and words of which an item is made.

use crate::grammar::lexicon::{self, has};
use crate::grammar::quantity::quantity;
use crate::grammar::strength::{Strength, strength};
use crate::grammar::{Cursor, Dimension};
use crate::text::Token;

const UP_TO: &str = "to|up to|qs|qs to|qs ad|qsp|ad|fill to|fill up to|make up to|make to|bring to|\
    bring up to|top up to|top to|add to|adjust to|complete to|to make|until|made up to|upto";
const VOLUME_OF: &str = "a final volume of|final volume of|a total volume of|a volume of|\
    final volume|a total of|total";
/// Names that end in a number.
const NUMBERED: &str = "tween|peg|brij|span|polysorbate|np|dextran|ficoll|chelex|pvp|no|#|x|rpmi";
const PER_LITRE: &str =
    "/ l|/ litre|/ liter|per l|per litre|per liter|l-1|l - 1|/ 1 l|per 1 l|/ 1000 ml";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Dose,
    /// "To 1 L".
    Level,
    Strength,
    Acidity,
    MolarMass,
    /// A time, a temperature or a speed.
    Setting,
    Bracket,
    Break,
    Word,
}

#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub kind: Kind,
    pub tokens: &'a [Token],
}

impl Piece<'_> {
    pub fn is_dose(&self) -> bool {
        matches!(self.kind, Kind::Dose | Kind::Level)
    }

    pub fn is(&self, words: &str) -> bool {
        matches!(self.tokens, [only] if has(words, &only.word))
    }
}

pub(super) fn pieces(tokens: &[Token]) -> Vec<Piece<'_>> {
    const RULES: &[fn(&mut Cursor) -> Option<Kind>] =
        &[bracket, acidity, molar_mass, level, numbered, measure];
    let (mut cursor, mut found) = (Cursor::new(tokens), Vec::new());
    while !cursor.is_done() {
        let start = cursor;
        let kind = RULES.iter().find_map(|rule| cursor.attempt(rule));
        let kind = kind.unwrap_or_else(|| word(&mut cursor));
        found.push(Piece { kind, tokens: cursor.since(start) });
    }
    found
}

fn bracket(cursor: &mut Cursor) -> Option<Kind> {
    cursor.need("(|[")?;
    let mut depth = 1;
    while depth > 0 {
        let word = cursor.advance()?.word.as_str();
        depth += i32::from(has("(|[", word)) - i32::from(has(")|]", word));
    }
    // As in "(+)-glucose".
    let goes_on =
        |own: &Token| !own.spaced && (own.number.is_some() || own.is_word() || own.word == "-");
    if cursor.token().is_some_and(goes_on) && quantity(&mut { *cursor }).is_none() {
        word(cursor);
        return Some(Kind::Word);
    }
    Some(Kind::Bracket)
}

fn acidity(cursor: &mut Cursor) -> Option<Kind> {
    cursor.need("ph")?;
    cursor.eat("=|:|~");
    cursor.advance()?.number.filter(|own| *own <= 14.0)?;
    cursor.attempt(|c| {
        c.advance().filter(|own| own.word == "-" && !own.spaced)?;
        c.advance()?.number.filter(|own| *own <= 14.0 && !lexicon::is_unit(c.peek()))
    });
    Some(Kind::Acidity)
}

fn molar_mass(cursor: &mut Cursor) -> Option<Kind> {
    let is_named = cursor.eat("mw|fw|mr|mol wt|molar mass|molecular weight|formula weight");
    cursor.eat("=|:");
    cursor.advance()?.number?;
    (cursor.eat("g / mol|g / mole|g mol-1|g mol - 1|da") || is_named).then_some(Kind::MolarMass)
}

fn level(cursor: &mut Cursor) -> Option<Kind> {
    cursor.need(UP_TO)?;
    cursor.eat(VOLUME_OF);
    cursor.eat("=|:");
    quantity(cursor).filter(|own| own.dimension == Dimension::Ml).map(|_| Kind::Level)
}

/// Keeps "Tween 20 - 50 µL" from being a range.
fn numbered(cursor: &mut Cursor) -> Option<Kind> {
    cursor.need(NUMBERED)?;
    cursor.eat(".");
    cursor.advance()?.number?;
    (!lexicon::is_unit(cursor.peek()) && !cursor.sees("%|mm|m")).then_some(Kind::Word)
}

/// The "10 g" of "10 g/L".
pub(super) fn per_litre(tokens: &[Token]) -> Option<&[Token]> {
    let end = (2..tokens.len().min(6)).find(|at| Cursor::new(&tokens[*at..]).sees(PER_LITRE))?;
    let mut cursor = Cursor::new(&tokens[..end]);
    (quantity(&mut cursor)?.is_dose() && cursor.is_done()).then_some(&tokens[..end])
}

fn measure(cursor: &mut Cursor) -> Option<Kind> {
    if let Some(dose) = per_litre(cursor.rest()) {
        dose.iter().for_each(|_| _ = cursor.advance());
        cursor.eat(PER_LITRE);
        return Some(Kind::Strength);
    }
    // The number before a spaced colon or dash ends a name, as in "Buffer 2: 5 mL".
    if let [number, mark, next, ..] = cursor.rest()
        && number.number.is_some()
        && (mark.word == ":" || mark.word == "=")
        && next.spaced
    {
        return None;
    }
    if cursor.attempt(strength).is_some() {
        return Some(Kind::Strength);
    }
    Some(if quantity(cursor)?.is_dose() { Kind::Dose } else { Kind::Setting })
}

/// With all that is written on to it, as in "MgCl2.6H2O" and "acrylamide/bis".
fn word(cursor: &mut Cursor) -> Kind {
    let first = cursor.advance();
    if first.is_some_and(|own| {
        has(",|;|:|=|+|&|.", &own.word)
            || (has("-|/", &own.word)
                && cursor.token().is_none_or(|next| next.spaced || next.number.is_some()))
    }) {
        return Kind::Break;
    }
    while let Some(next) = cursor.token().filter(|own| !own.spaced) {
        let is_amount = |mut c: Cursor| c.is_done() || measure(&mut c).is_some();
        let is_end = match next.word.as_str() {
            // As in "K3[Fe(CN)6]".
            "[" => {
                let inside = cursor.rest().iter().take_while(|own| !own.spaced);
                let Some(end) = inside.take(12).position(|own| own.word == "]") else { break };
                (0..end).for_each(|_| _ = cursor.advance());
                false
            }
            "," | ";" | "(" | "=" => true,
            ":" | "-" | "." | "/" => cursor.probe(|c| {
                c.advance().is_some() && (c.token().is_some_and(|own| own.spaced) || is_amount(*c))
            }),
            _ => false,
        };
        if is_end {
            break;
        }
        cursor.advance();
    }
    Kind::Word
}

/// Whether the words around a strength say that it is the final one, or that it is the stock's.
pub(super) fn is_final(all: &[Piece], at: usize) -> Option<bool> {
    let is_idle = |own: &&Piece| own.is("concentration|conc|of|a|=|:|.|at");
    let before = all[..at].iter().rev().find(|own| !is_idle(own));
    let after = all.get(at + 1);
    if after.is_some_and(|own| own.is("final|working")) {
        Some(true)
    } else if after.is_some_and(|own| own.is("stock")) {
        Some(false)
    } else if before.is_some_and(|own| own.is("final|to|for|gives|cf")) {
        Some(true)
    } else {
        let follows_dose = before.is_some_and(|own| own.kind == Kind::Dose)
            && (all[at - 1].is("of") || after.is_some_and(|own| own.kind == Kind::Word));
        (follows_dose || before.is_some_and(|own| own.is("stock|from"))).then_some(false)
    }
}

pub(super) fn is_stronger(one: &[Token], other: &[Token]) -> bool {
    let value = |own: &[Token]| match strength(&mut Cursor::new(own)) {
        Some(
            Strength::Molar(own)
            | Strength::Normal(own)
            | Strength::Fold(own)
            | Strength::UnitsPerMl(own),
        ) => own,
        Some(Strength::Percent(own, _)) => own / 100.0,
        Some(Strength::GramsPerMl(own)) => own,
        _ => 0.0,
    };
    value(one) > value(other)
}
