//! The person who resets and judges a real bench, at a prompt.

use std::io::{self, Write};

/// False if they give it up.
pub fn prepare_bench(instruction: &str) -> bool {
    let instruction = instruction.replace(char::is_control, " ");
    let question = format!(
        "Set up the bench for: {instruction}\nThe arm and its jaws may move at once. Stand clear, and press Enter (q gives up the episode):"
    );
    ask(&question, |answer| answer.is_empty().then_some(())).is_some()
}

/// None if they give it up.
pub fn judge() -> Option<bool> {
    ask("Was the task done? y or n (q gives up the episode):", |answer| match answer {
        "y" | "yes" => Some(true),
        "n" | "no" => Some(false),
        _ => None,
    })
}

/// Some arms sink when their bridge ends.
pub(crate) fn secure_arm() {
    ask("The motors are about to be let go. Support the arm, and press Enter:", |_| Some(()));
}

/// Until the answer is understood.
fn ask<T>(question: &str, understand: impl Fn(&str) -> Option<T>) -> Option<T> {
    loop {
        write!(io::stderr(), "\n{question} ").ok();
        let mut line = String::new();
        let has_answered = io::stdin().read_line(&mut line).is_ok_and(|own| own > 0);
        let answer = line.trim().to_lowercase();
        if !has_answered || answer == "q" {
            return None;
        }
        if let Some(understood) = understand(&answer) {
            return Some(understood);
        }
    }
}
