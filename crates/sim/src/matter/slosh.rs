//! Which way is up for the contents of a moving vessel.

use glamx::DVec3;
use labwright_world::pouring::REPOSE;
use labwright_world::{GRAVITY, ObjectState};

use super::TICK_S;

const SMOOTHING_S: f64 = 0.15;

#[derive(Clone)]
pub(super) struct Slosh {
    position: DVec3,
    velocity: DVec3,
    smoothed_acceleration: DVec3,
    /// The normal of a powder's surface, in the vessel's frame.
    heap: DVec3,
}

impl Slosh {
    pub fn at(position: DVec3) -> Self {
        Self { position, velocity: DVec3::ZERO, smoothed_acceleration: DVec3::ZERO, heap: DVec3::Z }
    }

    /// Takes the vessel's position one tick later.
    pub fn follow(&mut self, position: DVec3) {
        let velocity = (position - self.position) / TICK_S;
        let acceleration = (velocity - self.velocity) / TICK_S;
        self.smoothed_acceleration =
            self.smoothed_acceleration.lerp(acceleration, TICK_S / SMOOTHING_S);
        (self.position, self.velocity) = (position, velocity);
    }

    /// Lets a powder slide until its slope is no steeper than it can hold.
    pub fn heap(&mut self, object: &ObjectState) {
        let up = object.pose.inverse_transform_vector(self.up());
        let holds = if object.contents.grams() > 0.0 { REPOSE } else { 0.0 };
        let excess = self.heap.angle_between(up) - holds;
        if excess > 1e-6 {
            self.heap = self.heap.rotate_towards(up, excess).normalize();
        }
    }

    pub fn velocity(&self) -> DVec3 {
        self.velocity
    }

    /// Against smoothed effective gravity, in the base frame.
    pub fn up(&self) -> DVec3 {
        (self.smoothed_acceleration + DVec3::Z * GRAVITY).normalize_or(DVec3::Z)
    }

    /// In the vessel's frame.
    pub fn surface_normal(&self, object: &ObjectState) -> DVec3 {
        if object.contents.is_powder() {
            self.heap
        } else {
            object.pose.inverse_transform_vector(self.up())
        }
    }
}
