//! Pipetting, titrating and changing tips.

use labwright_world::EndPoint;

use super::operands::property;
use super::transfer::{cargo, manner_of, transfer};
use super::volume::to_an_end;
use super::{Frame, Verb, controls, mix};
use crate::diagnostic::{Code, Outcome};
use crate::grammar::Preposition::{For, From, In, Into, Of, On, Onto, Over, To, With};
use crate::grammar::lexicon::{BURETTE, Class};
use crate::grammar::{Clause, Matter, Part, Phrase, Thing};
use crate::ground::{Act, Draft, Manner, Measure, Way};

pub(super) const VERBS: &[Verb] = &[
    Verb {
        words: "pipette|pipet|micropipette",
        frame: Frame::Goal,
        example: "Pipette 200 µL of water into a microtube",
        meaning: |draft, clause| {
            if clause.says("up") && clause.says("down") {
                return mix::mix(draft, clause, Some("pipette"), false);
            }
            let has_goal = clause.has(|part| matches!(part, Part::After(own, _) if own.is_goal()));
            if clause.followed
                && !has_goal
                && clause.has(|part| {
                    matches!(part, Part::Particle("up" | "out"))
                        || matches!(part, Part::Object(Phrase::Matter(own)) if own.within.is_some())
                })
            {
                return draw(draft, clause);
            }
            transfer(draft, clause, Manner { way: Way::Drawn, pours: true, ..Manner::default() })
        },
    },
    Verb {
        words: "draw|aspirate|suck|collect",
        frame: Frame::Goal,
        example: "A beaker holds 40 mL of water. Draw 2 mL from the beaker and release it into a tube",
        meaning: draw,
    },
    Verb {
        words: "drip|trickle",
        frame: Frame::Goal,
        example: "Drip 0.5 mL of vinegar into a beaker",
        meaning: |draft, clause| {
            transfer(draft, clause, Manner { way: Way::Drops, ..Manner::default() })
        },
    },
    Verb {
        words: "titrate",
        frame: Frame::With,
        example: "A flask holds 20 mL of 0.1 M HCl. Titrate it with 0.1 M NaOH to pH 7",
        meaning: |draft, clause| {
            // A buffer is "titrated" to its pH as it is made, with no burette.
            let is_buffer = draft.vessels_in_use().iter().any(|id| draft.has_solids(*id))
                && clause.says("ph")
                && !clause.says("burette|buret");
            titrate(draft, clause, if is_buffer { Way::Any } else { Way::Tap }, None)
        },
    },
    Verb {
        words: "adjust|acidify|basify|readjust|re-adjust|correct|regulate",
        frame: Frame::With,
        example: "A beaker holds 40 mL of 0.01 M acetic acid. Adjust the pH to 5 with 1 M NaOH",
        meaning: adjust,
    },
    Verb {
        words: "neutralise|neutralize",
        frame: Frame::With,
        example: "A flask holds 20 mL of 0.1 M HCl. Neutralise it with 0.1 M NaOH",
        meaning: |draft, clause| titrate(draft, clause, Way::Tap, Some(EndPoint::Ph(7.0))),
    },
    Verb {
        words: "change|attach|fit|mount",
        frame: Frame::Plain,
        example: "Pipette 200 µL of water into a microtube. Change the tip",
        meaning: |draft, clause| match clause
            .has(|part| matches!(part, Part::Heat(..) | Part::Value(_)))
        {
            true => controls::set(draft, clause),
            false => {
                Err(clause.fault(clause.span, Code::UnreadWords, "cannot read this as a step"))
            }
        },
    },
];

pub(super) fn is_pipette(thing: &Thing) -> bool {
    matches!(thing.class(), Some(Class::Tool("pipette" | "micropipette" | "dropper")))
}

/// Whether it only says where the pipette in hand is: "dip it into the flask".
pub(super) fn is_aimed(draft: &Draft, clause: &Clause) -> bool {
    let is_held = draft.tool_in_hand().is_some_and(|id| draft.entities[id].draws());
    let is_it =
        |own: &Thing| own.is_it() && is_held && (!draft.has_drawn() || clause.says("over|above"));
    clause.thing().is_some_and(|own| is_pipette(own) || is_it(own))
        && clause.has(|part| matches!(part, Part::After(Into | In | Over | To, Phrase::Thing(own)) if own.names_vessel()))
        && (clause.says("dip|insert|lower|over|above|immerse") || clause.thing().is_some_and(is_pipette))
}

/// The next drawing up, or letting out, is there.
pub(super) fn aim(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    if let Some(pipette) = clause.thing().cloned().filter(is_pipette) {
        let id = draft.single(&pipette)?;
        draft.take_in_hand(id);
    }
    clause.objects();
    draft.pipette_at = clause.thing_after(&[Into, In, Over, To], Thing::names_vessel);
    Ok(())
}

