//! A process between the host and the agent, which outlives all that the agent starts.
//!
//! Orphans are handed to it, so none escapes by leaving the process group. It ends them all when
//! the agent exits, or when its pipe from the host closes, as it does if the host is killed. It is
//! a fork of a process with threads, so it makes only bare system calls.

use std::io::{self, PipeWriter};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use libc::{c_int, pid_t};

use super::confinement::Confinement;

const BEAT_MS: c_int = 10;
/// From the polite signal to the other.
const GRACE_BEATS: usize = 200;
/// As a shell reports a signal.
const SIGNALLED: c_int = 128;

pub(super) struct Warden {
    pub child: Child,
    leash: Option<PipeWriter>,
}

impl Warden {
    pub fn spawn(mut command: Command, confinement: Confinement) -> io::Result<Self> {
        let (end, leash) = io::pipe()?;
        let watched = end.as_raw_fd();
        // SAFETY: the closure makes only system calls, and neither allocates nor takes a lock.
        unsafe {
            command.pre_exec(move || {
                libc::setsid();
                libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0);
                match libc::fork() {
                    -1 => Err(io::Error::last_os_error()),
                    0 => {
                        libc::setsid();
                        confinement.enter()
                    }
                    agent => libc::_exit(watch(agent, watched)),
                }
            })
        };
        Ok(Self { child: command.spawn()?, leash: Some(leash) })
    }

    /// The agent's exit status, once it and all that it started have gone.
    pub fn status(&mut self) -> Option<i32> {
        let status = self.child.try_wait().ok()??;
        Some(status.code().unwrap_or(SIGNALLED + libc::SIGKILL))
    }

    pub fn end(&mut self) {
        self.leash = None;
        self.child.wait().ok();
    }
}

impl Drop for Warden {
    fn drop(&mut self) {
        self.end();
    }
}

/// # Safety
/// It closes every file but `leash`, so the process must do nothing afterwards but exit.
unsafe fn watch(agent: pid_t, leash: RawFd) -> c_int {
    // SAFETY: each pointer is to a local of the right type.
    unsafe {
        let mut all = std::mem::zeroed();
        libc::sigfillset(&mut all);
        libc::sigprocmask(libc::SIG_BLOCK, &all, std::ptr::null_mut());
        libc::dup2(leash, 0);
        if libc::syscall(libc::SYS_close_range, 1, c_int::MAX, 0) != 0 {
            (1..1 << 16).for_each(|file| _ = libc::close(file));
        }
        let mut status = None;
        let mut leash = libc::pollfd { fd: 0, events: libc::POLLIN, revents: 0 };
        while status.is_none() && libc::poll(&mut leash, 1, BEAT_MS) <= 0 {
            reap(agent, &mut status);
        }
        libc::kill(-agent, libc::SIGTERM);
        for _ in 0..GRACE_BEATS {
            if status.is_none() && reap(agent, &mut status) {
                libc::poll(std::ptr::null_mut(), 0, BEAT_MS);
            }
        }
        libc::kill(-agent, libc::SIGKILL);
        // As each dies, its children become ours.
        while reap(agent, &mut status) && kill_children() {
            libc::poll(std::ptr::null_mut(), 0, 1);
        }
        status.unwrap_or(SIGNALLED + libc::SIGKILL)
    }
}

/// Collects those that have ended, and says whether any is left.
fn reap(agent: pid_t, agents_status: &mut Option<c_int>) -> bool {
    loop {
        let mut status = 0;
        // SAFETY: the pointer is to a local.
        match unsafe { libc::waitpid(-1, &mut status, libc::WNOHANG) } {
            0 => return true,
            -1 => return false,
            ended if ended != agent => {}
            _ if libc::WIFEXITED(status) => *agents_status = Some(libc::WEXITSTATUS(status)),
            _ => *agents_status = Some(SIGNALLED + libc::WTERMSIG(status)),
        }
    }
}

/// False if the kernel does not list them, or if none of them can be signalled.
fn kill_children() -> bool {
    let mut list = [0_u8; 4096];
    // SAFETY: the path ends in a zero, and the buffer is as long as is said.
    let length = unsafe {
        let file = libc::open(c"/proc/thread-self/children".as_ptr(), libc::O_RDONLY);
        let length = libc::read(file, list.as_mut_ptr().cast(), list.len());
        libc::close(file);
        length
    };
    let Ok(length) = usize::try_from(length) else { return false };
    // Each number is followed by a space, so one that was cut short is left out.
    let words = list[..length].split_inclusive(|own| *own == b' ');
    let words = words.filter_map(|own| str::from_utf8(own.strip_suffix(b" ")?).ok());
    let children = words.filter_map(|own| own.parse::<pid_t>().ok()).filter(|own| *own > 1);
    // SAFETY: each is a child that has not been collected, so its number is no one else's.
    let killed = children.filter(|own| unsafe { libc::kill(*own, libc::SIGKILL) } == 0).count();
    killed > 0 || length == 0
}
