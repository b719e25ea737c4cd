//! Setting instruments, switching them and running the centrifuge.

use labwright_world::catalogue::Dial;

use super::operands::{property, station, vessels};
use super::{Frame, Verb, mix, transfer, wait};
use crate::Temperature;
use crate::diagnostic::{Code, Fault, Outcome};
use crate::grammar::Preposition::{Of, On};
use crate::grammar::lexicon::{
    Ability, CENTRIFUGE, Class, HOT_PLATE, LAMP, MAGNETIC_STIRRER, SPECTROPHOTOMETER,
};
use crate::grammar::{Clause, Part, Phrase, Thing, Value};
use crate::ground::{Act, Draft, Entity, Id, Manner};

const USUAL_RPM: f64 = 3000.0;
const DIALS: &str = "temperature|speed|wavelength|dial|knob|thermostat|heat|heating|stirring";

pub(super) const VERBS: &[Verb] = &[
    Verb {
        words: "switch on|turn on|power on|power up|start|start up|activate",
        frame: Frame::Plain,
        example: "Switch on the hot plate",
        meaning: |draft, clause| switch(draft, clause, true),
    },
    Verb {
        words: "switch off|turn off|power off|power down|stop|shut down|shut off|deactivate",
        frame: Frame::Plain,
        example: "The hot plate is on. Switch off the hot plate",
        meaning: |draft, clause| switch(draft, clause, false),
    },
    Verb {
        words: "switch|turn|power",
        frame: Frame::Plain,
        example: "Switch the hot plate on",
        meaning: |draft, clause| match () {
            () if clause.particle("on") => switch(draft, clause, true),
            () if clause.particle("off") => switch(draft, clause, false),
            () if clause.particle("upside down|over") => {
                mix::mix(draft, clause, Some("invert"), false)
            }
            () => set(draft, clause),
        },
    },
    Verb {
        words: "increase|decrease|reduce|dial",
        frame: Frame::Plain,
        example: "Switch on the hot plate. Increase the temperature to 80 °C",
        meaning: set,
    },
    Verb {
        words: "centrifuge|spin|spin down",
        frame: Frame::Goal,
        example: "Centrifuge the microtube of water at 5000 rpm for 2 min",
        meaning: spin,
    },
    Verb {
        words: "run",
        frame: Frame::Goal,
        example: "Run 10 mL of water from the burette into a flask",
        meaning: |draft, clause| match clause
            .has(|part| matches!(part, Part::Value(_) | Part::Duration(_)))
            || clause.thing().is_some_and(is_centrifuge)
        {
            true => switch(draft, clause, true),
            false => transfer::transfer(draft, clause, Manner::default()),
        },
    },
];

fn is_centrifuge(thing: &Thing) -> bool {
    thing.noun == Some(CENTRIFUGE)
}

fn is_instrument(thing: &Thing) -> bool {
    matches!(thing.class(), Some(Class::Station(_) | Class::Tool(_) | Class::Balance))
}

/// Whether it is about an instrument's dial, and not about moving anything.
pub(super) fn is_setting(clause: &Clause) -> bool {
    let has_value =
        clause.has(|part| matches!(part, Part::Heat(..) | Part::Value(_) | Part::Level(_)));
    let is_dial = clause.has(|part| {
        matches!(part, Part::Object(Phrase::Matter(own)) if own.name.as_ref().is_some_and(|name| name.text.split(' ').any(|word| crate::grammar::lexicon::has(DIALS, word))))
    });
    has_value && (is_dial || clause.thing().is_some_and(is_instrument))
}

pub(super) fn switches(entity: &Entity) -> bool {
    entity.noun.class.has(Ability::Switch)
}

fn which(clause: &Clause) -> Fault {
    clause.fault(clause.span, Code::UnclearReference, "cannot tell which instrument is meant")
}

