//! A file that is being written, and has not yet got its name.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::{fs, io, process};

const PREFIX: &str = ".labwright-draft-";

static UNFINISHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
/// A signal's handler sets it. The signal may reach a policy's process too, and the episode
/// that this spoils must not be kept.
pub(crate) static IS_STOPPING: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// It is removed when dropped.
pub(super) struct Draft(PathBuf);

impl Draft {
    pub fn write(folder: &Path, write: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<Self> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let number = COUNT.fetch_add(1, Ordering::Relaxed);
        let draft = Self(folder.join(format!("{PREFIX}{}-{number}", process::id())));
        unfinished().insert(draft.0.clone());
        write(&draft.0).map(|()| draft)
    }

    pub fn name(&self, path: &Path) -> io::Result<()> {
        fs::rename(&self.0, path)
    }

    /// Removes those that a killed run left. The folder's lock must be held.
    pub fn sweep(folder: &Path) {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(PREFIX) {
                fs::remove_file(entry.path()).ok();
            }
        }
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        fs::remove_file(&self.0).ok();
        unfinished().remove(&self.0);
    }
}

/// A signal stops the command before `change` or after it, and never within.
pub(crate) fn undivided<T>(change: impl FnOnce() -> T) -> T {
    let _held = unfinished();
    change()
}

/// Removes every draft, and lets nothing more be written. The process must then end.
pub(crate) fn abandon() {
    let drafts = UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner);
    drafts.iter().for_each(|own| _ = fs::remove_file(own));
    std::mem::forget(drafts);
}

/// Never returns once a signal has come, as another thread is then ending the process.
pub(crate) fn wait_if_stopping() {
    while IS_STOPPING.load(Ordering::SeqCst) {
        std::thread::park();
    }
}

fn unfinished() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    wait_if_stopping();
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}
