//! Finds requests, and puts their replies beside them.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::OwnedFd;
use std::time::Duration;

use cap_std::fs::MetadataExt;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::inotify::{self, CreateFlags, WatchFlags};
use serde_json::{Value, json};

use super::{LOCK, numbers, reply_file, request_file};
use crate::interface::Station;
use crate::process::Secrets;
use crate::reply::{Code, joined, reply};
use crate::{Entry, Interface, Request, Workspace};

/// A file that is not yet JSON may still be being written.
const WRITING: Duration = Duration::from_millis(200);

pub(crate) struct Bridge<'a> {
    workspace: &'a Workspace,
    secrets: &'a Secrets,
    /// Each arm's folder and log.
    arms: Vec<(String, File)>,
    /// It only makes the host quicker to notice, so a system that has none left will do.
    watch: Option<OwnedFd>,
    /// So that a request whose reply is lost or removed is not obeyed twice.
    served: HashSet<(u64, i64, i64)>,
    _lock: File,
}

impl<'a> Bridge<'a> {
    pub fn open(
        workspace: &'a Workspace,
        stations: &[Station],
        secrets: &'a Secrets,
    ) -> io::Result<Self> {
        let lock = workspace.create(LOCK)?;
        lock.lock()?;
        let watch = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok();
        let mut arms = Vec::new();
        for suffix in stations.iter().map(Station::suffix) {
            let folder = format!("bridge{suffix}");
            let events = WatchFlags::CREATE | WatchFlags::MOVED_TO | WatchFlags::CLOSE_WRITE;
            if let Some(watch) = &watch {
                inotify::add_watch(watch, workspace.path().join(&folder), events).ok();
            }
            arms.push((folder, workspace.create(&format!("server{suffix}.log"))?));
        }
        Ok(Self { workspace, secrets, arms, watch, served: HashSet::new(), _lock: lock })
    }

    /// Returns early if a file may have come.
    pub fn wait(&self, longest: Duration) {
        let (Some(watch), Ok(timeout)) = (&self.watch, Timespec::try_from(longest)) else {
            return std::thread::sleep(Duration::from_millis(2));
        };
        poll(&mut [PollFd::new(watch, PollFlags::IN)], Some(&timeout)).ok();
        while rustix::io::read(watch, &mut [0; 4096]).is_ok_and(|count| count > 0) {}
    }

    /// Answers the oldest request, if there is one.
    pub fn serve(&mut self, interface: &mut Interface) -> Option<Entry> {
        let waiting = (0..self.arms.len()).filter_map(|arm| self.next(arm));
        let Waiting { arm, number, mark, text } =
            waiting.min_by_key(|own| (own.mark.1, own.mark.2))?;
        self.served.insert(mark);
        let (command, arguments) = text.clone().unwrap_or_default();
        let (mut answer, mut entry) =
            interface.answer(&Request { id: number, arm, command, arguments });
        if let Err(why) = text {
            let refusal =
                Code::InvalidArgument.because(format!("the request cannot be read: {why}"));
            entry.error_code = Some(refusal.code.name().into());
            entry.error = Some(refusal.message.clone());
            answer = joined(reply(Err(refusal)), json!({ "id": number }));
        }
        let (folder, log) = &mut self.arms[arm];
        // An agent that has spoilt its own folder gets no reply, and the host goes on.
        writeln!(log, "{}", log_line(&entry, interface.commands_used())).ok();
        self.workspace.write(&reply_file(folder, number), &spaced(&answer)).ok();
        Some(entry)
    }

    fn next(&self, arm: usize) -> Option<Waiting> {
        let folder = &self.arms[arm].0;
        let [requests, replies] = numbers(self.workspace, folder).ok()?;
        let mut unanswered = requests.into_iter().filter(|own| replies.binary_search(own).is_err());
        unanswered.find_map(|number| {
            let file = request_file(folder, number);
            let facts = self.workspace.folder().symlink_metadata(&file).ok()?;
            let mark = (facts.ino(), facts.mtime(), facts.mtime_nsec());
            if self.served.contains(&mark) {
                return None;
            }
            let text = self.workspace.read(&file).map_err(|own| own.to_string());
            let text = text.and_then(|bytes| parse(&self.secrets.hidden_in(&bytes)));
            let age = facts.modified().ok().and_then(|own| own.into_std().elapsed().ok());
            let is_young = age.is_some_and(|own| own < WRITING);
            (text.is_ok() || !is_young).then_some(Waiting { arm, number, mark, text })
        })
    }
}

struct Waiting {
    arm: usize,
    number: u64,
    mark: (u64, i64, i64),
    /// The command and its arguments, or why there are none.
    text: Result<(String, Value), String>,
}

fn parse(bytes: &[u8]) -> Result<(String, Value), String> {
    let mut request: Value = serde_json::from_slice(bytes).map_err(|own| own.to_string())?;
    let command = request["cmd"].as_str().ok_or("it has no `cmd`")?.to_owned();
    let arguments = request["args"].take();
    Ok((command, if arguments.is_null() { json!({}) } else { arguments }))
}

/// As Python writes JSON, since scripts search replies for the likes of `"ok": true`.
fn spaced(value: &Value) -> Vec<u8> {
    let list = |open: u8, parts: Vec<Vec<u8>>, close: u8| {
        [vec![open], parts.join(&b", "[..]), vec![close]].concat()
    };
    match value {
        Value::Array(all) => list(b'[', all.iter().map(spaced).collect(), b']'),
        Value::Object(all) => {
            let field = |(name, own)| [format!("{}: ", json!(name)).into(), spaced(own)].concat();
            list(b'{', all.iter().map(field).collect(), b'}')
        }
        plain => plain.to_string().into(),
    }
}

fn log_line(entry: &Entry, used: usize) -> String {
    let Entry { id, command, error_code, wall_s: [began, ended], .. } = entry;
    let ok = if error_code.is_none() { "True" } else { "False" };
    let error = error_code.as_ref().map(|own| format!(" err={own}")).unwrap_or_default();
    let now = chrono::Local::now().format("%H:%M:%S");
    format!("{now} #{id} {command} ok={ok} {:.1}s used={used}{error}", ended - began)
}
