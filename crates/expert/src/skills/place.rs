//! Stands the held object on a surface.

use labwright_world::Scene;
use serde::{Deserialize, Serialize};

use super::set_down::{Spot, set_down};
use super::{Behaviour, Hand, Need};
use crate::performer::{Outcome, Performer};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Place {
    /// The bench if none.
    pub on: Option<String>,
}

impl Behaviour for Place {
    fn describe(&self) -> String {
        format!("place it on the {}", self.on.as_deref().unwrap_or("bench"))
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Releases
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        self.on.iter().map(|seat| (seat.as_str(), Need::Surface)).collect()
    }

    fn seconds(&self, _: &Scene) -> f64 {
        7.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        let held = performer.holding()?;
        let (truth, origin) = (performer.truth(), held.origin.translation);
        let spots = match &self.on {
            Some(seat) if truth.objects[performer.find(seat)?].model.compares => {
                super::load_pan::spots_on_either(truth, performer.find(seat)?, held.object)
            }
            Some(seat) => Spot::free_seats(truth, performer.find(seat)?, held.object, origin),
            None => Spot::free_bench(truth, held.object, origin),
        };
        set_down(performer, &spots)
    }
}
