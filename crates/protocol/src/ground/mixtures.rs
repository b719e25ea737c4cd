//! What has been made so far: what it is called, and roughly what is in it.

use labwright_world::Mixture;

use super::{Act, Draft, Id, Measure, Source};
use crate::grammar::lexicon::has;
use crate::grammar::naming::PRODUCTS;
use crate::grammar::{Dimension, Matter};
use crate::{Amount, ledger};

/// They say of a name only that it was made earlier, or that it is in water.
const IDLE: &str = "the|prepared|freshly|fresh|above|resulting|finished|your|solution|solutions|\
    soln|stock|mixture|aqueous|of|cooled|autoclaved|sterile|filtered|warm|cold|mixed|dissolved";

#[derive(Default)]
pub(super) struct Names {
    /// The latest last.
    given: Vec<(String, Id)>,
    /// What the heading says is being made, until a vessel holds a mixture.
    awaited: Option<String>,
    /// A second name for it.
    also: Option<String>,
    /// The index in `given` of what is still being made.
    in_the_making: Option<usize>,
    /// The first vessel that can belong to this section.
    first_new: Id,
    /// No earlier vessel can get the awaited name.
    is_new_only: bool,
    /// The next dose with no vessel named goes into a new one.
    pub starts_afresh: bool,
}

