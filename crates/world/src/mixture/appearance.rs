//! How a mixture looks, by the law of Beer and Lambert.

use glamx::DVec3;

use super::{Mixture, Portion};
use crate::reagent::{Phase, interpolate};

const WHITE: [u8; 3] = [244, 243, 238];
/// Through which cloudiness is judged: the width of a small beaker.
const PATH_M: f64 = 0.05;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Appearance {
    /// Of the liquid, in red, green and blue. The share that passes is `exp(-absorbance × metres)`.
    pub absorbance_per_m: [f64; 3],
    /// Of the liquid, from 0, clear, to 1, like milk.
    pub cloudiness: f64,
    /// sRGB of what makes it cloudy.
    pub cloud_colour: [u8; 3],
    /// sRGB of the powder, or of the sediment under a liquid.
    pub powder_colour: [u8; 3],
}

impl Mixture {
    pub fn appearance(&self) -> Appearance {
        let liquid_ml = self.liquid_ml().max(1e-12);
        let indicates = self.portions.iter().any(|own| !own.reagent.absorbance_by_ph.is_empty());
        let ph = indicates.then(|| self.ph()).flatten();
        let absorbance = self.portions.iter().map(|portion| {
            let reagent = &portion.reagent;
            let own = match ph.filter(|_| !reagent.absorbance_by_ph.is_empty()) {
                Some(ph) => DVec3::from_slice(&interpolate(&reagent.absorbance_by_ph, ph)[1..]),
                None => DVec3::from(reagent.absorbance_per_m),
            };
            let ml_at_full_strength = match reagent.phase {
                Phase::Liquid => portion.fluid_ml(),
                Phase::Powder => portion.fluid_grams() * 100.0,
            };
            own * (ml_at_full_strength / liquid_ml)
        });
        // The finest grains of a powder hang in the liquid: so much haze for each gram a millilitre.
        const FINES_PER_M: f64 = 120.0;
        let haze = |own: &Portion| {
            (own.reagent.haze_per_m * own.fluid_ml() + FINES_PER_M * own.undissolved_grams)
                / liquid_ml
        };
        Appearance {
            absorbance_per_m: absorbance.sum::<DVec3>().to_array(),
            cloudiness: 1.0 - (-self.total(haze) * PATH_M).exp(),
            cloud_colour: self.mean_colour(haze),
            powder_colour: self.mean_colour(|portion| portion.undissolved_grams),
        }
    }

    fn mean_colour(&self, weight: impl Fn(&Portion) -> f64) -> [u8; 3] {
        let all = self.total(&weight);
        if all <= 0.0 {
            return WHITE;
        }
        std::array::from_fn(|channel| {
            let own = |portion: &Portion| portion.reagent.colour.unwrap_or(WHITE)[channel];
            (self.total(|portion| weight(portion) * f64::from(own(portion))) / all).round() as u8
        })
    }
}
