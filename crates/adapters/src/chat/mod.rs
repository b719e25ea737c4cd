//! Language models behind an OpenAI-compatible or Anthropic endpoint.
//!
//! A [`Client`] holds the conversation's mechanics. `rewriter` and `reviewer` put it to use.

mod anthropic;
mod client;
mod endpoint;
mod failure;
mod openai;
mod reviewer;
mod rewriter;
mod structured;

use std::time::Duration;

use serde_json::Value;

pub use client::Client;
pub use endpoint::{Endpoint, SettingsError};

#[derive(Debug, Clone)]
pub struct Request {
    pub instructions: String,
    /// The user's and the model's turns, from and to one of the user's.
    pub messages: Vec<Message>,
    /// The JSON schema that the reply should follow. Not every server holds a model to it.
    pub schema: Option<Value>,
    pub most_tokens: u32,
}

#[derive(Debug, Clone)]
pub struct Message {
    pub speaker: Speaker,
    pub parts: Vec<Part>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Speaker {
    User,
    Model,
}

#[derive(Debug, Clone)]
pub enum Part {
    Text(String),
    Jpeg(Vec<u8>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reply {
    /// It may be empty.
    pub text: String,
    pub ending: Ending,
    /// Zero where the server does not count them.
    pub input_tokens: u64,
    pub output_tokens: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Finished,
    /// It ran into the limit of tokens, or the end of the model's context.
    Truncated,
    /// By the model, or by the provider's filter.
    Refused,
}

/// Its message follows the model's name, and never holds the key. A second line is advice.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ChatError {
    #[error("cannot be reached: {0}\nCheck the address, and that the server is running.")]
    Unreachable(String),
    #[error("did not answer within {} s\nAllow it a longer time-out.", .0.as_secs_f64())]
    TimedOut(Duration),
    #[error("denies access (HTTP {status})\n{advice}")]
    Denied { status: u16, advice: String },
    /// A rate limit, an overload or a fault of the server's, which did not pass.
    #[error("is not available (HTTP {status}): {message}\nTry again {}.", when(*.retry_after))]
    Unavailable { status: u16, message: String, retry_after: Option<Duration> },
    #[error("rejected the request (HTTP {status}): {message}")]
    Rejected { status: u16, message: String },
    #[error("declined to answer: {0}")]
    Refused(String),
    #[error("was cut off before the end of its reply\nIt may need a larger context.")]
    Truncated,
    #[error("gave a reply that cannot be used: {0}")]
    Malformed(String),
}

fn when(wait: Option<Duration>) -> String {
    let wait = wait.filter(|wait| !wait.is_zero());
    wait.map_or("later".into(), |wait| format!("in {} s", wait.as_secs_f64().ceil()))
}

impl Message {
    pub fn text(speaker: Speaker, text: impl Into<String>) -> Self {
        Self { speaker, parts: vec![Part::Text(text.into())] }
    }
}

impl Speaker {
    /// The same in both dialects.
    fn role(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Model => "assistant",
        }
    }
}

/// What a request may do without, or say another way, if a server rejects it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Feature {
    Temperature,
    Schema,
    /// Instructions apart from the user's first message.
    SystemRole,
    MaxTokens,
    MaxCompletionTokens,
}

/// One provider's way to write a request and a reply.
struct Dialect {
    /// Before a model's name, with a colon.
    prefix: &'static str,
    usual_url: &'static str,
    url_variable: &'static str,
    key_variable: &'static str,
    /// From the base URL's path to that of a chat.
    path: fn(&str) -> String,
    headers: fn(Option<&str>) -> Vec<(&'static str, String)>,
    /// From the model's name and the features that its server has rejected.
    body: fn(&str, &Request, &[Feature]) -> Value,
    /// The words by which a server's error names each feature, in the order in which they go.
    features: &'static [(Feature, &'static [&'static str])],
    reply: fn(&Value) -> Option<Reply>,
}

/// The text of a message's content, whether that is a string or a list of blocks.
fn text_of(content: &Value) -> String {
    let blocks = content.as_array().into_iter().flatten();
    let texts = blocks.filter(|block| block["type"] == "text").map(|block| &block["text"]);
    texts.chain([content]).filter_map(Value::as_str).collect()
}
