//! Which episode this is, and the random numbers that follow from that alone.

use std::fmt;
use std::str::FromStr;

use rand::SeedableRng;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub type Stream = rand_chacha::ChaCha8Rng;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Split {
    Train,
    #[default]
    Test,
    /// With vessels of proportions that no other split has.
    NewObjects,
    /// One round of certification, so that a recovered task meets fresh starts.
    Certification(u32),
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("there is no split called `{0}`; there is: train, test, new-objects, certification-N")]
pub struct UnknownSplit(String);

impl fmt::Display for Split {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Train => f.pad("train"),
            Self::Test => f.pad("test"),
            Self::NewObjects => f.pad("new-objects"),
            Self::Certification(round) => f.pad(&format!("certification-{round}")),
        }
    }
}

impl FromStr for Split {
    type Err = UnknownSplit;

    fn from_str(text: &str) -> Result<Self, UnknownSplit> {
        let round = text.strip_prefix("certification-").and_then(|round| round.parse().ok());
        let named = [Self::Train, Self::Test, Self::NewObjects];
        let named = named.into_iter().find(|split| split.to_string() == text);
        named.or(round.map(Self::Certification)).ok_or_else(|| UnknownSplit(text.to_owned()))
    }
}

impl From<Split> for String {
    fn from(split: Split) -> Self {
        split.to_string()
    }
}

impl TryFrom<String> for Split {
    type Error = UnknownSplit;

    fn try_from(text: String) -> Result<Self, UnknownSplit> {
        text.parse()
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Start {
    pub split: Split,
    pub index: u64,
    /// Any text but the empty one gives a private set of episodes.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub salt: String,
}

impl Start {
    pub fn new(split: Split, index: u64) -> Self {
        Self { split, index, salt: String::new() }
    }

    /// The numbers for one purpose. Drawing from one stream never changes another.
    pub fn stream(&self, purpose: &str) -> Stream {
        let mut hash = Sha256::new();
        for part in [&self.split.to_string(), &self.index.to_string(), &self.salt, purpose] {
            hash.update((part.len() as u64).to_le_bytes());
            hash.update(part);
        }
        Stream::from_seed(hash.finalize().into())
    }
}
