//! Tips the held vessel over a mouth, and steers the flow. Shared by the skills that pour.

use std::f64::consts::PI;

use labwright_robot::ACTION_HZ;
use labwright_world::cavity::bisect;
use labwright_world::pouring::{REPOSE, outflow};
use labwright_world::{Cavity, Mixture};

use super::dose::Dose;
use super::pour_path::{Mouth, PourPath};
use super::regrasp::with_any_grasp;
use crate::motion::{Plan, Touching, first_that_works, headings};
use crate::performer::{Outcome, Performer};

const STEP_S: f64 = 1.0 / ACTION_HZ;
/// How far short of flowing a vessel is carried, in radians.
const SAFE_TILT: f64 = 0.35;
/// In radians a second: the first that the arm can keep up is used.
const TILT_SPEEDS: [f64; 3] = [0.8, 0.5, 0.3];
const SPEEDING_UP_S: f64 = 0.4;

/// Pours the dose, or with none, all that there is.
pub(super) fn tip_into(performer: &mut Performer, receiver: usize, dose: Option<&Dose>) -> Outcome {
    let source = performer.holding()?.object;
    let start = performer.plan()?;
    let (mouth, contents) =
        (Mouth::of(performer.truth(), receiver)?, &performer.object(source).contents);
    let cavity = start.load()?.model.cavity.as_ref().ok_or("what is held is not hollow")?;
    if [receiver, source].iter().any(|&vessel| performer.object(vessel).is_covered()) {
        return Err("a cap or a lid is in the way".into());
    }
    if contents.grams() <= 0.0 {
        return Err("it is empty".into());
    }
    dose.map_or(Ok(()), Dose::is_possible)?;
    let share_kept =
        dose.map_or(0.0, |dose| (1.0 - dose.owed_g(performer.truth()) / contents.grams()).max(0.0));
    let first = (brimming_tilt(cavity, contents, 1.0) - SAFE_TILT).max(0.0);
    let last = brimming_tilt(cavity, contents, share_kept.max(0.001)) + 0.25;
    let (is_powder, mut start) = (contents.is_powder(), Some(start));
    let (approach, Wrist { path, top_speed, .. }) = with_any_grasp(performer, |performer| {
        let start = start.take().map_or_else(|| performer.plan(), Ok)?;
        Ok(choose_path(&start, is_powder, mouth, [first, last])?)
    })?;
    performer.run(&approach)?;

    // Tipping it may have turned it in the hand.
    let arrived = performer.plan()?.tightly();
    let path = PourPath::new(&arrived, path.powder, mouth, path.heading, path.tilts)?;
    performer.run(&arrived.line(path.stance(first), Touching::default())?)?;
    let mut wrist = Wrist::new(path, top_speed);
    wrist.pour(performer, source, dose)?;
    let safe =
        brimming_tilt(&wrist.path.cavity, &performer.object(source).contents, 1.0) - SAFE_TILT;
    wrist.tip_back(performer, safe.min(1.0).max(first))
}

/// The tilt at which this share of the contents is all that stays in.
fn brimming_tilt(cavity: &Cavity, contents: &Mixture, share: f64) -> f64 {
    let kept = contents.volume_ml() * share;
    bisect(0.0, PI, |tilt| cavity.held_ml(tilt, 0.0) <= kept)
        + if contents.is_powder() { REPOSE } else { 0.0 }
}

/// A short fall is easier to aim, so the lowest paths that can be reached are preferred.
fn choose_path(
    start: &Plan,
    powder: bool,
    mouth: Mouth,
    tilts: [f64; 2],
) -> Result<(Plan, Wrist), String> {
    const METRES_PER_RANK: f64 = 0.002;
    let mut paths: Vec<_> = (headings(mouth.centre, start.stance().heading)
        .into_iter()
        .enumerate())
    .map(|(rank, heading)| {
        let path = PourPath::new(start, powder, mouth, heading, tilts);
        let falls = |path: &PourPath| path.fall(tilts[0] + SAFE_TILT).max(path.fall(tilts[1]));
        (path.as_ref().map_or(f64::MAX, falls) + rank as f64 * METRES_PER_RANK, path)
    })
    .collect();
    paths.sort_by(|a, b| a.0.total_cmp(&b.0));
    let ways =
        TILT_SPEEDS.into_iter().flat_map(|speed| paths.iter().map(move |(_, path)| (path, speed)));
    first_that_works(ways, |(path, speed)| {
        let path = path.clone()?;
        let approach = start.travel(path.stance(tilts[0]))?;
        let mut rehearsal = Wrist::new(path, speed);
        let mut stances = Vec::new();
        while tilts[1] - rehearsal.tilt > 1e-3 {
            rehearsal.turn_at(rehearsal.speed_towards(tilts[1]));
            stances.push(rehearsal.path.stance(rehearsal.tilt));
        }
        approach.through(&stances, Touching::default())?;
        Ok((approach, rehearsal))
    })
}

