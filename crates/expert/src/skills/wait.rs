//! Holds still.

use labwright_world::Scene;
use serde::{Deserialize, Serialize};

use super::{Behaviour, Hand, unless_positive};
use crate::performer::{Outcome, Performer};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wait {
    pub seconds: f64,
}

impl Behaviour for Wait {
    fn describe(&self) -> String {
        format!("wait for {:.1} s", self.seconds)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Either
    }

    fn fault(&self) -> Option<String> {
        unless_positive("time", self.seconds)
    }

    fn seconds(&self, _: &Scene) -> f64 {
        self.seconds
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        performer.hold_still(self.seconds)
    }
}
