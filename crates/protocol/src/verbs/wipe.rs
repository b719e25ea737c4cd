//! Wiping up, rinsing out and throwing away.

use super::motions::{self, Mixing};
use super::operands::read_as;
use super::transfer::{goals, manner_of, transfer};
use super::{Frame, Verb, chores};
use crate::diagnostic::{Code, Outcome};
use crate::grammar::Preposition::{From, Into, On, With};
use crate::grammar::lexicon::{CLOTH, Class, FUNNEL, SPILL, WASTE};
use crate::grammar::{Clause, Matter, Part, Phrase, Thing};
use crate::ground::{Act, Draft, Manner};

pub(super) const VERBS: &[Verb] = &[
    Verb {
        words: "wipe|mop|soak up|blot|dab|absorb",
        frame: Frame::Plain,
        example: "Wipe the spilled water with the cloth",
        meaning: wipe,
    },
    Verb {
        words: "clean",
        frame: Frame::Free,
        example: "Lift the beaker. Clean it",
        meaning: |draft, clause| match clause
            .says("spill|puddle|spillage|mess|bench|table|benchtop")
            || (clause.says("up") && draft.latest(|own| own.noun == SPILL).is_some())
        {
            true => read_as(draft, clause, "wipe"),
            false if clause.says("up") => super::clerical::leave_to_person(draft, clause),
            false => chores::chore(draft, clause, "clean"),
        },
    },
    Verb {
        words: "rinse|wash|flush",
        frame: Frame::With,
        example: "Rinse the beaker with 10 mL of water",
        meaning: rinse,
    },
    Verb {
        words: "discard|dispose of|throw away|throw out",
        frame: Frame::Goal,
        example: "Add 20 mL of water to a beaker. Discard the water",
        meaning: |draft, clause| {
            if !clause.has(|part| matches!(part, Part::After(own, _) if own.is_goal())) {
                let waste = Thing { span: clause.verb_span, noun: Some(WASTE), ..Thing::default() };
                clause.push(Part::After(Into, Phrase::Thing(waste)));
            }
            for (part, span) in &mut clause.parts {
                if let Part::Object(Phrase::Matter(own @ Matter { dose: Some(_), .. })) = part {
                    own.within.get_or_insert_with(|| Box::new(Thing::it(*span)));
                }
            }
            transfer(draft, clause, Manner { pours: true, ..Manner::default() })
        },
    },
];

fn wipes(class: Option<Class>) -> bool {
    matches!(class, Some(Class::Tool("cloth" | "sponge")))
}

fn wipe(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    let is_bench = |own: &Thing| own.class() == Some(Class::Bench);
    clause.particle("up|off|away|down");
    clause.thing_after(&[From, On], is_bench);
    let tool = match clause.thing_after(&[With], |own| wipes(own.class()) || own.is_it()) {
        Some(thing) if !thing.is_it() => draft.single(&thing)?,
        _ => {
            draft.latest(|own| wipes(Some(own.noun.class))).unwrap_or_else(|| draft.the_only(CLOTH))
        }
    };
    for object in clause.objects() {
        let spill = Thing { span: object.span(), noun: Some(SPILL), ..Thing::default() };
        match object {
            Phrase::Thing(thing) if thing.noun == Some(SPILL) => drop(draft.single(&thing)?),
            Phrase::Thing(thing) if thing.is_it() || is_bench(&thing) => {}
            Phrase::Matter(matter @ Matter { within: None, .. }) => {
                draft.single(&Thing {
                    holding: matter.name.is_some().then_some(matter).into_iter().collect(),
                    ..spill
                })?;
            }
            other => {
                let message = "only a spill on the bench can be wiped up";
                return Err(clause.fault(other.span(), Code::WrongTool, message));
            }
        }
    }
    if draft.steps.iter().any(|step| matches!(step.act, Act::Wipe(_))) {
        draft.assume("Every spill has been wiped up already.".into());
        return Ok(());
    }
    draft.perform(Act::Wipe(tool))?;
    draft.mention(tool);
    Ok(())
}

/// With an amount, the robot adds it and swirls it. With none, a person washes the thing up.
fn rinse(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    clause.particle("out|up");
    let manner = manner_of(draft, clause, Manner::default())?;
    let (what, ends) = (clause.after(&[With]), goals(clause));
    // Rinsings with no amount go down the sink, unless the text keeps them.
    let is_kept = !ends.is_empty()
        || draft.pending.keeps_rinsings
        || (clause.followed && draft.entities.iter().any(|own| own.received));
    if ends.is_empty()
        && (what.is_empty()
            || (what.iter().all(super::volume::is_open) && !is_kept && !draft.is_qualitative))
    {
        clause.parts.clear();
        return chores::chore(draft, clause, "wash");
    }
    let mut objects = clause.objects();
    clause.finish()?;
    let is_vessel = |own: &Phrase| matches!(own, Phrase::Thing(own) if own.names_vessel() && own.noun != Some(FUNNEL));
    let is_tool = |own: &Phrase| {
        matches!(own, Phrase::Thing(thing) if thing.noun.is_some()) && !is_vessel(own)
    };
    if objects.iter().any(is_vessel) && objects.iter().any(is_tool) {
        objects.retain(|own| !is_tool(own));
        draft.assume("Only the vessel is rinsed, and not the tools.".into());
    }
    let vessels = draft.transfer(what, &objects, manner)?;
    for &vessel in &vessels {
        motions::agitate(
            draft,
            vessel,
            &Mixing { means: Some("swirl"), seconds: Some(3.0), ..Mixing::default() },
        )?;
        if ends.is_empty() {
            draft.assume(format!(
                "No vessel is named for the rinsings, so they stay in the {}.",
                draft.name(vessel)
            ));
        } else {
            let all = Matter { span: clause.span, definite: true, ..Matter::default() };
            draft.take_in_hand(vessel);
            draft.transfer(
                vec![Phrase::Matter(all)],
                &ends,
                Manner { pours: true, ..Manner::default() },
            )?;
        }
    }
    Ok(())
}
