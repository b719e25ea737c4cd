//! Picking up, putting down and putting back.

use super::{Frame, Verb, mix, transfer};
use crate::diagnostic::{Code, Outcome};
use crate::grammar::Preposition::{
    Between, From, In, Into, On, Onto, Over, Through, To, Under, With,
};
use crate::grammar::lexicon::{BURETTE, Class, MAGNETIC_STIRRER, PAN_BALANCE};
use crate::grammar::{Clause, Determiner, Part, Phrase, Thing};
use crate::ground::{Act, Draft, Id, Manner};

pub(super) const VERBS: &[Verb] = &[
    Verb {
        words: "pick|lift|raise|grab|grasp|grip|hold|retrieve|pull|withdraw|seize|take hold of",
        frame: Frame::Plain,
        example: "Pick up the tube from the rack",
        meaning: pick,
    },
    Verb {
        words: "take|get|fetch|obtain",
        frame: Frame::Plain,
        example: "Take the tube out of the rack",
        meaning: take,
    },
    Verb {
        words: "remove|unload",
        frame: Frame::Plain,
        example: "Remove the beaker from the balance",
        meaning: remove,
    },
    Verb {
        words: "put|place|set|position|stand|rest|lay|insert|deposit|drop|lower|park|slot|dip|immerse|submerge|plunge",
        frame: Frame::Goal,
        example: "Put the beaker on the green mat",
        meaning: |draft, clause| put(draft, clause, false),
    },
    Verb {
        words: "move|transfer|carry|shift|relocate|transport|deliver|slide|bring",
        frame: Frame::Goal,
        example: "Move the beaker to the green mat",
        meaning: carry,
    },
    Verb {
        words: "return|replace",
        frame: Frame::Goal,
        example: "Shake the tube of water. Return it to the rack",
        meaning: |draft, clause| put(draft, clause, true),
    },
    Verb {
        words: "release|let go|let go of",
        frame: Frame::Goal,
        example: "Lift the beaker. Release it",
        meaning: |draft, clause| {
            if draft.has_drawn() {
                return transfer::transfer(draft, clause, Manner::default());
            }
            clause.push(Part::Particle("down"));
            put(draft, clause, false)
        },
    },
];

/// The mixer runs while a tube is pressed on it.
pub(super) fn onto_vortex(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    if !clause.followed || clause.has(|part| matches!(part, Part::Duration(_))) {
        return mix::mix(draft, clause, Some("vortex"), false);
    }
    let objects = clause.objects();
    clause.parts.clear();
    things(draft, clause, &objects, None, false)?.into_iter().for_each(|id| draft.attend_to(id));
    Ok(())
}

fn class_of(phrase: &Phrase) -> Option<Class> {
    if let Phrase::Thing(thing) = phrase { thing.class() } else { None }
}

/// The clause's objects, with where it says that they are taken from.
fn objects(clause: &mut Clause) -> Vec<Phrase> {
    let mut objects = clause.objects();
    let from = clause.thing_after(&[From], |_| true);
    let is_heat = clause.says("heater");
    for object in &mut objects {
        if let (Phrase::Thing(thing), Some(from)) = (object, &from) {
            // "The heat" is whatever it stands on.
            thing.at = Some(Box::new(from.clone())).filter(|from| from.noun.is_some() && !is_heat);
        }
    }
    objects
}

fn has_destination(clause: &Clause) -> bool {
    clause.has(|part| {
        matches!(part, Part::After(To | Onto | Into, _) | Part::Particle("back") | Part::Home)
    })
}

pub(super) fn is_dosed(clause: &Clause) -> bool {
    clause.has(|part| matches!(part, Part::Object(Phrase::Matter(own)) if own.dose.is_some()))
}

