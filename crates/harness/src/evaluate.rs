//! Scores a policy on a run of episodes.

use labwright_world::{Split, Start};
use serde::Serialize;

use crate::progress::{Observer, Stage, in_parallel};
use crate::{Engine, Episode, EpisodeResult, Outcome, Policy, Task, engine};

/// Which episodes to play.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Episodes {
    pub split: Split,
    pub first: u64,
    pub count: usize,
    /// Any text but the empty one gives a private set.
    pub salt: String,
}

impl Episodes {
    pub(crate) fn start(&self, offset: usize) -> Start {
        let index = self.first.wrapping_add(offset as u64);
        Start { split: self.split, index, salt: self.salt.clone() }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Results {
    pub summary: Summary,
    pub settings: Settings,
    pub episodes: Vec<EpisodeResult>,
}

/// Every episode counts, however it ended.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Summary {
    pub episodes: usize,
    pub successes: usize,
    pub success_rate: f64,
    /// Wilson's, at 95%.
    pub interval: [f64; 2],
    /// The share of all the episodes' steps that were passed.
    pub step_success_rate: f64,
    /// None unless a wait for the person was reached.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub person: Option<crate::Manners>,
}

/// All that a rerun needs.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Settings {
    pub task: String,
    pub task_hash: String,
    pub engine: Engine,
    pub policy: Policy,
    #[serde(flatten)]
    pub episodes: Episodes,
    pub max_actions: usize,
}

/// Plays the episodes on rayon's current pool. The results are the same at any thread count.
pub fn evaluate(task: &Task, policy: Policy, episodes: &Episodes, observer: Observer) -> Results {
    let played = in_parallel(Stage::Episodes, episodes.count, observer, |offset| {
        Episode::play(task, &episodes.start(offset), |episode| policy.drive(task, episode)).result
    });
    let settings = Settings {
        task: task.name.clone(),
        task_hash: task.hash(),
        engine: engine(),
        policy,
        episodes: episodes.clone(),
        max_actions: task.max_actions,
    };
    Results { summary: Summary::of(&played), settings, episodes: played }
}

impl Summary {
    pub fn of(episodes: &[EpisodeResult]) -> Self {
        let share = |part: usize, whole: usize| part as f64 / whole.max(1) as f64;
        let successes = episodes.iter().filter(|own| own.outcome == Outcome::Success).count();
        Self {
            episodes: episodes.len(),
            successes,
            success_rate: share(successes, episodes.len()),
            interval: wilson(successes, episodes.len()),
            step_success_rate: share(
                episodes.iter().map(|episode| episode.steps_passed).sum(),
                episodes.iter().map(|episode| episode.steps_total).sum(),
            ),
            person: crate::Manners::of(
                episodes.iter().flat_map(|own| &own.verdict).flat_map(|own| &own.attendances),
            ),
        }
    }
}

fn wilson(successes: usize, trials: usize) -> [f64; 2] {
    const Z: f64 = 1.959_963_984_540_054;
    let (k, n) = (successes as f64, trials as f64);
    let spread = Z * (k * (n - k) / n + Z * Z / 4.0).sqrt();
    let bound = |spread: f64| (k + Z * Z / 2.0 + spread) / (n + Z * Z);
    // At the ends the bounds are exact, which rounding would spoil.
    [
        if successes == 0 { 0.0 } else { bound(-spread) },
        if successes == trials { 1.0 } else { bound(spread) },
    ]
}

#[cfg(test)]
mod tests {
    use super::wilson;

    /// Each bound is the rate at which the observed count lies 1.96 standard deviations away.
    #[test]
    fn the_interval_inverts_the_score_test() {
        for (successes, trials) in [(1, 29), (15, 148), (81, 263), (9, 10)] {
            let (k, n) = (successes as f64, trials as f64);
            for (rate, sign) in wilson(successes, trials).into_iter().zip([1.0, -1.0]) {
                let deviations = (k - n * rate) / (n * rate * (1.0 - rate)).sqrt();
                assert!((deviations - sign * 1.96).abs() < 1e-4, "{k} of {n}: {deviations}");
            }
        }
    }

    #[test]
    fn the_interval_reaches_its_ends_exactly() {
        assert_eq!(wilson(0, 0), [0.0, 1.0]);
        assert_eq!((wilson(0, 30)[0], wilson(30, 30)[1]), (0.0, 1.0));
        assert!((wilson(30, 30)[0] - 0.8865).abs() < 1e-4);
    }
}
