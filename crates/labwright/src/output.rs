//! The folder that a command writes to, and the rule that it loses nobody's work.
//!
//! A record in the folder says which command wrote each file, and the file's hash. A command
//! replaces a file only if the same command wrote it and it has not been edited since. What is
//! written piece by piece goes in places that the record gives to one command as a whole.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::{fs, process};

use labwright_adapters::dataset::Shelf;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::Error;

const RECORD: &str = ".labwright.json";
/// Begins the name of a half-written file of a command that holds the folder's lock.
const RESERVED_SCRATCH: &str = ".labwright-held-";
/// Where a command writes when it is given no folder, from the working directory.
const DEFAULT_PARENT: &str = "labwright-out";

/// A file's path within the folder, with `/` between its parts, and its contents.
pub(crate) type File = (String, Vec<u8>);

#[derive(Serialize, Deserialize)]
struct Entry {
    /// The hash of the command, which may hold a private salt or path.
    command: String,
    /// Empty for a place.
    sha256: String,
}

pub(crate) struct Output {
    folder: PathBuf,
    /// `None` where the user has asked for the folder's files to be replaced.
    command: Option<String>,
    stale: &'static [&'static str],
    /// Held from when places are reserved.
    lock: Option<fs::File>,
}

impl Output {
    /// Makes sure, before the work starts, that `command` may write `names` in the `given` folder.
    /// Without one, takes the first of `name`, `name-2`, … in the default place where it may.
    pub fn claim(
        given: Option<&Path>,
        name: &str,
        command: &str,
        names: &[&str],
    ) -> Result<Self, Error> {
        let claim = |folder: PathBuf| {
            let output =
                Self { folder, command: Some(hash(command.as_bytes())), stale: &[], lock: None };
            let record = output.read_record();
            names.iter().try_for_each(|name| output.may_replace(name, &record))?;
            output.prepare()
        };
        if let Some(folder) = given {
            return claim(folder.into());
        }
        let parent = Path::new(DEFAULT_PARENT);
        let mut claimed = claim(parent.join(name));
        let mut number = 1;
        while matches!(claimed, Err(Error::WouldOverwrite(_))) {
            number += 1;
            claimed = claim(parent.join(format!("{name}-{number}")));
        }
        claimed
    }

