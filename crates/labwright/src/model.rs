//! The language or vision model that a user has asked for.

use std::time::Duration;

use labwright_adapters::chat::{Client, Endpoint};
use labwright_harness::Certification;
use labwright_harness::review::consult;

use crate::{Error, Observer};

/// A local server with no GPU may take minutes.
pub const DEFAULT_TIMEOUT_S: f64 = 300.0;
const LONGEST_TIMEOUT_S: f64 = 86_400.0;

/// Its key, if it needs one, is read from the environment when it is used.
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub struct Model {
    /// It may begin with `openai:` or `anthropic:`.
    pub name: String,
    /// If none: the environment's base URL, or else the provider's own.
    pub url: Option<String>,
    /// For each request.
    pub timeout_s: f64,
}

impl Model {
    /// Checks the settings, and sends nothing yet.
    pub(crate) fn client(&self) -> Result<Client, Error> {
        let Self { name, url, timeout_s } = self;
        if !(*timeout_s > 0.0 && *timeout_s <= LONGEST_TIMEOUT_S) {
            return Err(Error::Usage(format!(
                "a model's time-out must be over 0 and at most {LONGEST_TIMEOUT_S} s, not {timeout_s}"
            )));
        }
        let endpoint = Endpoint::new(name, url.as_deref(), |name| std::env::var(name).ok());
        let endpoint = endpoint.map_err(|error| Error::Usage(error.to_string()))?;
        Ok(Client::new(endpoint, Duration::from_secs_f64(*timeout_s)))
    }
}

/// Has the reviewer, if there is one, look at the pictures too.
pub(crate) fn review(
    reviewer: Option<&Client>,
    certification: &mut Certification,
    observer: Observer,
) -> Result<(), Error> {
    reviewer.map_or(Ok(()), |own| consult(own, certification, observer).map_err(Error::Outside))
}