/// Takes liquid up. It is one step with letting it out, which may come later.
pub(super) fn draw(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    let names_liquid = |part: &Part| matches!(part, Part::Object(_) | Part::After(From, _));
    if clause.says("again") && !clause.has(names_liquid) {
        let mut earlier = draft.sentences.iter().flat_map(|own| &own.clauses);
        let last =
            earlier.rfind(|own| own.verb.words == clause.verb.words && own.has(names_liquid));
        let parts = last.into_iter().flat_map(|own| &own.parts).map(|(part, _)| part);
        let has_tool = clause.has(|part| matches!(part, Part::After(With, _)));
        let is_kept = |part: &&Part| {
            names_liquid(part) || (!has_tool && matches!(part, Part::After(With, _)))
        };
        parts.filter(is_kept).for_each(|part| clause.push(part.clone()));
    }
    if let Some(pipette) = clause.thing_after(&[Into, In], is_pipette) {
        clause.push(Part::After(With, Phrase::Thing(pipette)));
    }
    let manner = Manner { way: Way::Drawn, pours: true, ..Manner::default() };
    if clause.has(|part| matches!(part, Part::After(Into | To, _))) {
        return transfer(draft, clause, manner);
    }
    let manner = manner_of(draft, clause, manner)?;
    let has_source = clause.has(|part| {
        matches!(part, Part::After(From, _))
            || matches!(part, Part::Object(Phrase::Matter(own)) if own.within.is_some())
    });
    if let Some(source) = draft.pipette_at.take().filter(|_| !has_source) {
        clause.push(Part::After(From, Phrase::Thing(source)));
    }
    let mut what = cargo(clause);
    if let [Phrase::Matter(matter @ Matter { within: None, .. })] = &mut what[..] {
        matter.within = clause.thing_after(&[In], Thing::names_vessel).map(Box::new);
    }
    clause.finish()?;
    match what.pop().filter(|_| what.is_empty()) {
        Some(phrase) => draft.draw_up(&phrase.into_matter(), manner),
        None => {
            Err(clause.fault(clause.span, Code::UnclearReference, "cannot tell what is drawn up"))
        }
    }
}

/// Whatever is said to be done to a tip, the next liquid is drawn with a fresh one.
pub(super) fn tip(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    clause.objects();
    clause.particle("up|off|on|out|away");
    for _ in 0..2 {
        let thing = clause.thing_after(&[On, Onto, To, Into, From, With, For, Of], |_| true);
        if let Some(pipette) = thing.filter(is_pipette) {
            let id = draft.single(&pipette)?;
            draft.take_in_hand(id);
        }
    }
    draft.perform(Act::FreshTip)
}

pub(super) fn adjust(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    if clause.has(|part| matches!(part, Part::Level(_) | Part::Mark))
        && !controls::is_setting(clause)
    {
        return super::volume::fill(draft, clause);
    }
    if !clause.says("ph")
        && clause.has(|part| matches!(part, Part::Heat(..) | Part::Value(_) | Part::Level(_)))
    {
        return controls::set(draft, clause);
    }
    titrate(draft, clause, Way::Any, None)
}

/// `usual` is where it stops if the clause does not say.
fn titrate(draft: &mut Draft, clause: &mut Clause, way: Way, usual: Option<EndPoint>) -> Outcome {
    property(clause, "ph");
    let manner = manner_of(draft, clause, Manner { way, ..Manner::default() })?;
    let end = clause.end().unwrap_or(usual);
    let mut what = clause.after(&[With]);
    what.extend(clause.after(&[For, From]));
    what.extend(
        clause.take(|part, _| if let Part::Alternative(own) = part { own.clone() } else { None }),
    );
    clause.thing_after(&[With], super::gauge::is_probe);
    what.retain(|own| !matches!(own, Phrase::Thing(own) if super::gauge::is_probe(own)));
    // The temperature at which a pH is meant.
    clause.heat();
    if way != Way::Tap
        && what.iter().any(|own| matches!(own, Phrase::Matter(own) if own.exact().is_some()))
    {
        draft.assume("The pH decides how much is added, and not the amount given.".into());
    }
    let mut goals = clause.objects();
    if let [Phrase::Matter(matter @ Matter { within: None, .. })] = &mut goals[..] {
        matter.within = clause.thing_after(&[In], Thing::names_vessel).map(Box::new);
    }
    clause.finish()?;
    if end.is_none() && way != Way::Tap {
        return Err(clause.fault(clause.span, Code::MissingAmount, "this does not say to what pH"));
    }
    let filled = draft.latest(|own| own.noun == BURETTE && !own.is_empty());
    if let (true, Some(_)) = (what.is_empty(), filled) {
        what.push(Phrase::Thing(Thing {
            span: clause.span,
            noun: Some(BURETTE),
            ..Thing::default()
        }));
    }
    to_an_end(draft, what, &goals, Manner { end: Some(Measure::Turn(end)), ..manner })
}
