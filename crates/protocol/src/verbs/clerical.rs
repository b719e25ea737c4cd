//! Steps of a person's that are only listed: the robot does not wait for them.

use super::chores::persons;
use super::{Frame, Verb};
use crate::diagnostic::{Code, Outcome};
use crate::grammar::{self, Clause};
use crate::ground::{Act, Draft};
use crate::handover::gist::verbs::{ALTER, NOTE};
use crate::text::quote;

pub(super) const VERBS: &[Verb] = &[
    persons(NOTE, "Add 5 g of water to a tube. Protect it from light"),
    persons(ALTER, "Add 50 g of brine to a beaker. Evaporate it"),
    Verb {
        words: "serve|enjoy|drink|sip|taste|garnish|observe|watch|look|notice|inspect|describe|\
            photograph|wear|put on gloves|put on goggles|put on safety goggles|\
            put on safety glasses|tidy up|calculate",
        frame: Frame::Free,
        example: "Add 50 g of gin to a glass. Serve at once",
        meaning: |draft, clause| only_note(draft, clause),
    },
];

/// Leaves it to a person, unless it would have them move something.
pub(super) fn only_note(draft: &mut Draft, clause: &Clause) -> Outcome {
    if grammar::has_dose(&clause.tokens) || clause.says("mat|rack|balance|scale") {
        let message =
            format!("“{}” is left to a person, who moves nothing on the bench", clause.word);
        let hint = "write it with `Add`, `Pour` or `Put`";
        return Err(clause.span.fault(Code::UnreadWords, message, hint));
    }
    leave_to_person(draft, clause)
}

pub(super) fn leave_to_person(draft: &mut Draft, clause: &Clause) -> Outcome {
    let verb = clause.word.split(' ').next().unwrap_or_default().to_owned();
    draft.perform(Act::Clerical { verb, text: quote(&clause.tokens) })
}
