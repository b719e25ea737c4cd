//! From a name as a protocol wrote it to a reagent.

use super::forms::{buffers_at, dried, ml_per_gram, rehydrated, solution, titrated};
use super::naming::{MolarMass, Named, identify};
use super::table::{Entry, Form};
use super::wording::{self, DISSOLVED, DRY, Strength, has_any};
use super::{AcidBase, Phase, Reagent, rounded};
use crate::ROOM_CELSIUS;

const DILUTED: &[&str] = &["dilute", "diluted"];
const USUAL_GRAMS_PER_100_ML: f64 = 5.0;
const USUAL_GRAMS_PER_MOL: f64 = 100.0;
/// How many times deeper in colour a neat dye is than a coloured liquid.
const DYE_DEPTH: f64 = 100.0;

/// How the protocol measures a substance out, which hints at what it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dosed {
    ByMass,
    ByVolume,
    Unsaid,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Identified<'a> {
    pub reagent: Reagent,
    /// The table's name for the substance or its solute, the same for all of its synonyms.
    /// None if the table knows only its kind, or nothing of it.
    pub known_as: Option<&'a str>,
    /// The substance by itself, where the name is that of a solution of it.
    pub neat: Reagent,
    /// None for a mixture, and wherever the name may mean another chemical than the table's.
    pub molar_mass: Option<MolarMass>,
    /// Of a liquid whose name gives its strength, or that is a pure substance.
    pub stock_molar: Option<f64>,
    /// The grams of `neat` in each millilitre of such a liquid.
    pub stock_grams_per_ml: Option<f64>,
    /// Whole sentences, for whatever the name left open.
    pub assumptions: Vec<String>,
}

impl Reagent {
    /// Never fails: what the table lacks gets defaults, which the assumptions state.
    pub fn look_up(name: &str, dosed: Dosed) -> Identified<'static> {
        Self::look_up_with(name, dosed, &[])
    }

    /// Among these entries as well as the built-in ones.
    pub(crate) fn look_up_with<'a>(name: &str, dosed: Dosed, added: &'a [Entry]) -> Identified<'a> {
        let named = identify(name, dosed, added);
        let Named { entry, modifiers, .. } = &named;
        let neat = neat(&named, dosed);
        let mut reagent = neat.clone();
        let mut assumptions = Vec::new();
        let mut assume = |what: String| assumptions.push(format!("“{name}” is taken as {what}."));

        let strength = strength(&named);
        let mut solute_grams = None;
        if is_dissolved(&named, &neat, dosed) {
            let grams = grams_per_100_ml(&named, &neat, strength);
            match strength {
                None | Some(Strength::Times(_)) => {
                    assume(format!("{} g in 100 mL of water", rounded(grams)));
                }
                Some(_) => solute_grams = Some(grams),
            }
            reagent = solution(&neat, grams);
        } else if let (Some(grams), Some(Strength::Times(times)), Phase::Liquid) =
            (entry.about.dry_grams_per_100_ml, strength, neat.phase)
        {
            // As strong as any stock is made.
            const MOST_GRAMS: f64 = 50.0;
            if times != 1.0 {
                reagent = solution(&dried(&neat, grams), (grams * times).min(MOST_GRAMS));
            }
        } else if neat.phase == Phase::Liquid && entry.about.grams_per_mol.is_some() {
            solute_grams = Some(100.0 * neat.grams_per_ml);
        } else if let (Some(acid), Some(Strength::Molar(molar))) =
            (&mut reagent.acid_base, strength)
            && entry.reagent.name.ends_with("buffer")
        {
            acid.mol_per_kg = rounded(molar.min(5.0) / neat.grams_per_ml);
        }

        let is_liquid = reagent.phase == Phase::Liquid;
        let stated_ph = wording::ph(modifiers).filter(|_| is_liquid);
        let usual_ph = usual_ph(&named).filter(|_| is_liquid);
        if let Some(ph) = stated_ph.or(usual_ph) {
            let own = reagent.acid_base.take().filter(|own| buffers_at(own, ph));
            let own = own.filter(|_| entry.reagent.name != "buffer");
            if own.is_none() {
                assume("buffered by 0.1 M of a weak acid".into());
            } else if stated_ph.is_none() {
                assume(format!("brought to pH {ph}"));
            }
            let weak_acid = AcidBase { mol_per_kg: 0.1, pka: vec![ph], protons_lost: 0.0 };
            reagent.acid_base = Some(titrated(own.unwrap_or(weak_acid), ph));
        } else if reagent.phase == entry.reagent.phase && reagent.acid_base == neat.acid_base {
            entry.about.assumed.iter().cloned().for_each(assume);
        }

        tint(&mut reagent, &named);
        if let Some((word, celsius)) = wording::temperature(modifiers) {
            reagent.celsius = celsius;
            assumptions.push(format!("“{name}” is {word}, which is taken as {celsius} °C."));
        }
        if entry.about.generic && entry.about.assumed.is_none() {
            assumptions = vec![defaults(name, &reagent)];
        }
        reagent.name = name.to_owned();
        let known_as = (!entry.about.generic).then_some(entry.reagent.name.as_str());
        let molar_mass = named.molar_mass;
        let stock_molar = solute_grams
            .zip(molar_mass.as_ref())
            .map(|(own, mass)| 10.0 * own / mass.grams_per_mol);
        let stock_grams_per_ml = solute_grams.map(|grams| grams / 100.0);
        Identified {
            reagent,
            known_as,
            neat,
            molar_mass,
            stock_molar,
            stock_grams_per_ml,
            assumptions,
        }
    }
}

