//! What a vessel holds.

mod acidity;
mod appearance;
mod boiling;
mod dissolving;
mod end_point;
mod hue;
mod reactions;

use std::sync::Arc;

pub use appearance::Appearance;
pub use end_point::{EndPoint, Hue, Reach};
pub(crate) use reactions::reacting_species;

use crate::reagent::Phase;
use crate::{ROOM_CELSIUS, Reagent};

#[derive(Debug, Clone, PartialEq)]
pub struct Portion {
    pub reagent: Arc<Reagent>,
    /// All that is present, dissolved or not.
    pub grams: f64,
    /// The part of it that is still grains; none of a liquid is.
    pub undissolved_grams: f64,
}

impl Portion {
    /// What it measured as it went in, if it is a liquid.
    pub fn ml(&self) -> Option<f64> {
        (self.reagent.phase == Phase::Liquid).then(|| self.grams / self.reagent.grams_per_ml)
    }

    /// The part of it that is liquid or dissolved.
    fn fluid_grams(&self) -> f64 {
        self.grams - self.undissolved_grams
    }

    fn fluid_ml(&self) -> f64 {
        match &self.reagent.dissolves {
            Some(dissolves) => self.fluid_grams() * dissolves.ml_per_gram,
            None => self.fluid_grams() / self.reagent.grams_per_ml,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Mixture {
    portions: Vec<Portion>,
    celsius: f64,
    /// The variance of composition from place to place, times the mass.
    segregation_g: f64,
    /// The most that it has been since it last gained a new substance.
    hottest_celsius: f64,
}

impl Default for Mixture {
    fn default() -> Self {
        Self {
            portions: Vec::new(),
            celsius: ROOM_CELSIUS,
            segregation_g: 0.0,
            hottest_celsius: ROOM_CELSIUS,
        }
    }
}

impl Mixture {
    pub fn of(reagent: Arc<Reagent>, grams: f64) -> Self {
        let undissolved_grams = if reagent.phase == Phase::Powder { grams } else { 0.0 };
        let celsius = reagent.celsius;
        Self {
            portions: vec![Portion { reagent, grams, undissolved_grams }],
            celsius,
            segregation_g: 0.0,
            hottest_celsius: celsius,
        }
    }

    pub fn portions(&self) -> &[Portion] {
        &self.portions
    }

    pub fn celsius(&self) -> f64 {
        self.celsius
    }

    pub fn set_celsius(&mut self, celsius: f64) {
        self.celsius = celsius;
    }

    pub fn grams(&self) -> f64 {
        self.total(|portion| portion.grams)
    }

    /// Of the substance with this name, dissolved or not.
    pub fn grams_of(&self, name: &str) -> f64 {
        self.total(|portion| if portion.reagent.name == name { portion.grams } else { 0.0 })
    }

    /// All that went in as powder, dissolved or not.
    pub fn solids_grams(&self) -> f64 {
        self.total(|own| if own.reagent.phase == Phase::Powder { own.grams } else { 0.0 })
    }

    pub fn undissolved_grams(&self) -> f64 {
        self.total(|portion| portion.undissolved_grams)
    }

    /// The room it takes up, with the air between the grains of a powder.
    pub fn volume_ml(&self) -> f64 {
        self.sediment_ml().max(self.airless_ml())
    }

    /// The liquid with what is dissolved in it.
    pub fn liquid_ml(&self) -> f64 {
        self.total(Portion::fluid_ml)
    }

    /// The bed of grains, with the air or liquid between them.
    pub fn sediment_ml(&self) -> f64 {
        self.total(|portion| portion.undissolved_grams / portion.reagent.poured_grams_per_ml())
    }

    /// It heaps and slides rather than flows: there is too little liquid to cover the grains.
    pub fn is_powder(&self) -> bool {
        self.undissolved_grams() > 0.0 && self.sediment_ml() >= self.airless_ml()
    }

    /// From 0, with each substance still by itself, to 1, the same throughout.
    pub fn mixedness(&self) -> f64 {
        let grams = self.grams();
        let unmixed_g = grams - self.total(|portion| portion.grams.powi(2)) / grams;
        if unmixed_g > 1e-9 { (1.0 - self.segregation_g / unmixed_g).clamp(0.0, 1.0) } else { 1.0 }
    }

    /// Removes the same share of everything, from 0 to 1.
    pub fn take(&mut self, share: f64) -> Self {
        if share >= 1.0 {
            return std::mem::take(self);
        }
        let share = share.max(0.0);
        let taken = self.scaled(share);
        for (kept, taken) in self.portions.iter_mut().zip(&taken.portions) {
            kept.grams -= taken.grams;
            kept.undissolved_grams =
                (kept.undissolved_grams - taken.undissolved_grams).min(kept.grams);
        }
        self.segregation_g -= taken.segregation_g;
        taken
    }

    /// The same in all but amount, for working out what would happen.
    pub fn scaled(&self, factor: f64) -> Self {
        let mut scaled = self.clone();
        for portion in &mut scaled.portions {
            portion.grams *= factor;
            portion.undissolved_grams *= factor;
        }
        scaled.segregation_g *= factor;
        scaled
    }

    /// As [`add`](Self::add), but falling from a height, which stirs what it lands in.
    pub fn pour_in(&mut self, other: Self) {
        // Doubling the contents this way leaves a sixteenth of the unevenness that was there.
        const CHURN: f64 = 4.0;
        let before = self.grams();
        self.add(other);
        if self.grams() > before && before > 0.0 {
            self.segregation_g *= (before / self.grams()).powf(CHURN);
        }
    }

    pub fn add(&mut self, other: Self) {
        let (own_heat, other_heat) = (self.joules_per_kelvin(), other.joules_per_kelvin());
        if other_heat <= 0.0 {
            return;
        }
        self.celsius += (other.celsius - self.celsius) * (other_heat / (own_heat + other_heat));
        self.segregation_g += other.segregation_g + self.contrast_g(&other);
        if own_heat <= 0.0 {
            self.hottest_celsius = other.hottest_celsius;
        } else if other.portions.iter().any(|new| self.grams_of(&new.reagent.name) <= 0.0) {
            self.hottest_celsius = self.celsius;
        }
        for portion in other.portions {
            match self.portions.iter_mut().find(|own| own.reagent.name == portion.reagent.name) {
                Some(own) => {
                    own.grams += portion.grams;
                    own.undissolved_grams += portion.undissolved_grams;
                }
                None => self.portions.push(portion),
            }
        }
    }

    /// Lets `lab_seconds` pass. `agitation` is 0 at rest and about 1 under brisk stirring.
    pub fn advance(&mut self, lab_seconds: f64, agitation: f64) {
        const STEP_S: f64 = 0.25;
        const MOST_STEPS: f64 = 400.0;
        // What diffusion and convection do by themselves, as a share of brisk stirring.
        const AT_REST: f64 = 0.01;
        const BLENDING_S: f64 = 1.5;
        if lab_seconds <= 0.0 || self.grams() <= 0.0 {
            return;
        }
        self.hottest_celsius = self.hottest_celsius.max(self.celsius);
        let motion = AT_REST + agitation.max(0.0);
        self.segregation_g *= (-lab_seconds * motion / BLENDING_S).exp();
        let steps = if self.is_dissolving() { (lab_seconds / STEP_S).ceil() } else { 1.0 };
        let steps = steps.min(MOST_STEPS);
        for _ in 0..steps as u32 {
            self.dissolve(motion * lab_seconds / steps);
        }
    }

    /// The variance between two parts, times their mass, as when two samples are pooled.
    fn contrast_g(&self, other: &Self) -> f64 {
        let (own_g, other_g) = (self.grams(), other.grams());
        if own_g <= 0.0 {
            return 0.0;
        }
        let overlap = |a: &Self, b: &Self| {
            a.total(|own| own.grams / a.grams() * b.grams_of(&own.reagent.name) / b.grams())
        };
        let distance = overlap(self, self) + overlap(other, other) - 2.0 * overlap(self, other);
        distance.max(0.0) * own_g * other_g / (own_g + other_g)
    }

    pub fn airless_ml(&self) -> f64 {
        self.total(|own| own.fluid_ml() + own.undissolved_grams / own.reagent.grams_per_ml)
    }

    pub(crate) fn joules_per_kelvin(&self) -> f64 {
        self.total(|portion| portion.grams * portion.reagent.joules_per_gram_kelvin)
    }

    /// Starts from 0, since an empty `sum` is -0.
    fn total(&self, each: impl Fn(&Portion) -> f64) -> f64 {
        self.portions.iter().fold(0.0, |sum, portion| sum + each(portion))
    }
}
