//! Which model to ask, where, and with what key.

use std::fmt;
use std::net::IpAddr;

use ureq::http::Uri;

use super::{Dialect, anthropic, openai};

/// A shorter key is a stand-in for a local server, and may well be an ordinary word.
const SHORTEST_SECRET: usize = 7;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SettingsError(String);

/// It is shown as the model and its host, with no key, path or query.
pub struct Endpoint {
    pub(super) model: String,
    pub(super) dialect: &'static Dialect,
    pub(super) url: String,
    pub(super) is_loopback: bool,
    host: String,
    key: Option<String>,
    /// Nobody else can read what is sent.
    is_private: bool,
}

impl Endpoint {
    /// `model` may begin with `openai:` or `anthropic:`; otherwise only `claude…` is Anthropic's.
    /// `variable` looks into the environment, for the key and for a URL that is not given.
    pub fn new(
        model: &str,
        url: Option<&str>,
        variable: impl Fn(&str) -> Option<String>,
    ) -> Result<Self, SettingsError> {
        let refuse = |message: String| Err(SettingsError(message));
        let (dialect, model) = dialect_of(model.trim());
        if model.is_empty() || model.contains("://") {
            return refuse("a model is given by its name, and its address apart from that".into());
        }
        let Dialect { usual_url, url_variable, key_variable, .. } = dialect;
        let variable =
            |name| variable(name).map(|own| own.trim().to_owned()).filter(|own| !own.is_empty());
        let base = url.map(str::to_owned).or_else(|| variable(url_variable));
        let uri = base.as_deref().unwrap_or(usual_url).parse::<Uri>().unwrap_or_default();
        // The address is not repeated, as it may hold a secret.
        let (Some(scheme @ ("http" | "https")), Some(authority)) =
            (uri.scheme_str(), uri.authority())
        else {
            return refuse(format!("the address of {model} must be a URL, like {usual_url}"));
        };
        if authority.as_str().contains('@') {
            return refuse(format!(
                "the address of {model} holds a password\nPut the key in {key_variable}."
            ));
        }
        let key = variable(key_variable);
        if key.is_none() && usual_url.parse::<Uri>().is_ok_and(|usual| usual.host() == uri.host()) {
            return refuse(format!(
                "{model} needs a key, and {key_variable} is not set\n\
                 For a server of your own, give its URL, or set {url_variable}."
            ));
        }
        if key.as_ref().is_some_and(|key| !key.bytes().all(|byte| byte.is_ascii_graphic())) {
            return refuse(format!("{key_variable} holds characters that no key has"));
        }

        let path = (dialect.path)(uri.path().trim_end_matches('/'));
        let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
        let is_loopback = is_loopback(authority.host());
        Ok(Self {
            model: model.into(),
            dialect,
            url: format!("{scheme}://{authority}{path}{query}"),
            is_loopback,
            host: authority.to_string(),
            key,
            is_private: is_loopback || scheme == "https",
        })
    }

    /// Whether requests carry a key. None does over plain HTTP to another machine.
    pub fn sends_key(&self) -> bool {
        self.key.is_some() && self.is_private
    }

    pub(super) fn headers(&self) -> Vec<(&'static str, String)> {
        (self.dialect.headers)(self.key.as_deref().filter(|_| self.sends_key()))
    }

    /// For all that comes back from the server, which may quote the request.
    pub(super) fn without_key(&self, text: &str) -> String {
        match self.key.as_ref().filter(|key| key.len() >= SHORTEST_SECRET) {
            Some(key) => text.replace(key, "[key]"),
            None => text.into(),
        }
    }

    pub(super) fn advice_on_denial(&self) -> String {
        let variable = self.dialect.key_variable;
        match (&self.key, self.is_private) {
            (_, false) => format!("The key in {variable} goes to another machine only over https."),
            (None, true) => format!("Put its key in {variable}."),
            (Some(_), true) => {
                format!("Check the key in {variable}, and that it may use this model.")
            }
        }
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}", self.model, self.host)
    }
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Other colons belong to the name, as in `llama3:8b`.
fn dialect_of(model: &str) -> (&'static Dialect, &str) {
    let named = [&openai::DIALECT, &anthropic::DIALECT].into_iter().find_map(|dialect| {
        Some((dialect, model.strip_prefix(dialect.prefix)?.strip_prefix(':')?))
    });
    let usual = if model.starts_with("claude") { &anthropic::DIALECT } else { &openai::DIALECT };
    named.unwrap_or((usual, model))
}

fn is_loopback(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host.eq_ignore_ascii_case("localhost") || address.is_ok_and(|own| own.is_loopback())
}