fn words(name: &str) -> Vec<String> {
    let name = name.to_lowercase().replace(['(', ')', ','], " ");
    // "1M" is "1 M".
    let parted = name.split_whitespace().flat_map(|word| {
        let digits = word.find(|own: char| !own.is_ascii_digit() && own != '.');
        let (number, rest) = word.split_at(digits.unwrap_or(word.len()));
        [number, rest]
    });
    parted.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

impl Draft {
    /// Later steps may call what the vessel in use holds by this name.
    pub fn christen(&mut self, name: &str) {
        if let Some(id) = self.focus.working.filter(|id| !self.entities[*id].is_empty()) {
            self.name_contents(name, id);
        }
    }

    fn name_contents(&mut self, name: &str, id: Id) {
        let tag = name.rsplit(' ').next().filter(|last| last.len() == 1 && name.len() > 1);
        let own = &mut self.entities[id].description.tag;
        if own.is_none() && tag.is_some_and(|tag| tag.starts_with(char::is_alphabetic)) {
            *own = tag.map(str::to_uppercase);
        }
        self.names.given.push((name.into(), id));
    }

    /// A heading says that this is made next.
    pub fn begin_making(&mut self, name: String) {
        let is_last_stage = words(&name).iter().any(|own| has("final|complete|finished", own));
        self.names.starts_afresh =
            !is_last_stage && self.focus.working.is_some_and(|id| self.entities[id].received);
        (self.names.awaited, self.names.in_the_making) = (Some(name), None);
        self.names.is_new_only = false;
        self.names.first_new = if self.names.starts_afresh { self.entities.len() } else { 0 };
    }

    /// The next dose that names no vessel begins another mixture.
    pub fn start_afresh(&mut self) {
        self.names.starts_afresh |= self.focus.working.is_some_and(|id| self.entities[id].received);
    }

    /// The next mixture that is begun may be called this.
    pub fn name_next(&mut self, name: String) {
        if self.names.awaited.is_none() || self.names.is_new_only {
            (self.names.awaited, self.names.first_new) = (Some(name), self.entities.len());
            self.names.is_new_only = true;
        } else {
            self.names.also = Some(name);
        }
    }

    /// Names go where the whole of a mixture goes, and a heading's to the first that is made.
    pub(super) fn follow_names(&mut self, emptied: Option<Id>, to: Id) {
        self.names.starts_afresh = false;
        for (_, id) in &mut self.names.given {
            *id = if Some(*id) == emptied { to } else { *id };
        }
        let is_own = to >= self.names.first_new
            || (!self.names.is_new_only && self.names.given.iter().all(|own| own.1 != to));
        if is_own
            && self.entities[to].holds.len() > 1
            && let Some(name) = self.names.awaited.take()
        {
            self.names.in_the_making = Some(self.names.given.len());
            self.name_contents(&name, to);
            self.names.also.take().into_iter().for_each(|own| self.name_contents(&own, to));
        }
    }

    /// The vessel whose contents have been given this name. `avoid` are being added to.
    pub(super) fn mixture_called(&self, name: &str, avoid: &[Id]) -> Option<Id> {
        let all = words(name);
        let said: Vec<_> = all.iter().filter(|own| !has(IDLE, own)).collect();
        let is_product = all.iter().any(|own| has(PRODUCTS, own));
        let is_ingredient = self.substances.iter().any(|own| words(&own.reagent.name) == all)
            || (!is_product && self.has_met(name));
        let fits = |(at, (given, id)): &(usize, &(String, Id))| {
            let given = words(given);
            let is_meant = match said.is_empty() {
                true => all.iter().any(|own| own == "stock" && given.contains(own)),
                false => said.iter().all(|own| given.contains(own)),
            };
            // The apple juice is not the "apple juice plates".
            let is_solid =
                |words: &[String]| words.iter().any(|own| has("plates|agar|gel|slants", own));
            let is_meant = is_meant && (is_solid(&all) || !is_solid(&given) || is_product);
            let is_receiver = avoid.contains(id)
                && self.names.in_the_making.is_some_and(|own| own <= *at)
                && all.last().is_some_and(|last| last.len() > 1);
            is_meant && !is_receiver && !self.entities[*id].is_empty()
        };
        let mut found: Vec<_> = self.names.given.iter().enumerate().filter(fits).collect();
        if found.iter().any(|(_, (given, _))| words(given) == all) {
            found.retain(|(_, (given, _))| words(given) == all);
        }
        let (_, (_, id)) = found.last().filter(|_| !is_ingredient)?;
        found.iter().all(|(_, own)| own.1 == *id).then_some(*id)
    }

    /// The mixture that a dose is drawn from, where its name is not that of a stock.
    pub(super) fn made_source(&self, matter: &Matter, avoid: &[Id]) -> Option<Id> {
        let name = matter.name.as_ref()?;
        let dose = matter.exact()?;
        if let Some(id) = self.mixture_called(&name.text, avoid) {
            return (dose.dimension == Dimension::Ml || matter.definite).then_some(id);
        }
        let all = words(&name.text);
        let is_plain = |own: &&String| !has(IDLE, own) && !has(PRODUCTS, own);
        let solute = all.iter().filter(is_plain).cloned().collect::<Vec<_>>().join(" ");
        let made = |id: &Id| {
            let own = &self.entities[*id];
            own.received && own.holds.len() > 1 && !avoid.contains(id)
        };
        let stocked = self.substance_named(name).map(|own| &self.substances[own]);
        if stocked.is_some_and(|own| !own.is_powder())
            || dose.is_household
            || dose.dimension != Dimension::Ml
        {
            return None;
        }
        if solute.is_empty() {
            // "The stock" and "the buffer" are what has been made, if it is the only such thing.
            let mut all = (0..self.entities.len()).filter(made);
            let (first, is_only) = (all.next()?, all.next().is_none());
            let says_stock = name.text.to_lowercase().contains("stock");
            let is_meant = (matter.definite || says_stock)
                && !self.has_met(&name.text)
                && !self.list.has(name);
            return (is_meant && (is_only || says_stock)).then_some(first);
        }
        // Millilitres of what was weighed out are of its solution.
        let is_dissolved =
            |own: &usize| self.substances[*own].is_powder() && self.is_called(*own, &solute, true);
        let holding = (0..self.entities.len()).filter(made);
        holding.filter(|id| self.entities[*id].holds.iter().any(is_dissolved)).min_by_key(|id| {
            // The first made is the stock, and the latest is "the solution".
            let is_stock = all.iter().any(|own| own == "stock");
            let recency = self.recent().position(|own| own == *id).unwrap_or(usize::MAX);
            (self.entities[*id].holds.len(), if is_stock { *id } else { recency })
        })
    }

    /// What the vessel holds after the steps so far. An open amount counts as 50 g.
    pub fn forecast(&self, vessel: Id) -> Mixture {
        let of = |substance: usize, grams| {
            Mixture::of(self.substances[substance].reagent.clone(), grams)
        };
        let start = |entity: &super::Entity| {
            let mut mixture = Mixture::default();
            entity
                .initial
                .iter()
                .for_each(|own| mixture.add(of(own.substance, own.grams.unwrap_or(50.0))));
            mixture
        };
        let mut held: Vec<_> = self.entities.iter().map(start).collect();
        for step in &self.steps {
            match &step.act {
                Act::Agitate { vessel, until, .. } => {
                    _ = ledger::agitate(&mut held[*vessel], *until)
                }
                Act::Transfer(transfer) => {
                    let amount = match transfer.measure {
                        Measure::Amount(amount) => amount,
                        Measure::UpTo(ml) => Amount::UpToMl(ml),
                        Measure::Turn(Some(end)) => Amount::Until(end),
                        Measure::Turn(None) | Measure::Mark => continue,
                    };
                    let source = match transfer.from {
                        Source::Stock(substance) => of(substance, 1e4),
                        Source::Vessel(id) => held[id].clone(),
                    };
                    let share = amount.share_of(&source, &held[transfer.to]);
                    if share.is_finite() {
                        transfer.from.vessel().into_iter().for_each(|id| _ = held[id].take(share));
                        held[transfer.to].pour_in(source.scaled(share));
                    }
                }
                _ => {}
            }
        }
        held.swap_remove(vessel)
    }
}
