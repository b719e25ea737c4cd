//! One substance in its other forms: dissolved, dried, buffered, or as another hydrate.

use super::formula::WATER_GRAMS_PER_MOL;
use super::{AcidBase, Dissolves, Phase, Reagent, rounded, table};

pub(super) fn ml_per_gram(solute: &Reagent) -> f64 {
    solute.dissolves.as_ref().map_or(1.0 / solute.grams_per_ml, |own| own.ml_per_gram)
}

/// `grams` of the solute, made up to 100 mL with water.
pub(super) fn solution(solute: &Reagent, grams: f64) -> Reagent {
    let water = &table::named("water").reagent;
    let solute_ml = grams * ml_per_gram(solute);
    let total_grams = grams + (100.0 - solute_ml) * water.grams_per_ml;
    let share = grams / total_grams;
    let by_mass = |own: f64, other: f64| rounded(share * own + (1.0 - share) * other);
    let powder = solute.phase == Phase::Powder;
    let tint = |own: f64| rounded(own * if powder { grams } else { solute_ml / 100.0 });
    let suspended = powder && solute.dissolves.is_none();
    let mut acid_base = solute.acid_base.clone();
    if let Some(own) = &mut acid_base {
        own.mol_per_kg = rounded(own.mol_per_kg * share);
    }
    let (by_ph, species) = (solute.absorbance_by_ph.iter(), solute.species.iter());
    Reagent {
        grams_per_ml: rounded(total_grams / 100.0),
        joules_per_gram_kelvin: by_mass(
            solute.joules_per_gram_kelvin,
            water.joules_per_gram_kelvin,
        ),
        water_share: by_mass(solute.water_share, 1.0),
        colour: solute.colour.filter(|_| suspended),
        absorbance_per_m: solute.absorbance_per_m.map(tint),
        absorbance_by_ph: by_ph.map(|&[ph, r, g, b]| [ph, tint(r), tint(g), tint(b)]).collect(),
        haze_per_m: if suspended { rounded(20.0 * grams) } else { 0.0 },
        peaks: solute.peaks.iter().map(|&[at, width, height]| [at, width, tint(height)]).collect(),
        acid_base,
        species: species.map(|(name, own)| (name.clone(), rounded(own * share))).collect(),
        // Spirits boil much as their solvent does.
        boils_celsius: solute
            .boils_celsius
            .filter(|own| *own < 100.0)
            .map(|own| by_mass(own, 100.0)),
        ..water.clone()
    }
}

/// The powder of which `grams` make 100 mL of this liquid.
pub(super) fn dried(liquid: &Reagent, grams: f64) -> Reagent {
    let powder = &table::named("powder").reagent;
    let mut dry = Reagent { name: liquid.name.clone(), ..powder.clone() };
    let (by_ph, in_solvents) = (&liquid.absorbance_by_ph, 10.0);
    (dry.absorbance_per_m, dry.absorbance_by_ph) = (liquid.absorbance_per_m, by_ph.clone());
    (dry.peaks, dry.species) = (liquid.peaks.clone(), liquid.species.clone());
    dry.acid_base = liquid.acid_base.clone();
    let solubility = vec![[20.0, (25.0 * grams).max(30.0)]];
    dry.dissolves = dry.dissolves.map(|own| Dissolves { solubility, in_solvents, ..own });
    enrich(&mut dry, 100.0 * liquid.grams_per_ml / grams, 1.0 / grams);
    dry
}

/// The hydrate of `to` grams a mole, from that of `from`.
pub(super) fn rehydrated(salt: &Reagent, from: f64, to: f64) -> Reagent {
    // A hydrate that melts in its own water is as soluble as this.
    const LEAST_FREE_WATER: f64 = 10.0;
    let mut other = salt.clone();
    if (to - from).abs() < WATER_GRAMS_PER_MOL / 4.0 {
        return other;
    }
    enrich(&mut other, from / to, from / to);
    if let Some(dissolves) = &mut other.dissolves {
        dissolves.ml_per_gram =
            rounded(((dissolves.ml_per_gram * from + to - from) / to).max(0.02));
        for [_, grams] in &mut dissolves.solubility {
            let mol = *grams / from;
            let free_water = (100.0 - mol * (to - from)).max(LEAST_FREE_WATER);
            *grams = rounded(100.0 * mol * to / free_water);
        }
    }
    other
}

/// Multiplies what a gram of it brings to reactions, and the depth of its colour.
fn enrich(reagent: &mut Reagent, moles: f64, depth: f64) {
    let acid = reagent.acid_base.iter_mut().map(|own| &mut own.mol_per_kg);
    acid.chain(reagent.species.values_mut()).for_each(|own| *own = rounded(*own * moles));
    let by_ph = reagent.absorbance_by_ph.iter_mut().flat_map(|row| &mut row[1..]);
    let peaks = reagent.peaks.iter_mut().map(|[.., height]| height);
    let optics = reagent.absorbance_per_m.iter_mut().chain(by_ph).chain(peaks);
    optics.for_each(|own| *own = rounded(*own * depth));
}

/// Whether it has a group that takes or gives protons near this pH.
pub(super) fn buffers_at(own: &AcidBase, ph: f64) -> bool {
    own.mol_per_kg > 0.0 && own.pka.iter().any(|pka| (pka - ph).abs() <= 2.5)
}

/// Neutralised just so far that the charges balance at that pH.
pub(super) fn titrated(acid: AcidBase, ph: f64) -> AcidBase {
    let (mut abundance, mut all, mut lost) = (1.0, 1.0, 0.0);
    for (count, pka) in (1..).zip(&acid.pka) {
        abundance *= 10f64.powf(ph - pka);
        all += abundance;
        lost += abundance * f64::from(count);
    }
    let free = 10f64.powf(ph - 14.0) - 10f64.powf(-ph);
    AcidBase { protons_lost: rounded((lost / all + free / acid.mol_per_kg).max(0.0)), ..acid }
}
