//! Rewords the rows of a table as the items of a list, or as steps.

use super::columns::{Column, Holds, is_header};
use super::layout::{Block, Form};
use super::shape::{choose, guess, is_turned, turned};
use super::table::{Cell, Table};
use super::token::{Token, quote, span_of, spoken};
use super::traits::{opens, says};
use crate::grammar::lexicon::{self, has};
use crate::grammar::quantity::quantity;
use crate::grammar::strength::strength;
use crate::grammar::{self, Cursor};
use crate::verbs;

/// The text `above` and `below` it, the nearest first, may say which batch is to be made.
pub(super) fn blocks(mut table: Table, above: &[Cell], below: &[Cell]) -> Vec<Block> {
    table.retain(|row| row.iter().any(|cell| !cell.is_empty()));
    let width = table.iter().map(Vec::len).max().unwrap_or(0);
    if !(2..=40).contains(&width)
        || table.iter().flatten().any(|own| own.len() > crate::limits::LONGEST_SENTENCE)
        || is_of_steps(&table)
    {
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
    let (chosen, assumption) = choose(&columns, rows, above, below);
    let named = columns.iter().position(|own| own.holds == Holds::Name && own.batch.is_some());
    let says_batch = |at: &usize| {
        columns[*at].batch.is_some() || says(&table[0][*at], "reaction|rxn|sample|well")
    };
    let caption =
        chosen.filter(says_batch).or(named).filter(|_| has_header).map(|at| table[0][at].clone());
    let mut found: Vec<_> = caption.map(|own| Block::new(Form::Caption, own)).into_iter().collect();
    found.extend(rows.iter().filter_map(|row| item(&columns, chosen, row)));
    if let Some(first) = found.first_mut() {
        first.assumption = assumption;
    }
    found
}

fn is_of_steps(table: &Table) -> bool {
    let is_dosed =
        |row: &&Vec<Cell>| row.iter().skip(1).any(|own| is_measure(own) && grammar::has_dose(own));
    table.iter().filter(|row| !is_dosed(row)).any(|row| row.iter().any(|own| is_step(own)))
        && table.iter().filter(is_dosed).count() < 2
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

pub(super) fn is_blank(cell: &[Token]) -> bool {
    cell.iter().all(|own| !own.is_word() && own.number.is_none())
        || Cursor::new(cell).probe(|c| c.eat("n / a|na|none|nil") && c.is_done())
}

fn is_zero(cell: &[Token]) -> bool {
    cell.first().is_some_and(|own| own.number == Some(0.0)) && cell.len() <= 2
}

pub(super) fn is_measure(cell: &[Token]) -> bool {
    let mut cursor = Cursor::new(cell);
    cursor.eat("to|up to|~");
    let is_bare = cursor.rest().len() == 1 && cursor.rest()[0].number.is_some();
    is_bare
        || ((quantity(&mut cursor).is_some() || strength(&mut cursor).is_some())
            && cursor.is_done())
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
        Some(tag)
            if tag.text.len() <= 2
                && tag.text.starts_with(char::is_alphanumeric)
                && !lexicon::is_unit(&tag.word)
                || row[0].len() == 1 && tag.text.len() <= 2 =>
        {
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
    // "Adjust pH to 7", "Add water to | 100 mL".
    if opens(
        &row[name],
        "add|adjust|bring|fill|make up|top up|dissolve|stir|autoclave|heat|ph to|mix well",
    ) {
        let amount = find(Holds::Amount).map(measure).unwrap_or_default();
        return Some(Block::new(Form::Bullet, [row[name].clone(), amount].concat()));
    }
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
