//! Doing earlier steps again.

use std::ops::Range;

use super::{Frame, Verb, again, series};
use crate::diagnostic::{Code, Fault, Outcome};
use crate::grammar::lexicon::has;
use crate::grammar::{Clause, Cursor, Matter, Part, Phrase, Thing, count, materials, times};
use crate::ground::Draft;

pub(super) const VERBS: &[Verb] = &[Verb {
    words: "repeat|do|redo|continue|carry on",
    frame: Frame::Free,
    example: "Add 10 g of water to a beaker. Repeat this two more times",
    meaning: repeat,
}];

const LAST: &str = "this|that|it|so|this step|that step|the step|the last step|the previous step|the addition|the same|\
    last step|previous step|the above step|this addition|the rinse|the wash|the transfer";
const ALL: &str = "all steps|all the steps|the whole procedure|the procedure|the above|the above steps|everything";

fn repeat(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    let hint = "write it like `Repeat steps 2-3 two more times` or `Repeat the last step once`";
    let mut cursor = Cursor::new(super::operands::around_verb(clause).1);
    if let Some(reach) =
        series::reach(cursor).filter(|own| !matches!(own, series::Reach::Only(one) if !one.plural))
    {
        return series::carry_on(draft, clause, None, reach);
    }
    if let Some(other) = cursor.attempt(substitute) {
        return with_another(draft, clause, other);
    }
    let steps = scope(draft, &mut cursor);
    if let (Some(steps), Some(reach)) = (&steps, series::reach(cursor)) {
        return series::carry_on(draft, clause, Some(steps.clone()), reach);
    }
    cursor.eat(",");
    cursor.eat("for|at least");
    let says_total = cursor.eat("a total of");
    let start = cursor;
    let count = times(&mut cursor)
        .or_else(|| cursor.eat("once|once more|again|once again|a second time").then_some(1))
        .or_else(|| cursor.attempt(|c| c.need("x|×").and_then(|()| count(c))))
        .or_else(|| cursor.attempt(|c| c.advance()?.word.strip_prefix('x')?.parse().ok()));
    let is_more = cursor
        .since(start)
        .iter()
        .any(|token| ["more", "another", "additional", "further"].contains(&token.word.as_str()));
    let in_all = says_total | cursor.eat("in all|in total|altogether|total");
    // "Twice more, for a total of three".
    if count.is_some()
        && cursor.rest().iter().take(4).any(|own| has("total|all", &own.word))
        && cursor.sees(",|(|for")
    {
        while cursor.advance().is_some() {}
    }
    let Some(steps) = steps.filter(|steps| !steps.is_empty() && cursor.is_done()) else {
        return Err(clause.span.fault(
            Code::UnclearReference,
            "cannot tell what is to be repeated",
            hint,
        ));
    };
    if clause.says("step|steps") && draft.sentences.iter().all(|own| own.number.is_none()) {
        draft.assume(
            "The steps have no numbers, so each line that does something counts as one.".into(),
        );
    }
    let is_total = in_all || (clause.word == "do" && !is_more && count > Some(1));
    let count = count.unwrap_or(1) - usize::from(is_total);
    if count > 1 && !is_more && !is_total {
        draft.assume(format!("It is done {count} more times, so {} times in all.", count + 1));
    }
    again(draft, steps, count)
}

/// The tube in "do the same with the second tube".
fn substitute(cursor: &mut Cursor) -> Option<Thing> {
    cursor.eat(LAST);
    cursor.eat("likewise|the same thing|the process|this process|the procedure|thing");
    cursor.need("with|for")?;
    match &materials(cursor.rest())?[..] {
        [Phrase::Thing(thing)] if !thing.plural => Some(thing.clone()),
        _ => None,
    }
}

