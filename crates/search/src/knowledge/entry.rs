//! What is known of one class of things, and what an entry may not say.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::grounding::{QUANTITIES, TRAITS};
use crate::program::Choice;

const VERSION: u32 = 1;
/// The traits that an instruction tells. The others are measured.
const TOLD: [&str; 5] = ["to-be-tipped", "said-in", "said-over", "powder", "one-of-several"];

/// What belongs to a scene, a task or a program, and not to a class of things.
static FORBIDDEN: LazyLock<[(Regex, &str); 3]> = LazyLock::new(|| {
    let numbers = r"\d|(?i)\b(three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(twen|thir|for|fif|six|seven|eigh|nine)ty|hundred)\b|\b(one|two)[ -](milli|centi|degree|gram|newton|second|mm|cm)";
    let plans =
        r"(?i)\b(then|firstly|finally|afterwards|after that|next,|first,|step (one|two))|->|→";
    let tasks = r"(?i)\b(robosuite|libero)\b";
    [(numbers, "a number"), (plans, "a plan"), (tasks, "a task's name")]
        .map(|(pattern, what)| (Regex::new(pattern).expect("it is a pattern"), what))
});

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub kind: Kind,
    pub origin: Origin,
    /// The things that it is about, in words.
    pub class: String,
    pub aim: String,
    /// Traits that must be so or, after `not `, must not.
    #[serde(default)]
    pub when: Vec<String>,
    /// Quantities of the thing or, after `place.`, of where it goes.
    #[serde(default)]
    pub measure: Vec<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub notes: String,
    /// Those that are preferred come first.
    #[serde(default, rename = "strategy")]
    pub strategies: Vec<Offer>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Affordance,
    Spatial,
    Effect,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    Written,
    Learned,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Offer {
    pub name: String,
    /// Which of a parameter's levels, where not the first.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    levels: BTreeMap<String, usize>,
    /// By source: the uses that speak for it, and those against.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    evidence: BTreeMap<String, [usize; 2]>,
}

impl Entry {
    pub(super) fn read(text: &str) -> Result<Self, String> {
        let entry: Self =
            labwright_formats::from_toml(text, VERSION).map_err(|why| why.to_string())?;
        for (pattern, what) in &*FORBIDDEN {
            if let Some(found) = entry.prose().find_map(|own| pattern.find(own)) {
                return Err(format!(
                    "holds {what} (`{}`), which belongs to a scene or a program and not to a class of things",
                    found.as_str()
                ));
            }
        }
        let is_trait = |name: &str| {
            TOLD.contains(&name)
                || TRAITS.iter().any(|own| own.0 == name.trim_start_matches("place-"))
        };
        if let Some((name, _)) = entry.conditions().find(|own| !is_trait(own.0)) {
            let measured = TRAITS.map(|own| own.0).join(", ");
            return Err(format!(
                "goes by `{name}`, which is no trait; there is: {}, and with or without `place-`: {measured}",
                TOLD.join(", ")
            ));
        }
        match entry
            .measure
            .iter()
            .find(|own| !QUANTITIES.contains(&own.trim_start_matches("place.")))
        {
            Some(name) => Err(format!(
                "would measure `{name}`, which is no quantity; there is: {}",
                QUANTITIES.join(", ")
            )),
            None => Ok(entry),
        }
    }

