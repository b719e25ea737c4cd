//! Rubs the held cloth or sponge over each puddle until it is gone.

use std::f64::consts::TAU;

use glamx::{DVec2, DVec3};
use labwright_world::Scene;
use serde::{Deserialize, Serialize};

use super::{Behaviour, Hand, Need};
use crate::motion::{Plan, Stance, Touching, first_that_works, headings};
use crate::performer::{Outcome, Performer};

const HOVER: f64 = 0.02;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wipe {}

impl Behaviour for Wipe {
    fn describe(&self) -> String {
        "wipe up what is spilled".into()
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Uses(Need::Wipes)
    }

    fn seconds(&self, scene: &Scene) -> f64 {
        4.0 + scene.spills.iter().map(|spill| 10.0 + spill.grams / 2.0).sum::<f64>()
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        // Smaller drops are not worth the trip.
        const LEAST_ML: f64 = 0.02;
        let puddles = performer.truth().puddles.iter();
        let puddles = puddles.filter(|puddle| puddle.contents.volume_ml() > LEAST_ML);
        let centres: Vec<_> = puddles.map(|puddle| puddle.centre).collect();
        centres.into_iter().try_for_each(|centre| soak_up(performer, centre))
    }
}

fn soak_up(performer: &mut Performer, centre: DVec3) -> Outcome {
    const MOST_RUBS: usize = 12;
    let start = performer.plan()?;
    let on_bench = Touching::by_load(&[]);
    let ways = [(0.022, 10), (0.018, 16), (0.01, 16)].into_iter().flat_map(|circle| {
        let kept = [start.stance().heading].into_iter();
        kept.chain(headings(centre, start.stance().heading)).map(move |heading| (circle, heading))
    });
    let (down, circle) = first_that_works(ways, |(circle, heading)| {
        let over = start.load()?.upright(centre, heading);
        let down = start.travel(over.raised(HOVER))?.line(over, on_bench)?;
        rub(&down, circle).map(|_| (down, circle))
    })?;
    performer.run(&down)?;
    for _ in 0..MOST_RUBS {
        // Each rub starts from rest.
        performer.hold_still(0.1)?;
        let plan = performer.plan()?;
        if performer.truth().puddles.iter().all(|puddle| puddle.centre != centre) {
            return performer.run(&plan.line(plan.stance().raised(HOVER), on_bench)?);
        }
        performer.run(&rub(&plan, circle)?)?;
    }
    Err("it soaks up no more".into())
}

/// Two circles, which spiral out from where it stands and back in.
fn rub(from: &Plan, (radius, actions_per_turn): (f64, u32)) -> Result<Plan, String> {
    let ramp = actions_per_turn / 2;
    let actions = 2 * actions_per_turn + ramp;
    let stance = |beat: u32| -> Stance {
        let size = (f64::from(beat.min(actions - beat)) / f64::from(ramp)).min(1.0);
        let around = DVec2::from_angle(TAU * f64::from(beat) / f64::from(actions_per_turn));
        from.stance().shifted((around * radius * size).extend(0.0))
    };
    from.through(&(1..=actions).map(stance).collect::<Vec<_>>(), Touching::by_load(&[]))
}
