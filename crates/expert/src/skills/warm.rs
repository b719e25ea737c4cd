//! Holds a vessel over a flame, lower for more heat and higher for less.

use glamx::DVec3;
use labwright_protocol::procedure::Temperature;
use labwright_world::{Scene, heat};
use serde::{Deserialize, Serialize};

use super::{Behaviour, Hand, Need, temper};
use crate::motion::{Touching, first_that_works, headings};
use crate::performer::{Outcome, Performer};

/// Above the wick: well out of the heat.
const AWAY: f64 = 0.12;
const HOT_CELSIUS: f64 = 80.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Warm {
    pub over: String,
    pub goal: Temperature,
    /// How long it is kept at the goal.
    pub seconds: f64,
}

impl Behaviour for Warm {
    fn describe(&self) -> String {
        format!("warm it over the {} {}", self.over, temper::describe(self.goal, self.seconds))
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Uses(Need::Carried)
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.over, Need::Tempers)]
    }

    fn fault(&self) -> Option<String> {
        temper::fault(self.seconds)
    }

    fn seconds(&self, scene: &Scene) -> f64 {
        const LONGEST_LAB_S: f64 = 1000.0;
        12.0 + self.seconds + LONGEST_LAB_S / scene.time_scale
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        let (vessel, lamp) = (performer.holding()?.object, performer.find(&self.over)?);
        let band = temper::band(self.goal, performer.object(vessel))?;
        let aim = match self.goal {
            // For a time in the flame, it is held in the flame until it is nearly too hot.
            Temperature::AtLeast(_) if self.seconds > 0.0 => {
                let boils = performer.object(vessel).contents.boiling_celsius();
                temper::aim(band).max(boils.map_or(HOT_CELSIUS, |own| HOT_CELSIUS.min(own - 10.0)))
            }
            _ => temper::aim(band),
        };
        let start = performer.plan()?;
        let state = performer.object(lamp);
        let wick = state.pose.transform_point(DVec3::Z * state.model.height());
        let kept = start.stance().heading;
        let ways = [kept].into_iter().chain(headings(wick, kept));
        let (plan, away) = first_that_works(ways, |heading| {
            let on_wick = start.load()?.upright(wick, heading);
            let above = start.travel(on_wick.raised(heat::flame_gap(0.0)))?;
            let lowest = above.line(on_wick.raised(heat::flame_gap(1.0)), Touching::default())?;
            lowest.line(on_wick.raised(AWAY), Touching::default())?;
            Ok((above, on_wick.raised(AWAY)))
        })?;
        performer.run(&plan)?;
        temper::keep(performer, vessel, band, self.seconds, |performer| {
            regulate(performer, vessel, lamp, aim)
        })?;
        let out = performer.plan()?.line(away, Touching::default())?;
        performer.run(&out)
    }
}

/// One action towards the height at which what is lacking would be made up in a second.
fn regulate(performer: &mut Performer, vessel: usize, lamp: usize, aim: f64) -> Outcome {
    const GAIN: f64 = 0.4;
    const LONGEST_STRIDE: f64 = 0.006;
    performer.holding()?;
    let state = performer.object(vessel);
    let degrees_per_lab_s = (aim - state.celsius) / performer.truth().time_scale;
    let wanted = heat::flame_gap(heat::closeness_for(state, degrees_per_lab_s));
    let gap = heat::height_over(performer.object(lamp), state).ok_or("it is not over the flame")?;
    let stride = (GAIN * (wanted - gap)).clamp(-LONGEST_STRIDE, LONGEST_STRIDE);
    performer.move_to(performer.stance().raised(stride))
}
