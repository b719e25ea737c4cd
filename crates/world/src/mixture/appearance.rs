//! How a mixture looks, by the law of Beer and Lambert.

use std::f64::consts::LN_10;

use glamx::DVec3;

use super::reactions::Reacted;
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

/// One dissolved thing that takes light out.
struct Absorber<'a> {
    /// The factor on the figures below.
    strength: f64,
    absorbance_per_m: DVec3,
    peaks: &'a [[f64; 3]],
}

/// How much there is of something, and its sRGB, which is white if none.
type Coloured = (f64, Option<[u8; 3]>);

impl Mixture {
    pub fn appearance(&self) -> Appearance {
        let reacted = self.reacted();
        let absorbers = self.absorbers(&reacted);
        let absorbance = absorbers.iter().map(|own| own.absorbance_per_m * own.strength);
        let hazes = self.hazes(&reacted);
        let grains = self.portions.iter().map(|own| (own.undissolved_grams, own.reagent.colour));
        Appearance {
            absorbance_per_m: absorbance.sum::<DVec3>().to_array(),
            cloudiness: 1.0 - (-total(&hazes) * PATH_M).exp(),
            cloud_colour: mean_colour(&hazes),
            powder_colour: mean_colour(&grains.collect::<Vec<_>>()),
        }
    }

    /// What a spectrophotometer reads against water: decadic, with what is scattered.
    pub fn absorbance(&self, nanometres: f64, path_cm: f64) -> f64 {
        let reacted = self.reacted();
        let absorbers = self.absorbers(&reacted);
        let absorbed = absorbers.iter().map(|own| own.per_cm(nanometres));
        let scattered = decadic_per_cm(total(&self.hazes(&reacted)));
        (absorbed.sum::<f64>() + scattered) * path_cm
    }

    fn absorbers(&self, reacted: &Reacted) -> Vec<Absorber<'_>> {
        let liquid_ml = self.liquid_ml().max(1e-12);
        let indicates = self.portions.iter().any(|own| !own.reagent.absorbance_by_ph.is_empty());
        let ph = indicates.then(|| self.ph()).flatten();
        let supplied = self.portions.iter().map(|portion| {
            let reagent = &portion.reagent;
            let absorbance_per_m = match ph.filter(|_| !reagent.absorbance_by_ph.is_empty()) {
                Some(ph) => DVec3::from_slice(&interpolate(&reagent.absorbance_by_ph, ph)[1..]),
                None => DVec3::from(reagent.absorbance_per_m),
            };
            let ml_at_full_strength = match reagent.phase {
                Phase::Liquid => portion.fluid_ml(),
                Phase::Powder => portion.fluid_grams() * 100.0,
            };
            let strength = ml_at_full_strength / liquid_ml * reacted.unfaded(portion);
            Absorber { strength, absorbance_per_m, peaks: &reagent.peaks }
        });
        let made = reacted.tints().map(|(strength, tint)| Absorber {
            strength,
            absorbance_per_m: tint.absorbance_per_m.into(),
            peaks: &tint.peaks,
        });
        supplied.chain(made).collect()
    }

    /// What scatters light, each by so much a metre.
    fn hazes(&self, reacted: &Reacted) -> Vec<Coloured> {
        // The finest grains of a powder hang in the liquid: so much haze for each gram a millilitre.
        const FINES_PER_M: f64 = 120.0;
        // All of a fresh precipitate does: so much for each mole a litre.
        const PRECIPITATE_PER_M: f64 = 8000.0;
        let liquid_ml = self.liquid_ml().max(1e-12);
        let supplied = |own: &Portion| {
            let haze =
                own.reagent.haze_per_m * own.fluid_ml() + FINES_PER_M * own.undissolved_grams;
            (haze / liquid_ml, own.reagent.colour)
        };
        let made = reacted.solids.iter().map(|&(molar, srgb)| (molar * PRECIPITATE_PER_M, srgb));
        self.portions.iter().map(supplied).chain(made).collect()
    }
}

impl Absorber<'_> {
    /// From its peaks, or for want of any from its colour.
    fn per_cm(&self, nanometres: f64) -> f64 {
        let own = if self.peaks.is_empty() {
            let [red, green, blue] = self.absorbance_per_m.to_array();
            let rows = [[450.0, blue], [540.0, green], [620.0, red], [780.0, 0.0]];
            decadic_per_cm(interpolate(&rows, nanometres)[1])
        } else {
            let bell = |&[at, width, height]: &[f64; 3]| {
                height * (-0.5 * ((nanometres - at) / width).powi(2)).exp()
            };
            self.peaks.iter().map(bell).sum()
        };
        own * self.strength
    }
}

fn decadic_per_cm(per_m: f64) -> f64 {
    per_m / 100.0 / LN_10
}

fn total(all: &[Coloured]) -> f64 {
    all.iter().fold(0.0, |sum, (amount, _)| sum + amount)
}

fn mean_colour(all: &[Coloured]) -> [u8; 3] {
    let whole = total(all);
    if whole <= 0.0 {
        return WHITE;
    }
    std::array::from_fn(|channel| {
        let own = |(amount, srgb): &Coloured| amount * f64::from(srgb.unwrap_or(WHITE)[channel]);
        (all.iter().map(own).sum::<f64>() / whole).round() as u8
    })
}
