//! Turns the held vessel, closed, upside down and back.

use std::f64::consts::TAU;

use glamx::DVec3;
use labwright_world::Scene;
use serde::{Deserialize, Serialize};

use super::{Behaviour, Hand, Need};
use crate::motion::{Plan, Stance, Touching, first_that_works, headings};
use crate::performer::{Outcome, Performer};

/// The most that are made in the hope of dissolving something.
const PATIENCE: u32 = 25;

/// With both ends given, it stops at whichever comes first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Invert {
    pub times: Option<u32>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub until_dissolved: bool,
}

impl Behaviour for Invert {
    fn describe(&self) -> String {
        match self.times {
            Some(1) => "invert it once".into(),
            Some(times) => format!("invert it {times} times"),
            None => "invert it until all has dissolved".into(),
        }
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Uses(Need::Hollow)
    }

    fn fault(&self) -> Option<String> {
        let endless = self.times.is_none() && !self.until_dissolved;
        endless.then(|| "it needs `times`, `until_dissolved` or both".into())
    }

    fn seconds(&self, _: &Scene) -> f64 {
        4.0 + 5.0 * f64::from(self.times.unwrap_or(PATIENCE / 2))
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        let vessel = performer.holding()?.object;
        if !performer.object(vessel).is_sealed() {
            return Err("it is not closed".into());
        }
        for _ in 0..self.times.unwrap_or(PATIENCE) {
            let start = performer.plan()?;
            performer.run(&over_and_back(&start).or_else(|_| somewhere_else(&start))?)?;
            let contents = &performer.object(vessel).contents;
            if self.until_dissolved
                && contents.undissolved_grams() <= 0.003 * contents.solids_grams()
            {
                return Ok(());
            }
        }
        self.times.map(drop).ok_or_else(|| format!("{PATIENCE} times were not enough").into())
    }
}

/// Goes to where there is room first.
fn somewhere_else(start: &Plan) -> Result<Plan, String> {
    let here = start.stance().position;
    let outward = here.with_z(0.0).normalize_or(DVec3::X);
    let places =
        [(0.52, 0.24), (0.52, 0.34), (0.6, 0.42)].map(|(out, up)| (outward * out).with_z(up));
    let ways = places.into_iter().flat_map(|place| {
        headings(place, start.stance().heading).into_iter().map(move |heading| (place, heading))
    });
    first_that_works(ways, |(position, heading)| {
        let upright = Stance { position, ..start.load()?.upright(position, heading) };
        over_and_back(&start.travel(upright)?)
    })
}

/// About the fingers, the same way as for pouring.
fn over_and_back(from: &Plan) -> Result<Plan, String> {
    const TURN: f64 = 145_f64.to_radians();
    let upright = from.stance();
    first_that_works([36, 48], |actions: u32| {
        let stance = |beat: u32| {
            let share = (1.0 - (TAU * f64::from(beat) / f64::from(actions)).cos()) / 2.0;
            Stance { pitch: upright.pitch + TURN * share, ..upright }
        };
        from.through(&(1..=actions).map(stance).collect::<Vec<_>>(), Touching::default())
    })
}
