//! Work spread over threads, and how far it has got.

use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    pub stage: Stage,
    pub done: usize,
    pub total: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Episodes,
    WrongRuns,
    Review,
    Report,
    Tasks,
    Demonstrations,
    Trials,
    Commands,
    Packages,
    Rollouts,
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Episodes => "episodes",
            Self::WrongRuns => "wrong runs",
            Self::Review => "visual review",
            Self::Report => "report",
            Self::Tasks => "tasks",
            Self::Demonstrations => "demonstrations",
            Self::Trials => "trials",
            Self::Commands => "commands",
            Self::Packages => "packages",
            Self::Rollouts => "rollouts",
        })
    }
}

/// Called from any thread, one call at a time. It may unwind, which stops the work.
pub type Observer<'a> = &'a (dyn Fn(Progress) + Sync);

/// Does jobs `0..total` on rayon's current pool, and returns what they gave in that order.
pub(crate) fn in_parallel<T: Send>(
    stage: Stage,
    total: usize,
    observer: Observer,
    job: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    observer(Progress { stage, done: 0, total });
    let done = Mutex::new(0);
    let counted = |index| {
        let output = job(index);
        let mut done = lock(&done);
        *done += 1;
        observer(Progress { stage, done: *done, total });
        output
    };
    // Jobs are long and uneven, so none is bundled with its neighbours.
    (0..total).into_par_iter().with_max_len(1).map(counted).panic_fuse().collect()
}

/// The same for jobs that can fail. Each thread takes up one at a time, so that memory stays flat
/// and an interruption loses little. The first error stops the rest.
pub fn in_turn<T: Send, E: Send>(
    stage: Stage,
    total: usize,
    observer: Observer,
    job: impl Fn(usize) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let (waiting, done) = (Mutex::new(0..total), Mutex::new(Vec::new()));
    let next = || lock(&waiting).next();
    observer(Progress { stage, done: 0, total });
    rayon::broadcast(|_| {
        while let Some(index) = next() {
            let outcome = job(index);
            if outcome.is_err() {
                *lock(&waiting) = 0..0;
            }
            let mut done = lock(&done);
            done.push((index, outcome));
            observer(Progress { stage, done: done.len(), total });
        }
    });
    let mut done = done.into_inner().unwrap_or_else(PoisonError::into_inner);
    done.sort_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, outcome)| outcome).collect()
}

/// An observer that has unwound must still be heard by the other threads, to stop them too.
fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
