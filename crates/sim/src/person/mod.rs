//! The person, who watches the bench for a cue, and comes once the robot has stood back for a while.

mod belongings;
mod cue;
mod visit;

use std::sync::Arc;

use glamx::{DVec2, DVec3};
use labwright_robot::{Description, Mount, TICK_HZ};
use labwright_world::person::{Errand, Person, Space};
use labwright_world::{Layout, ObjectState, Truth};

use crate::rigid::Rigid;
use belongings::Belongings;
use cue::Watch;
use visit::Visit;

const TICK_S: f64 = 1.0 / TICK_HZ;
/// In radians a second. No one reaches in beside an arm that turns faster.
const CALM: f64 = 0.3;

#[derive(Clone)]
pub(crate) struct Colleague {
    /// Each with the delay that was drawn for it.
    errands: Arc<[(Errand, f64)]>,
    watch: Watch,
    /// For how long the robot has stood back.
    waited_s: f64,
    visit: Option<Visit>,
    belongings: Belongings,
}

impl Colleague {
    pub fn new(layout: &Layout, truth: &mut Truth) -> Self {
        let belongings = Belongings::new(truth);
        belongings.pose(truth, None);
        belongings.claim(truth);
        let errands = layout.errands.clone().into();
        Self { errands, watch: Watch::default(), waited_s: 0.0, visit: None, belongings }
    }

    /// Puts what they have where they have it, whatever its body does meanwhile.
    pub fn hold(&self, truth: &mut Truth) {
        self.belongings.pose(truth, self.visit.as_ref().and_then(Visit::carried));
    }

    pub fn tick(&mut self, robot: &Description, truth: &mut Truth, rigid: &mut Rigid) {
        let (errands, done) = (self.errands.clone(), truth.person.done);
        let Some((errand, delay_s)) = errands.get(done) else { return };
        let Some(object) = truth.object(errand.deed.object()) else { return };
        let cued = self.visit.is_some() || self.watch.has_seen(&errand.cue, truth);
        if !cued {
            truth.person = Person {
                done,
                on_the_way: self.watch.is_pausing(&errand.cue),
                ..Person::default()
            };
            return;
        }
        let around = || clearest_space(object, robot, truth);
        let space = self.visit.as_ref().map_or_else(around, |visit| visit.space);
        let crowded = is_in(&space, robot, truth);
        let Some(visit) = &mut self.visit else {
            let stands_back = !crowded && !is_handling(truth);
            if !stands_back {
                self.waited_s = 0.0;
            } else if is_calm(truth) {
                self.waited_s += TICK_S;
            }
            if self.waited_s > *delay_s {
                self.visit = Visit::begin(&errand.deed, space, truth);
            }
            truth.person = Person { done, cued, on_the_way: stands_back, crowded, hand: None };
            return;
        };
        if let Some(hand) = visit.tick(truth, rigid, &mut self.belongings) {
            truth.person = Person { crowded, hand: Some(hand), ..truth.person };
        } else {
            (self.watch, self.waited_s, self.visit) = (Watch::default(), 0.0, None);
            truth.person = Person { done: done + 1, ..Person::default() };
            self.belongings.claim(truth);
        }
        self.hold(truth);
    }

    pub fn numbers(&self, truth: &Truth) -> Vec<f64> {
        if self.errands.is_empty() {
            return Vec::new();
        }
        let visiting_s = self.visit.as_ref().map_or(-1.0, Visit::seconds);
        [truth.person.done as f64, self.waited_s, visiting_s]
            .into_iter()
            .chain(self.watch.numbers())
            .collect()
    }
}

/// With its lane turned, if need be, so that the sleeve misses tall things and the cameras.
fn clearest_space(object: &ObjectState, robot: &Description, truth: &Truth) -> Space {
    const TURNS: [f64; 7] = [0.0, 0.25, -0.25, 0.5, -0.5, 0.8, -0.8];
    const SLEEVE: f64 = 0.07;
    // How fast the sleeve rises, and the room that a camera is given.
    const SLOPE: f64 = 0.25;
    const CAMERA: f64 = 0.35;
    let usual = Space::around(&object.model, &object.pose);
    let others = truth.objects.iter().filter(|other| !other.with_person && !other.held);
    let in_the_way = |space: &Space| {
        let things = others.clone().map(|other| {
            let (along, aside) = space.locate(other.pose.translation);
            let above = other.pose.translation.z + other.model.height()
                - object.pose.translation.z
                - SLOPE * along;
            let is_ahead = along > object.model.radius();
            let overlap = (other.model.radius() + SLEEVE - aside).min(above);
            if is_ahead { overlap.max(0.0) } else { 0.0 }
        });
        let cameras = robot.cameras.iter().filter(|camera| camera.mount == Mount::Base);
        let cameras = cameras
            .map(|camera| (CAMERA - space.locate(camera.mount_from_camera.translation).1).max(0.0));
        things.chain(cameras).sum::<f64>()
    };
    let turned =
        TURNS.map(|turn| Space { outward: DVec2::from_angle(turn).rotate(usual.outward), ..usual });
    let scored = turned.into_iter().map(|space| (in_the_way(&space), space));
    scored.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(usual, |(_, space)| space)
}

fn is_handling(truth: &Truth) -> bool {
    truth.objects.iter().any(|object| object.touched || object.held)
}

fn is_calm(truth: &Truth) -> bool {
    truth.arms.iter().all(|arm| arm.speed < CALM)
}

/// By each arm's joints, the ends of its hand and its grasp point, and both ends of what it holds.
fn is_in(space: &Space, robot: &Description, truth: &Truth) -> bool {
    const HALF_HAND: f64 = 0.1;
    let arms = robot.arms.iter().zip(&truth.arms).flat_map(|(arm, posture)| {
        let frames = arm.frames(&posture.joints);
        let hand = [-HALF_HAND, HALF_HAND].map(|y| frames.hand.transform_point(DVec3::Y * y));
        let joints = frames.links.into_iter().chain([frames.hand, frames.grasp]);
        joints.map(|frame| frame.translation).chain(hand)
    });
    let held = truth.objects.iter().filter(|object| object.held).flat_map(|object| {
        [0.0, object.model.height()].map(|z| object.pose.transform_point(DVec3::Z * z))
    });
    arms.chain(held).any(|point| space.contains(point))
}
