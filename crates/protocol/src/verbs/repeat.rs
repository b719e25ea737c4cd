//! Doing earlier steps again.

use std::ops::Range;

use super::{Frame, Verb, again, series, substitution};
use crate::Amount;
use crate::diagnostic::{Code, Outcome};
use crate::grammar::lexicon::{self, has};
use crate::grammar::{Clause, Cursor, Phrase, Setting, count, phrase, times};
use crate::ground::{Act, Draft, Measure, Source};
use crate::text::{Token, quote, span_of, spoken};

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
    if let Some((ml, legs)) = last_carried(draft).zip(legs(cursor)) {
        let mixing =
            if matches!(draft.last_act(), Some(Act::Agitate { .. })) { ", and mix" } else { "" };
        for leg in legs {
            let step = format!("Transfer {ml} mL {}{mixing}", quote(leg));
            crate::read::plain_sentence(draft, &spoken(&step, span_of(leg)));
        }
        return Ok(());
    }
    if let Some(reach) =
        series::reach(cursor).filter(|own| !matches!(own, series::Reach::Only(one) if !one.plural))
    {
        return series::carry_on(draft, clause, None, reach);
    }
    if let Some(others) = cursor.attempt(substitutes) {
        return substitution::with_others(draft, clause, others);
    }
    let steps = scope(draft, &mut cursor);
    if let (Some(steps), Some(reach)) = (&steps, series::reach(cursor)) {
        return series::carry_on(draft, clause, Some(steps.clone()), reach);
    }
    if let Some((steps, changes)) = steps.clone().zip(substitution::changes(cursor)) {
        return substitution::with_changes(draft, clause, steps, changes);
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

/// The millilitres that the latest transfer took from one vessel to another.
fn last_carried(draft: &Draft) -> Option<f64> {
    let last = draft.steps.iter().rev().find_map(|step| match &step.act {
        Act::Transfer(own) => Some(own),
        _ => None,
    })?;
    match (last.from, last.measure) {
        (Source::Vessel(_), Measure::Amount(Amount::Ml(ml))) => Some(ml),
        _ => None,
    }
}

/// Each part of "from tube 2 to tube 3, and then from tube 3 to tube 4".
fn legs(mut cursor: Cursor<'_>) -> Option<Vec<&[Token]>> {
    let tagged = |c: &mut Cursor| {
        lexicon::noun(c).filter(|own| own.0.is_vessel())?;
        c.advance().filter(|own| own.number.is_some() || own.text.len() == 1).map(drop)
    };
    let mut found = Vec::new();
    while !cursor.is_done() {
        let start = cursor;
        cursor.need("from").and_then(|()| tagged(&mut cursor))?;
        cursor.need("to|into").and_then(|()| tagged(&mut cursor))?;
        found.push(cursor.since(start));
        while cursor.eat(",|and|then") {}
    }
    (found.len() > 1).then_some(found)
}

/// The tube and the dose in "do the same for the second tube with 5 g".
fn substitutes(cursor: &mut Cursor) -> Option<Vec<Phrase>> {
    cursor.eat(LAST);
    cursor.eat("likewise|the same thing|the process|this process|the procedure|thing");
    let mut found = Vec::new();
    while !cursor.is_done() {
        cursor.need(if found.is_empty() {
            "with|for|using"
        } else {
            "with|for|using|in|into|to"
        })?;
        let setting = Setting { goal_pending: true, with_pending: true, ..Setting::default() };
        found.push(phrase(cursor, setting)?);
        cursor.eat("instead");
    }
    let is_single = |own: &Phrase| match own {
        Phrase::Thing(thing) => !thing.plural,
        Phrase::Matter(matter) => matter.exact().is_some() && matter.within.is_none(),
    };
    (!found.is_empty() && found.iter().all(is_single)).then_some(found)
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