/// Reads the last sentence again, with `other` in place of the one thing of its sort there.
fn with_another(draft: &mut Draft, clause: &Clause, other: Thing) -> Outcome {
    let last = draft.sentences.iter().rfind(|own| !own.steps.is_empty());
    let mut clauses = last.map(|own| own.clauses.clone()).unwrap_or_default();
    let mut places: Vec<&mut Phrase> = Vec::new();
    for (part, _) in clauses.iter_mut().flat_map(|own| &mut own.parts) {
        if let Part::Object(phrase) | Part::After(_, phrase) = part {
            places.push(phrase);
        }
    }
    let is_of_its_sort =
        |thing: &Thing| thing.noun.is_some() && (other.noun.is_none() || thing.noun == other.noun);
    let thing_of = |phrase: &Phrase| match phrase {
        Phrase::Thing(thing) => Some(thing.clone()),
        Phrase::Matter(matter) => matter.within.as_deref().cloned(),
    };
    if places.iter().filter_map(|phrase| thing_of(phrase)).any(|own| is_of_its_sort(&own)) {
        places.retain(|phrase| thing_of(phrase).as_ref().is_some_and(is_of_its_sort));
    } else {
        // "Do the same for the cylinder", where there was none: it is the last vessel that differs.
        places.retain(|phrase| {
            other.names_vessel() && matches!(phrase, Phrase::Thing(own) if own.names_vessel())
        });
        places.drain(..places.len().saturating_sub(1));
    }
    if places.len() > 1 {
        let size = other.description.size;
        places.retain(|phrase| thing_of(phrase).is_some_and(|own| own.description.size == size));
    }
    let [place] = &mut places[..] else {
        let message = "cannot tell what this takes the place of";
        return Err(other.span.fault(Code::UnclearReference, message, "write the step out again"));
    };
    **place = match &**place {
        Phrase::Matter(matter) => {
            Phrase::Matter(Matter { dose: matter.dose.clone(), ..Matter::inside(other) })
        }
        Phrase::Thing(_) => Phrase::Thing(other),
    };
    let first = draft.steps.len();
    let outcome = clauses.into_iter().try_for_each(|own| super::apply(draft, own));
    draft.steps[first..].iter_mut().for_each(|step| step.span = clause.span);
    outcome.map_err(|fault| Fault { span: clause.span, ..fault })
}

/// The steps that are to be done again.
fn scope(draft: &Draft, cursor: &mut Cursor) -> Option<Range<usize>> {
    let done: Vec<_> = draft.sentences.iter().filter(|own| !own.steps.is_empty()).collect();
    let (first, last) = (done.first()?, done.last()?);
    if cursor.eat(ALL) {
        return Some(first.steps.start..last.steps.end);
    }
    let lines = || {
        let mut lines: Vec<_> =
            done.iter().map(|own| own.number.unwrap_or(own.line + 1000)).collect();
        lines.dedup();
        lines
    };
    let from_key =
        |key: usize| done.iter().find(|own| own.number.unwrap_or(own.line + 1000) == key);
    if let Some(count) = cursor.attempt(|c| {
        c.need("the last|the previous|the above|the preceding|these|last|previous")
            .and_then(|()| count(c))
            .filter(|_| c.eat("steps"))
    }) {
        let lines = lines();
        return Some(
            from_key(*lines.get(lines.len().checked_sub(count)?)?)?.steps.start..last.steps.end,
        );
    }
    let is_open = cursor.eat("from");
    if cursor.eat("step|steps|the steps")
        && cursor.token().is_some_and(|own| own.number.is_some() || own.word == "#")
    {
        let number = |cursor: &mut Cursor| {
            cursor.eat("step|#");
            cursor.advance()?.number.map(|own| own as usize)
        };
        let low = number(cursor)?;
        let mut high = low;
        while let Some(next) = cursor.attempt(|cursor| {
            let is_listed = cursor.eat(",|and|&|, and");
            (is_listed || cursor.eat("-|to|through|thru")).then_some(())?;
            number(cursor)
                .filter(|next| (!is_listed || *next == high + 1) && !cursor.sees("times|more|x"))
        }) {
            high = next;
        }
        cursor.eat("above");
        if done.iter().all(|own| own.number.is_none()) {
            let lines = lines();
            let end = done
                .iter()
                .rfind(|own| own.line + 1000 == *lines.get(high.wrapping_sub(1)).unwrap_or(&0))?;
            return Some(from_key(*lines.get(low.checked_sub(1)?)?)?.steps.start..end.steps.end);
        }
        // Numbers may start again in each part, so the latest are meant.
        let end = done
            .iter()
            .rposition(|own| own.number.is_some_and(|own| (low..=high).contains(&own)))?;
        let within =
            done[..=end].iter().rev().take_while(|own| own.number.is_none_or(|own| own >= low));
        let start = within.filter(|own| own.number.is_some()).last()?.steps.start;
        let is_whole = done[end].number == Some(high)
            || done[end..].iter().any(|own| own.number > Some(high))
            || draft.sentences.last().is_some_and(|own| own.number > Some(high));
        return is_whole.then(|| {
            start..if is_open && high == low { last.steps.end } else { done[end].steps.end }
        });
    }
    if done.len() == 1 {
        cursor.eat("these steps|the steps|those steps|the process|this process|the transfer");
    }
    let in_this_sentence = draft.sentences.last().is_some_and(|own| !own.steps.is_empty());
    (cursor.eat(LAST) || in_this_sentence || done.len() == 1).then(|| last.steps.clone())
}
