//! The numbers in words that cannot be parsed, and what each is a number of.

use std::ops::Range;

use crate::diagnostic::Span;
use crate::grammar::lexicon::{self, has};
use crate::grammar::strength::{self, Basis, MOLES, Strength};
use crate::grammar::{Cursor, Dimension, quantity};
use crate::text::{quote, spoken};

/// Of a name.
const MOST_WORDS: usize = 12;
const NEGATIONS: &str = "not|no|never|don't|dont|avoid|without|omit|skip|except";
/// They end the reach of a negation.
const CLAUSE_ENDS: &str = ".|;|!|?|but|then";
/// Shortly before a volume, they make it a level to come up to.
const TO_A_LEVEL: &str = "to|until|till|qs|q|qsp|ad|final|total|volume|vol|reaches|hits";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Unit {
    Of(Dimension),
    Moles,
    /// The name of its kind, and what a percentage is of.
    Strength(&'static str, Option<Basis>),
    /// A count, a share, a label or a number with an unknown unit.
    None,
}

/// In the reader's own units, so that 0.5 L is 500 mL and "five grams" is 5 g.
#[derive(Debug, Clone, Copy)]
pub(super) struct Value {
    pub unit: Unit,
    number: f64,
}

pub(super) struct Item {
    /// As written.
    pub text: String,
    /// The same for all spellings of a word or a value.
    pub key: String,
    pub kind: Kind,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Figure(Value),
    /// It could be part of a substance's name.
    Name,
    Labware,
    /// A verb or a word of the grammar.
    Word,
    Mark,
}

pub(super) struct Figure {
    pub text: String,
    pub value: Value,
    /// The keys of the words that it belongs to: a substance, a vessel, or the "tube" of "tube 2".
    pub name: Vec<String>,
    /// The name follows it, which leaves no doubt.
    pub is_named: bool,
    /// Of a vessel.
    pub is_size: bool,
    /// As in "up to 100 mL".
    pub is_level: bool,
    /// One of "5 g and 2 g of this and that", whose name goes by its place in the row.
    pub is_in_row: bool,
    /// As in "5 g each of this and that".
    pub is_shared: bool,
    pub is_negated: bool,
    pub is_bracketed: bool,
}

impl Value {
    pub fn is(self, other: Self) -> bool {
        self.unit == other.unit && (self.number - other.number).abs() <= 1e-9 * self.number.abs()
    }

    /// A time, a temperature, a speed or a wavelength.
    pub fn is_setting(self) -> bool {
        matches!(self.unit, Unit::Of(_)) && !self.is_dose()
    }

    pub fn is_dose(self) -> bool {
        use Dimension::{Grams, Ml, Ounces};
        matches!(self.unit, Unit::Of(Grams | Ml | Ounces) | Unit::Moles)
    }
}

impl Item {
    pub fn is(&self, words: &str) -> bool {
        has(words, &self.key)
    }

    fn is_dose(&self) -> bool {
        matches!(self.kind, Kind::Figure(value) if value.is_dose())
    }

    /// "0.5 M" and the 2 of "2-propanol" are parts of names.
    fn names(&self) -> bool {
        match self.kind {
            Kind::Figure(Value { unit: Unit::None, .. }) => {
                self.text.starts_with(|own: char| own.is_ascii_digit())
                    && !self.text.contains("time")
            }
            Kind::Figure(value) => matches!(value.unit, Unit::Strength(..)),
            Kind::Name | Kind::Labware => true,
            Kind::Word | Kind::Mark => false,
        }
    }
}

pub(super) fn items(text: &str) -> Vec<Item> {
    let tokens = spoken(text, Span::default());
    let (mut cursor, mut items) = (Cursor::new(&tokens), Vec::new());
    while let Some(token) = cursor.token() {
        let start = cursor;
        let (key, kind) = if let Some(value) = value(&mut cursor) {
            (format!("{:?} {:.6e}", value.unit, value.number), Kind::Figure(value))
        } else if let Some((noun, _)) = cursor.attempt(lexicon::noun) {
            (noun.name.into(), Kind::Labware)
        } else {
            cursor.advance();
            match lexicon::at_name_word(start) {
                true => (token.word.trim_end_matches('s').into(), Kind::Name),
                false => {
                    (token.word.clone(), if token.is_word() { Kind::Word } else { Kind::Mark })
                }
            }
        };
        items.push(Item { text: quote(cursor.since(start)), key, kind });
    }
    items
}

/// The longest reading of the number here.
fn value(cursor: &mut Cursor) -> Option<Value> {
    type Rule = fn(&mut Cursor) -> Option<(Unit, f64)>;
    let rules: [Rule; 6] = [
        |own| quantity::quantity(own).map(|own| (Unit::Of(own.dimension), own.value)),
        concentration,
        |own| Some((Unit::Moles, quantity::number(own)? * own.pick(MOLES)?)),
        |own| quantity::number(own).map(|number| (Unit::None, number)),
        |own| quantity::times(own).map(|count| (Unit::None, count as f64)),
        |own| quantity::share(own).map(|share| (Unit::None, share)),
    ];
    let readings = rules.iter().filter_map(|rule| {
        let mut ahead = *cursor;
        rule(&mut ahead).map(|found| (ahead, found))
    });
    let (ahead, (unit, number)) = readings.min_by_key(|(ahead, _)| ahead.rest().len())?;
    *cursor = ahead;
    Some(Value { unit, number })
}

fn concentration(cursor: &mut Cursor) -> Option<(Unit, f64)> {
    let of = |kind, number| Some((Unit::Strength(kind, None), number));
    match strength::strength(cursor)? {
        Strength::Molar(number) => of("molar", number),
        Strength::Normal(number) => of("normal", number),
        Strength::GramsPerMl(number) => of("mass", number),
        Strength::UnitsPerMl(number) => of("units", number),
        Strength::Ph(number) => of("pH", number),
        Strength::Ratio(first, second) => of("ratio", first / second),
        Strength::Percent(number, basis) => Some((Unit::Strength("percent", basis), number)),
        // "3x" is a count as often as a strength.
        Strength::Fold(number) => Some((Unit::None, number)),
        _ => None,
    }
}

pub(super) fn figures(items: &[Item]) -> Vec<Figure> {
    let (mut figures, mut is_negated, mut depth) = (Vec::new(), false, 0_usize);
    for (at, item) in items.iter().enumerate() {
        is_negated = item.is(NEGATIONS) || (is_negated && !item.is(CLAUSE_ENDS));
        depth = (depth + usize::from(item.is("(|["))).saturating_sub(item.is(")|]").into());
        let Kind::Figure(value) = item.kind else { continue };
        let (before, after) = (&items[..at], &items[at + 1..]);
        let follower = name_after(items, at);
        let is_named = !follower.is_empty() && (item.is_dose() || value.unit != Unit::None);
        let is_named = is_named && !(item.is_dose() && names_come_first(items, at));
        let name = if is_named { follower.clone() } else { name_before(items, at) };
        let is_size = is_named && matches!(items[follower.end - 1].kind, Kind::Labware);
        let mut leads_up = before.iter().rev().take(3).take_while(|own| !own.is_dose());
        let is_level = leads_up.any(|own| own.is(TO_A_LEVEL)) && !is_named
            || after.first().is_some_and(|own| own.is("total|final|mark|line"));
        figures.push(Figure {
            text: item.text.clone(),
            value,
            name: items[name].iter().filter(|own| own.names()).map(|own| own.key.clone()).collect(),
            is_named,
            is_size,
            is_level: is_level && item.is_dose(),
            is_in_row: is_beside_dose(before.iter().rev()) || is_beside_dose(after.iter()),
            is_shared: after
                .iter()
                .find(|own| !own.is("of"))
                .is_some_and(|own| own.is("each|apiece|both")),
            is_negated,
            is_bracketed: depth > 0,
        });
    }
    figures
}

fn is_beside_dose<'a>(mut outwards: impl Iterator<Item = &'a Item>) -> bool {
    outwards.find(|own| !own.is(",|and|&|/")).is_some_and(Item::is_dose)
}

