//! Opening and closing doors, drawers, lids and caps.

use super::{Frame, Verb};
use crate::diagnostic::{Code, Outcome};
use crate::grammar::Preposition::{From, In, Of, On, Onto, Over, To, With};
use crate::grammar::lexicon::{Class, has};
use crate::grammar::{Clause, Part, Phrase, Thing};
use crate::ground::{Act, Draft, Entity, Id, Want};

pub(super) const VERBS: &[Verb] = &[
    Verb {
        words: "open|reopen|uncap|unscrew|uncover|unstopper|unseal",
        frame: Frame::Goal,
        example: "Open the vial",
        meaning: |draft, clause| shut(draft, clause, false),
    },
    Verb {
        words: "close|shut|reclose|cap|recap|re-cap|cover|seal|reseal|stopper|tighten|screw|twist",
        frame: Frame::Goal,
        example: "Close the vial",
        meaning: |draft, clause| {
            let is_off = has("screw|twist", &clause.word) && clause.says("off");
            shut(draft, clause, !is_off)
        },
    },
];

pub(super) fn is_closure(thing: &Thing) -> bool {
    thing.class() == Some(Class::Closure)
}

fn is_level(thing: &Thing) -> bool {
    matches!(thing.class(), Some(Class::Bench | Class::Mat))
}

/// The second half of "take the lid off the dish and put it on the mat".
pub(super) fn lays_the_lid_down(draft: &Draft, clause: &Clause) -> bool {
    let before = draft.sentences.last().and_then(|own| own.clauses.iter().nth_back(1));
    let goes_down = clause.says("aside|down")
        || clause.has(
            |part| matches!(part, Part::After(On | Onto, Phrase::Thing(own)) if is_level(own)),
        );
    goes_down
        && clause.thing().is_some_and(Thing::is_it)
        && before.and_then(Clause::thing).is_some_and(is_closure)
        && matches!(draft.last_act(), Some(&Act::Shut(id, false)) if draft.entities[id].is_vessel())
}

/// For a clause with another verb, whose object is a lid or a drawer: "take the lid off".
pub(super) fn handle(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    if clause.thing_after(&[On, Onto], is_level).is_some()
        || (clause.particle("aside|down") && !clause.says("door"))
    {
        clause.objects();
        draft.assume("A lid that has been taken off is put down wherever there is room.".into());
        return Ok(());
    }
    let takes = ["pick", "take", "remove"].iter().any(|word| clause.verb.is(word));
    if takes && clause.followed && clause.verb.is("pick") && !clause.says("off|out|lift|pull|raise")
    {
        // "Pick up the lid and put it on the dish": the next verb says which way.
        clause.objects();
        clause.particle("up");
        draft.holds_a_lid = true;
        return Ok(());
    }
    shut(draft, clause, !(takes || clause.says("out")))
}

fn shut(draft: &mut Draft, clause: &mut Clause, closed: bool) -> Outcome {
    clause.particle("back|on|off|up|out|in|down|over");
    clause.flag(|part| matches!(part, Part::Home));
    clause.thing_after(&[With, On, From, In], is_closure);
    let lid_is_it = std::mem::take(&mut draft.holds_a_lid);
    let mut owners = clause.after(&[On, Onto, From, Of, To, Over, In]);
    let mut is_plural = false;
    for object in clause.objects() {
        match object {
            Phrase::Thing(thing) if is_closure(&thing) => {
                is_plural = thing.plural;
                owners.extend(thing.at.map(|owner| Phrase::Thing(*owner)));
            }
            Phrase::Thing(it) if it.is_it() && (lid_is_it || !owners.is_empty()) => {}
            other => owners.push(other),
        }
    }
    if owners.is_empty() {
        owners.push(Phrase::Thing(Thing { plural: is_plural, ..Thing::it(clause.span) }));
    }
    let mut ids = Vec::new();
    for owner in &owners {
        match owner {
            Phrase::Thing(it) if it.is_it() => ids.push(likeliest(draft, clause, closed)?),
            Phrase::Thing(thing) => {
                ids.extend(draft.resolve(thing, Want { supplied: true, ..Want::default() })?);
            }
            Phrase::Matter(matter) => ids.extend(draft.holders(matter, &[])?),
        }
    }
    for &id in &ids {
        let (entity, name) = (&draft.entities[id], draft.name(id));
        if !(entity.has_door() || entity.is_vessel() && entity.is_portable()) {
            let message = format!("the {name} has nothing that opens or closes");
            let hint = "name a vessel, the drawer, the oven, the incubator or the centrifuge";
            return Err(clause.span.fault(Code::WrongTool, message, hint));
        }
        draft.perform(Act::Shut(id, closed))?;
    }
    draft.group(&ids);
    Ok(())
}

/// What "it" is, or whose door or cap is meant: first of all, something that is not so already.
fn likeliest(draft: &Draft, clause: &Clause, closed: bool) -> Outcome<Id> {
    let is_cap = clause.says("cap|caps|stopper|screw|unscrew|uncap|recap|cover|uncover|seal");
    let fits = |own: &Entity| match () {
        () if clause.says("door") => own.has_door(),
        () if is_cap => own.is_vessel() && own.is_portable(),
        () => own.has_door() || (own.is_vessel() && own.is_portable()),
    };
    let is_lid = clause.says("lid");
    draft
        .latest(|own| fits(own) && own.is_closed == Some(!closed))
        .or_else(|| {
            draft.latest(|own| {
                fits(own) && own.has_door() && (!is_lid || own.noun.name == "centrifuge")
            })
        })
        .or_else(|| draft.latest(fits))
        .ok_or_else(|| {
            let hint = "name it, like `the oven door` or `the cap of the vial`";
            clause.span.fault(Code::UnclearReference, "cannot tell what is opened or closed", hint)
        })
}
