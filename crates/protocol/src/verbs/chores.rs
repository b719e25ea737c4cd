//! Steps that no bench arm can do. The robot waits while a person does them.

use super::operands::around_verb;
use super::{Frame, Verb, clerical};
use crate::diagnostic::{Code, Outcome};
use crate::grammar::lexicon::{Class, has};
use crate::grammar::{self, Clause, Phrase, Thing};
use crate::ground::{Act, Draft, Id};

pub(super) const VERBS: &[Verb] = &[
    Verb {
        words: "label|mark|relabel",
        frame: Frame::Free,
        example: "Add 50 g of water to a beaker. Label it with the date",
        meaning: label,
    },
    Verb {
        words: "autoclave|sterilise|sterilize",
        frame: Frame::Free,
        example: "Add 50 g of water to a flask. Autoclave it for 20 min",
        meaning: |draft, clause| chore(draft, clause, "autoclave"),
    },
    Verb {
        words: "freeze|flash-freeze|snap-freeze",
        frame: Frame::Free,
        example: "Add 5 g of water to a tube. Freeze it",
        meaning: |draft, clause| chore(draft, clause, "freeze"),
    },
    Verb {
        words: "refrigerate",
        frame: Frame::Free,
        example: "Add 5 g of water to a tube. Refrigerate it",
        meaning: |draft, clause| chore(draft, clause, "refrigerate"),
    },
    Verb {
        words: "store",
        frame: Frame::Free,
        example: "Add 5 g of water to a tube. Store it in the freezer",
        meaning: |draft, clause| match () {
            () if clause.says("drawer|basket|rack|mat|bath|incubator|oven") => {
                super::operands::read_as(draft, clause, "put")
            }
            () => store(draft, clause),
        },
    },
];

pub(super) fn is_elsewhere(thing: &Thing) -> bool {
    thing.class() == Some(Class::Elsewhere)
}

/// For anything that is put or kept away from the bench.
pub(super) fn store(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    clause.parts.clear();
    let coldest = grammar::temperatures(&clause.tokens).fold(f64::MAX, f64::min);
    let what = match () {
        () if clause.says("freezer") || coldest < 0.0 => "freeze",
        () if clause.says("fridge|refrigerator|cold") || coldest <= 10.0 => "refrigerate",
        () if clause.says("autoclave") => "autoclave",
        () if clause.says("dishwasher") => "wash",
        () if clause.says("hood|cupboard|desiccator|storage") => "store",
        () => return clerical::only_note(draft, clause),
    };
    chore(draft, clause, what)
}

/// `what` is a verb.
pub(super) fn chore(draft: &mut Draft, clause: &Clause, what: &'static str) -> Outcome {
    if grammar::gives_amount(&clause.tokens) {
        let message =
            format!("“{}” is left to a person, who measures nothing out for it", clause.word);
        let hint = "first put the amount in a vessel, with `Add` or `Pour`";
        return Err(clause.span.fault(Code::UnreadWords, message, hint));
    }
    let named = grammar::leading_phrases(around_verb(clause).1);
    let ids = if named.is_empty() { Vec::new() } else { draft.portables(&named, None, false)? };
    hand_over(draft, clause, ids, what)
}

/// With no `ids`, it is about the vessel in use.
fn hand_over(draft: &mut Draft, clause: &Clause, mut ids: Vec<Id>, what: &'static str) -> Outcome {
    if ids.is_empty() {
        ids.extend(draft.latest(|own| own.is_portable() && !own.is_tool()));
    }
    if ids.is_empty() {
        return clerical::leave_to_person(draft, clause);
    }
    if let Some(&full) =
        ids.iter().find(|id| matches!(what, "wash" | "clean") && !draft.entities[**id].is_empty())
    {
        let message = format!("the {} still holds something", draft.name(full));
        return Err(clause.span.fault(
            Code::UnclearReference,
            message,
            "first write `Discard its contents`",
        ));
    }
    ids.iter().try_for_each(|&object| draft.perform(Act::Chore { object, what }))?;
    draft.group(&ids);
    Ok(())
}

/// Later steps may call the vessels by their labels.
fn label(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    let after = around_verb(clause).1;
    let mut words = after.to_vec();
    words.retain(|token| !has("as|with", &token.word));
    if let [it, _] = &mut words[..]
        && it.word == "it"
    {
        it.word = "vessel".into();
    }
    let mut ids = Vec::new();
    for phrase in grammar::materials(&words).unwrap_or_else(|| grammar::leading_phrases(after)) {
        match phrase {
            Phrase::Thing(thing) if thing.noun.is_some() || thing.plural => {
                ids.extend(draft.label(&thing)?)
            }
            _ => {}
        }
    }
    hand_over(draft, clause, ids, "label")
}
