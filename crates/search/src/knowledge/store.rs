//! A base in a folder.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::Base;
use crate::program::texts_in;

/// It marks the folder as a base.
const MARK: &str = "base.toml";

pub struct Store {
    folder: PathBuf,
}

#[derive(Deserialize)]
struct Mark {
    #[serde(default)]
    frozen: bool,
}

impl Store {
    pub fn open(folder: &Path) -> Result<Self, String> {
        if !folder.join(MARK).is_file() {
            return Err(format!(
                "{0} is no base of knowledge\n`labwright knowledge new {0}` makes one.",
                folder.display()
            ));
        }
        let store = Self { folder: folder.into() };
        store.is_frozen().map(|_| store)
    }

    /// It appears whole or not at all, where there is nothing or an empty folder.
    pub fn create(folder: &Path, base: &Base) -> Result<Self, String> {
        if fs::read_dir(folder).is_ok_and(|mut own| own.next().is_some()) {
            return Err(format!("{} is not empty", folder.display()));
        }
        let make = || {
            let parent =
                std::path::absolute(folder)?.parent().map(PathBuf::from).unwrap_or_default();
            fs::create_dir_all(&parent)?;
            let draft = tempfile::Builder::new().prefix(".labwright-").tempdir_in(parent)?;
            let whole = draft.path().join("base");
            base.files()
                .iter()
                .chain([&(MARK.into(), "version = 1\n".into())])
                .try_for_each(|(name, text)| write(&whole.join(name), text))?;
            fs::rename(whole, folder)
        };
        make().map_err(|error| format!("cannot write to {}: {error}", folder.display()))?;
        Self::open(folder)
    }

    pub fn is_frozen(&self) -> Result<bool, String> {
        let file = self.folder.join(MARK);
        let text = fs::read_to_string(&file)
            .map_err(|error| format!("cannot read {}: {error}", file.display()))?;
        Ok(crate::from_toml::<Mark>(&text, 1)
            .map_err(|why| format!("{} {why}", file.display()))?
            .frozen)
    }

    pub fn freeze(&self) -> Result<(), String> {
        let _lock = self.lock()?;
        write(&self.folder.join(MARK), "version = 1\nfrozen = true\n")
            .map_err(|error| self.unwritable(error))
    }

    pub fn read(&self) -> Result<Base, String> {
        let _lock = self.lock()?;
        self.load()
    }

    /// One change at a time. Only the files that differ are written, each whole or not at all.
    pub fn change(&self, change: impl FnOnce(&mut Base)) -> Result<Base, String> {
        let _lock = self.lock()?;
        if self.is_frozen()? {
            return Err(format!("{} is frozen", self.folder.display()));
        }
        let before = self.load()?;
        let mut after = before.clone();
        change(&mut after);
        let entries =
            after.entries.iter().filter(|(name, own)| before.entries.get(*name) != Some(own));
        let programs = after.programs.iter().filter(|own| !before.programs.contains_key(own.0));
        let keep = || {
            for (name, entry) in entries {
                write(&self.folder.join(format!("entries/{name}.toml")), &entry.text())?;
            }
            for (name, program) in programs {
                let draft = tempfile::Builder::new().prefix(".draft-").tempdir_in(&self.folder)?;
                program.own_files().iter().try_for_each(|(file, text)| {
                    write(&draft.path().join(name).join(file), text)
                })?;
                fs::create_dir_all(self.folder.join("programs"))?;
                fs::rename(draft.path().join(name), self.folder.join("programs").join(name))?;
            }
            Ok(())
        };
        keep().map_err(|error| self.unwritable(error)).map(|()| after)
    }

    fn load(&self) -> Result<Base, String> {
        let programs = fs::read_dir(self.folder.join("programs")).into_iter().flatten().flatten();
        let places = programs.map(|own| format!("programs/{}", own.file_name().to_string_lossy()));
        let mut files = Vec::new();
        for place in places.chain(["entries".into()]).filter(|own| self.folder.join(own).is_dir()) {
            files.extend(
                texts_in(&self.folder.join(&place))?
                    .into_iter()
                    .map(|(name, text)| (format!("{place}/{name}"), text)),
            );
        }
        Base::from_files(&files).map_err(|why| format!("{}/{why}", self.folder.display()))
    }

    /// On the folder itself, so that one which may only be read can be locked too.
    fn lock(&self) -> Result<File, String> {
        let locked = File::open(&self.folder).and_then(|own| own.lock().map(|()| own));
        locked.map_err(|error| format!("cannot read {}: {error}", self.folder.display()))
    }

    fn unwritable(&self, error: io::Error) -> String {
        format!("cannot write to {}: {error}", self.folder.display())
    }
}

fn write(file: &Path, text: &str) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new()
        .prefix(".draft-")
        .permissions(fs::Permissions::from_mode(0o666))
        .tempfile_in(folder)?;
    draft.write_all(text.as_bytes())?;
    draft.persist(file).map(drop).map_err(|own| own.error)
}