/// What is called a buffer is at whichever of its pKa's is nearest to neutral.
fn usual_ph(named: &Named) -> Option<f64> {
    let Entry { reagent, about, .. } = named.entry;
    let is_buffer = reagent.phase == Phase::Powder && has_any(&named.modifiers, &["buffer"]);
    let pkas = reagent.acid_base.iter().filter(|_| is_buffer).flat_map(|own| own.pka.clone());
    about.usual_ph.or_else(|| pkas.min_by(|a, b| (a - 7.0).abs().total_cmp(&(b - 7.0).abs())))
}

fn says_dry(named: &Named) -> bool {
    let forms = ["powder", "crystals", "pellets", "granules", "flakes", "tablet", "tablets"];
    has_any(&named.modifiers, DRY) || has_any(&named.modifiers, &forms)
}

fn says_dissolved(named: &Named) -> bool {
    named.in_water || has_any(&named.modifiers, DISSOLVED) || has_any(&named.modifiers, DILUTED)
}

/// The entry's substance, in the hydrate that is named, and dried if it is a broth to be weighed.
fn neat(named: &Named, dosed: Dosed) -> Reagent {
    let Entry { reagent, about, .. } = named.entry;
    let is_weighed = says_dry(named) || (dosed == Dosed::ByMass && !says_dissolved(named));
    if let Some(grams) = about.dry_grams_per_100_ml.filter(|_| is_weighed) {
        return dried(reagent, grams);
    }
    match (about.grams_per_mol, &named.molar_mass) {
        (Some(usual), Some(own)) => rehydrated(reagent, usual, own.grams_per_mol),
        _ => reagent.clone(),
    }
}

fn strength(named: &Named) -> Option<Strength> {
    let concentrated = named.entry.about.concentrated_percent;
    let is_concentrated = has_any(&named.modifiers, &["concentrated", "conc", "fuming"]);
    let stated = wording::strength(&named.modifiers);
    stated.or(concentrated.filter(|_| is_concentrated).map(Strength::PercentByMass))
}

/// Whether the name is that of a solution of the substance.
fn is_dissolved(named: &Named, neat: &Reagent, dosed: Dosed) -> bool {
    let about = &named.entry.about;
    let is_powder = neat.phase == Phase::Powder;
    let is_pure =
        is_powder || about.grams_per_mol.is_some() || about.usual_grams_per_100_ml.is_some();
    let is_spooned = about.spooned_names.iter().any(|own| wording::words(own) == named.phrase);
    let has_ph = wording::ph(&named.modifiers).is_some();
    let is_implied = match about.form {
        Form::Neat => false,
        Form::Either if dosed == Dosed::Unsaid => has_ph,
        Form::Either => dosed == Dosed::ByVolume && !is_spooned && !says_dry(named),
        Form::Solution => !(is_powder && (dosed == Dosed::ByMass || says_dry(named))),
    };
    let is_strength = match strength(named) {
        // A percentage on a powder that is weighed out is its purity.
        Some(Strength::Percent(percent)) if is_powder && percent >= 90.0 => {
            dosed == Dosed::ByVolume && about.form == Form::Either && !is_spooned
        }
        Some(Strength::Times(_)) => is_powder && dosed != Dosed::ByMass,
        stated => stated.is_some(),
    };
    is_pure && (is_implied || says_dissolved(named) || (is_strength && !says_dry(named)))
}

