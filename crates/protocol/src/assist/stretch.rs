//! Which parts of the text are rewritten, and how a rewrite is put in its place.

use std::ops::{Range, RangeInclusive};

use crate::text::{self, Passage, Purpose, Token, quote};
use crate::{Diagnostic, SOFT_BREAK};

/// More of them would be a rewrite of the protocol, and not of some lines.
const MOST_STRETCHES: usize = 60;
const MOST_BYTES: usize = 2000;

/// A line, or the lines over which its sentences are wrapped.
pub(super) struct Stretch {
    pub line: usize,
    /// The byte at which its words begin, after any number or bullet.
    pub start: usize,
    pub text: String,
    pub is_material: bool,
    /// A rewrite adds no break and takes none away, so these are the same with it.
    pieces: RangeInclusive<usize>,
}

/// What lies between two line ends or soft breaks.
struct Piece {
    line: usize,
    column: usize,
    bytes: Range<usize>,
}

pub(super) struct Page<'a> {
    text: &'a str,
    pieces: Vec<Piece>,
    passages: Vec<Passage>,
}

impl<'a> Page<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut pieces = Vec::new();
        for (whole, line) in crate::lines(text).zip(1..) {
            let mut column = 1;
            for piece in whole.split(SOFT_BREAK) {
                let start = piece.as_ptr().addr() - text.as_ptr().addr();
                pieces.push(Piece { line, column, bytes: start..start + piece.len() });
                column += piece.chars().count() + 1;
            }
        }
        Self { text, pieces, passages: text::passages(text) }
    }

    /// Those that the diagnostics point into, which come in the order of the text.
    pub fn stretches<'d>(&self, diagnostics: impl Iterator<Item = &'d Diagnostic>) -> Vec<Stretch> {
        let mut runs_on = vec![false; self.pieces.len()];
        for pair in self.passages.iter().flat_map(|own| own.tokens.windows(2)) {
            let (here, next) = (self.piece_of(&pair[0]), self.piece_of(&pair[1]));
            // A table's row may borrow words from the row above it.
            if next == here + 1 && !self.is_row(next) {
                runs_on[here] = true;
            }
        }
        let around = |diagnostic: &Diagnostic| {
            let at = self.piece_at(diagnostic.line, diagnostic.column);
            let first = (0..at).rev().take_while(|own| runs_on[*own]).last().unwrap_or(at);
            first..=(at..runs_on.len()).find(|own| !runs_on[*own]).unwrap_or(at)
        };
        let mut ranges: Vec<_> = diagnostics.map(around).collect();
        ranges.dedup();
        ranges.into_iter().filter_map(|own| self.stretch(own)).take(MOST_STRETCHES).collect()
    }

    fn stretch(&self, pieces: RangeInclusive<usize>) -> Option<Stretch> {
        let (first, last) = (&self.pieces[*pieces.start()], &self.pieces[*pieces.end()]);
        let whole = &self.text[first.bytes.start..last.bytes.end];
        // A comment stands for a part of the file that the model cannot see either.
        if whole.len() > MOST_BYTES || whole.contains("<!--") {
            return None;
        }
        let tokens = self.passages_in(&pieces).flat_map(|own| &own.tokens);
        let on_first = tokens.filter(|token| self.piece_of(token) == *pieces.start());
        let column = on_first.map(|token| token.span.column).min()?;
        let marker = if self.is_row(*pieces.start()) { 0 } else { column - first.column };
        let skipped = whole.char_indices().nth(marker)?.0;
        let is_material = self.passages_in(&pieces).any(|own| own.purpose == Purpose::Material);
        Some(Stretch {
            line: first.line,
            start: first.bytes.start + skipped,
            text: whole[skipped..].split_whitespace().collect::<Vec<_>>().join(" "),
            is_material,
            pieces,
        })
    }

    /// The text with each stretch in other words. They come in order.
    pub fn with<'r>(&self, rewrites: impl Iterator<Item = (&'r Stretch, &'r str)>) -> String {
        let (mut text, mut copied) = (String::new(), 0);
        for (stretch, now) in rewrites {
            text += &self.text[copied..stretch.start];
            text += now;
            for pair in self.pieces[stretch.pieces.clone()].windows(2) {
                text += &self.text[pair[0].bytes.end..pair[1].bytes.start];
                // Or a lone carriage return and a line feed would become one line end.
                if text.ends_with('\r') {
                    text.push(' ');
                }
            }
            copied = self.pieces[*stretch.pieces.end()].bytes.end;
        }
        text + &self.text[copied..]
    }

    pub fn within<'d>(
        &self,
        stretch: &Stretch,
        diagnostics: &'d [Diagnostic],
    ) -> impl Iterator<Item = &'d Diagnostic> {
        diagnostics
            .iter()
            .filter(|own| stretch.pieces.contains(&self.piece_at(own.line, own.column)))
    }

    /// The words of the stretch that the reader does not act on.
    pub fn unheeded(&self, stretch: &Stretch) -> String {
        let idle = self.passages_in(&stretch.pieces).filter(|own| match own.purpose {
            Purpose::Step => false,
            Purpose::Material | Purpose::Ingredient => !stretch.is_material,
            Purpose::Title | Purpose::Heading | Purpose::Note => true,
        });
        idle.map(|own| quote(&own.tokens) + ". ").collect()
    }

    pub fn has_step(&self, stretch: &Stretch) -> bool {
        self.passages_in(&stretch.pieces).any(|own| own.purpose == Purpose::Step)
    }

    fn passages_in(&self, pieces: &RangeInclusive<usize>) -> impl Iterator<Item = &Passage> {
        self.passages.iter().filter(|own| {
            let ends = own.tokens.first().into_iter().chain(own.tokens.last());
            ends.map(|token| self.piece_of(token)).any(|at| pieces.contains(&at))
        })
    }

    fn is_row(&self, piece: usize) -> bool {
        self.text[self.pieces[piece].bytes.clone()].contains('|')
    }

    fn piece_of(&self, token: &Token) -> usize {
        self.piece_at(token.span.line, token.span.column)
    }

    fn piece_at(&self, line: usize, column: usize) -> usize {
        let place = (line, column.max(1));
        self.pieces.partition_point(|own| (own.line, own.column) <= place).saturating_sub(1)
    }
}
