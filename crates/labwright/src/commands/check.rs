use labwright_protocol::Check;
use serde::Serialize;

use crate::source::Opened;
use crate::{Error, Protocol, Source};

#[derive(Debug, Serialize)]
pub struct Checked {
    #[serde(skip)]
    pub protocol: Protocol,
    #[serde(flatten)]
    pub check: Check,
}

/// Reads, grounds and checks a task without physics. Diagnostics are part of the answer.
pub fn check(source: &Source) -> Result<Checked, Error> {
    let (Opened::Protocol(protocol) | Opened::Folder(protocol, _)) = source.open()?;
    Ok(Checked { check: labwright_harness::check(&protocol.text, &protocol.labware), protocol })
}
