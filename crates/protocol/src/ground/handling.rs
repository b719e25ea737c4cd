//! Where things are, and putting them elsewhere.

use super::reference::unclear;
use super::{Act, Draft, Entity, Id, Spot, Want};
use crate::Side;
use crate::diagnostic::{Code, Outcome, Span};
use crate::grammar::lexicon::{Ability, CUVETTE, Class, PAN_BALANCE, RACK, ROD, STIRRER, WELL};
use crate::grammar::{Determiner, Matter, Phrase, Thing};

impl Draft {
    /// What it is on or in now, as far as the text has said.
    pub fn place_of(&self, id: Id) -> Option<Id> {
        match self.entities[id].spot {
            _ if self.entities[id].is_gone => None,
            Spot::Start => self.entities[id].start,
            spot => spot.holder(),
        }
    }

    pub fn occupants(&self, place: Id) -> Vec<Id> {
        (0..self.entities.len()).filter(|id| self.place_of(*id) == Some(place)).collect()
    }

    /// Whether anything has been on or in it so far.
    pub fn has_been_taken(&self, place: Id) -> bool {
        let moved_to =
            |act: &Act| matches!(act, Act::Move(_, spot) if spot.holder() == Some(place));
        self.entities.iter().any(|entity| entity.start == Some(place))
            || self.steps.iter().any(|step| moved_to(&step.act))
    }

    /// Records that it has been there from the start.
    pub(super) fn start_at(&mut self, id: Id, place: &Thing) -> Outcome {
        let (class, entity) = (place.class(), &self.entities[id]);
        if class == Some(Class::Bench)
            || !(entity.is_portable() || entity.noun == WELL)
            || (entity.is_tool() && class == Some(Class::Rack))
        {
            return Ok(());
        }
        let Some(&(mut seat)) = self.resolve(place, Want::default())?.first() else {
            return Ok(());
        };
        self.require_fit(id, seat, place.span)?;
        if self.entities[seat].is_vessel() {
            let message = "nothing can start inside a vessel";
            return Err(place.span.fault(
                Code::CannotPlace,
                message,
                "make putting it there a step",
            ));
        }
        if matches!(class, Some(Class::Mat | Class::Balance)) && self.has_been_taken(seat) {
            seat = self.twin(seat);
        }
        self.entities[id].start = Some(seat);
        Ok(())
    }

    fn twin(&mut self, of: Id) -> Id {
        let twin = self.add(self.entities[of].noun, self.entities[of].description.clone());
        self.entities[twin].twin_of = Some(of);
        self.assume(format!(
            "The {} takes one thing at a time, so there is another like it.",
            self.name(of)
        ));
        twin
    }

    pub(super) fn require_fit(&self, id: Id, seat: Id, span: Span) -> Outcome {
        if fits(&self.entities[id], self.entities[seat].noun.class) && id != seat {
            return Ok(());
        }
        let message =
            format!("the {} cannot stand on or in the {}", self.name(id), self.name(seat));
        let hint = "a tube goes in a rack, a bath or a centrifuge, a tool in its stand or a vessel, and anything else on a level top";
        Err(span.fault(Code::CannotPlace, message, hint))
    }

    /// The things to be picked up. `bound_for` is the class of their destination, and `back` says
    /// that they are being put back.
    pub fn portables(
        &mut self,
        phrases: &[Phrase],
        bound_for: Option<Class>,
        back: bool,
    ) -> Outcome<Vec<Id>> {
        let mut ids = Vec::new();
        for phrase in phrases {
            let found = match phrase {
                Phrase::Thing(thing) if thing.is_it() => {
                    vec![self.in_hand(bound_for, back).ok_or_else(|| unclear(thing))?]
                }
                Phrase::Thing(thing) => {
                    let noun = thing.noun.map(|noun| if noun == STIRRER { ROD } else { noun });
                    self.resolve(
                        &Thing { noun, ..thing.clone() },
                        Want { not: &ids, supplied: true, ..Want::default() },
                    )?
                }
                Phrase::Matter(matter) => self.holders(matter, &[])?,
            };
            if let Some(id) = found.iter().find(|id| !self.entities[**id].is_portable()) {
                let message = format!("the {} stays where it is", self.name(*id));
                return Err(phrase.span().fault(
                    Code::CannotCarry,
                    message,
                    "the robot carries vessels and tools",
                ));
            }
            ids.extend(found);
        }
        self.group(&ids);
        Ok(ids)
    }

    /// What "it" is, as something to put somewhere.
    pub fn in_hand(&self, bound_for: Option<Class>, back: bool) -> Option<Id> {
        let carried = self.focus.carried.iter().rev().copied().filter(|_| back);
        let likely =
            self.focus.held.into_iter().chain(carried).chain(self.focus.topic).chain(self.recent());
        let likely: Vec<Id> = likely.filter(|id| self.entities[*id].is_portable()).collect();
        let suits = |id: &&Id| bound_for.is_none_or(|class| fits(&self.entities[**id], class));
        let tube_first = likely.iter().find(|id| {
            bound_for == Some(Class::Rack)
                && self.entities[**id].is_tube()
                && self.focus.held.is_none()
        });
        tube_first.or_else(|| likely.iter().find(suits)).or(likely.first()).copied()
    }

