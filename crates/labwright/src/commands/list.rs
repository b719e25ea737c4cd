use labwright_bridge::wire;
use labwright_harness::Task;
use labwright_harness::suite::{Entry, Listing, Suite};
use rayon::prelude::*;
use serde::Serialize;

use crate::{Checked, Error, Protocol};

#[derive(Debug, Serialize)]
pub struct Listed {
    pub tasks: Vec<Listing>,
}

/// The suite's tasks.
pub fn list(suite: Suite) -> Result<Listed, Error> {
    if let Some(peer) = suite.peer() {
        let listing = |own: wire::Task| Listing {
            name: format!("{peer}/{}", own.name),
            suite: suite.to_string(),
            family: own.family.unwrap_or_default(),
            scenario: own.name,
            human: false,
            instruction: own.instruction,
            steps: 1,
            measured: false,
            core: false,
        };
        return Ok(Listed {
            tasks: crate::bridges::suite(peer)?.into_iter().map(listing).collect(),
        });
    }
    let entries: Vec<_> = suite.entries().collect();
    let listings = entries.par_iter().map(|entry| Ok(Listing::of(entry, &compile(entry)?)));
    Ok(Listed { tasks: listings.collect::<Result<_, Error>>()? })
}

pub(super) fn compile(entry: &Entry) -> Result<Task, Error> {
    entry.task().map_err(|check| {
        let protocol = Protocol::at(entry.name.as_ref(), entry.protocol.clone());
        Error::Protocol(Box::new(Checked { protocol, check: *check }))
    })
}

/// Of every built-in task, without compiling any.
pub fn task_names() -> Vec<&'static str> {
    let examples = crate::source::BUILT_IN.map(|(name, _)| name);
    let entries = Suite::Lab.entries().chain(Suite::Dexterity.entries());
    examples.into_iter().chain(entries.map(|own| own.name.as_str())).collect()
}
