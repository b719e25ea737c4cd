//! Adding, pouring and filling.

use super::{Frame, Verb, again};
use crate::diagnostic::{Code, Outcome};
use crate::grammar::Preposition::{Between, From, In, Into, On, Onto, Over, To, With};
use crate::grammar::lexicon::Class;
use crate::grammar::{Clause, Dose, Ending, Matter, Part, Phrase, Thing};
use crate::ground::{Act, Draft, Manner, Want};

pub(super) const VERBS: &[Verb] = &[
    Verb {
        words: "add|dispense|introduce|sprinkle|drizzle|dose|precision-pour|free-pour|splash|float|layer|throw|toss|squirt|follow with|finish with",
        frame: Frame::Goal,
        example: "Add 20 g of sugar to the beaker",
        meaning: |draft, clause| transfer(draft, clause, Manner::default()),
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
        words: "fill|refill|top|top up|top off|charge|load|dilute|make up",
        frame: Frame::With,
        example: "Fill the beaker with 50 mL of water",
        meaning: fill,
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
    clause.particle("in|on|out|over|up|off|there");
    clause.until(Ending::Empty);
    clause.flag(|part| matches!(part, Part::Means("pour")));
    Ok(Manner {
        scoops: manner.scoops || spatula.is_some(),
        weighs: manner.weighs || weighs,
        back: clause.particle("back"),
        respectively: clause.flag(|part| matches!(part, Part::Respectively)),
        as_before: clause.gapped,
        ..manner
    })
}

pub(super) fn transfer(draft: &mut Draft, clause: &mut Clause, manner: Manner) -> Outcome {
    let manner = manner_of(draft, clause, manner)?;
    let (mut what, goals) = (cargo(clause), goals(clause));
    if let Some(level) = clause.level() {
        return up_to(draft, what, &goals, level, manner);
    }
    if let [Phrase::Matter(matter @ Matter { dose: None, .. })] = &mut what[..]
        && matches!(draft.last_act(), Some(Act::Tare(_)))
    {
        let reading =
            |part: &Part, _| if let Part::Reading(own) = part { Some(own.clone()) } else { None };
        matter.dose = clause.take_one(reading).map(Dose::Exact);
    }
    if what.is_empty() && goals.is_empty() && clause.followed && !manner.back && !manner.pours {
        // "Add and stir in 5 g of salt": the next verb has the object.
        return Ok(());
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
    let manner = Manner { pours: true, ..Manner::default() };
    let (first, times) = (draft.steps.len(), clause.times().unwrap_or(1));
    if clause.particle("back and forth") {
        let mut ends = clause.after(&[Between]);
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

pub(super) fn fill(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    let manner = manner_of(draft, clause, Manner::default())?;
    let (goals, what) = (clause.objects(), clause.after(&[With]));
    if let Some(level) = clause.level() {
        return up_to(draft, what, &goals, level, manner);
    }
    let dosed = |phrase: &Phrase| matches!(phrase, Phrase::Matter(own) if own.dose.is_some() || own.definite);
    if what.is_empty() || !what.iter().all(dosed) {
        let span = what.first().map_or(clause.span, Phrase::span);
        let hint = "give an amount, like `with 50 mL of water` or `to 100 mL with water`";
        return Err(span.fault(
            Code::MissingAmount,
            "there is no way to know how much is meant",
            hint,
        ));
    }
    draft.transfer(what, &goals, manner).map(drop)
}

fn up_to(
    draft: &mut Draft,
    mut what: Vec<Phrase>,
    goals: &[Phrase],
    level: crate::grammar::Quantity,
    manner: Manner,
) -> Outcome {
    let [Phrase::Matter(matter @ Matter { name: Some(_), dose: None | Some(Dose::Vague), .. })] =
        &mut what[..]
    else {
        let message = "cannot tell what is to be added up to this level";
        return Err(level.span.fault(
            Code::MissingAmount,
            message,
            "write it like `Fill to 100 mL with water`",
        ));
    };
    let up_to_ml = Some(level.value);
    matter.dose = Some(Dose::Exact(level));
    draft.transfer(what, goals, Manner { up_to_ml, ..manner }).map(drop)
}

fn measure(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    let is_dose =
        |part: &Part| matches!(part, Part::Object(Phrase::Matter(own)) if own.dose.is_some());
    if !clause.has(|part| is_dose(part)) {
        return super::weigh::measure_mass(draft, clause);
    }
    if clause.has(|part| matches!(part, Part::After(On, _))) {
        return super::weigh::weigh(draft, clause);
    }
    let is_vessel = |thing: &Thing| thing.names_vessel();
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
