//! A model as the rewriter of lines that the reader cannot use.

use labwright_protocol::assist::{INSTRUCTIONS, Proposal, Question, Rewriter};
use serde::Deserialize;
use serde_json::json;

use super::structured::object;
use super::{Client, Message, Request, Speaker};

const FORMAT: &str = r#"Reply with one JSON object and nothing else, with one entry for each unreadable line.
To {"unreadable": [{"id": 1, "text": "Bung 2 g agar in the flask, give it a whirl"}]} the reply is {"rewrites": [{"id": 1, "steps": ["Add 2 g of agar to the flask.", "Swirl the flask."]}]}"#;
const MOST_TOKENS: u32 = 2048;

#[derive(Deserialize)]
struct Answer {
    rewrites: Vec<Proposal>,
}

impl Rewriter for Client {
    fn name(&self) -> &str {
        self.model()
    }

    fn rewrite(&self, question: &Question) -> Result<Vec<Proposal>, String> {
        let steps = json!({ "type": "array", "items": { "type": "string" } });
        let proposal = object([("id", json!({ "type": "integer" })), ("steps", steps)]);
        // The protocol is only ever inside JSON strings, which nothing in it can close.
        let data = serde_json::to_string(question).expect("a question has only text for keys");
        let request = Request {
            instructions: format!("{INSTRUCTIONS}\n\n{FORMAT}"),
            messages: vec![Message::text(Speaker::User, data)],
            schema: Some(object([("rewrites", json!({ "type": "array", "items": proposal }))])),
            most_tokens: MOST_TOKENS,
        };
        let Answer { rewrites } = self.ask(request).map_err(|error| self.explain(&error))?;
        Ok(rewrites)
    }
}
