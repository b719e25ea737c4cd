//! The figures by which learners normalise, in memory that does not grow with the data.

/// The mean and deviation are exact. A quantile is right to within half a bin.
pub(super) struct Spread {
    /// What the first and the last bin stand for.
    range: [f64; 2],
    bins: Vec<u64>,
    extremes: [f64; 2],
    count: f64,
    mean: f64,
    squared_deviations: f64,
}

pub(super) const NAMES: [&str; 9] =
    ["min", "max", "mean", "std", "q01", "q10", "q50", "q90", "q99"];
/// The range of nothing, which any value widens.
pub(super) const EMPTY: [f64; 2] = [f64::INFINITY, f64::NEG_INFINITY];

pub(super) fn widen([low, high]: [f64; 2], value: f64) -> [f64; 2] {
    [low.min(value), high.max(value)]
}

/// Figures in the order of [`NAMES`], widened to those of a bell curve with this deviation if their
/// own is less.
pub(super) fn no_narrower(mut figures: [f64; 9], least: f64) -> [f64; 9] {
    const DEVIATIONS: [(usize, f64); 6] =
        [(0, -3.0), (1, 3.0), (4, -2.3), (5, -1.3), (7, 1.3), (8, 2.3)];
    let [_, _, mean, deviation, ..] = figures;
    if deviation < least {
        figures[3] = least;
        for (at, deviations) in DEVIATIONS {
            let wider = if deviations < 0.0 { f64::min } else { f64::max };
            figures[at] = wider(figures[at], mean + deviations * least);
        }
    }
    figures
}

impl Spread {
    /// For values within `range`.
    pub fn new(range: [f64; 2], bins: usize) -> Self {
        Self {
            range,
            bins: vec![0; bins],
            extremes: EMPTY,
            count: 0.0,
            mean: 0.0,
            squared_deviations: 0.0,
        }
    }

    /// Welford's update, which stays right for a value that hardly varies.
    pub fn add(&mut self, value: f64, times: u64) {
        if times == 0 {
            return;
        }
        let bin = ((value - self.range[0]) / self.bin_width()).round() as usize;
        let last = self.bins.len() - 1;
        self.bins[bin.min(last)] += times;
        self.extremes = widen(self.extremes, value);
        let (weight, deviation) = (times as f64, value - self.mean);
        self.count += weight;
        self.mean += deviation * (weight / self.count);
        self.squared_deviations += weight * deviation * (value - self.mean);
    }

    /// In the order of [`NAMES`].
    pub fn figures(&self) -> [f64; 9] {
        let [q01, q10, q50, q90, q99] =
            [0.01, 0.1, 0.5, 0.9, 0.99].map(|share| self.quantile(share));
        let deviation = (self.squared_deviations / self.count).sqrt();
        [self.extremes[0], self.extremes[1], self.mean, deviation, q01, q10, q50, q90, q99]
    }

    fn quantile(&self, share: f64) -> f64 {
        let mut passed = 0;
        let bin = self.bins.iter().position(|count| {
            passed += count;
            passed as f64 >= share * self.count
        });
        let value = self.range[0] + bin.unwrap_or_default() as f64 * self.bin_width();
        value.max(self.extremes[0]).min(self.extremes[1])
    }

    fn bin_width(&self) -> f64 {
        (self.range[1] - self.range[0]) / (self.bins.len() - 1) as f64
    }
}
