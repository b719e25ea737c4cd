//! Letting time pass.

use super::{Frame, Verb};
use crate::diagnostic::{Code, Outcome};
use crate::grammar::lexicon::has;
use crate::grammar::{Clause, Ending, Quantity, clauses};
use crate::ground::{Act, Draft};

const LONGEST_SECONDS: f64 = 24.0 * 3600.0;
/// What a thing is let do, when it is left alone.
const IDLING: &str = "stand|sit|rest|settle|steep|infuse|soak|react|equilibrate|be";

pub(super) const VERBS: &[Verb] = &[
    Verb {
        words: "wait|pause",
        frame: Frame::Plain,
        example: "Lift the beaker. Wait for 30 s",
        meaning: wait,
    },
    Verb {
        words: "let|leave|allow",
        frame: Frame::Free,
        example: "Add 50 g of water to a beaker. Let it stand for 2 min",
        meaning: leave,
    },
];

pub(crate) const WAIT: &Verb = &VERBS[0];

pub(super) fn seconds(draft: &mut Draft, time: &Quantity) -> Outcome<f64> {
    if !(time.value > 0.0 && time.value <= LONGEST_SECONDS) {
        return Err(time.span.fault(
            Code::BadAmount,
            "this time cannot be used",
            "give a time above 0 s and up to 24 h",
        ));
    }
    if let Some(assumption) = &time.assumption {
        draft.assume(assumption.clone());
    }
    Ok(time.value)
}

fn wait(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    let steady = clause.until(Ending::Steady).is_some();
    if let Some(time) = clause.duration() {
        let seconds = seconds(draft, &time)?;
        return draft.perform(Act::Wait(seconds));
    }
    if let Some(object) = draft.on_a_balance().filter(|_| steady) {
        let balance = draft.balance();
        return draft.weigh(object, balance);
    }
    clause.finish()?;
    Err(clause.span.fault(
        Code::MissingAmount,
        "this does not say for how long",
        "write it like `Wait for 30 s`",
    ))
}

/// "Leave it (to stand) on the mat for 2 min" is read as "Put it on the mat. Wait for 2 min".
fn leave(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    let own =
        clause.tokens.iter().position(|token| has("let|leave|allow", &token.word)).unwrap_or(0);
    let mut tokens = clause.tokens[own..].to_vec();
    if let Some(at) = tokens.iter().skip(1).position(|token| has(IDLING, &token.word))
        && tokens[at].word != "the"
    {
        let first = if tokens[at].word == "to" { at } else { at + 1 };
        tokens.drain(first..at + 2);
    }
    tokens.retain(|token| !has("alone|there", &token.word));
    let is_beyond =
        tokens.iter().any(|token| has("cool|warm|boil|dry|freeze|evaporate|chill", &token.word));
    if is_beyond {
        return Err(super::beyond_bench(clause.span, "heating, cooling or drying"));
    }
    tokens[0].word = "put".into();
    for plain in clauses(&tokens) {
        let mut plain = Clause { word: clause.word.clone(), ..plain? };
        let time = plain.duration();
        let is_placed = plain.has(|part| matches!(part, crate::grammar::Part::After(..)));
        if is_placed {
            super::apply(draft, plain)?;
        } else {
            let objects = plain.objects();
            plain.parts.extend(
                time.clone().map(|time| (crate::grammar::Part::Duration(time), clause.span)),
            );
            if !plain.has(|part| matches!(part, crate::grammar::Part::Until(Ending::Steady))) {
                draft.portables(&objects, None, false)?;
            }
            wait(draft, &mut plain)?;
            plain.finish()?;
            continue;
        }
        if let Some(time) = time {
            let seconds = seconds(draft, &time)?;
            draft.perform(Act::Wait(seconds))?;
        }
    }
    Ok(())
}
