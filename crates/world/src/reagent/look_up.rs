//! From a name as a protocol wrote it to a reagent.

use super::table::{self, Entry, Form};
use super::wording::{self, Strength, has_any};
use super::{AcidBase, Phase, Reagent, rounded};
use crate::ROOM_CELSIUS;

const DISSOLVED: &[&str] = &["solution", "solutions", "soln", "aqueous", "aq", "dissolved"];
const DILUTED: &[&str] = &["dilute", "diluted"];
const DRY: &[&str] = &["powdered", "solid", "dry", "dried", "granulated", "anhydrous", "ground"];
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
        let (entry, modifiers, in_water) = identify(wording::words(name), dosed, added);
        let mut reagent = entry.reagent.clone();
        let mut assumptions = Vec::new();
        match wording::ph(&modifiers).filter(|_| reagent.phase == Phase::Liquid) {
            Some(ph) => {
                reagent.acid_base = Some(buffer(ph));
                assumptions.push(format!("“{name}” is taken as buffered by 0.1 M of a weak acid."));
            }
            None => assumptions.extend(
                entry.about.assumed.iter().map(|what| format!("“{name}” is taken as {what}.")),
            ),
        }

        let pure = reagent.phase == Phase::Powder || entry.about.grams_per_mol.is_some();
        let said_dry = has_any(&modifiers, DRY) || has_any(&modifiers, &["powder", "crystals"]);
        let strength = wording::strength(&modifiers);
        let implied = match entry.about.form {
            Form::Neat => false,
            Form::Either => dosed == Dosed::ByVolume && !said_dry,
            Form::Solution => true,
        };
        // A percentage on a powder that is weighed out is its purity.
        let purity = matches!(strength, Some(Strength::Percent(percent)) if percent >= 90.0)
            && reagent.phase == Phase::Powder;
        let said = in_water || has_any(&modifiers, DISSOLVED) || has_any(&modifiers, DILUTED);
        if pure && (implied || said || (strength.is_some() && !purity && !said_dry)) {
            let grams = grams_per_100_ml(entry, strength);
            if strength.is_none() {
                assumptions.push(format!("“{name}” is taken as {grams} g in 100 mL of water."));
            }
            reagent = solution(&reagent, grams);
        }

        // "Blue copper sulfate" is no bluer for it.
        let plain = entry.about.generic || reagent.absorbance_per_m.iter().all(|own| *own < 10.0);
        if let Some((srgb, absorbance)) = wording::colour(&modifiers).filter(|_| plain) {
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
        if is_dye(entry) && said {
            reagent.absorbance_per_m = reagent.absorbance_per_m.map(|own| own / DYE_DEPTH);
            reagent.species.values_mut().for_each(|own| *own /= DYE_DEPTH);
        }
        if let Some((word, celsius)) = wording::temperature(&modifiers) {
            reagent.celsius = celsius;
            assumptions.push(format!("“{name}” is {word}, which is taken as {celsius} °C."));
        }
        if entry.about.generic && entry.about.assumed.is_none() {
            assumptions = vec![defaults(name, &reagent)];
        }
        reagent.name = name.to_owned();
        let known_as = (!entry.about.generic).then_some(entry.reagent.name.as_str());
        Identified { reagent, known_as, assumptions }
    }
}

/// The entry that the words name, the words that are left, and whether it is said to be in water.
fn identify(mut words: Vec<String>, dosed: Dosed, added: &[Entry]) -> (&Entry, Vec<String>, bool) {
    // "Water with salt" is "salt water".
    if let Some(with) = words.iter().position(|word| word == "with" || word == "containing") {
        words.rotate_left(with);
    }
    let Some(head) = table::last_mention(&words, added) else {
        let dry = has_any(&words, DRY) || (dosed == Dosed::ByMass && !has_any(&words, DISSOLVED));
        return (table::named(if dry { "powder" } else { "liquid" }), words, false);
    };
    let (kind, phase) = (&head.entry.reagent.name, head.entry.reagent.phase);
    // "Salt water" and "sugar crystals" say more before their head nouns than in them.
    if let Some(inner) = table::last_mention(&words[..head.words.start], added) {
        let powder = inner.entry.reagent.phase == Phase::Powder;
        let solute = powder || inner.entry.about.grams_per_mol.is_some();
        // So do "starch indicator" and "chalk suspension".
        let in_liquid = kind == "liquid" && powder && !inner.entry.about.generic;
        let in_water = (kind == "water" && solute) || in_liquid;
        let just_a_form = ["powder", "liquid", "mineral salt"].contains(&kind.as_str());
        if in_water || (just_a_form && inner.entry.reagent.phase == phase) {
            words.drain(inner.words);
            return (inner.entry, words, in_water);
        }
    }
    words.drain(head.words);
    let dried = phase == Phase::Liquid && has_any(&words, &["powdered", "dried"]);
    (if dried { table::named("powder") } else { head.entry }, words, false)
}

fn is_dye(entry: &Entry) -> bool {
    entry.reagent.name == "food coloring"
}

fn grams_per_100_ml(entry: &Entry, strength: Option<Strength>) -> f64 {
    let solute = &entry.reagent;
    let grams = match strength {
        None => entry.about.usual_grams_per_100_ml.unwrap_or(USUAL_GRAMS_PER_100_ML),
        Some(Strength::Molar(molar)) => {
            molar * entry.about.grams_per_mol.unwrap_or(USUAL_GRAMS_PER_MOL) / 10.0
        }
        Some(Strength::GramsPer100Ml(grams)) => grams,
        // By volume for a liquid, as on a bottle of spirit.
        Some(Strength::Percent(ml))
            if solute.phase == Phase::Liquid && entry.about.form == Form::Neat =>
        {
            ml * solute.grams_per_ml
        }
        Some(Strength::Percent(grams)) => grams,
        Some(Strength::Saturated) => {
            let grams = solute.solubility(ROOM_CELSIUS);
            100.0 * grams / (100.0 + grams * ml_per_gram(solute))
        }
    };
    grams.min(100.0 / ml_per_gram(solute))
}

fn ml_per_gram(solute: &Reagent) -> f64 {
    solute.dissolves.as_ref().map_or(1.0 / solute.grams_per_ml, |own| own.ml_per_gram)
}

/// `grams` of the solute, made up to 100 mL with water.
fn solution(solute: &Reagent, grams: f64) -> Reagent {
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

/// A weak acid of that pKa, neutralised just so far that the charges balance at that pH.
fn buffer(ph: f64) -> AcidBase {
    const MOL_PER_KG: f64 = 0.1;
    let free = 10f64.powf(ph - 14.0) - 10f64.powf(-ph);
    AcidBase {
        mol_per_kg: MOL_PER_KG,
        pka: vec![ph],
        protons_lost: rounded(0.5 + free / MOL_PER_KG),
    }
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
