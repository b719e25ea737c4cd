//! Why a command gave no answer.

use std::io;
use std::path::{Path, PathBuf};

use labwright_harness::Certificate;
use labwright_protocol::Check;
use labwright_search::knowledge::StoreError;
use serde_json::{Value, json};

use crate::Checked;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The protocol has diagnostics.
    #[error("{} cannot be turned into a task", .0.protocol.origin)]
    Protocol(Box<Checked>),
    #[error("{0}")]
    Refused(String),
    #[error(
        "{} is in the way: another command wrote it, or it has been edited since\n\
         Choose another folder with -o, or move the file.",
        .0.display()
    )]
    WouldOverwrite(PathBuf),
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    Outside(String),
    /// By a signal; with what became of the work.
    #[error("Stopped. {0}")]
    Interrupted(&'static str),
}

impl Error {
    pub(crate) fn io(action: &str, path: &Path, error: io::Error) -> Self {
        Self::Outside(format!("cannot {action} {}: {error}", path.display()))
    }

    /// A refusal, with what to do about it.
    pub(crate) fn advised(self, advice: &str) -> Self {
        match self {
            Self::Refused(cause) => Self::Refused(format!("{cause}\n{advice}")),
            other => other,
        }
    }

    pub fn exit_status(&self) -> u8 {
        match self {
            Self::Protocol(_) | Self::Refused(_) | Self::WouldOverwrite(_) => 1,
            Self::Usage(_) => 2,
            Self::Outside(_) | Self::Interrupted(_) => 3,
        }
    }

    /// A refusal has the fields of both `check` and `run`, so that no script trips over it.
    pub fn to_json(&self) -> Value {
        let nothing = Check::default();
        let (kind, check) = match self {
            Self::Protocol(checked) => ("protocol", &checked.check),
            Self::Refused(_) | Self::WouldOverwrite(_) => ("refused", &nothing),
            Self::Usage(_) => ("usage", &nothing),
            Self::Outside(_) => ("outside", &nothing),
            Self::Interrupted(_) => ("interrupted", &nothing),
        };
        let mut reply = json!(Certificate::refused(check));
        reply["ok"] = json!(false);
        reply["lines"] = json!(check.lines);
        reply["steps"] = json!(check.steps);
        if let Self::Protocol(checked) = self
            && !checked.protocol.edits.rewrites.is_empty()
        {
            reply["rewrites"] = json!(checked.protocol.edits.rewrites);
        }
        reply["error"] = json!({ "kind": kind, "message": self.to_string() });
        reply
    }
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Refused(cause) => Self::Refused(cause),
            StoreError::Io(..) => Self::Outside(error.to_string()),
        }
    }
}