    pub fn tool_in_hand(&self) -> Option<Id> {
        self.focus.held.filter(|id| self.entities[*id].is_tool())
    }

    /// Whether a tool is in hand, or was the last thing to be put anywhere.
    pub fn holds_a_tool(&self) -> bool {
        self.in_hand(None, false).is_some_and(|id| self.entities[id].is_tool())
    }

    pub fn holds_a_piece(&self) -> bool {
        self.in_hand(None, false).is_some_and(|id| self.entities[id].is_piece())
    }

    pub fn holds_a_tube(&self) -> bool {
        self.focus.held.is_some_and(|id| self.entities[id].is_tube())
    }

    /// For "put the rod in the solution".
    pub fn vessel_as_place(&mut self, matter: &Matter) -> Outcome<Thing> {
        let held = self.focus.held.into_iter().collect::<Vec<_>>();
        for id in self.holders(matter, &held)? {
            self.mention(id);
        }
        Ok(Thing::it(matter.span))
    }

    /// Off a mat or a balance, or out of a vessel, and stays what "it" is.
    pub fn take_off(&mut self, id: Id) -> Outcome {
        self.go(id, self.out_of_the_way(id))?;
        self.attend_to(id);
        Ok(())
    }

    /// Puts it down where it was picked up, or on the bench if it has been standing somewhere.
    pub fn let_go(&mut self, id: Id) -> Outcome {
        let just_put = matches!(self.last_act(), Some(Act::Move(own, _)) if *own == id);
        if just_put { Ok(()) } else { self.take_off(id) }
    }

    pub fn put(&mut self, id: Id, place: &Thing, back: bool) -> Outcome {
        let entity = &self.entities[id];
        match place.class() {
            Some(Class::Bench) => return self.set_down(id),
            Some(Class::Rack) if entity.is_tool() => return self.go(id, self.out_of_the_way(id)),
            _ => {}
        }
        let was_carried = entity.lifted || entity.spot != Spot::Start || back;
        let own_rack = self.entities[id].start.filter(|start| {
            self.entities[*start].noun == RACK
                && place.determiner == Determiner::Definite
                && place.description == Default::default()
                && was_carried
                && place.noun == Some(RACK)
        });
        let seat = match (own_rack, place.determiner) {
            (Some(rack), _) => rack,
            (_, Determiner::Pronoun) => {
                let seat = self.recent().find(|own| {
                    *own != id && fits(&self.entities[id], self.entities[*own].noun.class)
                });
                seat.ok_or_else(|| unclear(place))?
            }
            _ => match self
                .resolve(place, Want { not: &[id], supplied: true, ..Want::default() })?[..]
            {
                [seat] => seat,
                _ => return Err(unclear(place)),
            },
        };
        let class = self.entities[seat].noun.class;
        if class == Class::Rack && self.entities[id].is_tool() {
            return self.go(id, Spot::Start);
        }
        if self.entities[id].is_probe() && self.entities[seat].is_vessel() {
            return self.dip(id, seat);
        }
        self.require_fit(id, seat, place.span)?;
        let side = match place.description.epithet.as_deref().map(str::to_lowercase).as_deref() {
            Some("left" | "left-hand") => Some(Side::Left),
            Some("right" | "right-hand") => Some(Side::Right),
            _ => None,
        };
        if let Some(side) = side.filter(|_| class == PAN_BALANCE.class) {
            self.resume_carrying(id);
            return self.perform(Act::Move(id, Spot::Pan(seat, side)));
        }
        // A rack has holes of one size.
        let is_unlike =
            |other: &Entity| other.start == Some(seat) && other.noun != self.entities[id].noun;
        if class == Class::Rack && was_carried && self.entities.iter().any(is_unlike) {
            return self.go(id, self.out_of_the_way(id));
        }
        if class == Class::Rack
            && self.entities[id].start.is_none()
            && !self.entities[id].with_person
        {
            let elsewhere = place.determiner != Determiner::Definite
                || place.description.ordinal > Some(1)
                || place.empty;
            let start = if was_carried && !elsewhere { seat } else { self.spare_rack(seat) };
            self.entities[id].start = Some(start);
        } else if back
            && self.entities[id].spot == Spot::Start
            && self.entities[id].start.is_none()
            && !self.has_been_taken(seat)
            && !self.entities[seat].is_vessel()
            && !self.entities[id].with_person
        {
            self.entities[id].start = Some(seat);
        }
        self.put_at(id, seat)
    }

