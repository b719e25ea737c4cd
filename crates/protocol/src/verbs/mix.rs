//! Stirring, shaking, swirling and dissolving.

use labwright_world::EndPoint;

use super::motions::{self, Mixing};
use super::operands::station;
use super::transfer::{cargo, goals, manner_of};
use super::{Frame, Verb, heat, volume};
use crate::diagnostic::{Code, Outcome};
use crate::grammar::Preposition::{From, In, Into, With};
use crate::grammar::lexicon::{Class, HOT_PLATE, ROD, STIRRER};
use crate::grammar::{Clause, Determiner, Dose, Ending, Matter, Part, Phrase, Thing};
use crate::ground::{Act, Draft, Id, Manner, Measure, Want};

pub(super) const VERBS: &[Verb] = &[
    Verb {
        words: "stir|whisk",
        frame: Frame::With,
        example: "Stir the beaker of water with the glass rod for 10 s",
        meaning: |draft, clause| mix(draft, clause, Some("stir"), false),
    },
    Verb {
        words: "shake|agitate|rock|flick",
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
        words: "mix|homogenise|homogenize|resuspend|re-suspend|suspend|disperse|blend|blend in|incorporate",
        frame: Frame::With,
        example: "Mix 20 g of syrup with 80 g of water in a beaker",
        meaning: |draft, clause| mix(draft, clause, None, false),
    },
    Verb {
        words: "vortex",
        frame: Frame::With,
        example: "Vortex the tube of water for 5 s",
        meaning: |draft, clause| mix(draft, clause, Some("vortex"), false),
    },
    Verb {
        words: "invert|flip|upend",
        frame: Frame::With,
        example: "Invert the vial of water 5 times",
        meaning: |draft, clause| mix(draft, clause, Some("invert"), false),
    },
    Verb {
        words: "dissolve|redissolve|re-dissolve|reconstitute|rehydrate|solubilise|solubilize|solve",
        frame: Frame::With,
        example: "Dissolve 5 g of salt in 100 mL of water",
        meaning: |draft, clause| mix(draft, clause, None, true),
    },
    Verb {
        words: "combine|merge|pool|assemble",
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
    meaning: |draft, clause| {
        let is_done = clause.until(Ending::Done).is_some();
        let dissolves = clause.until(Ending::Dissolved).is_some();
        clause.parts.clear();
        match draft.last_act() {
            Some(Act::Transfer(_)) if !is_done => {
                draft.assume("It is mixed to bring that about.".into());
                let mixing = Mixing { dissolved: dissolves.then_some(false), ..Mixing::default() };
                let mut vessels = draft.vessels_in_use().into_iter();
                return vessels.try_for_each(|id| motions::agitate(draft, id, &mixing));
            }
            Some(Act::Hold(_)) if !is_done => {}
            Some(_) => return Ok(()),
            None => {}
        }
        let hint = "first write `Stir until dissolved`";
        Err(clause.span.fault(Code::UnreadWords, "no step before this brings that about", hint))
    },
};

/// Brings together what the clause names, and returns the vessels that it ends up in.
pub(super) fn gather(draft: &mut Draft, clause: &mut Clause) -> Outcome<Vec<Id>> {
    let adds_to_the_rest = clause.particle("in");
    let goes_in = clause.has(|part| matches!(part, Part::After(Into, _)));
    let manner = manner_of(draft, clause, Manner::default())?;
    let mut what = cargo(clause);
    what.extend(clause.after(&[With]));
    let mut goals = goals(clause);
    // In "mix it with 10 mL of water in a beaker", the beaker is where both go.
    if let [_, .., Phrase::Matter(last)] = &mut what[..]
        && goals.is_empty()
        && last.exact().is_some()
        && !last.definite
        && !clause.says("from|out")
    {
        let is_new = |own: &mut Box<Thing>| own.determiner == Determiner::Indefinite;
        goals.extend(last.within.take_if(is_new).map(|own| Phrase::Thing(*own)));
    }
    // In "in 100 mL of water", the water is one more thing to go in the vessel.
    let is_solvent =
        |goal: &mut Phrase| matches!(goal, Phrase::Matter(own) if own.within.is_none());
    what.extend(goals.extract_if(.., is_solvent));
    if let Some(level) = clause.level() {
        let solvent = what.pop_if(|own| {
            volume::is_open(own) && !matches!(own, Phrase::Matter(own) if own.definite)
        });
        goals.extend(clause.after(&[In, Into]));
        let vessels = match what.is_empty() {
            true => draft.vessels_in_use(),
            false => draft.combine(what, &goals, Manner { apart: !clause.gapped, ..manner })?,
        };
        volume::complete(draft, &vessels, Measure::UpTo(level.value), solvent, manner)?;
        return Ok(vessels);
    }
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
        && !goes_in
        && what.iter().all(is_whole)
        && let Some(ids) = draft.found_in(&what, place)?
    {
        return Ok(ids);
    }
    let only_things = what.iter().all(|phrase| {
        matches!(phrase, Phrase::Thing(_))
            || matches!(phrase, Phrase::Matter(Matter { within: Some(_), dose: None, .. }))
    });
    let apart = !["mix", "dissolve", "combine"].iter().any(|word| clause.verb.is(word))
        && !adds_to_the_rest
        && !clause.says("together");
    // "Combine the two solutions" makes one of them.
    let is_several = matches!(
        &what[..],
        [Phrase::Thing(Thing { plural: true, .. })
            | Phrase::Matter(Matter { plural: true, dose: None, .. })]
    );
    let joins = clause.verb.is("combine")
        || (clause.verb.is("mix")
            && clause.says("together|two")
            && !clause.says("separately|each"));
    if goals.is_empty() && is_several && joins && !draft.is_listed(&what[0]) {
        let ids = vessels_of(draft, what, false)?;
        return draft.pool(&ids);
    }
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
    // "Heat 20 mL of oil" does not add it to anything, as "stir 5 g of salt" does.
    let is_mixing = clause.verb.is_agitation()
        || ["dissolve", "combine", "pipette"].iter().any(|word| clause.verb.is(word));
    let apart = (what.len() > 1 || !is_mixing) && !clause.gapped;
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
            Phrase::Matter(Matter {
                name: None,
                within: None,
                plural: false,
                remaining: false,
                ..
            })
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

pub(super) fn mix(
    draft: &mut Draft,
    clause: &mut Clause,
    means: Option<&str>,
    dissolves: bool,
) -> Outcome {
    let said = clause.take_one(|part, _| {
        if let Part::Means(own) = part { Some(*own).filter(|own| *own != "pour") } else { None }
    });
    let tool = mixer(draft, clause)?;
    let (time, times, speed) = (clause.duration(), clause.times(), clause.value());
    let dissolved =
        clause.until(Ending::Dissolved).map(|()| clause.says("or")).or(dissolves.then_some(false));
    clause.until(Ending::Mixed);
    clause.particle("back and forth|up|over|down|upside down");
    let unseen = |part: &Part, span| {
        matches!(part, Part::Until(..) | Part::End(Some(EndPoint::Colour(_)) | None))
            .then_some(span)
    };
    let is_open = clause.take(unseen).into_iter().next();
    if let Some(span) = is_open.filter(|_| time.is_none()) {
        draft.assume(format!("“{}” is taken as until it is well mixed.", clause.words_at(span)));
    }
    let dissolved = dissolved.or(is_open.filter(|_| time.is_none()).map(|_| false));
    if clause.has(|part| matches!(part, Part::End(_))) {
        clause.parts.retain(|(part, _)| matches!(part, Part::Until(..) | Part::End(_)));
        clause.finish()?;
    }
    // "Stir it on the hot plate at 60 °C".
    let mut heating = Clause { parts: Vec::new(), ..clause.clone() };
    clause.heat().into_iter().for_each(|goal| heating.push(Part::Heat(goal, None)));
    let place = station(clause, heat::is_source);
    let vessels = gather(draft, clause)?;
    draft.span = clause.span;
    require_some(draft, &vessels)?;
    let place = place.map(|own| draft.single(&own)).transpose()?;
    let seconds = time.map(|time| super::wait::seconds(draft, &time)).transpose()?;
    let mixing = Mixing { means: said.or(means), tool, speed, seconds, times, dissolved };
    for vessel in vessels {
        place.iter().try_for_each(|place| draft.load(vessel, *place))?;
        if !heating.parts.is_empty() {
            draft.attend_to(vessel);
            heat::temper(draft, &mut heating.clone(), heat::Aim::Heat)?;
        }
        motions::agitate(draft, vessel, &mixing)?;
    }
    Ok(())
}

/// The tool or the instrument that the clause names to mix with.
fn mixer(draft: &mut Draft, clause: &mut Clause) -> Outcome<Option<Id>> {
    let is_with = clause.has(
        |part| matches!(part, Part::After(With, Phrase::Thing(own)) if own.noun == Some(STIRRER)),
    );
    let is_mixer = |own: &Thing| {
        matches!(own.class(), Some(Class::Station("magnetic stirrer" | "vortex mixer")))
    };
    let mut found = None;
    while let Some(thing) = station(clause, is_mixer) {
        let is_rod = is_with && draft.latest(|own| own.noun.class == STIRRER.class).is_none();
        let on_hot_plate = draft
            .vessels_in_use()
            .first()
            .filter(|id| draft.noun_under(**id) == Some(HOT_PLATE))
            .copied();
        found = Some(
            match on_hot_plate.filter(|_| clause.says("bar|flea")).and_then(|id| draft.place_of(id))
            {
                Some(plate) => plate,
                None => draft.single(&Thing {
                    noun: if is_rod { Some(ROD) } else { thing.noun },
                    ..thing
                })?,
            },
        );
    }
    let is_tool = |own: &Thing| !own.names_vessel() && (own.noun.is_some() || draft.holds_a_tool());
    Ok(match clause.thing_after(&[With], is_tool) {
        Some(thing) if thing.noun.is_some() => Some(draft.single(&thing)?),
        Some(_) => draft.in_hand(None, false),
        None => found,
    })
}

pub(super) fn require_some(draft: &Draft, vessels: &[Id]) -> Outcome {
    if vessels.is_empty() {
        let hint = "put something in a vessel first, or name one, like `the beaker of water`";
        return Err(draft.span.fault(Code::EmptyVessel, "there is nothing to work on yet", hint));
    }
    Ok(())
}

/// "Add a stir bar to the beaker".
pub(super) fn stir_bar(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    clause.objects();
    clause.particle("in|out");
    clause.after(&[From]);
    let mut vessels = Vec::new();
    for goal in goals(clause) {
        vessels.extend(match goal {
            Phrase::Thing(thing) => {
                draft.vessels(&thing, Want { supplied: true, ..Want::default() })?
            }
            Phrase::Matter(matter) => draft.holders(&matter, &[])?,
        });
    }
    for vessel in if vessels.is_empty() { draft.vessels_in_use() } else { vessels } {
        draft.entities[vessel].has_stir_bar = true;
        draft.attend_to(vessel);
    }
    draft.assume(
        "A vessel that is stirred magnetically has its bar in it from start to end.".into(),
    );
    Ok(())
}

/// "Give the flask a quick swirl for 5 s" is read as "Swirl the flask for 5 s".
fn give(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    let tokens = &clause.tokens;
    let verb = tokens.iter().rposition(|token| {
        ["stir", "shake", "swirl", "mix", "vortex", "spin"].contains(&token.word.as_str())
    });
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
    crate::grammar::clauses(&plain)
        .into_iter()
        .try_for_each(|clause| super::apply(draft, clause.map_err(|own| own.fault)?))
}
