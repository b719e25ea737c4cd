//! Heating, cooling and keeping at a temperature.

use labwright_world::ROOM_CELSIUS;

use super::motions::{self, Mixing};
use super::operands::{names_station, property, station, vessels};
use super::{Frame, Verb, chores, controls, wait};
use crate::Temperature::{self, About, AtLeast, AtMost, Boiling};
use crate::diagnostic::{Code, Outcome};
use crate::grammar::Preposition::{In, Into, On, Onto, Over, Under};
use crate::grammar::lexicon::{
    Ability, Class, HOT_PLATE, ICE_BATH, INCUBATOR, LAMP, Noun, OVEN, TRIPOD, WATER_BATH,
};
use crate::grammar::{Clause, Ending, Part, Phrase, Thing};
use crate::ground::{Act, Draft, Id, Temper};

pub(super) const VERBS: &[Verb] = &[
    Verb {
        words: "heat|reheat|preheat|pre-heat|cook",
        frame: Frame::Goal,
        example: "Heat 100 mL of water to 60 °C",
        meaning: |draft, clause| temper(draft, clause, Aim::Heat),
    },
    Verb {
        words: "warm|prewarm|pre-warm",
        frame: Frame::Goal,
        example: "Warm the tube of water over the alcohol lamp",
        meaning: |draft, clause| temper(draft, clause, Aim::Warm),
    },
    Verb {
        words: "boil|simmer",
        frame: Frame::Goal,
        example: "Boil 100 mL of water for 2 min",
        meaning: |draft, clause| temper(draft, clause, Aim::Boil),
    },
    Verb {
        words: "cool",
        frame: Frame::Goal,
        example: "Add 50 mL of hot water to a beaker. Cool it to 40 °C",
        meaning: |draft, clause| temper(draft, clause, Aim::Cool),
    },
    Verb {
        words: "chill",
        frame: Frame::Goal,
        example: "Chill the tube of water on ice for 5 min",
        meaning: |draft, clause| temper(draft, clause, Aim::Chill),
    },
    Verb {
        words: "incubate|heat shock|heat-shock",
        frame: Frame::Goal,
        example: "Incubate the tube of broth at 37 °C for 1 h",
        meaning: |draft, clause| temper(draft, clause, Aim::Incubate),
    },
    Verb {
        words: "keep|maintain",
        frame: Frame::Goal,
        example: "Add 5 mL of water to a tube. Keep it at 37 °C for 10 min",
        meaning: |draft, clause| temper(draft, clause, Aim::Keep),
    },
    Verb {
        words: "dry|bake",
        frame: Frame::Goal,
        example: "Dry the dish of sand in the oven at 105 °C for 1 h",
        meaning: |draft, clause| temper(draft, clause, Aim::Dry),
    },
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aim {
    Heat,
    Warm,
    Boil,
    Cool,
    Chill,
    Incubate,
    Keep,
    Dry,
}

const ROOM: Temperature = About(ROOM_CELSIUS);
const ON_ICE: Temperature = AtMost(4.0);

fn tempers(class: Class) -> bool {
    class.has(Ability::Tempering)
}

pub(super) fn is_source(thing: &Thing) -> bool {
    thing.class().is_some_and(tempers)
}

/// What it stands on or in that heats or cools it.
pub(super) fn source_under(draft: &Draft, vessel: Id) -> Option<Id> {
    let place = draft.place_of(vessel)?;
    match draft.entities[place].noun {
        noun if noun == TRIPOD => draft.latest(|own| own.noun == LAMP),
        noun => tempers(noun.class).then_some(place),
    }
}

fn celsius(goal: Temperature) -> f64 {
    match goal {
        About(celsius) | AtLeast(celsius) | AtMost(celsius) => celsius,
        Boiling => 100.0,
    }
}

pub(super) fn temper(draft: &mut Draft, clause: &mut Clause, aim: Aim) -> Outcome {
    property(clause, "temperature");
    if clause.thing().is_some_and(is_source) {
        return controls::set_and_start(draft, clause);
    }
    let is_freezing = clause.word == "keep"
        && !names_station(clause, is_source)
        && clause.has(|part| matches!(part, Part::Heat(goal, _) if celsius(*goal) < 0.0));
    if is_freezing || names_station(clause, chores::is_elsewhere) {
        return chores::store(draft, clause);
    }
    let is_heater = |own: &Thing| {
        is_source(own)
            || own.noun == Some(TRIPOD)
            || own.noun.is_some_and(|noun| noun.name == "plate")
    };
    let mut named = match clause.thing_after(&[Over, On, Onto, In, Into], Thing::is_it) {
        Some(it) => Some(draft.latest(|own| tempers(own.noun.class)).ok_or_else(|| {
            it.span.fault(
                Code::UnclearReference,
                "cannot tell what this stands for",
                "name it, like `the hot plate`",
            )
        })?),
        None => None,
    };
    let (mut on_tripod, mut dial) = (false, None);
    while let Some(thing) = station(clause, is_heater) {
        on_tripod |= thing.noun == Some(TRIPOD);
        dial = dial.or(thing.celsius);
        let noun = if thing.noun == Some(TRIPOD) {
            LAMP
        } else if is_source(&thing) {
            thing.noun.unwrap_or(HOT_PLATE)
        } else {
            HOT_PLATE
        };
        named = Some(draft.single(&Thing { noun: Some(noun), at: None, ..thing })?);
    }
    let said = clause.heat().or(dial.map(About)).or(clause.says("room").then_some(ROOM));
    let seconds = clause.duration().map(|time| wait::seconds(draft, &time)).transpose()?;
    let dissolves = clause.until(Ending::Dissolved).is_some();
    clause.until(Ending::Done);
    if let Some(span) = clause.take_one(|part, span| matches!(part, Part::Until(_)).then_some(span))
    {
        draft.assume(format!("“{}” is not watched for.", clause.words_at(span)));
    }
    // "Incubate at 37 °C, 200 rpm".
    if clause.value().is_some() {
        draft.assume("Nothing shakes or stirs it meanwhile.".into());
    }
    clause.particle("up|down|there|back|inside");
    let ids = match clause.thing() {
        // What is dried may be empty, or a specimen.
        Some(thing) if aim == Aim::Dry || matches!(thing.class(), Some(Class::Piece(_))) => {
            let objects = clause.objects();
            draft.portables(&objects, None, false)?
        }
        _ => vessels(draft, clause)?,
    };
    clause.finish()?;
    let is_held = clause.word == "hold" && !on_tripod;
    let aim = if aim == Aim::Heat && clause.says("gently|slightly") { Aim::Warm } else { aim };
    let asked = Asked { aim, named, said, seconds: seconds.unwrap_or(0.0), is_held };
    bring(draft, &ids, asked)?;
    let mixing = Mixing { dissolved: Some(false), ..Mixing::default() };
    ids.iter().filter(|_| dissolves).try_for_each(|id| motions::agitate(draft, *id, &mixing))
}

pub(super) fn under_tripod(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    clause.objects();
    clause.thing_after(&[Under], |own| own.noun == Some(TRIPOD));
    let (lamp, tripod) = (draft.the_only(LAMP), draft.the_only(TRIPOD));
    draft.entities[lamp].start = Some(tripod);
    draft.assume("The lamp is under the tripod from the start.".into());
    draft.mention(lamp);
    Ok(())
}

/// "Wait until it has cooled to 40 °C".
pub(super) fn await_heat(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    let taken = clause.take_one(|part, _| match part {
        Part::Heat(goal, subject) => Some((*goal, subject.clone())),
        _ => None,
    });
    let Some((goal, subject)) = taken else { return Ok(()) };
    match subject.map(|own| *own) {
        Some(Phrase::Thing(thing)) if is_source(&thing) => {
            clause.push(Part::Object(Phrase::Thing(thing)));
            clause.push(Part::Heat(goal, None));
            return controls::set_and_start(draft, clause);
        }
        Some(Phrase::Thing(thing)) if matches!(thing.class(), Some(Class::Tool(_))) => {}
        subject => subject.into_iter().for_each(|own| clause.push(Part::Object(own))),
    }
    property(clause, "temperature");
    for vessel in vessels(draft, clause)? {
        let was = draft.entities[vessel].celsius;
        if was == Some(celsius(goal)) {
            continue;
        }
        let is_heated = source_under(draft, vessel)
            .is_some_and(|own| draft.entities[own].is_running != Some(false));
        let rises = !matches!(goal, AtMost(_))
            && was.map_or(is_heated || goal == Boiling, |was| celsius(goal) > was);
        let aim = if rises { Aim::Heat } else { Aim::Cool };
        bring(
            draft,
            &[vessel],
            Asked { aim, named: None, said: Some(goal), seconds: 0.0, is_held: false },
        )?;
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Asked {
    aim: Aim,
    named: Option<Id>,
    said: Option<Temperature>,
    seconds: f64,
    is_held: bool,
}

fn bring(draft: &mut Draft, ids: &[Id], asked: Asked) -> Outcome {
    let sources: Vec<_> = ids.iter().map(|id| source(draft, *id, asked)).collect();
    // What shares a bath or an oven shares its time.
    let is_shared = |own: &Option<Id>| {
        let noun = own.map(|id| draft.entities[id].noun);
        *own == sources[0] && noun.is_none_or(|own| own != LAMP && !own.class.has(Ability::OneLoad))
    };
    let together = sources.iter().all(is_shared);
    if let (true, Some(&Some(source))) = (together, sources.first()) {
        ids.iter().try_for_each(|id| draft.load(*id, source))?;
    }
    for (at, (&vessel, &source)) in ids.iter().zip(&sources).enumerate() {
        let seconds = if together && at + 1 < ids.len() { 0.0 } else { asked.seconds };
        bring_one(draft, vessel, source, Asked { seconds, ..asked })?;
    }
    draft.group(ids);
    Ok(())
}

/// None for the room.
fn source(draft: &mut Draft, vessel: Id, asked: Asked) -> Option<Id> {
    let under = source_under(draft, vessel);
    let is_on = |nouns: &[&Noun]| {
        under.filter(|id| nouns.iter().any(|own| own.class == draft.entities[*id].noun.class))
    };
    let is_cold =
        asked.said.map_or(asked.aim == Aim::Chill, |goal| celsius(goal) < ROOM_CELSIUS - 2.0);
    let is_mild = asked.said.is_some_and(|goal| celsius(goal) <= ROOM_CELSIUS + 3.0);
    let entity = &draft.entities[vessel];
    let usual = match asked.aim {
        _ if asked.named.is_some() => return asked.named,
        _ if is_cold => ICE_BATH,
        Aim::Cool | Aim::Chill if asked.said != Some(ROOM) && is_on(&[ICE_BATH]).is_some() => {
            ICE_BATH
        }
        Aim::Chill if !is_mild => ICE_BATH,
        Aim::Cool | Aim::Chill => return None,
        _ if is_mild => return None,
        Aim::Keep if asked.said.is_none() => {
            let held = draft
                .last_act()
                .and_then(|act| if let Act::Temper(own) = act { own.source } else { None });
            return under.or(held);
        }
        Aim::Dry => OVEN,
        _ if under.is_some_and(|id| tempers(draft.entities[id].noun.class))
            && is_on(&[ICE_BATH]).is_none() =>
        {
            return under;
        }
        _ => {
            let suits = |own: &crate::ground::Entity| {
                let fits = own.noun != HOT_PLATE || entity.stands();
                tempers(own.noun.class) && own.noun != ICE_BATH && !own.implied && fits
            };
            let boils = asked.aim == Aim::Boil || asked.said == Some(Boiling);
            match draft.latest(suits) {
                Some(known) => return Some(known),
                None if entity.is_tube() && boils => LAMP,
                None if entity.is_tube() || entity.is_tiny() => WATER_BATH,
                None if asked.aim == Aim::Incubate => INCUBATOR,
                None => HOT_PLATE,
            }
        }
    };
    if usual == WATER_BATH {
        draft.prefer_tube(vessel);
    }
    Some(draft.the_only(usual))
}

/// None if it is only left to stand.
fn goal(draft: &mut Draft, vessel: Id, source: Option<Id>, asked: Asked) -> Option<Temperature> {
    let class = source.map(|id| draft.entities[id].noun.class);
    let is = |noun: &Noun| class == Some(noun.class);
    let is_cooled = matches!(asked.aim, Aim::Cool | Aim::Chill);
    let dial =
        source.and_then(|id| draft.entities[id].celsius).filter(|_| !is(LAMP) && !is(ICE_BATH));
    let usual = match (asked.said, dial) {
        (Some(ROOM), _) if source.is_none() => {
            return (is_cooled || asked.seconds == 0.0 || asked.aim == Aim::Warm).then_some(ROOM);
        }
        // Ice takes nothing quite as far as its own temperature.
        (Some(About(0.0..=2.0)), _) if is(ICE_BATH) => return Some(AtMost(2.0)),
        (Some(About(celsius)), _) if is(ICE_BATH) && (is_cooled || celsius <= 10.0) => {
            return Some(AtMost(celsius));
        }
        (Some(About(celsius)), _) if source.is_none() => {
            return is_cooled.then_some(AtMost(celsius));
        }
        (Some(said), _) if is(WATER_BATH) && celsius(said) == 100.0 => return Some(AtLeast(95.0)),
        (Some(said), _) => return Some(said),
        _ if asked.aim == Aim::Boil => {
            return Some(if is(WATER_BATH) { AtLeast(95.0) } else { Boiling });
        }
        _ if is(ICE_BATH) => return Some(ON_ICE),
        _ if source.is_none() && (asked.seconds > 0.0 || !is_cooled) => return None,
        _ if source.is_none() => AtMost(30.0),
        _ if asked.aim == Aim::Keep
            && let Some(Act::Temper(last)) = draft.last_act()
            && last.vessel == vessel
            && last.source == source =>
        {
            return Some(last.goal);
        }
        (_, Some(dial)) => return Some(About(dial)),
        _ if is(LAMP) && asked.seconds > 0.0 => return Some(AtLeast(ROOM_CELSIUS + 3.0)),
        _ if is(LAMP) => AtLeast(if asked.aim == Aim::Heat { 60.0 } else { 40.0 }),
        _ if is(OVEN) => About(if asked.aim == Aim::Dry { 105.0 } else { 60.0 }),
        _ if is(INCUBATOR) || asked.aim == Aim::Incubate => About(37.0),
        _ if is(WATER_BATH) && asked.aim == Aim::Keep => About(37.0),
        _ => About(if asked.aim == Aim::Warm { 40.0 } else { 60.0 }),
    };
    draft.assume(format!("No temperature is given, so it is brought to {usual}."));
    Some(usual)
}

fn bring_one(draft: &mut Draft, vessel: Id, source: Option<Id>, asked: Asked) -> Outcome {
    let goal = goal(draft, vessel, source, asked);
    let is_flame = source.is_some_and(|id| draft.entities[id].noun == LAMP);
    let is_on_tripod = draft.noun_under(vessel) == Some(TRIPOD);
    let held = is_flame && !is_on_tripod && (asked.is_held || !draft.entities[vessel].stands());
    match source {
        Some(_) if held => {}
        Some(lamp) if is_flame => {
            let tripod = draft.the_only(TRIPOD);
            draft.entities[lamp].start = Some(tripod);
            draft.load(vessel, tripod)?;
        }
        Some(source) => draft.load(vessel, source)?,
        None => {
            let is_asked = goal.is_some() || asked.said.is_some() || asked.aim == Aim::Cool;
            match source_under(draft, vessel).filter(|_| is_asked) {
                Some(plate) if draft.entities[plate].noun == HOT_PLATE => {
                    // Cooling to a temperature implies as much.
                    let was_on = draft.entities[plate].is_running.replace(false) == Some(true);
                    if was_on && goal.is_none() {
                        draft.perform(Act::Switch(plate, false))?;
                    }
                }
                Some(_) => draft.take_off(vessel)?,
                None => {}
            }
        }
    }
    let Some(mut goal) = goal else {
        return match (asked.seconds > 0.0, asked.said) {
            (true, _) => draft.perform(Act::Wait(asked.seconds)),
            (false, Some(_)) => Ok(()),
            (false, None) => Err(draft.span.fault(
                Code::MissingAmount,
                "this does not say where, or for how long",
                "write it like `Keep it at 37 °C for 10 min`",
            )),
        };
    };
    if let (About(celsius), true, false) = (goal, is_flame, held) {
        goal = AtLeast(celsius);
    }
    if asked.aim == Aim::Dry && !draft.entities[vessel].is_empty() {
        draft.assume("Drying is taken as keeping it hot: what is damp stays damp.".into());
    }
    draft.entities[vessel].celsius = Some(celsius(goal));
    if let Some(source) = source.map(|id| &mut draft.entities[id]) {
        (source.is_running, source.celsius) = (Some(true), Some(celsius(goal)));
    }
    let temper = Temper { vessel, source, held, goal, seconds: asked.seconds };
    // "Heat it to 60 °C and hold it there for 10 min" is one step.
    let line = draft.span.line;
    if let Some(Act::Temper(last)) =
        draft.steps.last_mut().filter(|own| own.span.line == line).map(|own| &mut own.act)
        && (last.vessel, last.source, last.goal, last.seconds) == (vessel, source, goal, 0.0)
    {
        *last = temper;
        return Ok(());
    }
    draft.perform(Act::Temper(temper))
}
