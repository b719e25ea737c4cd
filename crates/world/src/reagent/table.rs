//! The table of substances: the built-in one, and what a user adds.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::Reagent;
use super::wording::words;
use crate::mixture::reacting_species;

const FILES: &[&str] = &[
    include_str!("../../data/reagents/solvents.toml"),
    include_str!("../../data/reagents/acids_and_bases.toml"),
    include_str!("../../data/reagents/solids.toml"),
    include_str!("../../data/reagents/salts.toml"),
    include_str!("../../data/reagents/indicators.toml"),
    include_str!("../../data/reagents/biology.toml"),
    include_str!("../../data/reagents/buffers.toml"),
    include_str!("../../data/reagents/minerals.toml"),
    include_str!("../../data/reagents/nutrients.toml"),
    include_str!("../../data/reagents/biochemicals.toml"),
    include_str!("../../data/reagents/stains.toml"),
    include_str!("../../data/reagents/media.toml"),
    include_str!("../../data/reagents/lab_liquids.toml"),
    include_str!("../../data/reagents/working_solutions.toml"),
    include_str!("../../data/reagents/kitchen.toml"),
    include_str!("../../data/reagents/kinds.toml"),
];

static TABLE: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct File {
        /// What its rows have in common.
        #[serde(default)]
        each: toml::Table,
        reagent: Vec<toml::Table>,
    }
    let tested = "the built-in reagent table is tested";
    let rows = FILES.iter().flat_map(|text| {
        let File { each, reagent } = toml::from_str(text).expect(tested);
        reagent.into_iter().map(move |row| filled(row, &each))
    });
    rows.map(|row| Entry::read(row).expect(tested)).collect()
});

/// The built-in names, each with its entry, under their last words.
static BY_LAST_WORD: LazyLock<BTreeMap<&str, Vec<Phrase>>> = LazyLock::new(|| {
    let mut index = BTreeMap::<_, Vec<_>>::new();
    for (entry, phrase) in TABLE.iter().flat_map(Entry::phrases) {
        let last = phrase.last().map_or("", String::as_str);
        index.entry(last).or_default().push((entry, phrase));
    }
    index
});

type Phrase<'a> = (&'a Entry, &'a [String]);

fn filled(mut row: toml::Table, defaults: &toml::Table) -> toml::Table {
    for (key, default) in defaults {
        match (row.entry(key).or_insert_with(|| default.clone()), default) {
            (toml::Value::Table(own), toml::Value::Table(default)) => {
                *own = filled(std::mem::take(own), default);
            }
            _ => continue,
        }
    }
    row
}

#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub reagent: Reagent,
    pub(super) about: About,
    phrases: Vec<Vec<String>>,
}

/// What a row says beyond the figures that a scene keeps.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct About {
    synonyms: Vec<String>,
    /// Those of its names that other salts go by too.
    pub loose_names: Vec<String>,
    /// Those under which it stays a powder when it is dosed by volume.
    pub spooned_names: Vec<String>,
    /// With its water of crystallisation, like `MgSO4·7H2O`.
    pub formula: Option<String>,
    /// Only a pure substance has one.
    pub grams_per_mol: Option<f64>,
    /// The moles of each species in one mole of it.
    gives: BTreeMap<String, f64>,
    /// The strength of a solution of it, when none is given.
    pub usual_grams_per_100_ml: Option<f64>,
    /// The pH to which a solution of it is brought, when none is given.
    pub usual_ph: Option<f64>,
    /// By mass, of what is called concentrated.
    pub concentrated_percent: Option<f64>,
    /// Of a liquid that is also had as a powder, or as a stock so many times as strong.
    pub dry_grams_per_100_ml: Option<f64>,
    pub form: Form,
    /// It stands for a whole kind of substance, so its figures are defaults.
    pub generic: bool,
    /// What it is taken to be, where its name leaves that open.
    pub assumed: Option<String>,
}

const ABOUT: &[&str] = &[
    "synonyms",
    "loose_names",
    "spooned_names",
    "formula",
    "usual_ph",
    "concentrated_percent",
    "dry_grams_per_100_ml",
    "grams_per_mol",
    "gives",
    "usual_grams_per_100_ml",
    "form",
    "generic",
    "assumed",
];

/// Whether the bare name means the substance or a solution of it.
#[derive(Debug, Clone, Copy, PartialEq, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Form {
    /// The substance, even by the spoonful.
    #[default]
    Neat,
    /// A solution if it is dosed by volume.
    Either,
    Solution,
}