/// The instrument that the clause names, or else the latest that passes the test.
fn instrument(
    draft: &mut Draft,
    clause: &mut Clause,
    test: impl Fn(&Entity) -> bool,
) -> Outcome<Option<Id>> {
    property(clause, DIALS);
    let named = match &clause.objects()[..] {
        [] => clause.thing_after(&[On, Of], is_instrument),
        [Phrase::Thing(it)] if it.is_it() => None,
        [Phrase::Thing(thing)] if is_instrument(thing) => Some(thing.clone()),
        _ => return Err(which(clause)),
    };
    match named {
        // "Remove it from the heat" and "switch off the heater" are about whatever heats.
        Some(thing) if !clause.says("heater") || draft.latest(switches).is_none() => {
            draft.single(&thing).map(Some)
        }
        _ => Ok(draft.latest(test)),
    }
}

pub(super) fn set(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    clause.particle("up|down");
    let is_heat = clause.has(|part| matches!(part, Part::Heat(..)));
    let is_light = clause.has(|part| matches!(part, Part::Value(Value::Nanometres(_))));
    let found = instrument(draft, clause, |own| match own.noun.class {
        Class::Station("spectrophotometer") => is_light,
        Class::Station("magnetic stirrer" | "centrifuge") => !is_heat && !is_light,
        Class::Station("hot plate") => !is_light,
        Class::Tool("pipette" | "micropipette") => !is_heat && !is_light,
        _ => is_heat && switches(own),
    })?;
    let id = match found {
        None if is_light => draft.the_only(SPECTROPHOTOMETER),
        // With no instrument in sight, it is the temperature of what has been made.
        None if is_heat => return super::heat::temper(draft, clause, super::heat::Aim::Heat),
        found => found.ok_or_else(|| which(clause))?,
    };
    if dial(draft, clause, id)? {
        return Ok(());
    }
    clause.finish()?;
    Err(clause.span.fault(
        Code::MissingAmount,
        "this does not say to what",
        "write it like `Set the hot plate to 60 °C`",
    ))
}

/// Sets whatever the clause gives a value for, and says whether it gives any.
fn dial(draft: &mut Draft, clause: &mut Clause, id: Id) -> Outcome<bool> {
    let count = clause.parts.len();
    if let Some(goal) = clause.heat() {
        let celsius = match goal {
            Temperature::About(own) | Temperature::AtLeast(own) | Temperature::AtMost(own) => own,
            Temperature::Boiling => 100.0,
        };
        draft.entities[id].celsius = Some(celsius);
        draft.perform(Act::Set(id, Dial::Celsius, celsius))?;
    }
    match clause.value() {
        Some(Value::Nanometres(nm)) => draft.perform(Act::Set(id, Dial::Nanometres, nm))?,
        Some(speed) => draft.perform(Act::Speed(id, speed))?,
        None => {}
    }
    if draft.entities[id].is_tool()
        && let Some(level) = clause.level()
    {
        draft.assume("A pipette's volume is set as part of each transfer.".into());
        draft.set_pipette(id, level.value);
    }
    Ok(clause.parts.len() < count)
}

/// "Preheat the oven to 80 °C".
pub(super) fn set_and_start(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    let id = instrument(draft, clause, switches)?.ok_or_else(|| which(clause))?;
    clause.particle("up");
    let is_so = |part: &Part, _| {
        matches!(part, Part::Heat(Temperature::About(own), _) if Some(*own) == draft.entities[id].celsius && draft.entities[id].is_used()).then_some(())
    };
    clause.take(is_so);
    dial(draft, clause, id)?;
    if draft.entities[id].is_running != Some(true) {
        draft.perform(Act::Switch(id, true))?;
    }
    wait::as_said(draft, clause)
}

