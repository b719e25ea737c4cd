//! The patch of bench that an object covers.

use glamx::{DMat3, DPose3, DQuat, DVec2};

use crate::Model;
use crate::catalogue::{Dispenses, Shape};

/// A rectangle grown by a radius, so a circle when the rectangle is a point.
#[derive(Debug, Clone, Copy)]
pub struct Footprint {
    pub centre: DVec2,
    /// A unit vector along the model's x.
    pub facing: DVec2,
    /// From the model's origin to the centre, in the model's frame.
    offset: DVec2,
    half: DVec2,
    radius: f64,
}

impl Footprint {
    /// Of an upright model, with all that its door sweeps.
    pub fn of(model: &Model, pose: &DPose3) -> Self {
        let swept = model.parts.iter().flat_map(|part| {
            let steps = 0..=if part.closes { 8 } else { 0 };
            steps
                .map(move |step| (part.motion(part.range[1] * f64::from(step) / 8.0), &part.solids))
        });
        let (mut low, mut high, mut boxy) = (DVec2::ZERO, DVec2::ZERO, false);
        for (motion, solids) in [(DPose3::IDENTITY, &model.solids)].into_iter().chain(swept) {
            let spread = DMat3::from_quat(motion.rotation).abs();
            for solid in solids {
                let centre = motion.transform_point(solid.centre).truncate();
                let half = (spread * solid.shape.half_extents()).truncate();
                (low, high) = (low.min(centre - half), high.max(centre + half));
                boxy |= matches!(solid.shape, Shape::Box { .. });
            }
        }
        if model.dispenses == Some(Dispenses::Tap) {
            // The lane by which a low hand brings vessels under a burette.
            const LANE: DVec2 = DVec2::new(0.24, 0.08);
            (low.y, high) = (low.y.min(-LANE.y), high.max(LANE));
        }
        let mut own = Self::round(DVec2::ZERO, model.radius());
        if boxy {
            (own.offset, own.half, own.radius) = ((high + low) / 2.0, (high - low) / 2.0, 0.0);
        }
        let facing = (pose.rotation * glamx::DVec3::X).truncate().normalize_or(DVec2::X);
        own.moved_to(pose.translation.truncate(), facing)
    }

    pub fn round(centre: DVec2, radius: f64) -> Self {
        Self { centre, facing: DVec2::X, offset: DVec2::ZERO, half: DVec2::ZERO, radius }
    }

    /// With the model's origin there.
    pub(super) fn moved_to(self, origin: DVec2, facing: DVec2) -> Self {
        Self { centre: origin + facing.rotate(self.offset), facing, ..self }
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
        let origin = self.centre - self.facing.rotate(self.offset);
        DPose3::from_parts(origin.extend(0.0), DQuat::from_rotation_z(self.facing.to_angle()))
    }

    /// Where a point of the model is.
    pub(super) fn point(&self, at: DVec2) -> DVec2 {
        self.centre + self.facing.rotate(at - self.offset)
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
