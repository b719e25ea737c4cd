//! Doing the last sentence again, with another vessel or another dose.

use crate::diagnostic::{Code, Fault, Outcome};
use crate::grammar::{Clause, Matter, Part, Phrase, Thing};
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
    Ok(())
}
