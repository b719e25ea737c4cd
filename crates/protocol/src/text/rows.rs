//! Rewords the rows of a table as the items of a list, or as steps.

use super::columns::{Column, Holds, is_header};
use super::layout::{Block, Form};
use super::table::{Cell, Table};
use super::token::{Token, quote, span_of, spoken};
use super::traits::volumes;
use crate::grammar::lexicon::{self, has};
use crate::grammar::quantity::quantity;
use crate::grammar::strength::strength;
use crate::grammar::{self, Cursor};
use crate::verbs;

/// `before` is the text above it, which may say which batch is to be made.
pub(super) fn blocks(mut table: Table, before: &[Block]) -> Vec<Block> {
    table.retain(|row| row.iter().any(|cell| !cell.is_empty()));
    let width = table.iter().map(Vec::len).max().unwrap_or(0);
    if width < 2 || width > 40 || table.iter().any(|row| row.iter().any(|own| is_step(own))) {
        return table.iter().filter(|row| !is_idle_header(row)).map(|row| as_text(row)).collect();
    }
    table.iter_mut().for_each(|row| row.resize(width, Cell::new()));
    if is_turned(&table) {
        table = turned(&table);
    }
    let has_header = table.len() > 1 && is_header(&table[0]);
    let rows = &table[usize::from(has_header)..];
    let mut columns: Vec<_> = match has_header {
        true => table[0].iter().map(|own| Column::headed(own)).collect(),
        false => table[0].iter().map(|_| Column::new(Holds::Unknown)).collect(),
    };
    if has_header && is_for_vessels(&columns, rows) {
        let header = Block::new(Form::Caption, table[0].concat());
        return [header]
            .into_iter()
            .chain(rows.iter().filter_map(|row| filling(&columns, row)))
            .collect();
    }
    guess(&mut columns, rows);
    let holds = |own: Holds| columns.iter().any(|column| column.holds == own);
    if !holds(Holds::Name)
        || ![Holds::Amount, Holds::Final, Holds::Strength, Holds::Stock].into_iter().any(holds)
    {
        // Times and temperatures ask for something to be done; other facts do not.
        let text = |row: &Vec<Cell>| {
            let block = as_text(row);
            Block {
                form: if grammar::has_quantity(&block.tokens) {
                    Form::Bullet
                } else {
                    Form::Caption
                },
                ..block
            }
        };
        let is_timed = columns.iter().any(|own| {
            own.words.iter().any(|word| has("time|duration|temperature|temp", &word.word))
        });
        let rows = rows.iter().map(|row| if is_timed { as_text(row) } else { text(row) });
        return rows.collect();
    }
    let (chosen, assumption) = choose(&columns, rows, before);
    let caption = chosen.and_then(|at| columns[at].batch.as_ref()).map(|(_, words)| words.clone());
    let caption = caption.or_else(|| {
        Some(columns.iter().find(|own| own.holds == Holds::Name)?.batch.as_ref()?.1.clone())
    });
    let mut found: Vec<_> = caption.map(|own| Block::new(Form::Caption, own)).into_iter().collect();
    found.extend(rows.iter().filter_map(|row| item(&columns, chosen, row)));
    if let Some(first) = found.first_mut() {
        first.assumption = assumption;
    }
    found
}

fn is_step(cell: &[Token]) -> bool {
    let is_level = cell.iter().any(|own| own.word == "to") && cell.len() < 7;
    let is_aside = !grammar::has_quantity(cell) || cell.iter().any(|own| own.word == "ph");
    cell.len() > 3
        && verbs::is_action(&cell[0].word)
        && !is_level
        && !is_aside
        && cell
            .iter()
            .skip(1)
            .take(2)
            .any(|own| own.number.is_some() || has("the|for|it|at", &own.word))
        && !has("for|at", &cell[1].word)
}

fn is_idle_header(row: &[Cell]) -> bool {
    is_header(row) && !row.iter().any(|own| grammar::has_quantity(own) || own.len() > 3)
}

/// A row that is no part of a recipe is read as any line would be.
fn as_text(row: &[Cell]) -> Block {
    let number = row.first().and_then(|own| own.first().filter(|_| own.len() <= 2)?.number);
    let cells = row.iter().skip(usize::from(number.is_some())).filter(|own| !own.is_empty());
    let mut tokens = Vec::new();
    for cell in cells {
        if !tokens.is_empty() {
            tokens.extend(spoken(if cell.len() > 3 { "." } else { "," }, cell[0].span));
        }
        tokens.extend_from_slice(cell);
    }
    Block { number: number.map(|own| own as usize), ..Block::new(Form::Bullet, tokens) }
}

