//! Capitals written on a board, as spots of ink that can be rubbed off one by one.

use glamx::DVec2;

pub const MOST_LETTERS: usize = 9;
/// In metres.
pub const SPOT_RADIUS: f64 = 0.0019;
const PITCH: f64 = 0.032;
/// One step across a letter, and one up it.
const GRID: DVec2 = DVec2::new(0.005, 0.007);

/// The pen's strokes from A to Z. Each point is two digits: 0 to 4 across, and 0 to 6 up.
const STROKES: [&str; 26] = [
    "00 26 40|12 32",
    "00 06 36 45 44 33 03|33 42 41 30 00",
    "45 36 16 05 01 10 30 41",
    "00 06 26 44 42 20 00",
    "46 06 00 40|03 33",
    "46 06 00|03 33",
    "45 36 16 05 01 10 30 41 43 23",
    "00 06|40 46|03 43",
    "16 36|26 20|10 30",
    "46 41 30 10 01",
    "00 06|46 02|13 40",
    "06 00 40",
    "00 06 22 46 40",
    "00 06 40 46",
    "10 01 05 16 36 45 41 30 10",
    "00 06 36 45 44 33 03",
    "10 01 05 16 36 45 41 30 10|22 40",
    "00 06 36 45 44 33 03|23 40",
    "45 36 16 05 04 13 33 42 41 30 10 01",
    "06 46|26 20",
    "06 01 10 30 41 46",
    "06 20 46",
    "06 10 24 30 46",
    "00 46|06 40",
    "06 23 46|23 20",
    "06 46 00 40",
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spot {
    /// Counted from 0.
    pub letter: usize,
    /// In the board's frame.
    pub at: DVec2,
    /// From 1 when it is fresh to 0.
    pub left: f64,
}

pub fn can_be_written(word: &str) -> bool {
    (1..=MOST_LETTERS).contains(&word.len()) && word.bytes().all(|own| own.is_ascii_uppercase())
}

/// It reads from the board's -x side. What cannot be written leaves it clean.
pub fn written(word: &str) -> Vec<Spot> {
    let mut spots = Vec::new();
    for (letter, capital) in word.bytes().enumerate().filter(|_| can_be_written(word)) {
        let middle = (letter as f64 - (word.len() - 1) as f64 / 2.0) * PITCH;
        let place = |point: &str| {
            let [across, up] = [0, 1].map(|at| f64::from(point.as_bytes()[at] - b'0'));
            DVec2::new((up - 3.0) * GRID.y, -middle - (across - 2.0) * GRID.x)
        };
        for stroke in STROKES[usize::from(capital - b'A')].split('|') {
            let points: Vec<_> = stroke.split(' ').map(place).collect();
            let along = points.windows(2).flat_map(|ends| {
                let count = (ends[0].distance(ends[1]) / SPOT_RADIUS).ceil();
                (1..=count as u32).map(move |step| ends[0].lerp(ends[1], f64::from(step) / count))
            });
            spots.extend(along.chain([points[0]]).map(|at| Spot { letter, at, left: 1.0 }));
        }
    }
    spots
}

/// The share of one letter's ink that is still there.
pub fn left_of(spots: &[Spot], letter: usize) -> f64 {
    let own = spots.iter().filter(|spot| spot.letter == letter);
    own.clone().map(|spot| spot.left).sum::<f64>() / own.count().max(1) as f64
}
