//! Which entry of the table a name means, and in which hydrate.

use super::formula::{self, WATER_GRAMS_PER_MOL};
use super::table::{self, Entry, Mention};
use super::wording::{self, DISSOLVED, DRY, Strength, has_any, is_water};
use super::{Dosed, Phase};

/// What comes before "salt" in the name of a compound.
#[rustfmt::skip]
const CATIONS: &[&str] = &[
    "sodium", "monosodium", "disodium", "trisodium", "tetrasodium", "potassium", "dipotassium",
    "lithium", "calcium", "hemicalcium", "magnesium", "ammonium", "na", "na2", "sulfate",
    "hydrochloride", "acetate",
];
/// What a buffer is brought to its pH with, as in HEPES-KOH.
const TITRANTS: &[&str] = &["naoh", "koh"];
/// Beside a chemical's name, these leave it the same chemical. Any other word may not.
const HARMLESS: &str = "solution solutions soln stock buffer powder powders crystal crystals \
    crystalline pellets granules flakes solid liquid dry aqueous water pure ultrapure grade \
    reagent analytical molecular biology laboratory lab acs fresh sterile free rnase dnase nuclease \
    absolute glacial conc dilute neat fine coarse table white plain common food standard working \
    final molar normal percent proof millimolar base hot warm cold cool ice room temperature alpha \
    beta bacto difco sigma aldrich merck fisher the and for with from ethanolic methanolic \
    alcoholic isotonic titrant salt sea rock";
/// These do not, though they look as harmless as "saturated".
const CHANGES: &[&str] = &["oxidized", "oxidised", "hydrated", "red", "poly"];

/// Of a substance as it is named.
#[derive(Debug, Clone, PartialEq)]
pub struct MolarMass {
    pub grams_per_mol: f64,
    pub formula: Option<String>,
    /// The name leaves the hydrate or the salt open, and the usual one is taken.
    pub is_assumed: bool,
    /// Without its water of crystallisation.
    pub anhydrous_grams_per_mol: f64,
    /// The name says how much water there is, as a bare formula does not.
    pub states_hydrate: bool,
}

pub(super) struct Named<'a> {
    pub entry: &'a Entry,
    /// The words that name the entry.
    pub phrase: Vec<String>,
    /// All the others.
    pub modifiers: Vec<String>,
    pub in_water: bool,
    pub molar_mass: Option<MolarMass>,
}

pub(super) fn identify<'a>(name: &str, dosed: Dosed, added: &'a [Entry]) -> Named<'a> {
    let name = wording::plain(name);
    if is_water(&name) {
        return Named::of(table::named("water"), wording::words(&name));
    }
    let hydrate = formula::take_hydrate(&name).and_then(|(salt, waters)| {
        let named = weighed(&salt, Some(waters), dosed, added);
        // Otherwise the H2O is the head noun, as in "0.1% DEPC-H2O".
        let is_salt = named.entry.reagent.phase == Phase::Powder && !named.entry.about.generic;
        let is_worded = !name.to_ascii_lowercase().contains("h2");
        let is_unknown_salt = named.entry.about.generic && (waters > 1.0 || name.contains('·'));
        (is_salt || is_worded || is_unknown_salt).then_some(named)
    });
    hydrate.unwrap_or_else(|| weighed(&name, None, dosed, added))
}

/// With its molar mass, if that can be told.
fn weighed<'a>(name: &str, waters: Option<f64>, dosed: Dosed, added: &'a [Entry]) -> Named<'a> {
    let mut named = by_words(wording::words(name), dosed, added);
    let about = &named.entry.about;
    let written = formula::within(name);
    let mass = |salt: Option<&str>, anhydrous: f64, own: f64, is_assumed: bool| MolarMass {
        grams_per_mol: anhydrous + own * WATER_GRAMS_PER_MOL,
        formula: salt.map(|salt| formula::joined(salt, own)),
        is_assumed,
        anhydrous_grams_per_mol: anhydrous,
        states_hydrate: waters.is_some(),
    };
    let is_another = may_be_another(name, &named, added);
    if let Some(grams) = about.grams_per_mol.filter(|_| !is_another) {
        let (salt, usual) = about.formula.as_deref().and_then(formula::parted).unzip();
        let usual = usual.unwrap_or(0.0);
        let is_bare = salt.is_some_and(|salt| wording::words(salt) == named.phrase);
        let is_loose = about.loose_names.iter().any(|own| wording::words(own) == named.phrase);
        let own = waters.unwrap_or(if is_bare { 0.0 } else { usual });
        let is_assumed = is_loose || (waters.is_none() && usual > 0.0);
        named.molar_mass = Some(mass(salt, grams - usual * WATER_GRAMS_PER_MOL, own, is_assumed));
    } else if let Some(salt) = written.filter(|_| about.generic && !is_another) {
        let anhydrous = formula::grams_per_mol(salt);
        named.molar_mass = anhydrous.map(|own| mass(Some(salt), own, waters.unwrap_or(0.0), false));
        named.entry = table::named("mineral salt");
    }
    if waters == Some(0.0) && wording::strength(&named.modifiers).is_none() {
        named.modifiers.push("dry".into());
    }
    named
}

