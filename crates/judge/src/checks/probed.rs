//! A probe is dipped in a vessel's contents until it shows what is so.

use labwright_world::catalogue::Sense;
use serde::{Deserialize, Serialize};

use super::{Predicate, View};
use crate::validate::{Bench, positive};
use crate::{Measurement, Unit};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Probed {
    pub vessel: String,
    pub probe: String,
    /// How far the reading may be from the true value, beyond half of the probe's least step.
    pub within_celsius: f64,
    pub within_ph: f64,
    pub for_s: f64,
}

impl Probed {
    pub(crate) fn new(vessel: String, probe: String) -> Self {
        Self { vessel, probe, within_celsius: 1.0, within_ph: 0.05, for_s: 1.0 }
    }
}

impl Predicate for Probed {
    fn describe(&self) -> String {
        let Self { vessel, probe, for_s, .. } = self;
        format!("“{probe}” is dipped in “{vessel}” until it has read truly for {for_s} s.")
    }

    fn validate(&self, bench: &Bench) -> Result<(), String> {
        bench.vessel(&self.vessel)?;
        bench.carried(&self.probe)?;
        bench.able(&self.probe, "read a temperature or a pH", |model| model.senses.is_some())?;
        positive(&[
            ("within_celsius", self.within_celsius),
            ("within_ph", self.within_ph),
            ("for_s", self.for_s),
        ])
    }

    fn measure(&self, view: &View) -> Vec<Measurement> {
        let probe = view.object(&self.probe);
        let value = probe.senses_in(view.object(&self.vessel));
        let (within, unit) = match probe.model.senses {
            Some(Sense::Celsius) => (self.within_celsius, Unit::Celsius),
            _ => (self.within_ph, Unit::Number),
        };
        let within = within + probe.model.reads_in_steps_of.unwrap_or(0.0) / 2.0;
        let reading = value.zip(probe.reading).map(|(value, reading)| {
            Measurement::new("reading", reading, unit).within(value, within)
        });
        let dipped = Measurement::fact("its end in the liquid", reading.is_some());
        [dipped].into_iter().chain(reading).collect()
    }

    fn dwell_s(&self) -> f64 {
        self.for_s
    }

    fn has_begun(&self, view: &View) -> bool {
        let (then, now) = view.tracks(&self.probe);
        now.dips > then.dips && now.dipped_in == Some(view.index(&self.vessel))
    }
}
