//! Swirls the held vessel in level circles.

use glamx::DVec3;
use labwright_protocol::Until;
use labwright_world::Scene;
use serde::{Deserialize, Serialize};

use super::{Behaviour, Hand, Need, agitation};
use crate::performer::{Outcome, Performer};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Swirl {
    pub until: Until,
}

impl Behaviour for Swirl {
    fn describe(&self) -> String {
        format!("swirl it {}", agitation::describe(self.until))
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Uses(Need::Hollow)
    }

    fn fault(&self) -> Option<String> {
        agitation::fault(self.until)
    }

    fn seconds(&self, _: &Scene) -> f64 {
        3.0 + agitation::seconds(self.until)
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        let shape = |forward: DVec3| [forward * 0.015, DVec3::Z.cross(forward) * 0.015];
        agitation::agitate_held(performer, self.until, |totals| totals.swirled_s, shape)
    }
}
