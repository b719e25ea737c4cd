//! Which way round a table is, and which of its columns is to be followed.

use super::columns::{Column, Holds};
use super::rows::{is_blank, is_measure};
use super::table::{Cell, Table};
use super::token::{Token, quote, span_of, spoken};
use super::traits::{find, says, volumes};
use crate::grammar::lexicon::{self, has};
use crate::grammar::strength::strength;
use crate::grammar::{self, Cursor};

/// Whether its substances go across, or its vessels do.
pub(super) fn is_turned(table: &Table) -> bool {
    let [header, first, ..] = &table[..] else { return false };
    let holds = |cell: &Cell| Column::headed(cell).holds;
    let is_vessel = |cell: &Cell| {
        holds(cell) == Holds::Vessel || has("blank|control", &quote(cell).to_lowercase())
    };
    if header.len() > 2 && header[1..].iter().all(is_vessel) {
        return true;
    }
    if holds(&header[0]) == Holds::Vessel {
        return header[1..].iter().all(|own| own.len() == 1)
            && Column::headed(&first[0]).has_dose_unit();
    }
    let is_substance = |cell: &Cell| {
        let column = Column::headed(cell);
        cell.iter().any(Token::is_word)
            && !is_measure(cell)
            && column.batch.is_none()
            && (column.holds == Holds::Unknown
                || column.has_dose_unit()
                    && column.words.iter().any(|own| {
                        Column::headed(std::slice::from_ref(own)).holds == Holds::Unknown
                    }))
    };
    let is_labelled =
        matches!(holds(&first[0]), Holds::Amount | Holds::Final | Holds::Strength | Holds::Stock);
    header[1..].iter().all(is_substance)
        && first[1..].iter().all(|own| is_measure(own))
        && ((is_measure(&first[0]) && is_substance(&header[0]) && table.len() == 2) || is_labelled)
}

pub(super) fn turned(table: &Table) -> Table {
    let column = |at: usize| table.iter().map(|row| row[at].clone()).collect();
    let mut turned: Table = (0..table[0].len()).map(column).collect();
    let span = span_of(&table[0].concat());
    if table[0][1..].iter().any(|own| Column::headed(own).holds == Holds::Vessel) {
        turned[0][0] = spoken("tube", span);
    } else if is_measure(&turned[0][1])
        && Column::headed(&turned[0][0]).holds != Holds::Name
        && !Cursor::new(&turned[0][0]).sees("volume|total|final|batch|for")
        && !turned[0][0].is_empty()
    {
        turned.insert(0, vec![Cell::new(); table.len()]);
        turned[0][0] = spoken("name", span);
    } else if Column::headed(&turned[0][0]).holds != Holds::Vessel {
        turned[0][0] = spoken("name", span);
    }
    turned
}

/// Tells what the columns without a known heading hold, from their cells.
pub(super) fn guess(columns: &mut [Column], rows: &[Vec<Cell>]) {
    let most = |at: usize, test: &dyn Fn(&Cell) -> bool| {
        let filled = rows.iter().map(|row| &row[at]).filter(|own| !is_blank(own));
        filled.clone().filter(|own| test(own)).count() * 2 > filled.count()
    };
    let is_name = |cell: &Cell| {
        !is_measure(cell) && cell.iter().any(Token::is_word) && !grammar::has_dose(cell)
    };
    if !columns.iter().any(|own| own.holds == Holds::Name)
        && let Some(at) =
            (0..columns.len()).find(|at| most(*at, &is_name) && columns[*at].holds != Holds::Unit)
    {
        columns[at].holds = Holds::Name;
    }
    let has_amount = columns.iter().any(|own| own.holds == Holds::Amount);
    for (at, column) in columns.iter_mut().enumerate() {
        let is_dose = most(at, &|cell| grammar::has_dose(cell) && cell.len() < 8);
        let is_strength = most(at, &|cell| strength(&mut Cursor::new(cell)).is_some());
        let is_unit = most(at, &|cell| cell.len() == 1 && lexicon::is_unit(&cell[0].word));
        column.holds = match column.holds {
            Holds::Name => Holds::Name,
            Holds::Unknown | Holds::Stock | Holds::Strength | Holds::Vessel if is_dose => {
                Holds::Amount
            }
            Holds::Other | Holds::Final if is_dose && !has_amount => Holds::Amount,
            Holds::Unknown if is_strength => Holds::Strength,
            Holds::Unknown if is_unit => Holds::Unit,
            Holds::Unknown
                if !has_amount
                    && most(at, &|cell| is_measure(cell) && cell.len() == 1)
                    && at > 0 =>
            {
                Holds::Amount
            }
            holds => holds,
        };
    }
}

/// The column of amounts to follow, and what is assumed in that.
pub(super) fn choose(
    columns: &[Column],
    rows: &[Vec<Cell>],
    above: &[Cell],
    below: &[Cell],
) -> (Option<usize>, Option<String>) {
    let all: Vec<_> = (0..columns.len()).filter(|at| columns[*at].holds == Holds::Amount).collect();
    let is_filled = |row: &Vec<Cell>| all.iter().filter(|at| !is_blank(&row[**at])).count() > 1;
    if !rows.iter().any(is_filled) {
        return (all.first().copied().filter(|_| all.len() == 1), None);
    }
    let only = |test: &dyn Fn(&Column) -> bool| {
        let mut found = all.iter().copied().filter(|at| test(&columns[*at]));
        found.next().filter(|_| found.next().is_none())
    };
    let by_place = |words: &Cell| {
        says(words, "column").then_some(())?;
        let places = [
            ("left|first|left-hand", 0),
            ("second|middle", 1),
            ("right|last|right-hand", all.len() - 1),
        ];
        places.into_iter().find(|own| find(words, own.0).is_some()).map(|own| all[own.1])
    };
    let by_volume = |words: &Cell| {
        only(&|own| {
            own.batch.as_ref().is_some_and(|batch| volumes(words).any(|own| own.0 == batch.0))
        })
    };
    let by_level = |words: &Cell| {
        let (_, ml) = grammar::top_up(words, None)?;
        only(&|own| own.batch.as_ref().is_some_and(|batch| batch.0 == ml))
    };
    // "10x" in the title, or "for 24 reactions".
    let by_number = |words: &Cell| {
        let is_count = |pair: &&[Token]| {
            has("x|×|%|reactions|rxns|rxn|samples|wells|gels|plates", &pair[1].word)
        };
        let said: Vec<_> =
            words.windows(2).filter(is_count).filter_map(|own| own[0].number).collect();
        let number = |own: &Token| own.number.or_else(|| own.word.strip_prefix('x')?.parse().ok());
        only(&|own| own.words.iter().filter_map(number).any(|own| said.contains(&own)))
    };
    let found =
        above.iter().chain(below).find_map(by_place).or_else(|| below.iter().find_map(by_level));
    let found =
        found.or_else(|| above.iter().find_map(|own| by_volume(own).or_else(|| by_number(own))));
    let found = found.or_else(|| {
        below.iter().find_map(|own| by_volume(own).filter(|_| says(own, "water|h2o|make|prepare")))
    });
    let assumption = "The table has several columns of amounts, and the first is followed.";
    // Beside grams a litre, the amounts for a batch are what was weighed.
    let is_per_litre = columns[all[0]].unit.len() > 1;
    let found = found.or_else(|| only(&|own| own.batch.is_some()).filter(|_| is_per_litre));
    (found.or(Some(all[0])), found.is_none().then(|| assumption.into()))
}
