//! Hashes that tell whether two results came from the same task and the same engine.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Engine {
    /// MuJoCo's version and settings.
    pub description: String,
    /// Of that, and of the source of all that simulates, draws, judges and performs.
    pub hash: String,
}

pub fn engine() -> Engine {
    let description = labwright_sim::engine();
    let hash = hash([description.as_str(), env!("ENGINE_SOURCE_SHA256")]);
    Engine { description, hash }
}

/// The first 128 bits of a SHA-256, in hexadecimal.
pub fn hash(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hasher.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}
