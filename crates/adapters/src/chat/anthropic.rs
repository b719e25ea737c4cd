//! The Messages API.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{Dialect, Ending, Feature, Message, Part, Reply, Request, text_of};

pub(super) static DIALECT: Dialect = Dialect {
    prefix: "anthropic",
    usual_url: "https://api.anthropic.com",
    url_variable: "ANTHROPIC_BASE_URL",
    key_variable: "ANTHROPIC_API_KEY",
    path: |base| {
        format!("{}/v1/messages", base.trim_end_matches("/messages").trim_end_matches("/v1"))
    },
    headers: |key| {
        let key = key.map(|key| ("x-api-key", key.into()));
        key.into_iter().chain([("anthropic-version", "2023-06-01".into())]).collect()
    },
    body,
    features: &[
        (Feature::Temperature, &["temperature"]),
        (
            Feature::Schema,
            &["output_config", "output format", "output_format", "structured output"],
        ),
    ],
    reply,
};

fn body(model: &str, request: &Request, rejected: &[Feature]) -> Value {
    let has = |feature| !rejected.contains(&feature);
    let mut body = json!({
        "model": model,
        "max_tokens": request.most_tokens,
        "system": request.instructions,
        "messages": request.messages.iter().map(message).collect::<Vec<_>>(),
    });
    if has(Feature::Temperature) {
        body["temperature"] = json!(0);
    }
    if let Some(schema) = request.schema.as_ref().filter(|_| has(Feature::Schema)) {
        body["output_config"] = json!({ "format": { "type": "json_schema", "schema": schema } });
    }
    body
}

fn message(Message { speaker, parts }: &Message) -> Value {
    let block = |part: &Part| match part {
        Part::Text(text) => json!({ "type": "text", "text": text }),
        Part::Jpeg(bytes) => {
            let data = BASE64_STANDARD.encode(bytes);
            let source = json!({ "type": "base64", "media_type": "image/jpeg", "data": data });
            json!({ "type": "image", "source": source })
        }
    };
    json!({ "role": speaker.role(), "content": parts.iter().map(block).collect::<Vec<_>>() })
}

fn reply(body: &Value) -> Option<Reply> {
    Some(Reply {
        text: text_of(body.get("content")?),
        ending: match body["stop_reason"].as_str() {
            Some("refusal") => Ending::Refused,
            Some("max_tokens" | "model_context_window_exceeded") => Ending::Truncated,
            _ => Ending::Finished,
        },
        input_tokens: body["usage"]["input_tokens"].as_u64().unwrap_or(0),
        output_tokens: body["usage"]["output_tokens"].as_u64().unwrap_or(0),
    })
}