fn tint(reagent: &mut Reagent, named: &Named) {
    let Named { entry, modifiers, .. } = named;
    // "Blue copper sulfate" is no bluer for it.
    let plain = entry.about.generic || reagent.absorbance_per_m.iter().all(|own| *own < 10.0);
    if let Some((srgb, absorbance)) = wording::colour(modifiers).filter(|_| plain) {
        let powder = reagent.phase == Phase::Powder;
        let depth = if is_dye(entry) {
            DYE_DEPTH
        } else if powder {
            0.1
        } else {
            1.0
        };
        reagent.colour = (powder || reagent.haze_per_m > 0.0).then_some(srgb);
        reagent.absorbance_per_m = absorbance.map(|own| rounded(own * depth));
    }
    if is_dye(entry) && says_dissolved(named) {
        reagent.absorbance_per_m = reagent.absorbance_per_m.map(|own| own / DYE_DEPTH);
        reagent.species.values_mut().for_each(|own| *own /= DYE_DEPTH);
    }
}

fn is_dye(entry: &Entry) -> bool {
    entry.reagent.name == "food coloring"
}

fn grams_per_100_ml(named: &Named, solute: &Reagent, strength: Option<Strength>) -> f64 {
    // From here up, the percentage on a bottle of acid is by mass.
    const AS_SOLD: f64 = 20.0;
    let about = &named.entry.about;
    let own_mass = named.molar_mass.as_ref().map(|own| own.grams_per_mol);
    let grams_per_mol = own_mass.or(about.grams_per_mol).unwrap_or(USUAL_GRAMS_PER_MOL);
    let usual = about.usual_grams_per_100_ml.unwrap_or(USUAL_GRAMS_PER_100_ML)
        * about.grams_per_mol.map_or(1.0, |usual| grams_per_mol / usual);
    let with_water = |grams: f64, water: f64| 100.0 * grams / (water + grams * ml_per_gram(solute));
    let is_liquid = solute.phase == Phase::Liquid;
    let grams = match strength {
        None | Some(Strength::Times(_)) => usual,
        Some(Strength::Molar(molar)) => molar * grams_per_mol / 10.0,
        Some(Strength::Normal(normal)) => normal / equivalents(solute) * grams_per_mol / 10.0,
        Some(Strength::GramsPer100Ml(grams)) => grams,
        // By volume for a liquid, as on a bottle of spirit.
        Some(Strength::Percent(ml)) if is_liquid && about.form == Form::Neat => {
            ml * solute.grams_per_ml
        }
        Some(Strength::Percent(grams)) if !is_liquid || grams < AS_SOLD => grams,
        Some(Strength::Percent(grams) | Strength::PercentByMass(grams)) => {
            with_water(grams, (100.0 - grams).max(0.0))
        }
        Some(Strength::Saturated) => with_water(solute.solubility(ROOM_CELSIUS), 100.0),
    };
    grams.min(100.0 / ml_per_gram(solute))
}

/// The protons that a molecule gives or takes in a titration.
fn equivalents(solute: &Reagent) -> f64 {
    let count = |own: &AcidBase| match own.protons_lost {
        0.0 => own.pka.len() as f64,
        lost => lost,
    };
    solute.acid_base.as_ref().map_or(1.0, count).max(1.0)
}

fn defaults(name: &str, reagent: &Reagent) -> String {
    let density = reagent.poured_grams_per_ml();
    let mut kind = match (reagent.phase, &reagent.dissolves) {
        (Phase::Liquid, _) => format!("a liquid of {density:.2} g/mL"),
        (Phase::Powder, None) => format!("a powder of {density:.2} g/mL that does not dissolve"),
        (Phase::Powder, Some(_)) => format!(
            "a powder of {density:.2} g/mL, of which {:.0} g dissolve in 100 g of water",
            reagent.solubility(ROOM_CELSIUS)
        ),
    };
    if reagent.celsius != ROOM_CELSIUS {
        kind += &format!(", at {} °C", reagent.celsius);
    }
    let acidity = match &reagent.acid_base {
        None => "neutral",
        Some(own) if own.protons_lost > 0.0 => "buffered",
        Some(_) => "mildly acidic",
    };
    format!("“{name}” is not in the table of reagents. It is taken as {kind}, and as {acidity}.")
}
