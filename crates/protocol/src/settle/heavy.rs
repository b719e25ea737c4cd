//! A vessel that is too big for the gripper stands in one place, and the work is brought to it.

use labwright_world::catalogue::{Closure, Dial};
use labwright_world::{Catalogue, Model};

use super::Item;
use super::equipment::loads_of;
use super::mixing::{as_stirring, is_by_implied_rod};
use super::sizes::fits;
use crate::Temperature;
use crate::grammar::lexicon::{
    BALANCE, Class, HOT_PLATE, ICE_BATH, MAGNETIC_STIRRER, Noun, ROD, TRIPOD,
};
use crate::ground::{Act, Agitation, Draft, DraftStep, Entity, Id, Spot, Temper};

/// Anything warmer than this is reached by standing in the room.
const LEAST_AIR_COOLED: f64 = 25.0;

pub(super) fn is_heavy(model: &Model) -> bool {
    model.glassware.is_some() && !model.fixed && !model.can_be_carried()
}

/// A vessel too big to carry, with only one journey to make, starts where that ends.
pub(super) fn start_at_journeys_end(
    draft: &mut Draft,
    items: &[Item],
    catalogue: &Catalogue,
) -> bool {
    for (id, item) in items.iter().enumerate() {
        let is_heavy = item.model.as_ref().is_some_and(|model| !model.can_be_carried());
        let steps = || draft.steps.iter().map(|step| &step.act).enumerate();
        let journeys: Vec<_> =
            steps().filter(|(_, act)| is_heavy && act.carried() == Some(id)).collect();
        let [(at, &Act::Move(_, Spot::At(seat)))] = journeys[..] else { continue };
        let is_free = !draft.entities.iter().any(|own| own.start == Some(seat))
            && !steps()
                .take(at)
                .any(|(_, act)| matches!(act, Act::Move(_, Spot::At(own)) if *own == seat));
        let is_first = !steps().take(at).any(|(_, act)| act.involves(id));
        // On a plate that is not yet on, it can be filled just as well as on the bench.
        let can_wait_there = draft.entities[seat].is_station()
            && !draft.entities[seat].encloses()
            && draft.entities[id].start.is_none();
        if is_free
            && item.model.as_ref().is_some_and(|own| fits(own, &draft.entities[seat], catalogue))
            && (is_first || can_wait_there)
            && steps().skip(at + 1).any(|(_, act)| act.involves(id))
        {
            let line = draft.steps.remove(at).span.line;
            draft.entities[id].start = Some(seat);
            let (vessel, seat) = (draft.name(id), draft.name(seat));
            draft.assume_at(
                line,
                format!("The {vessel} is too wide for the gripper, so it starts on the {seat}."),
            );
            return true;
        }
    }
    false
}

/// Rewrites the steps that would carry such a vessel, and says whether there were any.
pub(super) fn keep_in_place(draft: &mut Draft, items: &[Item], catalogue: &Catalogue) -> bool {
    let mut changed = false;
    for (id, item) in items.iter().enumerate() {
        let Some(model) = item.model.as_deref().filter(|own| is_heavy(own)) else { continue };
        let Some(needs) = Needs::of(draft, id, model, catalogue) else { continue };
        draft.span = draft.entities[id].span;
        let home = needs.home(draft, id);
        draft.entities[id].start = needs.start;
        rewrite(draft, id, model, home);
        let name = draft.name(id);
        draft.assumptions.retain(|(_, own)| !own.starts_with(&format!("The {name} starts on ")));
        let place = home.map_or("bench".into(), |own| draft.name(own));
        draft.span = draft.entities[id].span;
        draft.assume(format!("The {name} is too big for the gripper, so it stays on the {place}."));
        draft.entities[id].start = home;
        changed = true;
    }
    changed
}

/// What the steps ask of the one place where it is to stand.
struct Needs {
    start: Option<Id>,
    /// All that it starts on or is taken to, and would fit on.
    seats: Vec<Id>,
    is_moved: bool,
    heat: bool,
    bar: bool,
}

