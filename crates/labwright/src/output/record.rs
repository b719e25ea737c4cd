//! Which command wrote each file of a folder.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{Error, stored};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    version: u32,
    pub files: BTreeMap<String, Entry>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    /// The hash of the command, which may hold a private salt or path.
    pub command: String,
    /// Empty for a place.
    pub sha256: String,
}

impl Record {
    pub const FILE: &str = ".labwright.json";

    /// It gives no right to a file outside the folder.
    pub fn read(folder: &Path) -> Result<Self, Error> {
        let file = folder.join(Self::FILE);
        if !file.exists() {
            return Ok(Self { version: VERSION, files: BTreeMap::new() });
        }
        let mut record: Self = stored::read(&file, VERSION).map_err(|error| {
            error.advised(
                "It says which command wrote each file there. Choose another folder with -o.",
            )
        })?;
        record.files.retain(|name, _| name.split('/').all(|part| !matches!(part, "" | "..")));
        Ok(record)
    }
}
