//! Using the balance.

use super::controls::switches;
use super::operands::{names_station, property, read_as, station};
use super::transfer::{cargo, goals, manner_of};
use super::{Frame, Verb};
use crate::Side;
use crate::diagnostic::{Code, Outcome};
use crate::grammar::Preposition::{For, In, Into, Of, On, Onto, To, With};
use crate::grammar::lexicon::{
    BALANCE, Class, PAN_BALANCE, SPECTROPHOTOMETER, VORTEX_MIXER, WEIGHT, has,
};
use crate::grammar::{Clause, Determiner, Ending, Matter, Part, Phrase, Thing};
use crate::ground::{Act, Draft, Manner, Spot, Want};

const READINGS: &str = "mass|masses|weight|weights|reading|display|value";

pub(super) const VERBS: &[Verb] = &[
    Verb {
        words: "weigh|reweigh|re-weigh|mass out",
        frame: Frame::Goal,
        example: "Weigh 5 g of salt into a beaker",
        meaning: weigh,
    },
    Verb {
        words: "tare|zero|re-tare|retare|re-zero|rezero|reset",
        frame: Frame::Plain,
        example: "Tare the balance",
        meaning: tare,
    },
    Verb {
        words: "press|push|hit|tap|click",
        frame: Frame::Plain,
        example: "Press the tare button",
        meaning: press,
    },
    Verb {
        words: "read|record|note|note down|write down|check|determine|find|log|report|take a reading",
        frame: Frame::Free,
        example: "Put the beaker on the balance. Read its mass",
        meaning: read,
    },
    Verb {
        words: "compare|balance|counterbalance",
        frame: Frame::Free,
        example: "Compare the galena with the 50 g weight on the pan balance",
        meaning: |draft, clause| match clause.says("pan|weight|two-pan|mineral|specimen") {
            true => read_as(draft, clause, "weigh"),
            false if clause.says("centrifuge|rotor") => {
                draft.assume("A counterweight is in the centrifuge wherever one is needed.".into());
                Ok(())
            }
            false => super::clerical::only_note(draft, clause),
        },
    },
];

fn is_balance(thing: &Thing) -> bool {
    thing.class() == Some(Class::Balance)
}

/// Takes the words that name the balance, which is where weighing is done in any case.
fn on_the_balance(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    let mut named = clause.thing_after(&[On, Onto, With], is_balance);
    for (part, _) in &mut clause.parts {
        if let Part::After(_, Phrase::Thing(thing)) = part {
            named = thing.at.take_if(|place| is_balance(place)).map(|place| *place).or(named);
        }
    }
    named.iter().try_for_each(|balance| draft.resolve(balance, Want::default()).map(drop))
}

/// Puts one thing on the left pan, and any other on the right.
fn compare(draft: &mut Draft, clause: &mut Clause, balance: Option<Thing>) -> Outcome {
    let balance = match balance {
        Some(thing) => draft.single(&thing)?,
        None => draft.the_only(PAN_BALANCE),
    };
    let mut objects = clause.objects();
    if objects.is_empty() {
        objects.push(Phrase::Thing(Thing::it(clause.span)));
    }
    objects.extend(clause.after(&[For, With, To]));
    let ids = draft.portables(&objects, Some(PAN_BALANCE.class), false)?;
    for (at, id) in ids.into_iter().enumerate() {
        if draft.place_of(id) != Some(balance) {
            let side = if at == 0 { Side::Left } else { Side::Right };
            draft.perform(Act::Move(id, Spot::Pan(balance, side)))?;
        }
    }
    Ok(())
}

