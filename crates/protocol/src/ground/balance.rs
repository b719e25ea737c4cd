//! Getting things onto the balance, taring it and reading it.

use super::{Act, Draft, Id, Spot};
use crate::diagnostic::Outcome;
use crate::grammar::lexicon::{BALANCE, Class};

impl Draft {
    /// The balance that the vessel is on, after putting it there if need be.
    pub fn onto_balance(&mut self, id: Id, may_start_there: bool) -> Outcome<Id> {
        let is_balance = |place: &Id| self.entities[*place].noun.class == Class::Balance;
        if let Some(balance) = self.place_of(id).filter(is_balance) {
            return Ok(balance);
        }
        let balance = self.the_only(BALANCE);
        self.require_fit(id, balance, self.span)?;
        let entity = &self.entities[id];
        if may_start_there
            && !entity.used
            && !entity.with_person
            && entity.is_empty()
            && entity.start.is_none()
            && !self.has_been_taken(balance)
        {
            self.entities[id].start = Some(balance);
            self.assume(format!("The {} starts on the balance.", self.name(id)));
        } else {
            self.resume_carrying(id);
            self.clear(balance, id)?;
            self.perform(Act::Move(id, Spot::At(balance)))?;
        }
        Ok(balance)
    }

    /// The latest thing that stands on a balance.
    pub fn on_a_balance(&self) -> Option<Id> {
        let is_balance = |place: Id| self.entities[place].noun.class == Class::Balance;
        self.recent().find(|id| self.place_of(*id).is_some_and(is_balance))
    }

    /// The balance that was last loaded.
    pub fn balance(&mut self) -> Id {
        let loaded = self.on_a_balance().and_then(|id| self.place_of(id));
        loaded.unwrap_or_else(|| self.the_only(BALANCE))
    }

    /// Does nothing if that was the last thing done.
    pub fn weigh(&mut self, object: Id, balance: Id) -> Outcome {
        if matches!(self.last_act(), Some(Act::Measure { object: own, .. }) if *own == object) {
            return Ok(());
        }
        self.perform(Act::Measure { object, instrument: balance })
    }

    /// Does nothing if that was the last thing done.
    pub fn tare(&mut self, balance: Id) -> Outcome {
        if matches!(self.last_act(), Some(Act::Tare(own)) if *own == balance) {
            return Ok(());
        }
        self.perform(Act::Tare(balance))
    }
}
