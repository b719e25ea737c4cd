//! Finds the box on a sheet whose ink is most like a print.

use super::sheet::Sheet;

/// A box and a print are compared as about so many cells.
const CELLS: f32 = 400.0;
/// The shares of a box's size by which its edges are nudged, coarse to fine.
const NUDGES: [f32; 3] = [0.08, 0.03, 0.012];
const MOST_ROUNDS: usize = 3;

/// Left, right, top and bottom.
type Edges = [f32; 4];

/// Sums of a sheet from its top left corner, which give any box's sum at once.
struct Sums(Sheet);

pub(super) struct Matcher {
    ink: Sums,
    energy: Sums,
    starts: Vec<Edges>,
}

impl Sums {
    fn of(sheet: &Sheet, value: fn(f32) -> f32) -> Self {
        let mut sums = Sheet::from_fn(sheet.width + 1, sheet.height + 1, |_, _| 0.0);
        for y in 0..sheet.height {
            let mut row = 0.0;
            for x in 0..sheet.width {
                row += value(sheet.at(x, y));
                sums.cells[(y + 1) * sums.width + x + 1] = sums.at(x + 1, y) + row;
            }
        }
        Self(sums)
    }

    fn within(&self, [left, right, top, bottom]: Edges) -> f32 {
        let corner = |x: f32, y: f32| {
            let (x, y) = (
                x.clamp(0.0, self.0.width as f32 - 1.01),
                y.clamp(0.0, self.0.height as f32 - 1.01),
            );
            let row = |y: usize| {
                self.0.at(x as usize, y) * (1.0 - x.fract())
                    + self.0.at(x as usize + 1, y) * x.fract()
            };
            row(y as usize) * (1.0 - y.fract()) + row(y as usize + 1) * y.fract()
        };
        corner(right, bottom) - corner(left, bottom) - corner(right, top) + corner(left, top)
    }

    /// A box as a grid, less its mean, and of unit length.
    fn pattern(&self, [left, right, top, bottom]: Edges, [columns, rows]: [usize; 2]) -> Vec<f32> {
        let (across, down) = ((right - left) / columns as f32, (bottom - top) / rows as f32);
        let cell = |at: usize| {
            let (x, y) =
                (left + (at % columns) as f32 * across, top + (at / columns) as f32 * down);
            // Cells overlap, as what is seen is blurred and a little bent.
            self.within([x - across / 4.0, x + 1.25 * across, y - down / 4.0, y + 1.25 * down])
        };
        let cells: Vec<_> = (0..columns * rows).map(cell).collect();
        let mean = cells.iter().sum::<f32>() / cells.len() as f32;
        let length = cells.iter().map(|own| (own - mean).powi(2)).sum::<f32>().sqrt().max(1e-6);
        cells.iter().map(|own| (own - mean) / length).collect()
    }
}

impl Matcher {
    /// It starts from the patches of ink that each of these gaps sets apart.
    pub fn new(sheet: &Sheet, gaps: &[usize]) -> Self {
        let patches = gaps.iter().flat_map(|own| sheet.patches(*own));
        let mut starts: Vec<_> = patches.map(|[x, y]| [x.start, x.end, y.start, y.end]).collect();
        starts.sort_unstable();
        starts.dedup();
        Self {
            ink: Sums::of(sheet, |own| own),
            energy: Sums::of(sheet, |own| own * own),
            starts: starts.iter().map(|own| own.map(|edge| edge as f32)).collect(),
        }
    }

    /// Their correlation, less for other proportions, and less for ink that the box leaves out.
    pub fn likeness(&self, print: &Sheet) -> f32 {
        let aspect = print.width as f32 / print.height as f32;
        let grid = [CELLS * aspect, CELLS / aspect].map(|own| own.sqrt().max(1.0) as usize);
        let meant = Sums::of(print, |own| own)
            .pattern([0.0, print.width as f32, 0.0, print.height as f32], grid);
        let all = self.energy.within([0.0, f32::MAX, 0.0, f32::MAX]).max(1e-6);
        let stretch =
            |edges: &Edges| ((edges[1] - edges[0]) / (edges[3] - edges[2]) / aspect).ln().abs();
        let score = |edges: Edges| {
            let correlation: f32 =
                self.ink.pattern(edges, grid).iter().zip(&meant).map(|(a, b)| a * b).sum();
            correlation * (self.energy.within(edges) / all).max(0.0).powf(0.4)
                - 0.5 * stretch(&edges)
        };
        self.starts
            .iter()
            .filter(|own| stretch(own) < 0.6)
            .map(|own| climb(*own, score))
            .fold(0.0, f32::max)
    }
}

fn climb(mut edges: Edges, score: impl Fn(Edges) -> f32) -> f32 {
    let mut best = score(edges);
    for nudge in NUDGES {
        for _ in 0..MOST_ROUNDS {
            let before = best;
            for (edge, sign) in (0..4).flat_map(|edge| [(edge, -1.0), (edge, 1.0)]) {
                let mut moved = edges;
                moved[edge] += sign * nudge * (edges[edge | 1] - edges[edge & 2]);
                let own = score(moved);
                if own > best {
                    (best, edges) = (own, moved);
                }
            }
            if best == before {
                break;
            }
        }
    }
    best
}
