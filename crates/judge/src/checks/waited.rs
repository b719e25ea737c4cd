//! Time passes before the next step begins.

use serde::{Deserialize, Serialize};

use super::{Predicate, Tolerance, View};
use crate::measurement::figure;
use crate::validate::{Bench, positive, require};
use crate::{Measurement, Unit};

/// Times are the robot's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Waited {
    pub seconds: f64,
    pub short_by_s: f64,
}

impl Waited {
    pub(crate) fn new(seconds: f64) -> Self {
        Self { seconds, short_by_s: seconds / 20.0 }
    }
}

impl Predicate for Waited {
    fn describe(&self) -> String {
        let (seconds, short_by) = (figure(self.seconds), figure(self.short_by_s));
        format!("{seconds} s of the robot's time, less {short_by} s, pass before the next step.")
    }

    fn validate(&self, _bench: &Bench) -> Result<(), String> {
        positive(&[("seconds", self.seconds)])?;
        let under = (0.0..self.seconds).contains(&self.short_by_s);
        require(under, "`short_by_s` must be under `seconds`")
    }

    fn measure(&self, view: &View) -> Vec<Measurement> {
        let waited =
            Measurement::new("waited", view.now.seconds - view.then.seconds, Unit::Seconds);
        vec![waited.reaching(self.seconds, self.short_by_s)]
    }

    fn tolerance(&self) -> Option<Tolerance> {
        Some(Tolerance::Duration { seconds: self.seconds, short_by_s: self.short_by_s })
    }
}
