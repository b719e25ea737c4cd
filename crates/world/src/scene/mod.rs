//! What a task puts on the bench, before any seed gives it a place.

mod validate;

use serde::{Deserialize, Serialize};

pub use validate::SceneError;

use crate::Reagent;
use crate::person::Errand;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scene {
    /// Lab seconds that pass in one second of the robot's time, for durations and slow processes.
    pub time_scale: f64,
    #[serde(default)]
    pub variation: Variation,
    #[serde(default, rename = "object")]
    pub objects: Vec<SceneObject>,
    #[serde(default, rename = "reagent")]
    pub reagents: Vec<Reagent>,
    /// Puddles that are on the bench from the start.
    #[serde(default, rename = "spill", skip_serializing_if = "Vec::is_empty")]
    pub spills: Vec<Filling>,
    /// What the person does, in order.
    #[serde(default, rename = "errand", skip_serializing_if = "Vec::is_empty")]
    pub errands: Vec<Errand>,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            time_scale: 1.0,
            variation: Variation::default(),
            objects: Vec::new(),
            reagents: Vec::new(),
            spills: Vec::new(),
            errands: Vec::new(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SceneObject {
    /// Unique in the scene. Procedures, specifications and skills refer to it by this.
    pub name: String,
    /// Its id in the catalogue.
    pub model: String,
    /// Text on its label.
    pub label: Option<String>,
    /// sRGB, for a model that takes a colour.
    pub colour: Option<[u8; 3]>,
    /// What it starts on or in; the bench if none.
    pub on: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub contents: Vec<Filling>,
    /// The range of a random factor on all its contents; exact amounts if none.
    pub fill: Option<[f64; 2]>,
    /// Which of its holder's seats it starts in, counted from 0; any that fits if none.
    pub seat: Option<usize>,
    /// Whether its door, lid or cap starts open. If none, a door is shut and a vessel has no cap.
    pub open: Option<bool>,
    /// It starts switched on, or lit.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub running: bool,
    /// A magnetic bar lies in it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stir_bar: bool,
    /// It is away from the bench until the person brings it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub with_person: bool,
    /// It is there only to balance a centrifuge, and goes in and out as that needs.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub counterweight: bool,
    /// A die starts with any face up but the one with so many pips.
    pub not_showing: Option<u8>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Filling {
    /// The name of one of the scene's reagents.
    pub substance: String,
    pub grams: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Variation {
    /// The least free gap between things on the bench, in metres.
    pub spacing: f64,
    /// The most objects added that the protocol does not use.
    pub distractors: u32,
    /// How many more such objects stand close among those that it does use, where there is room.
    pub clutter: u32,
}

impl Variation {
    /// Glassware everywhere.
    pub fn cluttered() -> Self {
        Self { clutter: 8, ..Self::default() }
    }
}

impl Default for Variation {
    fn default() -> Self {
        Self { spacing: 0.09, distractors: 2, clutter: 0 }
    }
}