fn pick(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    if is_dosed(clause) {
        return take(draft, clause);
    }
    clause.particle("up|out|off");
    if has_destination(clause) {
        return put(draft, clause, false);
    }
    let (objects, time) = (objects(clause), clause.duration());
    if objects.is_empty() && time.is_none() && clause.followed {
        // "Pick up and shake the flask": the next verb has the object, and picks it up itself.
        return Ok(());
    }
    for id in things(draft, clause, &objects, None, false)? {
        if draft.place_of(id).is_some_and(|place| draft.entities[place].encloses()) {
            draft.unload(id)?;
        // "Pick it up and lift it" is one step.
        } else if !matches!(draft.last_act(), Some(Act::Hold(own)) if *own == id) {
            draft.perform(Act::Hold(id))?;
        }
        if let Some(time) = &time {
            let seconds = super::wait::seconds(draft, time)?;
            draft.perform(Act::Wait(seconds))?;
        }
    }
    Ok(())
}

/// Only introduces a thing, unless it is taken out, off or to somewhere.
fn take(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    if is_dosed(clause) {
        let manner =
            transfer::manner_of(draft, clause, Manner { pours: true, ..Manner::default() })?;
        let (mut what, mut goals) = (transfer::cargo(clause), transfer::goals(clause));
        // "Take 50 mL of water in a beaker."
        if let [Phrase::Matter(matter)] = &mut what[..]
            && clause.says("in")
            && goals.is_empty()
        {
            goals.extend(
                matter
                    .within
                    .take_if(|own| own.determiner == Determiner::Indefinite)
                    .map(|own| Phrase::Thing(*own)),
            );
        }
        return if goals.is_empty() {
            draft.set_aside(what, manner)
        } else {
            draft.transfer(what, &goals, manner).map(drop)
        };
    }
    // In a recipe, where a vessel is fetched from is no matter.
    let is_fetched = !draft.is_qualitative
        && (clause.says("get|fetch|obtain")
            || clause.thing().is_some_and(|own| own.determiner == Determiner::Indefinite));
    if is_fetched
        && clause.thing().is_some_and(|own| own.names_vessel() && own.holding.is_empty())
        && !clause.says("out|off")
        && draft.latest(|own| own.is_station() && own.is_used()).is_none()
    {
        clause.after(&[From]);
    }
    let off = |part: &Part| {
        matches!(part, Part::Particle("off"))
            || matches!(part, Part::After(From, own) if matches!(class_of(own), Some(Class::Mat | Class::Balance)))
    };
    if clause.has(|part| off(part)) {
        return remove(draft, clause);
    }
    if clause.has(|part| !matches!(part, Part::Object(_))) {
        return if clause.says("out|from|off") && !has_destination(clause) {
            take_out(draft, clause)
        } else {
            pick(draft, clause)
        };
    }
    let objects = clause.objects();
    if objects.iter().all(|own| {
        class_of(own).is_some_and(|class| {
            matches!(class, Class::Mat | Class::Rack | Class::Balance | Class::Station(_))
        })
    }) {
        return super::declare::declare_all(draft, clause, objects);
    }
    for id in things(draft, clause, &objects, None, false)? {
        let is_definite = matches!(&objects[..], [Phrase::Thing(thing)] if thing.determiner != Determiner::Indefinite || !thing.holding.is_empty());
        if is_definite || draft.entities[id].is_tool() {
            draft.take_in_hand(id)
        } else {
            draft.attend_to(id)
        }
    }
    Ok(())
}

/// Out of an instrument it is put down, and out of a rack it is held.
fn take_out(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    clause.particle("up|out");
    let objects = objects(clause);
    for id in things(draft, clause, &objects, None, false)? {
        draft.was_inside(id);
        if draft.place_of(id).is_some_and(|place| draft.entities[place].is_station()) {
            draft.unload(id)?;
        } else if draft.entities[id].is_probe() && draft.entities[id].is_used() {
            if !was_dipped(draft, id) {
                draft.put_back(id)?;
            }
        } else if !matches!(draft.last_act(), Some(Act::Hold(own)) if *own == id) {
            draft.perform(Act::Hold(id))?;
        }
    }
    Ok(())
}