    /// The first of these that it says, if it says any.
    pub fn names<'a>(&self, tasks: &[&'a str]) -> Option<&'a str> {
        let words: Vec<_> = self
            .prose()
            .flat_map(|own| own.split(|own: char| !own.is_alphanumeric() && own != '-'))
            .collect();
        // A name of one word, such as `saline`, is a plain word too.
        tasks.iter().copied().find(|task| {
            task.contains('-') && words.iter().any(|own| own.eq_ignore_ascii_case(task))
        })
    }

    /// The uses that speak for its strategies, and those against.
    pub fn evidence(&self) -> [usize; 2] {
        sum(self.strategies.iter().flat_map(|own| own.evidence.values()))
    }

    pub(super) fn text(&self) -> String {
        labwright_formats::to_toml(self, VERSION)
    }

    /// One for just what was known when a strategy was used, and its file's name.
    pub(super) fn from_experience(Choice { aim, traits, .. }: &Choice) -> (String, Self) {
        let when: Vec<_> = traits
            .iter()
            .map(|(name, is_so)| format!("{}{name}", if *is_so { "" } else { "not " }))
            .collect();
        let is_so: Vec<_> = traits.iter().filter(|own| *own.1).map(|own| own.0.as_str()).collect();
        let kind = match aim.as_str() {
            "take" => Kind::Affordance,
            own if own.starts_with("put") => Kind::Spatial,
            _ => Kind::Effect,
        };
        let class = if is_so.is_empty() {
            "Things with no trait of note".into()
        } else {
            format!("Things that are {}", is_so.join(", ").replace('-', " "))
        };
        let name = [&[aim.as_str()], &is_so[..], &[&crate::hash(&when)[..4]]].concat().join("-");
        (
            name,
            Self {
                kind,
                origin: Origin::Learned,
                class,
                aim: aim.clone(),
                when,
                measure: Vec::new(),
                notes: String::new(),
                strategies: Vec::new(),
            },
        )
    }

    pub(super) fn conditions(&self) -> impl Iterator<Item = (&str, bool)> {
        self.when
            .iter()
            .map(|own| own.strip_prefix("not ").map_or((own.as_str(), true), |own| (own, false)))
    }

    pub(super) fn is_known_to_apply(&self, traits: &BTreeMap<String, bool>) -> bool {
        self.conditions().all(|(name, is_so)| traits.get(name) == Some(&is_so))
    }

    pub(super) fn offers(&self, choice: &Choice) -> bool {
        self.aim == choice.aim && self.strategies.iter().any(|own| own.name == choice.strategy)
    }

    pub(super) fn cites(&self, source: &str) -> bool {
        self.strategies.iter().any(|own| own.evidence.contains_key(source))
    }

    pub(super) fn add_evidence(&mut self, choice: &Choice, source: &str, count: [usize; 2]) {
        let known = self
            .strategies
            .iter()
            .position(|own| own.name == choice.strategy && own.levels == choice.levels);
        let at = known.unwrap_or_else(|| {
            self.strategies.push(Offer {
                name: choice.strategy.clone(),
                levels: choice.levels.clone(),
                evidence: BTreeMap::new(),
            });
            self.strategies.len() - 1
        });
        let evidence = self.strategies[at].evidence.entry(source.into()).or_default();
        *evidence = sum([&*evidence, &count].into_iter());
    }

    /// An offer counts as two uses that worked and one that did not, before its evidence. An entry
    /// counts for a little more with each condition that is known to hold, and for less with each
    /// that could not be checked.
    pub(super) fn advise(&self, way: &Choice) -> Option<(BTreeMap<String, usize>, f64)> {
        let mut fit = 0.0;
        for (name, is_so) in self.conditions() {
            fit +=
                way.traits.get(name).map_or(Some(-0.05), |own| (*own == is_so).then_some(0.02))?;
        }
        let offers = self.strategies.iter().enumerate().filter(|own| own.1.name == way.strategy);
        let beliefs = offers.map(|(rank, own)| {
            let [worked, failed] = sum(own.evidence.values()).map(|own| own as f64);
            (
                own.levels.clone(),
                (worked + 2.0) / (worked + failed + 3.0) + fit - 0.01 * rank as f64,
            )
        });
        beliefs.max_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn prose(&self) -> impl Iterator<Item = &str> {
        [&self.class, &self.notes, &self.aim]
            .into_iter()
            .chain(self.strategies.iter().map(|own| &own.name))
            .map(String::as_str)
    }
}

fn sum<'a>(counts: impl Iterator<Item = &'a [usize; 2]>) -> [usize; 2] {
    counts.fold([0; 2], |sum, own| [0, 1].map(|at| sum[at].saturating_add(own[at])))
}
