//! Holds a thermometer, an electrode or a test paper in a liquid until its reading has settled.

use labwright_world::Scene;
use labwright_world::catalogue::Sense;
use serde::{Deserialize, Serialize};

use super::dip::{dip, withdraw};
use super::{Behaviour, Hand, Need};
use crate::performer::{Outcome, Performer};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Probe {
    pub vessel: String,
}

impl Behaviour for Probe {
    fn describe(&self) -> String {
        format!("dip it in the {} and read it", self.vessel)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Uses(Need::Senses)
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.vessel, Need::Hollow)]
    }

    fn seconds(&self, _: &Scene) -> f64 {
        12.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        const DEPTH: f64 = 0.015;
        const ABOVE_THE_FLOOR: f64 = 0.002;
        let (probe, vessel) = (performer.holding()?.object, performer.find(&self.vessel)?);
        let state = performer.object(vessel);
        let (Some(cavity), Some(surface)) = (&state.model.cavity, state.surface) else {
            return Err("it is empty".into());
        };
        let height = (surface.level - DEPTH).max(cavity.floor() + ABOVE_THE_FLOOR);
        let above = dip(performer, vessel, height, |_| Ok(()))?;
        settle(performer, probe, vessel)?;
        withdraw(performer, vessel, above)
    }
}

fn settle(performer: &mut Performer, probe: usize, vessel: usize) -> Outcome {
    const LOOK_S: f64 = 0.2;
    const LOOKS: usize = 40;

    // Long enough for the reading to be seen.
    const READING_S: f64 = 1.3;
    // What is being heated never quite lets the reading catch up, so the looks may run out.
    for _ in 0..LOOKS {
        let own = performer.object(probe);
        let value = own.senses_in(performer.object(vessel)).ok_or("there is nothing to read")?;
        let near = if own.model.senses == Some(Sense::Celsius) { 0.5 } else { 0.04 };
        let near = near + own.model.reads_in_steps_of.unwrap_or(0.0) / 2.0;
        if own.reading.is_some_and(|reading| (reading - value).abs() <= near) {
            break;
        }
        performer.hold_still(LOOK_S)?;
    }
    performer.hold_still(READING_S)
}
