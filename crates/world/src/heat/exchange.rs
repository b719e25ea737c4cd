//! Heat flows in proportion to a difference of temperature, so each step is an exact exponential.

use std::f64::consts::{PI, TAU};

use crate::{Model, ROOM_CELSIUS};

/// Newton's law.
#[derive(Debug, Clone, Copy)]
pub(super) struct Exchange {
    pub watts_per_kelvin: f64,
    /// Where the temperature would end up, in degrees Celsius.
    pub towards: f64,
}

impl Exchange {
    /// Convection, radiation and evaporation together.
    pub fn with_room(model: &Model) -> Self {
        Self::over(skin(model), 16.0, ROOM_CELSIUS)
    }

    /// Air that a fan keeps moving.
    pub fn with_chamber(model: &Model, celsius: f64) -> Self {
        Self::over(skin(model), 35.0, celsius)
    }

    pub fn with_bath(model: &Model, celsius: f64) -> Self {
        const DEPTH: f64 = 0.03;
        let wall = TAU * model.radius() * model.height().min(DEPTH);
        Self::over(base(model) + wall, 300.0, celsius)
    }

    /// At the plate's full power.
    pub fn with_plate(model: &Model) -> Self {
        Self::over(base(model), 250.0, 350.0)
    }

    /// A narrow base lets most of the flame go by.
    pub fn with_flame(model: &Model, closeness: f64) -> Self {
        let caught = (model.radius() / 0.03).clamp(0.3, 1.0);
        Self { watts_per_kelvin: 0.1 * caught * closeness, towards: 900.0 }
    }

    fn over(square_metres: f64, watts_per_square_metre_kelvin: f64, towards: f64) -> Self {
        Self { watts_per_kelvin: square_metres * watts_per_square_metre_kelvin, towards }
    }

    /// Both at once.
    pub fn and(self, other: Self) -> Self {
        let watts_per_kelvin = self.watts_per_kelvin + other.watts_per_kelvin;
        Self {
            watts_per_kelvin,
            towards: self.towards + other.watts(self.towards) / watts_per_kelvin,
        }
    }

    pub fn with_watts(self, watts: f64) -> Self {
        Self { towards: self.towards + watts / self.watts_per_kelvin, ..self }
    }

    /// Into something at this temperature.
    pub fn watts(self, celsius: f64) -> f64 {
        self.watts_per_kelvin * (self.towards - celsius)
    }

    pub fn after(self, celsius: f64, joules_per_kelvin: f64, seconds: f64) -> f64 {
        let left = (-seconds * self.watts_per_kelvin / joules_per_kelvin).exp();
        self.towards + (celsius - self.towards) * left
    }

    /// None unless `to` is on the way.
    pub fn seconds(self, from: f64, to: f64, joules_per_kelvin: f64) -> Option<f64> {
        let left = (to - self.towards) / (from - self.towards);
        (left > 0.0 && left <= 1.0).then(|| -left.ln() * joules_per_kelvin / self.watts_per_kelvin)
    }
}

/// A source of heat under a thermostat.
#[derive(Debug, Clone, Copy)]
pub(super) struct Heater {
    pub on: Exchange,
    pub off: Exchange,
    pub set_celsius: f64,
    /// What it gives a boiling liquid for each degree that it is set above the boil.
    pub simmer_watts_per_kelvin: f64,
}

impl Heater {
    /// With no thermostat.
    pub fn steady(exchange: Exchange) -> Self {
        let always = f64::INFINITY;
        Self { on: exchange, off: exchange, set_celsius: always, simmer_watts_per_kelvin: always }
    }

    /// The temperature after a time, and the joules that have gone into boiling.
    pub fn after(&self, celsius: f64, capacity: f64, boils: f64, seconds: f64) -> (f64, f64) {
        let (flashed, celsius) = (capacity * (celsius - boils).max(0.0), celsius.min(boils));
        if celsius > self.set_celsius {
            return (self.off.after(celsius, capacity, seconds).max(self.set_celsius), flashed);
        }
        // It cannot cool below the room.
        let unheated = self.off.after(celsius, capacity, seconds);
        let heated = self.on.after(celsius, capacity, seconds).min(self.set_celsius).max(unheated);
        if heated <= boils {
            return (heated, flashed);
        }
        let boiling_s = seconds - self.on.seconds(celsius, boils, capacity).unwrap_or(0.0);
        let simmer = self.simmer_watts_per_kelvin * (self.set_celsius - boils);
        (boils, flashed + self.on.watts(boils).min(simmer) * boiling_s)
    }
}

fn base(model: &Model) -> f64 {
    PI * model.radius().powi(2)
}

/// The area of the upright cylinder that contains it.
fn skin(model: &Model) -> f64 {
    (2.0 * base(model) + TAU * model.radius() * model.height()).max(1e-6)
}
