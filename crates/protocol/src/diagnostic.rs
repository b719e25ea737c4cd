//! Why a protocol cannot be used, pointing at its words.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Diagnostic {
    /// Counted from 1 in the file as given.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// How many characters to underline; 0 when it is about the line as a whole.
    pub length: usize,
    /// Like `unknown-verb`.
    pub code: String,
    pub message: String,
    pub hint: String,
}

impl Diagnostic {
    /// For a terminal: the message, the line of `text` with the words underlined, and the hint.
    pub fn render(&self, text: &str) -> String {
        let Self { line, column, length, code, message, hint } = self;
        let mut out = format!("error[{code}]: {message}\n");
        let margin = " ".repeat(line.to_string().len());
        if let Some(source) = crate::lines(text).nth(line.saturating_sub(1)) {
            let shown: String =
                source.chars().map(|c| if c.is_control() { ' ' } else { c }).collect();
            out += &format!("{line} | {}\n", shown.trim_end());
            if *length > 0 {
                let indent = " ".repeat(column.saturating_sub(1));
                out += &format!("{margin} | {indent}{}\n", "^".repeat(*length));
            }
        }
        out + &format!("{margin} = hint: {hint}\n")
    }
}
