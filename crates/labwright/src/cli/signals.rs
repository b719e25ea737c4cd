//! What Ctrl-C does, and the other signals that ask a program to end.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::{flag, low_level};

use crate::output;

/// At a signal, what is half written is removed, `farewell` is called, and the signal ends the program.
pub(super) fn stop_cleanly(farewell: impl FnOnce() + Send + 'static) {
    let Ok(mut signals) = Signals::new(heeded()) else { return };
    raise_flag(&output::IS_STOPPING);
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            output::abandon();
            farewell();
            low_level::emulate_default_handler(signal).ok();
        }
    });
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
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|own| own.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|own| u64::from_str_radix(own.trim(), 16).ok());
    mask.is_some_and(|own| own >> (signal - 1) & 1 == 1)
}
