//! An amount goes from one vessel into another, and then no more.

use labwright_protocol::procedure::Amount;
use labwright_world::{Mixture, Truth};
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
            _ => todo!(),
        }
    }

    pub(crate) fn share_done(&self, account: &Account) -> f64 {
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
            _ => todo!(),
        };
        let by = self.tool.as_ref().map(|tool| format!(" by “{tool}”")).unwrap_or_default();
        format!("{amount} goes from “{from}” into “{to}”{by}, and then no more.")
    }

    fn validate(&self, bench: &Bench) -> Result<(), String> {
        bench.vessel(&self.from)?;
        bench.vessel(&self.to)?;
        require(self.from != self.to, "the source and the receiver are the same")?;
        for end in [&self.from, &self.to] {
            bench.able(end, "be a source or a receiver; name it as the `tool`", |m| !m.scoops)?;
        }
        match &self.tool {
            Some(tool) => bench.able(tool, "scoop", |model| model.scoops)?,
            None => bench.carried(&self.from)?,
        };
        match self.amount {
            Amount::All => {}
            Amount::Grams(amount) | Amount::Ml(amount) => positive(&[("amount", amount)])?,
            Amount::Share(share) => {
                require(share > 0.0 && share <= 1.0, "a `share` must be above 0 and at most 1")?;
            }
            _ => todo!(),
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
