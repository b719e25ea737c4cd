//! Sends a request until it is answered, or there is no point in going on.

use std::hash::{BuildHasher, RandomState};
use std::sync::Mutex;
use std::time::Duration;

use serde_json::Value;
use ureq::{Agent, Proxy};

use super::failure::Failure;
use super::{ChatError, Endpoint, Feature, Reply, Request};

/// It doubles with each retry.
const FIRST_WAIT: Duration = Duration::from_secs(1);
/// If a server asks for more, the user is told so.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const TO_CONNECT: Duration = Duration::from_secs(20);
const MOST_REPLY_BYTES: u64 = 8 << 20;

pub struct Client {
    endpoint: Endpoint,
    agent: Agent,
    timeout: Duration,
    /// Later requests leave these out from the start.
    rejected: Mutex<Vec<Feature>>,
    wait: Box<dyn Fn(Duration) + Send + Sync>,
}

impl Client {
    /// Sends nothing yet. The `timeout` is for each request, with its whole reply.
    pub fn new(endpoint: Endpoint, timeout: Duration) -> Self {
        let config = Agent::config_builder()
            .http_status_as_error(false)
            // A redirect would take the key to a host that the user did not name.
            .max_redirects(0)
            .proxy(Proxy::try_from_env().filter(|_| !endpoint.is_loopback))
            .timeout_global(Some(timeout))
            .timeout_connect(Some(TO_CONNECT))
            .user_agent(concat!("labwright/", env!("CARGO_PKG_VERSION")));
        let (agent, wait) = (config.build().new_agent(), Box::new(std::thread::sleep));
        Self { endpoint, agent, timeout, rejected: Mutex::default(), wait }
    }

    /// Calls `wait` between tries, in place of sleeping.
    pub fn waiting_by(self, wait: impl Fn(Duration) + Send + Sync + 'static) -> Self {
        Self { wait: Box::new(wait), ..self }
    }

    pub fn model(&self) -> &str {
        &self.endpoint.model
    }

    /// The error as a sentence about this model.
    pub fn explain(&self, error: &ChatError) -> String {
        format!("the model {} {error}", self.endpoint)
    }

    /// A reply that is empty, truncated or a refusal is a reply all the same.
    pub fn send(&self, request: &Request) -> Result<Reply, ChatError> {
        let mut retried = 0;
        loop {
            let mut rejected = self.rejected().clone();
            let body = (self.endpoint.dialect.body)(self.model(), request, &rejected);
            let Failure { error, retries } = match self.post(&body) {
                Ok(reply) => return Ok(reply),
                Err(failure) => failure,
            };
            if let Some(feature) = self.blamed(&error, &rejected) {
                rejected.push(feature);
                *self.rejected() = rejected;
                continue;
            }
            let wait = match error {
                ChatError::Unavailable { retry_after: Some(asked), .. } => asked,
                _ => backoff(retried),
            };
            if retried >= retries || wait > LONGEST_WAIT {
                return Err(error);
            }
            (self.wait)(wait);
            retried += 1;
        }
    }

    fn rejected(&self) -> std::sync::MutexGuard<'_, Vec<Feature>> {
        self.rejected.lock().expect("nothing panics while it holds the lock")
    }

    /// The feature still in use that the server's message names.
    fn blamed(&self, error: &ChatError, rejected: &[Feature]) -> Option<Feature> {
        let ChatError::Rejected { status: 400 | 422, message } = error else { return None };
        let message = message.to_lowercase();
        let mut features = self.endpoint.dialect.features.iter();
        let named = features.find(|(feature, words)| {
            !rejected.contains(feature) && words.iter().any(|word| message.contains(word))
        });
        named.map(|(feature, _)| *feature)
    }

    fn post(&self, body: &Value) -> Result<Reply, Failure> {
        let Self { endpoint, agent, timeout, .. } = self;
        let lost = |error| Failure::in_transport(&error, *timeout, endpoint);
        let mut request = agent.post(&endpoint.url).content_type("application/json");
        for (name, value) in endpoint.headers() {
            request = request.header(name, value);
        }
        let mut response = request.send(body.to_string()).map_err(lost)?;
        let bytes = response.body_mut().with_config().limit(MOST_REPLY_BYTES).read_to_vec();
        let text = endpoint.without_key(&String::from_utf8_lossy(&bytes.map_err(lost)?));

        let status = response.status();
        let json = serde_json::from_str(&text).ok().filter(|_| status.is_success());
        match json.as_ref().and_then(endpoint.dialect.reply) {
            Some(reply) => Ok(Reply { text: endpoint.without_key(&reply.text), ..reply }),
            None => Err(Failure::in_response(status.as_u16(), response.headers(), &text, endpoint)),
        }
    }
}

/// Up to a quarter short, at random, so that those who failed together do not return together.
fn backoff(retried: u32) -> Duration {
    let chance = RandomState::new().hash_one(retried) as f64 / u64::MAX as f64;
    (FIRST_WAIT * 2_u32.pow(retried)).mul_f64(1.0 - chance / 4.0)
}
