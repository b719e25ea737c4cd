//! A vessel and its contents come to a temperature, and are kept there.

use labwright_protocol::procedure::Temperature;
use labwright_world::catalogue::{Dial, Medium};
use labwright_world::{Model, ROOM_CELSIUS, heat};
use serde::{Deserialize, Serialize};

use super::{Check, Predicate, Tolerance, View};
use crate::measurement::figure;
use crate::validate::{Bench, positive, require};
use crate::{Measurement, Unit};

/// Merely passing through a temperature takes less than this.
const SHORTEST_S: f64 = 1.0;
/// The furthest above a wick that a held vessel is still over the flame, in metres.
const OVER_FLAME: f64 = 0.1;

/// Times are the robot's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tempered {
    pub vessel: String,
    /// The room, if none.
    pub source: Option<String>,
    /// Over the source, and not on or in it.
    pub held: bool,
    pub goal: Temperature,
    pub tolerance_celsius: f64,
    /// Without a break, from when the goal is reached.
    pub seconds: f64,
    pub short_by_s: f64,
}

impl Tempered {
    pub(crate) fn new(
        vessel: String,
        source: Option<String>,
        held: bool,
        goal: Temperature,
        seconds: f64,
    ) -> Self {
        let tolerance_celsius = figure(goal.tolerance());
        Self { vessel, source, held, goal, tolerance_celsius, seconds, short_by_s: seconds / 20.0 }
    }

    /// Whether this step may itself do what a later one asks for: set or start a source.
    pub(crate) fn implies(&self, later: &Check) -> bool {
        match later {
            Check::Tempered(_) => true,
            Check::Dialled(own) => {
                own.dial == Dial::Celsius && self.source.as_ref() == Some(&own.instrument)
            }
            Check::Switched(own) if own.on => self.source.as_ref() == Some(&own.instrument),
            Check::Switched(_) => self.source.is_none(),
            _ => false,
        }
    }

    fn temperature(&self, view: &View) -> Measurement {
        let (vessel, tolerance) = (view.object(&self.vessel), self.tolerance_celsius);
        let found = Measurement::new("temperature", vessel.celsius, Unit::Celsius);
        let celsius = match self.goal {
            Temperature::About(celsius) => celsius,
            Temperature::AtLeast(celsius) => return found.reaching(celsius, tolerance),
            Temperature::AtMost(celsius) => {
                return Measurement { least: None, ..found.within(celsius, tolerance) };
            }
            Temperature::Boiling => {
                return match vessel.contents.boiling_celsius() {
                    Some(celsius) => found.reaching(celsius, tolerance),
                    None => Measurement::fact("holds a liquid", false),
                };
            }
        };
        // What has no thermostat, and is not held, takes it on past its goal.
        let about = found.within(celsius, tolerance);
        match self.source.as_ref().map(|name| view.object(name)) {
            Some(source) if self.held || heat::thermostat(source).is_some() => about,
            Some(source) if is_flame(&source.model) => Measurement { most: None, ..about },
            Some(_) => Measurement { least: None, ..about },
            None => about
                .at_least(celsius.min(ROOM_CELSIUS) - tolerance)
                .at_most(celsius.max(ROOM_CELSIUS) + tolerance),
        }
    }

    /// All that must be so beside the temperature.
    fn conditions(&self, view: &View) -> Vec<Measurement> {
        let Some(name) = &self.source else { return Vec::new() };
        let (vessel, source) = (view.object(&self.vessel), view.object(name));
        let mut found = vec![if self.held {
            let over = heat::height_over(source, vessel).is_some_and(|gap| gap <= OVER_FLAME);
            Measurement::fact(format!("over “{name}”"), over)
        } else {
            Measurement::fact(format!("on or in “{name}”"), heat::closeness(source, vessel) > 0.0)
        }];
        if source.model.switches || is_flame(&source.model) {
            found.push(Measurement::fact(format!("“{name}” is on"), source.running));
        }
        // Or a vessel on its way to some other temperature would pass.
        if let (Temperature::About(celsius), Some(set)) = (self.goal, heat::thermostat(source)) {
            let ends_at = set.min(vessel.contents.boiling_celsius().unwrap_or(set));
            let ends_at = Measurement::new("thermostat", ends_at, Unit::Celsius);
            found.push(ends_at.within(celsius, self.tolerance_celsius));
        }
        found
    }
}

impl Predicate for Tempered {
    fn describe(&self) -> String {
        let tolerance = self.tolerance_celsius;
        let goal = match self.goal {
            Temperature::About(celsius) => format!("{celsius} ± {tolerance} °C"),
            Temperature::AtLeast(celsius) => format!("{celsius} °C or more, less {tolerance} °C"),
            Temperature::AtMost(celsius) => format!("{celsius} °C or less, plus {tolerance} °C"),
            Temperature::Boiling => format!("within {tolerance} °C of the boil"),
        };
        let how = if self.held { "over" } else { "by" };
        let by = self.source.as_ref().map(|name| format!(" {how} “{name}”")).unwrap_or_default();
        let kept = figure(self.dwell_s());
        format!(
            "“{}” is brought{by} to {goal}, and kept so for {kept} s of the robot's time.",
            self.vessel
        )
    }

    fn validate(&self, bench: &Bench) -> Result<(), String> {
        bench.able(&self.vessel, "be heated or cooled", |model| model.tempers.is_none())?;
        match (&self.source, self.held) {
            (Some(source), true) => {
                bench.carried(&self.vessel)?;
                bench.able(source, "heat what is held over it", is_flame)?;
            }
            (Some(source), false) => {
                bench.able(source, "heat or cool", |model| model.tempers.is_some())?;
            }
            (None, held) => require(!held, "`held` needs a `source` to hold it over")?,
        }
        if let Temperature::About(own) | Temperature::AtLeast(own) | Temperature::AtMost(own) =
            self.goal
        {
            require(own.is_finite(), "`goal` must be a finite temperature")?;
        }
        positive(&[("tolerance_celsius", self.tolerance_celsius)])?;
        let times = self.seconds.is_finite() && (0.0..=self.seconds).contains(&self.short_by_s);
        require(times, "`short_by_s` must be from 0 to `seconds`")
    }

    fn measure(&self, view: &View) -> Vec<Measurement> {
        let mut found = self.conditions(view);
        found.push(self.temperature(view));
        found
    }

    fn dwell_s(&self) -> f64 {
        (self.seconds - self.short_by_s).max(SHORTEST_S)
    }

    fn lasts(&self) -> bool {
        true
    }

    fn is_under_way(&self, view: &View) -> bool {
        const STEADY: f64 = 1e-5;
        let (found, warmed) = (self.temperature(view), view.tracks(&self.vessel).1.warmed);
        let nearer = if found.is_over() { -warmed } else { warmed };
        nearer > STEADY && self.conditions(view).iter().all(Measurement::passed)
    }

    fn has_begun(&self, view: &View) -> bool {
        let started = |source: &String| {
            let (then, now) = view.tracks(source);
            view.object(source).model.switches && now.running && !then.running
        };
        if self.held { self.conditions(view)[0].passed() } else { self.source.iter().any(started) }
    }

    fn tolerance(&self) -> Option<Tolerance> {
        let Self { seconds, short_by_s, .. } = *self;
        (seconds - short_by_s > SHORTEST_S).then_some(Tolerance::Duration { seconds, short_by_s })
    }
}

fn is_flame(model: &Model) -> bool {
    model.tempers.is_some_and(|tempers| tempers.medium == Medium::Flame)
}
