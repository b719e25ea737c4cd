//! The patch of bench that an object covers.

use glamx::{DPose3, DQuat, DVec2};

use crate::Model;
use crate::catalogue::Shape;

/// A rectangle grown by a radius, so a circle when the rectangle is a point.
#[derive(Debug, Clone, Copy)]
pub struct Footprint {
    pub centre: DVec2,
    /// A unit vector along the model's x.
    pub facing: DVec2,
    half: DVec2,
    radius: f64,
}

impl Footprint {
    /// Of an upright model.
    pub fn of(model: &Model, pose: &DPose3) -> Self {
        let boxy = model.solids.iter().any(|solid| matches!(solid.shape, Shape::Box { .. }));
        let corners = model.solids.iter().map(|s| s.centre.abs() + s.shape.half_extents());
        let half = corners.fold(DVec2::ZERO, |most, corner| most.max(corner.truncate()));
        Self {
            centre: pose.translation.truncate(),
            facing: (pose.rotation * glamx::DVec3::X).truncate().normalize_or(DVec2::X),
            half: if boxy { half } else { DVec2::ZERO },
            radius: if boxy { 0.0 } else { model.radius() },
        }
    }

    /// The free distance between the two, which is negative if they overlap.
    pub fn gap(&self, other: &Self) -> f64 {
        let axes = [self.facing, self.facing.perp(), other.facing, other.facing.perp()];
        let apart = axes.map(|axis| {
            (other.centre - self.centre).dot(axis).abs() - self.reach(axis) - other.reach(axis)
        });
        let apart = apart.into_iter().fold(f64::MIN, f64::max);
        let between = if apart > 0.0 {
            self.corner_distance(other).min(other.corner_distance(self))
        } else {
            apart
        };
        between - self.radius - other.radius
    }

    pub(super) fn pose(&self) -> DPose3 {
        DPose3::from_parts(self.centre.extend(0.0), DQuat::from_rotation_z(self.facing.to_angle()))
    }

    /// Half its width along a unit vector.
    pub(super) fn half_width(&self, along: DVec2) -> f64 {
        self.reach(along) + self.radius
    }

    fn reach(&self, along: DVec2) -> f64 {
        self.local(along).abs().dot(self.half)
    }

    /// From this rectangle to the other's nearest corner.
    fn corner_distance(&self, other: &Self) -> f64 {
        let distance = |sign: [f64; 2]| {
            let corner = other.centre + other.facing.rotate(other.half * DVec2::from(sign));
            (self.local(corner - self.centre).abs() - self.half).max(DVec2::ZERO).length()
        };
        let signs = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]];
        signs.map(distance).into_iter().fold(f64::MAX, f64::min)
    }

    fn local(&self, vector: DVec2) -> DVec2 {
        DVec2::new(vector.dot(self.facing), vector.dot(self.facing.perp()))
    }
}