struct Wrist {
    path: PourPath,
    /// As commanded.
    tilt: f64,
    speed: f64,
    top_speed: f64,
    /// Where the servos should have brought the tilt by now.
    trailing: f64,
}

impl Wrist {
    fn new(path: PourPath, top_speed: f64) -> Self {
        Self { tilt: path.tilts[0], trailing: path.tilts[0], speed: 0.0, top_speed, path }
    }

    fn pour(&mut self, performer: &mut Performer, source: usize, dose: Option<&Dose>) -> Outcome {
        const PATIENCE_S: f64 = 90.0;
        // What still flows while the vessel tips back, as seconds of the flow before.
        const TAIL_S: f64 = 0.13;
        let at_first_g = performer.object(source).contents.grams();
        for _ in 0..(PATIENCE_S * ACTION_HZ) as u32 {
            performer.holding()?;
            let (truth, state) = (performer.truth(), performer.object(source));
            let (grams, ml) = (state.contents.grams(), state.contents.volume_ml());
            if grams <= 0.001 * at_first_g {
                return Ok(());
            }
            let flowing = truth
                .streams
                .iter()
                .find(|stream| stream.from == source)
                .map_or(0.0, |s| s.jet.ml_per_s);
            let wanted = match dose {
                None => self.greatest_flow().min((at_first_g * ml / grams).max(4.0) / 1.5),
                Some(dose) => {
                    let (owed, whole) = (dose.owed_g(truth) * ml / grams, dose.grams * ml / grams);
                    if owed <= flowing * TAIL_S {
                        return Ok(());
                    }
                    ((owed - flowing * 0.2) / 0.6)
                        .min(whole / 2.5)
                        .max(0.035 * whole)
                        .min(self.greatest_flow())
                }
            };
            let soon = (ml - flowing * 0.15).max(ml / 2.0);
            let goal = self.tilt_for(wanted, soon) - (state.tilt() - self.trailing);
            self.steer(performer, goal)?;
        }
        Err(format!("it was still pouring after {PATIENCE_S} s").into())
    }

    fn tip_back(&mut self, performer: &mut Performer, to: f64) -> Outcome {
        while self.tilt > to + 1e-3 || self.speed.abs() > 0.05 {
            self.steer(performer, to)?;
        }
        Ok(())
    }

    /// In mL a second: a jet about a third as wide as the mouth.
    fn greatest_flow(&self) -> f64 {
        const LANDING_SPEED: f64 = 0.55;
        (PI * (0.25 * self.path.mouth.radius).powi(2) * LANDING_SPEED * 1e6).min(70.0)
    }

    fn tilt_for(&self, ml_per_s: f64, ml: f64) -> f64 {
        let path = &self.path;
        bisect(0.0, path.tilts[1], |tilt| {
            let flow = outflow(&path.cavity, ml, tilt, path.powder);
            flow.ml_per_s >= ml_per_s || flow.speed >= path.fastest(tilt)
        })
    }

    /// One action's turn, with as much of the change of speed as the joints allow.
    fn steer(&mut self, performer: &mut Performer, goal: f64) -> Outcome {
        let change = self.speed_towards(goal) - self.speed;
        let strain = |speed: &f64| {
            performer.strain_of(self.path.stance(self.tilt + speed * STEP_S)).max(0.95)
        };
        let gentler = [1.0, 0.6, 0.3, 0.0].map(|share| self.speed + share * change);
        let slower = [0.85, 0.7].map(|share| self.speed * share);
        let speed =
            gentler.into_iter().chain(slower).min_by(|a, b| strain(a).total_cmp(&strain(b)));
        self.turn_at(speed.unwrap_or(self.speed));
        performer.move_to(self.path.stance(self.tilt))
    }

    /// For the next action: as fast as can still stop at the goal.
    fn speed_towards(&self, goal: f64) -> f64 {
        let way = goal.clamp(self.path.tilts[0], self.path.tilts[1]) - self.tilt;
        let acceleration = self.top_speed / SPEEDING_UP_S;
        let change = acceleration * STEP_S;
        let stoppable =
            (change * change / 4.0 + 1.4 * acceleration * way.abs()).sqrt() - change / 2.0;
        let wanted = (0.7 * way.abs() / STEP_S).min(stoppable).min(self.top_speed).copysign(way);
        wanted.clamp(self.speed - change, self.speed + change)
    }

    fn turn_at(&mut self, speed: f64) {
        const SERVO_LAG_S: f64 = 0.05;
        self.speed = speed;
        let behind =
            (self.trailing - self.tilt + self.speed * SERVO_LAG_S) * (-STEP_S / SERVO_LAG_S).exp();
        self.tilt += self.speed * STEP_S;
        self.trailing = self.tilt - self.speed * SERVO_LAG_S + behind;
    }
}
