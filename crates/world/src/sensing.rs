//! What a probe's end is in.

use glamx::DVec3;

use crate::ObjectState;
use crate::catalogue::Sense;

impl ObjectState {
    /// The true temperature or pH of the vessel's contents, if this is a probe with its end in them.
    pub fn senses_in(&self, vessel: &Self) -> Option<f64> {
        // A film on the floor wets an end that is this near it.
        const NEAR_THE_FLOOR: f64 = 0.005;
        let (cavity, surface) = (vessel.model.cavity.as_ref()?, vessel.surface?);
        let end = vessel.pose.inverse_transform_point(self.pose.transform_point(DVec3::Z * 0.001));
        let wet = surface.depth_of(end) > 0.0 || end.z < cavity.floor() + NEAR_THE_FLOOR;
        match self.model.senses.filter(|_| wet && cavity.contains(end))? {
            Sense::Celsius => Some(vessel.contents.celsius()),
            Sense::Ph => vessel.contents.ph(),
            Sense::Absorbance => None,
        }
    }
}
