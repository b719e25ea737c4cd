//! How fast liquid leaves a burette's tap and a wash bottle's nozzle.

use glamx::DVec3;

use crate::catalogue::{Dispenses, Model};

/// The share of a tap's travel over which its bore is still shut.
const SHUT_UP_TO: f64 = 0.15;
/// Through a tap that is wide open, under a metre of liquid.
const TAP_ML_PER_S: f64 = 9.0;
/// A wash bottle can be held with this force on each side, in newtons, and give nothing.
const YIELDING_N: f64 = 24.0;
const SQUEEZED_ML_PER_S_N: f64 = 0.25;

/// `turned` is the tap's share of its travel, and `head` the metres of liquid over the tip.
pub fn through_tap(turned: f64, head: f64) -> f64 {
    let open = ((turned - SHUT_UP_TO) / (1.0 - SHUT_UP_TO)).clamp(0.0, 1.0);
    TAP_ML_PER_S * open * open * head.max(0.0).sqrt()
}

/// `newtons` press on each side.
pub fn from_squeeze(newtons: f64) -> f64 {
    SQUEEZED_ML_PER_S_N * (newtons - YIELDING_N).max(0.0)
}

impl Model {
    /// Where what it dispenses comes out, straight down: the lower end of its last solid.
    pub fn outlet(&self) -> Option<DVec3> {
        let tip = self.dispenses.and(self.solids.last())?;
        Some(tip.centre - DVec3::Z * tip.shape.half_extents().z)
    }

    /// Whether this is a burette, and the vessel can be slid under its tip.
    pub fn takes_under(&self, vessel: &Model) -> bool {
        const HEADROOM: f64 = 0.018;
        let tip = self.outlet().filter(|_| self.dispenses == Some(Dispenses::Tap));
        tip.zip(self.seats.first()).is_some_and(|(tip, seat)| {
            seat.takes(vessel) && seat.point().z + vessel.height() + HEADROOM <= tip.z
        })
    }
}
