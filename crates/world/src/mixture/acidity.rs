//! pH, as the one value at which the charges in an ideal solution balance.

use super::Mixture;
use super::reactions::hydroxides;
use crate::cavity::bisect;
use crate::reagent::AcidBase;

pub(super) const PKW: f64 = 14.0;

impl Mixture {
    /// None if there is no liquid, or only a damp powder.
    pub fn ph(&self) -> Option<f64> {
        let litres = self.liquid_ml() / 1000.0;
        if litres <= 0.0 || self.is_powder() {
            return None;
        }
        let metals = hydroxides(&self.species());
        let anions_exceed_cations = |ph: f64| {
            let given_mol = self.total(|portion| {
                portion.reagent.acid_base.as_ref().map_or(0.0, |own| {
                    own.mol_per_kg * portion.fluid_grams() / 1000.0 * protons_given(own, ph)
                })
            });
            let by_metals = metals.iter().map(|(metal, molar)| metal.protons_given(*molar, ph));
            given_mol / litres + by_metals.sum::<f64>() + 10f64.powf(ph - PKW) >= 10f64.powf(-ph)
        };
        Some(bisect(-2.0, 16.0, anions_exceed_cations))
    }
}

/// The mean number of protons that one molecule, as supplied, has given up at this pH.
fn protons_given(acid: &AcidBase, ph: f64) -> f64 {
    let (mut abundance, mut all, mut lost) = (1.0, 1.0, 0.0);
    for (count, pka) in (1..).zip(&acid.pka) {
        abundance *= 10f64.powf(ph - pka);
        all += abundance;
        lost += abundance * f64::from(count);
    }
    lost / all - acid.protons_lost
}
