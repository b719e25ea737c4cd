//! A command as a call from Python: without the GIL, with a progress bar, and stopped by Ctrl-C.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use labwright::cli::Meter;
use labwright::{Error, Observer, with_threads};
use pyo3::prelude::*;
use serde::Serialize;

use crate::{raised, refused};

const BETWEEN_CHECKS: Duration = Duration::from_millis(50);

/// After Ctrl-C, it stops when it next reports progress.
pub(crate) fn reply<T: Serialize + Send>(
    python: Python<'_>,
    jobs: Option<usize>,
    command: impl FnOnce(Observer) -> Result<T, Error> + Send,
) -> PyResult<String> {
    reply_winding_up(python, jobs, |interrupted, observer| {
        command(&|progress| {
            if interrupted.load(Ordering::Relaxed) {
                resume_unwind(Box::new(()));
            }
            observer(progress);
        })
    })
}

/// For a command that watches the flag itself. Diagnostics are an answer, as they are on the
/// command line; other errors are raised.
pub(crate) fn reply_winding_up<T: Serialize + Send>(
    python: Python<'_>,
    jobs: Option<usize>,
    command: impl FnOnce(&AtomicBool, Observer) -> Result<T, Error> + Send,
) -> PyResult<String> {
    let (interrupted, meter) = (&AtomicBool::new(false), &Meter::default());
    let work = || with_threads(jobs, || command(interrupted, &|progress| meter.show(progress)));
    match python.detach(|| heeding_signals(interrupted, work))? {
        Ok(reply) => serde_json::to_string(&reply).map_err(refused),
        Err(error @ Error::Protocol(_)) => Ok(error.to_json().to_string()),
        Err(error) => Err(raised(error)),
    }
}

/// Python runs its signal handlers only on the main thread, so that one waits while another works.
fn heeding_signals<T: Send>(
    interrupted: &AtomicBool,
    work: impl FnOnce() -> T + Send,
) -> PyResult<T> {
    thread::scope(|scope| {
        let (working, ended) = mpsc::channel::<()>();
        let worker = scope.spawn(move || {
            let _until_it_ends = working;
            work()
        });
        let mut signal = Ok(());
        while signal.is_ok() && ended.recv_timeout(BETWEEN_CHECKS) == Err(RecvTimeoutError::Timeout)
        {
            signal = Python::attach(|python| python.check_signals());
        }
        interrupted.store(signal.is_err(), Ordering::Relaxed);
        let outcome = worker.join();
        signal.map(|()| outcome.unwrap_or_else(|panic| resume_unwind(panic)))
    })
}
