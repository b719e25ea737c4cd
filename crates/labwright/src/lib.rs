//! The front door: one function for each command, and the command line over them.
//!
//! Each function returns what its command prints as JSON. Work is spread over rayon's current
//! pool; [`with_threads`] sets its size.

mod bridges;
pub mod cli;
mod commands;
mod environments;
mod error;
mod job;
mod model;
mod options;
mod output;
mod policy;
mod source;
mod stored;

pub use bridges::BridgeOptions;
pub use commands::*;
pub use environments::{EnvironmentOptions, Environments};
pub use error::Error;
pub use labwright_adapters::dataset::Format;
pub use labwright_adapters::python::Interpreter;
pub use labwright_agent::ClientError;
pub use labwright_bridge::{Installation, Peer};
pub use labwright_harness::score::{Results, Shard};
pub use labwright_harness::suite::Suite;
pub use labwright_harness::{ActionSpace, Moment, Observer, Picture, Progress, Split, Start};
pub use model::{DEFAULT_TIMEOUT_S, Model};
pub use options::{Placement, Sight, Size, Starts};
pub use policy::{Policy, PolicyOptions};
pub use source::{Given, Protocol, Source};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Does `work` on this many threads, or on all cores.
pub fn with_threads<T: Send>(
    threads: Option<usize>,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> Result<T, Error> {
    let threads = threads.map_or(Ok(0), |threads| count("threads", threads, 1024))?;
    pool(threads)?.install(work)
}

fn pool(threads: usize) -> Result<rayon::ThreadPool, Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|error| Error::Outside(format!("cannot start threads: {error}")))
}

fn count(what: &str, value: usize, most: usize) -> Result<usize, Error> {
    if (1..=most).contains(&value) {
        return Ok(value);
    }
    Err(Error::Usage(format!("the number of {what} must be from 1 to {most}, not {value}")))
}

/// JSON lets some characters stand that a terminal obeys; here they are escaped as well.
fn json_bytes(value: &impl serde::Serialize) -> Vec<u8> {
    let json = serde_json::to_string_pretty(value).expect("replies have only text for keys");
    let mut escaped = String::with_capacity(json.len() + 1);
    for character in json.chars() {
        let mut bytes = [0; 4];
        let own: &str = character.encode_utf8(&mut bytes);
        if character <= '~' || labwright_protocol::harmless(own) == own {
            escaped += own;
        } else {
            for unit in character.encode_utf16(&mut [0; 2]) {
                escaped += &format!("\\u{unit:04x}");
            }
        }
    }
    (escaped + "\n").into()
}
