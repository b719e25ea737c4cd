//! A paired test of two evaluations, on the episodes that they share.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Serialize;
use serde_json::Value;

use super::{Key, Results, Settings, Summary, grouped};
use crate::{EpisodeResult, Outcome};

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Comparison {
    #[serde(flatten)]
    pub overall: Paired,
    /// Their p-values have Holm's correction for the number of tasks.
    pub by_task: BTreeMap<String, Paired>,
    /// The episodes of each that the other lacks, which are left out.
    pub unpaired: [usize; 2],
    pub differences: Vec<Difference>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Paired {
    pub pairs: usize,
    pub a: Summary,
    pub b: Summary,
    /// The pairs in which only that one succeeded.
    pub only_a: usize,
    pub only_b: usize,
    /// McNemar's exact test, two-sided.
    pub p_value: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Difference {
    /// Like `interface.chunk`.
    pub setting: String,
    pub a: Value,
    pub b: Value,
}

pub fn compare(a: &Results, b: &Results) -> Result<Comparison, String> {
    if a.settings.salt != b.settings.salt {
        return Err("their `salt` differs, so they have no start in common".into());
    }
    let others: BTreeMap<_, _> = b.episodes.iter().map(|own| (Key::of(own), own)).collect();
    let pairs = a.episodes.iter().filter_map(|own| Some([own, *others.get(&Key::of(own))?]));
    let pairs: Vec<_> = pairs.collect();
    let differences = differences(&a.settings, &b.settings);
    if pairs.is_empty() {
        let names: Vec<_> = differences.iter().map(|own| own.setting.as_str()).take(8).collect();
        return Err(format!(
            "they have no episode in common; these settings differ: {}",
            names.join(", ")
        ));
    }
    let tasks = grouped(pairs.iter().copied(), |own| own[0].task.clone());
    let mut by_task: Vec<_> =
        tasks.into_iter().map(|(name, own)| (name, Paired::of(&own))).collect();
    by_task.sort_by(|one, other| one.1.p_value.total_cmp(&other.1.p_value));
    let (count, mut floor) = (by_task.len(), 0.0_f64);
    for (rank, (_, own)) in by_task.iter_mut().enumerate() {
        floor = floor.max(own.p_value * (count - rank) as f64).min(1.0);
        own.p_value = floor;
    }
    Ok(Comparison {
        overall: Paired::of(&pairs),
        by_task: by_task.into_iter().collect(),
        unpaired: [a, b].map(|own| own.episodes.len().saturating_sub(pairs.len())),
        differences,
    })
}

impl Paired {
    fn of(pairs: &[[&EpisodeResult; 2]]) -> Self {
        let wins = pairs.iter().map(|pair| pair.map(|own| own.outcome == Outcome::Success));
        let [only_a, only_b] = [[true, false], [false, true]]
            .map(|kind| wins.clone().filter(|own| *own == kind).count());
        Self {
            pairs: pairs.len(),
            a: Summary::of(pairs.iter().map(|own| own[0])),
            b: Summary::of(pairs.iter().map(|own| own[1])),
            only_a,
            only_b,
            p_value: mcnemar(only_a, only_b),
        }
    }
}

/// Twice the chance that a fair coin splits the disagreements at least so unevenly.
fn mcnemar(one: usize, other: usize) -> f64 {
    let trials = (one + other) as f64;
    // In logarithms, as 2 to the power of a few thousand is no number.
    let mut term = -trials * std::f64::consts::LN_2;
    let mut tail = term.exp();
    for heads in (1..=one.min(other)).map(|own| own as f64) {
        term += ((trials - heads + 1.0) / heads).ln();
        tail += term.exp();
    }
    (2.0 * tail).min(1.0)
}

pub(super) fn differences(a: &Settings, b: &Settings) -> Vec<Difference> {
    let [a, b] = [a, b].map(|own| {
        let mut value = serde_json::json!(own);
        let by_name = own.tasks.iter().map(|task| (task.name.clone(), serde_json::json!(task)));
        value["tasks"] = Value::Object(by_name.collect());
        value
    });
    let mut found = Vec::new();
    collect("", &a, &b, &mut found);
    found
}

fn collect(path: &str, a: &Value, b: &Value, found: &mut Vec<Difference>) {
    if let (Value::Object(one), Value::Object(other)) = (a, b) {
        for name in one.keys().chain(other.keys()).collect::<BTreeSet<_>>() {
            let path = if path.is_empty() { name.clone() } else { format!("{path}.{name}") };
            collect(&path, &a[name], &b[name], found);
        }
    } else if a != b {
        found.push(Difference { setting: path.into(), a: a.clone(), b: b.clone() });
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "`{}` is {:.80} in one and {:.80} in the other",
            self.setting,
            self.a.to_string(),
            self.b.to_string()
        )
    }
}

#[cfg(test)]
mod tests {
    use super::mcnemar;

    #[test]
    fn the_test_counts_every_outcome_that_is_as_uneven() {
        for (one, other) in [(0, 0), (0, 5), (3, 3), (4, 9), (11, 2)] {
            let trials: u32 = one + other;
            let is_as_uneven = |tosses: &u32| {
                tosses.count_ones().min(trials - tosses.count_ones()) <= one.min(other)
            };
            let share =
                (0..1 << trials).filter(is_as_uneven).count() as f64 / f64::from(1 << trials);
            assert!((mcnemar(one as usize, other as usize) - share).abs() < 1e-12, "{one} {other}");
        }
        assert!((mcnemar(18, 6) - 0.0227).abs() < 1e-4);
        // By the normal approximation, with its correction for continuity.
        assert!((mcnemar(2600, 2400) - 0.0049).abs() < 1e-4);
    }
}
