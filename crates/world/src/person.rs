//! The person beside the bench.

use serde::{Deserialize, Serialize};

/// What the person does. Objects are named as in the scene.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "deed", rename_all = "kebab-case")]
pub enum Deed {
    /// Pours from a vessel that they bring.
    Add { from: String, to: String, grams: f64 },
    /// Lights a lamp, or puts it out.
    Light { lamp: String, lit: bool },
    /// Takes one vessel away, and stands another that they bring in its place.
    Swap { old: String, new: String },
    /// Does what no bench arm can, such as labelling or autoclaving. `what` is in the text's words.
    Chore { object: String, what: String },
}

impl Deed {
    /// What the robot must leave alone until it is done.
    pub fn object(&self) -> &str {
        match self {
            Self::Add { to: object, .. }
            | Self::Light { lamp: object, .. }
            | Self::Swap { old: object, .. }
            | Self::Chore { object, .. } => object,
        }
    }
}
