//! Stirring, shaking, swirling and dissolving.

use super::transfer::{cargo, goals, manner_of};
use super::{Frame, Verb};
use crate::Until;
use crate::diagnostic::{Code, Outcome};
use crate::grammar::Preposition::{In, Into, With};
use crate::grammar::lexicon::{Class, ROD};
use crate::grammar::{Clause, Determiner, Dose, Ending, Matter, Part, Phrase, Thing};
use crate::ground::{Act, Agitation, Draft, Id, Manner, Want};
use crate::wording::duration;

const USUAL_SECONDS: f64 = 10.0;
/// A turn of the rod, or a shake to and fro.
const SECONDS_A_TIME: f64 = 1.0;

pub(super) const VERBS: &[Verb] = &[
    Verb {
        words: "stir|whisk",
        frame: Frame::With,
        example: "Stir the beaker of water with the glass rod for 10 s",
        meaning: |draft, clause| mix(draft, clause, Some("stir"), false),
    },
    Verb {
        words: "shake|agitate|rock",
        frame: Frame::With,
        example: "Shake the tube of water for 5 s",
        meaning: |draft, clause| mix(draft, clause, Some("shake"), false),
    },
    Verb {
        words: "swirl|swish",
        frame: Frame::With,
        example: "Swirl the flask of water for 5 s",
        meaning: |draft, clause| mix(draft, clause, Some("swirl"), false),
    },
    Verb {
        words: "mix|homogenise|homogenize",
        frame: Frame::With,
        example: "Mix 20 g of syrup with 80 g of water in a beaker",
        meaning: |draft, clause| mix(draft, clause, None, false),
    },
    Verb {
        words: "dissolve",
        frame: Frame::With,
        example: "Dissolve 5 g of salt in 100 mL of water",
        meaning: |draft, clause| mix(draft, clause, None, true),
    },
    Verb {
        words: "combine|merge",
        frame: Frame::With,
        example: "Combine 20 g of syrup and 80 g of water in a beaker",
        meaning: |draft, clause| gather(draft, clause).map(drop),
    },
    Verb {
        words: "give",
        frame: Frame::Free,
        example: "Add 50 g of water to a beaker. Give it a good stir",
        meaning: give,
    },
];

/// "Once it has dissolved, …".
pub(crate) const CONDITION: &Verb = &Verb {
    words: "",
    frame: Frame::Plain,
    example: "Stir until dissolved",
    meaning: |draft, clause| match draft.last_act() {
        Some(
            Act::Agitate { .. } | Act::Wait(_) | Act::Weigh { .. } | Act::Move(..) | Act::Tare(_),
        ) => Ok(()),
        _ => Err(clause.span.fault(
            Code::UnreadWords,
            "no step before this brings that about",
            "first write `Stir until dissolved`",
        )),
    },
};

/// Brings together what the clause names, and returns the vessels that it ends up in.
fn gather(draft: &mut Draft, clause: &mut Clause) -> Outcome<Vec<Id>> {
    let adds_to_the_rest = clause.particle("in");
    let manner = manner_of(draft, clause, Manner::default())?;
    let mut what = cargo(clause);
    what.extend(clause.after(&[With]));
    let mut goals = goals(clause);
    // In "in 100 mL of water", the water is one more thing to go in the vessel.
    let is_solvent =
        |goal: &mut Phrase| matches!(goal, Phrase::Matter(own) if own.within.is_none());
    what.extend(goals.extract_if(.., is_solvent));
    if goals.is_empty() {
        goals = clause.after(&[In, Into]);
    }
    if what.is_empty() {
        return match &goals[..] {
            [] => Ok(draft.vessels_in_use()),
            _ => goals
                .into_iter()
                .map(|goal| draft.holders(&goal.into_matter(), &[]))
                .collect::<Outcome<Vec<_>>>()
                .map(|ids| ids.concat()),
        };
    }
    let is_whole = |phrase: &Phrase| !matches!(phrase, Phrase::Matter(own) if matches!(own.dose, Some(Dose::Exact(_) | Dose::Same(_))));
    // "Stir the solution in the beaker" moves nothing.
    if let [Phrase::Thing(place)] = &goals[..]
        && what.iter().all(is_whole)
        && let Some(ids) = draft.found_in(&what, place)?
    {
        return Ok(ids);
    }
    let only_things = what.iter().all(|phrase| {
        matches!(phrase, Phrase::Thing(_))
            || matches!(phrase, Phrase::Matter(Matter { within: Some(_), dose: None, .. }))
    });
    let apart = ["stir", "shake", "swirl"].iter().any(|word| clause.verb.is(word))
        && !adds_to_the_rest
        && !clause.says("together");
    if goals.is_empty()
        && (what.len() == 1
            && is_whole(&what[0])
            && !adds_to_the_rest
            && !draft.is_listed(&what[0])
            || (apart && only_things))
    {
        return vessels_of(draft, what, clause.verb.is("stir"));
    }
    if adds_to_the_rest {
        return draft.transfer(what, &goals, manner);
    }
    let apart = what.len() > 1 && !clause.gapped;
    draft.combine(what, &goals, Manner { apart, ..manner })
}

fn vessels_of(draft: &mut Draft, what: Vec<Phrase>, stirred: bool) -> Outcome<Vec<Id>> {
    let mut ids = Vec::new();
    for phrase in what {
        let is_it = matches!(
            &phrase,
            Phrase::Thing(Thing { determiner: Determiner::Pronoun, plural: false, .. })
        );
        let is_the_mixture = matches!(
            &phrase,
            Phrase::Matter(Matter { name: None, within: None, plural: false, .. })
        );
        // What is in hand cannot be stirred, and is not what "the mixture" has just been made in.
        let in_use = draft.vessels_in_use();
        if (is_the_mixture || (is_it && stirred)) && !in_use.is_empty() {
            ids.extend(in_use);
        } else {
            let found = draft.holders(&phrase.into_matter(), &ids)?;
            ids.extend(found);
        }
    }
    draft.group(&ids);
    Ok(ids)
}

