//! Takes the hand away from the props.

use labwright_world::Scene;
use serde::{Deserialize, Serialize};

use super::{Behaviour, Hand};
use crate::dexterity::{Route, Way};
use crate::motion::Touching;
use crate::performer::{Outcome, Performer};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Withdraw {}

impl Behaviour for Withdraw {
    fn describe(&self) -> String {
        "withdraw the hand".into()
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Empty
    }

    fn seconds(&self, _: &Scene) -> f64 {
        5.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        let (arm, gap, obstacles) =
            (performer.arm().clone(), performer.gap(), performer.surroundings(None));
        let way = Way { obstacles: &obstacles, gap, touching: Touching::default() };
        let start = Route::new(&arm, &performer.target().joints, performer.style.pace);
        performer.follow(&start.travel(&arm.home(), way)?, gap)
    }
}
