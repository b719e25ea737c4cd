//! One of several like vessels, by the words that pick it out.

use super::{Draft, Id, Want};
use crate::diagnostic::{Code, Outcome};
use crate::grammar::lexicon::has;
use crate::grammar::{Description, Determiner, Size, Thing};

impl Draft {
    /// After "two tubes" that have been treated alike, "the control tube" is one of them.
    pub(super) fn pick_from_a_set(&mut self, thing: &Thing, want: Want) {
        let said = &thing.description;
        let is_another =
            |own: &str| has("waste|new|final|collection|stock|other|original", &own.to_lowercase());
        let is_named =
            said.tag.is_some() || said.epithet.as_deref().is_some_and(|own| !is_another(own));
        if !is_named
            || want.contents
            || !thing.names_vessel()
            || thing.determiner != Determiner::Definite
            || !thing.holding.is_empty()
            || self.known(thing, want).is_some()
        {
            return;
        }
        let all = self.matches(&Thing { noun: thing.noun, ..Thing::default() }, want);
        let in_a_set = |id: &Id| {
            all.iter()
                .any(|other| other != id && self.entities[*other].span == self.entities[*id].span)
        };
        let is_plain = |id: &Id| {
            let own = &self.entities[*id].description;
            own.tag.is_none()
                && own.epithet.is_none()
                && own.ordinal.is_none()
                && said.capacity_ml.is_none_or(|ml| own.capacity_ml == Some(ml))
        };
        let free: Vec<Id> = all.iter().copied().filter(in_a_set).filter(is_plain).collect();
        let state = |id: &Id| (&self.entities[*id].holds, self.entities[*id].about_ml);
        if let Some(&first) =
            free.first().filter(|first| free.iter().all(|id| state(id) == state(first)))
        {
            let own = &mut self.entities[first].description;
            (own.tag, own.epithet) = (said.tag.clone(), said.epithet.clone());
        }
    }

    /// After "four tubes", "tube 2" and "tube B" are the second of them.
    pub(super) fn number_off(&mut self, thing: &Thing) {
        let Some(tag) = thing.description.tag.as_deref().filter(|_| thing.names_vessel()) else {
            return;
        };
        let bare = Thing { noun: thing.noun, ..Thing::default() };
        let all = self.matches(&bare, Want::default());
        let is_tagged = |id: &Id| self.entities[*id].description.tag.is_some();
        let first = all.first().map(|id| self.entities[*id].span);
        let set: Vec<Id> =
            all.iter().copied().filter(|id| Some(self.entities[*id].span) == first).collect();
        let tags: Vec<String> = match tag.parse::<usize>() {
            Ok(_) => (1..=set.len()).map(|own| own.to_string()).collect(),
            Err(_) => ('A'..='Z').take(set.len()).map(String::from).collect(),
        };
        if set.len() > 1 && !all.iter().any(is_tagged) && tags.iter().any(|own| own == tag) {
            for (id, tag) in set.into_iter().zip(tags) {
                self.entities[id].description.tag = Some(tag);
            }
        }
    }

    /// After "a second beaker", "the first beaker" is the one that the text had left unnamed.
    pub(super) fn first_supplied(&self, thing: &Thing, want: Want) -> Option<Id> {
        let is_first = thing.description.ordinal == Some(1) && thing.names_vessel();
        let is_meant = |id: &Id| {
            let own = &self.entities[*id];
            own.implied && own.is_vessel() && own.received && !want.not.contains(id)
        };
        let is_known = is_first && thing.determiner == Determiner::Definite;
        (0..self.entities.len()).find(is_meant).filter(|_| is_known)
    }

    /// A phrase that fits none of several filled vessels of its sort is still about one of them:
    /// "one", "the middle tube", "the flask with the stronger acid".
    pub(super) fn of_the_set(&self, thing: &Thing, want: Want) -> Outcome<Option<Id>> {
        let said = &thing.description;
        let is_vessel = thing.names_vessel() || thing.noun.is_none();
        if !is_vessel || self.is_qualitative || thing.is_fresh || thing.empty {
            return Ok(None);
        }
        let all = self.matches(&Thing { noun: thing.noun, ..Thing::default() }, want);
        let origin = |id: &Id| self.entities[*id].span;
        let latest = self.recent().find(|id| all.contains(id));
        let set: Vec<Id> =
            all.into_iter().filter(|id| latest.as_ref().map(origin) == Some(origin(id))).collect();
        if set.len() < 2 || !set.iter().all(|id| self.entities[*id].received) {
            return Ok(None);
        }
        let state = |id: &Id| (&self.entities[*id].holds, self.entities[*id].about_ml);
        let are_alike = set.iter().all(|id| state(id) == state(&set[0]));
        let is_middle = *said == Description { size: Some(Size::Medium), ..Description::default() };
        let is_by_contents = *said == Description::default()
            && !thing.holding.is_empty()
            && thing.holding.iter().all(|own| own.dose.is_none());
        match thing.determiner {
            Determiner::One if are_alike && *said == Description::default() => Ok(Some(set[0])),
            Determiner::Definite if is_middle && set.len() == 3 => Ok(Some(set[1])),
            Determiner::Definite if is_middle || is_by_contents => {
                let hint = "name it by its place in the row, like `the second tube`";
                Err(thing.span.fault(
                    Code::UnclearReference,
                    "cannot tell which one is meant",
                    hint,
                ))
            }
            _ => Ok(None),
        }
    }
}
