//! What a person does while the robot waits.

use super::transfer::{cargo, goals};
use super::{Frame, Verb, chores, controls};
use crate::diagnostic::{Code, Fault, Outcome};
use crate::grammar::Preposition::{For, With};
use crate::grammar::lexicon::LAMP;
use crate::grammar::{Clause, Part, Phrase, Thing};
use crate::ground::{Act, Draft, Id, Manner, spread};

/// The verb that stands for "they have finished".
pub(crate) const FINISH: &str = "have-finished";

pub(super) const VERBS: &[Verb] = &[
    Verb {
        words: "light|ignite|relight",
        frame: Frame::Plain,
        example: "Light the alcohol lamp and warm the tube of water over it",
        meaning: |draft, clause| flame(draft, clause, true),
    },
    Verb {
        words: "extinguish|put out|blow out|snuff|snuff out",
        frame: Frame::Plain,
        example: "Warm the tube of water over the lamp. Extinguish the lamp",
        meaning: |draft, clause| flame(draft, clause, false),
    },
    Verb {
        words: "swap|exchange|substitute",
        frame: Frame::With,
        example: "Lift the beaker. Swap it for a clean one",
        meaning: swap,
    },
    Verb {
        words: FINISH,
        frame: Frame::Plain,
        example: "Wait for a person to add water to the beaker and stir it. Have-finished",
        meaning: |draft, clause| match draft.steps.iter().any(|step| step.act.is_persons()) {
            true => Ok(()),
            false => Err(clause.span.fault(
                Code::UnclearReference,
                "no step before this says what the person does",
                "write it like `Wait for a person to add water to the beaker`",
            )),
        },
    },
];

/// For a clause that names a person as the one who does it.
pub(super) fn deed(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    let is = |words: &[&str]| words.iter().any(|word| clause.verb.is(word));
    let is_matter = clause.has(|part| matches!(part, Part::Object(Phrase::Matter(_))));
    let has_new = clause.has(|part| matches!(part, Part::After(With | For, Phrase::Thing(_))));
    if is(&["return", "change", "switch"]) && has_new || clause.word == "replace" && !is_matter {
        swap(draft, clause)
    } else if is(&["add", "pour", "scoop", "drip", "pipette", "weigh"])
        || (is(&["put", "move"]) && is_matter)
    {
        let (what, goals) = (cargo(clause), goals(clause));
        add(draft, clause, what, &goals)
    } else if is(&["fill"]) {
        let (goals, what) = (clause.objects(), clause.after(&[With]));
        add(draft, clause, what, &goals)
    } else if is(&["switch on", "switch off", "switch"]) {
        let on = clause.particle("on") || clause.verb.is("switch on");
        clause.particle("off");
        let id = match &clause.objects()[..] {
            [Phrase::Thing(thing)] if !thing.is_it() => Some(draft.single(thing)?),
            _ => draft.latest(controls::switches),
        };
        light(draft, id.ok_or_else(|| cannot(clause))?, on)
    } else if is(&[
        "light",
        "extinguish",
        "swap",
        FINISH,
        "label",
        "autoclave",
        "freeze",
        "refrigerate",
    ]) {
        (clause.verb.meaning)(draft, clause)
    } else if is(&["clean", "rinse", "wipe", "dry"]) && !clause.says("spill|bench|oven") {
        clause.parts.clear();
        chores::chore(draft, clause, if clause.verb.is("rinse") { "wash" } else { "clean" })
    } else if is(&["serve", "read", "test"]) {
        chores::chore(draft, clause, "inspect")
    } else if is(&["store"]) || super::operands::names_station(clause, chores::is_elsewhere) {
        chores::store(draft, clause)
    } else {
        Err(cannot(clause))
    }
}

fn cannot(clause: &Clause) -> Fault {
    let hint = "a person can add, fill, light, switch, swap, label, clean, inspect, autoclave and \
                freeze; leave the rest to the robot";
    clause.span.fault(Code::BeyondBench, "the person at this bench does not do this", hint)
}

fn add(draft: &mut Draft, clause: &mut Clause, what: Vec<Phrase>, goals: &[Phrase]) -> Outcome {
    clause.particle("in|up|out");
    clause.finish()?;
    let what = spread(what.into_iter().map(Phrase::into_matter).collect());
    if draft.restates_addition(&what)
        && (!what.is_empty()
            || goals.iter().all(|own| matches!(own, Phrase::Thing(it) if it.is_it())))
    {
        return Ok(());
    }
    draft.person_adds(what, goals, Manner { as_before: clause.gapped, ..Manner::default() })
}

fn flame(draft: &mut Draft, clause: &mut Clause, lit: bool) -> Outcome {
    clause.particle("up|out");
    let lamp = match &clause.objects()[..] {
        [Phrase::Thing(thing)] if thing.noun == Some(LAMP) => Some(draft.single(thing)?),
        [Phrase::Thing(it)] if it.is_it() => draft.latest(|own| own.noun == LAMP),
        _ => None,
    };
    let message = "only the alcohol lamp is lit and put out";
    light(draft, lamp.ok_or_else(|| clause.fault(clause.span, Code::WrongTool, message))?, lit)
}

pub(super) fn light(draft: &mut Draft, id: Id, on: bool) -> Outcome {
    if draft.entities[id].is_running == Some(on) {
        draft.mention(id);
        return Ok(());
    }
    if !on && draft.entities[id].is_running.is_none() {
        draft.entities[id].starts_running = true;
    }
    draft.perform(Act::Light(id, on))
}

fn swap(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    clause.particle("out|over");
    let new = clause.thing_after(&[For, With], |_| true);
    let mut objects = clause.objects();
    if objects.is_empty() {
        objects.push(Phrase::Thing(Thing::it(clause.span)));
    }
    clause.finish()?;
    let olds = draft.portables(&objects, None, false)?;
    olds.into_iter().try_for_each(|old| draft.swap(old, new.as_ref()))
}
