//! Puts a person's work in the draft.

use super::gist::{Family, Gist, Kind};
use super::rules::{self, CONTENTS};
use super::{Pour, Taking};
use crate::diagnostic::{Code, Outcome};
use crate::grammar::lexicon::{Class, has};
use crate::grammar::{self, Cursor, Phrase};
use crate::ground::{Act, Draft, Id, Manner, Transfer};
use crate::text::{Token, quote, spoken};
use crate::verbs;

/// After these, the person's vessel is hot, and the simulated one is not.
const HEATING: &str = "autoclave|microwave|sterilise";
/// In life these change a little what is in the vessel.
const TREATING: &str = "autoclave|microwave|sterilise|filter|sonicate|degas";

/// Lists it, and nobody waits for it.
pub(super) fn note(draft: &mut Draft, gist: &Gist) -> Outcome {
    if gist.says("from the autoclave|from autoclave|out of the autoclave") {
        draft.handed.heated_at = Some(draft.steps.len());
    }
    let verb = gist.verb.map_or("note", |own| own.word).into();
    let words = gist
        .tokens
        .split_first()
        .filter(|own| own.0.word == "someone")
        .map_or(&gist.tokens[..], |own| own.1);
    draft.perform(Act::Clerical { verb, text: quote(words) })
}

/// The second half of "autoclave or filter".
pub(super) fn alternative(draft: &mut Draft, gist: &Gist) -> Outcome {
    let verb = gist.verb.map_or("note", |own| own.word).into();
    draft.perform(Act::Clerical { verb, text: format!("Or else {}", quote(&gist.tokens)) })
}

pub(super) fn store(draft: &mut Draft, gist: &Gist, is_asked: bool) -> Outcome {
    draft.handed.has_stored = true;
    let celsius = rules::temperature(gist);
    let what = match celsius {
        None if gist.says("not in|never in|room temperature|rt") => return note(draft, gist),
        Some(..0.0) => "freeze",
        Some(..=10.0) => "refrigerate",
        None if gist.says("freezer|frozen|liquid nitrogen|dry ice") => "freeze",
        None if gist.says("fridge|refrigerator|refrigerated|cold|coldroom") => "refrigerate",
        _ if gist.says("autoclave") => "autoclave",
        _ if gist.says("dishwasher") => "wash",
        _ if gist.says("cupboard|desiccator|storage") => "store",
        _ => return note(draft, gist),
    };
    chore(draft, gist, what, is_asked)
}

/// `what` is a verb. `is_asked` says that the text names a person for it.
pub(super) fn chore(draft: &mut Draft, gist: &Gist, what: &'static str, is_asked: bool) -> Outcome {
    let ids = targets(draft, gist, what)?;
    if ids.is_empty() {
        note(draft, gist)?;
        let is_elsewhere = !gist.object.is_empty();
        draft.handed.stray_at = is_elsewhere.then_some(draft.steps.len());
        return Ok(());
    }
    draft.leave_to_person(&ids, what, is_asked)?;
    if has(HEATING, what) {
        draft.handed.heated_at = Some(draft.steps.len());
    }
    let filled: Vec<Id> = ids.into_iter().filter(|id| !draft.entities[*id].is_empty()).collect();
    for &id in filled.iter().filter(|_| has(TREATING, what)) {
        let name = draft.name(id);
        draft.assume(format!(
            "The {name} comes back from the person with its contents as they were."
        ));
    }
    match filled[..] {
        [id] if what == "filter" => collect(draft, gist, id),
        _ => Ok(()),
    }
}

/// "Autoclave 500 mL of water", on an empty bench, has the robot measure it out first.
pub(super) fn measure_out(draft: &mut Draft, gist: &Gist) -> Option<Outcome> {
    let Some(Family::Chore(what)) = gist.family() else { return None };
    let is_first = draft.entities.iter().all(|own| own.is_empty());
    let is_plain =
        matches!(&gist.doses[..], [own] if own.kind == Kind::Plain && own.substance.is_some());
    (is_first && is_plain && has(TREATING, what) && !rules::hides_a_dose(gist)).then_some(())?;
    let dose = grammar::leading_phrases(gist.after_verb());
    matches!(&dose[..], [Phrase::Matter(own)] if own.exact().is_some()).then_some(())?;
    let goal = gist.goal.as_ref().filter(|own| own.0 == "in").map_or(&[][..], |own| &own.1);
    let mut goals = grammar::leading_phrases(goal);
    goals.retain(|own| matches!(own, Phrase::Thing(thing) if thing.names_vessel()));
    let filled = draft.transfer(dose, &goals, Manner::default());
    Some(filled.and_then(|ids| draft.leave_to_person(&ids, what, false)))
}

