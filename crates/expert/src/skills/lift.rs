//! Holds what is in the hand well clear of the bench, for a moment.

use labwright_world::Scene;
use serde::{Deserialize, Serialize};

use super::{Behaviour, Hand, Need};
use crate::motion::{Touching, first_that_works};
use crate::performer::{Outcome, Performer};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lift {}

impl Behaviour for Lift {
    fn describe(&self) -> String {
        "lift it".into()
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Uses(Need::Carried)
    }

    fn seconds(&self, _: &Scene) -> f64 {
        2.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        let start = performer.plan()?;
        let raise = |by: f64| start.line(start.stance().raised(by), Touching::default());
        performer.run(&first_that_works([0.07, 0.04], raise)?)?;
        performer.hold_still(0.6)
    }
}
