use labwright_protocol::Check;
use serde::{Serialize, Serializer};

use crate::{Error, Protocol, Source};

#[derive(Debug, Serialize)]
pub struct Checked {
    #[serde(flatten)]
    pub check: Check,
    #[serde(flatten, serialize_with = "edits_only")]
    pub protocol: Protocol,
}

/// Reads, grounds and checks a task without physics. Diagnostics are part of the answer.
pub fn check(source: &Source) -> Result<Checked, Error> {
    source.check()
}

fn edits_only<S: Serializer>(protocol: &Protocol, serializer: S) -> Result<S::Ok, S::Error> {
    protocol.edits.serialize(serializer)
}
