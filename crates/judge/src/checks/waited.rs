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
    /// What the step before picked up, which must not be put down meanwhile.
    pub holding: Option<String>,
}

impl Waited {
    pub(crate) fn new(seconds: f64, holding: Option<String>) -> Self {
        Self { seconds, short_by_s: seconds / 20.0, holding }
    }

    /// What should still be in the hand, and is not.
    pub(crate) fn put_down(&self, view: &View) -> Option<&str> {
        self.holding.as_deref().filter(|object| !view.tracks(object).1.in_hand)
    }
}

impl Predicate for Waited {
    fn describe(&self) -> String {
        let (seconds, short_by) = (figure(self.seconds), figure(self.short_by_s));
        let with = self.holding.as_ref().map(|object| format!(", with “{object}” still held"));
        let with = with.unwrap_or_default();
        format!(
            "{seconds} s of the robot's time, less {short_by} s, pass before the next step{with}."
        )
    }

    fn validate(&self, bench: &Bench) -> Result<(), String> {
        self.holding.as_ref().map(|object| bench.carried(object)).transpose()?;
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
