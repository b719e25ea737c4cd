//! A bridge's process: started with its two channels, and ended with all that it started.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use tempfile::TempDir;

use crate::launch::{self, Launch};

/// The robot's channel, and the referee's.
pub(crate) const DESCRIPTORS: [RawFd; 2] = [3, 4];
const PRINTED: &str = "printed.log";

pub(crate) struct Process {
    child: Child,
    /// With its package and all that it prints.
    folder: TempDir,
    /// The time in which it may end by itself.
    pub grace: Duration,
}

impl Process {
    pub fn start(launch: &Launch) -> io::Result<(Self, [UnixStream; 2])> {
        let folder = tempfile::Builder::new().prefix("labwright-bridge-").tempdir()?;
        launch::unpack(folder.path())?;
        let given =
            launch.variables.iter().find(|own| own.0 == "PYTHONPATH").map(|own| own.1.clone());
        let path = given.or_else(|| env::var_os("PYTHONPATH")).filter(|own| !own.is_empty());
        let path = [folder.path().into()].into_iter().chain(path.iter().flat_map(env::split_paths));
        let printed =
            File::options().append(true).create(true).open(folder.path().join(PRINTED))?;
        let [(robot, its_robot), (referee, its_referee)] =
            [UnixStream::pair()?, UnixStream::pair()?];
        let theirs = [out_of_the_way(&its_robot)?, out_of_the_way(&its_referee)?];
        let sources = theirs.each_ref().map(AsRawFd::as_raw_fd);

        let mut command = Command::new(&launch.program);
        command
            .args(&launch.arguments)
            .envs(launch.variables.clone())
            .env("PYTHONPATH", env::join_paths(path).map_err(io::Error::other)?)
            .stdin(Stdio::null())
            .stdout(printed.try_clone()?)
            .stderr(printed)
            // Ctrl-C is for the host, which then lets an arm come to rest.
            .process_group(0);
        let hand_over = move || {
            // SAFETY: it is one system call, on descriptors that are open until after the spawn.
            let copy = |(from, to)| unsafe { libc::dup2(from, to) } == to;
            let is_done = sources.into_iter().zip(DESCRIPTORS).all(copy);
            if is_done { Ok(()) } else { Err(io::Error::last_os_error()) }
        };
        // SAFETY: between fork and exec it makes only those system calls.
        let child = unsafe { command.pre_exec(hand_over) }.spawn()?;
        Ok((Self { child, folder, grace: Duration::from_secs(1) }, [robot, referee]))
    }

    /// None if it is still running after so long.
    pub fn status_within(&mut self, patience: Duration) -> Option<ExitStatus> {
        let deadline = Instant::now() + patience;
        loop {
            let status = self.child.try_wait().ok().flatten();
            if status.is_some() || Instant::now() >= deadline {
                return status;
            }
            thread::sleep(Duration::from_millis(5));
        }
    }

    /// The last line that it printed.
    pub fn last_words(&self) -> Option<String> {
        const TAIL: u64 = 400;
        let (mut file, mut tail) = (File::open(self.folder.path().join(PRINTED)).ok()?, Vec::new());
        file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(TAIL))).ok()?;
        file.take(TAIL).read_to_end(&mut tail).ok()?;
        String::from_utf8_lossy(&tail)
            .lines()
            .map(str::trim)
            .rfind(|own| !own.is_empty())
            .map(Into::into)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.status_within(self.grace);
        // SAFETY: it reads no memory. The group is the one that the child was made to lead.
        unsafe { libc::killpg(self.child.id() as libc::pid_t, libc::SIGKILL) };
        self.child.wait().ok();
    }
}

/// A copy that neither of [`DESCRIPTORS`] will replace.
fn out_of_the_way(stream: &UnixStream) -> io::Result<OwnedFd> {
    // SAFETY: the stream is open, and nothing else owns the new descriptor.
    unsafe {
        match libc::fcntl(stream.as_raw_fd(), libc::F_DUPFD_CLOEXEC, DESCRIPTORS[1] + 1) {
            -1 => Err(io::Error::last_os_error()),
            copy => Ok(OwnedFd::from_raw_fd(copy)),
        }
    }
}
