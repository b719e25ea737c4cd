//! Copies what an agent prints into its log, a line at a time and without its keys.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use super::Secrets;

/// A line may hold a picture.
const LONGEST_LINE: u64 = 64 << 20;
const LARGEST_LOG: usize = 1 << 30;

/// What has been made of the lines so far.
pub(super) struct Following<T> {
    found: Arc<Mutex<T>>,
    ended: Receiver<()>,
}

impl<T: Default + Send + 'static> Following<T> {
    pub fn new(
        output: impl Read + Send + 'static,
        mut log: File,
        secrets: Secrets,
        read: impl Fn(&mut T, &[u8]) + Send + 'static,
    ) -> Self {
        let (found, (alive, ended)) = (Arc::<Mutex<T>>::default(), mpsc::channel());
        let shared = found.clone();
        thread::spawn(move || {
            let (mut output, mut line, mut written) = (BufReader::new(output), Vec::new(), 0);
            while output
                .by_ref()
                .take(LONGEST_LINE)
                .read_until(b'\n', &mut line)
                .is_ok_and(|n| n > 0)
            {
                let masked = secrets.hidden_in(&line);
                if let Ok(mut found) = shared.lock() {
                    read(&mut found, &masked);
                }
                written += masked.len();
                if written <= LARGEST_LOG {
                    log.write_all(&masked).ok();
                }
                line.clear();
            }
            drop(alive);
        });
        Self { found, ended }
    }

    /// It does not wait long for a pipe that some stray process holds open.
    pub fn finish(self) -> T {
        self.ended.recv_timeout(Duration::from_secs(5)).ok();
        self.found.lock().map(|mut own| std::mem::take(&mut *own)).unwrap_or_default()
    }
}
