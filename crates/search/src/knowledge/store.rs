//! A base in a folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use labwright_formats::{from_toml, to_toml};
use serde::{Deserialize, Serialize};

use super::Base;
use crate::program::{File, texts_in};

/// It marks the folder as a base.
const MARK: &str = "base.toml";
const VERSION: u32 = 1;
/// Holds a change until all of it is on the disk.
const DRAFT: &str = ".draft";

pub struct Store {
    folder: PathBuf,
}

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{0}")]
    Refused(String),
    #[error("cannot use {}: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
}

#[derive(Serialize, Deserialize)]
struct Mark {
    #[serde(default)]
    frozen: bool,
}

impl Store {
    pub fn is_in(folder: &Path) -> bool {
        folder.join(MARK).is_file()
    }

    pub fn open(folder: &Path) -> Result<Self, StoreError> {
        if !Self::is_in(folder) {
            return Err(StoreError::Refused(format!(
                "{0} is no base of knowledge\n`labwright knowledge new {0}` makes one.",
                folder.display()
            )));
        }
        let store = Self { folder: folder.into() };
        store.is_frozen().map(|_| store)
    }

    /// Where there is nothing yet, or an empty folder, it is made from `base`.
    pub fn open_or_create(folder: &Path, base: &Base) -> Result<Self, StoreError> {
        let store = Self { folder: folder.into() };
        fs::create_dir_all(folder).map_err(|error| store.failed(error))?;
        let _lock = store.lock()?;
        if !Self::is_in(folder) {
            let entries = fs::read_dir(folder).map_err(|error| store.failed(error))?;
            if entries.flatten().any(|own| own.file_name() != DRAFT) {
                let why = "is not empty, and is no base of knowledge";
                return Err(StoreError::Refused(format!("{} {why}", folder.display())));
            }
            store.put(&[base.files(), vec![mark(false)]].concat())?;
        }
        Self::open(folder)
    }

    pub fn is_frozen(&self) -> Result<bool, StoreError> {
        let file = self.folder.join(MARK);
        let text =
            fs::read_to_string(&file).map_err(|error| StoreError::Io(file.clone(), error))?;
        let refuse = |why| StoreError::Refused(format!("{} {why}", file.display()));
        from_toml::<Mark>(&text, VERSION).map(|own| own.frozen).map_err(refuse)
    }

    pub fn freeze(&self) -> Result<(), StoreError> {
        let _lock = self.lock()?;
        self.put(&[mark(true)])
    }

    pub fn read(&self) -> Result<Base, StoreError> {
        let _lock = self.lock()?;
        self.load()
    }

    /// One change at a time. Only the files that differ are written.
    pub fn change(&self, change: impl FnOnce(&mut Base)) -> Result<Base, StoreError> {
        let _lock = self.lock()?;
        if self.is_frozen()? {
            return Err(StoreError::Refused(format!("{} is frozen", self.folder.display())));
        }
        let before = self.load()?;
        let mut after = before.clone();
        change(&mut after);
        let mut news = after.clone();
        news.entries.retain(|name, own| before.entries.get(name) != Some(own));
        news.programs.retain(|name, _| !before.programs.contains_key(name));
        self.put(&news.files()).map(|()| after)
    }

    fn load(&self) -> Result<Base, StoreError> {
        let programs = fs::read_dir(self.folder.join("programs")).into_iter().flatten().flatten();
        let places = programs.map(|own| format!("programs/{}", own.file_name().to_string_lossy()));
        let mut files = Vec::new();
        for place in places.chain(["entries".into()]).filter(|own| self.folder.join(own).is_dir()) {
            let texts = texts_in(&self.folder.join(&place)).map_err(StoreError::Refused)?;
            files.extend(texts.into_iter().map(|(name, text)| (format!("{place}/{name}"), text)));
        }
        let refuse = |why| StoreError::Refused(format!("{}/{why}", self.folder.display()));
        Base::from_files(&files).map_err(refuse)
    }

    /// Nothing changes until all are written. Then each entry and each program appears whole.
    fn put(&self, files: &[File]) -> Result<(), StoreError> {
        let draft = self.folder.join(DRAFT);
        let make_room = |path: &Path| fs::create_dir_all(path.parent().unwrap_or(path));
        let write = || {
            for (name, text) in files {
                make_room(&draft.join(name)).and_then(|()| fs::write(draft.join(name), text))?;
            }
            let units = files.iter().map(|own| Path::new(&own.0).iter().take(2).collect());
            // In reverse order, so that the mark is last.
            for unit in units.collect::<BTreeSet<PathBuf>>().iter().rev() {
                let path = self.folder.join(unit);
                make_room(&path).and_then(|()| fs::rename(draft.join(unit), path))?;
            }
            Ok(())
        };
        // A run that was killed may have left it.
        fs::remove_dir_all(&draft).ok();
        let written = write().map_err(|error| self.failed(error));
        fs::remove_dir_all(&draft).ok();
        written
    }

    /// On the folder itself, so that one which may only be read can be locked too.
    fn lock(&self) -> Result<fs::File, StoreError> {
        let locked = fs::File::open(&self.folder).and_then(|own| own.lock().map(|()| own));
        locked.map_err(|error| self.failed(error))
    }

    fn failed(&self, error: io::Error) -> StoreError {
        StoreError::Io(self.folder.clone(), error)
    }
}

fn mark(frozen: bool) -> File {
    (MARK.into(), to_toml(&Mark { frozen }, VERSION))
}
