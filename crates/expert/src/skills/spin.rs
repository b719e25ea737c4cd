//! Runs a centrifuge that is loaded and shut.

use labwright_world::catalogue::Dial;

use labwright_world::{ObjectState, Scene};
use serde::{Deserialize, Serialize};

use super::{Behaviour, Hand, Need, Switch, Turn, unless_positive};
use crate::performer::{Outcome, Performer};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spin {
    pub centrifuge: String,
    pub rpm: f64,
    /// At full speed.
    pub seconds: f64,
}

impl Behaviour for Spin {
    fn describe(&self) -> String {
        format!("run the {} at {} rpm for {:.1} s", self.centrifuge, self.rpm, self.seconds)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Empty
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.centrifuge, Need::Knob(Dial::Rpm)), (&self.centrifuge, Need::PowerKey)]
    }

    fn fault(&self) -> Option<String> {
        unless_positive("speed", self.rpm).or_else(|| unless_positive("time", self.seconds))
    }

    fn seconds(&self, _: &Scene) -> f64 {
        25.0 + self.seconds
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        let (index, instrument) = (performer.find(&self.centrifuge)?, || self.centrifuge.clone());
        if performer.object(index).closed == Some(false) {
            return Err("its lid is open".into());
        }
        Turn { instrument: instrument(), dial: Dial::Rpm, value: self.rpm }.perform(performer)?;
        let started = Switch { instrument: instrument(), on: true }.perform(performer);
        if performer.object(index).refused {
            return Err("it refuses to start with its rotor out of balance".into());
        }
        started?;
        wait_for(performer, index, |own| own.reading == own.setting(Dial::Rpm))?;
        performer.hold_still(self.seconds)?;
        Switch { instrument: instrument(), on: false }.perform(performer)?;
        wait_for(performer, index, |own| own.reading == Some(0.0))
    }
}

fn wait_for(performer: &mut Performer, index: usize, is_so: fn(&ObjectState) -> bool) -> Outcome {
    const MOST_ACTIONS: usize = 600;
    for _ in 0..MOST_ACTIONS {
        if is_so(performer.object(index)) {
            return Ok(());
        }
        performer.hold_still(0.1)?;
    }
    Err("its speed does not follow its controls".into())
}
