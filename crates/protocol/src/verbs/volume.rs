//! Filling, and adding until a volume or an end point is reached.

use labwright_world::EndPoint;

use super::pipette::is_pipette;
use super::transfer::manner_of;
use super::{Frame, Verb, acidity};
use crate::diagnostic::{Code, Outcome};
use crate::grammar::Preposition::{For, From, In, Of, On, With};
use crate::grammar::lexicon::Class;
use crate::grammar::{Clause, Determiner, Dose, Matter, Name, Part, Phrase, Quantity, Thing};
use crate::ground::{Draft, Id, Manner, Measure};
use crate::wording::number;

pub(super) const VERBS: &[Verb] = &[
    Verb {
        words: "fill|refill|top|top up|top off|charge|load|dilute|make up|complete|treat|supplement|\
                spike|inoculate|quench|overlay|bring up|fill up",
        frame: Frame::With,
        example: "Fill the beaker with 50 mL of water",
        meaning: fill,
    },
    Verb {
        words: "make",
        frame: Frame::With,
        example: "Add 20 mL of syrup to a cylinder. Make it up to 50 mL with water",
        meaning: |draft, clause| match clause
            .has(|part| matches!(part, Part::Level(_) | Part::Mark))
        {
            true => fill(draft, clause),
            false => Err(clause.span.fault(
                Code::MissingAmount,
                "this does not say how it is to be made",
                "write the steps that make it, like `Dissolve 5 g of salt in 100 mL of water`",
            )),
        },
    },
];

pub(super) fn fill(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    super::operands::property(clause, "volume|vol|volumes|level");
    // To a plater or a photographer, "the bath" is what is being made.
    let is_made =
        clause.thing().is_some_and(|own| own.noun.is_some_and(|noun| noun.name == "bath"))
            && clause.has(|part| matches!(part, Part::Level(_)))
            && draft
                .latest(|own| matches!(own.noun.class, Class::Station("water bath" | "ice bath")))
                .is_none()
            && !draft.vessels_in_use().is_empty();
    if is_made {
        clause.objects();
    }
    if let Some(thing) = clause.thing().cloned() {
        match thing.class() {
            Some(Class::Tool(_)) if is_pipette(&thing) => {
                clause.objects();
                clause.after(&[With]).into_iter().for_each(|own| clause.push(Part::Object(own)));
                clause.push(Part::After(With, Phrase::Thing(thing)));
                return super::pipette::draw(draft, clause);
            }
            Some(
                Class::Vessel("burette" | "wash bottle")
                | Class::Station("water bath" | "ice bath"),
            ) => {
                return fill_beforehand(draft, clause, thing);
            }
            _ => {}
        }
    }
    // "Fill in 250 mL of water", "fill 10 mL into the tube".
    let is_dosed = super::handle::is_dosed(clause)
        && !clause.has(|part| matches!(part, Part::After(With, _) | Part::Level(_) | Part::Mark));
    if is_dosed && clause.word == "fill" {
        return super::transfer::transfer(draft, clause, Manner::default());
    }
    // "Load the tube into the centrifuge".
    if clause.word == "load" && !clause.has(|part| matches!(part, Part::After(With, _))) {
        return super::handle::put(draft, clause, false);
    }
    let manner = manner_of(draft, clause, Manner::default())?;
    let (mut goals, mut what) = (clause.objects(), clause.after(&[With]));
    // "Make it up to 25 mL in a volumetric flask."
    let is_it = goals.iter().all(|own| matches!(own, Phrase::Thing(it) if it.is_it()));
    if is_it
        && let Some(flask) = clause.thing_after(&[In], |own| {
            own.names_vessel() && own.determiner == Determiner::Indefinite
        })
    {
        let all = Matter { span: clause.span, definite: true, ..Matter::default() };
        draft.transfer(vec![Phrase::Matter(all)], &[Phrase::Thing(flask)], Manner::default())?;
    }
    // "Dilute 1 mL of acid with 9 mL of water in a tube."
    if let [Phrase::Matter(matter @ Matter { within: None, .. })] = &mut goals[..] {
        matter.within = clause.thing_after(&[In], Thing::names_vessel).map(Box::new);
    }
    what.extend(clause.after(&[From]));
    if let Some(end) = end_of(clause) {
        clause.thing_after(&[On, Of], Thing::names_vessel);
        what.extend(
            clause.after(&[In, For]).into_iter().filter(|own| matches!(own, Phrase::Matter(_))),
        );
        // "Top up the water to 1 L".
        if what.is_empty() && matches!(&goals[..], [own] if is_open(own) && draft.is_water(own)) {
            what = std::mem::take(&mut goals);
        }
        if !what.is_empty()
            && what.iter().all(|own| matches!(own, Phrase::Matter(own) if own.exact().is_some()))
        {
            let vessels = draft.transfer(what, &goals, manner)?;
            return complete(draft, &vessels, end, None, manner);
        }
        if what.is_empty() && !matches!(end, Measure::Turn(_)) {
            let vessel = draft.vessels_in_use().first().copied();
            what.push(diluent(draft, vessel, end));
        }
        return to_an_end(draft, what, &goals, Manner { end: Some(end), ..manner });
    }
    let dosed = |phrase: &Phrase| matches!(phrase, Phrase::Matter(own) if own.dose.is_some() || own.definite);
    if what.is_empty() || !what.iter().all(dosed) {
        let span = what.first().map_or(clause.span, Phrase::span);
        let hint = "give an amount, like `with 50 mL of water` or `to 100 mL with water`";
        return Err(span.fault(
            Code::MissingAmount,
            "there is no way to know how much is meant",
            hint,
        ));
    }
    draft.transfer(what, &goals, manner).map(drop)
}

