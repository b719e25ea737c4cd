//! An amount to deliver, and how much of it is still owed.

use labwright_protocol::Amount;
use labwright_world::{DROP_ML, EndPoint, Mixture, Truth};

use super::unless_positive;

/// An end point is aimed past by this share, so that a slight shortfall still reaches it.
const POURING_ERROR: f64 = 0.01;

/// Counted on one route, from when it was made.
pub(super) struct Dose {
    from: usize,
    to: usize,
    /// What the route's running total of grams will be when it has all arrived.
    total_g: f64,
    pub grams: f64,
}

impl Dose {
    /// `stock` is what the amount is measured out of. An end point that it cannot reach is no dose.
    pub fn new(truth: &Truth, from: usize, to: usize, amount: Amount, stock: &Mixture) -> Self {
        let (receiver, grams_per_ml) =
            (&truth.objects[to].contents, stock.grams() / stock.volume_ml().max(1e-9));
        let grams = match amount {
            Amount::All => stock.grams(),
            Amount::Grams(grams) => grams,
            Amount::Ml(ml) => ml * grams_per_ml,
            Amount::Share(share) => share * stock.grams(),
            Amount::UpToMl(ml) => (ml - receiver.airless_ml()).max(0.0) * grams_per_ml,
            Amount::Until(end) => {
                end.reach(receiver, stock, 2.0 * POURING_ERROR).map_or(0.0, |reach| {
                    reach.aim_ml((POURING_ERROR * reach.needed_ml).max(DROP_ML)) * grams_per_ml
                })
            }
        };
        Self { from, to, total_g: truth.flow(from, to).grams + grams, grams }
    }

    /// For what is let out drop by drop, and so can stop just past an end point.
    pub fn by_drops(
        truth: &Truth,
        from: usize,
        to: usize,
        amount: Amount,
        stock: &Mixture,
    ) -> Self {
        let amount = match amount {
            Amount::Until(end) => {
                let reach = end.reach(&truth.objects[to].contents, stock, 0.0);
                Amount::Ml(reach.map_or(0.0, |reach| reach.aim_ml(DROP_ML)))
            }
            other => other,
        };
        Self::new(truth, from, to, amount, stock)
    }

    pub fn is_possible(&self) -> Result<(), String> {
        if self.grams > 0.0 { Ok(()) } else { Err("no amount of it would do that".into()) }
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
        Amount::UpToMl(ml) => format!("enough to make {} mL", rounded(ml)),
        Amount::Until(EndPoint::Ph(ph)) => format!("enough to reach pH {}", rounded(ph)),
        Amount::Until(EndPoint::Colour(hue)) => format!("enough to turn it {hue:?}").to_lowercase(),
    }
}

/// About how long it takes to deliver, through a narrow neck at worst.
pub(super) fn seconds(amount: Amount) -> f64 {
    const ML_PER_S: f64 = 20.0;
    match amount {
        Amount::Grams(ml) | Amount::Ml(ml) | Amount::UpToMl(ml) => 18.0 + ml / ML_PER_S,
        Amount::All | Amount::Share(_) | Amount::Until(_) => 18.0,
    }
}

pub(super) fn fault(amount: Amount) -> Option<String> {
    match amount {
        Amount::All | Amount::Until(_) => None,
        Amount::Grams(value) | Amount::Ml(value) | Amount::Share(value) | Amount::UpToMl(value) => {
            unless_positive("amount", value)
        }
    }
}
