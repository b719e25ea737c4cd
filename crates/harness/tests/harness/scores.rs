use labwright_harness::{Episodes, Outcome, Policy, Results, Split, Task, evaluate};

use crate::{MOVE, POUR, task};

fn score(task: &Task, policy: Policy, first: u64, count: usize, threads: usize) -> Results {
    let episodes = Episodes { split: Split::Test, first, count, salt: String::new() };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| evaluate(task, policy, &episodes, &|_| {}))
}

#[test]
fn an_episode_is_the_same_at_any_thread_count_and_in_any_batch() {
    let task = task(POUR);
    let alone = score(&task, Policy::Expert, 0, 3, 1);
    assert_eq!(alone.summary.successes, 3);
    assert_eq!(score(&task, Policy::Expert, 0, 3, 2), alone);
    assert_eq!(score(&task, Policy::Expert, 2, 1, 2).episodes, alone.episodes[2..]);
    assert_ne!(alone.episodes[0].state_hash, alone.episodes[1].state_hash);
}

#[test]
fn idle_and_random_score_nothing() {
    for (text, policy) in
        [MOVE, POUR].into_iter().flat_map(|t| [(t, Policy::Idle), (t, Policy::Random)])
    {
        let Results { summary, episodes, .. } = score(&task(text), policy, 0, 3, 2);
        assert_eq!((summary.episodes, summary.successes, summary.step_success_rate), (3, 0, 0.0));
        assert!(episodes.iter().all(|own| own.outcome == Outcome::Failure), "{episodes:?}");
    }
}

#[test]
fn an_episode_that_cannot_start_is_still_counted() {
    let mut task = task(MOVE);
    task.scene.objects[0].model = "teapot".into();
    let Results { summary, episodes, .. } = score(&task, Policy::Expert, 0, 2, 1);
    assert_eq!((summary.episodes, summary.success_rate), (2, 0.0));
    assert_eq!(episodes[1].outcome, Outcome::Infrastructure);
    assert!(episodes[1].failure.as_ref().unwrap().message.contains("teapot"));
}

#[test]
fn results_have_the_published_fields() {
    let json = serde_json::to_value(score(&task(MOVE), Policy::Idle, 7, 1, 1)).unwrap();
    assert_eq!(json["summary"]["interval"][0], 0.0);
    let episode = &json["episodes"][0];
    let published = serde_json::json!({
        "task": "test", "split": "test", "index": 7, "outcome": "failure",
        "steps_passed": 0, "steps_total": 1,
    });
    for (field, value) in published.as_object().unwrap() {
        assert_eq!(&episode[field], value, "{field}");
    }
    assert_eq!(episode["state_hash"].as_str().unwrap().len(), 32);
}

#[test]
fn an_unknown_policy_is_answered_with_those_that_exist() {
    assert_eq!("random".parse(), Ok(Policy::Random));
    assert!("best".parse::<Policy>().unwrap_err().to_string().contains("expert, idle, random"));
}