    /// A task's own folder, which is being certified again. The `stale` files go even if nothing
    /// takes their place.
    pub fn in_place(folder: &Path, stale: &'static [&'static str]) -> Result<Self, Error> {
        Self { folder: folder.into(), command: None, stale, lock: None }.prepare()
    }

    /// Takes these files and folders for this command, to fill as it goes, and keeps any other run
    /// out until it ends.
    pub fn reserve(mut self, places: &[&str]) -> Result<Self, Error> {
        let lock =
            fs::File::open(&self.folder).map_err(|error| Error::io("open", &self.folder, error))?;
        // Some shared file systems have no locks, and there it must go without.
        if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            return Err(Error::Refused(format!(
                "another labwright is writing to {}",
                self.folder.display()
            )));
        }
        self.lock = Some(lock);
        // A run that was killed may have left some.
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(RESERVED_SCRATCH) {
                fs::remove_file(entry.path()).ok();
            }
        }
        self.add_places(places)
    }

    /// More of them, after [`Self::reserve`].
    pub fn add_places(self, places: &[&str]) -> Result<Self, Error> {
        let (mut record, command) = (self.read_record(), self.command.clone().unwrap_or_default());
        for place in places {
            let path = self.folder.join(place);
            if path.symlink_metadata().is_ok()
                && record.get(*place).is_none_or(|own| own.command != command)
            {
                return Err(Error::WouldOverwrite(path));
            }
            record.insert(
                place.to_string(),
                Entry { command: command.clone(), sha256: String::new() },
            );
        }
        self.put_bytes(RECORD, &crate::json_bytes(&record))?;
        Ok(self)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Writes files of a reserved place, in order, with `prefix` before each name.
    pub fn put_all(&self, prefix: &str, files: &[File]) -> Result<(), Error> {
        files.iter().try_for_each(|(name, bytes)| self.put_bytes(&format!("{prefix}{name}"), bytes))
    }

    /// Empties a reserved folder.
    pub fn clear(&self, place: &str) -> Result<(), Error> {
        let path = self.folder.join(place);
        match fs::remove_dir_all(&path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                Err(Error::io("replace", &path, error))
            }
            _ => Ok(()),
        }
    }

    /// Writes `files` in order, each whole or not at all, after removing what this command wrote
    /// before. A folder that has the last file therefore has all the others from the same run.
    pub fn write(self, files: &[File]) -> Result<PathBuf, Error> {
        let mut record = self.read_record();
        files.iter().try_for_each(|(name, _)| self.may_replace(name, &record))?;

        let earlier =
            record.iter().filter(|(name, entry)| self.owns(name, entry)).map(|(name, _)| name);
        let mut earlier: Vec<String> = earlier.cloned().collect();
        earlier.extend(self.stale.iter().map(|name| name.to_string()));
        earlier.extend(files.last().map(|(name, _)| name.clone()));
        for name in earlier.iter().rev() {
            let path = self.folder.join(name);
            match fs::remove_file(&path) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    return Err(Error::io("replace", &path, error));
                }
                _ => record.remove(name),
            };
        }

        for (name, bytes) in files {
            let command = self.command.clone().unwrap_or_default();
            record.insert(name.clone(), Entry { command, sha256: hash(bytes) });
        }
        self.put_bytes(RECORD, &crate::json_bytes(&record))?;
        files.iter().try_for_each(|(name, bytes)| self.put_bytes(name, bytes))?;
        Ok(self.folder)
    }

    /// Finds out now, not after a minute's work, if the folder cannot be written.
    fn prepare(self) -> Result<Self, Error> {
        let probe = self.scratch();
        fs::create_dir_all(&self.folder)
            .and_then(|()| fs::write(&probe, []))
            .and_then(|()| fs::remove_file(&probe))
            .map_err(|error| Error::io("write to", &self.folder, error))?;
        Ok(self)
    }

    fn may_replace(&self, name: &str, record: &BTreeMap<String, Entry>) -> Result<(), Error> {
        let path = self.folder.join(name);
        let is_free = self.command.is_none() || path.symlink_metadata().is_err();
        if is_free || record.get(name).is_some_and(|entry| self.owns(name, entry)) {
            return Ok(());
        }
        Err(Error::WouldOverwrite(path))
    }

    fn owns(&self, name: &str, entry: &Entry) -> bool {
        self.command.as_ref() == Some(&entry.command)
            && fs::read(self.folder.join(name)).is_ok_and(|bytes| hash(&bytes) == entry.sha256)
    }

    /// A missing or damaged record gives no right to any file, and none gives one outside the folder.
    fn read_record(&self) -> BTreeMap<String, Entry> {
        let bytes = fs::read(self.folder.join(RECORD)).unwrap_or_default();
        let mut record: BTreeMap<String, Entry> =
            serde_json::from_slice(&bytes).unwrap_or_default();
        record.retain(|name, _| name.split('/').all(|part| !matches!(part, "" | "..")));
        record
    }

    fn put_bytes(&self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        let written = self.put(name, &mut |path| fs::write(path, bytes));
        written.map_err(|error| Error::io("write", &self.folder.join(name), error))
    }

    fn scratch(&self) -> PathBuf {
        let prefix = if self.lock.is_some() { RESERVED_SCRATCH } else { ".labwright-" };
        self.folder.join(format!(
            "{prefix}{}-{:?}.part",
            process::id(),
            std::thread::current().id()
        ))
    }
}

impl Shelf for Output {
    fn put(&self, name: &str, write: &mut dyn FnMut(&Path) -> io::Result<()>) -> io::Result<()> {
        let (path, scratch) = (self.folder.join(name), self.scratch());
        let written = fs::create_dir_all(path.parent().unwrap_or(&self.folder))
            .and_then(|()| write(&scratch))
            .and_then(|()| fs::rename(&scratch, &path));
        // Renaming one link to a file over another leaves both.
        fs::remove_file(&scratch).ok();
        written
    }
}

/// The files directly in `folder` that a command wrote, by name.
pub(crate) fn files_in(folder: &Path) -> Result<Vec<File>, Error> {
    let read = || {
        let mut files = Vec::new();
        for entry in fs::read_dir(folder)? {
            let (entry, is_hidden) =
                entry.map(|own| (own.path(), own.file_name().as_encoded_bytes()[0] == b'.'))?;
            if entry.is_file() && !is_hidden {
                files.push((
                    entry.file_name().unwrap_or_default().to_string_lossy().into(),
                    fs::read(&entry)?,
                ));
            }
        }
        files.sort();
        Ok(files)
    };
    read().map_err(|error| Error::io("read", folder, error))
}

fn hash(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
