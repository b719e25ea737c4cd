//! Finds tables, however they are drawn, and parts them into cells.

use super::columns;
use super::inline::Run;
use super::marker::{Marker, marker};
use super::markup::{CELL_BELOW, Kind, Line};
use super::token::Token;

pub(super) type Cell = Vec<Token>;
/// Its rows, of which the first may be a header.
pub(super) type Table = Vec<Vec<Cell>>;

#[derive(Clone, Copy, PartialEq)]
enum Ruling {
    Mark(char),
    /// Two spaces or more.
    Gaps,
    /// Single spaces, as a PDF gives: a name, and then a number for each other column.
    Spaces(usize),
}

/// The table that the lines begin with, and how many of them it takes.
pub(super) fn find(lines: &[Line]) -> Option<(Table, usize)> {
    let first = lines.first().filter(|own| own.kind == Kind::Text)?;
    let ruling = ruling(&first.run)?;
    let (mut table, mut length) = (Table::new(), 0);
    // In a grid, a row goes on until the next rule.
    let is_grid = ruling == Ruling::Mark('|')
        && lines.iter().take(4).any(|own| own.kind == Kind::Rule && own.run.chars[0] == '+');
    let mut is_open = false;
    for (at, line) in lines.iter().enumerate() {
        let cells = match line.kind {
            Kind::Rule => {
                (length, is_open) = (at + 1, false);
                continue;
            }
            Kind::Blank if at == length && at == 1 => continue,
            Kind::Text => cells(&line.run, ruling),
            _ => break,
        };
        let is_drawn = line.run.chars[0] == '|';
        match table.last_mut() {
            Some(row) if line.run.chars[0] == CELL_BELOW => row.push(line.run.tokens()),
            _ if cells.len() < 2 && !is_drawn => break,
            _ if ruling != Ruling::Mark('|')
                && line.run.chars.last() == Some(&'.')
                && super::traits::starts_with_verb(&cells[0]) =>
            {
                break;
            }
            Some(row)
                if is_grid
                    && is_open
                    && row.len() == cells.len()
                    && cells.iter().any(Vec::is_empty) =>
            {
                row.iter_mut().zip(cells).for_each(|(own, more)| own.extend(more));
            }
            _ => table.push(cells),
        }
        (length, is_open) = (at + 1, true);
    }
    // A header may name the product, as in "Stacking gel | 5 mL".
    let is_rule = |at: usize| lines.get(at).is_some_and(|own| own.kind == Kind::Rule);
    if let [header, _, _, _, ..] = &mut table[..]
        && is_rule(1)
        && !is_rule(3)
        && super::traits::names_product(&header[0])
        && header[0][0].number.is_none()
        && header.len() == 2
        && super::traits::volumes(&header[1]).next().is_some()
    {
        header[0] = super::spoken("name", header[0][0].span);
    }
    if ruling == Ruling::Gaps {
        align(&mut table);
    }
    (table.len() > 1 || first.run.chars[0] == '|').then_some((table, length))
}

/// Without bars, only a header shows that lines are a table. Others are read one by one.
fn ruling(run: &Run) -> Option<Ruling> {
    let is_marked = !matches!(marker(&run.chars).0, Marker::None | Marker::Heading);
    if run.chars.contains(&'|') && !is_marked {
        return Some(Ruling::Mark('|'));
    }
    if is_marked || run.chars.len() > 300 {
        return None;
    }
    let rulings = [Ruling::Mark('\t'), Ruling::Gaps, Ruling::Mark(';'), Ruling::Mark(',')];
    let found = rulings.into_iter().find(|own| {
        let row = cells(run, *own);
        // A sentence has commas too.
        let is_prose = matches!(own, Ruling::Mark(',' | ';')) && !columns::is_all_headings(&row);
        row.len() > 1 && columns::is_plain_header(&row) && !is_prose
    });
    found.or_else(|| Some(Ruling::Spaces(columns::parted(&run.tokens())?.len())))
}

fn cells(run: &Run, ruling: Ruling) -> Vec<Cell> {
    let chars = &run.chars;
    let (mut cuts, mut is_quoted, mut depth) = (Vec::new(), false, 0);
    for (at, letter) in chars.iter().enumerate() {
        is_quoted ^= *letter == '"';
        depth += i32::from(*letter == '(') - i32::from(*letter == ')');
        let cuts_here = match ruling {
            Ruling::Mark(mark @ (',' | ';')) => *letter == mark && !is_quoted && depth <= 0,
            Ruling::Mark(mark) => *letter == mark,
            Ruling::Gaps => *letter == '\t' || (*letter == ' ' && chars.get(at + 1) == Some(&' ')),
            Ruling::Spaces(count) => return spaced(run.tokens(), count),
        };
        cuts.extend(cuts_here.then_some(at));
    }
    let starts = [0].into_iter().chain(cuts.iter().map(|at| at + 1));
    let ends = cuts.iter().copied().chain([chars.len()]);
    let mut cells: Vec<Cell> =
        starts.zip(ends).map(|(from, to)| run.slice(from..to).tokens()).collect();
    match ruling {
        Ruling::Mark('|') => {
            cells.drain(..usize::from(chars.first() == Some(&'|')));
            cells.pop_if(|last| last.is_empty());
        }
        Ruling::Gaps => cells.retain(|own| !own.is_empty()),
        _ => {}
    }
    cells
}

/// Parts a row from its end, at each number.
fn spaced(mut tokens: Vec<Token>, count: usize) -> Vec<Cell> {
    if let Some(header) = columns::parted(&tokens) {
        return header;
    }
    if crate::verbs::is_verb(tokens.first().map_or("", |own| &own.word)) {
        return Vec::new();
    }
    let mut cells = Vec::new();
    while cells.len() + 1 < count
        && let Some(at) = tokens.iter().rposition(|own| own.number.is_some() && own.spaced)
        && at > 0
        && tokens.len() - at <= 4
    {
        let lead =
            tokens[1..at].iter().rev().take_while(|own| ["to", "up"].contains(&own.word.as_str()));
        let from = at - lead.count();
        cells.insert(0, tokens.split_off(from));
    }
    cells.insert(0, tokens);
    // Which column is empty cannot be told, so all but the last are left out.
    while (2..count).contains(&cells.len()) {
        cells.insert(1, Vec::new());
    }
    cells
}

/// Where a row has too few cells, puts each under the heading that it is nearest to.
fn align(table: &mut Table) {
    let Some((header, rows)) = table.split_first_mut() else { return };
    let middle = |cell: &Cell| {
        let span = super::span_of(cell);
        span.column * 2 + span.length.min(8)
    };
    let has_corner =
        rows.iter().filter(|row| row.len() == header.len() + 1).count() * 2 > rows.len();
    if has_corner {
        return header.insert(0, Vec::new());
    }
    for row in rows.iter_mut().filter(|row| row.len() < header.len()) {
        let mut placed = vec![Cell::new(); header.len()];
        let (mut free, count) = (0, row.len());
        for (index, cell) in row.drain(..).enumerate() {
            let last = if index == 0 { 0 } else { header.len() - (count - index) };
            let at = (free..=last).min_by_key(|at| middle(&header[*at]).abs_diff(middle(&cell)));
            free = at.unwrap_or(free) + 1;
            placed[free - 1] = cell;
        }
        *row = placed;
    }
}
