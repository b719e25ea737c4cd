//! A button goes down.

use serde::{Deserialize, Serialize};

use super::{Predicate, View};
use crate::validate::Bench;
use crate::{Measurement, Unit};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pressed {
    pub instrument: String,
    pub button: String,
}

impl Pressed {
    fn presses(&self, view: &View) -> u32 {
        let buttons = &view.object(&self.instrument).model.buttons;
        let (then, now) = view.tracks(&self.instrument);
        let index = buttons.iter().position(|button| button.name == self.button);
        index.map_or(0, |index| now.presses[index] - then.presses[index])
    }
}

impl Predicate for Pressed {
    fn describe(&self) -> String {
        format!("The {} button of “{}” is pressed.", self.button, self.instrument)
    }

    fn validate(&self, bench: &Bench) -> Result<(), String> {
        let Self { instrument, button } = self;
        let model = bench.able(instrument, "be pressed", |model| !model.buttons.is_empty())?;
        let known: Vec<_> = model.buttons.iter().map(|own| own.name.as_str()).collect();
        if known.contains(&button.as_str()) {
            return Ok(());
        }
        Err(format!("`{instrument}` has no button `{button}`; it has: {}", known.join(", ")))
    }

    fn measure(&self, view: &View) -> Vec<Measurement> {
        vec![Measurement::new("presses", self.presses(view).into(), Unit::Count).at_least(1.0)]
    }

    fn has_begun(&self, view: &View) -> bool {
        self.presses(view) > 0
    }
}
