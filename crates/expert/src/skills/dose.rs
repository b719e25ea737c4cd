//! An amount to deliver, and how much of it is still owed.

use labwright_protocol::Amount;
use labwright_world::{Mixture, Truth};

use super::unless_positive;

/// Counted on one route, from when it was made.
pub(super) struct Dose {
    from: usize,
    to: usize,
    /// What the route's running total of grams will be when it has all arrived.
    total_g: f64,
    pub grams: f64,
}

impl Dose {
    /// `stock` is what the amount is measured out of.
    pub fn new(truth: &Truth, from: usize, to: usize, amount: Amount, stock: &Mixture) -> Self {
        let grams = match amount {
            Amount::All => stock.grams(),
            Amount::Grams(grams) => grams,
            Amount::Ml(ml) => ml * stock.grams() / stock.volume_ml().max(1e-9),
            Amount::Share(share) => share * stock.grams(),
            _ => todo!(),
        };
        Self { from, to, total_g: truth.flow(from, to).grams + grams, grams }
    }

    pub fn owed_g(&self, truth: &Truth) -> f64 {
        self.total_g - truth.flow(self.from, self.to).grams
    }
}

pub(super) fn describe(amount: Amount) -> String {
    let rounded = |value: f64| (value * 1000.0).round() / 1000.0;
    match amount {
        Amount::All => "everything".into(),
        Amount::Grams(grams) => format!("{} g", rounded(grams)),
        Amount::Ml(ml) => format!("{} mL", rounded(ml)),
        Amount::Share(share) => format!("{:.0}%", share * 100.0),
        _ => todo!(),
    }
}

pub(super) fn fault(amount: Amount) -> Option<String> {
    match amount {
        Amount::All => None,
        Amount::Grams(value) | Amount::Ml(value) | Amount::Share(value) => {
            unless_positive("amount", value)
        }
        _ => todo!(),
    }
}