impl Entry {
    /// One `[[reagent]]`, or what is wrong with it, worded to follow its name.
    pub fn read(mut row: toml::Table) -> Result<Self, String> {
        let unreadable = |error: toml::de::Error| {
            format!("cannot be read: {}", error.to_string().trim_end().replace('\n', " "))
        };
        let about: About = row.clone().try_into().map_err(unreadable)?;
        row.retain(|key, _| !ABOUT.contains(&key));
        if let (Some(toml::Value::Table(acid)), Some(grams)) =
            (row.get_mut("acid_base"), about.grams_per_mol)
        {
            acid.entry("mol_per_kg").or_insert(super::rounded(1000.0 / grams).into());
        }
        let mut reagent: Reagent = row.try_into().map_err(unreadable)?;
        let mut figures = about.grams_per_mol.iter().chain(&about.usual_grams_per_100_ml);
        if !figures.all(|figure| figure.is_finite() && *figure > 0.0) {
            return Err("needs `grams_per_mol` and `usual_grams_per_100_ml` above 0".into());
        }
        let is_share = |figure: &f64| *figure > 0.0 && *figure <= 100.0;
        if !about.concentrated_percent.iter().chain(&about.dry_grams_per_100_ml).all(is_share) {
            return Err(
                "needs `concentrated_percent` and `dry_grams_per_100_ml` above 0 and up to 100"
                    .into(),
            );
        }
        if about.usual_ph.is_some_and(|ph| !(1.5..=12.5).contains(&ph)) {
            return Err("needs `usual_ph` from 1.5 to 12.5".into());
        }
        if let Some(formula) = &about.formula {
            let weight = super::formula::grams_per_mol(formula)
                .ok_or("needs a `formula` like `MgSO4·7H2O`")?;
            if !about.grams_per_mol.is_some_and(|grams| (grams / weight - 1.0).abs() < 0.001) {
                return Err(format!(
                    "needs `grams_per_mol` to be {weight:.2}, as its `formula` is"
                ));
            }
        }
        for (name, count) in &about.gives {
            let grams = about.grams_per_mol.ok_or("needs `grams_per_mol` to go with `gives`")?;
            reagent.species.insert(name.clone(), super::rounded(count * 1000.0 / grams));
        }
        let known = reacting_species();
        if let Some(name) = reagent.species.keys().find(|name| !known.contains(&name.as_str())) {
            return Err(format!(
                "gives `{name}`, which no reaction takes; there is: {}",
                known.join(", ")
            ));
        }
        if let Some(problem) = reagent.problem() {
            return Err(problem.into());
        }
        let names = about.synonyms.iter().chain([&reagent.name]);
        let phrases: Vec<_> = names.map(|name| words(name)).collect();
        if phrases.iter().any(Vec::is_empty) {
            return Err("needs a letter or a digit in each of its names".into());
        }
        Ok(Self { reagent, about, phrases })
    }

    fn phrases(&self) -> impl Iterator<Item = Phrase<'_>> {
        self.phrases.iter().map(move |phrase| (self, phrase.as_slice()))
    }

    pub fn shares_a_name_with(&self, other: &Self) -> bool {
        self.phrases.iter().any(|phrase| other.phrases.contains(phrase))
    }
}

/// An entry, and which of some words name it.
pub(super) struct Mention<'a> {
    pub entry: &'a Entry,
    pub words: std::ops::Range<usize>,
}

pub(super) fn named(name: &str) -> &'static Entry {
    TABLE.iter().find(|entry| entry.reagent.name == name).expect("the table has its defaults")
}

/// The longest name that ends last, since English puts the head noun last. Of two alike, it is the
/// one in `added`.
pub(super) fn last_mention<'a>(words: &[String], added: &'a [Entry]) -> Option<Mention<'a>> {
    (1..=words.len()).rev().find_map(|end| {
        let built_in = BY_LAST_WORD.get(words[end - 1].as_str()).into_iter().flatten().copied();
        let (entry, phrase) = built_in
            .chain(added.iter().flat_map(Entry::phrases))
            .filter(|(_, phrase)| words[..end].ends_with(phrase))
            .max_by_key(|(_, phrase)| phrase.len())?;
        Some(Mention { entry, words: end - phrase.len()..end })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_are_hundreds_of_substances_and_each_of_their_names_finds_them() {
        assert!(TABLE.iter().filter(|entry| entry.about.grams_per_mol.is_some()).count() > 250);
        for entry in TABLE.iter() {
            for phrase in &entry.phrases {
                let found = last_mention(phrase, &[]).unwrap();
                assert_eq!(found.entry.reagent.name, entry.reagent.name);
            }
        }
    }
}
