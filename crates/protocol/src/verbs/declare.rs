//! Saying what is on the bench.

use super::{Frame, Verb};
use crate::diagnostic::{Code, Outcome};
use crate::grammar::lexicon::Class;
use crate::grammar::{Clause, Part, Phrase, Thing};
use crate::ground::{Draft, Manner};

pub(super) const VERBS: &[Verb] = &[Verb {
    words: "start with|begin with|there is|there are|there's|you have|we have|you are given|given|\
            use|select|choose|locate|set out|set up|gather|prepare",
    frame: Frame::Plain,
    example: "Lift the flask. Start with a beaker containing 50 mL of water",
    meaning: declare,
}];

/// "A flask holds 80 mL of water."
pub(crate) const STATEMENT: &Verb = &Verb {
    words: "",
    frame: Frame::Plain,
    example: "A flask holds 80 mL of water",
    meaning: declare,
};

fn declare(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    let is_dosed = clause
        .has(|part| matches!(part, Part::Object(Phrase::Matter(own)) if own.exact().is_some()));
    if is_dosed && clause.word == "set up" {
        return super::transfer::transfer(draft, clause, Manner::default());
    }
    let objects = clause.objects();
    let last = objects.iter().rposition(|own| matches!(own, Phrase::Matter(_)));
    // As in "On the green mat there is a beaker".
    let place = clause
        .thing_after(&[crate::grammar::Preposition::On, crate::grammar::Preposition::In], |_| true)
        .map(Box::new);
    let placed = |(at, mut object): (usize, Phrase)| {
        match &mut object {
            Phrase::Thing(thing) => thing.at = thing.at.take().or(place.clone()),
            // Those before it go in the same vessel.
            Phrase::Matter(matter) => {
                matter.within = matter.within.take().or(place.clone().filter(|_| Some(at) == last))
            }
        }
        object
    };
    declare_all(draft, clause, objects.into_iter().enumerate().map(placed).collect())
}

pub(super) fn declare_all(draft: &mut Draft, clause: &Clause, objects: Vec<Phrase>) -> Outcome {
    if objects.is_empty() {
        return Err(clause.fault(clause.span, Code::UnreadWords, "this does not say what"));
    }
    let (mut ids, mut loose) = (Vec::new(), Vec::new());
    for object in objects {
        match object {
            // "The oven door is open" is about the oven.
            Phrase::Thing(Thing { at: Some(owner), closed, noun: Some(noun), .. })
                if noun.class == Class::Closure =>
            {
                ids.extend(draft.declare(&Thing { closed, ..*owner })?);
            }
            Phrase::Thing(thing) => ids.extend(draft.declare(&thing)?),
            Phrase::Matter(matter) if clause.word == "prepare" => {
                let hint =
                    "write the steps that make it, like `Dissolve 5 g of salt in 100 mL of water`";
                return Err(matter.span.fault(
                    Code::MissingAmount,
                    "this does not say how it is to be made",
                    hint,
                ));
            }
            Phrase::Matter(mut matter) => match matter.within.take() {
                Some(mut vessel) => {
                    vessel.holding = loose.drain(..).chain([matter]).collect();
                    ids.extend(draft.declare(&vessel)?);
                }
                None => loose.push(matter),
            },
        }
    }
    ids.iter().for_each(|id| draft.attend_to(*id));
    draft.group(&ids);
    if loose.is_empty() {
        return Ok(());
    }
    draft.set_aside(loose.into_iter().map(Phrase::Matter).collect(), Manner::default())
}
