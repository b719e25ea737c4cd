//! The Chat Completions API, which most other providers and local servers also speak.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{Dialect, Ending, Feature, Message, Part, Reply, Request, text_of};

pub(super) static DIALECT: Dialect = Dialect {
    prefix: "openai",
    usual_url: "https://api.openai.com/v1",
    url_variable: "OPENAI_BASE_URL",
    key_variable: "OPENAI_API_KEY",
    path: |base| match base.trim_end_matches("/chat/completions") {
        "" => "/v1/chat/completions".into(),
        base => format!("{base}/chat/completions"),
    },
    headers: |key| key.iter().map(|key| ("authorization", format!("Bearer {key}"))).collect(),
    body,
    features: &[
        (Feature::Temperature, &["temperature"]),
        (Feature::Schema, &["response_format", "json_schema", "structured output"]),
        // Older servers know only the first of these, and OpenAI's newer models only the second.
        (Feature::MaxTokens, &["max_tokens"]),
        (Feature::MaxCompletionTokens, &["max_completion_tokens", "max_tokens"]),
        (
            Feature::SystemRole,
            &["system role", "'system'", "system message", "developer instruction"],
        ),
    ],
    reply,
};

fn body(model: &str, request: &Request, rejected: &[Feature]) -> Value {
    let has = |feature| !rejected.contains(&feature);
    let mut turns = request.messages.clone();
    let mut messages = Vec::new();
    match turns.first_mut().filter(|_| !has(Feature::SystemRole)) {
        Some(first) => first.parts.insert(0, Part::Text(request.instructions.clone())),
        None => messages.push(json!({ "role": "system", "content": request.instructions })),
    }
    messages.extend(turns.iter().map(message));

    let mut body = json!({ "model": model, "messages": messages });
    if has(Feature::MaxTokens) {
        body["max_tokens"] = json!(request.most_tokens);
    } else if has(Feature::MaxCompletionTokens) {
        body["max_completion_tokens"] = json!(request.most_tokens);
    }
    if has(Feature::Temperature) {
        body["temperature"] = json!(0);
    }
    if let Some(schema) = request.schema.as_ref().filter(|_| has(Feature::Schema)) {
        let schema = json!({ "name": "reply", "strict": true, "schema": schema });
        body["response_format"] = json!({ "type": "json_schema", "json_schema": schema });
    }
    body
}

fn message(Message { speaker, parts }: &Message) -> Value {
    let block = |part: &Part| match part {
        Part::Text(text) => json!({ "type": "text", "text": text }),
        Part::Jpeg(bytes) => {
            let url = format!("data:image/jpeg;base64,{}", BASE64_STANDARD.encode(bytes));
            json!({ "type": "image_url", "image_url": { "url": url } })
        }
    };
    let blocks: Vec<_> = parts.iter().map(block).collect();
    // A server for text alone may take nothing but a string.
    let texts: Option<Vec<_>> = blocks.iter().map(|block| block["text"].as_str()).collect();
    let content = texts.map_or_else(|| json!(blocks), |texts| json!(texts.join("\n\n")));
    json!({ "role": speaker.role(), "content": content })
}

fn reply(body: &Value) -> Option<Reply> {
    let choice = &body["choices"][0];
    let message = choice.get("message")?;
    let refusal = message["refusal"].as_str().filter(|words| !words.is_empty());
    Some(Reply {
        text: refusal.map_or_else(|| text_of(&message["content"]), str::to_owned),
        ending: match choice["finish_reason"].as_str() {
            _ if refusal.is_some() => Ending::Refused,
            Some("content_filter") => Ending::Refused,
            Some("length") => Ending::Truncated,
            _ => Ending::Finished,
        },
        input_tokens: body["usage"]["prompt_tokens"].as_u64().unwrap_or(0),
        output_tokens: body["usage"]["completion_tokens"].as_u64().unwrap_or(0),
    })
}
