//! Checks on what is carried, put down, opened and closed, by the robot or by the person.

use labwright_world::person::Deed;
use labwright_world::{Mixture, Model};

use super::{Bench, Thing, require};
use crate::Place;
use crate::diagnostic::{Code, Outcome, Span};
use crate::wording::number;

const LUMPS_IN_A_PAN: usize = 4;

impl Bench<'_> {
    pub(super) fn carry(&mut self, at: usize, span: Span) -> Outcome {
        let Thing { name, model, too_wide, on, .. } = self.things[at];
        self.things[at].too_wide = true;
        require(model.can_be_carried() || too_wide, || {
            let (message, hint) = match model.nominal_ml().filter(|_| !model.fixed) {
                Some(ml) => (
                    format!(
                        "the {name} would have to be carried, and a {} mL {} is too big for the gripper",
                        number(ml),
                        model.kind
                    ),
                    "use a beaker of up to 400 mL or a flask of up to 500 mL, or let this vessel stay where it is",
                ),
                None => {
                    (format!("the {name} cannot be carried"), "the robot carries vessels and tools")
                }
            };
            span.fault(Code::CannotCarry, message, hint)
        })?;
        on.into_iter().try_for_each(|holder| self.require_open(holder, span))?;
        let Some(other) = self.things.iter().find(|other| other.on == Some(at)) else {
            return Ok(());
        };
        let message = format!("the {} is still in the {name}", other.name);
        Err(span.fault(Code::CannotCarry, message, "take it out first"))
    }

    pub(super) fn put(&mut self, at: usize, place: &Place, span: Span) -> Outcome {
        let Thing { name, model, .. } = self.things[at];
        let seat = place.holder().map(|holder| self.find(holder, span)).transpose()?;
        let carried = self.carry(at, span);
        self.things[at].on = seat.filter(|seat| *seat != at);
        carried?;
        let Some(seat) = seat else {
            return require(model.needs_socket.is_none(), || {
                let message = format!("the {name} cannot stand on the bench");
                span.fault(Code::CannotPlace, message, "put it in its rack or stand")
            });
        };
        self.require_open(seat, span)?;
        let holder = self.things[seat].model;
        let is_pan = matches!(place, Place::Pan(..));
        let room =
            if seat == at || (is_pan && !holder.compares) { 0 } else { room(holder, model, place) };
        require(room > 0, || {
            let hint = "a tube goes in a holder of its size, a tool in its stand or in a vessel that is shorter than it, and a large vessel in no bath or drawer";
            span.fault(Code::CannotPlace, format!("the {name} does not fit {place}"), hint)
        })?;
        // A lamp stands under a tripod, and a bath has a place for a beaker beside its tubes.
        let is_rival = |(other, thing): &(usize, &Thing)| {
            let is_alike = thing.model.needs_socket.is_some() == model.needs_socket.is_some();
            *other != at && thing.on == Some(seat) && thing.model.tempers.is_none() && is_alike
        };
        require(self.things.iter().enumerate().filter(is_rival).count() < room, || {
            let message = format!("there is no room left {place}");
            span.fault(Code::CannotPlace, message, "move something away first")
        })?;
        self.check_weight(at, span)
    }

    pub(super) fn require_on(&self, at: usize, holder: usize, span: Span) -> Outcome {
        require(self.things[at].on == Some(holder), || {
            let message =
                format!("the {} is not on the {}", self.things[at].name, self.things[holder].name);
            span.fault(Code::CannotPlace, message, "move it there first")
        })
    }

    /// It, and whatever it is in.
    pub(super) fn require_open(&self, at: usize, span: Span) -> Outcome {
        let mut around = [at].into_iter().chain(self.things[at].on).map(|own| &self.things[own]);
        let Some(shut) = around.find(|own| own.closed == Some(true)) else { return Ok(()) };
        Err(span.fault(Code::Closed, format!("the {} is closed", shut.name), "open it first"))
    }

    pub(super) fn shut(&mut self, at: usize, closed: bool, span: Span) -> Outcome {
        let can_close = |own: &Model| own.door().is_some() || own.closure.is_some();
        self.require_able(at, can_close, "has no door, lid or cap", span)?;
        let Thing { name, model, .. } = self.things[at];
        let was = self.things[at].closed.replace(closed);
        require(was != Some(closed), || {
            let message =
                format!("the {name} is {} already", if closed { "closed" } else { "open" });
            span.fault(Code::Closed, message, "leave this step out")
        })?;
        let is_in_the_way = |other: &&Thing| other.on == Some(at) && !other.model.is_lump();
        match self.things.iter().find(is_in_the_way).filter(|_| closed && model.door().is_none()) {
            None => Ok(()),
            Some(other) => {
                let message = format!("the {} is still in the {name}", other.name);
                Err(span.fault(Code::CannotPlace, message, "take it out first"))
            }
        }
    }

    pub(super) fn attend(&mut self, deed: &Deed, span: Span) -> Outcome {
        let at = self.find(deed.object(), span)?;
        let brought = |name: &str| {
            let own = self.find_anywhere(name, span)?;
            require(self.things[own].is_away, || {
                let message = format!("the person does not have the {name}");
                span.fault(
                    Code::UnknownObject,
                    message,
                    "give it `with_person = true` in the scene",
                )
            })?;
            Ok(own)
        };
        match deed {
            Deed::Add { from, to, grams } => {
                let (from, to) = (brought(from)?, self.vessel(to, span)?);
                let Thing { name, contents, .. } = &mut self.things[from];
                let (name, held) = (*name, contents.grams());
                self.moved = Mixture::default();
                require(*grams > 0.0 && *grams <= held, || {
                    let message =
                        format!("the {name} holds {} g, and cannot give {grams} g", number(held));
                    span.fault(Code::NotEnough, message, "give an amount above 0 that it holds")
                })?;
                self.moved = self.things[from].contents.take(grams / held);
                self.things[to].contents.pour_in(self.moved.clone());
                self.require_open(to, span)?;
                self.check_room(to, span)
            }
            Deed::Light { lit, .. } => {
                self.things[at].running = *lit;
                self.require_able(
                    at,
                    |own| own.switches || own.tempers.is_some(),
                    "is neither lit nor switched",
                    span,
                )
            }
            Deed::Swap { new, .. } => {
                let new = brought(new)?;
                (self.things[new].on, self.things[new].is_away) =
                    (self.things[at].on.take(), false);
                self.things[at].is_away = true;
                let id = &self.things[at].model.id;
                self.require_able(
                    new,
                    |own| own.id == *id,
                    "is not of the same kind and size as what it replaces",
                    span,
                )
            }
            Deed::Chore { .. } => Ok(()),
        }
    }
}

