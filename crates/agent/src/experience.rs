//! A folder of lessons and scripts that passes from trial to trial.
//!
//! Each commit is a whole new folder under `versions/`, which appears by one rename. Until there is
//! one, the store is whatever files a user has put in it.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{File, Workspace};

const VERSION: u32 = 1;
const MANIFEST: &str = "experience.json";
const VERSIONS: &str = "versions";
const PENDING: &str = "versions/.pending";
const MOST_FILES: usize = 2000;
const MOST_BYTES: usize = 64 << 20;

#[derive(Serialize, Deserialize)]
struct Manifest {
    version: u32,
    /// The hash that it was frozen at.
    frozen: Option<String>,
}

#[derive(Debug)]
pub struct Store {
    folder: PathBuf,
    frozen: Option<String>,
    /// Held by the one run that may commit.
    lock: Option<fs::File>,
}

#[derive(Debug, Clone)]
pub struct Snapshot {
    pub files: Vec<File>,
    pub hash: String,
    /// How many commits led to it.
    pub commits: usize,
}

impl Store {
    /// One that is to be written is made if it is missing. A frozen one is only ever read.
    pub fn open(folder: &Path, to_write: bool) -> Result<Self, String> {
        let mut store = Self { folder: folder.into(), frozen: None, lock: None };
        let manifest = store.manifest()?;
        store.frozen = manifest.as_ref().and_then(|own| own.frozen.clone());
        if to_write && store.frozen.is_none() {
            let lock = fs::create_dir_all(folder).and_then(|()| fs::File::open(folder));
            let lock = lock.map_err(|error| store.problem(error))?;
            if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
                return Err(store.problem("another run is writing to it"));
            }
            store.lock = Some(lock);
        }
        store.current()?;
        if store.lock.is_some() && manifest.is_none() {
            store.write_manifest(None)?;
        }
        Ok(store)
    }

    pub fn is_writable(&self) -> bool {
        self.lock.is_some()
    }

    pub fn current(&self) -> Result<Snapshot, String> {
        let commits = self.commits();
        let root = Workspace::open(&self.folder).map_err(|error| self.problem(error))?;
        let folder = if commits == 0 { ".".into() } else { format!("{VERSIONS}/{commits:04}") };
        let is_ours = |name: &str| {
            commits == 0
                && (name == MANIFEST || name.starts_with(PENDING) || name.starts_with(".git/"))
        };
        let files = collect(&root, &folder, is_ours).map_err(|why| self.problem(why))?;
        let hash = hash(&files);
        if self.frozen.as_ref().is_some_and(|own| *own != hash) {
            return Err(self.problem("it has been changed since it was frozen"));
        }
        Ok(Snapshot { files, hash, commits })
    }

    /// Makes the workspace's `experience/` the next version, and gives its hash.
    pub fn commit(&self, workspace: &Workspace) -> Result<String, String> {
        if !self.is_writable() {
            return Err("the store is frozen".into());
        }
        if !workspace.folder().symlink_metadata(Workspace::EXPERIENCE).is_ok_and(|own| own.is_dir())
        {
            return Err("the agent removed the folder".into());
        }
        let files = collect(workspace, Workspace::EXPERIENCE, |_| false)?;
        let pending = self.folder.join(PENDING);
        let write = || {
            // A run that was killed may have left it.
            fs::remove_dir_all(&pending).ok();
            fs::create_dir_all(&pending)?;
            for (name, bytes) in &files {
                let path = pending.join(name);
                fs::create_dir_all(path.parent().unwrap_or(&pending))?;
                let mut file = fs::File::create(path)?;
                file.write_all(bytes).and_then(|()| file.sync_all())?;
            }
            fs::rename(&pending, pending.with_file_name(format!("{:04}", self.commits() + 1)))
        };
        write().map(|()| hash(&files)).map_err(|error: io::Error| self.problem(error))
    }

    /// From now on no trial adds to it, and it is refused if it is changed.
    pub fn freeze(folder: &Path) -> Result<Snapshot, String> {
        Self::open(folder, false)?;
        let store = Self::open(folder, true)?;
        let snapshot = store.current()?;
        if store.is_writable() {
            store.write_manifest(Some(snapshot.hash.clone()))?;
        }
        Ok(snapshot)
    }

    fn commits(&self) -> usize {
        let entries = fs::read_dir(self.folder.join(VERSIONS)).into_iter().flatten().flatten();
        entries.filter_map(|own| own.file_name().to_str()?.parse().ok()).max().unwrap_or(0)
    }

    fn manifest(&self) -> Result<Option<Manifest>, String> {
        let bytes = match fs::read(self.folder.join(MANIFEST)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            read => read.map_err(|error| self.problem(error))?,
        };
        let manifest = labwright_formats::from_json(&bytes, VERSION);
        manifest.map(Some).map_err(|why| self.problem(format!("its {MANIFEST} {why}")))
    }

    fn write_manifest(&self, frozen: Option<String>) -> Result<(), String> {
        let text = format!("{:#}\n", serde_json::json!(Manifest { version: VERSION, frozen }));
        let written =
            Workspace::open(&self.folder).and_then(|own| own.write(MANIFEST, text.as_bytes()));
        written.map_err(|error| self.problem(error))
    }

    fn problem(&self, why: impl std::fmt::Display) -> String {
        format!("cannot use the experience in {}: {why}", self.folder.display())
    }
}

fn collect(
    root: &Workspace,
    folder: &str,
    skips: impl Fn(&str) -> bool,
) -> Result<Vec<File>, String> {
    let (mut files, mut size) = (Vec::new(), 0);
    for path in root.files_under(folder) {
        let name = &path[folder.len() + 1..];
        if skips(name) || name.split('/').any(|own| own == "__pycache__") {
            continue;
        }
        let bytes = root.read(&path).map_err(|error| format!("cannot read {name}: {error}"))?;
        size += bytes.len();
        files.push((name.to_owned(), bytes));
        if files.len() > MOST_FILES || size > MOST_BYTES {
            return Err(format!("it has over {MOST_FILES} files or {} MiB", MOST_BYTES >> 20));
        }
    }
    Ok(files)
}

fn hash(files: &[File]) -> String {
    let mut hasher = Sha256::new();
    for part in files.iter().flat_map(|(name, bytes)| [name.as_bytes(), bytes]) {
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hasher.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}
