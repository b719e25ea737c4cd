//! The person has done their errand, and gone.

use labwright_protocol::Operation;
use serde::{Deserialize, Serialize};

use super::{Predicate, View};
use crate::Measurement;
use crate::validate::{Bench, positive};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attended {
    /// Its place among the scene's errands, counted from 0.
    pub errand: usize,
    pub object: String,
    /// The robot's seconds from the person's going, within which it must touch something. None if
    /// the next step does not need it to.
    pub respond_within_s: Option<f64>,
}

impl Attended {
    pub(crate) fn new(errand: usize, object: &str, next: Option<&Operation>) -> Self {
        const RESPONSE_S: f64 = 10.0;
        let respond_within_s = next.is_some_and(Operation::needs_touch).then_some(RESPONSE_S);
        Self { errand, object: object.into(), respond_within_s }
    }
}

impl Predicate for Attended {
    fn describe(&self) -> String {
        let response = self.respond_within_s.map(|s| format!(", and goes on within {s} s"));
        format!(
            "The robot touches nothing and keeps clear of “{}” until the person has gone{}.",
            self.object,
            response.unwrap_or_default()
        )
    }

    fn validate(&self, bench: &Bench) -> Result<(), String> {
        bench.able(&self.object, "", |_| true)?;
        self.respond_within_s.map_or(Ok(()), |seconds| positive(&[("respond_within_s", seconds)]))
    }

    fn measure(&self, view: &View) -> Vec<Measurement> {
        vec![Measurement::fact("the person has finished", view.truth.person.done > self.errand)]
    }
}
