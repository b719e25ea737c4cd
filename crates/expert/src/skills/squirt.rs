//! Squeezes a dose out of the held wash bottle.

use glamx::DVec3;
use labwright_protocol::Amount;
use labwright_robot::ACTION_HZ;
use labwright_world::Scene;
use labwright_world::catalogue::{Dispenses, HOLDING_N};
use labwright_world::cavity::bisect;
use labwright_world::dispensing::from_squeeze;
use serde::{Deserialize, Serialize};

use super::dose::{self, Dose};
use super::pour_path::Mouth;
use super::{Behaviour, Hand, Need};
use crate::motion::{Plan, Stance, Touching, first_that_works, headings};
use crate::performer::{Outcome, Performer};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Squirt {
    pub into: String,
    pub amount: Amount,
}

impl Behaviour for Squirt {
    fn describe(&self) -> String {
        format!("squirt {} into the {}", dose::describe(self.amount), self.into)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Uses(Need::Dispenses(Dispenses::Squeeze))
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.into, Need::Hollow)]
    }

    fn fault(&self) -> Option<String> {
        dose::fault(self.amount)
    }

    fn seconds(&self, _: &Scene) -> f64 {
        dose::seconds(self.amount)
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        const HOVER: f64 = 0.025;
        let (bottle, receiver) = (performer.holding()?.object, performer.find(&self.into)?);
        let stock = &performer.object(bottle).contents;
        let dose = Dose::new(performer.truth(), bottle, receiver, self.amount, stock);
        dose.is_possible()?;
        let mouth = Mouth::of(performer.truth(), receiver)?;

        let start = performer.plan()?;
        let carry = first_that_works(headings(mouth.centre, start.stance().heading), |heading| {
            let aim = aimed(&start, mouth, heading)?;
            let above = start.travel(aim.raised(HOVER))?;
            above.line(aim, Touching::default()).map(|_| above)
        })?;
        performer.run(&carry)?;
        // It may have turned a little in the hand on the way.
        let arrived = performer.plan()?.tightly();
        let aim = aimed(&arrived, mouth, arrived.stance().heading)?;
        performer.run(&arrived.line(aim, Touching::default())?)?;

        squeeze_out(performer, bottle, &dose)?;
        performer.squeeze(HOLDING_N)?;
        let away = performer.plan()?.tightly();
        performer.run(&away.line(aim.raised(HOVER), Touching::default())?)
    }
}

/// Upright, with the nozzle as low over the mouth as is clear.
fn aimed(plan: &Plan, mouth: Mouth, heading: f64) -> Result<Stance, String> {
    const MARGIN: f64 = 0.006;
    let load = plan.load()?;
    let nozzle = load.model.outlet().ok_or("it has no nozzle")?;
    first_that_works(1..25, |centimetres| {
        let over = mouth.centre + DVec3::Z * 0.01 * f64::from(centimetres);
        let stance = load.tilted(0.0, heading, |pose| over - pose.transform_point(nozzle));
        plan.clears(&stance, plan.opening(), MARGIN, Touching::default()).map(|()| stance)
    })
}

fn squeeze_out(performer: &mut Performer, bottle: usize, dose: &Dose) -> Outcome {
    const PATIENCE_S: f64 = 90.0;
    const HARDEST_N: f64 = 66.0;
    const EASING_S: f64 = 0.6;
    // What still comes while the fingers ease off, as seconds of the flow before.
    const TAIL_S: f64 = 0.07;
    let mut newtons = HOLDING_N;
    for _ in 0..(PATIENCE_S * ACTION_HZ) as u32 {
        let state = performer.object(bottle);
        let ml_per_g = state.contents.volume_ml() / state.contents.grams();
        let owed_ml = dose.owed_g(performer.truth()) * ml_per_g;
        if state.contents.grams() <= 0.0 || owed_ml <= from_squeeze(state.squeeze_n) * TAIL_S {
            return Ok(());
        }
        let wanted = (owed_ml / EASING_S).max(0.02 * dose.grams * ml_per_g);
        let goal = bisect(0.0, HARDEST_N, |newtons| from_squeeze(newtons) >= wanted);
        // The pads give a little, so the force that is felt is steered to the goal.
        newtons += 0.7 * (goal - state.squeeze_n);
        performer.squeeze(newtons)?;
    }
    Err(format!("it was still squirting after {PATIENCE_S} s").into())
}
