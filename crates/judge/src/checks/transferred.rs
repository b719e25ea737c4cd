//! An amount goes from one vessel into another, and then no more.

use labwright_protocol::procedure::Amount;
use labwright_world::catalogue::Dispenses;
use labwright_world::{EndPoint, Mixture, Truth};
use serde::{Deserialize, Serialize};

use super::{Predicate, Tolerance, View};
use crate::accounts::Account;
use crate::ledger::Route;
use crate::measurement::figure;
use crate::validate::{Bench, positive, require};
use crate::{Measurement, Unit};

const WIDEST_TOLERANCE: f64 = 0.05;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Transferred {
    pub from: String,
    pub to: String,
    /// What must carry it; it must be poured if none.
    pub tool: Option<String>,
    pub amount: Amount,
    /// The share of the amount by which it may be missed; of "all", the share that may stay behind.
    pub tolerance: f64,
    /// How long the flow must have stopped.
    pub stopped_for_s: f64,
}

impl Transferred {
    /// `dose` is what is expected to go.
    pub(crate) fn new(
        from: String,
        to: String,
        tool: Option<String>,
        amount: Amount,
        dose: &Mixture,
    ) -> Self {
        let tolerance = match amount {
            Amount::All => 0.03,
            Amount::UpToMl(ml) => {
                if ml >= 20.0 {
                    0.01
                } else {
                    0.03
                }
            }
            Amount::Until(_) => 0.02,
            Amount::Grams(grams) if dose.is_powder() && grams >= 5.0 => 0.02,
            Amount::Ml(ml) if ml >= 20.0 => 0.03,
            Amount::Grams(_) | Amount::Share(_) if dose.volume_ml() >= 20.0 => 0.03,
            _ => WIDEST_TOLERANCE,
        };
        Self { from, to, tool, amount, tolerance, stopped_for_s: 0.5 }
    }

    pub(crate) fn route(&self, truth: &Truth) -> Option<Route> {
        let tool = self.tool.as_ref().and_then(|tool| truth.index_of(tool));
        Some(Route { from: truth.index_of(&self.from)?, to: truth.index_of(&self.to)?, tool })
    }

    pub(crate) fn empties(&self) -> bool {
        self.amount == Amount::All
    }

    pub(crate) fn delivered(&self, account: &Account) -> Measurement {
        let (grams, ml) = (account.delivered.grams, account.delivered.ml);
        let dose = |value, target, unit| {
            Measurement::new("delivered", value, unit).within(target, target * self.tolerance)
        };
        match self.amount {
            Amount::All => Measurement::new("delivered", ml, Unit::Ml),
            Amount::Grams(target) => dose(grams, target, Unit::Grams),
            Amount::Ml(target) => dose(ml, target, Unit::Ml),
            Amount::Share(share) => dose(grams, share * account.source_held_g, Unit::Grams),
            Amount::UpToMl(target) => {
                Measurement::new("filled to", account.receiver_had_ml + ml, Unit::Ml)
                    .within(target, target * self.tolerance)
            }
            Amount::Until(_) => Measurement {
                target: account.reach.map(|reach| reach.needed_ml),
                least: account.reach.map(|reach| reach.least_ml),
                most: account.reach.map(|reach| reach.most_ml),
                ..Measurement::new("delivered", ml, Unit::Ml)
            },
        }
    }

    pub(crate) fn share_done(&self, account: &Account) -> f64 {
        if let Amount::UpToMl(ml) = self.amount {
            return account.delivered.ml / (ml - account.receiver_had_ml);
        }
        let delivered = self.delivered(account);
        let of_all = account.delivered.grams / account.source_held_g;
        delivered.target.map_or(of_all, |target| delivered.value / target)
    }
}

