//! Reads the passages in order, into a draft.

use labwright_world::Catalogue;

use crate::diagnostic::{Code, Fault};
use crate::grammar::{self, Unread};
use crate::ground::Draft;
use crate::text::{Passage, Purpose, Token, span_of};
use crate::{handover, verbs};

const LONGEST_SENTENCE: usize = 300;
/// No one reads further than this, and later ones mostly follow from earlier ones.
const MOST_FAULTS: usize = 200;

pub(crate) fn read(passages: &[Passage], catalogue: &Catalogue) -> Draft {
    let mut draft = Draft::new(catalogue);
    let gives_amount = |passage: &Passage| {
        passage.purpose != Purpose::Note && grammar::gives_amount(&passage.tokens)
    };
    draft.is_qualitative = !passages.iter().any(gives_amount);
    draft.recipe = crate::calculate::Recipe::survey(passages);
    for (at, passage) in passages.iter().enumerate() {
        draft.come_to(passages, at);
        let span = span_of(&passage.tokens);
        if draft.faults.len() >= MOST_FAULTS {
            draft.faults.push(span.fault(
                Code::TooLong,
                "reading stops here, after so many errors",
                "put right those above first",
            ));
            break;
        }
        match passage.purpose {
            Purpose::Title | Purpose::Heading | Purpose::Note => {}
            _ if passage.tokens.len() > LONGEST_SENTENCE => {
                let message = format!("this sentence has more than {LONGEST_SENTENCE} words");
                draft.faults.push(span.fault(Code::TooLong, message, "part it with full stops"));
            }
            Purpose::Material => draft.add_to_list(&passage.tokens, false),
            Purpose::Ingredient => draft.add_to_list(&passage.tokens, true),
            Purpose::Step => step(&mut draft, passage),
        }
    }
    draft.close();
    handover::close(&mut draft);
    draft
}

fn step(draft: &mut Draft, passage: &Passage) {
    draft.begin_sentence(span_of(&passage.tokens).line, passage.number);
    crate::calculate::sentence(draft, &passage.tokens);
}

/// Carries out each clause of a sentence that leaves nothing to be calculated.
pub(crate) fn plain_sentence(draft: &mut Draft, tokens: &[Token]) {
    for clause in grammar::clauses(tokens) {
        let done = clause.and_then(|clause| {
            let tokens = clause.tokens.clone();
            verbs::apply(draft, clause).map_err(|fault| Unread { tokens, fault })
        });
        if let Err(fault) = done.or_else(|unread| handover::instead(draft, unread))
            && !follows_on(&fault, &draft.faults)
        {
            draft.faults.push(fault);
        }
    }
}

/// Whether it may be no more than the result of a step that could not be read.
pub(crate) fn follows_on(fault: &Fault, earlier: &[Fault]) -> bool {
    let is_about_state = matches!(fault.code, Code::EmptyVessel | Code::CannotDissolve);
    is_about_state && earlier.iter().any(|own| own.span < fault.span)
}
