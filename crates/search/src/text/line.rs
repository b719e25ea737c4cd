//! Reads one line, as the row of glyphs that leaves least of its ink unexplained.

use super::glyphs::{self, CAPITAL};
use super::sheet::Sheet;

const ROWS: usize = 24;
/// Empty columns at each end, since a glyph is wider than its ink.
const MARGIN: usize = 4;
/// The shares of the line's height that a capital may take: all, or less beside tails and strokes.
const CAPITALS: [f32; 6] = [0.97, 0.91, 0.86, 0.81, 0.77, 0.73];
/// For each glyph, so that a smudge is not read as a row of dots.
const PRICE: f32 = 1.5;

/// `blot` is cut to its ink.
pub(super) fn read(blot: &Sheet, characters: &str) -> (String, f64) {
    let small = blot.resized((blot.width * ROWS / blot.height).clamp(1, 2000), ROWS);
    let strongest = small.cells.iter().fold(1e-6, |most, own| own.max(most));
    let ink = |x: usize, y| {
        x.checked_sub(MARGIN)
            .filter(|x| *x < small.width)
            .map_or(0.0, |x| (small.at(x, y) / (0.8 * strongest)).min(1.0))
    };
    let line = Sheet::from_fn(small.width + 2 * MARGIN, ROWS, ink);
    let readings = CAPITALS.iter().map(|share| {
        let capital = share * ROWS as f32;
        let print = |own| (own, glyphs::glyph(own, capital / CAPITAL, (ROWS, capital + 0.5)));
        decode(&line, &characters.chars().filter(|own| *own != ' ').map(print).collect::<Vec<_>>())
    });
    let (text, misfit) =
        readings.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there are sizes to try");
    (
        text,
        f64::from(1.0 - misfit / line.cells.iter().map(|own| own * own).sum::<f32>().max(1e-6))
            .max(0.0),
    )
}

fn decode(line: &Sheet, glyphs: &[(char, Sheet)]) -> (String, f32) {
    // For each column: the least misfit up to it, the column that this came from, and by what glyph.
    let mut best = vec![(f32::INFINITY, 0, None); line.width + 1];
    best[0].0 = 0.0;
    for from in 0..line.width {
        let blank: f32 = (0..ROWS).map(|y| line.at(from, y).powi(2)).sum();
        let mut steps = vec![(1, blank, None)];
        for (character, glyph) in glyphs.iter().filter(|own| from + own.1.width <= line.width) {
            let row = |y: usize| {
                (0..glyph.width)
                    .map(|x| (line.at(from + x, y) - glyph.at(x, y)).powi(2))
                    .sum::<f32>()
            };
            let misfit = (0..ROWS).map(row).sum::<f32>() + PRICE;
            // Rounding its width may have made it a column too wide.
            steps.extend(
                [glyph.width, glyph.width.max(2) - 1].map(|own| (own, misfit, Some(*character))),
            );
        }
        for (width, misfit, character) in steps {
            if best[from].0 + misfit < best[from + width].0 {
                best[from + width] = (best[from].0 + misfit, from, character);
            }
        }
    }
    let (mut text, mut at) = (Vec::new(), line.width);
    while at > 0 {
        text.extend(best[at].2);
        at = best[at].1;
    }
    (text.iter().rev().collect(), best[line.width].0)
}
