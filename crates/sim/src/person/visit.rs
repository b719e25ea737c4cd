//! One visit, as a series of movements of the person's hand.

use std::f64::consts::TAU;

use glamx::{DPose3, DQuat, DVec3};
use labwright_world::cavity::bisect;
use labwright_world::person::{Deed, Hand, Space, Wand, store};
use labwright_world::pouring::{Jet, REPOSE};
use labwright_world::truth::Stream;
use labwright_world::{Model, ObjectState, Truth};

use super::TICK_S;
use super::belongings::Belongings;
use crate::rigid::Rigid;

/// Chores for which the thing is taken out of the room and brought back.
const ELSEWHERE: [&str; 10] = [
    "autoclav",
    "sterili",
    "freez",
    "thaw",
    "fridge",
    "refrigerat",
    "wash",
    "rins",
    "microwav",
    "sonicat",
];

#[derive(Clone, Copy, PartialEq)]
enum Leg {
    Come,
    Go,
    /// Out of sight.
    Stay,
    Tip,
    Pour,
    Untip,
    /// With the wand.
    Work,
    Take,
    Give,
}

/// Each with the robot's seconds that it takes.
type Legs = Vec<(Leg, f64)>;

#[derive(Clone, Copy)]
enum Job {
    /// With the grams that are still to go.
    Pour {
        from: usize,
        grams: f64,
    },
    Light(bool),
    Write,
    /// Takes the object, and brings this one: another, or the same.
    Exchange(usize),
}

#[derive(Clone)]
pub(super) struct Visit {
    pub space: Space,
    object: usize,
    /// Where the object stood as the visit began.
    site: DPose3,
    job: Job,
    legs: Legs,
    leg: usize,
    leg_ticks: u32,
    /// What is in the hand, and its pose.
    carried: Option<(usize, DPose3)>,
}

impl Visit {
    pub fn begin(deed: &Deed, space: Space, truth: &Truth) -> Option<Self> {
        use Leg::*;
        let object = truth.index_of(deed.object())?;
        let own = &truth.objects[object];
        let exchange = |s| vec![(Take, 0.4), (Go, 1.4), (Stay, s), (Come, 1.6), (Give, 0.4)];
        let elsewhere =
            |what: &str| ELSEWHERE.iter().any(|stem| what.to_lowercase().contains(stem));
        let (job, work) = match deed {
            Deed::Add { from, grams, .. } => (
                Job::Pour { from: truth.index_of(from)?, grams: *grams },
                vec![(Tip, 0.8), (Pour, (0.8 * grams.cbrt()).clamp(1.0, 4.0)), (Untip, 0.6)],
            ),
            Deed::Light { lit, .. } => (Job::Light(*lit), vec![(Work, 1.4)]),
            Deed::Swap { new, .. } => (Job::Exchange(truth.index_of(new)?), exchange(0.6)),
            Deed::Chore { what, .. } if elsewhere(what) && !own.model.fixed => {
                (Job::Exchange(object), exchange(3.0))
            }
            Deed::Chore { .. } => (Job::Write, vec![(Work, 2.5)]),
        };
        let legs = [vec![(Come, 1.6)], work, vec![(Go, 1.2)]].concat();
        let carried = match job {
            Job::Pour { from, .. } => Some((from, store(from))),
            _ => None,
        };
        Some(Self { space, object, site: own.pose, job, legs, leg: 0, leg_ticks: 0, carried })
    }

    pub fn carried(&self) -> Option<(usize, DPose3)> {
        self.carried
    }

    pub fn seconds(&self) -> f64 {
        let past: f64 = self.legs.iter().take(self.leg).map(|(_, seconds)| seconds).sum();
        past + f64::from(self.leg_ticks) * TICK_S
    }

