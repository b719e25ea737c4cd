//! Turns the truth's running totals into deliveries, tracing what a tool carries to its source.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use labwright_world::Truth;

/// Objects by their index in the truth.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Route {
    pub from: usize,
    pub to: usize,
    pub tool: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) struct Quantity {
    pub grams: f64,
    pub ml: f64,
}

impl AddAssign for Quantity {
    fn add_assign(&mut self, other: Self) {
        self.grams += other.grams;
        self.ml += other.ml;
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Ledger {
    /// By (from, to).
    seen: BTreeMap<(usize, usize), Quantity>,
    /// Grams by (tool, where they came from).
    loads: BTreeMap<(usize, usize), f64>,
}

impl Ledger {
    /// What has arrived since the last call. Dipping a tool, or tipping it back, delivers nothing.
    pub fn deliveries(&mut self, truth: &Truth) -> Vec<(Route, Quantity)> {
        let is_tool = |index: usize| truth.objects[index].model.scoops;
        let mut news = Vec::new();
        for flow in &truth.flows {
            let seen = self.seen.entry((flow.from, flow.to.unwrap_or(usize::MAX))).or_default();
            if flow.grams > seen.grams {
                let new = Quantity { grams: flow.grams - seen.grams, ml: flow.ml - seen.ml };
                *seen = Quantity { grams: flow.grams, ml: flow.ml };
                news.push((flow.from, flow.to, new));
            }
        }
        // A tool can fill and empty between two looks.
        news.sort_by_key(|(from, ..)| is_tool(*from));
        let mut deliveries = Vec::new();
        for (from, to, new) in news {
            let tool = is_tool(from).then_some(from);
            let parts = if is_tool(from) { self.unload(from, new) } else { vec![(from, new)] };
            for (from, part) in parts {
                match to {
                    Some(to) if is_tool(to) => {
                        *self.loads.entry((to, from)).or_default() += part.grams;
                    }
                    Some(to) if to != from => deliveries.push((Route { from, to, tool }, part)),
                    _ => {}
                }
            }
        }
        deliveries
    }

    /// What has left the route's source, and is still in its tool.
    pub fn carried_grams(&self, route: Route) -> f64 {
        route.tool.and_then(|tool| self.loads.get(&(tool, route.from)).copied()).unwrap_or(0.0)
    }

    /// Shares what leaves a tool among the sources of its load.
    fn unload(&mut self, tool: usize, out: Quantity) -> Vec<(usize, Quantity)> {
        let own = (tool, 0)..(tool + 1, 0);
        let all: f64 = self.loads.range(own.clone()).map(|(_, grams)| grams).sum();
        if all <= 0.0 {
            return vec![(tool, out)];
        }
        let part = |(&(_, source), grams): (&(usize, usize), &mut f64)| {
            let share = *grams / all;
            *grams = (*grams - out.grams * share).max(0.0);
            (source, Quantity { grams: out.grams * share, ml: out.ml * share })
        };
        self.loads.range_mut(own).map(part).filter(|(_, part)| part.grams > 0.0).collect()
    }
}
