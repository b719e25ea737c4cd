//! Letting time pass.

use super::{Frame, Verb};
use crate::diagnostic::{Code, Outcome};
use crate::grammar::lexicon::has;
use crate::grammar::{Clause, Ending, Part, Quantity, clauses};
use crate::ground::{Act, Draft, Spot};

const LONGEST_SECONDS: f64 = 24.0 * 3600.0;
/// What a thing is let do, when it is left alone.
const IDLING: &str = "stand|sit|rest|settle|steep|infuse|soak|react|equilibrate|be";

const TEMPERING: &str = "cool|warm|boil|simmer|heat|dry|freeze|evaporate|chill|incubate|come|reach|\
    stir|mix|shake|dissolve|stirring|mixing|shaking|rock";

pub(super) const VERBS: &[Verb] = &[
    Verb {
        words: "wait|pause|steep|infuse",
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

/// Waits for as long as the clause says, if it does.
pub(super) fn as_said(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    let Some(time) = clause.duration() else { return Ok(()) };
    let seconds = seconds(draft, &time)?;
    draft.perform(Act::Wait(seconds))
}

fn wait(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    if clause.has(|part| matches!(part, Part::Heat(..))) {
        return super::heat::await_heat(draft, clause);
    }
    let is_timed = clause.has(|part| matches!(part, Part::Duration(_)));
    if !is_timed
        && clause.has(|part| matches!(part, Part::Until(Ending::Dissolved)))
        && draft.vessels_in_use().iter().any(|id| draft.has_solids(*id))
    {
        draft.assume("It is mixed to bring that about.".into());
        return super::mix::mix(draft, clause, None, true);
    }
    let steady = clause.until(Ending::Steady).is_some();
    if clause.has(|part| matches!(part, Part::Duration(_))) {
        return as_said(draft, clause);
    }
    // What settles in the vessel is no reading.
    if steady && clause.says("foam|froth|bubbles|precipitate|sediment|solid|solids|particles") {
        return super::clerical::only_note(draft, clause);
    }
    match draft.last_act() {
        Some(Act::Probe { .. }) if steady => return Ok(()),
        Some(&Act::Move(probe, Spot::At(vessel))) if steady && draft.entities[probe].is_probe() => {
            return draft.probe(vessel, probe, false);
        }
        Some(act)
            if (act.is_persons() || matches!(act, Act::Spin { .. }))
                && clause.until(Ending::Done).is_some() =>
        {
            return Ok(());
        }
        _ => {}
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
    // "Let it cool to 40 °C" is read as "Cool it to 40 °C".
    if let Some(at) = tokens.windows(2).position(|pair| {
        has(TEMPERING, &pair[1].word) && !has("the|a|magnetic|master", &pair[0].word)
    }) {
        let mut verb = tokens.remove(at + 1);
        if let Some(bare) = super::bare_form(&verb.word).filter(|_| verb.word.ends_with("ing")) {
            (verb.word, verb.text) = (bare.clone(), bare);
        }
        if has("come|reach|return", &verb.word) {
            (verb.word, verb.text) = ("keep".into(), "keep".into());
            if tokens.get(at + 1).is_some_and(|next| next.word != "to") {
                tokens.insert(at + 1, crate::text::Token { word: "to".into(), ..verb.clone() });
            }
        }
        if tokens[at].word == "to" {
            tokens.remove(at);
        }
        tokens[0] = verb;
        return clauses(&tokens)
            .into_iter()
            .try_for_each(|plain| super::apply(draft, plain.map_err(|own| own.fault)?));
    }
    tokens[0].word = "put".into();
    for plain in clauses(&tokens) {
        let mut plain = Clause { word: clause.word.clone(), ..plain.map_err(|own| own.fault)? };
        if plain.has(|part| matches!(part, Part::After(..) | Part::Heat(..))) {
            super::apply(draft, plain)?;
            continue;
        }
        let objects = plain.objects();
        if !plain.has(|part| matches!(part, Part::Until(Ending::Steady))) {
            draft.portables(&objects, None, false)?;
        }
        wait(draft, &mut plain)?;
        plain.finish()?;
    }
    Ok(())
}
