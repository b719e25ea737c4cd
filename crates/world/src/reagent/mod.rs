//! Substances and their properties.

mod forms;
mod formula;
mod look_up;
mod naming;
mod table;
mod wording;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use look_up::{Dosed, Identified};
pub use naming::MolarMass;
pub(crate) use table::Entry;
pub use wording::is_water;

use crate::ROOM_CELSIUS;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    Liquid,
    Powder,
}

/// All that the world needs to know of a substance, so that a scene file stands alone.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reagent {
    /// The protocol's own name for it.
    pub name: String,
    pub phase: Phase,
    /// Of the liquid, or of a powder's grains.
    pub grams_per_ml: f64,
    /// Of a powder as it is poured, with the air between its grains.
    pub bulk_grams_per_ml: Option<f64>,
    /// How warm its stock is.
    #[serde(default = "room_celsius")]
    pub celsius: f64,
    pub joules_per_gram_kelvin: f64,
    /// Of a liquid that does not boil as water does.
    pub boils_celsius: Option<f64>,
    /// The share of a liquid's mass that is water, and so dissolves powders.
    #[serde(default, skip_serializing_if = "is_default")]
    pub water_share: f64,
    /// In sRGB, of a powder or of the haze in a liquid. White if none.
    pub colour: Option<[u8; 3]>,
    /// In red, green and blue: of a liquid as it is, or of 1 g of a powder dissolved in 100 mL.
    /// The share of light that passes is `exp(-absorbance × metres)`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub absorbance_per_m: [f64; 3],
    /// For an indicator, rows of pH and the absorbance there in red, green and blue.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub absorbance_by_ph: Vec<[f64; 4]>,
    /// Its spectrum, at the strength of `absorbance_per_m`: rows of a wavelength and a standard
    /// deviation in nanometres, and the decadic absorbance of 1 cm there.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub peaks: Vec<[f64; 3]>,
    /// How strongly a liquid scatters light, in the same terms as absorbance.
    #[serde(default, skip_serializing_if = "is_default")]
    pub haze_per_m: f64,
    /// A powder without this does not dissolve.
    pub dissolves: Option<Dissolves>,
    pub acid_base: Option<AcidBase>,
    /// The ions and molecules that it brings to reactions, in moles a kilogram.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub species: BTreeMap<String, f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dissolves {
    /// Rows of degrees Celsius and the grams that 100 g of water can hold there.
    pub solubility: Vec<[f64; 2]>,
    /// For a pinch, stirred briskly in water at room temperature.
    pub seconds: f64,
    /// The volume that it adds once dissolved.
    pub ml_per_gram: f64,
    /// The grams that 100 g of an alcohol, DMSO or another such solvent can hold.
    #[serde(default, skip_serializing_if = "is_default")]
    pub in_solvents: f64,
}

/// An acid, or the salt or base that is left when it has lost protons.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AcidBase {
    /// In a kilogram of the reagent as it is supplied.
    pub mol_per_kg: f64,
    /// Of the fully protonated form, rising. A strong base has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pka: Vec<f64>,
    /// As supplied: 0 for acetic acid, 1 for sodium acetate, ammonia or sodium hydroxide, and
    /// between the two for a buffer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub protons_lost: f64,
}

impl Reagent {
    /// As it lies in its stock: the figure that turns a volume of it into a mass.
    pub fn poured_grams_per_ml(&self) -> f64 {
        self.bulk_grams_per_ml.unwrap_or(self.grams_per_ml)
    }

    /// The grams that dissolve in 100 g of water.
    pub fn solubility(&self, celsius: f64) -> f64 {
        self.dissolves.as_ref().map_or(0.0, |own| interpolate(&own.solubility, celsius)[1])
    }

    /// The first thing wrong with its figures, if any is.
    pub(crate) fn problem(&self) -> Option<&'static str> {
        let positive = |value: f64| value.is_finite() && value > 0.0;
        let amount = |value: &f64| value.is_finite() && *value >= 0.0;
        let powder = self.phase == Phase::Powder;
        let bulk = |bulk| powder && positive(bulk) && bulk <= self.grams_per_ml;
        let dissolves = |own: &Dissolves| {
            let rows = &own.solubility;
            let table = !rows.is_empty() && rises(rows) && rows.iter().flatten().all(amount);
            let figures = amount(&own.ml_per_gram) && amount(&own.in_solvents);
            powder && table && positive(own.seconds) && figures
        };
        let acid = |own: &AcidBase| {
            amount(&own.mol_per_kg)
                && amount(&own.protons_lost)
                && own.pka.iter().all(|pka| pka.abs() <= 20.0)
        };
        let mut optics = self.absorbance_per_m.iter().chain(self.absorbance_by_ph.iter().flatten());
        let rules = [
            (positive(self.grams_per_ml), "needs `grams_per_ml` above 0"),
            (
                self.bulk_grams_per_ml.is_none_or(bulk),
                "may have `bulk_grams_per_ml` only as a powder, above 0 and up to `grams_per_ml`",
            ),
            ((-100.0..=400.0).contains(&self.celsius), "needs `celsius` from -100 to 400"),
            (positive(self.joules_per_gram_kelvin), "needs `joules_per_gram_kelvin` above 0"),
            ((0.0..=1.0).contains(&self.water_share), "needs `water_share` from 0 to 1"),
            (
                optics.all(amount) && amount(&self.haze_per_m) && rises(&self.absorbance_by_ph),
                "needs absorbance and haze of 0 or more, with any rows in order of rising pH",
            ),
            (
                self.dissolves.as_ref().is_none_or(dissolves),
                "may have `dissolves` only as a powder, with `seconds` above 0 and rows of \
                 `solubility` in order of rising temperature",
            ),
            (
                self.acid_base.as_ref().is_none_or(acid),
                "needs `mol_per_kg` and `protons_lost` of 0 or more, and each `pka` from -20 to 20",
            ),
            (
                self.peaks.iter().all(|peak| peak.iter().all(amount) && positive(peak[1])),
                "needs `peaks` of a wavelength, a width above 0 and a height",
            ),
            (self.species.values().all(amount), "needs 0 or more of each of its species"),
            (
                self.boils_celsius.is_none_or(|celsius| (30.0..=400.0).contains(&celsius)),
                "needs `boils_celsius` from 30 to 400",
            ),
        ];
        rules.into_iter().find(|(kept, _)| !kept).map(|(_, problem)| problem)
    }
}

/// The row whose first column is `at`, by straight lines between rows and level beyond them.
pub fn interpolate<const N: usize>(rows: &[[f64; N]], at: f64) -> [f64; N] {
    let above = rows.partition_point(|row| row[0] < at);
    match (rows[..above].last(), rows.get(above)) {
        (Some(low), Some(high)) => {
            let share = (at - low[0]) / (high[0] - low[0]);
            std::array::from_fn(|column| low[column] + share * (high[column] - low[column]))
        }
        (low, high) => low.or(high).copied().unwrap_or([0.0; N]),
    }
}

fn rises<const N: usize>(rows: &[[f64; N]]) -> bool {
    rows.windows(2).all(|pair| pair[0][0] < pair[1][0])
}

/// To five significant figures, so that a scene file reads well.
fn rounded(value: f64) -> f64 {
    format!("{value:.4e}").parse().unwrap_or(value)
}

fn room_celsius() -> f64 {
    ROOM_CELSIUS
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
