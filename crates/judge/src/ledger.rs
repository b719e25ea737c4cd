//! Turns the truth's running totals into deliveries, tracing what a tool carries to its source.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use labwright_world::{Model, Truth};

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
    /// By pipette: the grams of other liquids that were on its wall when it was filled.
    films: BTreeMap<usize, f64>,
}

impl Ledger {
    /// What has arrived since the last call. Dipping a tool, or tipping it back, delivers nothing.
    pub fn deliveries(&mut self, truth: &Truth) -> Vec<(Route, Quantity)> {
        let model = |index: usize| &truth.objects[index].model;
        let is_tool = |index: usize| model(index).scoops || model(index).draws.is_some();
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
                        self.take_in_film(to, from, heaviest_film_g(model(to)));
                        *self.loads.entry((to, from)).or_default() += part.grams;
                    }
                    // A wet tip may go in the bin; a full one is liquid gone astray.
                    Some(to)
                        if model(to).tips.is_some()
                            && tool
                                .is_some_and(|tool| new.grams <= heaviest_film_g(model(tool))) => {}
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

    /// What came from other vessels on the wall of the route's pipette, and is in its filling now.
    pub fn carried_over_grams(&self, route: Route) -> f64 {
        route.tool.and_then(|tool| self.films.get(&tool).copied()).unwrap_or(0.0)
    }

    /// The film of earlier liquids becomes part of the new filling, and is noted as carried over.
    fn take_in_film(&mut self, tool: usize, source: usize, heaviest_g: f64) {
        let is_other = |&(own, from): &(usize, usize)| own == tool && from != source;
        let film_g: f64 = self.loads.iter().filter(|(key, _)| is_other(key)).map(|(_, g)| g).sum();
        if film_g > 0.0 && film_g <= heaviest_g {
            self.loads.retain(|key, _| !is_other(key));
            *self.loads.entry((tool, source)).or_default() += film_g;
            self.films.insert(tool, film_g);
        }
    }

    /// Shares what leaves a tool among the sources of its load.
    fn unload(&mut self, tool: usize, out: Quantity) -> Vec<(usize, Quantity)> {
        self.films.remove(&tool);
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

/// The most that can cling to an emptied pipette, even of a dense liquid.
fn heaviest_film_g(model: &Model) -> f64 {
    const DENSEST: f64 = 2.0;
    model.draws.as_ref().map_or(0.0, |draws| DENSEST * draws.film_ml(draws.bulb_ml()))
}
