//! A knob is left at a value.

use labwright_world::catalogue::Dial;
use serde::{Deserialize, Serialize};

use super::{Predicate, View};
use crate::measurement::figure;
use crate::validate::{Bench, positive};
use crate::{Measurement, Unit};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dialled {
    pub instrument: String,
    pub dial: Dial,
    pub value: f64,
    /// Either way, in the dial's unit. The nearest value that the knob can give always passes.
    pub tolerance: f64,
}

impl Dialled {
    pub(crate) fn new(instrument: String, dial: Dial, value: f64) -> Self {
        let tolerance = match dial {
            Dial::Celsius => 1.0,
            Dial::Nanometres => 2.0,
            Dial::Rpm | Dial::Microlitres => figure(0.03 * value).max(0.01),
        };
        Self { instrument, dial, value, tolerance }
    }

    fn setting(&self, view: &View) -> Measurement {
        let instrument = view.object(&self.instrument);
        let index = instrument.model.setting(self.dial).expect("the judge has validated the dial");
        let tolerance = self.tolerance.max(instrument.model.settings[index].step / 2.0);
        let name = format!("set to ({})", self.dial.unit());
        Measurement::new(name, instrument.settings[index], Unit::Count)
            .within(self.value, tolerance)
    }
}

impl Predicate for Dialled {
    fn describe(&self) -> String {
        let (Self { instrument, value, tolerance, .. }, unit) = (self, self.dial.unit());
        format!("“{instrument}” is set to {value} ± {tolerance} {unit}, and let go.")
    }

    fn validate(&self, bench: &Bench) -> Result<(), String> {
        let to = format!("be set in {}", self.dial.unit());
        let model =
            bench.able(&self.instrument, &to, |model| model.setting(self.dial).is_some())?;
        let mut own = model.settings.iter().filter(|setting| setting.dial == self.dial);
        match own.find_map(|setting| setting.refuses(self.value)) {
            Some(refusal) => Err(format!("`{}` {refusal}", self.instrument)),
            None => positive(&[("tolerance", self.tolerance)]),
        }
    }

    fn measure(&self, view: &View) -> Vec<Measurement> {
        vec![
            self.setting(view),
            Measurement::fact("let go", !view.object(&self.instrument).touched),
        ]
    }

    fn has_begun(&self, view: &View) -> bool {
        let (then, now) = view.tracks(&self.instrument);
        let index = view.object(&self.instrument).model.setting(self.dial);
        index.is_some_and(|index| then.settings[index] != now.settings[index])
    }
}
