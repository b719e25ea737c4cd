//! The folder that a command writes to, and the rule that it loses nobody's work.
//!
//! A record in the folder says which command wrote each file, and the file's hash. A command
//! replaces a file only if the same command wrote it and it has not been edited since. What is
//! written piece by piece goes in places that the record gives to one command as a whole.

mod draft;
mod record;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use labwright_adapters::dataset::Shelf;
use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

use crate::{Error, json_bytes};
use draft::Draft;
pub(crate) use draft::{IS_STOPPING, abandon, undivided, wait_if_stopping};
use record::{Entry, Record};

/// Where a command writes when it is given no folder, from the working directory.
const DEFAULT_PARENT: &str = "labwright-out";

/// A file's path within the folder, with `/` between its parts, and its contents.
pub(crate) type File = (String, Vec<u8>);

/// While it lasts, no other labwright writes to the folder.
pub(crate) struct Output {
    folder: PathBuf,
    /// `None` where the user has asked for the folder's files to be replaced.
    command: Option<String>,
    stale: &'static [&'static str],
    lock: fs::File,
}

impl Output {
    /// Makes sure, before the work starts, that `command` may write `names` in `folder`.
    pub fn claim(folder: &Path, command: &str, names: &[&str]) -> Result<Self, Error> {
        let output = Self::open(folder, Some(hash(command.as_bytes())), &[])?;
        let record = Record::read(folder)?;
        names.iter().try_for_each(|name| output.may_replace(name, &record)).map(|()| output)
    }

    /// Takes the first of `name`, `name-2`, … in the default place where it may.
    pub fn claim_default(name: &str, command: &str, names: &[&str]) -> Result<Self, Error> {
        let claim = |name: &str| Self::claim(&Path::new(DEFAULT_PARENT).join(name), command, names);
        let (mut claimed, mut number) = (claim(name), 1);
        while matches!(claimed, Err(Error::WouldOverwrite(_) | Error::Refused(_))) {
            number += 1;
            claimed = claim(&format!("{name}-{number}"));
        }
        claimed
    }

