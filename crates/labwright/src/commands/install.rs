use std::path::Path;

use labwright_bridge::{Installation, Peer};
use labwright_harness::{Progress, Stage};

use crate::{Error, Observer};

/// Makes an outside suite's environment in the user's cache, unless it is there, and tries it.
pub fn install(
    suite: Peer,
    python: Option<&Path>,
    observer: Observer,
) -> Result<Installation, Error> {
    let progress = |done, total| observer(Progress { stage: Stage::Packages, done, total });
    suite.install(python, &progress).map_err(Error::Outside)
}