fn mix(draft: &mut Draft, clause: &mut Clause, means: Option<&str>, dissolves: bool) -> Outcome {
    let is_tool =
        |thing: &Thing| thing.noun.is_none_or(|noun| !matches!(noun.class, Class::Vessel(_)));
    let tool = clause.thing_after(&[With], |thing| {
        is_tool(thing) && (thing.noun.is_some() || draft.holds_a_tool())
    });
    let said = clause.take_one(|part, _| {
        if let Part::Means(own) = part { Some(*own).filter(|own| *own != "pour") } else { None }
    });
    let (time, times) = (clause.duration(), clause.times());
    let dissolved =
        clause.until(Ending::Dissolved).map(|()| clause.says("or")).or(dissolves.then_some(false));
    clause.until(Ending::Mixed);
    clause.particle("back and forth|up|over");
    let tool = tool.map(|tool| stirrer(draft, &tool)).transpose()?;
    if clause.has(|part| matches!(part, Part::Until(..))) {
        clause.parts.retain(|(part, _)| matches!(part, Part::Until(..)));
        clause.finish()?;
    }
    let vessels = gather(draft, clause)?;
    draft.span = clause.span;
    let seconds = match time {
        Some(time) => Some(super::wait::seconds(draft, &time)?),
        None => times.map(|times| (times as f64 * SECONDS_A_TIME).clamp(3.0, 600.0)),
    };
    if let (Some(times), Some(seconds), true) = (times, seconds, !clause.says("for")) {
        draft.assume(format!("{times} times is taken as {}.", duration(seconds)));
    }
    agitate(draft, &vessels, said.or(means), tool, seconds, dissolved)
}

fn stirrer(draft: &mut Draft, thing: &Thing) -> Outcome<Id> {
    let id = match thing.noun {
        None => draft.in_hand(None, false),
        Some(_) => draft.resolve(thing, Want::default())?.first().copied(),
    };
    id.filter(|id| draft.entities[*id].is_tool()).ok_or_else(|| {
        thing.span.fault(
            Code::WrongTool,
            "this cannot be stirred with",
            "write `with the glass rod`",
        )
    })
}

/// `dissolved` is there if it is to go on until all has dissolved, and says whether that is as an
/// alternative to `seconds`.
fn agitate(
    draft: &mut Draft,
    vessels: &[Id],
    means: Option<&str>,
    tool: Option<Id>,
    seconds: Option<f64>,
    dissolved: Option<bool>,
) -> Outcome {
    if vessels.is_empty() {
        let hint = "put something in a vessel first, or name one, like `the beaker of water`";
        return Err(draft.span.fault(Code::EmptyVessel, "there is nothing to mix yet", hint));
    }
    for &vessel in vessels {
        draft.require_contents(vessel)?;
        let motion = match (means, tool) {
            (Some("shake" | "swirl"), Some(_)) => {
                return Err(draft.span.fault(
                    Code::WrongTool,
                    "only stirring is done with a tool",
                    "write `Stir`, or leave the tool out",
                ));
            }
            (Some("shake"), _) => Agitation::Shake,
            (Some("swirl"), _) => Agitation::Swirl,
            (_, Some(tool)) => Agitation::Stir(tool),
            (None, None) if draft.entities[vessel].is_tube() => Agitation::Shake,
            _ => Agitation::Stir(draft.tool_in_hand().unwrap_or_else(|| draft.the_only(ROD))),
        };
        let until = match (seconds, dissolved.filter(|_| draft.has_undissolved(vessel))) {
            (Some(seconds), Some(true)) => Until::SecondsOrDissolved(seconds),
            (Some(seconds), _) => Until::Seconds(seconds),
            (None, Some(_)) => Until::Dissolved,
            (None, None) => {
                let seconds = if matches!(motion, Agitation::Stir(_)) {
                    USUAL_SECONDS
                } else {
                    USUAL_SECONDS / 2.0
                };
                let why = if dissolved.is_some() {
                    "There is no powder to dissolve"
                } else {
                    "No time is given"
                };
                draft.assume(format!("{why}, so it is mixed for {}.", duration(seconds)));
                Until::Seconds(seconds)
            }
        };
        draft.perform(Act::Agitate { vessel, motion, until })?;
    }
    Ok(())
}

/// "Give the flask a quick swirl for 5 s" is read as "Swirl the flask for 5 s".
fn give(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    let tokens = &clause.tokens;
    let verb = tokens
        .iter()
        .rposition(|token| ["stir", "shake", "swirl", "mix"].contains(&token.word.as_str()));
    let article = verb.and_then(|verb| {
        tokens[..verb]
            .iter()
            .rposition(|token| ["a", "another", "one"].contains(&token.word.as_str()))
            .filter(|at| verb - at <= 3)
    });
    let given = tokens.iter().position(|token| token.word == "give");
    let (Some(given), Some(article), Some(verb)) = (given, article, verb) else {
        return Err(clause.span.fault(
            Code::UnreadWords,
            "cannot read this as a step",
            "write it like `Give it a good stir`",
        ));
    };
    let plain = [
        &tokens[..given],
        &tokens[verb..=verb],
        tokens.get(given + 1..article).unwrap_or_default(),
        &tokens[verb + 1..],
    ]
    .concat();
    crate::grammar::clauses(&plain).into_iter().try_for_each(|clause| super::apply(draft, clause?))
}