/// The robot mixes the doses, and the person does the rest.
pub(super) fn finish_by_hand(draft: &mut Draft, gist: &Gist) -> Option<Outcome> {
    let (what, doses) = rules::finishing_chore(gist)?;
    let span = draft.span;
    Some(as_robot(draft, "mix", doses).and_then(|()| {
        draft.span = span;
        draft.leave_to_person(&draft.things_in_use(), what, false)?;
        draft.handed.heated_at = has(HEATING, what).then_some(draft.steps.len());
        Ok(())
    }))
}

fn as_robot(draft: &mut Draft, opening: &str, rest: &[Token]) -> Outcome {
    let clauses = grammar::clauses(&[&spoken(opening, draft.span), rest].concat());
    clauses.into_iter().try_for_each(|own| verbs::apply(draft, own.map_err(|own| own.fault)?))
}

/// What it is done to. None are on the bench if it is, say, a stock from the freezer.
fn targets(draft: &mut Draft, gist: &Gist, what: &str) -> Outcome<Vec<Id>> {
    let mut named = grammar::leading_phrases(gist.after_verb());
    // "The medium" is no vessel of middle size.
    named.retain(|own| !matches!(own, Phrase::Thing(thing) if thing.noun.is_none() && thing.description.size.is_some()));
    let is_thing = matches!(named.first(), Some(Phrase::Thing(_)));
    let is_cover = has("cover|uncover|loosen the cap of", what);
    named.retain(|own| match own {
        Phrase::Thing(thing) => matches!(
            thing.class(),
            None | Some(Class::Vessel(_) | Class::Piece(_) | Class::Rod | Class::Spatula)
        ),
        Phrase::Matter(_) => false,
    });
    if !named.is_empty() {
        match draft.portables(&named, None, false) {
            // "Label the tubes" may come before the text has said how many there are.
            Err(fault) if fault.code == Code::UnclearReference => return Ok(Vec::new()),
            found => return found,
        }
    }
    let held = gist.object_name().and_then(|name| draft.vessel_holding_named(&name));
    let is_contents = gist.object.last().is_none_or(|own| has(CONTENTS, &own.word));
    let is_supply =
        (is_thing && !is_cover) || (what == "thaw" && (!is_contents || gist.object.len() > 1));
    Ok(match held {
        Some(id) => vec![id],
        None if is_supply => Vec::new(),
        None => draft.things_in_use(),
    })
}

/// What is filtered "into a bottle" is in the bottle from then on.
fn collect(draft: &mut Draft, gist: &Gist, from: Id) -> Outcome {
    let words = gist.goal_phrase();
    let is_goal = gist.goal.as_ref().is_some_and(|own| has("into|to|in", &own.0));
    let phrases = grammar::leading_phrases(words);
    let vessel = match &phrases[..] {
        [Phrase::Thing(vessel)] if is_goal && vessel.names_vessel() => vessel,
        _ if gist.goal.as_ref().is_some_and(|own| own.0 == "into") => {
            let (words, name) = (quote(words), draft.name(from));
            draft.assume(format!(
                "“{words}” is no vessel of this bench, so the filtrate stays in the {name}."
            ));
            return Ok(());
        }
        _ => return Ok(()),
    };
    if vessel.plural {
        return take(draft, gist, false);
    }
    let mut rest = Cursor::new(words);
    let is_known = rest.sees("the|this|that");
    rest.eat("a|an|another|a new|a fresh");
    let opening = if is_known { "pour it into" } else { "pour it into a new" };
    let (first, known) = (draft.steps.len(), draft.entities.len());
    draft.take_in_hand(from);
    as_robot(draft, opening, rest.rest())?;
    let poured = draft.steps.iter().enumerate().skip(first).find_map(|(at, step)| match step.act {
        Act::Transfer(Transfer { to, .. }) => Some((at, to)),
        _ => None,
    });
    if let Some((at, to)) = poured {
        draft.handed.pours.push(Pour { at, from, to, is_new: to >= known, words: quote(words) });
    }
    Ok(())
}

/// For work after which there is no telling what the vessels hold.
pub(super) fn take(draft: &mut Draft, gist: &Gist, is_listed: bool) -> Outcome {
    let mut vessels = draft.vessels_in_use();
    vessels.extend(gist.object_name().and_then(|name| draft.vessel_holding_named(&name)));
    vessels.extend(draft.vessels_spoken_of(&gist.tokens));
    if is_listed {
        note(draft, gist)?;
    }
    let taking = Taking {
        span: draft.span,
        words: quote(&gist.tokens),
        at: draft.steps.len(),
        vessels,
        later_from: gist.goal.as_ref().map(|_| draft.entities.len()),
    };
    draft.handed.takings.push(taking);
    Ok(())
}
