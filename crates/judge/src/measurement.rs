//! One measured value beside what was asked of it.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

/// A value on its limit passes, even if sums of tenths have left it a hair outside.
const ROUNDING: f64 = 1e-9;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Unit {
    Grams,
    Ml,
    Percent,
    Seconds,
    Mm,
    MmPerSecond,
    Degrees,
    DegreesPerSecond,
    Count,
    Celsius,
    /// A pH or an absorbance.
    Number,
    /// 1 for yes and 0 for no.
    YesNo,
}

impl Unit {
    /// Like `2.5 mL`.
    pub fn show(self, value: f64) -> String {
        format!("{}{}", figure(value), self.suffix())
    }

    fn suffix(self) -> &'static str {
        match self {
            Self::Grams => " g",
            Self::Ml => " mL",
            Self::Percent => "%",
            Self::Seconds => " s",
            Self::Mm => " mm",
            Self::MmPerSecond => " mm/s",
            Self::Degrees => "°",
            Self::DegreesPerSecond => "°/s",
            Self::Count | Self::Number | Self::YesNo => "",
            Self::Celsius => " °C",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    pub name: Cow<'static, str>,
    #[serde(deserialize_with = "number_or_null")]
    pub value: f64,
    pub unit: Unit,
    /// What the protocol asks for, where it gives a figure.
    pub target: Option<f64>,
    /// How far from the target it may be, in the same unit.
    pub tolerance: Option<f64>,
    /// The thresholds. With neither, the value is only recorded.
    pub least: Option<f64>,
    pub most: Option<f64>,
}

impl Measurement {
    pub fn passed(&self) -> bool {
        !self.is_over() && self.least.is_none_or(|least| self.value >= least - ROUNDING)
    }

    pub(crate) fn is_over(&self) -> bool {
        !self.most.is_none_or(|most| self.value <= most + ROUNDING)
    }

    pub(crate) fn new(name: impl Into<Cow<'static, str>>, value: f64, unit: Unit) -> Self {
        let name = name.into();
        Self { name, value, unit, target: None, tolerance: None, least: None, most: None }
    }

    /// Something that must be so.
    pub(crate) fn fact(name: impl Into<Cow<'static, str>>, is_so: bool) -> Self {
        Self::new(name, f64::from(u8::from(is_so)), Unit::YesNo).at_least(1.0)
    }

    pub(crate) fn at_least(self, least: f64) -> Self {
        Self { least: Some(least), ..self }
    }

    pub(crate) fn at_most(self, most: f64) -> Self {
        Self { most: Some(most), ..self }
    }

    /// It may fall short of the target by the tolerance, and exceed it freely.
    pub(crate) fn reaching(self, target: f64, tolerance: f64) -> Self {
        Self { target: Some(target), tolerance: Some(tolerance), ..self }
            .at_least(target - tolerance)
    }

    pub(crate) fn within(self, target: f64, tolerance: f64) -> Self {
        self.reaching(target, tolerance).at_most(target + tolerance)
    }
}

impl fmt::Display for Measurement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.unit == Unit::YesNo {
            return write!(f, "{}: {}", self.name, if self.value > 0.0 { "yes" } else { "no" });
        }
        let unit = self.unit.suffix();
        write!(f, "{}: {}", self.name, self.unit.show(self.value))?;
        match (self.least.map(figure), self.most.map(figure)) {
            (Some(least), Some(most)) => write!(f, " (needs {least} to {most}{unit})"),
            (Some(least), None) => write!(f, " (needs at least {least}{unit})"),
            (None, Some(most)) => write!(f, " (needs at most {most}{unit})"),
            (None, None) => Ok(()),
        }
    }
}

/// To two decimals, or more for a small value, without trailing zeros.
pub(crate) fn figure(value: f64) -> f64 {
    let scale = if value.abs() < 1.0 { 1e4 } else { 1e2 };
    (value * scale).round() / scale + 0.0
}

/// JSON has null for a value that is not finite.
fn number_or_null<'de, D: serde::Deserializer<'de>>(given: D) -> Result<f64, D::Error> {
    Ok(Option::deserialize(given)?.unwrap_or(f64::NAN))
}
