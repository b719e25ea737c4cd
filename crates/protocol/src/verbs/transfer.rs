//! Adding, pouring and filling.

use super::pipette::is_pipette;
use super::volume::{self, end_of, to_an_end};
use super::{Frame, Verb, again};
use crate::diagnostic::{Code, Outcome};
use crate::grammar::Preposition::{Between, From, In, Into, On, Onto, Over, Through, To, With};
use crate::grammar::lexicon::{BURETTE, Class, DROPPER, FUNNEL, WASH_BOTTLE, WEIGH_BOAT};
use crate::grammar::{Clause, Determiner, Dimension, Dose, Ending, Matter, Part, Phrase, Thing};
use crate::ground::{Act, Draft, Id, Manner, Measure, Want, Way};

/// A pipette that a clause does not itself name is not meant for more than this.
const MOST_PIPETTED_ML: f64 = 25.0;

pub(super) const VERBS: &[Verb] = &[
    Verb {
        words: "add|dispense|expel|squeeze|eject|introduce|sprinkle|drizzle|dose|\
                precision-pour|free-pour|splash|float|layer|throw|toss|squirt|follow with|\
                finish with",
        frame: Frame::Goal,
        example: "Add 20 g of sugar to the beaker",
        meaning: |draft, clause| {
            let shares_out = clause.word == "dispense";
            transfer(draft, clause, Manner { shares_out, ..Manner::default() })
        },
    },
    Verb {
        words: "aliquot|portion",
        frame: Frame::Goal,
        example: "Aliquot 5 mL of water into each of two tubes",
        meaning: |draft, clause| {
            // With no name, it is of what has been made.
            for (part, span) in &mut clause.parts {
                if let Part::Object(Phrase::Matter(
                    own @ Matter { name: None, dose: Some(_), .. },
                )) = part
                {
                    own.within.get_or_insert_with(|| Box::new(Thing::it(*span)));
                }
            }
            transfer(draft, clause, Manner::default())
        },
    },
    Verb {
        words: "pour|empty|decant|tip|dump|drain",
        frame: Frame::Goal,
        example: "Pour the water from the flask into the beaker",
        meaning: pour,
    },
    Verb {
        words: "strain",
        frame: Frame::Goal,
        example: "Add 50 g of gin to a beaker. Strain it into a glass",
        meaning: |draft, clause| {
            draft.assume("There is no strainer, so it is simply poured.".into());
            pour(draft, clause)
        },
    },
    Verb {
        words: "scoop|spoon",
        frame: Frame::Goal,
        example: "Scoop 3 g of salt into the beaker",
        meaning: |draft, clause| {
            transfer(draft, clause, Manner { scoops: true, ..Manner::default() })
        },
    },
    Verb {
        words: "divide|split|distribute|share",
        frame: Frame::Goal,
        example: "Divide the flask of water between two beakers",
        meaning: |draft, clause| {
            transfer(draft, clause, Manner { pours: true, divides: true, ..Manner::default() })
        },
    },
    Verb {
        words: "measure",
        frame: Frame::Goal,
        example: "Measure 30 mL of water into a cylinder",
        meaning: measure,
    },
];

/// Where the clause says that something goes.
pub(super) fn goals(clause: &mut Clause) -> Vec<Phrase> {
    let mut goals = clause.after(&[Into, To, In, Between, Over, Onto, On]);
    // "In a beaker, add it to 20 mL of water."
    if let [Phrase::Matter(matter @ Matter { within: None, .. })] = &mut goals[..] {
        matter.within = clause.thing_after(&[In], Thing::names_vessel).map(Box::new);
    }
    goals
}

