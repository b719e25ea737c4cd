//! Doing earlier steps again, with another vessel, dose or substance.

use std::ops::Range;

use crate::diagnostic::{Code, Fault, Outcome, Span};
use crate::grammar::{
    Clause, Cursor, Determiner, Matter, Name, Part, Phrase, Setting, Thing, phrase,
};
use crate::ground::Draft;

pub(super) fn with_others(draft: &mut Draft, clause: &Clause, others: Vec<Phrase>) -> Outcome {
    let last = draft.sentences.iter().rfind(|own| !own.steps.is_empty());
    let mut clauses = last.map(|own| own.clauses.clone()).unwrap_or_default();
    for other in others {
        match other {
            Phrase::Thing(thing) => replace_thing(&mut clauses, thing)?,
            Phrase::Matter(matter) => replace_dose(&mut clauses, matter)?,
        }
    }
    replay(draft, clause, clauses)
}

/// "In a second beaker, using KCl instead of NaCl".
pub(super) struct Changes {
    vessel: Thing,
    /// What is used, and what it stands in for.
    substances: Vec<(Matter, Option<Name>)>,
}

pub(super) fn changes(mut cursor: Cursor) -> Option<Changes> {
    let setting = Setting { goal_pending: true, with_pending: true, ..Setting::default() };
    let (mut vessel, mut substances) = (None, Vec::new());
    while !cursor.is_done() {
        while cursor.eat(",|and|but|this time") {}
        cursor.need("in|into|with|using|use|for")?;
        match phrase(&mut cursor, setting)? {
            Phrase::Thing(own) if own.names_vessel() && !own.plural => vessel = Some(own),
            Phrase::Thing(_) => return None,
            Phrase::Matter(own) if cursor.eat("instead of|in place of|rather than") => {
                substances.push((own, Some(phrase(&mut cursor, setting)?.into_matter().name?)))
            }
            Phrase::Matter(own) => {
                cursor.eat("instead");
                own.exact()?;
                substances.push((own, None))
            }
        }
    }
    Some(Changes { vessel: vessel?, substances })
}

pub(super) fn with_changes(
    draft: &mut Draft,
    clause: &Clause,
    steps: Range<usize>,
    Changes { vessel, substances }: Changes,
) -> Outcome {
    let unclear = |span: Span| {
        let message = "cannot tell what this takes the place of";
        span.fault(Code::UnclearReference, message, "write the steps out again")
    };
    let sentences = draft.sentences.iter().filter(|own| steps.contains(&own.steps.start));
    let mut clauses: Vec<_> = sentences.flat_map(|own| own.clauses.clone()).collect();
    // Only the first mention of the vessel changes, as later ones are about the one in use.
    let mut vessels = phrases(&mut clauses).filter_map(|own| match own {
        Phrase::Thing(own) if own.names_vessel() => Some(own),
        _ => None,
    });
    let span = vessel.span;
    let first = vessels.next().ok_or_else(|| unclear(span))?;
    let noun = std::mem::replace(first, vessel).noun;
    for later in vessels {
        if later.noun != noun || later.determiner != Determiner::Definite {
            return Err(unclear(span));
        }
        *later = Thing::it(later.span);
    }
    for (new, old) in substances {
        let Some(old) = old else {
            replace_dose(&mut clauses, new)?;
            continue;
        };
        let is_old = |own: &Name| own.text.eq_ignore_ascii_case(&old.text);
        let mut is_found = false;
        for phrase in phrases(&mut clauses) {
            if let Phrase::Matter(own) = phrase
                && own.name.as_ref().is_some_and(is_old)
            {
                is_found = true;
                own.name.clone_from(&new.name);
                own.dose = own.dose.take().map(|dose| new.dose.clone().unwrap_or(dose));
            }
        }
        if !is_found {
            return Err(unclear(new.span));
        }
    }
    replay(draft, clause, clauses)
}

fn phrases(clauses: &mut [Clause]) -> impl Iterator<Item = &mut Phrase> {
    clauses.iter_mut().flat_map(|own| &mut own.parts).filter_map(|(part, _)| match part {
        Part::Object(own) | Part::After(_, own) => Some(own),
        _ => None,
    })
}

fn replay(draft: &mut Draft, clause: &Clause, clauses: Vec<Clause>) -> Outcome {
    let first = draft.steps.len();
    let outcome = clauses.into_iter().try_for_each(|own| super::apply(draft, own));
    draft.steps[first..].iter_mut().for_each(|step| step.span = clause.span);
    outcome.map_err(|fault| Fault { span: clause.span, ..fault })
}

fn replace_dose(clauses: &mut [Clause], other: Matter) -> Outcome {
    let mut doses: Vec<&mut Matter> = Vec::new();
    for (part, _) in clauses.iter_mut().flat_map(|own| &mut own.parts) {
        if let Part::Object(Phrase::Matter(own)) | Part::After(_, Phrase::Matter(own)) = part
            && own.exact().map(|dose| dose.dimension) == other.exact().map(|dose| dose.dimension)
        {
            doses.push(own);
        }
    }
    let name = |own: &Matter| own.name.as_ref().map(|name| name.text.to_lowercase());
    if doses.iter().any(|own| name(own) == name(&other)) {
        doses.retain(|own| name(own) == name(&other));
    }
    let [dose] = &mut doses[..] else {
        let message = "cannot tell what this takes the place of";
        return Err(other.span.fault(Code::UnclearReference, message, "write the step out again"));
    };
    (dose.dose, dose.name) = (other.dose, other.name.or(dose.name.take()));
    Ok(())
}

fn replace_thing(clauses: &mut [Clause], other: Thing) -> Outcome {
    let mut places: Vec<_> = phrases(clauses).collect();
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
    Ok(())
}
