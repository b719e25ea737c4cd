//! Tables, as rows between bars.

use std::collections::BTreeMap;

use super::block::{Block, Kind, one_line};

pub struct Cell {
    pub blocks: Vec<Block>,
    /// How many columns and rows it takes up.
    pub columns: usize,
    pub rows: usize,
}

impl Cell {
    pub fn new(blocks: Vec<Block>) -> Self {
        Self { blocks, columns: 1, rows: 1 }
    }

    fn lines(&self) -> Vec<String> {
        let words = self.blocks.iter().filter(|block| block.kind != Kind::Comment);
        let lines = words.flat_map(|block| block.text.split('\n'));
        let plain = |line: &str| one_line(&line.replace("**", "").replace('|', "¦"));
        lines.map(plain).filter(|line| !line.is_empty()).collect()
    }
}

#[derive(Default)]
pub struct Row {
    pub cells: Vec<Cell>,
    pub is_header: bool,
    pub line: usize,
}

/// Text that is longer is not repeated in each place that its cell takes up.
const LONGEST_REPEATED: usize = 100;

pub fn blocks(mut rows: Vec<Row>) -> Vec<Block> {
    let cells = || rows.iter().flat_map(|row| &row.cells);
    let has_structure = |cell: &Cell| {
        let count = |kind| cell.blocks.iter().filter(|block| block.kind == kind).count();
        count(Kind::FirstRow) > 0 || count(Kind::Item) > 1
    };
    // Such a table only lays out the page.
    if rows.iter().all(|row| row.cells.len() < 2) || cells().any(has_structure) {
        return rows.into_iter().flat_map(|row| row.cells).flat_map(|cell| cell.blocks).collect();
    }
    let places = cells().fold(0_usize, |sum, cell| {
        sum.saturating_add(cell.columns.saturating_mul(cell.rows.min(rows.len())))
    });
    if places > 4 * cells().count() + 32 {
        let message = "the cells of this table span too many rows and columns";
        return vec![Block::unreadable(message).at(rows[0].line)];
    }
    let mut blocks = Vec::new();
    // A cell across the top is the table's caption.
    let captions = rows.iter().take_while(|row| matches!(&row.cells[..], [one] if one.rows == 1));
    let captions = captions.count();
    blocks.extend(rows.drain(..captions).flat_map(|row| row.cells).flat_map(|cell| cell.blocks));

    let mut above = BTreeMap::new();
    let mut kind = Kind::FirstRow;
    for row in &rows {
        for cells in unstacked(spread(row, &mut above), row.is_header) {
            if cells.iter().all(String::is_empty) {
                continue;
            }
            blocks.push(Block::new(kind, format!("| {} |", cells.join(" | "))).at(row.line));
            if kind == Kind::FirstRow && row.is_header {
                blocks.push(Block::new(Kind::Row, "|---".repeat(cells.len()) + "|").at(row.line));
            }
            kind = Kind::Row;
        }
        let own = row.cells.iter().flat_map(|cell| &cell.blocks);
        blocks.extend(own.filter(|block| block.kind == Kind::Comment).cloned());
    }
    blocks
}

/// The lines in each column. `above` has, by column, the cells that reach down and for how far.
fn spread(row: &Row, above: &mut BTreeMap<usize, (Vec<String>, usize)>) -> Vec<Vec<String>> {
    let mut columns: Vec<Vec<String>> = Vec::new();
    let mut cells = row.cells.iter();
    loop {
        if let Some((lines, left)) = above.remove(&columns.len()) {
            if left > 1 {
                above.insert(columns.len(), (lines.clone(), left - 1));
            }
            columns.push(lines);
        } else if let Some(cell) = cells.next() {
            let lines = cell.lines();
            let is_short = lines.iter().map(String::len).sum::<usize>() <= LONGEST_REPEATED;
            // An amount across two columns holds for both, and a name is only wide.
            let is_amount = !row.is_header
                && !columns.is_empty()
                && lines.first().is_some_and(|own| own.starts_with(|c: char| c.is_ascii_digit()));
            for at in 0..cell.columns.max(1) {
                let own = if at == 0 || (is_amount && is_short) { lines.clone() } else { vec![] };
                if cell.rows > 1 {
                    let below = if is_short && !row.is_header { own.clone() } else { vec![] };
                    above.insert(columns.len(), (below, cell.rows - 1));
                }
                columns.push(own);
            }
        } else if above.range(columns.len()..).next().is_some() {
            columns.push(Vec::new());
        } else {
            return columns;
        }
    }
}

/// Names stacked in one cell, beside as many amounts in the next, are as many rows.
fn unstacked(columns: Vec<Vec<String>>, is_header: bool) -> Vec<Vec<String>> {
    let filled: Vec<_> = columns.iter().filter(|lines| !lines.is_empty()).collect();
    let height = filled.first().map_or(0, |lines| lines.len());
    let has_number = |line: &String| line.contains(|c: char| c.is_ascii_digit());
    let is_stacked = !is_header
        && filled.len() > 1
        && filled.iter().all(|lines| lines.len() == height)
        && filled.iter().any(|lines| lines.iter().filter(|own| has_number(own)).count() > 1);
    if !is_stacked {
        return vec![columns.iter().map(|lines| joined(lines)).collect()];
    }
    let row = |at| columns.iter().map(|lines| lines.get(at).cloned().unwrap_or_default()).collect();
    (0..height).map(row).collect()
}

/// Two numbers on two lines must not run together as one.
fn joined(lines: &[String]) -> String {
    let mut text = String::new();
    for line in lines {
        let is_digit = |c: char| c.is_ascii_digit();
        if !text.is_empty() {
            text += if text.ends_with(is_digit) && line.starts_with(is_digit) { "; " } else { " " };
        }
        text += line;
    }
    text
}
