//! Lines whose pieces stand in columns, as a table.

use super::lines::Line;
use super::pieces::{self, Piece, Rule};
use super::prose::{is_marker, join};
use crate::document::block::{Block, Kind};
use crate::document::inline::Inline;
use crate::document::table::{self, Cell, Row};

/// More lines than this in one row mean that the table was drawn column by column.
const TALLEST_ROW: usize = 8;
const MOST_COLUMNS: usize = 64;
/// In ems, between the baselines of two rows.
const FURTHEST_ROW: f64 = 3.6;

/// The lines that are one row: the drawing goes back and forth between them.
fn row_height(lines: &[Line]) -> usize {
    let orders = |line: &Line| {
        let each = line.pieces.iter().map(|own| own.order);
        (each.clone().min().unwrap_or(0), each.max().unwrap_or(0))
    };
    let mut height = centred_height(lines).unwrap_or(1);
    let first = orders(&lines[0]).0;
    let mut last = pieces_of(&lines[..height]).map(|own| own.order).max().unwrap_or(first);
    for (at, line) in lines.iter().enumerate().take(TALLEST_ROW + 1).skip(height) {
        if line.baseline - lines[at - 1].baseline > 1.6 * line.size {
            break;
        }
        let (own_first, own_last) = orders(line);
        let is_within = own_first < last && own_last + 2 * TALLEST_ROW > first;
        if is_within {
            height = at + 1;
            last = lines[..height].iter().map(|own| orders(own).1).max().unwrap_or(last);
        }
    }
    if height > TALLEST_ROW { 1 } else { height }
}

/// The lines of a tall first cell, if the cells beside it are level with its middle.
fn centred_height(lines: &[Line]) -> Option<usize> {
    let [top] = &lines[0].pieces[..] else { return None };
    let (mut order, mut end) = (top.order, 0);
    for (at, line) in lines.iter().enumerate().take(TALLEST_ROW).skip(1) {
        let is_under =
            |own: &Piece| own.order == order + 1 && own.left < top.right && own.right > top.left;
        if line.pieces.iter().any(is_under) && line.baseline - lines[end].baseline < 1.6 * line.size
        {
            (order, end) = (order + 1, at);
        }
    }
    let beside: Vec<_> = pieces_of(&lines[..=end]).filter(|own| own.order > order).collect();
    let offset =
        beside.first()?.baseline + beside.last()?.baseline - top.baseline - lines[end].baseline;
    (offset.abs() < 0.5 * top.size).then_some(end + 1)
}

/// The left and right of each column that the pieces fall into.
fn spans<'a>(pieces: impl Iterator<Item = &'a Piece>, mut spans: Vec<[f64; 2]>) -> Vec<[f64; 2]> {
    spans.extend(pieces.map(|own| [own.left, own.right]));
    spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
    spans.dedup_by(|next, last| {
        let overlaps = next[0] <= last[1];
        if overlaps {
            last[1] = last[1].max(next[1]);
        }
        overlaps
    });
    spans
}

fn pieces_of(lines: &[Line]) -> impl Iterator<Item = &Piece> {
    lines.iter().flat_map(|line| &line.pieces)
}

/// The table that begins at the first line, and how many lines it has.
pub fn table(lines: &[Line], rules: &[Rule], has_spaces: bool) -> Option<(Vec<Block>, usize)> {
    let mut rows: Vec<&[Line]> = Vec::new();
    let (mut columns, mut used): (Vec<[f64; 2]>, _) = (Vec::new(), 0);
    let is_ruled = |above: &Line, below: &Line| {
        let mut between = pieces::between(
            rules,
            above.baseline + 0.15 * above.size,
            below.baseline - 0.5 * below.size,
        );
        between.any(|rule| rule.right > below.left() && rule.left < below.right())
    };
    while used < lines.len() {
        let rest = &lines[used..];
        let row = &rest[..row_height(rest)];
        let own = spans(pieces_of(row), Vec::new());
        let is_item = row[0].pieces.len() > 1 && is_marker(&row[0].pieces[0].text());
        let has_cells = own.len() > 1 + usize::from(is_item) && own.len() <= MOST_COLUMNS;
        let merged = spans(pieces_of(row), columns.clone());
        let fits = merged.len() >= columns.len().max(own.len()) && merged.len() <= MOST_COLUMNS;
        let Some(above) = used.checked_sub(1).map(|at| &lines[at]) else {
            if !has_cells {
                return None;
            }
            (columns, used, rows) = (merged, row.len(), vec![row]);
            continue;
        };
        let drop = (row[0].baseline - above.baseline) / above.size.max(row[0].size);
        if drop > FURTHEST_ROW || !fits {
            break;
        }
        let begins_late = row[0].left() > columns[0][1] && merged.len() == columns.len();
        let is_wrapped = drop < 1.45 && !is_ruled(above, &row[0]);
        if has_cells {
            rows.push(row);
        } else if begins_late && is_wrapped {
            let height = rows.pop().map_or(0, <[Line]>::len);
            rows.push(&lines[used - height..used + row.len()]);
        } else if rest
            .get(row.len())
            .is_some_and(|next| next.pieces.len() > 1 && !is_marker(&next.pieces[0].text()))
            && drop < 2.0 * rows_apart(&rows)
            && is_ruled(above, &row[0])
        {
            // Within a ruled table, a row may have only one cell filled.
            rows.push(row);
        } else {
            break;
        }
        (columns, used) = (merged, used + row.len());
    }
    let rows: Vec<_> = rows.iter().map(|row| cells(row, &columns, has_spaces)).collect();
    (used > 1).then(|| (table::blocks(rows), used))
}

/// In ems, between the first two rows.
fn rows_apart(rows: &[&[Line]]) -> f64 {
    match rows {
        [[.., above], [below, ..], ..] => (below.baseline - above.baseline) / above.size,
        _ => 1.5,
    }
}

fn cells(row: &[Line], columns: &[[f64; 2]], has_spaces: bool) -> Row {
    let each = columns.iter().map(|[left, right]| {
        let (mut text, mut remarks) = (String::new(), Vec::new());
        for line in row {
            let mut inline = Inline::default();
            for piece in line.pieces.iter().filter(|own| (*left..=*right).contains(&own.left)) {
                piece.write(&mut inline);
                inline.push(" ", Default::default());
            }
            let gathered = inline.take();
            remarks.extend(gathered.remarks);
            // Lines stay apart unless a word is broken, since each may be an ingredient.
            match text.ends_with(['-', '\u{ad}']) {
                true => join(&mut text, &gathered.text, has_spaces),
                false => text = format!("{text}\n{}", gathered.text),
            }
        }
        remarks.insert(0, Block::new(Kind::Paragraph, text.trim()));
        Cell::new(remarks)
    });
    Row { cells: each.collect(), ..Row::default() }
}
