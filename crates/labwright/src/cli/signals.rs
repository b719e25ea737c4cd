//! What Ctrl-C does, and the other signals that ask a program to end.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::{flag, low_level};
use tempfile::TempDir;

use crate::output;

/// At a signal, what is half written or temporary is removed, `farewell` is called, and the signal
/// ends the program. The folder of temporary files is to be kept until the work is done.
pub(super) fn stop_cleanly(farewell: impl FnOnce() + Send + 'static) -> Option<TempDir> {
    let mut signals = Signals::new(heeded()).ok()?;
    raise_flag(&output::IS_STOPPING);
    let scratch = gather_temporary_files();
    let path = scratch.as_ref().map(|own| own.path().to_owned());
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            output::abandon();
            // Other threads go on writing there until the folder itself is gone.
            _ = path.map(|own| (0..10).any(|_| fs::remove_dir_all(&own).is_ok()));
            farewell();
            low_level::emulate_default_handler(signal).ok();
        }
    });
    scratch
}

/// A signal runs no destructor, so they go into one folder that it can remove.
fn gather_temporary_files() -> Option<TempDir> {
    let folder = tempfile::Builder::new().prefix("labwright-").tempdir().ok()?;
    tempfile::env::override_temp_dir(folder.path()).ok().map(|()| folder)
}

/// For a command that winds up by itself: a signal only sets this.
pub(super) fn interruption() -> Arc<AtomicBool> {
    let interrupted = Arc::default();
    raise_flag(&interrupted);
    interrupted
}

/// A second Ctrl-C ends the program at once.
fn raise_flag(raised: &Arc<AtomicBool>) {
    flag::register_conditional_default(SIGINT, raised.clone()).ok();
    heeded().for_each(|signal| _ = flag::register(signal, raised.clone()));
}

fn heeded() -> impl Iterator<Item = i32> {
    [SIGINT, SIGTERM].into_iter().chain((!is_ignored(SIGHUP)).then_some(SIGHUP))
}

/// As `nohup` has it.
fn is_ignored(signal: i32) -> bool {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|own| own.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|own| u64::from_str_radix(own.trim(), 16).ok());
    mask.is_some_and(|own| own >> (signal - 1) & 1 == 1)
}
