//! Why a protocol cannot be used, pointing at its words.

use serde::{Deserialize, Serialize};

use crate::harmless;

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
        let [code, message, hint] = [code, message, hint].map(|own| harmless(own));
        let mut out = format!("error[{code}]: {message}\n");
        let margin = " ".repeat(line.to_string().len());
        if let Some(source) = crate::lines(text).nth(line.saturating_sub(1)) {
            out += &format!("{line} | {}\n", harmless(source).trim_end());
            if *length > 0 {
                let indent = " ".repeat(column.saturating_sub(1));
                out += &format!("{margin} | {indent}{}\n", "^".repeat(*length));
            }
        }
        out + &format!("{margin} = hint: {hint}\n")
    }
}

/// Some characters of one line, counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub(crate) struct Span {
    pub line: usize,
    pub column: usize,
    pub length: usize,
}

impl Span {
    pub fn whole_line(line: usize) -> Self {
        Self { line, column: 1, length: 0 }
    }

    /// Stretched to the end of `last`, if that is further along the same line.
    pub fn to(self, last: Self) -> Self {
        let end = if last.line == self.line { last.column + last.length } else { 0 };
        Self { length: self.length.max(end.saturating_sub(self.column)), ..self }
    }

    pub fn fault(self, code: Code, message: impl Into<String>, hint: impl Into<String>) -> Fault {
        Fault { span: self, code, message: message.into(), hint: hint.into() }
    }
}

/// A diagnostic on its way out.
#[derive(Debug, Clone)]
pub(crate) struct Fault {
    pub span: Span,
    pub code: Code,
    pub message: String,
    pub hint: String,
}

pub(crate) type Outcome<T = ()> = Result<T, Fault>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Code {
    UnknownVerb,
    UnreadWords,
    BeyondBench,
    MissingAmount,
    MissingUnit,
    BadAmount,
    TooSmall,
    UnclearReference,
    UnknownObject,
    EmptyVessel,
    NotEnough,
    Overflow,
    CannotDissolve,
    CannotCarry,
    CannotPlace,
    WrongTool,
    Closed,
    OutOfRange,
    CannotReach,
    Conditional,
    NoSteps,
    TooLong,
}

impl Code {
    fn name(self) -> &'static str {
        match self {
            Self::UnknownVerb => "unknown-verb",
            Self::UnreadWords => "unread-words",
            Self::BeyondBench => "beyond-bench",
            Self::MissingAmount => "missing-amount",
            Self::MissingUnit => "missing-unit",
            Self::BadAmount => "bad-amount",
            Self::TooSmall => "too-small",
            Self::UnclearReference => "unclear-reference",
            Self::UnknownObject => "unknown-object",
            Self::EmptyVessel => "empty-vessel",
            Self::NotEnough => "not-enough",
            Self::Overflow => "overflow",
            Self::CannotDissolve => "cannot-dissolve",
            Self::CannotCarry => "cannot-carry",
            Self::CannotPlace => "cannot-place",
            Self::WrongTool => "wrong-tool",
            Self::Closed => "closed",
            Self::OutOfRange => "out-of-range",
            Self::CannotReach => "cannot-reach",
            Self::Conditional => "conditional",
            Self::NoSteps => "no-steps",
            Self::TooLong => "too-long",
        }
    }
}

impl From<Fault> for Diagnostic {
    fn from(Fault { span, code, message, hint }: Fault) -> Self {
        let Span { line, column, length } = span;
        Self { line, column, length, code: code.name().into(), message, hint }
    }
}
