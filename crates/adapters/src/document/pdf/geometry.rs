//! PDF's transforms of the plane.

pub type Point = [f64; 2];

/// `a b c d e f`, as the file has them.
#[derive(Debug, Clone, Copy)]
pub struct Matrix(pub [f64; 6]);

impl Matrix {
    pub const IDENTITY: Self = Self([1.0, 0.0, 0.0, 1.0, 0.0, 0.0]);

    pub fn from(numbers: &[f64]) -> Option<Self> {
        numbers.try_into().ok().map(Self)
    }

    pub fn shift(x: f64, y: f64) -> Self {
        Self([1.0, 0.0, 0.0, 1.0, x, y])
    }

    /// First this one, and then `outer`.
    pub fn then(self, outer: Self) -> Self {
        let [a, b, c, d, e, f] = self.0;
        let ([a, b], [c, d], [e, f]) =
            (outer.turn([a, b]), outer.turn([c, d]), outer.place([e, f]));
        Self([a, b, c, d, e, f])
    }

    pub fn turn(self, [x, y]: Point) -> Point {
        let [a, b, c, d, ..] = self.0;
        [a * x + c * y, b * x + d * y]
    }

    pub fn place(self, point: Point) -> Point {
        let [x, y] = self.turn(point);
        [x + self.0[4], y + self.0[5]]
    }

    /// To axes in which text that runs this many quarter turns anticlockwise goes right and down.
    pub fn upright(quarters: usize) -> Self {
        let [cos, sin] = [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]][quarters % 4];
        Self([cos, sin, sin, -cos, 0.0, 0.0])
    }
}
