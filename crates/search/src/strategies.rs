//! The routines' own list of what each can be used for.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::Routines;

const FILE: &str = "strategies.toml";

#[derive(Debug, Clone, Deserialize)]
pub struct Strategies {
    #[serde(rename = "strategy")]
    all: Vec<Strategy>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Strategy {
    pub name: String,
    pub aim: String,
    pub about: String,
    pub code: String,
    pub check: Option<String>,
    pub ahead: Option<String>,
    #[serde(default)]
    pub parameters: BTreeMap<String, Parameter>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Parameter {
    pub levels: Vec<f64>,
    /// The diagnoses after which another level is worth a try.
    pub answers: Vec<String>,
    /// The measured quantity that its levels are shares of.
    pub of: Option<String>,
    guess: Option<f64>,
    within: Option<[f64; 2]>,
}

impl Strategies {
    pub fn of(routines: &Routines) -> Result<Self, String> {
        let file = routines
            .0
            .iter()
            .find(|own| own.0 == FILE)
            .ok_or(format!("the routines have no {FILE}"))?;
        let own: Self =
            labwright_formats::from_toml(&file.1, 1).map_err(|why| format!("{FILE} {why}"))?;
        match own.all.iter().find(|own| own.parameters.values().any(|own| own.levels.is_empty())) {
            Some(bare) => Err(format!("in {FILE}, a parameter of `{}` has no levels", bare.name)),
            None => Ok(own),
        }
    }

    pub(crate) fn named(&self, name: &str) -> Option<&Strategy> {
        self.all.iter().find(|own| own.name == name)
    }

    pub(crate) fn reaching<'a>(&'a self, aim: &'a str) -> impl Iterator<Item = &'a Strategy> {
        self.all.iter().filter(move |own| own.aim == aim)
    }
}

impl Parameter {
    pub fn value(&self, level: usize, measured: impl Fn(&str) -> Option<f64>) -> f64 {
        let scale =
            self.of.as_deref().map_or(1.0, |own| measured(own).or(self.guess).unwrap_or(1.0));
        let [least, most] = self.within.unwrap_or([f64::NEG_INFINITY, f64::INFINITY]);
        let value = (self.levels[level.min(self.levels.len() - 1)] * scale).max(least).min(most);
        (1e4 * value).round() / 1e4
    }
}
