//! Starting a bridge takes seconds, so each is used until it breaks.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::wire::Hello;
use crate::{Bridge, Launch};

pub struct Pool {
    launch: Launch,
    /// What the first of them said.
    pub hello: Hello,
    idle: Mutex<Vec<Bridge>>,
    /// There is only one of a real arm.
    turn: Mutex<()>,
}

impl Pool {
    pub fn open(launch: Launch) -> Result<Self, String> {
        let first = Bridge::start(&launch)?;
        let hello = first.hello.clone();
        Ok(Self { launch, hello, idle: Mutex::new(vec![first]), turn: Mutex::new(()) })
    }

    /// The next to be used is a new one.
    pub fn renew(&self) {
        locked(&self.idle).clear();
    }

    /// One that already has this task's scene, if there is one.
    pub fn with<T>(&self, task: &str, work: impl FnOnce(&mut Bridge) -> T) -> Result<T, String> {
        let _turn = self.hello.real.then(|| locked(&self.turn));
        let waiting = {
            let mut idle = locked(&self.idle);
            idle.retain_mut(Bridge::is_fit);
            idle.sort_by_key(|own| own.task.as_deref() == Some(task));
            idle.pop()
        };
        let mut bridge = waiting.map_or_else(|| Bridge::start(&self.launch), Ok)?;
        let done = work(&mut bridge);
        if bridge.is_fit() {
            locked(&self.idle).push(bridge);
        }
        Ok(done)
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
