//! Decides which step each delivery counts towards, if any.

use std::collections::BTreeMap;

use labwright_protocol::Amount;
use labwright_world::Truth;
use labwright_world::mixture::Reach;

use crate::checks::Transferred;
use crate::history::History;
use crate::ledger::{Ledger, Quantity, Route};
use crate::{Check, Specification};

/// What one step has transferred.
#[derive(Debug, Clone, Default)]
pub(crate) struct Account {
    /// None for a step that is no transfer.
    route: Option<Route>,
    pub delivered: Quantity,
    /// Since the last look.
    pub fresh_ml: f64,
    /// All that the source had to give while the step was due, and what it still has.
    pub source_held_g: f64,
    pub source_left_g: f64,
    /// Of other liquids, on the wall of a pipette that had been used before.
    pub carried_over_g: f64,
    /// What the receiver holds besides what was delivered.
    pub receiver_had_ml: f64,
    /// For a dose that ends at a pH or a colour, and the grams in the receiver that it was found for.
    pub reach: Option<Reach>,
    reach_for_g: Option<f64>,
    /// Its source or tool has not been put down since the step passed.
    lingers: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Accounts {
    /// One for each step.
    pub steps: Vec<Account>,
    /// What went by a route while no step asked for it.
    pub strays: BTreeMap<Route, Quantity>,
}

impl Accounts {
    pub fn new(specification: &Specification, first: &Truth) -> Self {
        let steps = specification.steps.iter().map(|step| {
            let route = step.check.transfer().and_then(|own| own.route(first));
            Account { route, ..Account::default() }
        });
        Self { steps: steps.collect(), strays: BTreeMap::new() }
    }

    pub fn takes(&self, step: usize, route: Route) -> bool {
        self.steps.get(step).is_some_and(|account| account.route == Some(route))
    }

    pub fn is_to_come(&self, due: usize, route: Route) -> bool {
        (due..self.steps.len()).any(|step| self.takes(step, route))
    }

    /// A trace that came early is in the vessel all the same, so it counts towards the dose.
    pub fn open(&mut self, step: usize) {
        if let Some(account) = self.steps.get_mut(step) {
            let early = account.route.and_then(|route| self.strays.remove(&route));
            account.delivered += early.unwrap_or_default();
            account.lingers = true;
        }
    }

    pub fn book(
        &mut self,
        deliveries: &[(Route, Quantity)],
        due: usize,
        specification: &Specification,
    ) {
        self.steps.iter_mut().for_each(|account| account.fresh_ml = 0.0);
        for &(route, quantity) in deliveries {
            match self.owner(route, quantity, due, specification) {
                Some(step) => {
                    self.steps[step].delivered += quantity;
                    self.steps[step].fresh_ml += quantity.ml;
                }
                None => *self.strays.entry(route).or_default() += quantity,
            }
        }
    }

    fn owner(
        &self,
        route: Route,
        quantity: Quantity,
        due: usize,
        specification: &Specification,
    ) -> Option<usize> {
        if self.takes(due, route) {
            return Some(due);
        }
        let earlier = (0..due).rfind(|&step| self.takes(step, route))?;
        let account = &self.steps[earlier];
        // Taken up afresh, it is the later transfer come early and not the earlier one running on.
        let later = !account.lingers && self.is_to_come(due, route);
        let refilled = specification.steps[earlier].check.transfer().is_some_and(|own| {
            own.empties()
                && account.delivered.grams + quantity.grams > account.source_held_g * 1.001
        });
        (!later && !refilled).then_some(earlier)
    }

    /// Notes which sources have been put down. If a dose seemed over, and then a little more came
    /// in the same pour, that little belongs to it and not to a second dose by the same route.
    pub fn close_pours(&mut self, history: &History, due: usize, specification: &Specification) {
        const A_LITTLE: f64 = 0.25;
        for step in 0..due {
            let Some(route) = self.steps[step].route else { continue };
            if !self.steps[step].lingers || history.tracks[route.tool.unwrap_or(route.from)].in_hand
            {
                continue;
            }
            self.steps[step].lingers = false;
            let next = specification.steps.get(due).map(|next| &next.check);
            if let Some(Check::Transferred(next)) = next
                && (step..due).rfind(|&other| self.takes(other, route)) == Some(step)
                && self.takes(due, route)
                && next.share_done(&self.steps[due]) < A_LITTLE
            {
                let run_on = std::mem::take(&mut self.steps[due].delivered);
                self.steps[step].delivered += run_on;
                self.steps[due].source_held_g = 0.0;
            }
        }
    }

    /// Some amounts depend on what the receiver holds when the first of them arrives.
    pub fn gauge_receiver(&mut self, due: usize, transfer: &Transferred, truth: &Truth) {
        let account = &mut self.steps[due];
        let Some(route) = account.route else { return };
        let [source, receiver] = [route.from, route.to].map(|own| &truth.objects[own].contents);
        let ml = account.delivered.ml;
        account.receiver_had_ml = receiver.airless_ml() - ml;
        if let Amount::Until(end) = transfer.amount
            && account.reach_for_g.is_none_or(|grams| ml <= 0.0 && grams != receiver.grams())
        {
            account.reach_for_g = Some(receiver.grams());
            account.reach = end.reach(receiver, source, transfer.tolerance).map(|left| Reach {
                least_ml: left.least_ml + ml,
                needed_ml: left.needed_ml + ml,
                most_ml: left.most_ml + ml,
            });
        }
    }

    pub fn weigh_source(&mut self, due: usize, truth: &Truth, ledger: &Ledger) {
        if let Some(account) = self.steps.get_mut(due)
            && let Some(route) = account.route
        {
            let left = truth.objects[route.from].contents.grams() + ledger.carried_grams(route);
            account.source_left_g = left;
            account.carried_over_g = account.carried_over_g.max(ledger.carried_over_grams(route));
            account.source_held_g = account.source_held_g.max(left + account.delivered.grams);
        }
    }
}