pub(super) fn weigh(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    let pans = station(clause, |own| own.noun == Some(PAN_BALANCE));
    if pans.is_some()
        || has("compare|balance|counterbalance", &clause.word)
        || clause.has(|part| matches!(part, Part::After(For, _)))
    {
        return compare(draft, clause, pans);
    }
    on_the_balance(draft, clause)?;
    let is_dose =
        |part: &Part| matches!(part, Part::Object(Phrase::Matter(own)) if own.dose.is_some());
    let into = |part: &Part| matches!(part, Part::Particle("out") | Part::After(Into, _));
    let listed = |part: &Part| matches!(part, Part::Object(own) if draft.is_listed(own));
    if clause.has(|part| is_dose(part) || into(part) || listed(part)) {
        let manner = manner_of(draft, clause, Manner { weighs: true, ..Manner::default() })?;
        let (what, goals) = (cargo(clause), goals(clause));
        clause.finish()?;
        // "Weigh out the agar" is of a substance, though the title may call the mixture so.
        let is_unmeasured = |own: &&Phrase| {
            matches!(own, Phrase::Matter(matter @ Matter { dose: None, within: None, name: Some(name), .. })
                if !draft.knows(&name.text) && !matter.each && !draft.is_listed(own))
                || matches!(
                    own,
                    Phrase::Matter(Matter {
                        dose: None,
                        name: None,
                        within: None,
                        plural: true,
                        ..
                    })
                )
        };
        if let ([own], false) = (&what[..], draft.is_qualitative)
            && is_unmeasured(&own)
        {
            let message = "there is no way to know how much is meant";
            return Err(clause.fault(own.span(), Code::MissingAmount, message));
        }
        if what.is_empty() {
            return if clause.followed {
                Ok(())
            } else {
                Err(clause.fault(
                    clause.span,
                    Code::MissingAmount,
                    "this does not say what to weigh",
                ))
            };
        }
        return if goals.is_empty() && !clause.gapped {
            draft.set_aside(what, manner)
        } else {
            draft.transfer(what, &goals, manner).map(drop)
        };
    }
    let mut objects = clause.objects();
    if let [Phrase::Matter(matter)] = &mut objects[..]
        && matter.within.is_none()
    {
        matter.within = clause.thing_after(&[In], |_| true).map(Box::new);
        if matter.within.is_none() && !matter.definite {
            return Err(clause.fault(
                matter.span,
                Code::MissingAmount,
                "there is no way to know how much is meant",
            ));
        }
    }
    // "Weigh this accurately" is about the dose before.
    if clause.says("accurately|precisely|carefully")
        && clause.says("this|it")
        && matches!(draft.last_act(), Some(Act::Transfer(own)) if own.from.vessel().is_none())
    {
        return Ok(());
    }
    clause.until(Ending::Steady);
    weigh_things(draft, clause, objects)
}

fn weigh_things(draft: &mut Draft, clause: &Clause, mut objects: Vec<Phrase>) -> Outcome {
    if objects.is_empty() {
        objects.push(Phrase::Thing(Thing::it(clause.span)));
    }
    for object in draft.portables(&objects, Some(Class::Balance), false)? {
        let balance = draft.onto_balance(object, false)?;
        draft.weigh(object, balance)?;
    }
    Ok(())
}

/// "Measure the mass of the beaker."
pub(super) fn measure_mass(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    if let Some(pans) = station(clause, |own| own.noun == Some(PAN_BALANCE)) {
        property(clause, READINGS);
        return compare(draft, clause, Some(pans));
    }
    on_the_balance(draft, clause)?;
    let mut objects = Vec::new();
    for object in clause.objects() {
        match object {
            Phrase::Matter(Matter { name: Some(name), within, .. })
                if name.text.split(' ').any(|word| has(READINGS, &word.to_lowercase())) =>
            {
                objects.extend(within.map(|thing| Phrase::Thing(*thing)));
            }
            Phrase::Thing(thing) if thing.noun == Some(WEIGHT) && objects.is_empty() => {}
            Phrase::Thing(_) if !objects.is_empty() => objects.push(object),
            Phrase::Matter(Matter { name: Some(name), span, .. })
                if !has("volume|density|conductivity", &name.text.to_lowercase()) =>
            {
                return Err(clause.fault(
                    span,
                    Code::MissingAmount,
                    "there is no way to know how much is meant",
                ));
            }
            other => return Err(super::beyond_bench(other.span(), "measuring this")),
        }
    }
    objects.extend(clause.after(&[Of]));
    weigh_things(draft, clause, objects)
}

/// Reading the balance is the robot's step; any other record is a person's.
fn read(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    let any = |words| clause.says(words);
    if super::gauge::is_gauged(clause) {
        return read_as(draft, clause, "measure");
    }
    // "Dip the meter in it and take a reading".
    if let Some(&Act::Move(probe, Spot::At(vessel))) = draft.last_act()
        && draft.entities[probe].is_probe()
        && draft.entities[vessel].is_vessel()
        && !any("mass|weight|balance|scale")
    {
        return draft.probe(vessel, probe, false);
    }
    if any("conductivity") {
        return Err(super::beyond_bench(clause.span, "measuring this"));
    }
    // What a probe or a spectrophotometer shows has been read already, and a beam shows no number.
    let is_read = match draft.last_act() {
        Some(Act::Probe { .. }) => !any("mass|weight|balance|scale"),
        Some(
            &Act::Measure { instrument: id, .. } | &Act::Move(_, Spot::At(id) | Spot::Pan(id, _)),
        ) => draft.entities[id].is_station() && !any("of|its"),
        _ => false,
    };
    if is_read || (!any(READINGS) && !any("balance|scale|weighs")) {
        return super::clerical::leave_to_person(draft, clause);
    }
    let of = clause.tokens.iter().position(|token| token.word == "of");
    let mut named =
        of.and_then(|of| crate::grammar::materials(&clause.tokens[of + 1..])).unwrap_or_default();
    named.retain_mut(|phrase| match phrase {
        Phrase::Thing(thing) => {
            thing.at.take_if(|place| is_balance(place));
            !is_balance(thing)
        }
        Phrase::Matter(_) => false,
    });
    if named.is_empty()
        && !draft.entities.iter().any(|entity| entity.is_vessel() || entity.is_piece())
    {
        return Err(clause.span.fault(
            Code::UnclearReference,
            "there is nothing to weigh yet",
            "write it like `Weigh the beaker`",
        ));
    }
    if named.is_empty()
        && !any("its")
        && let Some(object) = draft.on_a_balance()
    {
        let balance = draft.balance();
        return draft.weigh(object, balance);
    }
    weigh_things(draft, clause, named)
}

