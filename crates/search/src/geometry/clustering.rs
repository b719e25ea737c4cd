//! Points that belong together.

use glamx::Vec3;
use rustc_hash::FxHashMap;

use super::Point;

const FEWEST_POINTS: usize = 4;

pub(crate) type Cell = [i32; 3];

pub(crate) fn cell_of(point: Vec3, size: Vec3) -> Cell {
    (point / size).floor().to_array().map(|own| own as i32)
}

/// Groups with about `gap` between them, as seen from above or, if `in_height`, in height too.
/// The largest comes first.
pub(crate) fn split(points: &[Point], gap: f32, in_height: bool) -> Vec<Vec<Point>> {
    connected(points, Vec3::new(gap, gap, if in_height { gap } else { f32::INFINITY }) / 1.5)
}

/// Flat, level patches, the largest first.
pub(crate) fn levels(points: &[Point], gap: f32) -> Vec<Vec<Point>> {
    const STEP: f32 = 0.0007;
    let level: Vec<_> = points.iter().filter(|own| own.is_level).copied().collect();
    connected(&level, Vec3::new(gap / 1.5, gap / 1.5, STEP))
}

/// By cells of this size that touch.
fn connected(points: &[Point], cell: Vec3) -> Vec<Vec<Point>> {
    const UNSEEN: usize = usize::MAX;
    let cells: Vec<_> = points.iter().map(|own| cell_of(own.at, cell)).collect();
    let mut groups: FxHashMap<Cell, usize> = cells.iter().map(|own| (*own, UNSEEN)).collect();
    let steps: Vec<_> = (0..27)
        .map(|at| [at % 3 - 1, at / 3 % 3 - 1, at / 9 - 1])
        .filter(|own| own[2] == 0 || cell.z.is_finite())
        .collect();
    let mut found = Vec::<Vec<Point>>::new();
    for (point, first) in points.iter().zip(&cells) {
        let mut waiting = vec![*first; usize::from(groups[first] == UNSEEN)];
        let number = found.len();
        found.resize(number + waiting.len(), Vec::new());
        while let Some(here) = waiting.pop() {
            if let Some(group) = groups.get_mut(&here).filter(|own| **own == UNSEEN) {
                *group = number;
                waiting
                    .extend(steps.iter().map(|own| [0, 1, 2].map(|axis| here[axis] + own[axis])));
            }
        }
        found[groups[first]].push(*point);
    }
    found.retain(|own| own.len() >= FEWEST_POINTS);
    found.sort_by_key(|own| std::cmp::Reverse(own.len()));
    found
}
