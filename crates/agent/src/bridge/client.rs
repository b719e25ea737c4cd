//! Asks the host that serves a workspace.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{LOCK, numbers, reply_file, request_file};
use crate::Workspace;

#[derive(Debug)]
pub struct Client {
    workspace: Workspace,
}

#[derive(Debug)]
pub enum ClientError {
    /// There is no such workspace or arm.
    Misaddressed(String),
    Unanswered(String),
}

impl Client {
    pub fn open(workspace: &Path) -> Result<Self, ClientError> {
        let opened = Workspace::open(workspace).ok().filter(|own| own.folder().is_dir("bridge"));
        let none = || format!("{} is no workspace: it has no bridge folder", workspace.display());
        Ok(Self { workspace: opened.ok_or_else(|| ClientError::Misaddressed(none()))? })
    }

    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    pub fn has_two_arms(&self) -> bool {
        self.workspace.folder().is_dir("bridge_right")
    }

    /// Waits for as long as the host is there.
    pub fn ask(&self, arm: &str, command: &str, arguments: &Value) -> Result<Value, ClientError> {
        let folder = match arm {
            "left" => "bridge",
            "right" if self.has_two_arms() => "bridge_right",
            _ => return Err(ClientError::Misaddressed(format!("this rig has no arm `{arm}`"))),
        };
        let exchange = || self.receive(&reply_file(folder, self.send(folder, command, arguments)?));
        exchange().map_err(|error| ClientError::Unanswered(format!("no reply came: {error}")))
    }

    fn send(&self, folder: &str, command: &str, arguments: &Value) -> io::Result<u64> {
        self.expect_host()?;
        let mut number = numbers(&self.workspace, folder)?.concat().into_iter().max().unwrap_or(0);
        loop {
            number += 1;
            let now = chrono::Utc::now().timestamp_micros() as f64 / 1e6;
            let request = json!({ "id": number, "cmd": command, "args": arguments, "t": now });
            match self
                .workspace
                .write_new(&request_file(folder, number), request.to_string().as_bytes())
            {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                written => return written.map(|()| number),
            }
        }
    }

    fn receive(&self, file: &str) -> io::Result<Value> {
        let began = Instant::now();
        loop {
            // In this order, so that a reply written just before the host left is still found.
            let host = self.expect_host();
            match self.workspace.read(file) {
                Err(error) if error.kind() == ErrorKind::NotFound => host?,
                read => return Ok(serde_json::from_slice(&read?)?),
            }
            let pause = began.elapsed() / 20;
            std::thread::sleep(pause.clamp(Duration::from_micros(200), Duration::from_millis(10)));
        }
    }

    fn expect_host(&self) -> io::Result<()> {
        match self.workspace.open_plain(LOCK).is_ok_and(|own| own.try_lock_shared().is_ok()) {
            true => Err(io::Error::other("nothing is serving this workspace")),
            false => Ok(()),
        }
    }
}

impl std::fmt::Display for ClientError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (Self::Misaddressed(message) | Self::Unanswered(message)) = self;
        f.write_str(message)
    }
}

impl ClientError {
    /// In the form of the host's own refusals.
    pub fn reply(&self) -> Value {
        let code = if matches!(self, Self::Misaddressed(_)) { "USAGE" } else { "DISCONNECTED" };
        json!({ "ok": false, "error": self.to_string(), "error_code": code })
    }
}