/// It is there to do something to what stands on it, so that another place may do as well.
fn is_for_work(seat: &Entity) -> bool {
    let works = |kind| {
        ["hot plate", "magnetic stirrer", "water bath", "ice bath", "oven", "incubator"]
            .contains(&kind)
    };
    [BALANCE, TRIPOD].contains(&seat.noun)
        || matches!(seat.noun.class, Class::Station(kind) if works(kind))
}

fn has_neck(model: &Model) -> bool {
    model.closure == Some(Closure::Cap)
}

impl Needs {
    /// None if no step has to change, or if moving it is the very thing that is asked for.
    fn of(draft: &Draft, id: Id, model: &Model, catalogue: &Catalogue) -> Option<Self> {
        let (start, noun) = (draft.entities[id].start, |own: Id| draft.entities[own].noun.class);
        let suits = |seat: &Id| fits(model, &draft.entities[*seat], catalogue);
        let is_moved = start.is_some_and(|own| !suits(&own));
        let seats = start.into_iter().collect();
        let mut needs = Self { start, seats, is_moved, heat: false, bar: false };
        let (mut is_lifted, mut is_worked) = (false, false);
        for act in draft.steps.iter().map(|step| &step.act) {
            match *act {
                Act::Move(own, spot) if own == id => {
                    needs.is_moved = true;
                    needs.seats.extend(spot.holder());
                }
                Act::Agitate { vessel, motion, .. } if vessel == id => {
                    let is_open = act.carried() == Some(id) || is_by_implied_rod(draft, motion);
                    let wants_bar = is_open && has_neck(model);
                    let is_fixed = start.is_some_and(|own| noun(own) != BALANCE.class);
                    needs.bar |= wants_bar || matches!(motion, Agitation::Magnetic(_));
                    is_lifted |= act.carried() == Some(id) || (wants_bar && !is_fixed);
                    is_worked = true;
                }
                Act::Temper(Temper { vessel, source, .. }) if vessel == id => {
                    needs.heat |= source.is_some_and(|own| noun(own) != ICE_BATH.class);
                    is_worked = true;
                }
                Act::Shut(own, _) if own == id => is_lifted |= has_neck(model),
                Act::Hold(own) if own == id => is_lifted |= !is_worked,
                Act::Transfer(_) => is_worked |= act.involves(id),
                _ => {}
            }
        }
        needs.heat |= needs.seats.iter().any(|own| noun(*own) == HOT_PLATE.class);
        needs.bar |= needs.seats.iter().any(|own| noun(*own) == MAGNETIC_STIRRER.class);
        let can_stay =
            !needs.is_moved || needs.seats.iter().all(|own| is_for_work(&draft.entities[*own]));
        needs.seats.retain(suits);
        (is_worked && can_stay && (needs.is_moved || is_lifted)).then_some(needs)
    }

    /// None for the bench.
    fn home(&self, draft: &mut Draft, id: Id) -> Option<Id> {
        let is_balance = |own: Id| draft.entities[own].noun == BALANCE;
        if !self.is_moved && self.start.is_some_and(|own| !is_balance(own) || !self.bar) {
            return self.start;
        }
        let its_own = |noun: &Noun| {
            self.seats.iter().copied().find(|seat| {
                draft.entities[*seat].noun.class == noun.class && loads_of(draft, *seat) == [id]
            })
        };
        let noun = match (self.heat, self.bar) {
            (true, _) => HOT_PLATE,
            (false, true) => MAGNETIC_STIRRER,
            (false, false) => return its_own(BALANCE),
        };
        its_own(noun).or_else(|| Some(draft.supply(noun)))
    }
}

