//! What balances a centrifuge. Its seats come in pairs: each even one faces the one after it.

use super::Model;

impl Model {
    /// By how many grams two tubes that face each other may differ, if it is a centrifuge.
    pub fn most_imbalance_g(&self) -> Option<f64> {
        self.spins_up_to_rpm?;
        Some(match self.seats.first()?.radius() {
            ..0.008 => 0.2,
            ..0.012 => 1.0,
            _ => 2.0,
        })
    }
}
