//! An object is left alone on an instrument until the reading is steady.

use labwright_world::catalogue::Sense;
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
    /// How far a steady reading may wander, in grams or in absorbance.
    pub within: f64,
    pub steady_for_s: f64,
}

impl Measured {
    pub(crate) fn new(object: String, instrument: String) -> Self {
        Self { object, instrument, within: 0.02, steady_for_s: 1.0 }
    }

    /// It is on the instrument and untouched, so only time is wanting.
    pub(crate) fn is_in_place(&self, view: &View) -> bool {
        let object = view.object(&self.object);
        object.support == Support::Object(view.index(&self.instrument)) && !object.touched
    }
}

impl Predicate for Measured {
    fn describe(&self) -> String {
        let Self { object, instrument, within, steady_for_s } = self;
        format!(
            "“{object}” is left alone on “{instrument}” until the reading has stayed within \
             {within} for {steady_for_s} s."
        )
    }

    fn validate(&self, bench: &Bench) -> Result<(), String> {
        bench.able(&self.object, "be weighed", |model| !model.fixed)?;
        bench.able(&self.instrument, "weigh, or read an absorbance", |model| {
            model.weighs_up_to_g.is_some() || model.senses == Some(Sense::Absorbance)
        })?;
        positive(&[("within", self.within), ("steady_for_s", self.steady_for_s)])?;
        let problem = format!("`steady_for_s` must be {LONGEST_STEADY_S} at most");
        require(self.steady_for_s <= LONGEST_STEADY_S, &problem)
    }

    fn measure(&self, view: &View) -> Vec<Measurement> {
        let reading = view.object(&self.instrument).reading;
        let readings = view.tracks(&self.instrument).1.readings.iter().rev();
        let close = |own: f64| reading.is_some_and(|now| (own - now).abs() <= self.within + 1e-9);
        let steady = readings.take_while(|(_, own)| close(*own)).last();
        let since = steady.map_or(view.now.seconds, |(seconds, _)| *seconds);
        let since = since.max(view.tracks(&self.object).1.disturbed_s).max(view.then.seconds);
        let mut found = vec![
            Measurement::fact("untouched on the instrument", self.is_in_place(view)),
            Measurement::new("steady for", view.now.seconds - since, Unit::Seconds)
                .at_least(self.steady_for_s),
        ];
        let weighs = view.object(&self.instrument).model.senses.is_none();
        let unit = if weighs { Unit::Grams } else { Unit::Number };
        found.extend(reading.map(|value| Measurement::new("reading", value, unit)));
        found
    }
}
