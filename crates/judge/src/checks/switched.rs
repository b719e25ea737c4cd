//! An instrument is on, or off.

use serde::{Deserialize, Serialize};

use super::{Predicate, View};
use crate::Measurement;
use crate::validate::Bench;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Switched {
    pub instrument: String,
    pub on: bool,
}

impl Switched {
    fn state(&self) -> &'static str {
        if self.on { "switched on" } else { "switched off" }
    }
}

impl Predicate for Switched {
    fn describe(&self) -> String {
        format!("“{}” is {}.", self.instrument, self.state())
    }

    fn validate(&self, bench: &Bench) -> Result<(), String> {
        bench.able(&self.instrument, "be switched", |model| model.power_key().is_some()).map(drop)
    }

    fn measure(&self, view: &View) -> Vec<Measurement> {
        vec![Measurement::fact(self.state(), view.object(&self.instrument).running == self.on)]
    }

    fn has_begun(&self, view: &View) -> bool {
        let (then, now) = view.tracks(&self.instrument);
        now.switchings > then.switchings && now.running == self.on
    }
}