fn is_blank(cell: &[Token]) -> bool {
    cell.iter().all(|own| !own.is_word() && own.number.is_none())
        || Cursor::new(cell).probe(|c| c.eat("n / a|na|none|nil") && c.is_done())
}

fn is_zero(cell: &[Token]) -> bool {
    cell.first().is_some_and(|own| own.number == Some(0.0)) && cell.len() <= 2
}

fn is_measure(cell: &[Token]) -> bool {
    let mut cursor = Cursor::new(cell);
    cursor.eat("to|up to|~");
    let is_bare = cursor.rest().len() == 1 && cursor.rest()[0].number.is_some();
    is_bare
        || ((quantity(&mut cursor).is_some() || strength(&mut cursor).is_some())
            && cursor.is_done())
}

/// Whether its substances go across, or its vessels do.
fn is_turned(table: &Table) -> bool {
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
        && ((is_measure(&first[0]) && is_substance(&header[0])) || is_labelled)
}

fn turned(table: &Table) -> Table {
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

/// The substance that a heading like "Volume of BSA (µL)" names.
fn substance_of(column: &Column) -> Vec<Token> {
    let is_idle = |own: &&Token| {
        has("volume|vol|amount|mass|weight|of|add|to|added|in|and|source", &own.word)
    };
    column.words.iter().filter(|own| !is_idle(own)).cloned().collect()
}

fn is_dosed(column: &Column, at: usize, rows: &[Vec<Cell>]) -> bool {
    let is_sum = column.words.iter().any(|own| has("total|final", &own.word));
    let has_dose = column.has_dose_unit() || rows.iter().any(|row| grammar::has_dose(&row[at]));
    has_dose && !is_sum && column.batch.is_none() && !substance_of(column).is_empty()
}

/// Whether each row fills a vessel of its own.
fn is_for_vessels(columns: &[Column], rows: &[Vec<Cell>]) -> bool {
    let dosed = columns.iter().enumerate().filter(|(at, own)| is_dosed(own, *at, rows)).count();
    let is_named = columns.iter().any(|own| own.holds == Holds::Name);
    let is_counted = rows
        .iter()
        .all(|row| row[0].len() == 1 && row[0][0].text.len() <= 2 || is_measure(&row[0]));
    (columns[0].holds == Holds::Vessel && dosed > 0 && !is_named) || (dosed > 1 && is_counted)
}

fn filling(columns: &[Column], row: &[Cell]) -> Option<Block> {
    let span = span_of(&row.concat());
    let say = |words: &str| spoken(words, span);
    let mut doses: Vec<Vec<Token>> = Vec::new();
    let only = [row.to_vec()];
    for (at, (column, cell)) in columns.iter().zip(row).enumerate() {
        if is_dosed(column, at, &only) && !is_blank(cell) && !is_zero(cell) {
            // In "300 of stock" the cell names its own source.
            let (amount, source) = cell.split_at(
                cell.iter().position(|own| has("of|from", &own.word)).unwrap_or(cell.len()),
            );
            let source = if source.is_empty() {
                [say("of"), substance_of(column)].concat()
            } else {
                source.to_vec()
            };
            doses.push([with_unit(amount, &column.unit), source].concat());
        }
    }
    let noun = columns[0]
        .words
        .iter()
        .find(|own| lexicon::noun(&mut Cursor::new(std::slice::from_ref(own))).is_some());
    let noun = noun.map_or("tube", |own| own.word.trim_end_matches('s'));
    let tag = row[0].last().filter(|_| matches!(columns[0].holds, Holds::Vessel | Holds::Other));
    let vessel = match tag {
        Some(tag) if tag.text.len() <= 2 => {
            [say(noun), vec![Token { spaced: true, ..tag.clone() }]].concat()
        }
        _ => say(&format!("a new {noun}")),
    };
    let tokens = [say("Add"), super::recipe::in_a_row(doses, span)?, say("to"), vessel].concat();
    Some(Block::new(Form::Filling, tokens))
}

/// Puts the unit after the cell's last number, unless the cell has one of its own.
fn with_unit(cell: &[Token], unit: &[Token]) -> Vec<Token> {
    let end = cell.iter().position(|own| own.word == "(").unwrap_or(cell.len());
    let mut tokens = cell.to_vec();
    if let Some(last) = cell[..end].last().filter(|own| own.number.is_some()) {
        tokens.splice(end..end, spoken(&quote(unit), last.span));
    }
    tokens
}

/// Tells what the columns without a known heading hold, from their cells.
fn guess(columns: &mut [Column], rows: &[Vec<Cell>]) {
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
fn choose(
    columns: &[Column],
    rows: &[Vec<Cell>],
    before: &[Block],
) -> (Option<usize>, Option<String>) {
    let all: Vec<_> = (0..columns.len()).filter(|at| columns[*at].holds == Holds::Amount).collect();
    let is_filled = |row: &Vec<Cell>| all.iter().filter(|at| !is_blank(&row[**at])).count() > 1;
    if !rows.iter().any(is_filled) {
        return (all.first().copied().filter(|_| all.len() == 1), None);
    }
    let said = before.iter().rev().take(6).flat_map(|own| {
        volumes(&own.tokens).map(|own| own.0).filter(|_| volumes(&own.tokens).count() == 1)
    });
    let is_for = |at: &&usize, ml: f64| columns[**at].batch.as_ref().is_some_and(|own| own.0 == ml);
    if let Some(at) = said.filter_map(|ml| all.iter().find(|at| is_for(at, ml))).next() {
        return (Some(*at), None);
    }
    (
        Some(all[0]),
        Some("The table has several columns of amounts, and the first is followed.".into()),
    )
}

/// With no column `chosen`, the amount is in whichever the row fills.
fn item(columns: &[Column], chosen: Option<usize>, row: &[Cell]) -> Option<Block> {
    let find = |holds: Holds| {
        let is_it = |at: &usize| columns[*at].holds == holds && !is_blank(&row[*at]);
        (0..columns.len())
            .find(|at| is_it(at) && (holds != Holds::Amount || chosen.is_none_or(|own| own == *at)))
    };
    let measure = |at: usize| {
        let unit = columns.get(at + 1).filter(|own| own.holds == Holds::Unit).map(|_| &row[at + 1]);
        with_unit(&row[at], unit.unwrap_or(&columns[at].unit))
    };
    let Some(name) = find(Holds::Name) else {
        return Some(Block::new(Form::Caption, row.concat()));
    };
    let span = span_of(&row[name]);
    let say = |words: &str| spoken(words, span);
    let (mut tokens, mut unit) = (row[name].clone(), Vec::new());
    // "NaCl (g)".
    if let [.., open, own, close] = &tokens[..]
        && (open.word.as_str(), close.word.as_str()) == ("(", ")")
        && (lexicon::is_unit(&own.word) || has("m|mm|%", &own.word))
    {
        unit = vec![own.clone()];
        tokens.truncate(tokens.len() - 3);
    }
    let amount = find(Holds::Amount);
    let is_elsewhere =
        (0..columns.len()).any(|at| columns[at].holds == Holds::Amount && !is_blank(&row[at]));
    if amount.is_some_and(|at| is_zero(&row[at])) || (amount.is_none() && is_elsewhere) {
        return Some(Block::new(Form::Caption, tokens));
    }
    if let Some(at) = amount {
        tokens.extend([say("="), with_unit(&measure(at), &unit)].concat());
    }
    let has_amounts = columns.iter().any(|own| own.holds == Holds::Amount);
    let kinds = [
        (Holds::Stock, "stock"),
        (Holds::Final, "final"),
        (Holds::Strength, if has_amounts && amount.is_some() { "" } else { "final" }),
    ];
    for (holds, word) in kinds {
        let Some(cell) = find(holds).map(measure) else { continue };
        if Cursor::new(&cell).sees("to|up to|qs") {
            tokens.extend(cell.into_iter().filter(|_| amount.is_none()));
        } else if cell.iter().any(|own| own.number.is_some()) {
            tokens.extend([say("("), cell, say(word), say(")")].concat());
        }
    }
    if let Some(at) = find(Holds::MolarMass) {
        tokens.extend([say("( MW"), row[at][..1].to_vec(), say(")")].concat());
    }
    if let Some(at) = find(Holds::Remark) {
        let words = row[at].iter().filter(|own| own.is_word()).cloned();
        tokens.extend([say("( note"), words.collect(), say(")")].concat());
    }
    Some(Block::new(Form::Row, tokens))
}
