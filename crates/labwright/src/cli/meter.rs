//! A progress bar on standard error, drawn only on a terminal.

use std::io::{self, IsTerminal, Write};

use crate::Progress;

const CELLS: usize = 24;
const CLEAR_LINE: &str = "\r\x1b[2K";

pub(super) struct Meter {
    visible: bool,
}

impl Meter {
    pub fn new() -> Self {
        let dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        Self { visible: io::stderr().is_terminal() && !dumb }
    }

    pub fn show(&self, Progress { stage, done, total }: Progress) {
        let filled = CELLS * done.min(total) / total.max(1);
        let bar = "█".repeat(filled) + &"░".repeat(CELLS - filled);
        self.draw(&format!("{bar} {stage} {done}/{total}"));
    }

    fn draw(&self, line: &str) {
        if self.visible {
            io::stderr().write_all(format!("{CLEAR_LINE}{line}").as_bytes()).ok();
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.draw("");
    }
}