/// What the clause moves: its objects, with the vessels that it says they come from.
pub(super) fn cargo(clause: &mut Clause) -> Vec<Phrase> {
    let (mut objects, sources) = (clause.objects(), clause.after(&[From]));
    let Some(Phrase::Thing(_)) = sources.first() else {
        clause.parts.extend(
            sources
                .into_iter()
                .map(|own| (own.span(), own))
                .map(|(span, own)| (Part::After(From, own), span)),
        );
        return objects;
    };
    let things = sources
        .into_iter()
        .filter_map(|own| if let Phrase::Thing(thing) = own { Some(thing) } else { None });
    let object = match objects.pop() {
        None => Matter::default(),
        Some(Phrase::Thing(thing)) if thing.noun.is_none() => Matter::default(),
        // "Pour the tube from the rack into the beaker."
        Some(Phrase::Thing(thing)) => {
            objects.push(Phrase::Thing(Thing {
                at: things.into_iter().next().map(Box::new),
                ..thing
            }));
            return objects;
        }
        Some(Phrase::Matter(matter)) => matter,
    };
    let from = |thing: Thing| {
        let span = if object.span.line == 0 { thing.span } else { object.span };
        Phrase::Matter(Matter { span, within: Some(Box::new(thing)), ..object.clone() })
    };
    objects.into_iter().chain(things.map(from)).collect()
}

/// Takes the parts that any transfer may have.
pub(super) fn manner_of(draft: &mut Draft, clause: &mut Clause, manner: Manner) -> Outcome<Manner> {
    let is_class = |class| move |thing: &Thing| thing.class() == Some(class);
    let spatula = clause.thing_after(&[With], is_class(Class::Spatula));
    if let Some(spatula) = &spatula {
        draft.resolve(spatula, Want::default())?;
    }
    if let Some(absent) = clause.thing_after(&[With], is_class(Class::Absent)) {
        return Err(super::beyond_bench(absent.span, "this equipment"));
    }
    let weighs = clause.thing_after(&[With], is_class(Class::Balance)).is_some();
    let funnel = clause.thing_after(&[With, Through], |own| own.noun == Some(FUNNEL));
    let funnel = funnel.map(|own| draft.single(&own)).transpose()?;
    // The balance measures more closely than any of these.
    let measures = |own: &Thing| {
        own.class() == Some(Class::Vessel("graduated cylinder")) || own.noun == Some(WEIGH_BOAT)
    };
    if !clause.verb.is("measure") && clause.says("using") {
        clause.thing_after(&[With], measures);
    }
    let (way, tool) = way_of(draft, clause, manner.way)?;
    clause.particle("in|on|out|over|up|off|there|inside");
    clause.until(Ending::Empty);
    clause.flag(|part| matches!(part, Part::Means("pour")));
    Ok(Manner {
        scoops: manner.scoops || spatula.is_some(),
        weighs: manner.weighs || weighs,
        back: clause.particle("back"),
        respectively: clause.flag(|part| matches!(part, Part::Respectively)),
        as_before: clause.gapped,
        way,
        tool,
        funnel,
        ..manner
    })
}

/// How it gets across, and the pipette, burette or wash bottle that the clause names for that.
fn way_of(draft: &mut Draft, clause: &mut Clause, way: Way) -> Outcome<(Way, Option<Id>)> {
    let dispenses =
        |own: &Thing| own.noun.is_some_and(|noun| [BURETTE, WASH_BOTTLE].contains(&noun));
    let in_hand = draft.tool_in_hand().filter(|id| draft.entities[*id].draws());
    let named = clause.thing_after(&[With, From], is_pipette).or_else(|| {
        let has_matter = clause
            .has(|part| matches!(part, Part::Object(_) | Part::After(With, Phrase::Matter(_))));
        clause.thing_after(&[With], |own| {
            (dispenses(own) && has_matter) || (own.is_it() && in_hand.is_some())
        })
    });
    let is_bulk = clause.has(|part| {
        let Part::Object(Phrase::Matter(matter)) = part else { return false };
        matter
            .exact()
            .is_some_and(|dose| dose.dimension != Dimension::Ml || dose.value > MOST_PIPETTED_ML)
    });
    let tool = match named {
        Some(thing) if !thing.is_it() => Some(draft.single(&thing)?),
        _ => in_hand.or(draft.pipette_of_sentence).filter(|_| way != Way::Poured && !is_bulk),
    };
    draft.pipette_of_sentence =
        tool.filter(|id| draft.entities[*id].is_tool() && clause.verb.frame == Frame::Goal);
    let way = match tool.map(|id| draft.entities[id].noun) {
        Some(noun) if noun == BURETTE => Way::Tap,
        Some(noun) if noun == DROPPER => Way::Drops,
        Some(noun) if noun != WASH_BOTTLE => Way::Drawn,
        _ if draft.wants_fresh_tips
            || clause.flag(|part| matches!(part, Part::Means("pipette"))) =>
        {
            Way::Drawn
        }
        _ => way,
    };
    let drips = clause.particle("dropwise") && way != Way::Tap;
    Ok((if drips { Way::Drops } else { way }, tool))
}

