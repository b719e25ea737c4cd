//! Steps that no bench arm can do. The robot waits while a person does them.

use super::operands::around_verb;
use super::{Frame, Verb, clerical};
use crate::diagnostic::{Code, Fault, Outcome};
use crate::grammar::lexicon::{Class, has};
use crate::grammar::{self, Clause, Phrase, Thing};
use crate::ground::{Draft, Id};
use crate::handover;
use crate::handover::gist::verbs::{
    AUTOCLAVE, DEGAS, FILTER, FREEZE, SONICATE, STERILISE, THAW, WRAP,
};
use crate::text::Token;

pub(super) const VERBS: &[Verb] = &[
    Verb {
        words: "label|mark|relabel|number",
        frame: Frame::Free,
        example: "Add 50 g of water to a beaker. Label it with the date",
        meaning: label,
    },
    persons(AUTOCLAVE, "Add 50 g of water to a flask. Autoclave it for 20 min"),
    persons(STERILISE, "Add 50 g of water to a flask. Sterilise it"),
    persons(FILTER, "Add 50 g of water to a beaker. Filter it through a 0.2 µm membrane"),
    persons(SONICATE, "Add 5 g of water to a tube. Sonicate it for 2 min"),
    persons(DEGAS, "Add 50 g of water to a flask. Degas it for 10 min"),
    persons("microwave", "Add 50 g of water to a flask. Microwave it for 60 s"),
    persons(THAW, "A tube holds 5 g of serum. Swirl it. Thaw it"),
    persons(WRAP, "Add 5 g of water to a tube. Wrap it in foil"),
    persons(FREEZE, "Add 5 g of water to a tube. Freeze it"),
    persons("rotate", "Add 5 g of water to a tube. Rotate it for 1 h"),
    persons("refrigerate", "Add 5 g of water to a tube. Refrigerate it"),
    Verb {
        words: "store",
        frame: Frame::Free,
        example: "Add 5 g of water to a tube. Store it in the freezer",
        meaning: |draft, clause| match clause.says("drawer|basket|rack|mat|bath|incubator|oven") {
            true => super::operands::read_as(draft, clause, "put"),
            false => by_hand(draft, clause),
        },
    },
];

/// A verb whose meaning is in [`handover`].
pub(super) const fn persons(words: &'static str, example: &'static str) -> Verb {
    Verb { words, frame: Frame::Free, example, meaning: by_hand }
}

fn by_hand(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    clause.parts.clear();
    handover::by_hand(draft, clause).unwrap_or_else(|| {
        match grammar::gives_amount(&clause.tokens) && !clause.says("to") {
            true => Err(unmeasured(clause)),
            false => Err(super::beyond_bench(clause.verb_span, &format!("“{}”", clause.word))),
        }
    })
}

fn unmeasured(clause: &Clause) -> Fault {
    let message = format!("“{}” is left to a person, who measures nothing out for it", clause.word);
    let hint = "first put the amount in a vessel, with `Add` or `Pour`";
    clause.span.fault(Code::UnreadWords, message, hint)
}

pub(super) fn is_elsewhere(thing: &Thing) -> bool {
    thing.class() == Some(Class::Elsewhere)
}

/// For anything that is put or kept away from the bench.
pub(super) fn store(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    clause.parts.clear();
    match grammar::gives_amount(&clause.tokens) {
        true => by_hand(draft, clause),
        false => handover::store(draft, clause),
    }
}

/// `what` is a verb.
pub(super) fn chore(draft: &mut Draft, clause: &Clause, what: &'static str) -> Outcome {
    if grammar::gives_amount(&clause.tokens) {
        return Err(unmeasured(clause));
    }
    let named = grammar::leading_phrases(around_verb(clause).1);
    let ids = if named.is_empty() { Vec::new() } else { draft.portables(&named, None, false)? };
    hand_over(draft, clause, ids, what)
}

/// With no `ids`, it is about the vessel in use.
fn hand_over(draft: &mut Draft, clause: &Clause, ids: Vec<Id>, what: &'static str) -> Outcome {
    let ids = if ids.is_empty() { draft.things_in_use() } else { ids };
    match ids.is_empty() {
        true => clerical::leave_to_person(draft, clause),
        false => draft.leave_to_person(&ids, what, clause.by_person),
    }
}

/// Later steps may call the vessels by their labels.
fn label(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    let after = around_verb(clause).1;
    let action = after.iter().position(|own| super::is_action(&own.word));
    // A dose whose unit is misspelt is no less a dose.
    let has_measure = |words: &[Token]| {
        let from_number = words.iter().skip_while(|own| own.number.is_none());
        from_number.skip_while(|own| own.word != "of").nth(1).is_some_and(Token::is_word)
    };
    if action.is_some_and(|at| grammar::gives_amount(&after[at..]) || has_measure(&after[at..])) {
        return Err(unmeasured(clause));
    }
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
