//! Carrying steps on through the other vessels of a set: "continue to the last tube".

use std::ops::Range;

use crate::Amount;
use crate::diagnostic::{Code, Outcome};
use crate::grammar::lexicon::has;
use crate::grammar::{Clause, Cursor, Determiner, Setting, Thing, thing};
use crate::ground::{Act, Draft, Id, Measure, Source, Transfer, Want};

/// The vessels that the steps are carried on to.
pub(super) enum Reach {
    /// All that come after the one in use.
    Rest,
    /// Those up to this one.
    Through(Thing),
    Only(Thing),
}

/// The words after what is to be repeated.
pub(super) fn reach(mut cursor: Cursor) -> Option<Reach> {
    const IDLE: &str = "this|the|that|same|process|procedure|pattern|dilution|dilutions|serial|\
        series|transfer|transfers|in|way|manner|fashion|like|so|on|likewise|serially|diluting|,";
    const ALONG: &str = "down the row|down the line|along the row|across the row|down the series|\
        across the plate|to the end|for the rest|with the rest|for the others|with the others";
    let is_bare = |cursor: &Cursor| cursor.is_done() || cursor.sees(",|(");
    while !cursor.sees(ALONG) && cursor.eat(IDLE) {}
    let is_along = cursor.eat(ALONG);
    // "From tube 2 into tube 3".
    let is_onward = cursor
        .attempt(|c| {
            c.need("from")?;
            thing::thing(c, Setting::default()).filter(|own| own.description.tag.is_some())
        })
        .is_some();
    if is_onward {
        cursor.need("to|into")?;
        let thing = thing::thing(&mut cursor, Setting::default()).filter(|own| !own.plural)?;
        return cursor.is_done().then_some(Reach::Through(thing));
    }
    let is_through = cursor.eat("to|up to|through|through to|until|till|down to|as far as");
    cursor.eat("you reach|you get to|reaching");
    if is_along && (is_bare(&cursor) || cursor.sees("of")) {
        return Some(Reach::Rest);
    }
    (is_through || cursor.eat("for|with|on|in")).then_some(())?;
    let is_rest = cursor.eat("the rest of|all the remaining|all remaining|each remaining|remaining|all other|all the other|each of the other|each of the remaining|each subsequent|subsequent|the subsequent|each successive");
    let thing = thing::thing(&mut cursor, Setting::default())
        .filter(|own| own.names_vessel() || own.description.tag.is_some())?;
    cursor.eat("is reached|in turn|in the series");
    is_bare(&cursor).then_some(())?;
    let is_all = thing.plural && thing.variants.is_empty();
    Some(match () {
        () if is_rest || is_all || thing.determiner == Determiner::Last => Reach::Rest,
        () if is_through && !thing.plural => Reach::Through(thing),
        () => Reach::Only(thing),
    })
}

/// `steps` are those that the clause names, if it names any.
pub(super) fn carry_on(
    draft: &mut Draft,
    clause: &Clause,
    steps: Option<Range<usize>>,
    reach: Reach,
) -> Outcome {
    let unclear = |message: &str| {
        let hint =
            "say how many vessels there are, and write out the first step between two of them";
        clause.span.fault(Code::UnclearReference, message, hint)
    };
    let within = steps.clone().unwrap_or(0..draft.steps.len());
    let found = within.rev().find_map(|at| match &draft.steps[at].act {
        Act::Transfer(own) => Some((at, own.from, own.to)),
        _ => None,
    });
    let (at, from, to) = found.ok_or_else(|| unclear("cannot tell what is to be carried on"))?;
    let is_emptied = matches!(&draft.steps[at].act, Act::Transfer(own) if matches!(own.measure, Measure::Amount(Amount::All)));
    let is_passed_on = |id: Id| draft.entities[id].implied || draft.like(to).contains(&id);
    let is_fed_by_the_set = draft.steps[..at]
        .last()
        .is_some_and(|step| matches!(&step.act, Act::Transfer(own) if own.from.vessel().is_some()));
    if is_emptied
        && from.vessel().is_some_and(|id| {
            is_passed_on(id) && (is_fed_by_the_set || !draft.entities[id].implied)
        })
    {
        return Err(unclear("cannot tell how much goes on to each next vessel"));
    }
    let named = match &reach {
        Reach::Rest => Vec::new(),
        Reach::Through(thing) | Reach::Only(thing) => draft.vessels(thing, Want::default())?,
    };
    let mut set = draft.like(to);
    set.drain(..set.iter().position(|id| *id == to).unwrap_or(0));
    let others: Vec<Id> = match (&reach, named.last()) {
        (Reach::Through(_), Some(last)) => {
            let count = set.iter().position(|id| id == last).unwrap_or(0);
            set.into_iter().skip(1).take(count).collect()
        }
        (Reach::Only(_), _) => named.into_iter().filter(|id| *id != to).collect(),
        _ => set.split_off(1),
    };
    if others.is_empty() {
        return Err(unclear("there are no more such vessels"));
    }
    let before = from.vessel().filter(|id| {
        draft.entities[*id].noun == draft.entities[to].noun && draft.entities[*id].received
    });
    let is_serial = before.is_some()
        || clause
            .tokens
            .iter()
            .any(|own| has("serial|serially|series|dilution|diluting", &own.word));
    let sentence = draft.sentences.iter().rfind(|own| own.steps.contains(&at));
    let has_fresh_tip = sentence.is_some_and(|own| at > own.steps.start)
        && matches!(draft.steps[at - 1].act, Act::FreshTip);
    let first = if is_serial {
        at - usize::from(has_fresh_tip)
    } else {
        sentence.map_or(at, |own| own.steps.start)
    };
    let steps = steps.unwrap_or(first..draft.steps.len());
    let acts: Vec<_> = draft.steps[steps].iter().map(|step| step.act.clone()).collect();
    let mut previous = to;
    for &next in &others {
        for act in &acts {
            let mut act = act.with(|id| {
                if id == to {
                    next
                } else if Some(id) == before {
                    previous
                } else {
                    id
                }
            });
            if let (true, Act::Transfer(own @ Transfer { .. })) = (is_serial, &mut act)
                && own.to == next
                && (own.from == from || before.is_some() && own.from == Source::Vessel(previous))
            {
                (own.from, own.substance) = (Source::Vessel(previous), None);
            }
            draft.perform(act)?;
        }
        previous = next;
    }
    if is_serial {
        draft.assume("Each dose comes from the vessel before, as in a dilution series.".into());
    }
    draft.group(&[&[to], &others[..]].concat());
    Ok(())
}
