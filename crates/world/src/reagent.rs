//! Substances and their properties.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    Liquid,
    Powder,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reagent {
    /// The protocol's own name for it.
    pub name: String,
    pub phase: Phase,
    /// Of the liquid, or of a powder's grains.
    pub grams_per_ml: f64,
    /// How warm its stock is.
    pub celsius: f64,
}
