//! A towel, as a grid of points. Rows run along its length, from the edge nearest the arms.

use glamx::{DPose3, DVec2, DVec3};

/// Across and along, in metres.
pub const SIZE: DVec2 = DVec2::new(0.44, 0.71);
pub const THICKNESS: f64 = 0.007;
pub const ROWS: usize = 13;
pub const COLUMNS: usize = 19;
/// The two strips along each edge are this narrow, so that fingers can take up a hem.
pub const HEM: f64 = 0.02;

/// Its right end, towards -y, is the first column.
#[derive(Debug, Clone, PartialEq)]
pub struct Cloth {
    /// Row by row, in the base frame, half way through its thickness.
    pub points: Vec<DVec3>,
}

impl Cloth {
    /// Its middle is at the pose's origin.
    pub fn flat(pose: &DPose3) -> Self {
        let point = |index: usize| {
            let at = DVec2::new(
                line(index / COLUMNS, ROWS, SIZE.x),
                line(index % COLUMNS, COLUMNS, SIZE.y),
            );
            pose.transform_point((at - SIZE / 2.0).extend(THICKNESS / 2.0))
        };
        Self { points: (0..ROWS * COLUMNS).map(point).collect() }
    }

    pub fn at(&self, row: usize, column: usize) -> DVec3 {
        self.points[row * COLUMNS + column]
    }

    /// Anticlockwise from above, with the diagonals alternating so that it folds alike either way.
    pub fn triangles() -> impl Iterator<Item = [usize; 3]> {
        let cells = (0..ROWS - 1).flat_map(|row| (0..COLUMNS - 1).map(move |column| (row, column)));
        cells.flat_map(|(row, column)| {
            let a = row * COLUMNS + column;
            let [b, c, d] = [a + COLUMNS, a + COLUMNS + 1, a + 1];
            if (row + column) % 2 == 1 { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] }
        })
    }

    /// Warp and weft.
    pub fn threads() -> impl Iterator<Item = [usize; 2]> {
        let across = (0..(ROWS - 1) * COLUMNS).map(|at| [at, at + COLUMNS]);
        let along = (0..ROWS * COLUMNS).filter(|at| at % COLUMNS + 1 < COLUMNS);
        across.chain(along.map(|at| [at, at + 1]))
    }

    /// The share of the whole area that is nearest to this point.
    pub fn share_of(index: usize) -> f64 {
        let width = |at: usize, count: usize, length: f64| {
            (line((at + 1).min(count - 1), count, length)
                - line(at.saturating_sub(1), count, length))
                / (2.0 * length)
        };
        width(index / COLUMNS, ROWS, SIZE.x) * width(index % COLUMNS, COLUMNS, SIZE.y)
    }

    /// The columns of its right end and its left.
    pub fn ends() -> [usize; 2] {
        [0, COLUMNS - 1]
    }

    pub fn top(&self) -> f64 {
        self.points.iter().map(|own| own.z).fold(0.0, f64::max) + THICKNESS / 2.0
    }
}

/// How far from the first of `count` lines another is.
fn line(index: usize, count: usize, length: f64) -> f64 {
    match (index, count - 1 - index) {
        (..=2, _) => index as f64 * HEM,
        (_, from_last @ ..=2) => length - from_last as f64 * HEM,
        _ => 2.0 * HEM + (length - 4.0 * HEM) * (index - 2) as f64 / (count - 5) as f64,
    }
}
