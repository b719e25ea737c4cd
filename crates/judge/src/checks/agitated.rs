//! A vessel's contents are stirred, shaken or swirled, for a time or until they dissolve.

use labwright_protocol::procedure::{Motion, Until};
use labwright_world::catalogue::Mixes;
use serde::{Deserialize, Serialize};

use super::{Predicate, Tolerance, View};
use crate::measurement::figure;
use crate::validate::{Bench, positive, require};
use crate::{Measurement, Unit};

/// Less than this could be the jolts of ordinary handling.
const SHORTEST_S: f64 = 2.0;

/// With both ends given, whichever comes first passes. Times are the robot's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Agitated {
    pub vessel: String,
    pub motion: Motion,
    pub duration: Option<Duration>,
    pub dissolved: Option<Dissolved>,
    /// Strokes of a pipette. With this, it has no other end.
    pub times: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Duration {
    pub seconds: f64,
    pub short_by_s: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dissolved {
    /// The share of the solids that may remain.
    pub most_left: f64,
    /// Of agitation, even if they dissolve sooner.
    pub least_s: f64,
}

impl Agitated {
    pub(crate) fn new(vessel: String, motion: Motion, until: Until, time_scale: f64) -> Self {
        let duration = |lab_seconds: f64| {
            let seconds = (lab_seconds / time_scale).max(SHORTEST_S);
            Some(Duration { seconds, short_by_s: (seconds / 20.0).max(1.0) })
        };
        let dissolved = Some(Dissolved { most_left: 0.01, least_s: SHORTEST_S });
        let (duration, dissolved) = match until {
            Until::Seconds(seconds) => (duration(seconds), None),
            Until::Dissolved => (None, dissolved),
            Until::SecondsOrDissolved(seconds) => (duration(seconds), dissolved),
            Until::Times(times) if matches!(motion, Motion::Pipette(_)) => {
                return Self {
                    vessel,
                    motion,
                    duration: None,
                    dissolved: None,
                    times: Some(times),
                };
            }
            // Of any other motion, each is taken to last a second.
            Until::Times(times) => (duration(f64::from(times) * time_scale), None),
        };
        Self { vessel, motion, duration, dissolved, times: None }
    }

    fn done_s(&self, view: &View) -> f64 {
        let (then, now) = view.tracks(&self.vessel);
        now.agitated_s(&self.motion, view.truth) - then.agitated_s(&self.motion, view.truth)
    }

    fn done_times(&self, view: &View) -> u32 {
        let (then, now) = view.tracks(&self.vessel);
        now.strokes() - then.strokes()
    }

    fn verb(&self) -> &'static str {
        match self.motion {
            Motion::Stir(_) => "stirred",
            Motion::Shake => "shaken",
            Motion::Invert => "inverted",
            Motion::Swirl => "swirled",
            Motion::Pipette(_) => "pipetted up and down",
            Motion::Magnetic(_) => "stirred by its bar",
            Motion::Vortex(_) => "vortexed",
        }
    }
}

impl Predicate for Agitated {
    fn describe(&self) -> String {
        let with = match &self.motion {
            Motion::Stir(tool) => format!(" with “{tool}”"),
            Motion::Magnetic(stirrer) => format!(" on “{stirrer}”, which is then stopped,"),
            _ => String::new(),
        };
        let timed = self.duration.map(|Duration { seconds, short_by_s }| {
            format!("for {} s of the robot's time, less {} s", figure(seconds), figure(short_by_s))
        });
        let dissolved = self.dissolved.map(|Dissolved { most_left, least_s }| {
            let percent = figure(most_left * 100.0);
            format!("for at least {least_s} s and until at most {percent}% of its solids remain")
        });
        let counted = self.times.map(|times| format!("{times} times"));
        let ends: Vec<_> = timed.into_iter().chain(dissolved).chain(counted).collect();
        format!("“{}” is {}{with} {}.", self.vessel, self.verb(), ends.join(", or "))
    }

    fn validate(&self, bench: &Bench) -> Result<(), String> {
        bench.vessel(&self.vessel)?;
        match &self.motion {
            Motion::Stir(tool) => bench.able(tool, "stir", |model| model.stirs)?,
            Motion::Pipette(tool) => bench.able(tool, "draw", |model| model.draws.is_some())?,
            Motion::Magnetic(stirrer) => bench
                .able(stirrer, "turn a stir bar", |model| model.mixes == Some(Mixes::Magnetic))?,
            Motion::Vortex(mixer) => {
                bench.carried(&self.vessel)?;
                bench.able(mixer, "vortex", |model| model.mixes == Some(Mixes::Vortex))?
            }
            Motion::Shake | Motion::Swirl => bench.carried(&self.vessel)?,
            Motion::Invert => return Err("inversions are counted by the check `inverted`".into()),
        };
        if let Some(Duration { seconds, short_by_s }) = self.duration {
            positive(&[("seconds", seconds)])?;
            require((0.0..seconds).contains(&short_by_s), "`short_by_s` must be under `seconds`")?;
        }
        if let Some(Dissolved { most_left, least_s }) = self.dissolved {
            positive(&[("most_left", most_left), ("least_s", least_s)])?;
            require(most_left <= 0.05, "`most_left` must be 0.05 at most")?;
        }
        let ends = self.duration.is_some() || self.dissolved.is_some();
        match self.times {
            Some(times) => require(
                times > 0 && !ends && matches!(self.motion, Motion::Pipette(_)),
                "`times` must be above 0, alone, and for a pipette",
            ),
            None => require(ends, "it needs `times`, or `duration`, `dissolved` or both"),
        }
    }

    fn measure(&self, view: &View) -> Vec<Measurement> {
        if let Some(times) = self.times {
            let done = Measurement::new(self.verb(), self.done_times(view).into(), Unit::Count);
            return vec![done.reaching(times.into(), 0.0)];
        }
        let done = Measurement::new(self.verb(), self.done_s(view), Unit::Seconds);
        let timed =
            self.duration.map(|own| vec![done.clone().reaching(own.seconds, own.short_by_s)]);
        let dissolved = self.dissolved.map(|own| {
            let contents = &view.object(&self.vessel).contents;
            let left = contents.undissolved_grams() / contents.solids_grams().max(1e-12);
            let left = Measurement::new("solids undissolved", left * 100.0, Unit::Percent);
            vec![left.at_most(own.most_left * 100.0), done.at_least(own.least_s)]
        });
        let mut found = match dissolved {
            Some(found) if timed.is_none() || found.iter().all(Measurement::passed) => found,
            _ => timed.unwrap_or_default(),
        };
        if matches!(self.motion, Motion::Magnetic(_)) {
            found.push(Measurement::fact("stopped", !view.tracks(&self.vessel).1.is_whirled()));
        }
        found
    }

    fn has_begun(&self, view: &View) -> bool {
        // A stirrer that an earlier step left running begins nothing.
        let left_running =
            matches!(self.motion, Motion::Magnetic(_)) && view.tracks(&self.vessel).0.is_whirled();
        !left_running
            && (self.done_s(view) >= SHORTEST_S / 2.0
                || (self.times.is_some() && self.done_times(view) > 0))
    }

    fn tolerance(&self) -> Option<Tolerance> {
        if let Some(times) = self.times {
            return Some(Tolerance::Times(times));
        }
        let Duration { seconds, short_by_s } = self.duration?;
        Some(Tolerance::Duration { seconds, short_by_s })
    }
}