    /// Lets one tick pass. None once the hand has gone.
    pub fn tick(
        &mut self,
        truth: &mut Truth,
        rigid: &mut Rigid,
        kept: &mut Belongings,
    ) -> Option<Hand> {
        let &(leg, seconds) = self.legs.get(self.leg)?;
        let ticks = (seconds / TICK_S).round() as u32;
        self.leg_ticks += 1;
        let share = f64::from(self.leg_ticks) / f64::from(ticks);
        let ends = self.leg_ticks == ticks;
        match (&mut self.job, leg) {
            (Job::Pour { from, grams }, Leg::Pour) => {
                let now = *grams / f64::from(ticks - self.leg_ticks + 1);
                *grams -= now;
                pour(truth, *from, self.object, now);
            }
            (Job::Light(lit), Leg::Work) if share > 0.5 => {
                truth.objects[self.object].running = *lit
            }
            (&mut Job::Exchange(new), _) if ends => self.exchange(leg, new, truth, rigid, kept),
            _ => {}
        }
        let mut hand = self.at_work(leg, share, truth);
        hand.pose.translation += self.withdrawn(match leg {
            Leg::Come => 1.0 - share,
            Leg::Go => share,
            Leg::Stay => 1.0,
            _ => 0.0,
        });
        if let Some((object, pose)) = &mut self.carried {
            let model = &truth.objects[*object].model;
            let (height, turn) = match self.job {
                Job::Pour { .. } => (pouring_height(model), hand.pose.rotation),
                _ => (grip(model).0, self.site.rotation),
            };
            *pose = DPose3::from_parts(hand.pose.translation - turn * DVec3::Z * height, turn);
        }
        if ends {
            (self.leg, self.leg_ticks) = (self.leg + 1, 0);
        }
        Some(hand)
    }

    /// The body of what is only borrowed stays where it is, and is so found there again.
    fn exchange(
        &mut self,
        ended: Leg,
        new: usize,
        truth: &mut Truth,
        rigid: &mut Rigid,
        kept: &mut Belongings,
    ) {
        let old = self.object;
        let mut stand = |kept: &Belongings, bearer: usize, pose: DPose3| {
            kept.with(bearer, pose)
                .filter(|_| new != old)
                .for_each(|(own, pose)| rigid.stand(own, pose));
        };
        match ended {
            Leg::Take => {
                kept.take(old, truth);
                stand(kept, old, store(old));
                self.carried = Some((old, self.site));
            }
            Leg::Stay => self.carried = Some((new, self.site)),
            Leg::Give => {
                stand(kept, new, self.site);
                kept.give_up(new);
                self.carried = None;
            }
            _ => {}
        }
    }

    /// The hand as it is at the object, this far through a leg.
    fn at_work(&self, leg: Leg, share: f64, truth: &Truth) -> Hand {
        const FIST: f64 = 0.006;
        let model = &truth.objects[self.object].model;
        let facing = DQuat::from_rotation_z(self.space.outward.to_angle());
        let at_work = !matches!(leg, Leg::Come | Leg::Go | Leg::Stay);
        let up = |height: f64| self.site.transform_point(DVec3::Z * height);
        let pointing = |wand, at: DVec3| {
            let pose = DPose3::from_parts(at - facing * Wand::TIP, facing);
            Hand { pose, radius: FIST, wand: Some(wand), at_work }
        };
        match self.job {
            Job::Light(lit) => pointing(
                if lit { Wand::Lighter } else { Wand::Snuffer },
                up(model.height() + 0.004),
            ),
            Job::Write => {
                let turns = if at_work { TAU * share } else { 0.0 };
                let stroke = DVec3::new(0.0, 0.008 * turns.sin(), 0.003 * (7.0 * turns).sin());
                let (height, radius) = grip(model);
                let face = up(height.min(model.height())) + facing * (DVec3::X * radius + stroke);
                pointing(Wand::Pen, face)
            }
            Job::Exchange(_) => {
                let held = self.carried.map_or(self.object, |(object, _)| object);
                let (height, radius) = grip(&truth.objects[held].model);
                let open = match leg {
                    Leg::Take => 1.0 - share,
                    Leg::Give => share,
                    _ => f64::from(u8::from(self.carried.is_none())),
                };
                let pose = DPose3::from_parts(up(height), facing);
                Hand { pose, radius: radius + 0.012 * open, wand: None, at_work }
            }
            Job::Pour { from, .. } => {
                let tipped = match leg {
                    Leg::Tip => ease(share),
                    Leg::Pour => 1.0,
                    Leg::Untip => 1.0 - ease(share),
                    _ => 0.0,
                };
                let source = &truth.objects[from];
                let mouth = model.cavity.as_ref().map_or(model.height(), |own| own.lip().y);
                let over = DPose3::from_parts(up(mouth), facing);
                let pose = over * tipping(source, model.radius(), over.translation.z, tipped);
                Hand { pose, radius: grip(&source.model).1, wand: None, at_work }
            }
        }
    }

