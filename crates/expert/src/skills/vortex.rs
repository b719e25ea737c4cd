//! Presses the held vessel onto the cup of a vortex mixer.

use glamx::DVec3;
use labwright_protocol::Until;
use labwright_world::Scene;
use labwright_world::catalogue::Mixes;
use serde::{Deserialize, Serialize};

use super::{Behaviour, Hand, Need, agitation};
use crate::motion::{Touching, first_that_works, headings};
use crate::performer::{Outcome, Performer};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vortex {
    pub mixer: String,
    pub until: Until,
}

impl Behaviour for Vortex {
    fn describe(&self) -> String {
        format!("press it on the {} {}", self.mixer, agitation::describe(self.until))
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Uses(Need::Hollow)
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.mixer, Need::Mixes(Mixes::Vortex))]
    }

    fn fault(&self) -> Option<String> {
        agitation::fault(self.until)
    }

    fn seconds(&self, _: &Scene) -> f64 {
        6.0 + agitation::seconds(self.until)
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        const HOVER: f64 = 0.015;
        let (vessel, mixer) = (performer.holding()?.object, [performer.find(&self.mixer)?]);
        let start = performer.plan()?;
        let state = performer.object(mixer[0]);
        let cup = state.model.parts.first().ok_or("it has no cup")?;
        let top = cup.solids[0].centre + DVec3::Z * cup.solids[0].shape.half_extents().z;
        let pressed = state.pose.transform_point(top + cup.axis * 0.6 * cup.range[1]);
        let (kept, touching) = (start.stance().heading, Touching::by_load(&mixer));
        let ways = [kept].into_iter().chain(headings(pressed, kept));
        let (down, above) = first_that_works(ways, |heading| {
            let down = start.load()?.upright(pressed, heading);
            let above = down.raised(HOVER);
            Ok((start.travel(above)?.line(down, touching)?, above))
        })?;
        let before = performer.object(vessel).agitation.vortexed_s;
        performer.run(&down)?;
        agitation::wait_out(performer, vessel, self.until, |truth| {
            truth.objects[vessel].agitation.vortexed_s - before
        })?;
        let up = performer.plan()?.line(above, touching)?;
        performer.run(&up)
    }
}
