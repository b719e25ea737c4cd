//! Choices that change how a program is performed, but not what it does.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Style {
    pub grasp: Grasp,
    /// A factor on the speed of travel.
    pub pace: f64,
}

/// The approach that is tried first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Grasp {
    /// Whichever suits what the object is picked up for.
    Suited,
    Steep,
    Level,
}

impl Default for Style {
    fn default() -> Self {
        Self { grasp: Grasp::Suited, pace: 1.0 }
    }
}

impl Style {
    /// What to try, in order, when the default does not certify.
    pub fn alternatives() -> Vec<Self> {
        vec![Self { grasp: Grasp::Steep, pace: 0.8 }, Self { grasp: Grasp::Level, pace: 0.7 }]
    }
}

impl fmt::Display for Style {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let grasp = match self.grasp {
            Grasp::Suited => "grasps suited to each use",
            Grasp::Steep => "grasps from higher up",
            Grasp::Level => "grasps from the side",
        };
        write!(f, "{grasp}, at {:.0}% speed", self.pace * 100.0)
    }
}
