//! What the substances in a mixture make of each other. It is worked out afresh from what went in,
//! so it changes how the mixture looks and never what it is said to hold.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::acidity::PKW;
use super::{Mixture, Portion};
use crate::cavity::bisect;

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    toml::from_str(include_str!("../../data/reactions.toml"))
        .expect("the built-in reaction table is tested")
});

/// Moles a litre, by species.
pub(super) type Molarities<'a> = BTreeMap<&'a str, f64>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    reaction: Vec<Reaction>,
    hydroxide: Vec<Hydroxide>,
    coloured: Vec<String>,
    dissolved: BTreeMap<String, Tint>,
    solid: BTreeMap<String, [u8; 3]>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Reaction {
    takes: BTreeMap<String, f64>,
    #[serde(default)]
    makes: BTreeMap<String, f64>,
    pksp: Option<f64>,
    ph: Option<[f64; 2]>,
    celsius: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Hydroxide {
    metal: String,
    charge: f64,
    pka: f64,
    pksp: f64,
    colour: Option<[u8; 3]>,
    dissolves_ph: Option<[f64; 2]>,
}

/// The colour of 1 mol/L.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Tint {
    pub absorbance_per_m: [f64; 3],
    #[serde(default)]
    pub peaks: Vec<[f64; 3]>,
}

/// A mixture once its reactions have run.
#[derive(Default)]
pub(super) struct Reacted<'a> {
    supplied: Molarities<'a>,
    left: Molarities<'a>,
    /// Each with its moles a litre and its sRGB, which is white if none.
    pub solids: Vec<(f64, Option<[u8; 3]>)>,
}

impl Mixture {
    /// As they went in. Grains that have yet to dissolve take no part.
    pub(super) fn species(&self) -> Molarities<'_> {
        let mut all = Molarities::new();
        let ml = self.liquid_ml().max(1e-12);
        for portion in &self.portions {
            let suspended = portion.reagent.dissolves.is_none();
            let grams = if suspended { portion.grams } else { portion.fluid_grams() };
            for (name, mol_per_kg) in &portion.reagent.species {
                *all.entry(name).or_default() += mol_per_kg * grams / ml;
            }
        }
        all
    }

    pub(super) fn reacted(&self) -> Reacted<'_> {
        let supplied = self.species();
        let Some(ph) = (!supplied.is_empty()).then(|| self.ph()).flatten() else {
            return Reacted::default();
        };
        let mut left = supplied.clone();
        let hottest = self.hottest_celsius.max(self.celsius);
        for reaction in TABLE.reaction.iter().filter(|own| own.celsius.is_none_or(|c| hottest >= c))
        {
            reaction.run(&mut left, ph);
        }
        let made = left.iter().filter_map(|(name, molar)| Some((*molar, TABLE.solid.get(*name)?)));
        let mut solids: Vec<_> = made.map(|(molar, colour)| (molar, Some(*colour))).collect();
        for (hydroxide, molar) in hydroxides(&left) {
            let solid = hydroxide.solid(molar, ph);
            left.insert(&hydroxide.metal, molar - solid);
            let redissolved = hydroxide.dissolves_ph.map_or(0.0, |ends| ramp(ends, ph));
            solids.push((solid * (1.0 - redissolved), hydroxide.colour));
        }
        Reacted { supplied, left, solids }
    }
}

impl Reacted<'_> {
    /// The share of a portion's own colour that is left.
    pub fn unfaded(&self, portion: &Portion) -> f64 {
        let coloured = portion.reagent.species.keys().filter(|name| TABLE.coloured.contains(name));
        let share = |name: &String| {
            let supplied = self.supplied.get(name.as_str()).filter(|molar| **molar > 0.0)?;
            Some(self.left.get(name.as_str())? / supplied)
        };
        coloured.filter_map(share).fold(1.0, f64::min)
    }

    /// What has been made that is coloured and dissolved, with its moles a litre.
    pub fn tints(&self) -> impl Iterator<Item = (f64, &'static Tint)> {
        self.left.iter().filter_map(|(name, molar)| {
            let made = molar - self.supplied.get(name).unwrap_or(&0.0);
            Some((made.max(0.0), TABLE.dissolved.get(*name)?))
        })
    }
}

impl Reaction {
    fn run(&'static self, present: &mut Molarities, ph: f64) {
        let molar = |name: &String| present.get(name.as_str()).copied().unwrap_or(0.0);
        let each = self.takes.iter().map(|(name, count)| molar(name) / count);
        let most = each.fold(f64::INFINITY, f64::min);
        if most <= 0.0 {
            return;
        }
        let stays_dissolved = |extent: f64, pksp: f64| {
            let left =
                |(name, count): (_, &f64)| (molar(name) - extent * count).max(0.0).powf(*count);
            self.takes.iter().map(left).product::<f64>() <= 10f64.powf(-pksp)
        };
        let extent = match self.pksp {
            None => most,
            Some(pksp) if stays_dissolved(0.0, pksp) => return,
            Some(pksp) => bisect(0.0, most, |extent| stays_dissolved(extent, pksp)),
        } * self.ph.map_or(1.0, |ends| ramp(ends, ph));
        for (sign, side) in [(-1.0, &self.takes), (1.0, &self.makes)] {
            for (name, count) in side {
                let molar = present.entry(name).or_default();
                *molar = (*molar + sign * extent * count).max(0.0);
            }
        }
    }
}

/// Those of the metals present, each with the metal's moles a litre.
pub(super) fn hydroxides(present: &Molarities) -> Vec<(&'static Hydroxide, f64)> {
    let all = TABLE.hydroxide.iter();
    all.filter_map(|own| Some((own, *present.get(own.metal.as_str())?))).collect()
}

impl Hydroxide {
    /// Of `molar` of the metal, the moles a litre that come out of solution at this pH.
    fn solid(&self, molar: f64, ph: f64) -> f64 {
        let free = 10f64.powf(self.charge * (PKW - ph) - self.pksp);
        (molar - free * (1.0 + 10f64.powf(ph - self.pka))).max(0.0)
    }

    /// The moles a litre of protons that `molar` of the metal sets free at this pH.
    pub fn protons_given(&self, molar: f64, ph: f64) -> f64 {
        let solid = self.solid(molar, ph);
        solid * self.charge + (molar - solid) / (1.0 + 10f64.powf(self.pka - ph))
    }
}

/// From 0 at the first end to 1 at the second.
fn ramp([from, to]: [f64; 2], at: f64) -> f64 {
    ((at - from) / (to - from)).clamp(0.0, 1.0)
}

/// Every species that some reaction takes, in order.
pub(crate) fn reacting_species() -> Vec<&'static str> {
    let taken = TABLE.reaction.iter().flat_map(|reaction| reaction.takes.keys());
    let all = taken.chain(TABLE.hydroxide.iter().map(|own| &own.metal));
    let mut names: Vec<_> = all.map(String::as_str).collect();
    names.sort_unstable();
    names.dedup();
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_that_is_made_shows_or_reacts_further() {
        let reacting = reacting_species();
        for name in TABLE.reaction.iter().flat_map(|reaction| reaction.makes.keys()) {
            let shows = TABLE.solid.contains_key(name) || TABLE.dissolved.contains_key(name);
            assert!(shows || reacting.contains(&name.as_str()), "{name}");
        }
    }
}
