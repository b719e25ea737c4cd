//! What the columns of a table hold, as its header says.

use super::table::Cell;
use super::token::Token;
use crate::grammar::lexicon::{self, has};
use crate::grammar::quantity::{is_dose_unit, quantity};
use crate::grammar::strength::strength;
use crate::grammar::{Cursor, Dimension};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holds {
    Name,
    Amount,
    Unit,
    Stock,
    Final,
    /// Of the stock if the row has a volume, and otherwise final.
    Strength,
    MolarMass,
    /// What a row's vessel is called.
    Vessel,
    Remark,
    /// Nothing that bears on the recipe.
    Other,
    Unknown,
}

/// The first of these that a heading has decides.
const HEADINGS: &[(&str, Holds)] = &[
    (
        "mw|fw|mr|molar mass|molecular weight|formula weight|mol wt|g / mol|m . w|f . w",
        Holds::MolarMass,
    ),
    (
        "cat|catalog|catalogue|supplier|vendor|source|manufacturer|company|cas|lot|location|price|\
         cost|storage|hazard|hazards|identifier|sku|part|product number|order|done|added|density|\
         moles|mmol|equiv|eq|absorbance|od|dilution factor|total",
        Holds::Other,
    ),
    (
        "note|notes|comment|comments|remark|remarks|purpose|function|role|instructions",
        Holds::Remark,
    ),
    (
        "final concentration|final conc|final molarity|working concentration|working conc|[ final ]|end concentration",
        Holds::Final,
    ),
    (
        "amount|amounts|quantity|qty|mass|weight|volume|vol|add|to add|grams|per|for|needed|dose|use",
        Holds::Amount,
    ),
    ("final|working|target|desired", Holds::Final),
    ("stock concentration|stock conc|[ stock ]|initial|starting|stock|stocks", Holds::Stock),
    ("concentration|conc|molarity|strength|percent|percentage", Holds::Strength),
    ("unit|units", Holds::Unit),
    (
        "tube|tubes|vial|flask|beaker|well|cuvette|standard|std|sample|dilution|bottle",
        Holds::Vessel,
    ),
    (
        "component|components|reagent|reagents|ingredient|ingredients|chemical|chemicals|compound|\
         compounds|name|substance|item|material|materials|constituent|solution|solutions|salt|salts|what",
        Holds::Name,
    ),
    ("#|no|number|step|formula", Holds::Other),
];

pub(super) struct Column {
    pub holds: Holds,
    /// For cells that are bare numbers.
    pub unit: Vec<Token>,
    /// The volume that its amounts make, in millilitres and as written.
    pub batch: Option<(f64, Vec<Token>)>,
    /// Its heading, less the unit.
    pub words: Vec<Token>,
}

impl Column {
    pub fn new(holds: Holds) -> Self {
        Self { holds, unit: Vec::new(), batch: None, words: Vec::new() }
    }

    pub fn headed(cell: &[Token]) -> Self {
        let sees = |phrases| (0..cell.len()).any(|at| Cursor::new(&cell[at..]).sees(phrases));
        let holds = HEADINGS.iter().find(|(phrases, _)| sees(phrases)).map(|own| own.1);
        let mut column = Self::new(holds.unwrap_or(Holds::Unknown));
        let mut cursor = Cursor::new(cell);
        while !cursor.is_done() {
            let start = cursor;
            if let Some(ml) = cursor.attempt(batch) {
                column.batch = Some((ml, cursor.since(start).to_vec()));
            } else if cursor.attempt(strength).is_some() {
                column.words.extend_from_slice(cursor.since(start));
            } else if column.unit.is_empty() && cursor.attempt(unit).is_some() {
                column.unit = cursor.since(start).to_vec();
            } else {
                column.words.extend(
                    cursor.advance().filter(|own| !has("(|)|[|]|,|/|.", &own.word)).cloned(),
                );
            }
        }
        if matches!(column.holds, Holds::Unknown | Holds::Stock | Holds::Name | Holds::Vessel) {
            let is_bare = column.words.is_empty();
            if column.has_dose_unit()
                || column.batch.is_some()
                || (is_bare && column.is_per_litre())
            {
                column.holds = Holds::Amount;
            } else if is_bare && !column.unit.is_empty() {
                column.holds = Holds::Strength;
            }
        }
        column
    }

