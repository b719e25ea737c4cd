//! Where an addition stops: at a pH, or at a colour.

use serde::{Deserialize, Serialize};

use super::Mixture;
use crate::cavity::bisect;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum EndPoint {
    /// From whichever side the mixture starts on.
    Ph(f64),
    Colour(Hue),
}

/// A colour as a person would name it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Hue {
    Colourless,
    White,
    Pink,
    Red,
    Orange,
    Yellow,
    Green,
    Blue,
    Purple,
    Brown,
    Black,
}

impl EndPoint {
    /// The least of `titrant` that takes `mixture` there, in millilitres, if `most_ml` is enough.
    /// The titrant is taken to be without end.
    pub fn ml_needed(self, mixture: &Mixture, titrant: &Mixture, most_ml: f64) -> Option<f64> {
        let after = |ml: f64| {
            let mut both = mixture.clone();
            both.add(titrant.scaled(ml / titrant.volume_ml()));
            both.settle();
            both
        };
        let start = after(0.0);
        // A colour in the middle of an indicator's range is passed through, so the first turn is sought.
        let turned = |ml: f64| match self {
            Self::Ph(_) => self.is_reached(&start, &after(ml)),
            Self::Colour(hue) => after(ml).hue() == hue,
        };
        (titrant.volume_ml() > 0.0 && turned(most_ml)).then(|| bisect(0.0, most_ml, turned))
    }

    /// Whether what was `start` has come this far.
    pub fn is_reached(self, start: &Mixture, now: &Mixture) -> bool {
        match self {
            Self::Ph(goal) => match (start.ph(), now.ph()) {
                (Some(start), Some(now)) => (now - goal) * (goal - start) >= 0.0,
                _ => false,
            },
            Self::Colour(hue) => now.hue() == hue,
        }
    }
}

impl Mixture {
    /// Of the liquid, seen through a small flask.
    pub fn hue(&self) -> Hue {
        const PATH_M: f64 = 0.04;
        let [red, green, blue] =
            self.appearance().absorbance_per_m.map(|own| (-own * PATH_M).exp());
        let (most, least) = (red.max(green).max(blue), red.min(green).min(blue));
        let degrees = (3f64.sqrt() * (green - blue)).atan2(2.0 * red - green - blue).to_degrees();
        match degrees.rem_euclid(360.0) {
            _ if most < 0.05 => Hue::Black,
            _ if most - least < 0.08 => Hue::Colourless,
            ..12.0 | 345.0.. => Hue::Red,
            ..42.0 => Hue::Orange,
            ..72.0 => Hue::Yellow,
            ..165.0 => Hue::Green,
            ..255.0 => Hue::Blue,
            ..300.0 => Hue::Purple,
            _ => Hue::Pink,
        }
    }
}
