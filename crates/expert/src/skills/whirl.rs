//! Starts a magnetic stirrer, waits, and stops it.

use labwright_protocol::Until;
use labwright_world::Scene;
use labwright_world::catalogue::{Dial, Mixes};
use serde::{Deserialize, Serialize};

use super::{Behaviour, Hand, Need, Switch, Turn, agitation};
use crate::performer::{Outcome, Performer};

const USUAL_RPM: f64 = 400.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Whirl {
    pub vessel: String,
    pub stirrer: String,
    pub until: Until,
}

impl Behaviour for Whirl {
    fn describe(&self) -> String {
        let Self { vessel, stirrer, until } = self;
        format!("stir the {vessel} on the {stirrer} {}", agitation::describe(*until))
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Empty
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.vessel, Need::Hollow), (&self.stirrer, Need::Mixes(Mixes::Magnetic))]
    }

    fn fault(&self) -> Option<String> {
        agitation::fault(self.until)
    }

    fn seconds(&self, _: &Scene) -> f64 {
        18.0 + agitation::seconds(self.until)
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        let (vessel, stirrer) = (performer.find(&self.vessel)?, performer.find(&self.stirrer)?);
        let state = performer.object(stirrer);
        // A hot plate's key is for its heat, and its knob alone starts and stops the bar.
        let (by_key, rpm) = (state.model.tempers.is_none(), state.setting(Dial::Rpm));
        let instrument = || self.stirrer.clone();
        let run = |performer: &mut Performer, on: bool| {
            let value = if on { rpm.filter(|&rpm| rpm > 0.0).unwrap_or(USUAL_RPM) } else { 0.0 };
            if by_key {
                Switch { instrument: instrument(), on }.perform(performer)
            } else {
                Turn { instrument: instrument(), dial: Dial::Rpm, value }.perform(performer)
            }
        };
        run(performer, true)?;
        let began_s = performer.truth().seconds;
        agitation::wait_out(performer, vessel, self.until, |truth| truth.seconds - began_s)?;
        run(performer, false)
    }
}
