//! A centrifuge runs at a speed for a time, and stops.

use serde::{Deserialize, Serialize};

use super::{Predicate, Tolerance, View};
use crate::history::Track;
use crate::measurement::figure;
use crate::validate::{Bench, positive, require};
use crate::{Measurement, Unit};

/// Times are the robot's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spun {
    pub centrifuge: String,
    pub rpm: f64,
    /// Either way. Time at any other speed does not count.
    pub within_rpm: f64,
    pub seconds: f64,
    pub short_by_s: f64,
}

impl Spun {
    pub(crate) fn new(centrifuge: String, rpm: f64, seconds: f64) -> Self {
        // Half a step of the knob, at the least.
        let within_rpm = (rpm / 20.0).max(50.0);
        Self { centrifuge, rpm, within_rpm, seconds, short_by_s: seconds / 20.0 }
    }

    fn at_speed_s(&self, track: &Track) -> f64 {
        let right =
            track.spun_s.iter().filter(|(rpm, _)| (rpm - self.rpm).abs() <= self.within_rpm);
        right.fold(0.0, |sum, (_, seconds)| sum + seconds)
    }
}

impl Predicate for Spun {
    fn describe(&self) -> String {
        let Self { centrifuge, rpm, within_rpm, .. } = self;
        let (seconds, short_by) = (figure(self.seconds), figure(self.short_by_s));
        format!(
            "“{centrifuge}” runs at {rpm} ± {within_rpm} rpm for {seconds} s of the robot's time, \
             less {short_by} s, and stops."
        )
    }

    fn validate(&self, bench: &Bench) -> Result<(), String> {
        let fast_enough = format!("spin at {} rpm", self.rpm);
        bench.able(&self.centrifuge, &fast_enough, |model| {
            model.spins_up_to_rpm >= Some(self.rpm)
        })?;
        positive(&[("rpm", self.rpm), ("within_rpm", self.within_rpm), ("seconds", self.seconds)])?;
        require(
            (0.0..self.seconds).contains(&self.short_by_s),
            "`short_by_s` must be under `seconds`",
        )
    }

    fn measure(&self, view: &View) -> Vec<Measurement> {
        let (then, now) = view.tracks(&self.centrifuge);
        let spun = Measurement::new(
            "at speed for",
            self.at_speed_s(now) - self.at_speed_s(then),
            Unit::Seconds,
        );
        let stopped = view.object(&self.centrifuge).reading == Some(0.0);
        vec![spun.reaching(self.seconds, self.short_by_s), Measurement::fact("stopped", stopped)]
    }

    fn has_begun(&self, view: &View) -> bool {
        view.object(&self.centrifuge).running
    }

    fn tolerance(&self) -> Option<Tolerance> {
        Some(Tolerance::Duration { seconds: self.seconds, short_by_s: self.short_by_s })
    }
}
