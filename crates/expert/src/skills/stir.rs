//! Stirs a vessel with the held tool.

use glamx::DVec3;
use labwright_protocol::Until;
use labwright_world::Scene;
use serde::{Deserialize, Serialize};

use super::agitation::{self, Rhythm};
use super::dip::{dip, vessel_and_seat, withdraw};
use super::{Behaviour, Hand, Need};
use crate::motion::Touching;
use crate::performer::{Outcome, Performer};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stir {
    pub vessel: String,
    pub until: Until,
}

impl Behaviour for Stir {
    fn describe(&self) -> String {
        format!("stir the {} {}", self.vessel, agitation::describe(self.until))
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Uses(Need::Stirs)
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.vessel, Need::Hollow)]
    }

    fn fault(&self) -> Option<String> {
        agitation::fault(self.until)
    }

    fn seconds(&self, _: &Scene) -> f64 {
        8.0 + agitation::seconds(self.until)
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        const ABOVE_THE_FLOOR: f64 = 0.003;
        const WIDEST: f64 = 0.02;
        let vessel = performer.find(&self.vessel)?;
        let tool_radius = performer.object(performer.holding()?.object).model.radius();
        let state = performer.object(vessel);
        let cavity = state.model.cavity.as_ref().ok_or("it is not hollow")?;
        let height = cavity.floor() + ABOVE_THE_FLOOR;
        let room = cavity.lip().x.min(cavity.radius_at(height + tool_radius)) - tool_radius;
        if room < 0.003 {
            return Err("the tool is too wide to move in it".into());
        }
        let radius = (0.65 * room).min(WIDEST);
        let actions_per_turn = if radius < 0.01 { 6 } else { 8 };
        let circling = |centre| Rhythm {
            centre,
            along: DVec3::X * radius,
            across: DVec3::Y * radius,
            actions_per_turn,
        };
        let around = vessel_and_seat(performer, vessel);
        let inside = Touching::by_load(&around);
        let before = state.agitation.stirred_s;

        let above =
            dip(performer, vessel, height, |plan| circling(plan.stance()).rehearse(plan, inside))?;
        circling(performer.stance()).keep_up(
            performer,
            vessel,
            self.until,
            |totals| totals.stirred_s,
            before,
        )?;
        withdraw(performer, vessel, above)
    }
}