fn remove(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    if is_dosed(clause) {
        // What is removed never comes from a stock.
        for (part, span) in &mut clause.parts {
            if let Part::Object(Phrase::Matter(matter)) = part {
                matter.within.get_or_insert_with(|| Box::new(Thing::it(*span)));
            }
        }
        return take(draft, clause);
    }
    clause.particle("off|out|away");
    if has_destination(clause) {
        return put(draft, clause, false);
    }
    let objects = objects(clause);
    for id in things(draft, clause, &objects, None, false)? {
        draft.was_inside(id);
        let from = draft.place_of(id).map(|place| draft.entities[place].noun.class);
        match from {
            Some(Class::Station(_)) => draft.unload(id)?,
            // A probe is taken out as soon as it has been read.
            _ if was_dipped(draft, id) => {}
            Some(Class::Mat | Class::Balance | Class::Vessel(_))
                if !draft.entities[id].is_tube() =>
            {
                draft.take_off(id)?
            }
            _ if draft.entities[id].is_tool() => draft.put_back(id)?,
            _ => draft.perform(Act::Hold(id))?,
        }
    }
    Ok(())
}

fn was_dipped(draft: &Draft, id: Id) -> bool {
    let last = draft.steps.iter().rfind(|step| step.act.involves(id));
    draft.place_of(id).is_none()
        && last.is_some_and(|step| matches!(step.act, Act::Probe { probe, .. } if probe == id))
}

/// What the clause is about; what is in hand, if it does not say.
fn things(
    draft: &mut Draft,
    clause: &Clause,
    objects: &[Phrase],
    bound_for: Option<Class>,
    back: bool,
) -> Outcome<Vec<Id>> {
    let it = [Phrase::Thing(Thing::it(clause.span))];
    draft.portables(if objects.is_empty() { &it } else { objects }, bound_for, back)
}

fn carry(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    // "Bring it to 100 mL with water."
    if clause.has(|part| matches!(part, Part::Level(_) | Part::Mark)) {
        return super::volume::fill(draft, clause);
    }
    put(draft, clause, false)
}

pub(super) fn put(draft: &mut Draft, clause: &mut Clause, returns: bool) -> Outcome {
    if is_pouring(draft, clause) {
        let pours = !clause.verb.is("put");
        return transfer::transfer(draft, clause, Manner { pours, ..Manner::default() });
    }
    if returns && let Some(new) = clause.thing_after(&[With], |own| own.noun.is_some()) {
        return exchange(draft, clause, new);
    }
    let back = clause.particle("back") | clause.flag(|part| matches!(part, Part::Home)) | returns;
    let down = clause.particle("down|aside|away");
    clause.particle(if back { "up|over|instead|in|on" } else { "up|over|instead" });
    let mut places = clause.after(&[Onto, To, Into, On, In]);
    places.extend(clause.thing_after(&[Under], |own| own.noun == Some(BURETTE)).map(Phrase::Thing));
    if places.is_empty() && clause.particle("inside|in|there|on") {
        places.push(Phrase::Thing(Thing::it(clause.span)));
    }
    // "Put the mineral on the pan balance, followed by the weight."
    let is_alike = clause.gapped || clause.verb.is("add") || clause.says("too|also");
    let as_before = draft.last_place().filter(|_| is_alike && !back && !down);
    // "One on the left pan, and the other on the other".
    if let [Phrase::Thing(other @ Thing { noun: None, .. })] = &mut places[..]
        && !other.is_it()
        && draft.last_place().is_some_and(|place| draft.entities[place].noun == PAN_BALANCE)
    {
        other.noun = Some(PAN_BALANCE);
    }
    clause.thing_after(&[Between, Over, Through], |own| own.class() == Some(Class::Bench));
    let places = places.into_iter().map(|place| match place {
        Phrase::Thing(thing) => Ok(thing),
        Phrase::Matter(matter) => draft.vessel_as_place(&matter),
    });
    let places: Vec<_> =
        places.collect::<Outcome<Vec<Thing>>>()?.iter().flat_map(Thing::singles).collect();
    let objects = objects(clause);
    let bound_for = places.first().and_then(|place| place.noun).map(|noun| noun.class);
    let paired = clause.flag(|part| matches!(part, Part::Respectively)) || places.len() > 1;
    let ids = things(draft, clause, &objects, bound_for, back || down)?;
    if paired && ids.len() != places.len() {
        let message = format!("there are {} things for {} places", ids.len(), places.len());
        return Err(clause.span.fault(Code::UnclearReference, message, "say where each goes"));
    }
    for (index, &id) in ids.iter().enumerate() {
        match places.get(index).or(places.first()) {
            Some(place) => draft.put(id, place, back)?,
            None if let Some(place) = as_before => draft.load(id, place)?,
            None if back => draft.put_back(id)?,
            None if down => draft.let_go(id)?,
            None => {
                clause.finish()?;
                return Err(clause.fault(
                    clause.span,
                    Code::UnclearReference,
                    "this does not say where to",
                ));
            }
        }
    }
    // "Put it on the stirrer to dissolve the salt".
    let is_stirred =
        |id: &Id| draft.noun_under(*id).is_some_and(|own| own.class == MAGNETIC_STIRRER.class);
    if ids.iter().all(is_stirred)
        && (clause.says("mix|dissolve|dissolved")
            || clause.has(|part| matches!(part, Part::Duration(_) | Part::Value(_))))
    {
        ids.iter().for_each(|id| draft.attend_to(*id));
        return mix::mix(draft, clause, Some("stir"), false);
    }
    super::wait::as_said(draft, clause)
}

