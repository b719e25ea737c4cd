//! The built-in table of substances.

use std::sync::LazyLock;

use serde::Deserialize;

use super::Reagent;
use super::wording::words;

static TABLE: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let table: Table = toml::from_str(include_str!("../../data/reagents.toml"))
        .expect("the built-in reagent table is tested");
    let with_phrases = |mut entry: Entry| {
        let names = entry.synonyms.iter().chain([&entry.reagent.name]);
        entry.phrases = names.map(|name| words(name)).collect();
        entry
    };
    table.reagent.into_iter().map(with_phrases).collect()
});

#[derive(Deserialize)]
struct Table {
    reagent: Vec<Entry>,
}

#[derive(Deserialize)]
pub(super) struct Entry {
    #[serde(flatten)]
    pub reagent: Reagent,
    #[serde(default)]
    synonyms: Vec<String>,
    #[serde(skip)]
    phrases: Vec<Vec<String>>,
    /// Only a pure substance has one.
    pub grams_per_mol: Option<f64>,
    /// The strength of a solution of it, when none is given.
    pub usual_grams_per_100_ml: Option<f64>,
    #[serde(default)]
    pub form: Form,
    /// It stands for a whole kind of substance, so its figures are defaults.
    #[serde(default)]
    pub generic: bool,
}

/// Whether the bare name means the substance or a solution of it.
#[derive(Clone, Copy, PartialEq, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Form {
    /// The substance, even by the spoonful.
    #[default]
    Neat,
    /// A solution if it is dosed by volume.
    Either,
    Solution,
}

/// An entry, and which of some words name it.
pub(super) struct Mention {
    pub entry: &'static Entry,
    pub words: std::ops::Range<usize>,
}

pub(super) fn named(name: &str) -> &'static Entry {
    TABLE.iter().find(|entry| entry.reagent.name == name).expect("the table has its defaults")
}

/// The longest name that ends last, since English puts the head noun last.
pub(super) fn last_mention(words: &[String]) -> Option<Mention> {
    (1..=words.len()).rev().find_map(|end| {
        let phrases = TABLE.iter().flat_map(|entry| entry.phrases.iter().map(move |p| (entry, p)));
        let (entry, phrase) = phrases
            .filter(|(_, phrase)| words[..end].ends_with(phrase))
            .max_by_key(|(_, phrase)| phrase.len())?;
        Some(Mention { entry, words: end - phrase.len()..end })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_is_sound_and_each_of_its_names_finds_it() {
        for entry in TABLE.iter() {
            assert_eq!(entry.reagent.problem(), None, "{}", entry.reagent.name);
            for phrase in &entry.phrases {
                assert_eq!(last_mention(phrase).unwrap().entry.reagent.name, entry.reagent.name);
            }
        }
    }

    /// `flatten` lets a misspelt key through, so each row is also read strictly.
    #[test]
    fn no_key_is_misspelt() {
        let table: toml::Table = include_str!("../../data/reagents.toml").parse().unwrap();
        let own = ["synonyms", "grams_per_mol", "usual_grams_per_100_ml", "form", "generic"];
        for row in table["reagent"].as_array().unwrap() {
            let mut row = row.as_table().unwrap().clone();
            row.retain(|key, _| !own.contains(&key));
            assert!(row.clone().try_into::<Reagent>().is_ok(), "{row}");
        }
    }
}
