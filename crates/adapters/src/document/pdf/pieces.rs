//! Glyphs that were drawn one after another along a line, as pieces of text.
//!
//! From here on x goes right and y down, and a gap is measured in ems: the size of the text.

use std::collections::HashSet;

use super::content::Glyph;
use super::geometry::Point;
use crate::document::inline::{Inline, Script, Style};

/// Less is only kerning.
pub const WORD_GAP: f64 = 0.15;
/// More is never a space between words, however the line is stretched.
const COLUMN_GAP: f64 = 1.15;
const MOST_NEAR_STROKES: usize = 64;

#[derive(Clone)]
pub struct Piece {
    runs: Vec<(String, Style)>,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    pub size: f64,
    /// Its place in the order of drawing.
    pub order: usize,
    /// How far the space that was drawn after it reaches.
    space_end: Option<f64>,
}

impl Piece {
    fn new(glyph: &Glyph, is_struck: bool, order: usize) -> Self {
        let style = Style { is_bold: glyph.is_bold, is_struck, ..Style::default() };
        let ([left, baseline], right) = (glyph.start, glyph.end[0].max(glyph.start[0]));
        let runs = vec![(glyph.text.clone(), style)];
        Self { runs, left, right, baseline, size: glyph.size, order, space_end: None }
    }

    /// Takes in the piece after it, unless that is on another line or in another column.
    pub fn absorb(&mut self, next: &mut Self, has_spaces: bool) -> bool {
        let size = self.size.max(next.size);
        let (gap, drop) = ((next.left - self.right) / size, (next.baseline - self.baseline) / size);
        let is_small = next.size < 0.9 * self.size;
        let script = match drop {
            _ if is_small && (-0.7..-0.15).contains(&drop) => Script::Raised,
            _ if is_small && (0.06..0.6).contains(&drop) => Script::Lowered,
            // A line may begin with a superscript.
            _ if drop.abs() < if self.size < 0.9 * next.size { 0.6 } else { 0.3 } => Script::Level,
            _ => return false,
        };
        // Where spaces are drawn, a gap with none in it is between the cells of a table.
        let widest = match self.space_end {
            None if has_spaces => 1.5 * WORD_GAP,
            _ => COLUMN_GAP,
        };
        if !(-0.6..widest).contains(&gap) {
            return false;
        }
        if gap > WORD_GAP || (self.space_end.is_some() && gap > 0.05) {
            self.runs.push((" ".into(), Style::default()));
        }
        if script != Script::Level {
            next.runs.iter_mut().for_each(|(_, style)| style.script = script);
        } else if next.size > self.size {
            (self.size, self.baseline) = (next.size, next.baseline);
        }
        self.runs.append(&mut next.runs);
        (self.right, self.space_end) = (self.right.max(next.right), next.space_end);
        true
    }

    pub fn write(&self, to: &mut Inline) {
        self.runs.iter().for_each(|(text, style)| to.push(text, *style));
    }

    pub fn text(&self) -> String {
        let mut inline = Inline::default();
        self.write(&mut inline);
        inline.take().text
    }

    pub fn letters(&self) -> usize {
        self.runs.len()
    }

    pub fn bullet(middle: Point, before: &Self) -> Self {
        let runs = vec![("•".into(), Style::default())];
        Self { runs, left: middle[0] - 1.0, right: middle[0] + 1.0, space_end: None, ..*before }
    }
}

/// A level line.
#[derive(Clone, Copy)]
pub struct Rule {
    pub y: f64,
    pub left: f64,
    pub right: f64,
}

/// Of rules that are sorted from the top down.
pub fn between(rules: &[Rule], top: f64, bottom: f64) -> impl Iterator<Item = &Rule> {
    let below = rules[rules.partition_point(|rule| rule.y < top)..].iter();
    below.take_while(move |rule| rule.y < bottom).take(MOST_NEAR_STROKES)
}

/// The "m" of a unit that is in a font all of its own may well be drawn as µ.
pub fn doubt_borrowed_letters(glyphs: &mut [Glyph]) {
    let letters: Vec<_> = (0..glyphs.len()).filter(|at| !glyphs[*at].is_space()).collect();
    for three in letters.windows(3) {
        let [number, prefix, unit] = [0, 1, 2].map(|at| &glyphs[three[at]]);
        if prefix.text == "m"
            && number.text.ends_with(|c: char| c.is_ascii_digit())
            && unit.text.starts_with(['l', 'L', 'g', 'M'])
            && prefix.font != number.font
            && prefix.font != unit.font
        {
            glyphs[three[1]].text = '\u{fffd}'.into();
        }
    }
}

pub fn pieces(glyphs: &[Glyph], rules: &[Rule], has_spaces: bool) -> Vec<Piece> {
    let mut pieces: Vec<Piece> = Vec::new();
    let mut seen = HashSet::new();
    for glyph in glyphs {
        let ([left, baseline], size) = (glyph.start, glyph.size);
        if glyph.is_space() {
            let is_before = |own: &&mut Piece| (own.baseline - baseline).abs() < size;
            pieces
                .last_mut()
                .filter(is_before)
                .into_iter()
                .for_each(|own| own.space_end = Some(glyph.end[0]));
            continue;
        }
        // Bold may be feigned by drawing a glyph twice, which must not make 55 of 5.
        let points = size.ceil();
        let [x, y] = [left, baseline].map(|own| (own / points * 25.0) as i64);
        let shape = (glyph.text.as_str(), points as i64);
        let near = [-1, 0, 1]
            .into_iter()
            .flat_map(|dx| [-1, 0, 1].map(|dy| (x.saturating_add(dx), y.saturating_add(dy))));
        let is_wide = glyph.end[0] - left > 0.15 * size;
        if is_wide && near.into_iter().any(|place| seen.contains(&(place, shape))) {
            continue;
        }
        seen.insert(((x, y), shape));
        let middle = (left + glyph.end[0]) / 2.0;
        let mut through = between(rules, baseline - 0.45 * size, baseline - 0.15 * size);
        let is_struck = through.any(|rule| rule.left < middle && middle < rule.right);
        let mut piece = Piece::new(glyph, is_struck, pieces.len());
        if !pieces.last_mut().is_some_and(|last| last.absorb(&mut piece, has_spaces)) {
            pieces.push(piece);
        }
    }
    pieces
}
