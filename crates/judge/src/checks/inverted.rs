//! A closed vessel is turned upside down and back.

use labwright_protocol::procedure::Until;
use labwright_world::catalogue::Closure;
use serde::{Deserialize, Serialize};

use super::{Predicate, View};
use crate::validate::{Bench, positive, require};
use crate::{Measurement, Unit};

/// With both ends given, whichever comes first passes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Inverted {
    pub vessel: String,
    pub times: Option<u32>,
    /// The share of the solids that may remain, after one inversion at the least.
    pub most_left: Option<f64>,
}

impl Inverted {
    pub(crate) fn new(vessel: String, until: Until, time_scale: f64) -> Self {
        let dissolves = matches!(until, Until::Dissolved | Until::SecondsOrDissolved(_));
        Self { vessel, times: until.inversions(time_scale), most_left: dissolves.then_some(0.01) }
    }

    fn half_turns(&self, view: &View) -> u32 {
        let (then, now) = view.tracks(&self.vessel);
        now.half_turns() - then.half_turns()
    }
}

impl Predicate for Inverted {
    fn describe(&self) -> String {
        let times = self.times.map(|times| match times {
            1 => "once".into(),
            _ => format!("{times} times"),
        });
        let dissolved = self
            .most_left
            .map(|left| format!("until at most {}% of its solids remain", left * 100.0));
        let ends: Vec<_> = times.into_iter().chain(dissolved).collect();
        format!("“{}” is turned upside down and back, closed, {}.", self.vessel, ends.join(", or "))
    }

    fn validate(&self, bench: &Bench) -> Result<(), String> {
        bench.carried(&self.vessel)?;
        bench.able(&self.vessel, "be capped", |model| model.closure == Some(Closure::Cap))?;
        if let Some(most_left) = self.most_left {
            positive(&[("most_left", most_left)])?;
            require(most_left <= 0.05, "`most_left` must be 0.05 at most")?;
        }
        require(self.times != Some(0), "`times` must be above 0")?;
        let ends = self.times.is_some() || self.most_left.is_some();
        require(ends, "it needs `times`, `most_left` or both")
    }

    fn measure(&self, view: &View) -> Vec<Measurement> {
        let done =
            Measurement::new("inversions", f64::from(self.half_turns(view) / 2), Unit::Count);
        let counted = self.times.map(|times| vec![done.clone().reaching(times.into(), 0.0)]);
        let dissolved = self.most_left.map(|most_left| {
            let contents = &view.object(&self.vessel).contents;
            let left = contents.undissolved_grams() / contents.solids_grams().max(1e-12);
            let left = Measurement::new("solids undissolved", left * 100.0, Unit::Percent);
            vec![left.at_most(most_left * 100.0), done.at_least(1.0)]
        });
        match dissolved {
            Some(found) if counted.is_none() || found.iter().all(Measurement::passed) => found,
            _ => counted.unwrap_or_default(),
        }
    }

    fn has_begun(&self, view: &View) -> bool {
        self.half_turns(view) > 0
    }
}
