//! Which vessels hold what a phrase names.

use super::reference::unclear;
use super::substances::{known_as, no_amount, says_solution};
use super::{Draft, Id, Want};
use crate::diagnostic::{Code, Outcome};
use crate::grammar::lexicon::{BOTTLE, JAR};
use crate::grammar::{Determiner, Dose, Matter, Name, Phrase, Thing};

impl Draft {
    /// They may be new, but they are not empty. `avoid` have another part in the same step.
    pub fn holders(&mut self, matter: &Matter, avoid: &[Id]) -> Outcome<Vec<Id>> {
        let want = Want { not: avoid, contents: true, supplied: false };
        // "The remainder" is in what was last drawn from.
        let is_the_rest = matter.remaining && matter.name.is_none() && matter.within.is_none();
        let source = self.focus.source.and_then(|own| own.0.vessel()).filter(|_| is_the_rest);
        if let Some(id) = source.filter(|id| !avoid.contains(id) && !self.entities[*id].is_empty())
        {
            return Ok(vec![id]);
        }
        let it = Thing { plural: matter.plural, ..Thing::it(matter.span) };
        let ids = match (matter.within.as_deref(), &matter.name) {
            (None, Some(name)) => vec![self.vessel_called(matter, name, avoid)?],
            (Some(thing), Some(name)) => self.holders_named(matter, name, thing, want)?,
            (thing, None) => match thing.unwrap_or(&it) {
                it if it.is_it() => vec![self.vessel_in_mind(want).ok_or_else(|| unclear(it))?],
                thing => self.vessels(thing, want)?,
            },
        };
        ids.iter().try_for_each(|id| self.require_contents(*id))?;
        Ok(ids)
    }

    /// What "it" or "the mixture" is in. One of `want.not` will do if there is no other.
    fn vessel_in_mind(&self, want: Want) -> Option<Id> {
        let is_filled = |id: &Id| !self.entities[*id].is_empty();
        let other =
            self.likeliest(want).filter(|id| is_filled(id) || self.entities[*id].is_unknown());
        let is_best = |id: &Id| !want.not.contains(id) || !other.as_ref().is_some_and(is_filled);
        let held = self.focus.held.filter(is_filled).filter(is_best);
        self.focus.staged.or(held).or(other).or_else(|| self.likeliest(Want { not: &[], ..want }))
    }

    /// For "stir the dough": a substance, or a name for the mixture, stands for its vessel.
    fn vessel_called(&mut self, matter: &Matter, name: &Name, avoid: &[Id]) -> Outcome<Id> {
        let is_known = known_as(&name.text).is_some();
        let is_nickname = matter.definite
            && avoid.is_empty()
            && !self.has_met(&name.text)
            && !(is_known && self.is_qualitative);
        let made =
            self.focus.working.filter(|id| is_nickname && self.entities[*id].holds.len() > 1);
        if let Some(id) = self.holder_named(&name.text, true, avoid).or(made) {
            return Ok(id);
        }
        let is_substance = is_known || says_solution(&name.text);
        is_substance.then(|| self.vessel_of(matter, name, avoid, true).ok()).flatten().ok_or_else(
            || {
                let message = format!("there is no “{}” on the bench", name.text);
                let hint = "the bench has vessels, a rack, a rod, a spatula, mats and a balance; \
                        say which vessel holds a substance";
                matter.span.fault(Code::UnknownObject, message, hint)
            },
        )
    }

    /// For "the water in the flask".
    fn holders_named(
        &mut self,
        matter: &Matter,
        name: &Name,
        thing: &Thing,
        want: Want,
    ) -> Outcome<Vec<Id>> {
        let plain = Matter { dose: None, within: None, countable: false, ..matter.clone() };
        let is_new = !self.has_met(&name.text);
        if thing.holding.is_empty() && !thing.plural && thing.determiner != Determiner::Pronoun {
            let holding = Thing { holding: vec![plain.clone()], ..thing.clone() };
            // "The oil from the tube", after another tube has been emptied, is a second tube.
            let is_spent = self
                .known(thing, want)
                .map(|id| &self.entities[id])
                .is_some_and(|own| own.is_empty() && own.changed && !own.received);
            if self.known(&holding, want).is_some() || (is_spent && is_new) {
                return self.vessels(&holding, want);
            }
        }
        let ids = self.vessels(thing, want)?;
        for &id in &ids {
            let (entity, vessel, name_text) = (&self.entities[id], self.name(id), &name.text);
            if entity.is_unknown() && !(entity.changed && entity.is_empty()) {
                // How it is measured out says whether it is a liquid.
                if matter.exact().is_some() {
                    self.substance(name, matter.exact());
                }
                self.stock_with(id, &plain)?;
            } else if entity.is_empty() || self.holds_named(id, name_text, true) {
                continue;
            } else if is_new && (entity.holds.len() > 1 || known_as(name_text).is_none()) {
                self.assume(format!("“{name_text}” is taken to be what the {vessel} holds."));
            } else {
                let message = format!("the {vessel} holds no {name_text} at this point");
                return Err(matter.span.fault(
                    Code::NotEnough,
                    message,
                    "name the vessel that holds it",
                ));
            }
        }
        Ok(ids)
    }

