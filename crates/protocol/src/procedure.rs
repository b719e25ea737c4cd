//! A grounded procedure: every verb expanded into a few operations on named objects of the scene.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Procedure {
    #[serde(rename = "step")]
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// The protocol's line that asks for it, counted from 1.
    pub line: usize,
    #[serde(flatten)]
    pub operation: Operation,
}

/// Taking hold of a thing, and putting it back afterwards, is implied wherever it is needed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "op", rename_all = "kebab-case")]
pub enum Operation {
    /// Pick it up and hold it clear of what it stood on.
    Hold {
        object: String,
    },
    /// Leave it standing somewhere, released.
    Move {
        object: String,
        to: Place,
    },
    Transfer {
        from: String,
        to: String,
        amount: Amount,
        /// The protocol's name for what is moved, if it is one substance.
        substance: Option<String>,
        /// What carries it across, if it is not poured.
        tool: Option<String>,
    },
    Agitate {
        vessel: String,
        motion: Motion,
        until: Until,
    },
    /// Press one of an instrument's buttons.
    Operate {
        instrument: String,
        button: String,
    },
    /// Leave the object, which is already on the instrument, alone until the reading is steady.
    Measure {
        object: String,
        instrument: String,
    },
    /// Let lab seconds pass.
    Await {
        seconds: f64,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Place {
    Bench,
    /// On a surface of this object: a mat, a balance.
    On(String),
    /// In a socket of this object, or standing inside this vessel.
    In(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Amount {
    All,
    Grams(f64),
    Ml(f64),
    /// This share, between 0 and 1, of what the source holds when the step begins.
    Share(f64),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Motion {
    /// With this tool.
    Stir(String),
    Shake,
    Swirl,
}

/// Durations are in lab seconds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Until {
    Seconds(f64),
    Dissolved,
    /// Whichever comes first.
    SecondsOrDissolved(f64),
}
