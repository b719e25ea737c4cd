//! An object is lifted clear.

use labwright_world::truth::Support;
use serde::{Deserialize, Serialize};

use super::{Predicate, View};
use crate::validate::{Bench, positive};
use crate::{Measurement, Unit};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Held {
    pub object: String,
    /// Above where it last stood.
    pub least_rise_mm: f64,
    pub for_s: f64,
}

impl Held {
    pub(crate) fn new(object: String) -> Self {
        Self { object, least_rise_mm: 30.0, for_s: 0.3 }
    }
}

impl Predicate for Held {
    fn describe(&self) -> String {
        let Self { object, least_rise_mm, for_s } = self;
        format!(
            "“{object}” is held at least {least_rise_mm} mm above where it stood, for {for_s} s."
        )
    }

    fn validate(&self, bench: &Bench) -> Result<(), String> {
        bench.carried(&self.object)?;
        positive(&[("least_rise_mm", self.least_rise_mm), ("for_s", self.for_s)])
    }

    fn measure(&self, view: &View) -> Vec<Measurement> {
        let object = view.object(&self.object);
        let rise = object.pose.translation.z - view.tracks(&self.object).1.rest_height;
        vec![
            Measurement::new("rise", rise * 1e3, Unit::Mm).at_least(self.least_rise_mm),
            Measurement::fact("held by both fingers", object.held),
            Measurement::fact("clear of any support", object.support == Support::Nothing),
        ]
    }

    fn dwell_s(&self) -> f64 {
        self.for_s
    }

    fn has_begun(&self, view: &View) -> bool {
        view.picked_up(&self.object)
    }
}
