//! JSON whose objects know on which line their text is.

use serde_json::Value;

use crate::document::{DocumentError, Outcome};

/// Members whose line is kept, each in a member of the same name with `MARK` after it.
const PLACED: &[&str] = &["title", "description", "step", "name", "guid", "before_start"];
const MARK: &str = "@line";

pub fn parse(source: &str) -> Outcome<Value> {
    let hint = "Export it again, or give the protocol as plain text.";
    let refuse = |error| DocumentError::new(format!("is not valid JSON: {error}"), hint);
    // The source itself is parsed first, so that an error has its true column.
    serde_json::from_str::<Value>(source).map_err(refuse)?;
    serde_json::from_str(&with_lines(source)).map_err(refuse)
}

fn with_lines(source: &str) -> String {
    let mut marked = String::new();
    let (mut line, mut copied, mut opened, mut is_escaped) = (1, 0, None, false);
    for (at, byte) in source.bytes().enumerate() {
        match (byte, opened) {
            _ if is_escaped => is_escaped = false,
            (b'\\', _) => is_escaped = true,
            (b'\n', _) => line += 1,
            (b'"', None) => opened = Some(at),
            (b'"', Some(start)) => {
                opened = None;
                let name = &source[start + 1..at];
                if PLACED.contains(&name) && source[at + 1..].trim_start().starts_with(':') {
                    marked += &source[copied..start];
                    marked += &format!("\"{name}{MARK}\":{line},");
                    copied = start;
                }
            }
            _ => {}
        }
    }
    marked + &source[copied..]
}

pub fn line(object: &Value, member: &str) -> Option<usize> {
    object[format!("{member}{MARK}")].as_u64().map(|line| line as usize)
}

/// A string or a number, either of which the API gives for the same member. Never empty.
pub fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().to_owned()).filter(|own| !own.is_empty()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
