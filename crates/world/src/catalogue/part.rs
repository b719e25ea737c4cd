//! What moves on a joint of its model: a door, a drawer, a knob, a trigger.

use glamx::{DPose3, DQuat, DVec3};

use super::{Seat, Solid};

/// Its geometry is in the model's frame, as it stands at position 0.
#[derive(Debug, Clone, Default)]
pub struct Part {
    pub name: String,
    pub joint: Joint,
    /// A point on a hinge's axis.
    pub pivot: DVec3,
    /// A unit vector.
    pub axis: DVec3,
    /// Radians or metres.
    pub range: [f64; 2],
    pub mass_kg: f64,
    pub solids: Vec<Solid>,
    pub seats: Vec<Seat>,
    pub feel: Feel,
    /// It is the door, lid or drawer of its model: shut at 0, and open at the end of its range.
    pub closes: bool,
    /// It is geared to the part of this index, and stands at that one's position times this.
    pub follows: Option<(usize, f64)>,
    pub handle: Option<Handle>,
}

/// A round bar or knob that the fingers close on from above.
#[derive(Debug, Clone, Copy)]
pub struct Handle {
    pub at: DVec3,
    pub radius: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Joint {
    #[default]
    Hinge,
    Slide,
}

/// How a joint resists, in newtons and metres for a slide, or newton metres and radians for a hinge.
#[derive(Debug, Clone, Copy, Default)]
pub struct Feel {
    pub friction: f64,
    pub damping: f64,
    pub armature: f64,
    /// Of a spring that pulls it towards 0.
    pub stiffness: f64,
    /// What that spring already pulls at 0.
    pub preload: f64,
    /// Its own weight moves it. Otherwise it is counterbalanced.
    pub swings: bool,
}

impl Part {
    /// Carries its geometry from position 0 to this one.
    pub fn motion(&self, position: f64) -> DPose3 {
        match self.joint {
            Joint::Slide => DPose3::from_translation(self.axis * position),
            Joint::Hinge => {
                let turn = DQuat::from_axis_angle(self.axis, position);
                DPose3::from_parts(self.pivot - turn * self.pivot, turn)
            }
        }
    }

    /// Whether, as a door, it counts as shut there.
    pub fn is_shut(&self, position: f64) -> bool {
        self.share(position) < 0.02
    }

    /// From 0 at position 0, to 1 at the far end of its range.
    pub fn share(&self, position: f64) -> f64 {
        position / self.range[1]
    }
}
