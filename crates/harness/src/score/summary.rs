//! The rates of a run of episodes.

use labwright_agent::Claim;
use labwright_agent::account::Effort;
use serde::{Deserialize, Serialize};

use crate::{EpisodeResult, Outcome};

/// Every episode counts, however it ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub episodes: usize,
    pub successes: usize,
    pub success_rate: f64,
    /// Wilson's, at 95%.
    pub interval: [f64; 2],
    /// The share of all the episodes' steps that were passed.
    pub step_success_rate: f64,
    /// The episodes in which the physics, the policy or the link to it broke.
    pub errors: usize,
    /// None unless a wait for the person was reached.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub person: Option<crate::Manners>,
    /// For trials.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<AgentSummary>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AgentSummary {
    pub all: Effort,
    pub successful: Option<Effort>,
    /// The trials that were claimed as successes, and were not.
    pub false_claims: usize,
    pub unconfined: usize,
}

impl AgentSummary {
    fn of(episodes: &[&EpisodeResult]) -> Option<Self> {
        let accounts = |chosen: fn(Outcome) -> bool| -> Vec<_> {
            episodes.iter().filter(|own| chosen(own.outcome)).flat_map(|own| &own.account).collect()
        };
        let (all, failed) = (accounts(|_| true), accounts(|own| own != Outcome::Success));
        Some(Self {
            all: Effort::of(&all)?,
            successful: Effort::of(&accounts(|own| own == Outcome::Success)),
            false_claims: failed.iter().filter(|own| own.claimed == Some(Claim::Success)).count(),
            unconfined: all.iter().filter(|own| !own.isolation.confined).count(),
        })
    }
}

impl Summary {
    pub fn of<'a>(episodes: impl IntoIterator<Item = &'a EpisodeResult>) -> Self {
        let episodes: Vec<_> = episodes.into_iter().collect();
        let share = |part: usize, whole: usize| part as f64 / whole.max(1) as f64;
        let count = |outcome| episodes.iter().filter(|own| own.outcome == outcome).count();
        let successes = count(Outcome::Success);
        Self {
            episodes: episodes.len(),
            successes,
            success_rate: share(successes, episodes.len()),
            interval: wilson(successes, episodes.len()),
            step_success_rate: share(
                episodes.iter().map(|episode| episode.steps_passed).sum(),
                episodes.iter().map(|episode| episode.steps_total).sum(),
            ),
            agent: AgentSummary::of(&episodes),
            errors: count(Outcome::Infrastructure),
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
