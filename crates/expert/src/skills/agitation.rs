//! A periodic motion, kept up until the contents have had enough. Shared by the skills that mix.

use std::f64::consts::TAU;

use glamx::DVec3;
use labwright_protocol::Until;
use labwright_robot::ACTION_HZ;
use labwright_world::ObjectState;
use labwright_world::truth::Agitation;

use super::unless_positive;
use crate::motion::{Plan, Stance, Touching, first_that_works, headings};
use crate::performer::{Outcome, Performer};

/// The longest that anything is mixed in the hope of dissolving it.
const PATIENCE_S: f64 = 90.0;
/// Actions over which the motion grows from rest, and dies away.
const RAMP: u32 = 4;

pub(super) struct Rhythm {
    pub centre: Stance,
    /// The offset is `along` times a sine, and `across` times a cosine.
    pub along: DVec3,
    pub across: DVec3,
    pub actions_per_turn: u32,
}

impl Rhythm {
    fn stance(&self, beat: u32, size: f64) -> Stance {
        let (sin, cos) = (TAU * f64::from(beat) / f64::from(self.actions_per_turn)).sin_cos();
        self.centre.shifted((self.along * sin + self.across * cos) * size)
    }

    fn growing(&self, beat: u32) -> Stance {
        self.stance(beat, (f64::from(beat) / f64::from(RAMP)).min(1.0))
    }

    /// Whether the arm can start it from the end of this plan, and keep it up.
    pub fn rehearse(&self, plan: &Plan, touching: Touching) -> Result<(), String> {
        let beats: Vec<_> =
            (1..=RAMP + 2 * self.actions_per_turn).map(|beat| self.growing(beat)).collect();
        plan.through(&beats, touching).map(drop)
    }

    /// `count` picks the running total that this motion adds to.
    pub fn keep_up(
        &self,
        performer: &mut Performer,
        vessel: usize,
        until: Until,
        count: fn(&Agitation) -> f64,
        before: f64,
    ) -> Outcome {
        // What the arm's lag and the dying away will add.
        const STILL_TO_COME_S: f64 = 0.3;
        let longest = seconds(until).max(PATIENCE_S) + 5.0;
        let mut beat = 0;
        while !enough(
            until,
            count(&performer.object(vessel).agitation) - before + STILL_TO_COME_S,
            performer.object(vessel),
        ) {
            beat += 1;
            if f64::from(beat) / ACTION_HZ > longest {
                return Err(format!("{longest:.0} s were not enough").into());
            }
            performer.holding()?;
            performer.move_to(self.growing(beat))?;
        }
        (1..=RAMP).try_for_each(|fade| {
            performer.move_to(self.stance(beat + fade, 1.0 - f64::from(fade) / f64::from(RAMP)))
        })?;
        // Or the start of the next move would pass for one more swing.
        performer.hold_still(0.4)
    }
}

/// Holds still while a machine does the mixing, which `done_s` says for how long it has done.
pub(super) fn wait_out(
    performer: &mut Performer,
    vessel: usize,
    until: Until,
    done_s: impl Fn(&labwright_world::Truth) -> f64,
) -> Outcome {
    let (longest, began_s) = (seconds(until).max(PATIENCE_S) + 5.0, performer.truth().seconds);
    while !enough(until, done_s(performer.truth()), performer.object(vessel)) {
        if performer.truth().seconds - began_s > longest {
            return Err(format!("{longest:.0} s were not enough").into());
        }
        performer.hold_still(1.0 / ACTION_HZ)?;
    }
    Ok(())
}

pub(super) fn enough(until: Until, done_s: f64, vessel: &ObjectState) -> bool {
    const LEAST_S: f64 = 3.0;
    let contents = &vessel.contents;
    let dissolved =
        done_s >= LEAST_S && contents.undissolved_grams() <= 0.003 * contents.solids_grams();
    match until {
        Until::Seconds(seconds) => done_s >= seconds,
        Until::Dissolved => dissolved,
        Until::SecondsOrDissolved(seconds) => dissolved || done_s >= seconds,
        Until::Times(times) => done_s >= f64::from(times).max(LEAST_S),
    }
}

/// Moves the held vessel itself, in the first clear place. `shape` gives `along` and `across` for a heading's direction.
pub(super) fn agitate_held(
    performer: &mut Performer,
    until: Until,
    count: fn(&Agitation) -> f64,
    shape: fn(DVec3) -> [DVec3; 2],
) -> Outcome {
    let vessel = performer.holding()?.object;
    let before = count(&performer.object(vessel).agitation);
    let start = performer.plan()?;
    let (here, heading) = (performer.object(vessel).pose.translation, start.stance().heading);
    let places = [0.04, 0.1, 0.2].map(|rise| here.with_z(here.z.min(0.15) + rise));
    let ways = [heading].into_iter().chain(headings(here, heading)).flat_map(|heading| {
        places.into_iter().flat_map(move |base| [1.0, 0.7].map(|size| (heading, base, size)))
    });
    let (plan, rhythm) = first_that_works(ways, |(heading, base, size)| {
        let centre = start.load()?.upright(base, heading);
        let [along, across] = shape(centre.forward()).map(|offset| offset * size);
        let (plan, rhythm) =
            (start.travel(centre)?, Rhythm { centre, along, across, actions_per_turn: 6 });
        rhythm.rehearse(&plan, Touching::default()).map(|()| (plan, rhythm))
    })?;
    performer.run(&plan)?;
    rhythm.keep_up(performer, vessel, until, count, before)
}

/// The most that it may take.
pub(super) fn seconds(until: Until) -> f64 {
    match until {
        Until::Seconds(seconds) | Until::SecondsOrDissolved(seconds) => seconds,
        Until::Dissolved => PATIENCE_S / 2.0,
        Until::Times(times) => 3.0 * f64::from(times),
    }
}

pub(super) fn fault(until: Until) -> Option<String> {
    unless_positive("time", seconds(until))
}

pub(super) fn describe(until: Until) -> String {
    match until {
        Until::Seconds(seconds) => format!("for {seconds:.1} s"),
        Until::Dissolved => "until all has dissolved".into(),
        Until::SecondsOrDissolved(seconds) => {
            format!("for {seconds:.1} s or until all has dissolved")
        }
        Until::Times(times) => format!("{times} times"),
    }
}
