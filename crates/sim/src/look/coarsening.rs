//! Which rows and columns of a sheet can be left out when it is seen from afar.

use super::geometry::Vertex;

/// Metres by which each stand-in of a mesh may stray. The last suits the bench cameras at 256 pixels.
pub(super) const ERRORS: [f64; 2] = [0.0007, 0.0028];

/// Vertices that lie in rows of equal length, one row after another.
#[derive(Debug, Clone, Copy)]
pub(super) struct Grid {
    pub first: u32,
    pub rows: u32,
    pub columns: u32,
    /// Its triangles have been turned over.
    pub reversed: bool,
}

impl Grid {
    /// Triangles over these of its rows and columns.
    pub fn triangles(self, rows: &[u32], columns: &[u32]) -> impl Iterator<Item = [u32; 3]> {
        let cells = rows.windows(2).flat_map(move |up| columns.windows(2).map(move |on| (up, on)));
        let halves = cells.flat_map(move |(up, on)| {
            let at = |row: usize, column: usize| self.index(up[row], on[column]);
            [[at(0, 0), at(0, 1), at(1, 1)], [at(0, 0), at(1, 1), at(1, 0)]]
        });
        halves.map(move |[a, b, c]| if self.reversed { [a, c, b] } else { [a, b, c] })
    }

    /// The rows and the columns that keep it within `error` of its shape.
    pub fn sparse(self, vertices: &[Vertex], error: f64) -> (Vec<u32>, Vec<u32>) {
        let at = |row, column| &vertices[self.index(row, column) as usize];
        // Columns go round. At least six keep a thin rod's width.
        let round = Limits { stray: 0.72 * error, finest: 0.0 };
        let (columns, used) = round.keep(self.columns, self.rows, |column, row| at(row, column));
        let along = Limits { stray: error - used, finest: 1.5 * error };
        (along.keep(self.rows, self.columns, at).0, columns)
    }

    fn index(self, row: u32, column: u32) -> u32 {
        self.first + row * self.columns + column
    }
}

#[derive(Clone, Copy)]
struct Limits {
    stray: f64,
    /// A stretch shorter than this is too small for its shading to show.
    finest: f64,
}

impl Limits {
    /// Which of `lines` to keep, and how far the others stray. Each has `length` vertices.
    fn keep<'a>(
        self,
        lines: u32,
        length: u32,
        at: impl Fn(u32, u32) -> &'a Vertex,
    ) -> (Vec<u32>, f64) {
        let bridged = |from: u32, to: u32| {
            let mut between = (from + 1..to).flat_map(|line| (0..length).map(move |on| (line, on)));
            between.try_fold(0.0, |worst: f64, (line, on)| {
                Some(worst.max(self.stray(at(from, on), at(line, on), at(to, on))?))
            })
        };
        let (mut kept, mut from, mut worst) = (vec![0], 0, 0.0_f64);
        while from + 1 < lines {
            let reached = (from + 1..lines).map_while(|to| Some((to, bridged(from, to)?))).last();
            let (to, stray) = reached.unwrap_or((from + 1, 0.0));
            kept.push(to);
            (from, worst) = (to, worst.max(stray));
        }
        (kept, worst)
    }

    /// How far `middle` is from the line between the others, unless it would be missed.
    fn stray(self, from: &Vertex, middle: &Vertex, to: &Vertex) -> Option<f64> {
        const COSINE_OF_65_DEGREES: f64 = 0.42;
        const COSINE_OF_95_DEGREES: f64 = -0.09;
        const COSINE_OF_9_DEGREES: f64 = 0.988;
        let chord = to.position - from.position;
        let share =
            (middle.position - from.position).dot(chord) / chord.length_squared().max(1e-18);
        let share = share.clamp(0.0, 1.0);
        let stray = middle.position.distance(from.position + chord * share);
        let [a, own, b] = [from, middle, to].map(|vertex| vertex.normal.normalize_or_zero());
        let is_shaded_alike = match chord.length() {
            // At a pole, where there is no surface.
            length if length < 1e-9 && self.finest == 0.0 => true,
            length if length < self.finest => a.dot(b) > COSINE_OF_95_DEGREES,
            _ => {
                a.dot(b) > COSINE_OF_65_DEGREES
                    && a.lerp(b, share).normalize_or_zero().dot(own) > COSINE_OF_9_DEGREES
            }
        };
        (stray <= self.stray && is_shaded_alike).then_some(stray)
    }
}