    /// A task's own folder, which is being certified again. The `stale` files go even if nothing
    /// takes their place.
    pub fn in_place(folder: &Path, stale: &'static [&'static str]) -> Result<Self, Error> {
        let output = Self::open(folder, None, stale)?;
        Record::read(folder).map(|_| output)
    }

    /// Finds out now, not after a minute's work, if the folder cannot be written.
    fn open(
        folder: &Path,
        command: Option<String>,
        stale: &'static [&'static str],
    ) -> Result<Self, Error> {
        let failed = |error| Error::io("write to", folder, error);
        let lock =
            fs::create_dir_all(folder).and_then(|()| fs::File::open(folder)).map_err(failed)?;
        // Some shared file systems have no locks, and there it must go without.
        if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            return Err(Error::Refused(format!(
                "another labwright is writing to {}\nWait for it, or choose another folder with -o.",
                folder.display()
            )));
        }
        Draft::sweep(folder);
        Draft::write(folder, |path| fs::write(path, [0])).map_err(failed)?;
        Ok(Self { folder: folder.into(), command, stale, lock })
    }

    /// Takes these files and folders for this command, to fill as it goes.
    pub fn reserve(self, places: &[&str]) -> Result<Self, Error> {
        let mut record = Record::read(&self.folder)?;
        let command = self.command.clone().unwrap_or_default();
        for place in places {
            let path = self.folder.join(place);
            if path.symlink_metadata().is_ok()
                && record.files.get(*place).is_none_or(|own| own.command != command)
            {
                return Err(Error::WouldOverwrite(path));
            }
            let entry = Entry { command: command.clone(), sha256: String::new() };
            record.files.insert(place.to_string(), entry);
        }
        self.put_all("", &[(Record::FILE.into(), json_bytes(&record))]).map(|()| self)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Writes files of a reserved place, in order, with `prefix` before each name.
    pub fn put_all(&self, prefix: &str, files: &[File]) -> Result<(), Error> {
        files.iter().try_for_each(|(name, bytes)| {
            let name = format!("{prefix}{name}");
            let written = self.put(&name, &mut |path| fs::write(path, bytes));
            written.map_err(|error| Error::io("write", &self.folder.join(name), error))
        })
    }

    /// Empties a reserved folder.
    pub fn clear(&self, place: &str) -> Result<(), Error> {
        let path = self.folder.join(place);
        removed(&path, fs::remove_dir_all(&path))
    }

    /// Puts `files` in the place of what this command wrote before. Nothing changes until all of
    /// them are on the disk, and a folder that has the last has all the others from the same run.
    pub fn write(&self, files: &[File]) -> Result<(), Error> {
        let mut record = Record::read(&self.folder)?;
        files.iter().try_for_each(|(name, _)| self.may_replace(name, &record))?;

        let earlier = record.files.iter().filter(|(name, entry)| self.owns(name, entry));
        let mut earlier: Vec<String> = earlier.map(|(name, _)| name.clone()).collect();
        earlier.extend(self.stale.iter().map(|name| name.to_string()));
        earlier.extend(files.last().map(|(name, _)| name.clone()));
        record.files.retain(|name, _| !earlier.contains(name));
        for (name, bytes) in files {
            let command = self.command.clone().unwrap_or_default();
            record.files.insert(name.clone(), Entry { command, sha256: hash(bytes) });
        }

        let record = (Record::FILE.into(), json_bytes(&record));
        let draft = |(name, bytes): &File| {
            let draft = self.draft(name, |path| fs::write(path, bytes));
            let path = self.folder.join(name);
            draft.map_err(|error| Error::io("write", &path, error)).map(|own| (own, path))
        };
        let drafts =
            [&record].into_iter().chain(files).map(draft).collect::<Result<Vec<_>, _>>()?;
        undivided(|| {
            let mut earlier = earlier.iter().rev().map(|name| self.folder.join(name));
            earlier.try_for_each(|path| removed(&path, fs::remove_file(&path)))?;
            drafts.iter().try_for_each(|(draft, path)| {
                draft.name(path).map_err(|error| Error::io("write", path, error))
            })
        })
    }

    fn draft(&self, name: &str, write: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<Draft> {
        let draft = Draft::write(&self.folder, write)?;
        fs::create_dir_all(self.folder.join(name).parent().unwrap_or(&self.folder)).map(|()| draft)
    }

    fn may_replace(&self, name: &str, record: &Record) -> Result<(), Error> {
        let path = self.folder.join(name);
        let is_free = self.command.is_none() || path.symlink_metadata().is_err();
        if is_free || record.files.get(name).is_some_and(|entry| self.owns(name, entry)) {
            return Ok(());
        }
        Err(Error::WouldOverwrite(path))
    }

    fn owns(&self, name: &str, entry: &Entry) -> bool {
        self.command.as_ref() == Some(&entry.command)
            && fs::read(self.folder.join(name)).is_ok_and(|bytes| hash(&bytes) == entry.sha256)
    }
}

impl Shelf for Output {
    fn put(&self, name: &str, write: &mut dyn FnMut(&Path) -> io::Result<()>) -> io::Result<()> {
        let draft = self.draft(name, write)?;
        undivided(|| draft.name(&self.folder.join(name)))
    }
}

impl Drop for Output {
    /// Closing the file would not do, where a forked process has a copy of it.
    fn drop(&mut self) {
        self.lock.unlock().ok();
    }
}

fn removed(path: &Path, removal: io::Result<()>) -> Result<(), Error> {
    match removal {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(Error::io("replace", path, error))
        }
        _ => Ok(()),
    }
}

/// The name and length of each file that is one of `places` or under one, unless it is hidden.
pub(crate) fn sizes(folder: &Path, places: &[&str]) -> Result<BTreeMap<String, u64>, Error> {
    let mut found = BTreeMap::new();
    for place in places.iter().map(|own| folder.join(own)).filter(|own| own.exists()) {
        let is_shown =
            |own: &DirEntry| own.depth() == 0 || own.file_name().as_encoded_bytes()[0] != b'.';
        for entry in WalkDir::new(&place).into_iter().filter_entry(is_shown) {
            let entry = entry.and_then(|own| Ok((own.metadata()?, own.into_path())));
            let (about, path) = entry.map_err(|error| Error::io("read", &place, error.into()))?;
            if let (true, Ok(name)) = (about.is_file(), path.strip_prefix(folder)) {
                found.insert(name.to_string_lossy().into(), about.len());
            }
        }
    }
    Ok(found)
}

/// All of a folder's, with their contents.
pub(crate) fn files_in(folder: &Path) -> Result<Vec<File>, Error> {
    let read = |name: String| match fs::read(folder.join(&name)) {
        Ok(bytes) => Ok((name, bytes)),
        Err(error) => Err(Error::io("read", &folder.join(name), error)),
    };
    sizes(folder, &[""])?.into_keys().map(read).collect()
}

fn hash(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