impl Predicate for Transferred {
    fn describe(&self) -> String {
        let Self { from, to, .. } = self;
        let percent = figure(self.tolerance * 100.0);
        let amount = match self.amount {
            Amount::All => format!("All but at most {percent}% of the contents"),
            Amount::Grams(grams) => format!("{} g, within {percent}%,", figure(grams)),
            Amount::Ml(ml) => format!("{} mL, within {percent}%,", figure(ml)),
            Amount::Share(share) => {
                format!("{}% of the contents, within {percent}% of that,", figure(share * 100.0))
            }
            Amount::UpToMl(ml) => format!("Enough to make {} mL, within {percent}%,", figure(ml)),
            Amount::Until(EndPoint::Ph(ph)) => format!(
                "Enough to reach pH {}, within 0.1 or past it by at most {percent}% or two drops,",
                figure(ph)
            ),
            Amount::Until(EndPoint::Colour(hue)) => {
                let hue = format!("{hue:?}").to_lowercase();
                format!("Enough to turn it {hue}, and at most {percent}% or two drops more,")
            }
        };
        let by = self.tool.as_ref().map(|tool| format!(" by “{tool}”")).unwrap_or_default();
        format!("{amount} goes from “{from}” into “{to}”{by}, and then no more.")
    }

    fn validate(&self, bench: &Bench) -> Result<(), String> {
        bench.vessel(&self.from)?;
        bench.vessel(&self.to)?;
        require(self.from != self.to, "the source and the receiver are the same")?;
        for end in [&self.from, &self.to] {
            bench.able(end, "be a source or a receiver; name it as the `tool`", |m| {
                !m.scoops && m.draws.is_none()
            })?;
        }
        match &self.tool {
            Some(tool) => bench.able(tool, "scoop or draw", |m| m.scoops || m.draws.is_some())?,
            None => bench
                .able(&self.from, "be carried", |m| m.can_be_carried() || m.dispenses.is_some())?,
        };
        match self.amount {
            Amount::All => {}
            Amount::Grams(amount) | Amount::Ml(amount) => positive(&[("amount", amount)])?,
            Amount::Share(share) => {
                require(share > 0.0 && share <= 1.0, "a `share` must be above 0 and at most 1")?;
            }
            Amount::UpToMl(ml) => positive(&[("amount", ml)])?,
            Amount::Until(EndPoint::Ph(ph)) => {
                require((0.0..=14.0).contains(&ph), "a `ph` must be from 0 to 14")?
            }
            Amount::Until(EndPoint::Colour(_)) => {}
        }
        positive(&[("tolerance", self.tolerance), ("stopped_for_s", self.stopped_for_s)])?;
        require(self.tolerance <= WIDEST_TOLERANCE, "`tolerance` must be 0.05 at most")
    }

    fn measure(&self, view: &View) -> Vec<Measurement> {
        let account = view.account;
        let mut found = vec![self.delivered(account)];
        if self.empties() {
            // Nothing from an empty source is not "all".
            let some = account.delivered.grams > 0.0;
            let left = if some { account.source_left_g / account.source_held_g } else { 1.0 };
            let left = Measurement::new("left in the source", left * 100.0, Unit::Percent);
            found.push(left.at_most(self.tolerance * 100.0));
        } else if account.source_held_g <= 0.0 {
            found.push(Measurement::fact("something in the source", false));
        }
        if matches!(self.amount, Amount::Until(_)) && account.reach.is_none() {
            found.push(Measurement::fact("the end point can be reached", false));
        }
        if matches!(self.amount, Amount::UpToMl(_) | Amount::Until(_)) {
            found.push(Measurement::fact("some was added", account.delivered.ml > 0.0));
        }
        let source = view.object(&self.from);
        if source.model.dispenses == Some(Dispenses::Tap) {
            found.push(Measurement::fact("tap shut", !source.running));
        }
        if self.tool.as_ref().is_some_and(|tool| view.object(tool).model.draws.is_some()) {
            found.push(Measurement::new("carried over", account.carried_over_g, Unit::Grams));
        }
        found.push(Measurement::fact("flow stopped", account.fresh_ml <= 0.0));
        found
    }

    fn dwell_s(&self) -> f64 {
        self.stopped_for_s
    }

    fn tolerance(&self) -> Option<Tolerance> {
        Some(Tolerance::Share(self.tolerance))
    }
}