    /// The latest vessel that holds it; first of all, one that holds nothing else.
    pub(super) fn holder_named(&self, name: &str, loosely: bool, avoid: &[Id]) -> Option<Id> {
        if let Some(id) = self.mixture_called(name, avoid) {
            return Some(id);
        }
        // "The salt solution" is the one that was made, and not the jar of salt.
        let is_dry =
            |id: Id| self.entities[id].holds.iter().all(|own| self.substances[*own].is_powder());
        let find = |loosely: bool, pure: bool| {
            self.focus.held.into_iter().chain(self.recent()).find(|&id| {
                !avoid.contains(&id)
                    && self.entities[id].is_vessel()
                    && (!pure || self.entities[id].holds.len() == 1)
                    && !(says_solution(name) && is_dry(id))
                    && self.holds_named(id, name, loosely)
            })
        };
        find(false, true).or_else(|| find(loosely, true)).or_else(|| find(loosely, false))
    }

    /// What is in hand, if the text has yet to say what it holds.
    pub(super) fn unopened_in_hand(&self, avoid: &[Id]) -> Option<Id> {
        self.focus.held.filter(|id| {
            let entity = &self.entities[*id];
            entity.is_unknown() && (self.is_qualitative || entity.named) && !avoid.contains(id)
        })
    }

    /// The vessel that holds a named substance, of which no amount is stated. Where the protocol
    /// has no amounts at all, "pour the dye" supplies one.
    pub(super) fn vessel_of(
        &mut self,
        matter: &Matter,
        name: &Name,
        avoid: &[Id],
        pours: bool,
    ) -> Outcome<Id> {
        // "Pour the copper solution into the other solution" may start from the vessel in use.
        let has_other = (0..self.entities.len())
            .any(|id| !avoid.contains(&id) && !self.entities[id].is_empty());
        let in_use = || {
            self.holder_named(&name.text, true, &[])
                .filter(|_| has_other && says_solution(&name.text))
        };
        let diluted = name
            .text
            .strip_prefix("dilute ")
            .or_else(|| name.text.strip_prefix("diluted "))
            .filter(|_| matter.definite);
        let as_diluted = || self.holder_named(&format!("{} solution", diluted?), true, avoid);
        let holder = self.holder_named(&name.text, true, avoid).or_else(in_use).or_else(as_diluted);
        if let Some(id) = holder
            .filter(|id| matter.definite || (pours && !self.entities[*id].received))
            .or_else(|| self.mixture_called(&name.text, avoid))
        {
            return Ok(id);
        }
        let plain = Matter { dose: None, ..matter.clone() };
        if let Some(id) = self.unopened_in_hand(avoid).filter(|_| matter.definite || pours) {
            self.stock_with(id, &plain)?;
            return Ok(id);
        }
        let is_reagent =
            name.text.contains(|own: char| own.is_ascii_digit()) || says_solution(&name.text);
        // Otherwise the name could be a word for what is in hand, or for what has been made.
        let nothing_to_mean = self.entities.iter().all(|own| own.holds.len() < 2)
            && self.focus.held.is_none_or(|id| self.entities[id].is_empty());
        let is_distinct = nothing_to_mean || (is_reagent && known_as(&name.text).is_some());
        let is_implied = matter.definite && self.is_qualitative && (pours || is_reagent);
        if !is_implied || !is_distinct || self.has_met(&name.text) {
            return Err(no_amount(matter));
        }
        let id = self.supply(BOTTLE);
        self.stock_with(id, &plain)?;
        if self.has_undissolved(id) {
            self.entities[id].noun = JAR;
        }
        self.mention(id);
        Ok(id)
    }

    /// Whether an earlier step has used something of this name.
    pub fn knows(&self, name: &str) -> bool {
        self.has_met(name)
    }

    pub fn is_water(&self, phrase: &Phrase) -> bool {
        matches!(phrase, Phrase::Matter(Matter { name: Some(name), .. }) if known_as(&name.text) == Some("water"))
    }

    /// Whether a vessel that the text has named holds it, and nothing else.
    pub fn is_in_a_vessel(&self, matter: &Matter) -> bool {
        let holder = matter.name.as_ref().and_then(|own| self.holder_named(&own.text, true, &[]));
        holder.is_some_and(|id| !self.entities[id].received)
    }

    /// Whether the phrase is about all of something that is in a vessel already.
    pub(super) fn already_in(&self, matter: &Matter) -> bool {
        let name = matter.name.as_ref().filter(|_| matter.within.is_none());
        // As in "the 20 mL of water".
        let is_recalled = matter.definite && matter.exact().is_some() && name.is_some();
        (matches!(matter.dose, None | Some(Dose::All)) || is_recalled)
            && !self.is_listed(&Phrase::Matter(matter.clone()))
            && name.is_none_or(|name| self.holder_named(&name.text, true, &[]).is_some())
    }
}