fn name_after(items: &[Item], at: usize) -> Range<usize> {
    let joins = items[at + 1..].iter().take(3).take_while(|own| own.is("of|the|a|an|more")).count();
    let start = at + 1 + joins;
    let run = (start..items.len()).take(MOST_WORDS).take_while(|own| is_in_name(items, *own));
    start..start + run.count()
}

fn name_before(items: &[Item], at: usize) -> Range<usize> {
    let joins = items[..at].iter().rev().take(3).take_while(|own| {
        own.is("of|at|is|are|with") || (matches!(own.kind, Kind::Mark) && !own.is(CLAUSE_ENDS))
    });
    let end = at - joins.count();
    end - (0..end).rev().take(MOST_WORDS).take_while(|own| is_in_name(items, *own)).count()..end
}

fn is_in_name(items: &[Item], at: usize) -> bool {
    let names = |at: usize| items.get(at).is_some_and(Item::names);
    names(at) || (items[at].is("-") && at > 0 && names(at - 1) && names(at + 1))
}

/// Whether it is in a run like "NaCl 5 g KCl 2 g", which ends with a dose.
fn names_come_first(items: &[Item], at: usize) -> bool {
    let run = items[at + 1..].iter().take(200).take_while(|own| own.names() || own.is_dose());
    at > 0 && items[at - 1].names() && run.last().is_some_and(Item::is_dose)
}
