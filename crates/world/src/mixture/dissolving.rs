//! Grains shrink at a rate set by motion, heat and how far the water is from saturation.

use super::{Mixture, Portion};
use crate::ROOM_CELSIUS;

impl Mixture {
    /// Whether there is water enough, at the present temperature, for every grain.
    pub fn can_all_dissolve(&self) -> bool {
        let fits = |own: &Portion| own.undissolved_grams <= 0.0 || own.grams <= self.room_g(own);
        self.portions.iter().all(fits)
    }

    /// Takes it to where long stirring would, at the present temperature.
    pub fn settle(&mut self) {
        for index in 0..self.portions.len() {
            self.portions[index].undissolved_grams = self.least_left_g(&self.portions[index]);
        }
        self.segregation_g = 0.0;
    }

    /// What the water can no longer hold, now that it is colder or less, comes out as grains.
    pub(crate) fn crystallise(&mut self) {
        for index in 0..self.portions.len() {
            let portion = &self.portions[index];
            if portion.reagent.dissolves.is_some() {
                let grains = portion.undissolved_grams.max(portion.grams - self.room_g(portion));
                self.portions[index].undissolved_grams = grains;
            }
        }
    }

    pub(super) fn is_dissolving(&self) -> bool {
        self.portions.iter().any(|own| self.least_left_g(own) < own.undissolved_grams)
    }

    /// The cube-root law of Hixson and Crowell, for as long as `stirred_s` of brisk stirring.
    pub(super) fn dissolve(&mut self, stirred_s: f64) {
        const KELVIN_TO_DOUBLE: f64 = 25.0;
        // A gram of solute in each gram of water makes a syrup in which all is this much slower.
        const THICKENING: f64 = 3.0;
        for index in 0..self.portions.len() {
            let portion = &self.portions[index];
            let least_left = self.least_left_g(portion);
            let Some(dissolves) = &portion.reagent.dissolves else { continue };
            if least_left >= portion.undissolved_grams {
                continue;
            }
            let solutes = self.solids_grams() - self.undissolved_grams();
            let pace = ((self.celsius - ROOM_CELSIUS) / KELVIN_TO_DOUBLE).exp2()
                * (1.0 - portion.fluid_grams() / self.room_g(portion))
                / (1.0 + THICKENING * solutes / (self.water_grams() + self.solvent_grams()));
            let size = (portion.undissolved_grams / portion.grams).cbrt();
            let shrunk = size - pace * stirred_s / dissolves.seconds;
            let left = (portion.grams * shrunk.powi(3)).max(least_left);
            self.portions[index].undissolved_grams = left.min(portion.undissolved_grams);
        }
    }

    pub(super) fn water_grams(&self) -> f64 {
        self.total(|portion| portion.fluid_grams() * portion.reagent.water_share)
    }

    /// Alcohols, DMSO and the like.
    fn solvent_grams(&self) -> f64 {
        self.total(|own| match own.reagent.boils_celsius {
            Some(_) => own.fluid_grams() * (1.0 - own.reagent.water_share),
            None => 0.0,
        })
    }

    /// The most of it that the liquid can hold.
    fn room_g(&self, portion: &Portion) -> f64 {
        let in_solvents = portion.reagent.dissolves.as_ref().map_or(0.0, |own| own.in_solvents);
        portion.reagent.solubility(self.celsius) * self.water_grams() / 100.0
            + in_solvents * self.solvent_grams() / 100.0
    }

    fn least_left_g(&self, portion: &Portion) -> f64 {
        (portion.grams - self.room_g(portion)).max(0.0).min(portion.undissolved_grams)
    }
}