    pub fn has_dose_unit(&self) -> bool {
        matches!(&self.unit[..], [unit] if is_dose_unit(unit))
    }

    fn is_per_litre(&self) -> bool {
        self.unit.len() > 1 && is_dose_unit(&self.unit[0])
    }
}

/// "500 mL", "per litre".
fn batch(cursor: &mut Cursor) -> Option<f64> {
    if cursor.eat("per litre|per liter|per l") {
        return Some(1000.0);
    }
    cursor.eat("per|/");
    cursor.token()?.number?;
    quantity(cursor).filter(|own| own.dimension == Dimension::Ml).map(|own| own.value)
}

fn unit(cursor: &mut Cursor) -> Option<()> {
    let first = cursor.advance()?;
    if is_dose_unit(first) {
        cursor.eat("/ l|/ ml|/ ul|/ mol|/ litre|/ liter|l-1|l - 1");
        return Some(());
    }
    has("m|mm|um|nm|%", &first.word).then_some(())?;
    cursor.need_not(".")?;
    cursor.eat("w / v|v / v");
    Some(())
}

/// Whether it names columns and gives no amount.
pub(super) fn is_header(row: &[Cell]) -> bool {
    let is_known = |cell: &&Cell| Column::headed(cell).holds != Holds::Unknown;
    let is_number = |cell: &Cell| cell.first().is_some_and(|own| own.number.is_some());
    let is_dose = |cell: &Cell| {
        crate::grammar::has_dose(cell)
            && !cell.iter().any(|own| {
                has("for|per|/", &own.word)
                    || (own.is_word() && is_heading_word(own) && !is_dose_unit(own))
            })
    };
    let is_named = row
        .first()
        .is_some_and(|own| own.is_empty() || (is_known(&own) && own.iter().all(is_heading_word)));
    is_named
        || (row.iter().any(|own| is_known(&own))
            && !row.iter().skip(1).any(|own| is_number(own) || is_dose(own))
            && !row.iter().any(|own| {
                Cursor::new(own).sees("to|up to|qs") && own.iter().any(|t| t.number.is_some())
            }))
}

fn is_heading_word(token: &Token) -> bool {
    let is_listed = HEADINGS.iter().any(|(words, _)| has(words, &token.word));
    (is_listed && token.word != "salt")
        || !token.is_word() && token.number.is_none()
        || is_dose_unit(token)
}

/// The same, for a line that nothing else shows to be a table's.
pub(super) fn is_plain_header(row: &[Cell]) -> bool {
    let is_short =
        row.iter().all(|cell| cell.len() < 12 && cell.last().is_none_or(|own| own.word != ":"));
    let known = row.iter().filter(|cell| Column::headed(cell).holds != Holds::Unknown).count();
    let acts = row[0].first().is_some_and(|own| {
        crate::verbs::is_verb(&own.word)
            || (lexicon::is_function_word(&own.word) && own.word != "for")
    });
    is_short && !acts && known > 1 && is_header(row)
}

pub(super) fn is_all_headings(row: &[Cell]) -> bool {
    row[0].iter().all(is_heading_word) && row.iter().all(|own| own.len() < 8)
}

/// The headings of a header that has only single spaces between them.
pub(super) fn parted(tokens: &[Token]) -> Option<Vec<Cell>> {
    let (mut cursor, mut cells) = (Cursor::new(tokens), Vec::new());
    while !cursor.is_done() {
        let start = cursor;
        cursor.pick(HEADINGS)?;
        cursor.attempt(|c| c.eat("for").then_some(()).and_then(|()| batch(c)).or_else(|| batch(c)));
        cursor.attempt(|c| c.need("(").and_then(|()| unit(c)).and_then(|()| c.need(")")));
        cells.push(cursor.since(start).to_vec());
    }
    let holds: Vec<_> = cells.iter().map(|own| Column::headed(own).holds).collect();
    let is_measure = |own: &Holds| {
        matches!(
            own,
            Holds::Amount | Holds::Final | Holds::Stock | Holds::Strength | Holds::MolarMass
        )
    };
    (holds.len() > 1 && holds[0] == Holds::Name && holds[1..].iter().all(is_measure))
        .then_some(cells)
}
