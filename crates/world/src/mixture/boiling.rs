//! Liquids boil away, and leave behind the powders that were dissolved in them.

use super::{Mixture, Portion};
use crate::reagent::Phase;

const WATER_BOILS_CELSIUS: f64 = 100.0;

impl Mixture {
    /// The mean of its liquids' boiling points, and no more than water's if it has any water.
    /// None if there is no liquid.
    pub fn boiling_celsius(&self) -> Option<f64> {
        let grams = self.total(liquid_grams);
        let mean = self.total(|own| liquid_grams(own) * boils(own)) / grams;
        let most = if self.water_grams() > 0.0 { WATER_BOILS_CELSIUS } else { f64::INFINITY };
        (grams > 0.0).then(|| mean.min(most))
    }

    /// Removes and returns the vapour that this much heat makes.
    pub fn boil(&mut self, joules: f64) -> Self {
        // Oil stays behind when water boils.
        const VOLATILE_WITHIN: f64 = 45.0;
        // Latent heats. That of ethanol stands for every other solvent's.
        const WATER_JOULES_PER_G: f64 = 2257.0;
        const OTHER_JOULES_PER_G: f64 = 850.0;
        let Some(celsius) = self.boiling_celsius() else { return Self::default() };
        let volatile_grams = |own: &Portion| {
            if boils(own) <= celsius + VOLATILE_WITHIN { liquid_grams(own) } else { 0.0 }
        };
        let to_dryness = self.total(|own| {
            let water = own.reagent.water_share;
            volatile_grams(own) * (water * WATER_JOULES_PER_G + (1.0 - water) * OTHER_JOULES_PER_G)
        });
        let share = (joules / to_dryness).min(1.0);
        let mut vapour = Self { celsius, ..Self::default() };
        for portion in &mut self.portions {
            let grams = volatile_grams(portion) * share;
            if grams > 0.0 {
                portion.grams -= grams;
                vapour.portions.push(Portion { grams, ..portion.clone() });
            }
        }
        self.crystallise();
        vapour
    }
}

fn liquid_grams(portion: &Portion) -> f64 {
    if portion.reagent.phase == Phase::Liquid { portion.grams } else { 0.0 }
}

fn boils(portion: &Portion) -> f64 {
    portion.reagent.boils_celsius.unwrap_or(WATER_BOILS_CELSIUS)
}
