//! The robots that a task can be given to.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Description, panda, widowx, yam};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Rig {
    #[default]
    Panda,
    Yam,
    YamPair,
    WidowX,
}

impl Rig {
    pub const ALL: [Self; 4] = [Self::Panda, Self::Yam, Self::YamPair, Self::WidowX];

    pub fn description(self) -> Description {
        match self {
            Self::Panda => panda(),
            Self::Yam => yam::alone(),
            Self::YamPair => yam::pair(),
            Self::WidowX => widowx::alone(),
        }
    }
}

impl fmt::Display for Rig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Panda => "panda",
            Self::Yam => "yam",
            Self::YamPair => "yam-pair",
            Self::WidowX => "widowx",
        })
    }
}

impl FromStr for Rig {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|own| own.to_string() == name).ok_or_else(|| {
            let known = Self::ALL.map(|own| own.to_string()).join(", ");
            format!("there is no rig called `{name}`; there is: {known}")
        })
    }
}

impl From<Rig> for String {
    fn from(rig: Rig) -> Self {
        rig.to_string()
    }
}

impl TryFrom<String> for Rig {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}
