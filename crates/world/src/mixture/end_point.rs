//! Where an addition stops: at a pH, or at a colour.

use serde::{Deserialize, Serialize};

use super::Mixture;
use crate::DROP_ML;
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

/// The millilitres of titrant that count as having stopped at an end point.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Reach {
    pub least_ml: f64,
    /// What just gets there.
    pub needed_ml: f64,
    pub most_ml: f64,
}

impl Reach {
    /// The nearest to the end point that leaves `margin_ml` to either side, or else the middle.
    pub fn aim_ml(self, margin_ml: f64) -> f64 {
        let margin_ml = margin_ml.min((self.most_ml - self.least_ml) / 2.0);
        self.needed_ml.max(self.least_ml + margin_ml).min(self.most_ml - margin_ml)
    }
}

impl Hue {
    /// What else a person might call it, best first.
    fn neighbours(self) -> &'static [Self] {
        match self {
            Self::Pink => &[Self::Purple, Self::Red],
            Self::Red => &[Self::Pink],
            Self::Purple => &[Self::Pink],
            Self::Brown => &[Self::Orange],
            Self::Blue => &[Self::Black],
            Self::Black => &[Self::Blue],
            _ => &[],
        }
    }
}

impl EndPoint {
    /// More than any vessel on the bench would be given.
    pub const MOST_TITRANT_ML: f64 = 1000.0;

    /// The least of `titrant` that takes `mixture` there, in millilitres, if `most_ml` is enough.
    /// The titrant is taken to be without end.
    pub fn ml_needed(self, mixture: &Mixture, titrant: &Mixture, most_ml: f64) -> Option<f64> {
        let titration = Titration::new(mixture, titrant, most_ml)?;
        match self {
            Self::Ph(goal) => titration.to_ph(goal, goal > titration.after(0.0).ph()?),
            Self::Colour(hue) => {
                [hue].iter().chain(hue.neighbours()).find_map(|&hue| titration.to_hue(hue))
            }
        }
    }

    /// It may be passed by the share `excess` of what is needed, or by two drops if that is more.
    /// A pH may also be missed by a tenth either way.
    pub fn reach(self, mixture: &Mixture, titrant: &Mixture, excess: f64) -> Option<Reach> {
        const PH_TOLERANCE: f64 = 0.1;
        let needed_ml = self.ml_needed(mixture, titrant, Self::MOST_TITRANT_ML)?;
        let most_ml = needed_ml + (excess * needed_ml).max(2.0 * DROP_ML);
        let Self::Ph(goal) = self else {
            return Some(Reach { least_ml: needed_ml, needed_ml, most_ml });
        };
        // Near the titrant's own pH, any amount more would stay within the tolerance.
        let titration = Titration::new(mixture, titrant, 2.0 * most_ml)?;
        let rises = goal > titration.after(0.0).ph()?;
        let onwards = if rises { PH_TOLERANCE } else { -PH_TOLERANCE };
        let [short, past] = [goal - onwards, goal + onwards].map(|ph| titration.to_ph(ph, rises));
        Some(Reach {
            least_ml: short.unwrap_or(needed_ml),
            needed_ml,
            most_ml: past.unwrap_or(titration.most_ml).max(most_ml),
        })
    }
}

/// What a mixture would be after more and more of a titrant.
struct Titration<'a> {
    mixture: &'a Mixture,
    titrant: &'a Mixture,
    most_ml: f64,
}

impl<'a> Titration<'a> {
    fn new(mixture: &'a Mixture, titrant: &'a Mixture, most_ml: f64) -> Option<Self> {
        (titrant.volume_ml() > 0.0).then_some(Self { mixture, titrant, most_ml })
    }

    fn after(&self, ml: f64) -> Mixture {
        let mut both = self.mixture.clone();
        both.add(self.titrant.scaled(ml / self.titrant.volume_ml()));
        both.settle();
        both
    }

    fn to_ph(&self, goal: f64, rises: bool) -> Option<f64> {
        self.first(0.0, |now| now.ph().is_some_and(|ph| (ph >= goal) == rises))
    }

    /// From one change of colour to the next, since a colour may come and go within a drop.
    fn to_hue(&self, goal: Hue) -> Option<f64> {
        const MOST_CHANGES: usize = 12;
        let mut ml = 0.0;
        for _ in 0..MOST_CHANGES {
            let hue = self.after(ml).hue();
            if hue == goal {
                return Some(ml);
            }
            ml = self.first(ml, |now| now.hue() != hue)?;
        }
        None
    }

    /// The least, from `from_ml` on, for which it is so. Much more may undo it again, by dilution.
    fn first(&self, from_ml: f64, is_so: impl Fn(&Mixture) -> bool) -> Option<f64> {
        const GROWTH: f64 = 1.25;
        let is_so = |ml: f64| is_so(&self.after(ml));
        let (mut low, mut high) = (from_ml, from_ml);
        while !is_so(high) {
            if high >= self.most_ml {
                return None;
            }
            (low, high) = (high, (high * GROWTH + DROP_ML).min(self.most_ml));
        }
        Some(bisect(low, high, is_so))
    }
}
