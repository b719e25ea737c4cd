//! Runs a program in a confined Python, from its first stage until one fails or all are done.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::time::{Duration, Instant};

use labwright_agent::{Cell, Script};
use labwright_robot::{Robot, Venue};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use tempfile::NamedTempFile;

use super::{Brief, Host};
use crate::Program;
use crate::recording::{Ending, Recording};

const LONGEST_LINE: usize = 16 << 20;
const KEPT_PRINT: u64 = 64 << 10;

pub struct Runner {
    pub cell: Cell,
    /// The wall time that a program has on a simulator. A real arm takes as long as it takes.
    pub patience: Duration,
}

impl Runner {
    pub fn run(&self, program: &Program, robot: &mut dyn Robot, brief: Brief) -> Recording {
        let is_real = matches!(robot.description().venue, Venue::Real { .. });
        let mut host = Host::new(robot, brief);
        let ending = NamedTempFile::new().and_then(|log| {
            let ending = self.converse(program, &mut host, &log, is_real)?;
            Ok((ending, start_of(&log)?))
        });
        let (ending, printed) = ending.unwrap_or_else(|error| {
            (Ending::Broken(format!("the program could not start: {error}")), String::new())
        });
        Recording { printed, ..host.finish(ending) }
    }

    /// The log is outside its folder, which is the program's to change.
    fn converse(
        &self,
        program: &Program,
        host: &mut Host,
        log: &NamedTempFile,
        is_real: bool,
    ) -> io::Result<Ending> {
        let folder = tempfile::tempdir()?;
        for (name, text) in program.runnable() {
            let file = folder.path().join(name);
            fs::create_dir_all(file.parent().unwrap_or(folder.path()))?;
            fs::write(file, text)?;
        }
        let mut script = self.cell.start(
            folder.path(),
            &["-Bu", "-m", "library"],
            File::options().append(true).open(log.path())?,
        )?;
        // A program that never reads its replies must not hold the host up.
        rustix::fs::fcntl_setfl(&script.input, rustix::fs::OFlags::NONBLOCK)?;
        let (mut deadline, mut unread) = (Instant::now() + self.patience, Vec::new());
        loop {
            let exchange =
                receive(&mut script, &mut unread, deadline).map(|line| host.answer(&line));
            deadline = if is_real { Instant::now() + self.patience } else { deadline };
            let sent = match exchange {
                Ok(Err(ending)) => return Ok(ending),
                Ok(Ok(reply)) => send(&mut script, format!("{reply}\n").as_bytes(), deadline),
                Err(error) => Err(error),
            };
            match sent {
                Ok(()) => {}
                Err(error) if error.kind() == ErrorKind::TimedOut => return Ok(Ending::OutOfTime),
                Err(_) => {
                    drop(script);
                    let said = start_of(log)?;
                    let last: String =
                        said.lines().last().unwrap_or_default().chars().take(300).collect();
                    return Ok(Ending::Stopped {
                        kind: "crashed".into(),
                        message: format!("it exited early {last}").trim_end().into(),
                    });
                }
            }
        }
    }
}

fn start_of(log: &NamedTempFile) -> io::Result<String> {
    let mut said = Vec::new();
    File::open(log.path())?.take(KEPT_PRINT).read_to_end(&mut said)?;
    Ok(String::from_utf8_lossy(&said).into())
}

fn receive(script: &mut Script, unread: &mut Vec<u8>, deadline: Instant) -> io::Result<Vec<u8>> {
    let mut chunk = [0; 1 << 14];
    loop {
        if let Some(end) = unread.iter().position(|own| *own == b'\n') {
            return Ok(unread.drain(..=end).collect());
        }
        await_ready(PollFd::new(&script.output, PollFlags::IN), deadline)?;
        match script.output.read(&mut chunk)? {
            count if count == 0 || unread.len() > LONGEST_LINE => {
                return Err(ErrorKind::UnexpectedEof.into());
            }
            count => unread.extend(&chunk[..count]),
        }
    }
}

fn send(script: &mut Script, mut bytes: &[u8], deadline: Instant) -> io::Result<()> {
    while !bytes.is_empty() {
        await_ready(PollFd::new(&script.input, PollFlags::OUT), deadline)?;
        match script.input.write(bytes) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {}
            written => bytes = &bytes[written?..],
        }
    }
    Ok(())
}

fn await_ready(file: PollFd, deadline: Instant) -> io::Result<()> {
    let mut files = [file];
    loop {
        let left = deadline.checked_duration_since(Instant::now()).ok_or(ErrorKind::TimedOut)?;
        match poll(&mut files, Timespec::try_from(left).ok().as_ref()) {
            Ok(0) | Err(rustix::io::Errno::INTR) => {}
            other => return Ok(other.map(drop)?),
        }
    }
}