/// As glucose oxidase is not glucose, and nickel ammonium sulfate not ammonium sulfate.
fn may_be_another(name: &str, named: &Named, added: &[Entry]) -> bool {
    // What follows in brackets or after a comma is about the bottle.
    let chief = [" (", ", ", " ["].into_iter().filter_map(|mark| name.find(mark)).min();
    let chief = wording::words(&name[..chief.unwrap_or(name.len())]);
    let formula = formula::within(name).filter(|_| named.phrase.is_empty()).map(wording::words);
    let is_harmless = |word: &String| {
        let is_figure = word.contains(|own: char| !own.is_alphabetic());
        let is_its_colour = named.entry.reagent.colour.is_some()
            && wording::colour(std::slice::from_ref(word)).is_some();
        let is_listed = is_its_colour || HARMLESS.split(' ').any(|own| own == word);
        let is_manner = word.ends_with("ed") || word.ends_with("ly");
        let is_formula = formula.as_ref().is_some_and(|own| own.contains(word));
        word.len() <= 2
            || is_figure
            || is_listed
            || is_manner
            || is_formula
            || !chief.contains(word)
    };
    let is_salt = named.modifiers.iter().any(|word| CATIONS.contains(&word.as_str()));
    let other = table::last_mention(&named.modifiers, added).map(|other| other.entry);
    let is_second =
        |own: &Entry| own.about.grams_per_mol.is_some() && !std::ptr::eq(own, named.entry);
    is_salt
        || other.is_some_and(is_second)
        || has_any(&named.modifiers, CHANGES)
        || !named.modifiers.iter().all(is_harmless)
}

fn by_words(mut words: Vec<String>, dosed: Dosed, added: &[Entry]) -> Named<'_> {
    // "Water with salt" is "salt water".
    if let Some(with) = words.iter().position(|word| word == "with" || word == "containing") {
        words.rotate_left(with);
    }
    let is_weighed =
        has_any(&words, DRY) || (dosed == Dosed::ByMass && !has_any(&words, DISSOLVED));
    let Some(head) = table::last_mention(&words, added) else {
        return Named::of(table::named(if is_weighed { "powder" } else { "liquid" }), words);
    };
    let (kind, phase) = (head.entry.reagent.name.as_str(), head.entry.reagent.phase);
    // A tris buffer that is weighed, or has a molarity, is tris. A phosphate buffer is two salts.
    let is_reckoned = is_weighed || matches!(wording::strength(&words), Some(Strength::Molar(_)));
    if kind.ends_with("buffer")
        && is_reckoned
        && let Some(own) = table::last_mention(&words[..head.words.end - 1], added)
        && own.words.end + 1 == head.words.end
        && own.entry.about.loose_names.is_empty()
        && own.entry.reagent.phase == Phase::Powder
        && own.entry.about.grams_per_mol.is_some()
        && own.entry.reagent.acid_base.is_some()
    {
        return Named::within(words, own, !is_weighed);
    }
    let before = &words[..head.words.start];
    let inner = table::last_mention(before, added);
    let noun = words[head.words.clone()].join(" ");
    let is_after = |fits: &dyn Fn(&str) -> bool| before.last().is_some_and(|word| fits(word));
    let is_amine = |word: &str| word.len() > 6 && (word.ends_with("ine") || word.ends_with("in"));
    let is_salt_of = (noun == "salt" && is_after(&|word| CATIONS.contains(&word)))
        || (noun == "hcl" && is_after(&is_amine) && !is_after(&|word| word == "alkaline"));
    // "Salt water" and "sugar crystals" say more before their head nouns than in them.
    if let Some(inner) = inner {
        let own = inner.entry;
        let powder = own.reagent.phase == Phase::Powder && !own.about.generic;
        let solute = own.reagent.phase == Phase::Powder || own.about.grams_per_mol.is_some();
        let adjoins = inner.words.end == head.words.start;
        // So do "starch indicator", "chalk suspension" and "HEPES buffer".
        let buffers = own.reagent.acid_base.is_some() && adjoins;
        let in_liquid = powder && (kind == "liquid" || (kind == "buffer" && buffers));
        let in_water = (kind == "water" && solute) || in_liquid;
        let just_a_form = ["powder", "liquid", "mineral salt"].contains(&kind)
            && (own.reagent.phase == phase || own.about.dry_grams_per_100_ml.is_some());
        let is_titrated = powder && buffers && (TITRANTS.contains(&noun.as_str()) || noun == "hcl");
        if is_titrated && !is_salt_of {
            words.drain(head.words);
            return Named::within(words, inner, false);
        }
        if in_water || just_a_form || (is_salt_of && powder) {
            return Named::within(words, inner, in_water);
        }
    }
    if is_salt_of {
        return Named::of(table::named("mineral salt"), words);
    }
    let is_dried = has_any(&words, &["powdered", "dried", "dehydrated"])
        || (is_weighed && ["extract", "indicator", "dye"].contains(&noun.as_str()));
    if phase == Phase::Liquid && is_dried && head.entry.about.dry_grams_per_100_ml.is_none() {
        return Named::of(table::named("powder"), words);
    }
    Named::within(words, head, false)
}

impl<'a> Named<'a> {
    fn of(entry: &'a Entry, modifiers: Vec<String>) -> Self {
        Self { entry, phrase: Vec::new(), modifiers, in_water: false, molar_mass: None }
    }

    fn within(mut words: Vec<String>, mention: Mention<'a>, in_water: bool) -> Self {
        let phrase = words.drain(mention.words).collect();
        Self { phrase, in_water, ..Self::of(mention.entry, words) }
    }
}
