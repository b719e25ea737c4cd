use labwright_harness::score::{Results, Settings, TaskTerms, compare};
use labwright_harness::{Baseline, Episode, EpisodeResult, Outcome, Solver, Split, Task, engine};

use crate::{MOVE, POUR, start, task};

fn play(task: &Task, solver: &dyn Solver, index: u64) -> EpisodeResult {
    Episode::play(task, &start(index), |episode| solver.drive(task, episode)).result
}

fn results(tasks: &[&Task], episodes: Vec<EpisodeResult>) -> Results {
    let settings = Settings {
        labwright: String::new(),
        engine: engine(),
        policy: String::new(),
        perception: Default::default(),
        interface: None,
        agent: None,
        tasks: tasks.iter().map(|own| TaskTerms::of(own)).collect(),
        splits: vec![Split::Test],
        first: 0,
        count: episodes.len(),
        salt: String::new(),
        listed: Vec::new(),
    };
    Results::new(settings, episodes)
}

fn score(task: &Task, solver: &dyn Solver, count: u64) -> Results {
    results(&[task], (0..count).map(|index| play(task, solver, index)).collect())
}

#[test]
fn idle_and_random_score_nothing() {
    for (text, policy) in
        [MOVE, POUR].into_iter().flat_map(|t| [(t, Baseline::Idle), (t, Baseline::Random)])
    {
        let Results { summary, episodes, .. } = score(&task(text), &policy, 3);
        assert_eq!((summary.episodes, summary.successes, summary.step_success_rate), (3, 0, 0.0));
        assert!(episodes.iter().all(|own| own.outcome == Outcome::Failure), "{episodes:?}");
    }
}

#[test]
fn an_episode_that_cannot_start_is_still_counted() {
    let mut task = task(MOVE);
    task.scene.objects[0].model = "teapot".into();
    let Results { summary, episodes, .. } = score(&task, &Baseline::Expert, 2);
    assert_eq!((summary.episodes, summary.success_rate, summary.errors), (2, 0.0, 2));
    assert!(episodes[1].failure.as_ref().unwrap().message.contains("teapot"));
}

#[test]
fn results_have_the_published_fields() {
    let json = serde_json::to_value(score(&task(MOVE), &Baseline::Idle, 1)).unwrap();
    assert_eq!(json["summary"]["interval"][0], 0.0);
    let episode = &json["episodes"][0];
    let published = serde_json::json!({
        "task": "test", "split": "test", "index": 0, "outcome": "failure",
        "steps_passed": 0, "steps_total": 1,
    });
    for (field, value) in published.as_object().unwrap() {
        assert_eq!(&episode[field], value, "{field}");
    }
    assert_eq!(episode["state_hash"].as_str().unwrap().len(), 32);
}

#[test]
fn failures_say_at_which_step_and_by_how_much() {
    let mut short = task(POUR);
    short.program = task("Pour 30 mL of water into a beaker.").program;
    let Results { failures, .. } = score(&short, &Baseline::Expert, 2);
    let [point] = &failures[..] else { panic!("{failures:?}") };
    assert_eq!((point.step, point.episodes), (Some(1), 2));
    let judged = play(&short, &Baseline::Expert, 0).verdict.unwrap().failure.unwrap().measured;
    let expected = judged.least.unwrap()
        * (30.0 / (40.0 * judged.least.unwrap() / judged.target.unwrap()) - 1.0);
    assert!(
        expected < 0.0 && (point.miss.as_ref().unwrap().median / expected - 1.0).abs() < 0.05,
        "{point:?}"
    );
}

#[test]
fn a_comparison_pairs_by_start_and_corrects_for_the_number_of_tasks() {
    let tasks = ["one", "two"].map(|name| Task { name: name.into(), ..task(MOVE) });
    let pattern = play(&tasks[0], &Baseline::Idle, 0);
    let side = |wins: [&str; 2]| {
        let each = tasks
            .iter()
            .zip(wins)
            .flat_map(|(task, wins)| (0..).zip(wins.chars()).map(move |own| (task, own)));
        let episodes = each.map(|(task, (index, win))| {
            let outcome = if win == '1' { Outcome::Success } else { Outcome::Failure };
            EpisodeResult { task: task.name.clone(), index, outcome, ..pattern.clone() }
        });
        results(&[&tasks[0], &tasks[1]], episodes.collect())
    };
    let mut b = side(["0000001", "0001"]);
    b.episodes.reverse();
    let found = compare(&side(["1111111", "11101"]), &b).unwrap();
    assert_eq!((found.overall.only_a, found.overall.only_b, found.unpaired), (9, 1, [1, 0]));
    let chances =
        [found.overall.p_value, found.by_task["one"].p_value, found.by_task["two"].p_value];
    for (found, counted) in chances.into_iter().zip([22.0 / 1024.0, 2.0 * 2.0 / 64.0, 10.0 / 16.0])
    {
        assert!((found - counted).abs() < 1e-12, "{chances:?}");
    }
}
