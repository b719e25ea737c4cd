//! Where in the procedure episodes failed, and by how much.

use labwright_judge::{Measurement, Reason, Unit};
use serde::{Deserialize, Serialize};

use super::{Settings, grouped};
use crate::{EpisodeResult, Outcome};

/// The episodes of one task that failed at the same step in the same way.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FailurePoint {
    pub task: String,
    /// Counted from 1; none if no step is to blame.
    pub step: Option<usize>,
    pub text: Option<String>,
    pub outcome: Outcome,
    /// None unless it was the judge that failed them.
    pub reason: Option<Reason>,
    pub episodes: usize,
    /// None unless what failed was a quantity.
    pub miss: Option<Miss>,
    /// What was said of the first of them.
    pub example: String,
}

/// How far a quantity lay outside its limits: above them if positive, below if negative.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Miss {
    pub name: String,
    pub unit: Unit,
    pub median: f64,
    pub range: [f64; 2],
}

impl FailurePoint {
    pub(super) fn all(settings: &Settings, episodes: &[EpisodeResult]) -> Vec<Self> {
        let failed = episodes.iter().filter_map(|own| Some((own, own.failure.as_ref()?)));
        let groups = grouped(failed, |(own, failure)| {
            let how = judged(own).map(|own| (own.reason as u8, own.measured.name.clone()));
            (own.task.clone(), failure.step, own.outcome as u8, how)
        });
        let point = |members: Vec<(&EpisodeResult, &crate::Failure)>| {
            let (first, failure) = members[0];
            let text = |step: usize| settings.task(&first.task)?.steps.get(step - 1).cloned();
            let measured: Vec<_> =
                members.iter().filter_map(|own| Some(&judged(own.0)?.measured)).collect();
            Self {
                task: first.task.clone(),
                step: failure.step,
                text: failure.step.and_then(text),
                outcome: first.outcome,
                reason: judged(first).map(|own| own.reason),
                episodes: members.len(),
                miss: Miss::of(&measured),
                example: failure.message.clone(),
            }
        };
        let mut points: Vec<_> = groups.into_iter().map(|(_, members)| point(members)).collect();
        points.sort_by_key(|own| std::cmp::Reverse(own.episodes));
        points
    }
}

fn judged(episode: &EpisodeResult) -> Option<&labwright_judge::Failure> {
    episode.verdict.as_ref()?.failure.as_ref().filter(|_| episode.outcome == Outcome::Failure)
}

impl Miss {
    fn of(measured: &[&Measurement]) -> Option<Self> {
        let first = measured.first().filter(|own| own.unit != Unit::YesNo)?;
        let beyond = |own: &&Measurement| {
            let within =
                own.value.max(own.least.unwrap_or(f64::MIN)).min(own.most.unwrap_or(f64::MAX));
            own.value - within
        };
        let mut all: Vec<_> = measured.iter().map(beyond).filter(|own| own.is_finite()).collect();
        all.sort_by(f64::total_cmp);
        let range = [*all.first()?, *all.last()?];
        let median = (all[(all.len() - 1) / 2] + all[all.len() / 2]) / 2.0;
        Some(Self { name: first.name.to_string(), unit: first.unit, median, range })
    }
}

impl std::fmt::Display for Miss {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let side = if self.median < 0.0 { "short" } else { "over" };
        write!(f, "{}: {} {side} at the median", self.name, self.unit.show(self.median.abs()))
    }
}