pub(super) fn transfer(draft: &mut Draft, clause: &mut Clause, manner: Manner) -> Outcome {
    let manner = manner_of(draft, clause, manner)?;
    let (mut what, mut goals) = (cargo(clause), goals(clause));
    // "Add 100 mL of water and a stir bar".
    let is_bar = |own: &mut Phrase| matches!(own, Phrase::Thing(own) if own.class() == Some(Class::Station("magnetic stirrer")));
    if what.len() > 1 && what.extract_if(.., is_bar).count() > 0 {
        clause.finish()?;
        let vessels = draft.transfer(what, &goals, manner)?;
        vessels.into_iter().for_each(|id| draft.entities[id].has_stir_bar = true);
        return Ok(());
    }
    if let Some(vessel) = draft.pipette_at.take().filter(|_| goals.is_empty()) {
        goals.push(Phrase::Thing(vessel));
    }
    if let Some(end) = end_of(clause) {
        what.extend(
            clause
                .take(|part, _| if let Part::Alternative(own) = part { own.clone() } else { None }),
        );
        // "Add 5 g of salt and water to 100 mL".
        let is_dosed = |own: &Phrase| matches!(own, Phrase::Matter(own) if own.exact().is_some());
        if matches!(end, Measure::UpTo(_) | Measure::Mark) && what.iter().any(is_dosed) {
            let solvent =
                what.pop_if(|own| volume::is_open(own)).or_else(|| clause.after(&[With]).pop());
            if solvent.is_none() && !clause.says("total|final|volume|make|give|obtain|yield|get|mark") && what.iter().all(|own| matches!(own, Phrase::Matter(own) if own.exact().is_some_and(|dose| dose.dimension != Dimension::Ml))) {
                let hint = "write `to 100 mL of water`, or `and make up to 100 mL`";
                return Err(clause.span.fault(Code::UnclearReference, "cannot tell what this volume is of", hint));
            }
            clause.finish()?;
            let vessels = draft.transfer(what, &goals, manner)?;
            return volume::complete(draft, &vessels, end, solvent, manner);
        }
        clause.finish()?;
        if let (Measure::Turn(_), [one]) = (end, &what[..])
            && is_dosed(one)
        {
            draft.assume(
                "The end point decides how much is added, and not the amount given.".into(),
            );
            what = vec![Phrase::Matter(Matter { dose: None, ..one.clone().into_matter() })];
        }
        return to_an_end(draft, what, &goals, Manner { end: Some(end), ..manner });
    }
    if let [Phrase::Matter(matter @ Matter { dose: None, .. })] = &mut what[..]
        && (matches!(draft.last_act(), Some(Act::Tare(_))) || clause.says("you|there"))
    {
        let reading =
            |part: &Part, _| if let Part::Reading(own) = part { Some(own.clone()) } else { None };
        matter.dose = clause.take_one(reading).map(Dose::Exact);
    }
    if what.is_empty()
        && goals.is_empty()
        && clause.followed
        && !draft.has_drawn()
        && !manner.back
        && !manner.pours
    {
        // "Add and stir in 5 g of salt": the next verb has the object.
        return Ok(());
    }
    if let Some(time) = clause.duration() {
        draft.assume(format!(
            "It is added at the robot's own pace, whatever “{}” says.",
            clause.words_at(time.span)
        ));
    }
    // "Add NaOH dropwise until it clears": the bench cannot show how much that takes.
    let ends = |part: &Part| matches!(part, Part::Until(Ending::Dissolved));
    if let [Phrase::Matter(matter @ Matter { dose: None, within: None, .. })] = &mut what[..]
        && (manner.way == Way::Drops || clause.says("naoh|koh|hcl|acid|hydroxide"))
        && clause.has(ends)
    {
        matter.dose = Some(Dose::Drops);
    }
    if clause.has(ends) && !what.is_empty() && !what.iter().any(volume::is_open) {
        clause.until(Ending::Dissolved);
        clause.finish()?;
        let mixing = super::motions::Mixing { dissolved: Some(false), ..Default::default() };
        let vessels = draft.transfer(what, &goals, manner)?;
        return vessels.into_iter().try_for_each(|id| super::motions::agitate(draft, id, &mixing));
    }
    // An unusable part is the likelier cause of an amount that seems to be missing.
    clause.finish()?;
    if what.is_empty() {
        what.push(Phrase::Matter(Matter {
            span: clause.span,
            definite: true,
            ..Matter::default()
        }));
    }
    draft.transfer(what, &goals, manner).map(drop)
}

