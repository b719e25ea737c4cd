//! Ink on a grid, from 0 to 1, top row first.

use std::ops::Range;

#[derive(Debug, Clone)]
pub(super) struct Sheet {
    pub width: usize,
    pub height: usize,
    pub cells: Vec<f32>,
}

/// The share of the strongest ink from which a cell counts as inked.
const INKED: f32 = 0.4;

impl Sheet {
    pub fn from_fn(width: usize, height: usize, ink: impl Fn(usize, usize) -> f32) -> Self {
        Self {
            width,
            height,
            cells: (0..width * height).map(|at| ink(at % width, at / width)).collect(),
        }
    }

    pub fn at(&self, x: usize, y: usize) -> f32 {
        self.cells[y * self.width + x]
    }

    /// Ink is what is brighter than this.
    pub fn above(&self, ground: f32) -> Self {
        Self::from_fn(self.width, self.height, |x, y| (self.at(x, y) - ground).max(0.0))
    }

    /// Ink is what is dark, and has bright paper all round it within so many cells.
    pub fn darker_than_paper(&self, reach: usize) -> Self {
        const PAPER: f32 = 0.5;
        let paper = self.spread(reach, f32::max).spread(reach, f32::min);
        let ink = |x, y| {
            if paper.at(x, y) > PAPER {
                (1.0 - self.at(x, y) / paper.at(x, y) - 0.1).max(0.0)
            } else {
                0.0
            }
        };
        Self::from_fn(self.width, self.height, ink)
    }

    /// Each patch of ink that has `gap` clear cells round it, as its columns and rows. Those with
    /// most ink come first.
    pub fn patches(&self, gap: usize) -> Vec<[Range<usize>; 2]> {
        const FAINTEST: f32 = 0.08;
        const MOST_PATCHES: usize = 2;
        let least = (INKED * self.cells.iter().fold(0.0, |most, own| own.max(most))).max(FAINTEST);
        let (mut found, mut waiting) = (Vec::new(), vec![[0..self.width, 0..self.height]]);
        // Each piece is cut along its empty rows and columns, until none can be.
        while let Some([columns, rows]) = waiting.pop() {
            let across =
                runs(columns.clone().filter(|x| rows.clone().any(|y| self.at(*x, y) > least)), gap);
            let down =
                runs(rows.clone().filter(|y| columns.clone().any(|x| self.at(x, *y) > least)), gap);
            if let ([x], [y]) = (&across[..], &down[..]) {
                found.push([x.clone(), y.clone()]);
            } else {
                waiting.extend(
                    across.iter().flat_map(|x| down.iter().map(|y| [x.clone(), y.clone()])),
                );
            }
        }
        found.sort_by_cached_key(|own| {
            std::cmp::Reverse(self.cut(own).cells.iter().sum::<f32>() as u64)
        });
        found.truncate(MOST_PATCHES);
        found
    }

    /// Cut to its ink, if it has any.
    pub fn trimmed(&self) -> Option<Self> {
        self.patches(self.width.max(self.height)).first().map(|own| self.cut(own))
    }

    fn cut(&self, [x, y]: &[Range<usize>; 2]) -> Self {
        Self::from_fn(x.len(), y.len(), |column, row| self.at(x.start + column, y.start + row))
    }

    /// A quarter turn clockwise, so that text which ran upwards runs along.
    pub fn turned(&self) -> Self {
        Self::from_fn(self.height, self.width, |x, y| self.at(y, self.height - 1 - x))
    }

    /// Each new cell is the mean of those that it covers.
    pub fn resized(&self, width: usize, height: usize) -> Self {
        const SAMPLES: usize = 4;
        let source = |at: usize, sample: usize, new: usize, old: usize| {
            (2 * (at * SAMPLES + sample) + 1) * old / (2 * new * SAMPLES)
        };
        Self::from_fn(width, height, |x, y| {
            let samples = (0..SAMPLES * SAMPLES).map(|own| {
                self.at(
                    source(x, own % SAMPLES, width, self.width),
                    source(y, own / SAMPLES, height, self.height),
                )
            });
            samples.sum::<f32>() / (SAMPLES * SAMPLES) as f32
        })
    }

    /// Each cell becomes the greatest, or the least, of the square round it.
    fn spread(&self, reach: usize, choose: fn(f32, f32) -> f32) -> Self {
        let along = |sheet: &Self| {
            let near = |x: usize| x.saturating_sub(reach)..(x + reach + 1).min(sheet.width);
            Self::from_fn(sheet.height, sheet.width, |y, x| {
                near(x).map(|x| sheet.at(x, y)).fold(sheet.at(x, y), choose)
            })
        };
        along(&along(self))
    }
}

/// Of rising numbers, broken wherever more than `gap` are left out.
fn runs(numbers: impl Iterator<Item = usize>, gap: usize) -> Vec<Range<usize>> {
    let mut runs = Vec::<Range<usize>>::new();
    for number in numbers {
        match runs.last_mut() {
            Some(last) if number - last.end <= gap => last.end = number + 1,
            _ => runs.push(number..number + 1),
        }
    }
    runs
}
