//! What went wrong with one request, and whether another may fare better.

use std::io::ErrorKind;
use std::time::{Duration, SystemTime};

use serde_json::Value;
use ureq::http::HeaderMap;

use super::{ChatError, Endpoint};

/// They come with a 429, and no wait cures them.
const OUT_OF_CREDIT: [&str; 4] =
    ["insufficient_quota", "credit_balance", "spend_limit", "billing_hard_limit"];
/// Characters of a server's or a model's own words that are passed on.
const MOST_QUOTED: usize = 400;

pub(super) struct Failure {
    pub error: ChatError,
    /// How many times it is worth sending the request again.
    pub retries: u32,
}

/// As often as a limit or an overload is given to pass.
const PATIENT: u32 = 4;

impl Failure {
    pub fn in_transport(error: &ureq::Error, timeout: Duration, endpoint: &Endpoint) -> Self {
        let cause = quoted(&endpoint.without_key(&error.to_string()));
        let (error, retries) = match error {
            ureq::Error::Timeout(ureq::Timeout::Global) => (ChatError::TimedOut(timeout), 1),
            ureq::Error::BodyExceedsLimit(_) => (ChatError::Malformed(cause), 0),
            ureq::Error::Io(error) if error.kind() == ErrorKind::ConnectionRefused => {
                (ChatError::Unreachable(error.to_string()), 0)
            }
            ureq::Error::Io(_) | ureq::Error::Protocol(_) | ureq::Error::Timeout(_) => {
                (ChatError::Unreachable(cause), 2)
            }
            _ => (ChatError::Unreachable(cause), 0),
        };
        Self { error, retries }
    }

    /// For a response that holds no reply. The `body` is without the key.
    pub fn in_response(status: u16, headers: &HeaderMap, body: &str, endpoint: &Endpoint) -> Self {
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        let problem = json.get("error").or(json[0].get("error")).filter(|own| !own.is_null());
        let told = problem.and_then(|own| own["message"].as_str().or(own.as_str()));
        let message =
            quoted(&endpoint.without_key(told.or(json["message"].as_str()).unwrap_or(body)));
        // A gateway that has begun its response can tell of an error only in the body.
        let status = match problem.filter(|_| status == 200) {
            Some(own) => own["code"].as_u64().and_then(|code| code.try_into().ok()).unwrap_or(500),
            None => status,
        };
        let is_lasting = headers.get("x-should-retry").is_some_and(|own| own == "false")
            || OUT_OF_CREDIT.iter().any(|code| body.contains(code));
        let (error, retries) = match status {
            200..=299 => (ChatError::Malformed(format!("it is no chat reply: {message}")), 1),
            300..=399 => {
                let message = "it redirects elsewhere; give the address that it has now".into();
                (ChatError::Rejected { status, message }, 0)
            }
            // The server's words are left out, as they may quote a part of the key.
            401 | 403 => (ChatError::Denied { status, advice: endpoint.advice_on_denial() }, 0),
            408 | 409 | 429 | 500.. if !is_lasting => {
                let retry_after = retry_after(headers);
                (ChatError::Unavailable { status, message, retry_after }, PATIENT)
            }
            _ => (ChatError::Rejected { status, message }, 0),
        };
        Self { error, retries }
    }
}

/// In milliseconds, in seconds, or as a date.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| Some(headers.get(name)?.to_str().ok()?.trim());
    let span = |name, unit: f64| {
        Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? * unit).ok()
    };
    span("retry-after-ms", 1e-3).or_else(|| span("retry-after", 1.0)).or_else(|| {
        let date = httpdate::parse_http_date(header("retry-after")?).ok()?;
        Some(date.duration_since(SystemTime::now()).unwrap_or_default())
    })
}

/// On one line, and not too long.
pub(super) fn quoted(text: &str) -> String {
    let line = labwright_protocol::harmless(text).split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(MOST_QUOTED) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None if line.is_empty() => "no reason is given".into(),
        None => line,
    }
}
