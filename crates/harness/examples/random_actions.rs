//! Plays whole episodes of random actions on the lab suite's tasks in turn, and looks for a crash, a
//! success, or matter that comes from nowhere or vanishes.
//!
//! usage: cargo run --release -p labwright-harness --example random_actions [EPISODES [FIRST]]

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::time::Instant;

use labwright_harness::suite::Suite;
use labwright_harness::{Episode, Outcome, RandomActions, Split, Stage, Start, Task, in_turn};
use labwright_world::Truth;

/// Far above the rounding of thousands of steps, and far below a drop.
const MOST_ERROR_G: f64 = 1e-6;

struct Tried {
    outcome: Outcome,
    actions: usize,
    error_g: f64,
    spilled_ml: f64,
    wall_s: f64,
}

/// Of each substance, wherever it is: in a vessel, on the bench, or boiled away.
fn grams(truth: &Truth) -> BTreeMap<String, f64> {
    let held = truth.objects.iter().flat_map(|own| [&own.contents, &own.vapour]);
    let everywhere = held.chain(truth.puddles.iter().map(|own| &own.contents));
    let mut totals = BTreeMap::new();
    for portion in everywhere.flat_map(|own| own.portions()) {
        *totals.entry(portion.reagent.name.clone()).or_default() += portion.grams;
    }
    totals
}

fn error_g(before: &BTreeMap<String, f64>, now: &BTreeMap<String, f64>) -> f64 {
    let change = |name| now.get(name).unwrap_or(&0.0) - before.get(name).unwrap_or(&0.0);
    let changes = before.keys().chain(now.keys()).map(|name| change(name).abs());
    changes.map(|own| if own.is_nan() { f64::INFINITY } else { own }).fold(0.0, f64::max)
}

fn play(task: &Task, start: &Start) -> Tried {
    let (began, mut actions, mut worst_g, mut spilled_ml) = (Instant::now(), 0, 0.0, 0.0);
    let played = Episode::play(task, start, |episode| {
        let before = grams(episode.truth());
        for action in RandomActions::new(start) {
            let has_ended = episode.step(&[action]).is_err();
            actions += 1;
            worst_g = error_g(&before, &grams(episode.truth())).max(worst_g);
            if has_ended {
                break;
            }
        }
        spilled_ml = episode.truth().spilled_ml();
    });
    let (outcome, wall_s) = (played.result.outcome, began.elapsed().as_secs_f64());
    if outcome != Outcome::Failure || worst_g > MOST_ERROR_G {
        let cause = played.result.failure.map(|own| own.message).unwrap_or_default();
        println!("{} {}: {outcome}, {worst_g:.1e} g astray; {cause}", task.name, start.index);
    }
    Tried { outcome, actions, error_g: worst_g, spilled_ml, wall_s }
}

fn main() -> ExitCode {
    let mut numbers = std::env::args().skip(1).map(|own| own.parse().expect("give whole numbers"));
    let (count, first): (usize, _) =
        (numbers.next().unwrap_or(10_000), numbers.next().unwrap_or(0));
    let tasks: Vec<_> = Suite::Lab.entries().map(|own| own.task().expect("it compiles")).collect();
    let progress = |own: labwright_harness::Progress| {
        own.done.is_multiple_of(500).then(|| eprintln!("{} of {}", own.done, own.total));
    };
    let Ok(all) = in_turn(Stage::Episodes, count, &progress, |at| {
        // No two episodes share an index, since all tasks would draw the same actions from it.
        let start = Start { split: Split::Test, index: (first + at) as u64, salt: String::new() };
        Ok::<_, std::convert::Infallible>(play(&tasks[(first + at) % tasks.len()], &start))
    });

    let ended = |outcome| all.iter().filter(|own| own.outcome == outcome).count();
    let most = |figure: fn(&Tried) -> f64| all.iter().map(figure).fold(0.0, f64::max);
    println!(
        "{count} episodes of {} actions in all: {} failures, {} successes, {} faults; {} spilled.\n\
         The most matter astray was {:.1e} g, and the longest episode took {:.0} s.",
        all.iter().map(|own| own.actions).sum::<usize>(),
        ended(Outcome::Failure),
        ended(Outcome::Success),
        ended(Outcome::Infrastructure),
        all.iter().filter(|own| own.spilled_ml > 0.0).count(),
        most(|own| own.error_g),
        most(|own| own.wall_s),
    );
    u8::from(ended(Outcome::Failure) < count || most(|own| own.error_g) > MOST_ERROR_G).into()
}
