//! Pours a measured amount of liquid or powder from the held vessel.

use labwright_protocol::Amount;
use labwright_world::Scene;
use serde::{Deserialize, Serialize};

use super::dose::{self, Dose};
use super::tipping::tip_into;
use super::{Behaviour, Hand, Need};
use crate::performer::{Outcome, Performer};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pour {
    pub into: String,
    pub amount: Amount,
}

impl Behaviour for Pour {
    fn describe(&self) -> String {
        format!("pour {} into the {}", dose::describe(self.amount), self.into)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Uses(Need::Hollow)
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.into, Need::Hollow)]
    }

    fn fault(&self) -> Option<String> {
        dose::fault(self.amount)
    }

    fn seconds(&self, _: &Scene) -> f64 {
        dose::seconds(self.amount)
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        let (source, receiver) = (performer.holding()?.object, performer.find(&self.into)?);
        let dose = Dose::new(
            performer.truth(),
            source,
            receiver,
            self.amount,
            &performer.object(source).contents,
        );
        tip_into(performer, receiver, Some(&dose))
    }
}
