//! The lines of a page, in reading order.

use super::content::Drawn;
use super::geometry::{Matrix, Point};
use super::pieces::{self, Piece, Rule};
use crate::document::block::Block;

/// How many pieces are looked at on each side of what may be the top of a new column.
const REACH: usize = 200;
const LEAST_LINES_IN_A_COLUMN: usize = 4;
/// A piece of as many letters is prose, and not an amount beside its name.
const PROSE: usize = 24;

pub struct Line {
    /// From left to right. There is at least one.
    pub pieces: Vec<Piece>,
    pub baseline: f64,
    pub size: f64,
}

impl Line {
    pub fn left(&self) -> f64 {
        self.pieces[0].left
    }

    pub fn right(&self) -> f64 {
        self.pieces[self.pieces.len() - 1].right
    }

    pub fn text(&self) -> String {
        self.pieces.iter().map(Piece::text).collect::<Vec<_>>().join(" ")
    }
}

pub struct Page {
    /// Each is read from the top down.
    pub columns: Vec<Vec<Line>>,
    pub rules: Vec<Rule>,
    /// The top left and the bottom right.
    pub corners: [Point; 2],
    /// What is not read.
    pub comments: Vec<Block>,
}

impl Page {
    pub fn new(drawn: Drawn, has_spaces: bool) -> Self {
        let Drawn { mut glyphs, strokes, dots, corners, has_picture, has_invisible_text, .. } =
            drawn;
        let count = |turns| glyphs.iter().filter(|own| own.quarters == Some(turns)).count();
        let quarters = (0..4).rev().max_by_key(|turns| count(*turns)).unwrap_or(0);
        let upright = Matrix::upright(quarters);
        let place = |corners: [Point; 2]| {
            let [a, b] = corners.map(|own| upright.place(own));
            [[a[0].min(b[0]), a[1].min(b[1])], [a[0].max(b[0]), a[1].max(b[1])]]
        };
        let is_turned = glyphs.iter().any(|own| own.quarters != Some(quarters) && !own.is_space());
        glyphs.retain(|own| own.quarters == Some(quarters));
        for glyph in &mut glyphs {
            (glyph.start, glyph.end) = (upright.place(glyph.start), upright.place(glyph.end));
        }
        let level = strokes.into_iter().map(place).filter(|[a, b]| b[0] - a[0] > b[1] - a[1]);
        let mut rules: Vec<_> =
            level.map(|[a, b]| Rule { y: (a[1] + b[1]) / 2.0, left: a[0], right: b[0] }).collect();
        rules.sort_by(|a, b| a.y.total_cmp(&b.y));
        let mut dots: Vec<_> = dots.into_iter().map(|own| upright.place(own)).collect();
        dots.sort_by(|a, b| a[1].total_cmp(&b[1]));

        let mut comments = Vec::new();
        if has_picture && glyphs.is_empty() {
            comments.push(Block::unreadable("a page here is only a picture, such as a scan"));
        } else if has_picture && has_invisible_text {
            comments.push(Block::assumed(
                "This page is a scan, whose text a program recognised: check its amounts.",
            ));
        } else if has_picture {
            comments.push(Block::assumed("A picture is left out."));
        }
        if drawn.has_annotations {
            comments.push(Block::assumed("Annotations and the fields of forms are left out."));
        }
        if is_turned {
            comments.push(Block::assumed("Text that runs sideways or aslant is left out."));
        }
        pieces::doubt_borrowed_letters(&mut glyphs);
        let columns = columns(pieces::pieces(&glyphs, &rules, has_spaces));
        let columns = columns.into_iter().map(|own| lines(own, &dots, has_spaces)).collect();
        Self { columns, rules, corners: place(corners), comments }
    }
}

/// A column begins where the drawing goes back up, to the right of many lines, and on with prose.
fn columns(mut pieces: Vec<Piece>) -> Vec<Vec<Piece>> {
    let begins_column = |at: usize| {
        let (last, first) = (&pieces[at - 1], &pieces[at]);
        if first.baseline > last.baseline - 2.0 * last.size {
            return false;
        }
        let after = pieces[at..].iter().take(REACH).take_while(|own| own.left > last.right);
        let gutter = after.clone().map(|own| own.left).fold(f64::INFINITY, f64::min);
        let before = pieces[..at].iter().rev().take(REACH).take_while(|own| own.right < gutter);
        let beside = before.take_while(|own| own.baseline > first.baseline - first.size);
        let is_prose = |own: &Piece| own.letters() >= PROSE;
        beside.count() >= LEAST_LINES_IN_A_COLUMN && after.clone().any(is_prose)
    };
    let starts: Vec<_> = (1..pieces.len()).filter(|at| begins_column(*at)).collect();
    let mut columns: Vec<_> = starts.into_iter().rev().map(|at| pieces.split_off(at)).collect();
    columns.push(pieces);
    columns.reverse();
    columns
}

fn lines(mut pieces: Vec<Piece>, dots: &[Point], has_spaces: bool) -> Vec<Line> {
    pieces.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let mut lines: Vec<Line> = Vec::new();
    for piece in pieces {
        let is_level = |line: &&mut Line| {
            let (small, large) = (line.size.min(piece.size), line.size.max(piece.size));
            // A superscript that was drawn apart from its line is further off than the rest.
            piece.baseline - line.baseline
                < if small < 0.8 * large { 0.7 * small } else { 0.3 * small }
        };
        match lines.last_mut().filter(is_level) {
            Some(line) => {
                if piece.size > line.size {
                    (line.size, line.baseline) = (piece.size, piece.baseline);
                }
                line.pieces.push(piece);
            }
            None => {
                lines.push(Line { baseline: piece.baseline, size: piece.size, pieces: vec![piece] })
            }
        }
    }
    for line in &mut lines {
        line.pieces.sort_by(|a, b| a.left.total_cmp(&b.left));
        line.pieces.dedup_by(|next, last| last.absorb(next, has_spaces));
        let top = dots.partition_point(|dot| dot[1] < line.baseline - 0.7 * line.size);
        let mut level = dots[top..].iter().take(8).take_while(|dot| dot[1] < line.baseline);
        let is_before = |dot: &&Point| (0.3..2.5).contains(&((line.left() - dot[0]) / line.size));
        if let Some(dot) = level.find(is_before) {
            line.pieces.insert(0, Piece::bullet(*dot, &line.pieces[0]));
        }
    }
    lines
}

/// The size that most of the text has.
pub fn body_size(pages: &[Page]) -> f64 {
    let lines = pages.iter().flat_map(|page| &page.columns).flatten();
    let letters = |line: &Line| line.pieces.iter().map(Piece::letters).sum::<usize>();
    let mut sizes: Vec<_> = lines.map(|line| (line.size, letters(line))).collect();
    sizes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = sizes.iter().map(|(_, letters)| letters).sum::<usize>() / 2;
    let middle = sizes.iter().find(|(_, letters)| {
        left = left.saturating_sub(*letters);
        left == 0
    });
    middle.map_or(10.0, |(size, _)| *size)
}