fn pour(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    let manner = Manner { pours: true, way: Way::Poured, ..Manner::default() };
    let (first, times) = (draft.steps.len(), clause.times().unwrap_or(1));
    if clause.particle("back and forth") {
        let mut ends = clause.after(&[Between]);
        if let [Phrase::Thing(both @ Thing { plural: true, .. })] = &ends[..] {
            let one = |determiner| Thing { determiner, plural: false, count: None, ..both.clone() };
            let two = if both.variants.is_empty() {
                vec![one(Determiner::Definite), one(Determiner::Other)]
            } else {
                both.singles()
            };
            ends = two.into_iter().map(Phrase::Thing).collect();
        }
        let far_end = ends.split_off(ends.len().min(1));
        let mut what = cargo(clause);
        if let (Some(Phrase::Thing(start)), [Phrase::Matter(matter)]) =
            (ends.first(), &mut what[..])
        {
            matter.within =
                matter.name.as_ref().map(|_| Box::new(start.clone())).or(matter.within.take());
        }
        let what = if what.is_empty()
            || matches!(
                &what[..],
                [Phrase::Thing(Thing { noun: None, .. })]
                    | [Phrase::Matter(Matter { name: None, within: None, .. })]
            ) {
            ends
        } else {
            what
        };
        let far_end = if far_end.is_empty() { goals(clause) } else { far_end };
        draft.back_and_forth(what, &far_end, manner)?;
    } else {
        transfer(draft, clause, manner)?;
    }
    again(draft, first..draft.steps.len(), times - 1)
}

fn measure(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    let is_dose =
        |part: &Part| matches!(part, Part::Object(Phrase::Matter(own)) if own.dose.is_some());
    if !clause.has(|part| is_dose(part)) && super::gauge::is_gauged(clause) {
        return super::gauge::gauge(draft, clause);
    }
    if !clause.has(|part| is_dose(part)) {
        return super::weigh::measure_mass(draft, clause);
    }
    if clause.has(|part| matches!(part, Part::After(On, _))) {
        return super::weigh::weigh(draft, clause);
    }
    let is_vessel = |thing: &Thing| thing.names_vessel() && thing.noun != Some(BURETTE);
    let measuring = clause.thing_after(&[With], is_vessel);
    let manner = manner_of(draft, clause, Manner::default())?;
    let (what, goals) = (cargo(clause), goals(clause));
    match measuring {
        Some(vessel) => {
            draft.transfer(what, &[Phrase::Thing(vessel)], manner)?;
            let all =
                Phrase::Matter(Matter { span: clause.span, definite: true, ..Matter::default() });
            if goals.is_empty() {
                Ok(())
            } else {
                draft.transfer(vec![all], &goals, manner).map(drop)
            }
        }
        None if goals.is_empty() && !clause.gapped => draft.set_aside(what, manner),
        None => draft.transfer(what, &goals, manner).map(drop),
    }
}
