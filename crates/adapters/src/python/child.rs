//! A Python process, and messages to and from it: a line of JSON, then as many bytes as it says.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{self, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{env, thread};

use serde_json::{Value, json};

use super::Interpreter;

macro_rules! modules {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../../python/labwright/_host/", $name, ".py")))),*]
    };
}

/// Each comes after those that it imports.
const MODULES: [(&str, &str); 5] = modules!("link", "checkpoint", "policy", "cluster", "segmenter");
const BOOT: &str = include_str!("../../../../python/labwright/_host/boot.py");

pub(super) type Message = (Value, Vec<u8>);

/// Threads do the reading and writing, so that a process that has stalled cannot hold up the caller.
pub(super) struct Child {
    process: process::Child,
    outgoing: Sender<Vec<u8>>,
    incoming: Receiver<Message>,
    /// What messages call it.
    name: &'static str,
}

impl Child {
    /// Runs `main` of one of [`MODULES`].
    pub fn start(python: &Interpreter, module: &str, name: &'static str) -> Result<Self, String> {
        let usual = || env::var_os("LABWRIGHT_PYTHON").unwrap_or_else(|| "python3".into()).into();
        let program = python.program.clone().unwrap_or_else(usual);
        let path: Vec<_> = python.path.iter().map(|own| own.to_string_lossy()).collect();
        let orders = json!({ "modules": MODULES, "main": module, "path": path });
        let started = deaf_to_ctrl_c(&program)
            .args(["-c", BOOT])
            .env("LABWRIGHT_HOST", orders.to_string())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn();
        let mut process = started.map_err(|error| {
            format!("cannot start {}: {error}\nName a Python with --python.", program.display())
        })?;
        let (mut input, output) =
            process.stdin.take().zip(process.stdout.take()).expect("both are piped");
        let (outgoing, to_write) = mpsc::channel::<Vec<u8>>();
        let (read, incoming) = mpsc::sync_channel(0);
        thread::spawn(move || to_write.iter().try_for_each(|bytes| input.write_all(&bytes)));
        thread::spawn(move || {
            let mut output = BufReader::new(output);
            while next(&mut output).is_ok_and(|message| read.send(message).is_ok()) {}
        });
        Ok(Self { process, outgoing, incoming, name })
    }

    /// If it has died, [`Self::receive`] says so.
    pub fn send(&self, mut header: Value, parts: &[&[u8]]) {
        header["bytes"] = json!(parts.iter().map(|own| own.len()).sum::<usize>());
        self.outgoing.send([format!("{header}\n").as_bytes(), &parts.concat()].concat()).ok();
    }

    /// A message with an `error` is one.
    pub fn receive(&mut self, timeout: Duration) -> Result<Message, String> {
        let name = self.name;
        match self.incoming.recv_timeout(timeout) {
            Ok((header, bytes)) => match header["error"].as_str() {
                Some(error) => Err(error.into()),
                None => Ok((header, bytes)),
            },
            Err(RecvTimeoutError::Timeout) => {
                Err(format!("{name} gave no answer in {} s", timeout.as_secs_f64()))
            }
            Err(RecvTimeoutError::Disconnected) => Err(format!(
                "{name}'s process died ({})",
                self.end().map_or_else(|own| own.to_string(), |own| own.to_string())
            )),
        }
    }

    /// It has a moment in which to end by itself, with its own status and its files closed.
    fn end(&mut self) -> io::Result<process::ExitStatus> {
        self.outgoing = mpsc::channel().0;
        for _ in 0..200 {
            if let Some(status) = self.process.try_wait()? {
                return Ok(status);
            }
            thread::sleep(Duration::from_millis(10));
        }
        self.process.kill()?;
        self.process.wait()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.end().ok();
    }
}

/// Ctrl-C is for the program to answer. If Python died of it, even while starting, an episode would
/// count as failed.
fn deaf_to_ctrl_c(program: &Path) -> Command {
    let mut command = Command::new(program);
    // SAFETY: the closure makes one system call, and neither allocates nor takes a lock.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGINT, libc::SIG_IGN);
            Ok(())
        })
    };
    command
}

fn next(output: &mut impl BufRead) -> io::Result<Message> {
    let mut line = String::new();
    // What Python prints as it starts, before the link is made, is no message.
    let (header, length) = loop {
        line.clear();
        if output.read_line(&mut line)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let header: Value = serde_json::from_str(&line).unwrap_or_default();
        if let Some(length) = header["bytes"].as_u64() {
            break (header, length);
        }
    };
    let mut bytes = Vec::new();
    if output.take(length).read_to_end(&mut bytes)? as u64 != length {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok((header, bytes))
}
