//! Replies in JSON, from models that do not always manage it.

use serde::de::DeserializeOwned;
use serde_json::{Deserializer, Map, Value, json};

use super::failure::quoted;
use super::{ChatError, Client, Ending, Message, Reply, Request, Speaker};

const TRIES: usize = 3;
/// How many times more tokens a truncated reply is given, once. Thinking counts against them too.
const MORE_ROOM: u32 = 4;
/// Opening braces at which a reply's JSON is looked for.
const MOST_STARTS: usize = 20;

impl Client {
    /// Asks again after a reply that is truncated, empty or of another shape, and says what was wrong.
    pub fn ask<T: DeserializeOwned>(&self, mut request: Request) -> Result<T, ChatError> {
        let (mut tries, mut is_extended) = (0, false);
        loop {
            let Reply { text, ending, .. } = self.send(&request)?;
            let problem = match ending {
                Ending::Refused => return Err(ChatError::Refused(quoted(&text))),
                Ending::Truncated if is_extended => return Err(ChatError::Truncated),
                Ending::Truncated => {
                    request.most_tokens = request.most_tokens.saturating_mul(MORE_ROOM);
                    is_extended = true;
                    continue;
                }
                Ending::Finished => match parse(&text) {
                    Ok(value) => return Ok(value),
                    Err(problem) => quoted(&problem),
                },
            };
            tries += 1;
            if tries == TRIES {
                return Err(ChatError::Malformed(problem));
            }
            // Anthropic rejects a turn with no text.
            let said = if text.trim().is_empty() { "(nothing)".into() } else { quoted(&text) };
            let again =
                format!("That cannot be used: {problem}. Reply with the JSON object alone.");
            request.messages.push(Message::text(Speaker::Model, said));
            request.messages.push(Message::text(Speaker::User, again));
        }
    }
}

/// The first object of the right shape, whatever prose, fence or thinking stands round it.
fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let text = text.rsplit("</think>").next().unwrap_or(text);
    let mut first_problem = None;
    for (at, _) in text.match_indices('{').take(MOST_STARTS) {
        match T::deserialize(&mut Deserializer::from_str(&text[at..])) {
            Ok(value) => return Ok(value),
            Err(error) => first_problem.get_or_insert(format!("its JSON is wrong: {error}")),
        };
    }
    let lacks = if text.trim().is_empty() { "it is empty" } else { "it holds no JSON object" };
    Err(first_problem.unwrap_or(lacks.into()))
}

/// The schema of an object with just these fields, as both providers' strict modes need it.
pub(super) fn object<const N: usize>(fields: [(&str, Value); N]) -> Value {
    let names = fields.each_ref().map(|(name, _)| *name).to_vec();
    let properties: Map<_, _> = fields.into_iter().map(|(name, own)| (name.into(), own)).collect();
    json!({
        "type": "object",
        "properties": properties,
        "required": names,
        "additionalProperties": false,
    })
}