/// "Replace the weight with the mineral".
fn exchange(draft: &mut Draft, clause: &mut Clause, new: Thing) -> Outcome {
    let objects = objects(clause);
    let old = things(draft, clause, &objects, None, false)?;
    let Some((old, place)) = old.first().and_then(|id| Some((*id, draft.place_of(*id)?))) else {
        return Err(clause.fault(
            clause.span,
            Code::UnclearReference,
            "this is not on or in anything",
        ));
    };
    let new = draft.portables(&[Phrase::Thing(new)], None, false)?;
    draft.take_off(old)?;
    new.into_iter().try_for_each(|id| draft.load(id, place))
}

/// Whether it is substance that is moved, as in "put 5 g of salt in the beaker".
fn is_pouring(draft: &Draft, clause: &Clause) -> bool {
    let into_vessel = |phrase: &Phrase| match phrase {
        Phrase::Thing(thing) => {
            thing.noun.is_none_or(|noun| matches!(noun.class, Class::Vessel(_)))
                && thing.description.colour.is_none_or(|_| thing.noun.is_some())
        }
        Phrase::Matter(_) => true,
    };
    let goal = clause.parts.iter().find_map(|(part, _)| {
        if let Part::After(Into | To | In | On | Onto, goal) = part { Some(goal) } else { None }
    });
    let object = clause
        .parts
        .iter()
        .find_map(|(part, _)| if let Part::Object(object) = part { Some(object) } else { None });
    let onto = clause.has(|part| matches!(part, Part::After(On | Onto, _)));
    // After "open the drawer", "into it" is no vessel.
    let is_opened = draft
        .latest(|own| own.is_vessel() || own.is_station())
        .is_some_and(|id| draft.entities[id].is_station());
    if is_opened
        && object.is_some_and(|own| class_of(own).is_some())
        && matches!(goal, Some(Phrase::Thing(it)) if it.is_it())
    {
        return false;
    }
    match (object, goal) {
        (Some(Phrase::Matter(matter)), None) => {
            matter.dose.is_some() || clause.has(|part| matches!(part, Part::Particle("in")))
        }
        (_, None) => false,
        (Some(object), _) if matches!(class_of(object), Some(Class::Piece(_))) => false,
        _ if draft.has_drawn() && object.is_none_or(|own| class_of(own).is_none()) => true,
        (_, Some(goal)) if !into_vessel(goal) => {
            is_dosed(clause) && class_of(goal) != Some(Class::Balance)
        }
        (Some(Phrase::Matter(_)), _) => true,
        (Some(Phrase::Thing(thing)), _) if thing.noun.is_some() => {
            clause.verb.is("move") && !onto && thing.names_vessel()
        }
        _ => {
            !(onto
                || draft.holds_a_tool()
                || draft.holds_a_piece()
                || clause.verb.is("put") && draft.holds_a_tube())
        }
    }
}
