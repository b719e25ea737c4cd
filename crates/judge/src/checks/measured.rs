//! An object is left alone on an instrument until the reading is steady.

use labwright_world::truth::Support;
use serde::{Deserialize, Serialize};

use super::{Predicate, View};
use crate::history::LONGEST_STEADY_S;
use crate::validate::{Bench, positive, require};
use crate::{Measurement, Unit};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Measured {
    pub object: String,
    pub instrument: String,
    /// How far a steady reading may wander.
    pub within_g: f64,
    pub steady_for_s: f64,
}

impl Measured {
    pub(crate) fn new(object: String, instrument: String) -> Self {
        Self { object, instrument, within_g: 0.02, steady_for_s: 1.0 }
    }

    /// It is on the instrument and untouched, so only time is wanting.
    pub(crate) fn is_in_place(&self, view: &View) -> bool {
        let object = view.object(&self.object);
        object.support == Support::Object(view.index(&self.instrument)) && !object.touched
    }
}

impl Predicate for Measured {
    fn describe(&self) -> String {
        let Self { object, instrument, within_g, steady_for_s } = self;
        format!(
            "“{object}” is left alone on “{instrument}” until the reading has stayed within \
             {within_g} g for {steady_for_s} s."
        )
    }

    fn validate(&self, bench: &Bench) -> Result<(), String> {
        bench.able(&self.object, "be weighed", |model| !model.fixed)?;
        bench.able(&self.instrument, "weigh", |model| model.weighs_up_to_g.is_some())?;
        positive(&[("within_g", self.within_g), ("steady_for_s", self.steady_for_s)])?;
        let problem = format!("`steady_for_s` must be {LONGEST_STEADY_S} at most");
        require(self.steady_for_s <= LONGEST_STEADY_S, &problem)
    }

    fn measure(&self, view: &View) -> Vec<Measurement> {
        let reading = view.object(&self.instrument).reading;
        let readings = view.tracks(&self.instrument).1.readings.iter().rev();
        let close = |own: f64| reading.is_some_and(|now| (own - now).abs() <= self.within_g + 1e-9);
        let steady = readings.take_while(|(_, own)| close(*own)).last();
        let since = steady.map_or(view.now.seconds, |(seconds, _)| *seconds);
        let since = since.max(view.tracks(&self.object).1.disturbed_s).max(view.then.seconds);
        let mut found = vec![
            Measurement::fact("untouched on the instrument", self.is_in_place(view)),
            Measurement::new("steady for", view.now.seconds - since, Unit::Seconds)
                .at_least(self.steady_for_s),
        ];
        found.extend(reading.map(|grams| Measurement::new("reading", grams, Unit::Grams)));
        found
    }
}
