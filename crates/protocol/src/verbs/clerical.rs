//! Steps that change nothing on the bench, and are left to a person.

use super::{Frame, Verb};
use crate::diagnostic::{Code, Outcome};
use crate::grammar::lexicon::has;
use crate::grammar::{self, Clause, Phrase};
use crate::ground::{Act, Draft};
use crate::text::quote;

pub(super) const VERBS: &[Verb] = &[
    Verb {
        words: "label|mark",
        frame: Frame::Free,
        example: "Add 50 g of water to a beaker. Label it with the date",
        meaning: label,
    },
    Verb {
        words: "serve|enjoy|drink|sip|taste|garnish|store|observe|watch|look|notice|inspect|\
                describe|photograph|wear|put on gloves|put on goggles|put on safety goggles|\
                put on safety glasses|clean up|tidy up|compare|calculate",
        frame: Frame::Free,
        example: "Add 50 g of gin to a glass. Serve at once",
        meaning: |draft, clause| {
            let places = clause.says("mat|rack|balance|scale");
            if grammar::has_dose(&clause.tokens) || places {
                let message = format!(
                    "“{}” is left to a person, who moves nothing on the bench",
                    clause.word
                );
                return Err(clause.span.fault(
                    Code::UnreadWords,
                    message,
                    "write it with `Add`, `Pour` or `Put`",
                ));
            }
            leave_to_person(draft, clause)
        },
    },
];

pub(super) fn leave_to_person(draft: &mut Draft, clause: &Clause) -> Outcome {
    let verb = clause.word.split(' ').next().unwrap_or_default().to_owned();
    draft.perform(Act::Clerical { verb, text: quote(&clause.tokens) })
}

/// Later steps may call the vessels by their labels.
fn label(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    let mut words = clause.tokens[1..].to_vec();
    words.retain(|token| !has("as|with", &token.word));
    if let [it, _] = &mut words[..]
        && it.word == "it"
    {
        it.word = "vessel".into();
    }
    for phrase in grammar::materials(&words).unwrap_or_default() {
        if let Phrase::Thing(thing) = phrase
            && thing.noun.is_some()
        {
            draft.label(&thing)?;
        }
    }
    leave_to_person(draft, clause)
}
