use std::path::Path;

use labwright_agent::Store;
use serde::Serialize;

use crate::Error;

#[derive(Debug, Serialize)]
pub struct Frozen {
    pub hash: String,
    pub commits: usize,
    pub files: Vec<String>,
}

/// Closes a store of experience to all further change.
pub fn freeze(folder: &Path) -> Result<Frozen, Error> {
    if labwright_search::knowledge::Store::is_in(folder) {
        return Err(Error::Refused(format!(
            "{0} is a base of knowledge, and no store of experience\n`labwright knowledge freeze {0}` closes it.",
            folder.display()
        )));
    }
    let own = Store::freeze(folder).map_err(Error::Refused)?;
    let files = own.files.into_iter().map(|(name, _)| name).collect();
    Ok(Frozen { hash: own.hash, commits: own.commits, files })
}