    /// A rack for tubes to start in, that are to be put in `rack`.
    fn spare_rack(&mut self, rack: Id) -> Id {
        let is_spare = |entity: &Entity| entity.twin_of == Some(rack);
        self.entities.iter().position(is_spare).unwrap_or_else(|| {
            let spare = self.supply(RACK);
            self.entities[spare].twin_of = Some(rack);
            self.entities[spare].description.epithet = Some("spare".into());
            self.assume(format!("What is put in the {} starts in a spare one.", self.name(rack)));
            spare
        })
    }

    pub fn put_at(&mut self, id: Id, mut seat: Id) -> Outcome {
        let class = self.entities[seat].noun.class;
        let own_twin = self
            .place_of(id)
            .filter(|own| class != Class::Rack && self.entities[*own].twin_of == Some(seat));
        let occupant = self.occupants(seat).into_iter().find(|own| *own != id);
        if let Some(twin) = own_twin {
            seat = twin;
        } else if let Some(other) =
            occupant.filter(|_| matches!(class, Class::Mat | Class::Balance))
        {
            let last = self.steps.iter().rfind(|step| step.act.involves(other));
            let only_put_there = last.is_some_and(|step| matches!(step.act, Act::Move(..)));
            if class == Class::Mat || only_put_there {
                seat = self.twin(seat);
            } else {
                self.clear(seat, id)?;
            }
        } else if self.takes_one(seat) {
            self.clear(seat, id)?;
        }
        let is_new = !self.entities[id].used;
        self.go(id, Spot::At(seat))?;
        if matches!(class, Class::Balance | Class::Station(_))
            || (is_new && self.entities[id].is_vessel())
        {
            self.attend_to(id);
        }
        Ok(())
    }

    /// Moves whatever else is there out of the way.
    pub(super) fn clear(&mut self, place: Id, except: Id) -> Outcome {
        let mut others = self.occupants(place);
        others.retain(|own| *own != except && self.entities[*own].is_portable());
        for other in others {
            let spot = self.out_of_the_way(other);
            let to = if self.entities[other].stands() { "the bench" } else { "its holder" };
            self.assume(format!("The {} is first moved to {to}, to make room.", self.name(other)));
            self.perform(Act::Move(other, spot))?;
        }
        Ok(())
    }

    /// Moves it, unless it stands there already and has not been picked up.
    fn go(&mut self, id: Id, spot: Spot) -> Outcome {
        if !self.entities[id].is_probe() {
            self.resume_carrying(id);
        }
        let entity = &self.entities[id];
        let target = if spot == Spot::Start { entity.start } else { spot.holder() };
        let in_hand = entity.lifted || self.focus.held == Some(id);
        if target == self.place_of(id) && !in_hand {
            self.attend_to(id);
            return Ok(());
        }
        self.perform(Act::Move(id, spot))
    }

    /// On the bench; or in its holder, if it cannot stand.
    pub fn set_down(&mut self, id: Id) -> Outcome {
        if self.entities[id].stands() {
            return self.go(id, Spot::Bench);
        }
        self.assume(format!(
            "The {} cannot stand on the bench, so it goes in its holder.",
            self.name(id)
        ));
        self.go(id, self.out_of_the_way(id))
    }

    pub fn put_back(&mut self, id: Id) -> Outcome {
        let entity = &self.entities[id];
        let in_vessel = self.place_of(id).is_some_and(|place| self.entities[place].is_vessel());
        // Picking it up from where it was put only begins the way back; pouring from it does not.
        let only_picked = matches!(self.last_act(), Some(Act::Hold(own)) if *own == id);
        let stays = entity.lifted && (entity.spot == Spot::Start || !only_picked);
        let spot = match (in_vessel, stays) {
            (true, _) => Spot::Start,
            (false, true) => entity.spot,
            (false, false) => entity.came_from,
        };
        match spot {
            Spot::At(seat) => self.put_at(id, seat),
            Spot::Start if let Some(seat) = entity.start => self.put_at(id, seat),
            spot => self.go(id, spot),
        }
    }
}

fn fits(entity: &Entity, place: Class) -> bool {
    let is_slender = entity.is_tube() || (entity.is_tool() && !entity.stands());
    match place {
        Class::Mat | Class::Balance | Class::Bench | Class::Vessel("burette") => entity.stands(),
        _ if place.has(Ability::FlatTop) => entity.stands(),
        Class::Rack | Class::Station("retort stand") => is_slender,
        Class::Vessel("petri dish" | "weigh boat") if entity.is_piece() => true,
        Class::Vessel(_) => is_slender,
        Class::Station("centrifuge") => entity.is_tube(),
        Class::Station("spectrophotometer") => entity.noun == CUVETTE,
        Class::Station("well plate") => entity.noun == WELL,
        Class::Station("alcohol lamp" | "vortex mixer") => false,
        Class::Station(_) => entity.is_portable(),
        _ => false,
    }
}