fn tare(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    if clause.thing().is_some_and(super::gauge::is_spectrophotometer) {
        return super::gauge::blank(draft, clause);
    }
    on_the_balance(draft, clause)?;
    let mut balance = None;
    let mut objects = clause.objects();
    // "Tare the balance with the beaker on it."
    if let Some(load) = clause.thing_after(&[With], |_| true) {
        clause.thing_after(&[On], |thing| thing.determiner == Determiner::Pronoun);
        objects.push(Phrase::Thing(load));
    }
    for object in objects {
        match object {
            Phrase::Thing(thing) if is_balance(&thing) => {
                drop(draft.resolve(&thing, Want::default())?)
            }
            Phrase::Thing(Thing { determiner: Determiner::Pronoun, .. })
                if draft.entities.iter().any(|own| own.noun == BALANCE) => {}
            Phrase::Thing(mut thing) => {
                thing.at.take_if(|place| is_balance(place));
                for id in draft.portables(&[Phrase::Thing(thing)], Some(Class::Balance), false)? {
                    balance = Some(draft.onto_balance(id, false)?);
                    draft.attend_to(id);
                }
            }
            Phrase::Matter(matter)
                if matter.name.as_ref().is_some_and(|name| has(READINGS, &name.text)) => {}
            Phrase::Matter(matter) => {
                return Err(matter.span.fault(
                    Code::WrongTool,
                    "only the balance can be tared",
                    "write `Tare the balance`",
                ));
            }
        }
    }
    let balance = balance.unwrap_or_else(|| draft.balance());
    draft.tare(balance)
}

fn press(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    if names_station(clause, |own| own.noun == Some(VORTEX_MIXER)) {
        return super::handle::onto_vortex(draft, clause);
    }
    clause.particle("down|on");
    let button = match &clause.objects()[..] {
        [Phrase::Thing(thing)] => Some(thing.clone()),
        _ => clause.thing_after(&[On], |_| true),
    };
    let is_button = |thing: &&Thing| thing.class() == Some(Class::Button);
    let Some(button) = button.as_ref().filter(is_button) else {
        let span = button.map_or(clause.span, |thing| thing.span);
        return Err(span.fault(
            Code::BeyondBench,
            "only a button can be pressed",
            "write `Press the tare button`",
        ));
    };
    let owner = button.at.as_deref().cloned().filter(|own| !is_balance(own));
    let owner = owner.or_else(|| {
        clause.thing_after(&[On, Of], |own| matches!(own.class(), Some(Class::Station(_))))
    });
    let is_zero = clause.says("tare|zero");
    let instrument = match owner {
        Some(thing) => Some(draft.single(&thing)?),
        None if is_zero || clause.says("balance|scale") => None,
        None => draft
            .latest(|own| switches(own) || own.noun == BALANCE)
            .filter(|id| switches(&draft.entities[*id])),
    };
    match instrument {
        Some(id) if draft.entities[id].noun == SPECTROPHOTOMETER && is_zero => {
            return draft.tare(id);
        }
        Some(id) => {
            let is_on = draft.entities[id].is_running == Some(true);
            let on = clause.says("start") || !(is_on || clause.says("stop"));
            return super::controls::turn(draft, clause, id, on);
        }
        None if clause.says("power|start|stop") => {
            return Err(clause.fault(
                button.span,
                Code::UnclearReference,
                "cannot tell whose button this is",
            ));
        }
        None => {}
    }
    let epithet = button.description.epithet.as_deref().unwrap_or("tare").to_lowercase();
    let is_tare =
        epithet.split(' ').all(|word| has("tare|zero|reset|balance|scale|balance's|scale's", word));
    if !is_tare || button.at.as_deref().is_some_and(|owner| !is_balance(owner)) {
        return Err(super::beyond_bench(button.span, "this button"));
    }
    clause.thing_after(&[On, Of], |thing| {
        is_balance(thing) || thing.determiner == Determiner::Pronoun
    });
    if !clause.says("tare|zero") {
        draft.assume("The button is the balance's tare button.".into());
    }
    let balance = draft.balance();
    draft.perform(Act::Tare(balance))
}