fn rewrite(draft: &mut Draft, id: Id, model: &Model, home: Option<Id>) {
    let class = |own: Id| draft.entities[own].noun.class;
    let plate = home.filter(|own| class(*own) == HOT_PLATE.class);
    let stirrer = plate.or(home.filter(|own| class(*own) == MAGNETIC_STIRRER.class));
    let is_left = |seat: &Id| Some(*seat) != home && loads_of(draft, *seat) == [id];
    let abandoned: Vec<Id> = (0..draft.entities.len()).filter(is_left).collect();
    let (name, start) = (draft.name(id), draft.entities[id].start);
    // Where the text takes it to be, and whether it is being heated.
    let (mut on, mut is_hot) = (start, false);
    let mut is_begun = false;
    for DraftStep { span, act } in std::mem::take(&mut draft.steps) {
        draft.span = span;
        let is_stand_in =
            |seat: Id| Some(seat) != home && (on == Some(seat) || abandoned.contains(&seat));
        let heats = |seat: Id| draft.entities[seat].noun.class != MAGNETIC_STIRRER.class;
        is_begun |= matches!(act, Act::Transfer(_) | Act::Agitate { .. } | Act::Temper(_))
            && act.involves(id);
        let act = match act {
            // "Get a 2 L beaker" only says which vessel is to be used.
            Act::Hold(own) if own == id && !is_begun => None,
            Act::Move(own, spot) if own == id => {
                on = if spot == Spot::Start { start } else { spot.holder() };
                let is_off = on.is_none() && std::mem::take(&mut is_hot);
                plate.filter(|_| is_off).map(|own| Act::Switch(own, false))
            }
            Act::Tare(seat) | Act::Shut(seat, _) if is_stand_in(seat) => None,
            Act::Speed(seat, speed) if is_stand_in(seat) => {
                stirrer.map(|own| Act::Speed(own, speed))
            }
            Act::Set(seat, Dial::Celsius, value) if is_stand_in(seat) => {
                plate.map(|own| Act::Set(own, Dial::Celsius, value))
            }
            Act::Switch(seat, is_on) if is_stand_in(seat) => {
                let like = if heats(seat) { plate } else { stirrer.filter(|_| plate.is_none()) };
                like.map(|own| Act::Switch(own, is_on))
            }
            Act::Shut(own, shut) if own == id && has_neck(model) => {
                let verb = if shut { "close" } else { "open" };
                let text = format!("{verb} the {}", draft.entities[id].noun.name);
                Some(Act::Clerical { verb: verb.into(), text })
            }
            Act::Agitate { vessel, motion, until } if vessel == id => {
                let is_lifted = act.carried() == Some(id);
                let by_bar = matches!(motion, Agitation::Magnetic(_))
                    || is_lifted
                    || (has_neck(model) && is_by_implied_rod(draft, motion));
                let motion = match stirrer.filter(|_| by_bar) {
                    Some(own) => Agitation::Magnetic(own),
                    None if is_lifted => Agitation::Stir(draft.the_only(ROD)),
                    None => motion,
                };
                if is_lifted {
                    draft.assume(format!("The {name} cannot be lifted, so it is stirred instead."));
                }
                let until = if is_lifted { as_stirring(until) } else { until };
                Some(Act::Agitate { vessel, motion, until })
            }
            Act::Temper(own) if own.vessel == id && !own.held => {
                let act = tempered_in_place(draft, own, home, plate);
                is_hot = matches!(act, Act::Temper(Temper { source: Some(_), .. }));
                Some(act)
            }
            other => Some(other),
        };
        draft.steps.extend(act.map(|act| DraftStep { span, act }));
    }
}

fn tempered_in_place(draft: &mut Draft, own: Temper, home: Option<Id>, plate: Option<Id>) -> Act {
    let Some(source) = own.source.filter(|source| Some(*source) != home) else {
        return Act::Temper(own);
    };
    let (name, noun) = (draft.name(own.vessel), draft.entities[source].noun);
    if noun.class != ICE_BATH.class {
        if noun.class != HOT_PLATE.class {
            let other = noun.name;
            draft.assume(format!("The hot plate stands in for the {other}, for the {name}."));
        }
        return Act::Temper(Temper { source: plate, ..own });
    }
    match own.goal {
        Temperature::About(celsius) | Temperature::AtMost(celsius)
            if celsius >= LEAST_AIR_COOLED =>
        {
            draft.assume(format!("The {name} cools in the room, and not on ice."));
            Act::Temper(Temper { source: None, goal: Temperature::AtMost(celsius), ..own })
        }
        _ => {
            draft.assume(format!("A person chills the {name}. That is not simulated."));
            Act::Chore { object: own.vessel, what: "chill" }
        }
    }
}
