//! Sets and starts what a vessel is on or in, and waits for its temperature.

use labwright_protocol::procedure::Temperature;
use labwright_robot::ACTION_HZ;
use labwright_world::catalogue::{Dial, Medium};
use labwright_world::{ObjectState, ROOM_CELSIUS, Scene, heat};
use serde::{Deserialize, Serialize};

use super::{Behaviour, Hand, Need, Switch, Turn};
use crate::performer::{Outcome, Performer};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Temper {
    pub vessel: String,
    /// The room, if none.
    pub source: Option<String>,
    pub goal: Temperature,
    /// How long it is kept there.
    pub seconds: f64,
}

impl Behaviour for Temper {
    fn describe(&self) -> String {
        format!("bring the {} {}", self.vessel, describe(self.goal, self.seconds))
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Empty
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        let source = self.source.iter().map(|source| (source.as_str(), Need::Tempers));
        source.chain([(self.vessel.as_str(), Need::Nothing)]).collect()
    }

    fn fault(&self) -> Option<String> {
        fault(self.seconds)
    }

    fn seconds(&self, scene: &Scene) -> f64 {
        // A litre takes hours to cool, but only minutes to boil.
        let longest_lab_s: f64 = if self.source.is_some() { 6000.0 } else { 15000.0 };
        20.0 + self.seconds + (longest_lab_s / scene.time_scale).min(900.0)
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        let vessel = performer.find(&self.vessel)?;
        let mut band = band(self.goal, performer.object(vessel))?;
        let source = self.source.as_ref().map(|name| performer.find(name)).transpose()?;
        let medium =
            source.and_then(|own| performer.object(own).model.tempers).map(|own| own.medium);
        let about = matches!(self.goal, Temperature::About(_));
        match source {
            Some(source) if heat::thermostat(performer.object(source)).is_some() => {
                start(performer, source, band)?;
            }
            Some(_) if !about => {}
            // With no thermostat, it goes on past its goal.
            Some(_) if medium == Some(Medium::Flame) => band[1] = f64::INFINITY,
            Some(_) => band[0] = f64::NEG_INFINITY,
            None => {
                if about {
                    band = [band[0].min(ROOM_CELSIUS - 1.0), band[1].max(ROOM_CELSIUS + 1.0)];
                }
                stop_what_heats(performer, vessel)?;
            }
        }
        keep(performer, vessel, band, self.seconds, |performer| performer.hold_still(0.1))
    }
}

/// The least and the most degrees that count as having reached a goal.
pub(super) fn band(goal: Temperature, vessel: &ObjectState) -> Outcome<[f64; 2]> {
    Ok(match goal {
        Temperature::About(celsius) => [celsius - 1.0, celsius + 1.0],
        Temperature::AtLeast(celsius) => [celsius - 0.3, f64::INFINITY],
        Temperature::AtMost(celsius) => [f64::NEG_INFINITY, celsius + 0.3],
        Temperature::Boiling => {
            [vessel.contents.boiling_celsius().ok_or("it holds no liquid")? - 0.3, f64::INFINITY]
        }
    })
}

/// What to aim at: the middle of a band, or a little way into one that is open.
pub(super) fn aim([least, most]: [f64; 2]) -> f64 {
    const MARGIN: f64 = 4.3;
    match (least.is_finite(), most.is_finite()) {
        (true, true) => (least + most) / 2.0,
        (true, false) => least + MARGIN,
        (false, _) => most - MARGIN,
    }
}

/// Repeats `act`, one action long, until the vessel has been within the band for long enough.
pub(super) fn keep(
    performer: &mut Performer,
    vessel: usize,
    [least, most]: [f64; 2],
    seconds: f64,
    mut act: impl FnMut(&mut Performer) -> Outcome,
) -> Outcome {
    const SHORTEST_S: f64 = 1.2;
    const PATIENCE_S: f64 = 8.0;
    let (mut kept_s, mut stalled_s, mut nearest) = (0.0, 0.0, f64::INFINITY);
    // A person who comes next has seen it get there.
    while kept_s < seconds.max(SHORTEST_S) && performer.truth().person.hand.is_none() {
        act(performer)?;
        let celsius = performer.object(vessel).celsius;
        let off = (celsius - celsius.clamp(least, most)).abs();
        kept_s = if off == 0.0 { kept_s + 1.0 / ACTION_HZ } else { 0.0 };
        stalled_s += 1.0 / ACTION_HZ;
        if off == 0.0 || off < nearest - 1e-3 {
            (stalled_s, nearest) = (0.0, off);
        }
        if stalled_s > PATIENCE_S {
            return Err(format!("it is at {celsius:.1} °C, and comes no nearer").into());
        }
    }
    Ok(())
}

pub(super) fn describe(goal: Temperature, seconds: f64) -> String {
    let goal = match goal {
        Temperature::About(celsius) => format!("to {celsius} °C"),
        Temperature::AtLeast(celsius) => format!("to {celsius} °C or more"),
        Temperature::AtMost(celsius) => format!("to {celsius} °C or less"),
        Temperature::Boiling => "to the boil".into(),
    };
    if seconds > 0.0 { format!("{goal} for {seconds:.1} s") } else { goal }
}

pub(super) fn fault(seconds: f64) -> Option<String> {
    (!(seconds.is_finite() && seconds >= 0.0))
        .then(|| format!("the time is {seconds}, but must be zero or more"))
}

/// A thermostat that would get there is left as it is.
fn start(performer: &mut Performer, source: usize, band: [f64; 2]) -> Outcome {
    let state = performer.object(source);
    let instrument = state.name.clone();
    if !heat::thermostat(state).is_some_and(|set| set > band[0] + 0.25 && set < band[1] - 0.25) {
        let turn = Turn { instrument: instrument.clone(), dial: Dial::Celsius, value: aim(band) };
        turn.perform(performer)?;
    }
    Switch { instrument, on: true }.perform(performer)
}

fn stop_what_heats(performer: &mut Performer, vessel: usize) -> Outcome {
    let objects = &performer.truth().objects;
    let source = heat::source_of(objects, &objects[vessel]).map(|source| &objects[source]);
    match source.filter(|source| source.model.power_key().is_some()) {
        Some(source) => Switch { instrument: source.name.clone(), on: false }.perform(performer),
        None => Ok(()),
    }
}
