//! Runs a dose out of a burette into the vessel under it, easing the tap towards the last drop.

use std::f64::consts::TAU;

use glamx::DVec3;
use labwright_protocol::Amount;
use labwright_robot::ACTION_HZ;
use labwright_world::catalogue::Dispenses;
use labwright_world::cavity::bisect;
use labwright_world::dispensing::through_tap;
use labwright_world::{DROP_ML, ObjectState, Scene};
use serde::{Deserialize, Serialize};

use super::dose::{self, Dose};
use super::pick::{FINGER_ROOM, stand_off};
use super::{Behaviour, Hand, Need};
use crate::motion::{Stance, Touching, first_that_works, headings};
use crate::performer::{Outcome, Performer};

/// The most that the tap is turned in one action, in radians.
const STRIDE: f64 = 0.1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RunIn {
    pub from: String,
    pub into: String,
    pub amount: Amount,
}

impl Behaviour for RunIn {
    fn describe(&self) -> String {
        let amount = dose::describe(self.amount);
        format!("run {amount} from the {} into the {}", self.from, self.into)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Empty
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.from, Need::Dispenses(Dispenses::Tap)), (&self.into, Need::Hollow)]
    }

    fn fault(&self) -> Option<String> {
        dose::fault(self.amount)
    }

    fn seconds(&self, _: &Scene) -> f64 {
        30.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        let (from, into) = (performer.find(&self.from)?, performer.find(&self.into)?);
        let (burette, receiver) = (performer.object(from).clone(), performer.object(into));
        let tip = burette.pose.transform_point(burette.model.outlet().ok_or("it has no tip")?);
        let mouth = receiver.model.cavity.as_ref().map_or(0.0, |cavity| cavity.lip().x);
        if (tip - receiver.pose.translation).truncate().length() > mouth {
            return Err(format!("the {} is not under its tip", self.into).into());
        }
        let dose = Dose::by_drops(performer.truth(), from, into, self.amount, &burette.contents);
        dose.is_possible()?;

        let mut tap = Tap::take(performer, from, burette)?;
        tap.deliver(performer, &dose)?;
        tap.shut_and_leave(performer)
    }
}

/// The knob of a tap's lever, between the fingers.
struct Tap {
    index: usize,
    burette: ObjectState,
    /// The hand keeps its angles, and the knob turns between the pads.
    hand: Stance,
    /// As commanded.
    angle: f64,
}

impl Tap {
    fn take(performer: &mut Performer, index: usize, burette: ObjectState) -> Outcome<Self> {
        // The fingers push the knob across their heading, so they must lie roughly along the lever.
        const MOST_ASKEW: f64 = 0.95;
        const PINCH: f64 = 0.0006;
        let start = performer.plan()?;
        let mut tap = Self { index, angle: burette.parts[0], burette, hand: start.stance() };
        let (radius, widest) = (tap.knob_radius(), tap.widest());
        let halfway = tap.knob(widest / 2.0);
        let inwards = (tap.burette.pose.translation - halfway).truncate().to_angle();
        let askew =
            |heading: f64| ((heading - inwards + TAU / 2.0).rem_euclid(TAU) - TAU / 2.0).abs();
        let mut headings = headings(halfway, start.stance().heading);
        headings.retain(|&heading| askew(heading) < MOST_ASKEW);
        let ways = [40.0, 25.0, 55.0].into_iter().flat_map(|steepness: f64| {
            headings.iter().map(move |&heading| (heading, (steepness - 90.0).to_radians()))
        });
        let (start, touching) = (start.opening_to(2.0 * (radius + FINGER_ROOM)), tap.touching());
        let plan = first_that_works(ways, |(heading, pitch)| {
            tap.hand = Stance { position: DVec3::ZERO, heading, roll: 0.0, pitch };
            let at = tap.stance(tap.angle);
            start.clears(&at, start.opening_to_come(), 0.0, touching)?;
            let ready = start.travel(at.withdrawn(stand_off(radius)))?;
            let held =
                ready.grip(start.opening_to_come()).line(at, touching)?.grip(2.0 * radius - PINCH);
            held.line(tap.stance(widest / 2.0), touching)?.line(tap.stance(widest), touching)?;
            Ok(held)
        })?;
        performer.run(&plan)?;
        Ok(tap)
    }

    fn deliver(&mut self, performer: &mut Performer, dose: &Dose) -> Outcome {
        const PATIENCE_S: f64 = 90.0;
        // Slow enough to shut the tap between two drops.
        const DRIPPING_ML_PER_S: f64 = 0.08;
        const EASING_S: f64 = 0.8;
        let tip = self.burette.model.outlet().unwrap_or_default();
        for _ in 0..(PATIENCE_S * ACTION_HZ) as u32 {
            let state = performer.object(self.index);
            let Some(surface) = state.surface else { return Ok(()) };
            let ml_per_g = state.contents.volume_ml() / state.contents.grams();
            let owed_ml = dose.owed_g(performer.truth()) * ml_per_g;
            if owed_ml <= DROP_ML / 2.0 {
                return Ok(());
            }
            let wanted = ((owed_ml - DROP_ML) / EASING_S).max(DRIPPING_ML_PER_S);
            let share =
                bisect(0.0, 1.0, |share| through_tap(share, surface.level - tip.z) >= wanted);
            self.turn_towards(performer, share * self.widest())?;
        }
        Err(format!("it was still running after {PATIENCE_S} s").into())
    }

    fn shut_and_leave(&mut self, performer: &mut Performer) -> Outcome {
        while self.angle > 0.0 {
            self.turn_towards(performer, 0.0)?;
        }
        let radius = self.knob_radius();
        let open = performer.plan()?.grip(2.0 * (radius + FINGER_ROOM));
        let clear = open.stance().withdrawn(stand_off(radius));
        performer.run(&open.line(clear, self.touching())?)
    }

    fn turn_towards(&mut self, performer: &mut Performer, goal: f64) -> Outcome {
        self.angle = goal.clamp(self.angle - STRIDE, self.angle + STRIDE);
        performer.move_to(self.stance(self.angle))
    }

    fn stance(&self, angle: f64) -> Stance {
        Stance { position: self.knob(angle), ..self.hand }
    }

    /// Where to hold it: near its top, clear of the lever.
    fn knob(&self, angle: f64) -> DVec3 {
        const BELOW_THE_TOP: f64 = 0.008;
        let lever = &self.burette.model.parts[0];
        let knob = &lever.solids[0];
        let held = knob.centre + DVec3::Z * (knob.shape.half_extents().z - BELOW_THE_TOP);
        (self.burette.pose * lever.motion(angle)).transform_point(held)
    }

    fn knob_radius(&self) -> f64 {
        self.burette.model.parts[0].solids[0].shape.half_extents().x
    }

    fn widest(&self) -> f64 {
        self.burette.model.parts[0].range[1]
    }

    fn touching(&self) -> Touching<'static> {
        Touching { fingers: Some(self.index), ..Touching::default() }
    }
}
