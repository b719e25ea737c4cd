//! So many of a dexterity task's aims are met at once, whichever they are.

mod aim;
mod folded;
mod structure;

use labwright_protocol::{Feat, Procedure};
use serde::{Deserialize, Serialize};

use super::{Predicate, View};
use crate::validate::{Bench, positive, require};
use crate::{Measurement, Unit};
pub use aim::Aim;
pub use folded::Folded;
pub use structure::Structures;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Staged {
    /// Each aim is one stage, but for structures, in which each piece after the first is one.
    pub stages: usize,
    pub for_s: f64,
    #[serde(rename = "aim")]
    pub aims: Vec<Aim>,
}

/// How far one aim has got.
struct Progress {
    stages: usize,
    found: Vec<Measurement>,
}

impl Staged {
    pub(crate) fn new(procedure: &Procedure, step: usize) -> Self {
        let group = procedure.group_of(step);
        let feats = procedure.steps[group.clone()].iter().filter_map(|own| own.operation.feat());
        let mut aims: Vec<_> = feats.clone().filter_map(Aim::of).collect();
        let mut built: Vec<_> = feats
            .filter_map(
                |own| if let Feat::Stack { rows, .. } = own { Some(rows.clone()) } else { None },
            )
            .collect();
        built.dedup();
        aims.extend((!built.is_empty()).then(|| Aim::Built(Structures::new(built))));
        Self { stages: step + 1 - group.start, for_s: 0.2, aims }
    }

    /// They ask for the same things, whatever their tolerances.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let asked = |own: &Self| own.aims.iter().map(Aim::feats).collect::<Vec<_>>();
        self.stages == other.stages && asked(self) == asked(other)
    }

    /// What shows that it no longer holds. An aim that a `later` step takes up again is let off.
    pub(crate) fn undone(&self, later: &[&Self], view: &View) -> Option<Measurement> {
        let others = later.iter().filter(|own| own.aims != self.aims).flat_map(|own| &own.aims);
        let changed: Vec<_> = others.map(Aim::subject).collect();
        let progress = self.aims.iter().map(|aim| match changed.contains(&aim.subject()) {
            true => Progress { stages: 1, found: Vec::new() },
            false => aim.progress(view),
        });
        self.sum(progress.collect()).into_iter().find(|own| !own.passed())
    }

    /// With the measurements of the aims that are met, or else of the one that is nearest to it.
    fn sum(&self, progress: Vec<Progress>) -> Vec<Measurement> {
        let stages: usize = progress.iter().map(|own| own.stages).sum();
        let count = Measurement::new("stages done", stages as f64, Unit::Count);
        let count = count.at_least(self.stages as f64);
        let found = progress.into_iter().map(|own| own.found);
        if count.passed() {
            let met = found.filter(|own| own.iter().all(Measurement::passed)).flatten();
            return [count].into_iter().chain(met.filter(|own| own.unit != Unit::YesNo)).collect();
        }
        let misses = found.filter_map(|own| Some((own.iter().position(|own| !own.passed())?, own)));
        let excess = |(at, own): &(usize, Vec<Measurement>)| {
            own[*at].value / own[*at].most.unwrap_or(f64::INFINITY)
        };
        let nearest = misses.max_by(|a, b| a.0.cmp(&b.0).then(excess(b).total_cmp(&excess(a))));
        nearest.into_iter().flat_map(|own| own.1).chain([count]).collect()
    }
}

impl Predicate for Staged {
    fn describe(&self) -> String {
        let aims: Vec<_> = self.aims.iter().map(Aim::describe).collect();
        match self.aims.iter().map(|own| own.feats().len()).sum() {
            1 => format!("It is so that {}.", aims[0]),
            all => format!("{} of {all} stages hold at once: {}.", self.stages, aims.join("; ")),
        }
    }

    fn validate(&self, bench: &Bench) -> Result<(), String> {
        self.aims.iter().try_for_each(|aim| aim.validate(bench))?;
        let all: usize = self.aims.iter().map(|own| own.feats().len()).sum();
        require((1..=all).contains(&self.stages), &format!("`stages` must be from 1 to {all}"))?;
        positive(&[("for_s", self.for_s)])
    }

    fn measure(&self, view: &View) -> Vec<Measurement> {
        self.sum(self.aims.iter().map(|aim| aim.progress(view)).collect())
    }

    fn dwell_s(&self) -> f64 {
        self.for_s
    }
}
