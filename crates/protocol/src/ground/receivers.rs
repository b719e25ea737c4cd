//! Which vessels something goes into, whether or not the text says.

use super::reference::unclear;
use super::transfers::is_unnamed;
use super::{Act, Draft, Id, Manner, Measure, Source, Transfer, Want};
use crate::diagnostic::{Code, Outcome};
use crate::grammar::lexicon::{BURETTE, FUNNEL, WASH_BOTTLE, WASTE};
use crate::grammar::{Description, Determiner, Matter, Phrase, Thing};

impl Draft {
    /// The vessel that a step with no vessel is about.
    fn working_vessel(&self, not: &[Id]) -> Option<Id> {
        let is_sort = |own: &super::Entity| {
            own.is_vessel() && ![BURETTE, WASH_BOTTLE, WASTE].contains(&own.noun)
        };
        let free = |id: &Id| is_sort(&self.entities[*id]) && !not.contains(id);
        self.focus.working.filter(free).or_else(|| self.recent().find(free))
    }

    /// The vessels that a step of mixing is about, when it names none.
    pub fn vessels_in_use(&self) -> Vec<Id> {
        let just_filled =
            matches!(self.last_act(), Some(Act::Transfer(_))) && self.focus.receivers.len() > 1;
        if just_filled {
            return self.focus.receivers.clone();
        }
        if self.is_about_the_group() {
            return self.focus.group.clone();
        }
        let filled = self.focus.working.filter(|id| !self.entities[*id].is_empty());
        filled
            .or_else(|| self.likeliest(Want { contents: true, ..Want::default() }))
            .into_iter()
            .collect()
    }

    /// Whether the last words that touched a vessel treated several alike: "shake them".
    fn is_about_the_group(&self) -> bool {
        let group = &self.focus.group;
        let has_vessel =
            |act: &Act| act.things().into_iter().any(|id| self.entities[id].is_vessel());
        let Some(last) = self.steps.iter().rfind(|step| has_vessel(&step.act)) else {
            return false;
        };
        let acts = || self.steps.iter().filter(|step| step.span == last.span).map(|step| &step.act);
        let is_treated = |id: &Id| {
            let own = &self.entities[*id];
            own.is_vessel() && !own.is_empty() && acts().any(|act| act.involves(*id))
        };
        group.len() > 1
            && group.iter().all(is_treated)
            && !acts().any(|act| matches!(act, Act::Transfer(_)))
    }

    /// What the goals will turn out to be, as far as they are on the bench already.
    pub(super) fn likely_receivers(&self, goals: &[Phrase], manner: Manner) -> Vec<Id> {
        if goals.is_empty() && manner.as_before {
            return self.focus.receivers.clone();
        }
        let known = |goal: &Phrase| match goal {
            Phrase::Thing(thing) if thing.determiner == Determiner::Definite => {
                self.known(thing, Want::default())
            }
            Phrase::Thing(_) => None,
            Phrase::Matter(Matter { within: Some(thing), .. }) => {
                self.known(thing, Want::default())
            }
            Phrase::Matter(Matter { name: Some(name), definite: true, .. }) => {
                self.recent().find(|id| self.holds_named(*id, &name.text, true))
            }
            Phrase::Matter(_) => None,
        };
        let by_default = is_unnamed(goals);
        let working = self.focus.working.filter(|id| {
            by_default
                && !manner.apart
                && !self.names.starts_afresh
                && !manner.back
                && self.entities[*id].received
                && self.focus.held != Some(*id)
                && self.focus.staged != Some(*id)
        });
        goals.iter().filter_map(known).chain(working).collect()
    }

    pub(super) fn receivers(
        &mut self,
        goals: &[Phrase],
        sources: &[Id],
        manner: Manner,
    ) -> Outcome<Vec<Id>> {
        if goals.is_empty() {
            return self.unsaid_receivers(sources, manner);
        }
        let mut not = sources.to_vec();
        let is_new = |own: &Matter| own.exact().is_some() && !own.definite;
        let is_loose = |goal: &Phrase| matches!(goal, Phrase::Matter(own) if is_new(own) && own.within.is_none());
        // "To 90 mL of water and 10 mL of ethanol" is to one mixture.
        if let [Phrase::Matter(first), .., Phrase::Matter(last)] = goals
            && goals[..goals.len() - 1].iter().all(is_loose)
            && is_new(last)
            && !manner.respectively
        {
            let first = Matter { within: last.within.clone(), ..first.clone() };
            let ids = self.vessel_holding(&first, &not)?;
            for other in &goals[1..] {
                let other = Matter { within: None, ..other.clone().into_matter() };
                let draws = self.draws(&other, &ids, Manner::default())?;
                draws.iter().try_for_each(|draw| self.deliver(draw, &ids, Manner::default()))?;
            }
            return Ok(ids);
        }
        for goal in goals {
            let want =
                Want { not: &not, contents: false, supplied: sources.is_empty() || manner.back };
            let found = match goal {
                Phrase::Thing(thing) if thing.is_it() => {
                    vec![self.likeliest(want).ok_or_else(|| unclear(thing))?]
                }
                Phrase::Thing(thing) if thing.noun == Some(FUNNEL) => {
                    let funnel = self.single(thing)?;
                    vec![self.place_of(funnel).ok_or_else(|| unclear(thing))?]
                }
                Phrase::Thing(thing) => {
                    let before = self.entities.len();
                    let found = self.vessels(thing, want)?;
                    self.note_second(thing, &found, before);
                    found
                }
                Phrase::Matter(matter) => self.vessel_holding(matter, &not)?,
            };
            not.extend(found);
        }
        Ok(not.split_off(sources.len()))
    }

