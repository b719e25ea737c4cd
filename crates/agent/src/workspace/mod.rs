//! The folder that an agent works in.
//!
//! The agent can put anything there, links and pipes included, so the host reaches it only through
//! a handle that cannot be led outside or made to wait.

mod papers;

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use cap_std::fs::{Dir, OpenOptions, OpenOptionsExt};

pub use papers::Brief;

/// A path within a folder, with `/` between its parts, and the contents.
pub type File = (String, Vec<u8>);

const LARGEST_READ: u64 = 64 << 20;
const DEEPEST: usize = 24;

#[derive(Debug)]
pub struct Workspace {
    path: PathBuf,
    folder: Dir,
}

impl Workspace {
    pub const MCP_SOCKET: &str = "bridge/mcp.sock";
    pub(crate) const HOME: &str = ".home";
    pub(crate) const EXPERIENCE: &str = "experience";

    /// The folder must exist.
    pub fn open(path: &Path) -> io::Result<Self> {
        let path = path.canonicalize()?;
        if path.to_str().is_none() {
            return Err(io::Error::other("a workspace's path must be UTF-8"));
        }
        Ok(Self { folder: Dir::open_ambient_dir(&path, cap_std::ambient_authority())?, path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Only a plain file of a modest size.
    pub fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open_plain(name)?.take(LARGEST_READ + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > LARGEST_READ {
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, "it is over 64 MiB"));
        }
        Ok(bytes)
    }

    /// Whole or not at all.
    pub fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.write_as(name, bytes, 0o644)
    }

    pub(crate) fn write_as(&self, name: &str, bytes: &[u8], mode: u32) -> io::Result<()> {
        let draft = self.draft(name, bytes, mode)?;
        self.folder.rename(&draft, &self.folder, name).inspect_err(|_| self.remove(&draft))
    }

    /// Fails with `AlreadyExists` rather than replace a file.
    pub(crate) fn write_new(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let draft = self.draft(name, bytes, 0o644)?;
        let linked = self.folder.hard_link(&draft, &self.folder, name);
        self.remove(&draft);
        linked
    }

    /// For a log. It is made before the agent starts, and stays the host's whatever becomes of its name.
    pub(crate) fn create(&self, name: &str) -> io::Result<std::fs::File> {
        let mut options = OpenOptions::new();
        Ok(self.folder.open_with(name, options.append(true).create_new(true))?.into_std())
    }

    pub(crate) fn open_plain(&self, name: &str) -> io::Result<std::fs::File> {
        self.open_as(name, &mut OpenOptions::new())
    }

    pub(crate) fn open_to_change(&self, name: &str) -> io::Result<std::fs::File> {
        self.open_as(name, OpenOptions::new().write(true))
    }

    fn open_as(&self, name: &str, options: &mut OpenOptions) -> io::Result<std::fs::File> {
        let file =
            self.folder.open_with(name, options.read(true).custom_flags(libc::O_NONBLOCK))?;
        if !file.metadata()?.is_file() {
            return Err(io::Error::other("it is not a plain file"));
        }
        Ok(file.into_std())
    }

    pub(crate) fn folder(&self) -> &Dir {
        &self.folder
    }

    pub(crate) fn remove(&self, name: &str) {
        self.folder.remove_file(name).or_else(|_| self.folder.remove_dir_all(name)).ok();
    }

    /// The names of the plain files under a folder, in order. Links are not followed.
    pub(crate) fn files_under(&self, folder: &str) -> Vec<String> {
        let (mut found, mut waiting) = (Vec::new(), vec![(folder.to_owned(), 0)]);
        while let Some((folder, depth)) = waiting.pop() {
            let is_folder = self.folder.symlink_metadata(&folder).is_ok_and(|own| own.is_dir());
            let entries = is_folder.then(|| self.folder.read_dir(&folder).ok()).flatten();
            for entry in entries.into_iter().flatten().flatten() {
                let (Ok(kind), Ok(name)) = (entry.file_type(), entry.file_name().into_string())
                else {
                    continue;
                };
                if kind.is_file() {
                    found.push(format!("{folder}/{name}"));
                } else if kind.is_dir() && depth < DEEPEST {
                    waiting.push((format!("{folder}/{name}"), depth + 1));
                }
            }
        }
        found.sort();
        found
    }

    fn draft(&self, name: &str, bytes: &[u8], mode: u32) -> io::Result<String> {
        static DRAFTS: AtomicU64 = AtomicU64::new(0);
        let parent = name.rsplit_once('/').map_or(".", |own| own.0);
        self.folder.create_dir_all(parent)?;
        let number = DRAFTS.fetch_add(1, Ordering::Relaxed);
        let draft = format!("{parent}/.{}-{number}.tmp", std::process::id());
        let mut options = OpenOptions::new();
        let mut file =
            self.folder.open_with(&draft, options.write(true).create_new(true).mode(mode))?;
        file.write_all(bytes).inspect_err(|_| self.remove(&draft))?;
        Ok(draft)
    }
}
