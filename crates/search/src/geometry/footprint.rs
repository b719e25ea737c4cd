//! Points as cells of a grid seen from above: the holes in them, and their body without handles.

use glamx::DVec2;

use super::Point;

const CELL: f64 = 0.001;
const STEPS: [DVec2; 4] = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];

/// A cell goes by two whole numbers.
struct Grid {
    corner: DVec2,
    cell: f64,
    size: DVec2,
    filled: Vec<bool>,
}

/// The centre and the radius of the largest circle inside its outer edge. Handles lie beyond it.
pub(crate) fn core(points: &[Point], grain: f64) -> (DVec2, f64) {
    let grid = Grid::of(points, grain);
    let outside = grid.flood(DVec2::ZERO);
    let mut is_outside = vec![false; grid.filled.len()];
    outside.iter().for_each(|own| is_outside[grid.index(*own)] = true);
    let is_inside = |own: DVec2| grid.has(own) && !is_outside[grid.index(own)];
    let shore: Vec<_> =
        outside.iter().filter(|own| STEPS.iter().any(|step| is_inside(**own + *step))).collect();
    let depth = |own: DVec2| {
        shore.iter().map(|edge| edge.distance_squared(own)).fold(f64::INFINITY, f64::min)
    };
    let cells =
        grid.cells().filter(|own| own.x % 2.0 == 0.0 && own.y % 2.0 == 0.0 && is_inside(*own));
    let depths: Vec<_> = cells.map(|own| (own, depth(own).sqrt())).collect();
    let most = depths.iter().map(|own| own.1).fold(0.0, f64::max);
    // An oblong has a ridge of such places.
    let deepest: Vec<_> = depths.iter().filter(|own| own.1 > most - 1.0).map(|own| own.0).collect();
    (grid.middle(&deepest), (most * grid.cell - grain / 2.0).max(0.0))
}

/// The centre and the area of each gap that it closes in. `grain` is how far apart its points are,
/// and a gap may come out smaller by that much all round.
pub(crate) fn holes(points: &[Point], grain: f64) -> Vec<(DVec2, f64)> {
    let mut grid = Grid::of(points, grain);
    let mut found = Vec::new();
    for cell in grid.cells().collect::<Vec<_>>() {
        if !grid.filled[grid.index(cell)] {
            let gap = grid.flood(cell);
            for own in &gap {
                let at = grid.index(*own);
                grid.filled[at] = true;
            }
            found.push((grid.middle(&gap), gap.len() as f64 * grid.cell * grid.cell));
        }
    }
    // The first is all that is outside.
    found.split_off(1)
}

impl Grid {
    /// Each point fills a square of the grain's side. Its border is empty.
    fn of(points: &[Point], grain: f64) -> Self {
        const MOST_CELLS: f64 = 200.0;
        let flat = || points.iter().map(|own| own.at.truncate().as_dvec2());
        let (low, high) = (
            flat().fold(DVec2::INFINITY, DVec2::min),
            flat().fold(DVec2::NEG_INFINITY, DVec2::max),
        );
        let cell = CELL.max(((high - low).max_element() + grain) / MOST_CELLS);
        let (half, corner) = (grain / 2.0, low - grain / 2.0 - 2.0 * cell);
        let size = ((high + half - corner) / cell).floor() + 3.0;
        let mut grid =
            Self { corner, cell, size, filled: vec![false; size.element_product() as usize] };
        for point in flat() {
            let [from, to] =
                [point - half, point + half].map(|own| ((own - corner) / cell).floor());
            for y in (from.y as i32..=to.y as i32).map(f64::from) {
                let [first, last] = [from.x, to.x].map(|x| grid.index(DVec2::new(x, y)));
                grid.filled[first..=last].fill(true);
            }
        }
        grid
    }

    fn cells(&self) -> impl Iterator<Item = DVec2> {
        (0..self.size.y as i32)
            .flat_map(|y| (0..self.size.x as i32).map(move |x| DVec2::new(x.into(), y.into())))
    }

    fn has(&self, cell: DVec2) -> bool {
        cell.cmpge(DVec2::ZERO).all() && cell.cmplt(self.size).all()
    }

    fn index(&self, cell: DVec2) -> usize {
        (cell.y * self.size.x + cell.x) as usize
    }

    fn middle(&self, cells: &[DVec2]) -> DVec2 {
        let sum: DVec2 = cells.iter().sum();
        self.corner + (sum / cells.len().max(1) as f64 + 0.5) * self.cell
    }

    /// The empty cells that can be reached from one.
    fn flood(&self, first: DVec2) -> Vec<DVec2> {
        let (mut seen, mut found, mut waiting) =
            (vec![false; self.filled.len()], Vec::new(), vec![first]);
        while let Some(cell) = waiting.pop() {
            if self.has(cell)
                && !self.filled[self.index(cell)]
                && !std::mem::replace(&mut seen[self.index(cell)], true)
            {
                found.push(cell);
                waiting.extend(STEPS.map(|own| cell + own));
            }
        }
        found
    }
}
