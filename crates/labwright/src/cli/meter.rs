//! A progress bar on standard error, drawn only on a terminal.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::Instant;

use labwright_harness::Stage;

use crate::Progress;

const CELLS: usize = 24;
const CLEAR_LINE: &str = "\r\x1b[2K";

/// It wipes its line when dropped.
pub struct Meter {
    visible: bool,
    /// The stage that is shown, and when it began.
    began: Mutex<Option<(Stage, Instant)>>,
}

impl Default for Meter {
    fn default() -> Self {
        let dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        Self { visible: io::stderr().is_terminal() && !dumb, began: Mutex::default() }
    }
}

impl Meter {
    pub fn show(&self, Progress { stage, done, total }: Progress) {
        let Ok(mut began) = self.began.lock() else { return };
        began.take_if(|own| own.0 != stage || done == 0);
        let spent_s = began.get_or_insert((stage, Instant::now())).1.elapsed().as_secs_f64();
        // The total of these is a budget, which is seldom used up.
        let is_foreseeable = !matches!(stage, Stage::Commands | Stage::Rollouts);
        let left = is_foreseeable.then(|| time_left(spent_s, done, total)).flatten();
        let filled = CELLS * done.min(total) / total.max(1);
        let bar = "█".repeat(filled) + &"░".repeat(CELLS - filled);
        self.draw(&format!("{bar} {stage} {done}/{total}{}", left.unwrap_or_default()));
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

/// None while there is too little to go by, or too little left to mention.
fn time_left(spent_s: f64, done: usize, total: usize) -> Option<String> {
    let left_s = spent_s * total.saturating_sub(done) as f64 / done as f64;
    let (size, unit) = match left_s {
        _ if done < 4 || left_s < 10.0 => return None,
        ..90.0 => (left_s, "s"),
        ..5400.0 => (left_s / 60.0, "min"),
        _ => (left_s / 3600.0, "h"),
    };
    Some(format!(", about {size:.0} {unit} left"))
}
