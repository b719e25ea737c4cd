//! Returns the held object to where it was picked up.

use labwright_world::Scene;
use labwright_world::truth::Support;
use serde::{Deserialize, Serialize};

use super::insert::spots_in;
use super::set_down::{Spot, set_down};
use super::{Behaviour, Hand};
use crate::performer::{Outcome, Performer};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PutBack {}

impl Behaviour for PutBack {
    fn describe(&self) -> String {
        "put it back".into()
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Releases
    }

    fn seconds(&self, _: &Scene) -> f64 {
        8.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        let held = performer.holding()?;
        let origin = held.origin.translation;
        let spots = match held.origin_support {
            Support::Object(holder) => spots_in(performer, holder)?,
            Support::Bench | Support::Nothing => {
                let elsewhere = Spot::free_bench(performer.truth(), held.object, origin);
                [Spot::on_bench(origin.truncate())].into_iter().chain(elsewhere).collect()
            }
        };
        set_down(performer, &spots)
    }
}
