//! Whole episodes, from a protocol's text to its verdict.

mod certification;
mod dexterity;
mod episodes;
mod folder;
mod heating;
mod person;
mod recipes;
mod review;
mod scores;
mod skills;
mod suite;

use labwright_harness::{Episode, Played, Split, Start, Task};

const MOVE: &str = "Put the beaker on the green mat.";
const POUR: &str = "Pour 40 mL of water into a beaker.";

fn task(text: &str) -> Task {
    Task::compile("test", text).unwrap_or_else(|check| panic!("{:?}", check.diagnostics))
}

fn start(index: u64) -> Start {
    Start::new(Split::Test, index)
}

fn demonstration(task: &Task) -> Played {
    Episode::play(task, &start(0), |episode| {
        episode.record();
        episode.perform(&task.program);
    })
}