    /// Notes when "a beaker" is taken to be a new one, though there is one in use already.
    fn note_second(&mut self, thing: &Thing, found: &[Id], known: usize) {
        let &[id] = found else { return };
        let is_like = |other: &Id| {
            let (other, new) = (&self.entities[*other], &self.entities[id]);
            let is_plain = thing.description == Description::default()
                || thing.description == other.description;
            let is_alike = match thing.determiner {
                Determiner::Indefinite => other.noun == new.noun,
                Determiner::Definite => {
                    other.noun.class == new.noun.class && !other.named && !self.is_qualitative
                }
                _ => false,
            };
            is_alike
                && is_plain
                && other.received
                && new.initial.is_empty()
                && !thing.empty
                && thing.at.is_none()
        };
        if let Some(other) = (0..known).rfind(is_like).filter(|_| id >= known) {
            self.doubts.push(super::Doubt { span: thing.span, other, step: self.steps.len() });
        }
    }

    /// For "to 100 mL of water" and "to the mixture".
    fn vessel_holding(&mut self, matter: &Matter, not: &[Id]) -> Outcome<Vec<Id>> {
        let place = matter.within.as_deref();
        let known = place.and_then(|thing| self.known(thing, Want { not, ..Want::default() }));
        let is_there = matter
            .name
            .as_ref()
            .is_some_and(|name| known.is_some_and(|id| self.holds_named(id, &name.text, true)));
        let loose = Matter { within: None, ..matter.clone() };
        let is_listed = matter.name.is_some()
            && place.is_none()
            && !self.already_in(matter)
            && !self.is_qualitative
            || self.is_listed(&Phrase::Matter(loose.clone()));
        if is_there
            || !(is_listed
                || matter.exact().is_some() && (place.is_some() || !self.already_in(matter)))
        {
            let found = self.holders(matter, not)?;
            return if found.iter().any(|id| not.contains(id)) {
                Err(unclear(&Thing { span: matter.span, ..Thing::default() }))
            } else {
                Ok(found)
            };
        }
        let draws = self.draws(&loose, not, Manner::default())?;
        let ids = match place {
            Some(thing) => self.vessels(thing, Want { not, ..Want::default() })?,
            None => self.unsaid_receivers(not, Manner { apart: true, ..Manner::default() })?,
        };
        draws.iter().try_for_each(|draw| self.deliver(draw, &ids, Manner::default()))?;
        Ok(ids)
    }

    fn unsaid_receivers(&mut self, sources: &[Id], manner: Manner) -> Outcome<Vec<Id>> {
        let before = &self.focus.receivers;
        let just_filled = matches!(self.last_act(), Some(Act::Transfer(_) | Act::Agitate { .. }));
        if manner.as_before && !before.is_empty() && !before.iter().any(|id| sources.contains(id)) {
            return Ok(before.clone());
        }
        if self.names.starts_afresh
            && self.focus.working.is_some_and(|id| self.entities[id].received)
        {
            return Ok(vec![self.supply_beaker()]);
        }
        if before.len() > 1 && just_filled && sources.is_empty() && !manner.apart {
            // "Add acid to each and dilute to the mark".
            let is_same_line = self.steps.last().is_some_and(|own| own.span.line == self.span.line);
            let is_level = matches!(manner.end, Some(Measure::Mark | Measure::UpTo(_)));
            let is_same_sentence =
                self.sentences.last().is_some_and(|own| own.steps.start < self.steps.len());
            if is_same_sentence || is_same_line && is_level {
                return Ok(before.clone());
            }
            let hint = "write `to each`, or name the vessel";
            return Err(self.span.fault(
                Code::UnclearReference,
                "cannot tell which vessel this goes into",
                hint,
            ));
        }
        let came_from = self.steps.iter().rev().find_map(|step| match &step.act {
            Act::Transfer(Transfer { from: Source::Vessel(from), to, .. })
                if sources.contains(to) =>
            {
                Some(*from)
            }
            _ => None,
        });
        let last_receiver = before.last().copied().filter(|id| {
            !sources.contains(id) && self.focus.working.is_some_and(|own| sources.contains(&own))
        });
        // What has been emptied is not what is made up to a volume.
        let is_spent = |id: &Id| self.entities[*id].is_empty() && self.entities[*id].received;
        let topped = self.working_vessel(sources).filter(|id| manner.end.is_some() && is_spent(id));
        let topped = topped.and_then(|_| self.vessels_in_use().first().copied());
        let in_use = last_receiver
            .or(topped)
            .or_else(|| self.working_vessel(sources))
            .filter(|id| !manner.apart || self.entities[*id].is_empty());
        if let Some(id) = came_from.filter(|_| manner.back).or(in_use) {
            if self.entities.iter().filter(|own| own.is_vessel()).count() > sources.len() + 1 {
                self.assume(format!("No vessel is named, so it goes into the {}.", self.name(id)));
            }
            return Ok(vec![id]);
        }
        if !sources.is_empty() && !manner.apart {
            let hint = "say where, like `into the beaker`";
            return Err(self.span.fault(
                Code::UnclearReference,
                "there is nothing to pour it into",
                hint,
            ));
        }
        Ok(vec![self.supply_beaker()])
    }
}
