//! Mixes a vessel's liquid by drawing it up and giving it back.

use labwright_protocol::Until;
use labwright_world::Scene;
use labwright_world::catalogue::Dial;
use serde::{Deserialize, Serialize};

use super::strokes::{drawing_height, flatten_bulb, relax_bulb, up_and_down};
use super::{draws_of, make_ready};
use crate::performer::{Outcome, Performer};
use crate::skills::dip::{dip, withdraw};
use crate::skills::{Behaviour, Hand, Need, agitation};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PipetteMix {
    pub tool: String,
    pub vessel: String,
    pub until: Until,
}

impl Behaviour for PipetteMix {
    fn describe(&self) -> String {
        let Self { tool, vessel, until } = self;
        format!("mix the {vessel} up and down in the {tool} {}", agitation::describe(*until))
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Wields(&self.tool, Need::Draws)
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.vessel, Need::Hollow)]
    }

    fn fault(&self) -> Option<String> {
        agitation::fault(self.until)
    }

    fn seconds(&self, _: &Scene) -> f64 {
        30.0 + agitation::seconds(self.until)
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        // Shares of the vessel's liquid: the volume that is set will do if it is within these.
        const SUITS: std::ops::Range<f64> = 0.05..0.8;
        let (tool, vessel) = (performer.find(&self.tool)?, performer.find(&self.vessel)?);
        let (draws, held_ml) =
            (draws_of(performer, tool)?, performer.object(vessel).contents.volume_ml());
        let set_ml = performer.object(tool).setting(Dial::Microlitres).map(|own| own / 1000.0);
        let ml = set_ml.filter(|ml| SUITS.contains(&(ml / held_ml)));
        let ml = ml.unwrap_or((held_ml / 2.0).min(draws.ml[1]));
        let height = drawing_height(performer, tool, vessel, ml)?;
        make_ready(performer, tool, ml)?;

        let above = dip(performer, vessel, height, |_| Ok(()))?;
        if draws.tip.is_none() {
            flatten_bulb(performer, tool)?;
        }
        let before = performer.object(vessel).agitation;
        let latest_s = performer.truth().seconds + 10.0 + 2.0 * agitation::seconds(self.until);
        loop {
            let state = performer.object(vessel);
            let (seconds, strokes) = (
                state.agitation.pipetted_s - before.pipetted_s,
                state.agitation.strokes - before.strokes,
            );
            if match self.until {
                Until::Times(times) => strokes >= times,
                until => agitation::enough(until, seconds, state),
            } {
                break;
            }
            if performer.truth().seconds > latest_s {
                return Err("the time that it should take was not enough".into());
            }
            up_and_down(performer, tool, &draws, ml)?;
        }
        withdraw(performer, vessel, above)?;
        if draws.tip.is_none() { relax_bulb(performer, tool) } else { Ok(()) }
    }
}
