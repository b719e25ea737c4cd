//! The knobs and the power key by which an instrument is set and switched.

use super::{Dial, Model, Setting};

impl Model {
    /// The index among its parts of the knob that turns this setting.
    pub fn knob(&self, dial: Dial) -> Option<usize> {
        self.setting(dial)?;
        self.parts.iter().position(|part| part.name == dial.knob_name())
    }

    /// The index among its buttons of the key that switches it on and off.
    pub fn power_key(&self) -> Option<usize> {
        (self.switches && !self.buttons.is_empty()).then_some(0)
    }
}

impl Dial {
    pub fn knob_name(self) -> String {
        format!("{} knob", self.unit())
    }
}

impl Setting {
    /// How far its knob turns for one step, in radians.
    pub fn detent(&self) -> f64 {
        let steps = (self.range[1] - self.range[0]) / self.step;
        (240.0 / steps).clamp(1.5, 3.0).to_radians()
    }

    /// Where its knob stands for a value: clockwise from where it starts.
    pub fn angle_of(&self, value: f64) -> f64 {
        (value - self.initial) / self.step * self.detent()
    }

    pub fn value_at(&self, angle: f64) -> f64 {
        self.nearest(self.initial + angle / self.detent() * self.step)
    }

    /// The nearest value that it can show.
    pub fn nearest(&self, value: f64) -> f64 {
        let steps = ((value - self.initial) / self.step).round();
        (self.initial + steps * self.step).clamp(self.range[0], self.range[1])
    }

    /// Why it cannot be set to this, if it cannot.
    pub fn refuses(&self, value: f64) -> Option<String> {
        let ([least, most], unit) = (self.range, self.dial.unit());
        (!(least..=most).contains(&value))
            .then(|| format!("goes from {least} to {most} {unit}, and cannot be set to {value}"))
    }
}
