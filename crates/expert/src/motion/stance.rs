//! A pose of the hand, in the terms in which skills think.

use glamx::{DPose3, DQuat, DVec2, DVec3};
use labwright_robot::POINTING_DOWN;

/// Beyond this the action's rotation vector would come close to wrapping.
pub(crate) const WIDEST_HEADING: f64 = 2.9;

/// The angles never wrap, so stances can be interpolated.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Stance {
    /// Of the grasp point.
    pub position: DVec3,
    /// About the vertical, from +x. The fingers close across it, and a pour runs along it.
    pub heading: f64,
    /// About the heading.
    pub roll: f64,
    /// From pointing down. Below zero the hand points along the heading, as for a side grasp.
    pub pitch: f64,
}

impl Stance {
    pub fn pose(&self) -> DPose3 {
        let turn = DQuat::from_rotation_z(self.heading)
            * DQuat::from_rotation_x(self.roll)
            * DQuat::from_rotation_y(self.pitch);
        DPose3::from_parts(self.position, turn * POINTING_DOWN)
    }

    pub fn shifted(self, by: DVec3) -> Self {
        Self { position: self.position + by, ..self }
    }

    pub fn raised(self, by: f64) -> Self {
        self.shifted(DVec3::Z * by)
    }

    /// Back along the way that the fingers point.
    pub fn withdrawn(self, by: f64) -> Self {
        self.shifted(self.pose().rotation * DVec3::Z * -by)
    }

    pub fn forward(&self) -> DVec3 {
        DVec2::from_angle(self.heading).extend(0.0)
    }

    pub fn angles(&self) -> DVec3 {
        DVec3::new(self.heading, self.roll, self.pitch)
    }
}

/// Headings to try at a place: those that suit the wrist and are near `wanted` come first.
///
/// A low hand that points straight away from the base folds the wrist to its limit.
pub(crate) fn headings(at: DVec3, wanted: f64) -> Vec<f64> {
    let outward = at.y.atan2(at.x);
    let around = (-8..=8).map(|step| outward + f64::from(step) * 20_f64.to_radians());
    let mut headings: Vec<_> =
        around.chain([wanted]).filter(|h| h.abs() < WIDEST_HEADING).collect();
    let cost = |heading: f64| {
        let off_the_tangent = ((heading - outward).abs() - 80_f64.to_radians()).abs();
        0.5 * (heading - wanted).abs() + off_the_tangent.powi(2)
    };
    headings.sort_by(|a, b| cost(*a).total_cmp(&cost(*b)));
    headings
}
