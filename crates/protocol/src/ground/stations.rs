//! Instruments and holders that stay put: finding them, and getting things on and off them.

use super::{Act, Draft, Entity, Id, Spot, Want};
use crate::diagnostic::{Code, Outcome};
use crate::grammar::Thing;
use crate::grammar::lexicon::{Ability, BURETTE, Noun, PH_PAPER, TUBE};

impl Draft {
    /// The one thing that the phrase names.
    pub fn single(&mut self, thing: &Thing) -> Outcome<Id> {
        match self.resolve(thing, Want { supplied: true, ..Want::default() })?[..] {
            [id] => Ok(id),
            _ => Err(super::reference::unclear(thing)),
        }
    }

    /// The latest to be mentioned that passes the test, or else any that does.
    pub fn latest(&self, test: impl Fn(&Entity) -> bool) -> Option<Id> {
        let all = self.recent().chain((0..self.entities.len()).rev());
        all.into_iter().find(|id| !self.entities[*id].is_gone && test(&self.entities[*id]))
    }

    /// The noun of what it is on or in now.
    pub fn noun_under(&self, id: Id) -> Option<&'static Noun> {
        self.place_of(id).map(|place| self.entities[place].noun)
    }

    /// Puts it there, unless it is there already.
    pub fn load(&mut self, id: Id, station: Id) -> Outcome {
        if self.place_of(id) == Some(station) {
            return Ok(());
        }
        if !self.entities[id].is_portable() {
            let message = format!("the {} stays where it is", self.name(id));
            return Err(self.span.fault(Code::CannotCarry, message, "use a tube or a beaker"));
        }
        self.require_fit(id, station, self.span)?;
        self.put_at(id, station)
    }

    /// A vessel that was supplied as a beaker is a tube after all, if nothing has needed it to stand.
    pub fn prefer_tube(&mut self, id: Id) {
        let entity = &self.entities[id];
        let is_small = entity.about_ml.is_some_and(|ml| ml <= 25.0);
        if entity.implied
            && entity.stands()
            && is_small
            && entity.start.is_none()
            && entity.spot == Spot::Start
        {
            self.entities[id].noun = TUBE;
        }
    }

    /// Where it goes when it is only taken out or off.
    pub(super) fn out_of_the_way(&self, id: Id) -> Spot {
        let entity = &self.entities[id];
        let starts_in_station = entity.start.is_some_and(|place| self.entities[place].is_station());
        if entity.stands() || starts_in_station { Spot::Bench } else { Spot::Start }
    }

    /// Takes it out of a station. If the next step puts it somewhere, the two become one move.
    pub fn unload(&mut self, id: Id) -> Outcome {
        self.take_off(id)?;
        self.focus.unloaded = Some((id, self.steps.len()));
        Ok(())
    }

    /// Stands a probe in the vessel, unless the next step reads it. Paper is only ever dipped.
    pub(super) fn dip(&mut self, probe: Id, vessel: Id) -> Outcome {
        if self.entities[probe].noun == PH_PAPER {
            self.probe(vessel, probe, false)?;
        } else {
            if self.is_qualitative && self.entities[vessel].is_unknown() {
                self.require_contents(vessel)?;
            }
            self.attend_to(vessel);
            self.perform(Act::Move(probe, Spot::At(vessel)))?;
            self.focus.unloaded = Some((probe, self.steps.len()));
        }
        self.mention(probe);
        Ok(())
    }

    /// Does nothing if that was the last thing done, unless it is said to be done `again`.
    pub fn probe(&mut self, vessel: Id, probe: Id, again: bool) -> Outcome {
        self.require_contents(vessel)?;
        if self.place_of(probe) == Some(vessel) {
            self.resume_carrying(probe);
        }
        let is_same = |act: &Act| matches!(*act, Act::Probe { vessel: own, probe: same } if (own, same) == (vessel, probe));
        if !again && self.last_act().is_some_and(is_same) {
            return Ok(());
        }
        self.perform(Act::Probe { vessel, probe })
    }

    /// "Open the oven and take out the dish" shows that the dish has been in there.
    pub fn was_inside(&mut self, id: Id) {
        let entity = &self.entities[id];
        let is_unplaced = entity.is_portable() && !entity.used && entity.start.is_none();
        let opened = self.latest(|own| own.has_door() && own.is_closed == Some(false));
        if is_unplaced && opened.is_some_and(|place| self.require_fit(id, place, self.span).is_ok())
        {
            self.entities[id].start = opened;
        }
    }

    /// Undoes the last step, if that only took this out or stood it somewhere to be read.
    pub(super) fn resume_carrying(&mut self, id: Id) {
        if self.focus.unloaded.take() == Some((id, self.steps.len()))
            && let Some(Act::Move(..)) = self.steps.last().map(|step| &step.act)
        {
            self.steps.pop();
            let (count, entity) = (self.steps.len(), &mut self.entities[id]);
            (entity.spot, entity.lifted) = (entity.came_from, true);
            for sentence in &mut self.sentences {
                sentence.steps = sentence.steps.start.min(count)..sentence.steps.end.min(count);
            }
        }
    }

    /// Whether it has room for only one thing.
    pub(super) fn takes_one(&self, id: Id) -> bool {
        let noun = self.entities[id].noun;
        noun == BURETTE || noun.class.has(Ability::OneLoad)
    }

    /// Where the last step put something.
    pub fn last_place(&self) -> Option<Id> {
        if let Some(Act::Move(_, spot)) = self.last_act() { spot.holder() } else { None }
    }

    /// Takes in how the phrase says that it is: capped, lit, or at a temperature.
    pub(super) fn learn_state(&mut self, id: Id, thing: &Thing) {
        self.is_cluttered |= thing.is_cluttered;
        let entity = &mut self.entities[id];
        entity.celsius = thing.celsius.or(entity.celsius);
        entity.has_stir_bar |= thing.has_stir_bar;
        if !entity.used {
            entity.starts_closed = entity.starts_closed.or(thing.closed);
            entity.is_closed = entity.starts_closed;
            entity.starts_running |= thing.running == Some(true);
            entity.is_running = entity.is_running.or(thing.running);
        }
    }
}
