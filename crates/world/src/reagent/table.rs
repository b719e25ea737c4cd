//! The table of substances: the built-in one, and what a user adds.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::Reagent;
use super::wording::words;
use crate::mixture::reacting_species;

const FILES: [&str; 8] = [
    include_str!("../../data/reagents/solvents.toml"),
    include_str!("../../data/reagents/acids_and_bases.toml"),
    include_str!("../../data/reagents/solids.toml"),
    include_str!("../../data/reagents/salts.toml"),
    include_str!("../../data/reagents/indicators.toml"),
    include_str!("../../data/reagents/biology.toml"),
    include_str!("../../data/reagents/kitchen.toml"),
    include_str!("../../data/reagents/kinds.toml"),
];

static TABLE: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct File {
        reagent: Vec<toml::Table>,
    }
    let tested = "the built-in reagent table is tested";
    let rows = FILES.iter().flat_map(|text| toml::from_str::<File>(text).expect(tested).reagent);
    rows.map(|row| Entry::read(row).expect(tested)).collect()
});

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
    /// Only a pure substance has one.
    pub grams_per_mol: Option<f64>,
    /// The moles of each species in one mole of it.
    gives: BTreeMap<String, f64>,
    /// The strength of a solution of it, when none is given.
    pub usual_grams_per_100_ml: Option<f64>,
    pub form: Form,
    /// It stands for a whole kind of substance, so its figures are defaults.
    pub generic: bool,
    /// What it is taken to be, where its name leaves that open.
    pub assumed: Option<String>,
}

const ABOUT: [&str; 7] =
    ["synonyms", "grams_per_mol", "gives", "usual_grams_per_100_ml", "form", "generic", "assumed"];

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
        let mut reagent: Reagent = row.try_into().map_err(unreadable)?;
        let mut figures = about.grams_per_mol.iter().chain(&about.usual_grams_per_100_ml);
        if !figures.all(|figure| figure.is_finite() && *figure > 0.0) {
            return Err("needs `grams_per_mol` and `usual_grams_per_100_ml` above 0".into());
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
        let entries = TABLE.iter().chain(added);
        let (entry, phrase) = entries
            .flat_map(|entry| entry.phrases.iter().map(move |phrase| (entry, phrase)))
            .filter(|(_, phrase)| words[..end].ends_with(phrase))
            .max_by_key(|(_, phrase)| phrase.len())?;
        Some(Mention { entry, words: end - phrase.len()..end })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_are_over_a_hundred_substances_and_each_of_their_names_finds_them() {
        assert!(TABLE.iter().filter(|entry| entry.about.grams_per_mol.is_some()).count() > 100);
        for entry in TABLE.iter() {
            for phrase in &entry.phrases {
                let found = last_mention(phrase, &[]).unwrap();
                assert_eq!(found.entry.reagent.name, entry.reagent.name);
            }
        }
    }
}