    /// The way from the object to out of sight: up first, to clear a rack and the neighbours.
    fn withdrawn(&self, share: f64) -> DVec3 {
        let lift = if let Job::Exchange(_) = self.job { 0.14 } else { 0.05 };
        let out = ((share - 0.15) / 0.85).max(0.0).powi(2);
        (self.space.outward * 1.1 * out).extend(lift * ease(share / 0.35) + 0.4 * out)
    }
}

/// The hand that pours, in a frame at the middle of the mouth that it pours into. `wide` is the
/// receiver's radius, and `high` the mouth's height.
fn tipping(source: &ObjectState, wide: f64, high: f64, tipped: f64) -> DPose3 {
    const STEEPEST: f64 = 2.0;
    let model = &source.model;
    let Some(cavity) = &model.cavity else { return DPose3::IDENTITY };
    let ml = source.contents.volume_ml();
    let brimming = bisect(0.0, STEEPEST, |tilt| cavity.held_ml(tilt, 0.0) <= ml);
    let brimming =
        (brimming + if source.contents.is_powder() { REPOSE } else { 0.0 }).min(STEEPEST);
    let (tilt, lip, shoulder) = (brimming * tipped, cavity.lip(), model.radius() - cavity.lip().x);
    // Upright it stands beside the receiver; tipped, its belly clears both the rim and the bench.
    let aside = (wide + shoulder + 0.015) * (1.0 - tipped).sqrt();
    let over_rim = 0.02 + shoulder + (wide / brimming.tan()).clamp(0.0, 0.06);
    let over_bench = lip.y * tilt.cos() + shoulder + 0.03 - high;
    let turn = DQuat::from_rotation_x(tilt);
    let spout = DVec3::new(0.0, -lip.x, lip.y - pouring_height(model));
    DPose3::from_parts(DVec3::new(0.0, aside, over_rim.max(over_bench)) - turn * spout, turn)
}

/// It is not counted among the truth's flows, which are the robot's doing.
fn pour(truth: &mut Truth, from: usize, to: usize, grams: f64) {
    let (source, receiver) = (&truth.objects[from], &truth.objects[to]);
    let Some(lip) = source.model.cavity.as_ref().map(|cavity| cavity.lip()) else { return };
    let origin = source.pose.transform_point(DVec3::new(0.0, -lip.x, lip.y));
    let level = receiver.pose.translation.z + receiver.surface.map_or(0.0, |own| own.level);
    let share = grams / source.contents.grams().max(1e-12);
    let falling = truth.objects[from].contents.take(share);
    let jet = Jet { origin, velocity: DVec3::ZERO, ml_per_s: falling.volume_ml() / TICK_S };
    truth.streams.push(Stream { from, jet, seconds: jet.time_to(level).unwrap_or(0.0) });
    truth.objects[to].contents.add(falling);
}

/// The height at which a hand holds it, and its radius there.
fn grip(model: &Model) -> (f64, f64) {
    const HALF_HAND: f64 = 0.04;
    let height = match model.needs_socket {
        Some(_) => model.height() - HALF_HAND / 2.0,
        None => model.height() / 2.0,
    };
    let height = height.max(HALF_HAND);
    let inside = model.cavity.as_ref().map(|own| own.radius_at(height.min(own.lip().y)) + 0.002);
    (height, inside.unwrap_or(model.radius()))
}

/// Low enough that the fingers leave the mouth free.
fn pouring_height(model: &Model) -> f64 {
    grip(model).0.min(model.height() - 0.055)
}

fn ease(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
