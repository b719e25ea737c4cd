//! Switches an instrument on or off by its power key.

use labwright_world::Scene;
use serde::{Deserialize, Serialize};

use super::{Behaviour, Hand, Need, Press};
use crate::performer::{Outcome, Performer};

/// It does nothing if the instrument is so already.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Switch {
    pub instrument: String,
    pub on: bool,
}

impl Behaviour for Switch {
    fn describe(&self) -> String {
        format!("switch the {} {}", self.instrument, if self.on { "on" } else { "off" })
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Empty
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.instrument, Need::PowerKey)]
    }

    fn seconds(&self, _: &Scene) -> f64 {
        6.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        let index = performer.find(&self.instrument)?;
        let state = performer.object(index);
        if state.running == self.on {
            return Ok(());
        }
        let key = state.model.power_key().ok_or("it has no power key")?;
        let button = state.model.buttons[key].name.clone();
        Press { instrument: self.instrument.clone(), button }.perform(performer)?;
        if performer.object(index).running == self.on { Ok(()) } else { Err("it refused".into()) }
    }
}