/// Whether something slender can be left standing in the vessel.
pub(crate) fn can_lean_in(load: &Model, vessel: &Model) -> bool {
    let Some(lip) = vessel.cavity.as_ref().map(|cavity| cavity.lip()) else { return false };
    // Only a probe's stem goes in, and its head makes it top-heavy.
    let (radius, depths) = match load.senses {
        Some(_) => (load.needs_socket.unwrap_or(0.0), 0.35..0.65),
        None => (load.radius(), 0.2..1.0),
    };
    radius + 0.001 < lip.x && depths.contains(&(lip.y / load.height()))
}

/// How many like `load` the holder takes.
fn room(holder: &Model, load: &Model, place: &Place) -> usize {
    if holder.cavity.is_none() || !holder.seats.is_empty() {
        let shared = if holder.compares && load.is_lump() { LUMPS_IN_A_PAN } else { 1 };
        let is_under = holder.dispenses.is_none() || holder.takes_under(load);
        return if is_under { shared * holder.places_for(load) } else { 0 };
    }
    let fits = match load.needs_socket {
        _ if load.funnels => load.rests_in(holder).is_some(),
        _ if load.is_lump() => holder.is_dish_for(load),
        Some(_) => can_lean_in(load, holder),
        None => false,
    };
    usize::from(fits && matches!(place, Place::In(_)))
}
