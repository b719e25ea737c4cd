//! Empties the held vessel into another.

use labwright_world::Scene;
use serde::{Deserialize, Serialize};

use super::tipping::tip_into;
use super::{Behaviour, Hand, Need};
use crate::performer::{Outcome, Performer};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PourAll {
    pub into: String,
}

impl Behaviour for PourAll {
    fn describe(&self) -> String {
        format!("empty it into the {}", self.into)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Uses(Need::Hollow)
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.into, Need::Hollow)]
    }

    fn seconds(&self, _: &Scene) -> f64 {
        18.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        tip_into(performer, performer.find(&self.into)?, None)
    }
}