fn switch(draft: &mut Draft, clause: &mut Clause, on: bool) -> Outcome {
    if clause.says("stirring") && !on && !clause.says("stirrer|plate") {
        clause.objects();
        draft.assume("Stirring stops when its time is up.".into());
        return Ok(());
    }
    let is_heat = clause.says("heating|heat|heater");
    let is_spun = clause.has(|part| matches!(part, Part::Value(_)));
    let suits = |own: &Entity| {
        switches(own) && !(is_heat && [MAGNETIC_STIRRER, CENTRIFUGE].contains(&own.noun))
    };
    let found = instrument(draft, clause, suits)?;
    let id = match found {
        None if is_heat && on => draft.the_only(HOT_PLATE),
        None if is_spun => return spin(draft, clause),
        found => found.ok_or_else(|| which(clause))?,
    };
    turn(draft, clause, id, on)
}

/// Switches it, with any setting and any time that the clause gives.
pub(super) fn turn(draft: &mut Draft, clause: &mut Clause, id: Id, on: bool) -> Outcome {
    let entity = &draft.entities[id];
    match entity.noun {
        noun if noun == LAMP => return super::person::light(draft, id, on),
        noun if noun == CENTRIFUGE && on => return spin(draft, clause),
        noun if noun == CENTRIFUGE || !switches(entity) => {
            let name = draft.name(id);
            draft.assume(format!("The {name} needs no switching on or off."));
            return Ok(());
        }
        _ => {}
    }
    dial(draft, clause, id)?;
    // "Press the button to turn it on" is one step.
    if !matches!(draft.last_act(), Some(&Act::Switch(own, same)) if (own, same) == (id, on)) {
        draft.perform(Act::Switch(id, on))?;
    }
    let loads = draft.occupants(id);
    if let (&[vessel], true, true) =
        (&loads[..], on, draft.entities[id].noun.class == MAGNETIC_STIRRER.class)
    {
        draft.entities[vessel].has_stir_bar = true;
    }
    wait::as_said(draft, clause)
}

fn spin(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    let is_run = clause.thing().is_some_and(is_centrifuge);
    let named = if is_run {
        clause.objects().pop().and_then(|own| own.into_matter().within).map(|own| *own)
    } else {
        station(clause, is_centrifuge)
    };
    let centrifuge = match named {
        Some(thing) => draft.single(&thing)?,
        None => draft.the_only(CENTRIFUGE),
    };
    let (speed, time) = (clause.value(), clause.duration());
    if let Some(Temperature::About(celsius)) = clause.heat() {
        draft.assume(format!(
            "The centrifuge has no cooling, so it runs at room temperature, not at {celsius} °C."
        ));
    }
    clause.particle("down");
    let mut tubes = draft.occupants(centrifuge);
    let is_unsaid =
        clause.thing().map_or(!clause.has(|part| matches!(part, Part::Object(_))), |own| {
            own.noun.is_none() && own.description.tag.is_none()
        });
    if tubes.is_empty() || !is_unsaid {
        tubes = vessels(draft, clause)?;
    } else {
        clause.objects();
    }
    clause.finish()?;
    for &tube in &tubes {
        draft.prefer_tube(tube);
        draft.load(tube, centrifuge)?;
    }
    let was_set = draft.steps.iter().rev().find_map(|step| match step.act {
        Act::Speed(id, speed) | Act::Spin { centrifuge: id, speed, .. } if id == centrifuge => {
            Some(speed)
        }
        _ => None,
    });
    let speed = speed.or(was_set).unwrap_or_else(|| {
        draft.assume(format!("No speed is given, so it is spun at {USUAL_RPM} rpm."));
        Value::Rpm(USUAL_RPM)
    });
    let seconds = match time {
        Some(time) => wait::seconds(draft, &time)?,
        None => {
            let seconds = if clause.says("briefly|quickly") { 10.0 } else { 300.0 };
            draft.assume(format!(
                "No time is given, so it is spun for {}.",
                crate::wording::duration(seconds)
            ));
            seconds
        }
    };
    draft.perform(Act::Spin { centrifuge, speed, seconds })?;
    draft.entities[centrifuge].is_closed = Some(true);
    tubes.iter().for_each(|tube| draft.attend_to(*tube));
    draft.group(&tubes);
    Ok(())
}