/// No arm can reach the top of a burette, and a bath is heavy, so they start full.
fn fill_beforehand(draft: &mut Draft, clause: &mut Clause, mut thing: Thing) -> Outcome {
    clause.objects();
    clause.particle("up");
    end_of(clause);
    let what = clause.after(&[With]).into_iter().map(Phrase::into_matter);
    if thing.names_vessel() {
        thing.holding.extend(what);
    }
    for id in draft.declare(&thing)? {
        draft.assume(format!("The {} is filled before the start.", draft.name(id)));
    }
    Ok(())
}

pub(super) fn end_of(clause: &mut Clause) -> Option<Measure> {
    let is_mark = clause.flag(|part| matches!(part, Part::Mark));
    let level = clause.level().map(|level| Measure::UpTo(level.value));
    level.or(is_mark.then_some(Measure::Mark)).or_else(|| clause.end().map(Measure::Turn))
}

/// Adds one thing until `manner.end`.
pub(super) fn to_an_end(
    draft: &mut Draft,
    mut what: Vec<Phrase>,
    goals: &[Phrase],
    manner: Manner,
) -> Outcome {
    let span = draft.span;
    if let Some(Measure::Turn(Some(EndPoint::Ph(ph)))) = manner.end
        && manner.way != crate::ground::Way::Tap
        && acidity::is_from_stock(draft, &what, goals)
    {
        return acidity::to_ph(draft, what, goals, ph, manner);
    }
    let only = what.pop().filter(|_| what.is_empty()).map(Phrase::into_matter);
    let is_open = |own: &Matter| {
        matches!(own.dose, None | Some(Dose::Vague | Dose::Part | Dose::Drops))
            && (own.name.is_some() || own.within.is_some())
    };
    let Some(mut matter) = only.filter(is_open) else {
        let hint = "write it like `Fill to 100 mL with water` or `Titrate with 0.1 M NaOH until it turns pink`";
        return Err(span.fault(
            Code::MissingAmount,
            "cannot tell what is to be added up to this point",
            hint,
        ));
    };
    // Whatever was handled last, "the mark" is that of the volumetric flask.
    if goals.is_empty()
        && matches!(manner.end, Some(Measure::Mark))
        && let Some(flask) = draft.latest(|own| own.noun.class == Class::Vessel("volumetric flask"))
    {
        draft.attend_to(flask);
    }
    matter.definite &=
        draft.is_in_a_vessel(&matter) || !draft.is_water(&Phrase::Matter(matter.clone()));
    // Any volume shows that it is a liquid, and comes from a stock unless a vessel is said to hold it.
    matter.dose = Some(Dose::Exact(Quantity::ml(1.0, span)));
    draft.transfer(vec![Phrase::Matter(matter)], goals, manner).map(drop)
}

/// What the vessel is made up with, where the text does not say: water, unless it is mostly some
/// other solvent.
fn diluent(draft: &mut Draft, vessel: Option<Id>, end: Measure) -> Phrase {
    let held = vessel.map(|id| draft.forecast(id)).unwrap_or_default();
    let liquids = || held.portions().iter().filter_map(|own| Some((own, own.ml()?)));
    let is_water = |name: &str| {
        draft.catalogue.look_up(name, labwright_world::reagent::Dosed::ByVolume).known_as
            == Some("water")
    };
    let level = if let Measure::UpTo(ml) = end { ml } else { held.volume_ml() };
    let is_solvent = |own: &labwright_world::Reagent| {
        !own.name.starts_with(|c: char| c.is_ascii_digit())
            || own.name.contains('%')
            || own.name.to_lowercase().starts_with("1x")
    };
    let chosen = liquids().find(|own| is_water(&own.0.reagent.name)).or_else(|| {
        liquids().find(|(own, ml)| {
            *ml > 0.5 * level && held.solids_grams() > 0.0 && is_solvent(&own.reagent)
        })
    });
    let text = chosen.map_or("water", |own| &own.0.reagent.name).to_owned();
    draft.assume(format!("It is made up with {text}."));
    Phrase::Matter(Matter {
        span: draft.span,
        name: Some(Name { text, celsius: None }),
        ..Matter::default()
    })
}

/// Whether its amount is left to an end point.
pub(super) fn is_open(phrase: &Phrase) -> bool {
    matches!(phrase, Phrase::Matter(own) if !own.each && own.name.is_some() && matches!(own.dose, None | Some(Dose::Vague | Dose::Part)))
}

/// After doses that are said to come to `level`: any shortfall is made up with `solvent`.
pub(super) fn complete(
    draft: &mut Draft,
    vessels: &[Id],
    level: Measure,
    solvent: Option<Phrase>,
    manner: Manner,
) -> Outcome {
    for &vessel in vessels {
        let held = draft.forecast(vessel).volume_ml();
        if let (Measure::UpTo(ml), None) = (level, &solvent)
            && held > 0.97 * ml
        {
            if held > 1.05 * ml {
                draft.assume(format!(
                    "Warning: the amounts come to {} mL, and not to {} mL.",
                    number(held),
                    number(ml)
                ));
            }
            continue;
        }
        let mut matter =
            solvent.clone().unwrap_or_else(|| diluent(draft, Some(vessel), level)).into_matter();
        (matter.dose, matter.definite) = (Some(Dose::Exact(Quantity::ml(1.0, matter.span))), false);
        draft.transfer_into(matter, vessel, Manner { end: Some(level), ..manner })?;
    }
    Ok(())
}
