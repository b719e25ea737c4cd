//! Messages over a socket: a line of JSON, then as many bytes as it says.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::wire::Request;

/// A URDF may be in it.
const LONGEST_LINE: u64 = 16 << 20;
const BEAT: Duration = Duration::from_millis(100);

pub(crate) struct Channel {
    reader: BufReader<Impatient>,
    /// The heartbeat writes too.
    writer: Arc<Mutex<UnixStream>>,
    timeout: Duration,
}

/// Why a request has no answer.
#[derive(Debug)]
pub(crate) enum Lapse {
    /// Nothing happened, and it can go on.
    Refused(String),
    Failed(String),
    Closed,
    Silent(Duration),
    Nonsense(String),
}

/// Its deadline is for a whole reply, so that a trickle cannot put it off.
struct Impatient {
    stream: UnixStream,
    deadline: Instant,
}

#[derive(Deserialize)]
struct Envelope {
    error: Option<String>,
    #[serde(default)]
    refused: bool,
    #[serde(default)]
    bytes: usize,
}

impl Channel {
    pub fn new(stream: UnixStream, timeout: Duration) -> io::Result<Self> {
        stream.set_write_timeout(Some(timeout))?;
        let writer = Arc::new(Mutex::new(stream.try_clone()?));
        let reader = BufReader::new(Impatient { stream, deadline: Instant::now() });
        Ok(Self { reader, writer, timeout })
    }

    /// The reply, and the bytes after it, of which there must be so many.
    pub fn ask<T: DeserializeOwned>(
        &mut self,
        request: &Request,
        bytes: usize,
    ) -> Result<(T, Vec<u8>), Lapse> {
        let timeout = self.timeout;
        let lost = |error: io::Error| match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::TimedOut => Lapse::Silent(timeout),
            _ => Lapse::Closed,
        };
        send(&self.writer, request).map_err(lost)?;
        self.reader.get_mut().deadline = Instant::now() + timeout;
        let mut line = Vec::new();
        (&mut self.reader).take(LONGEST_LINE).read_until(b'\n', &mut line).map_err(lost)?;
        if line.is_empty() {
            return Err(Lapse::Closed);
        }
        let unfit = |error: serde_json::Error| {
            let opening = String::from_utf8_lossy(&line[..line.len().min(60)]);
            Lapse::Nonsense(format!("{:?} ({error})", opening.trim_end()))
        };
        let envelope: Envelope = serde_json::from_slice(&line).map_err(unfit)?;
        match envelope.error.map(|own| own.chars().take(1000).collect()) {
            Some(why) if envelope.refused => return Err(Lapse::Refused(why)),
            Some(why) => return Err(Lapse::Failed(why)),
            None => {}
        }
        let reply = serde_json::from_slice(&line).map_err(unfit)?;
        if envelope.bytes != bytes {
            return Err(Lapse::Nonsense(format!(
                "{} bytes, where {bytes} were due",
                envelope.bytes
            )));
        }
        let mut payload = vec![0; bytes];
        self.reader.read_exact(&mut payload).map_err(lost)?;
        Ok((reply, payload))
    }

    /// It goes on for as long as what is given is kept.
    pub fn start_heartbeat(&self) -> Sender<()> {
        let (writer, (kept, dropped)) = (self.writer.clone(), mpsc::channel());
        thread::spawn(move || {
            while send(&writer, &Request::Beat).is_ok()
                && dropped.recv_timeout(BEAT) == Err(RecvTimeoutError::Timeout)
            {}
        });
        kept
    }

    pub fn close(&self) {
        self.reader.get_ref().stream.shutdown(Shutdown::Both).ok();
    }
}

fn send(writer: &Mutex<UnixStream>, request: &Request) -> io::Result<()> {
    let mut line = serde_json::to_vec(request)?;
    line.push(b'\n');
    writer.lock().expect("nothing panics while it holds the lock").write_all(&line)
}

impl Read for Impatient {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        if left.is_zero() {
            return Err(ErrorKind::TimedOut.into());
        }
        self.stream.set_read_timeout(Some(left))?;
        self.stream.read(buffer)
    }
}
