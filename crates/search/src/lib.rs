//! Robot programs, and the search for them.
//!
//! Nothing here can name a task, a scene or a seed. All that a search learns comes from the
//! instruction, from a [`Robot`](labwright_robot::Robot), and from whether a rollout passed.

mod auditor;
mod coder;
mod geometry;
mod goal;
mod grounding;
mod host;
pub mod knowledge;
mod motion;
mod notebook;
mod program;
mod recording;
mod search;
mod strategies;
mod text;

pub use coder::{BuiltIn, Coder, ModelCoder, Oracle, Question, Tokens};
pub use goal::Goal;
pub use host::{Brief, Runner, Segmenter};
pub use notebook::Notebook;
pub use program::{File, Program, Routines};
pub use recording::{Ending, Frame, Recording};
pub use search::{Found, Part, Proving, Rollout, Search};
pub use strategies::Strategies;

/// The first 64 bits of a SHA-256, in hexadecimal.
fn hash(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    use sha2::{Digest, Sha256};
    let add = |hash: Sha256, part: &[u8]| {
        hash.chain_update((part.len() as u64).to_le_bytes()).chain_update(part)
    };
    let hash =
        parts.into_iter().fold(Sha256::new(), |hash, part| add(hash, part.as_ref())).finalize();
    hash[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}
