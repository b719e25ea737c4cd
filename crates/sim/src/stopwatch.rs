//! Times MuJoCo's own steps, so that a benchmark can tell what everything else costs.

use std::cell::Cell;
use std::time::Duration;

use cpu_time::ThreadTime;

thread_local! {
    /// None unless it is running.
    static SPENT: Cell<Option<Duration>> = const { Cell::new(None) };
}

/// Does `work`, and gives the CPU time that this thread spent inside `mj_step`.
pub fn time_in_mujoco<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    SPENT.set(Some(Duration::ZERO));
    (work(), SPENT.take().unwrap_or_default())
}

pub(crate) fn timed<T>(step: impl FnOnce() -> T) -> T {
    let Some(spent) = SPENT.get() else { return step() };
    // Reading the clock takes time too, and one reading falls within what is measured.
    let (before, start) = (ThreadTime::now(), ThreadTime::now());
    let done = step();
    SPENT.set(Some(spent + start.elapsed().saturating_sub(start.duration_since(before))));
    done
}
