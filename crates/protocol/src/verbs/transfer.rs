//! Adding, pouring and filling.

use super::pipette::is_pipette;
use super::{Frame, Verb, again};
use crate::diagnostic::{Code, Outcome};
use crate::grammar::Preposition::{Between, From, In, Into, On, Onto, Over, Through, To, With};
use crate::grammar::lexicon::{BURETTE, Class, DROPPER, FUNNEL, WASH_BOTTLE};
use crate::grammar::{
    Clause, Determiner, Dimension, Dose, Ending, Matter, Name, Part, Phrase, Quantity, Thing,
};
use crate::ground::{Act, Draft, Id, Manner, Measure, Want, Way};

/// A pipette that a clause does not itself name is not meant for more than this.
const MOST_PIPETTED_ML: f64 = 25.0;

pub(super) const VERBS: &[Verb] = &[
    Verb {
        words: "add|dispense|aliquot|expel|squeeze|eject|introduce|sprinkle|drizzle|dose|\
                precision-pour|free-pour|splash|float|layer|throw|toss|squirt|follow with|\
                finish with",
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
        words: "make",
        frame: Frame::With,
        example: "Add 20 mL of syrup to a cylinder. Make it up to 50 mL with water",
        meaning: |draft, clause| match clause
            .has(|part| matches!(part, Part::Level(_) | Part::Mark))
        {
            true => fill(draft, clause),
            false => Err(clause.span.fault(
                Code::MissingAmount,
                "this does not say how it is to be made",
                "write the steps that make it, like `Dissolve 5 g of salt in 100 mL of water`",
            )),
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
    if let Some(vessel) = draft.pipette_at.take().filter(|_| goals.is_empty()) {
        goals.push(Phrase::Thing(vessel));
    }
    if let Some(end) = end_of(clause) {
        clause.finish()?;
        return to_an_end(draft, what, &goals, Manner { end: Some(end), ..manner });
    }
    if let [Phrase::Matter(matter @ Matter { dose: None, .. })] = &mut what[..]
        && matches!(draft.last_act(), Some(Act::Tare(_)))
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

pub(super) fn fill(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    super::operands::property(clause, "volume|level");
    if let Some(thing) = clause.thing().cloned() {
        match thing.class() {
            Some(Class::Tool(_)) if is_pipette(&thing) => {
                clause.objects();
                clause.after(&[With]).into_iter().for_each(|own| clause.push(Part::Object(own)));
                clause.push(Part::After(With, Phrase::Thing(thing)));
                return super::pipette::draw(draft, clause);
            }
            Some(
                Class::Vessel("burette" | "wash bottle")
                | Class::Station("water bath" | "ice bath"),
            ) => {
                return fill_beforehand(draft, clause, thing);
            }
            _ => {}
        }
    }
    // "Load the tube into the centrifuge".
    if clause.word == "load" && !clause.has(|part| matches!(part, Part::After(With, _))) {
        return super::handle::put(draft, clause, false);
    }
    let manner = manner_of(draft, clause, Manner::default())?;
    let (mut goals, mut what) = (clause.objects(), clause.after(&[With]));
    // "Make it up to 25 mL in a volumetric flask."
    let is_it = goals.iter().all(|own| matches!(own, Phrase::Thing(it) if it.is_it()));
    if is_it
        && let Some(flask) = clause.thing_after(&[In], |own| {
            own.names_vessel() && own.determiner == Determiner::Indefinite
        })
    {
        let all = Matter { span: clause.span, definite: true, ..Matter::default() };
        draft.transfer(vec![Phrase::Matter(all)], &[Phrase::Thing(flask)], Manner::default())?;
    }
    // "Dilute 1 mL of acid with 9 mL of water in a tube."
    if let [Phrase::Matter(matter @ Matter { within: None, .. })] = &mut goals[..] {
        matter.within = clause.thing_after(&[In], Thing::names_vessel).map(Box::new);
    }
    what.extend(clause.after(&[From]));
    if let Some(end) = end_of(clause) {
        if what.is_empty() {
            draft.assume("It is made up with water.".into());
            let name = Some(Name { text: "water".into(), celsius: None });
            what.push(Phrase::Matter(Matter { span: clause.span, name, ..Matter::default() }));
        }
        return to_an_end(draft, what, &goals, Manner { end: Some(end), ..manner });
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

/// No arm can reach the top of a burette, and a bath is heavy, so they start full.
fn fill_beforehand(draft: &mut Draft, clause: &mut Clause, mut thing: Thing) -> Outcome {
    clause.objects();
    clause.particle("up");
    end_of(clause);
    let what = clause.after(&[With]).into_iter().map(Phrase::into_matter);
    if thing.names_vessel() {
        thing.holding.extend(what);
    }
    for id in draft.declare(&thing)? {
        draft.assume(format!("The {} is filled before the start.", draft.name(id)));
    }
    Ok(())
}

fn end_of(clause: &mut Clause) -> Option<Measure> {
    let is_mark = clause.flag(|part| matches!(part, Part::Mark));
    let level = clause.level().map(|level| Measure::UpTo(level.value));
    level.or(is_mark.then_some(Measure::Mark)).or_else(|| clause.end().map(Measure::Turn))
}

/// Adds one thing until `manner.end`.
pub(super) fn to_an_end(
    draft: &mut Draft,
    mut what: Vec<Phrase>,
    goals: &[Phrase],
    manner: Manner,
) -> Outcome {
    let span = draft.span;
    let only = what.pop().filter(|_| what.is_empty()).map(Phrase::into_matter);
    let is_open = |own: &Matter| {
        matches!(own.dose, None | Some(Dose::Vague | Dose::Part | Dose::Drops))
            && (own.name.is_some() || own.within.is_some())
    };
    let Some(mut matter) = only.filter(is_open) else {
        let hint = "write it like `Fill to 100 mL with water` or `Titrate with 0.1 M NaOH until it turns pink`";
        return Err(span.fault(
            Code::MissingAmount,
            "cannot tell what is to be added up to this point",
            hint,
        ));
    };
    // Whatever was handled last, "the mark" is that of the volumetric flask.
    if goals.is_empty()
        && matches!(manner.end, Some(Measure::Mark))
        && let Some(flask) = draft.latest(|own| own.noun.class == Class::Vessel("volumetric flask"))
    {
        draft.attend_to(flask);
    }
    // Any volume shows that it is a liquid, and comes from a stock unless a vessel is said to hold it.
    matter.dose = Some(Dose::Exact(Quantity::ml(1.0, span)));
    draft.transfer(vec![Phrase::Matter(matter)], goals, manner).map(drop)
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
