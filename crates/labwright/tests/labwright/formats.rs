//! What each release stored must open in every later one. So nothing under `tests/samples` is ever
//! edited: a new version of a format gets a new folder there.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::Desk;

/// A command, and the samples that it must read.
const READERS: [(&str, &[&str]); 12] = [
    ("check task", &["task"]),
    ("export task -o scores", &["scores/.labwright.json"]),
    ("compare scores scores", &["scores/results.json"]),
    ("replay scores", &["scores/results.json", "scores/episodes/tracer", "scores/tasks"]),
    ("replay trials", &["trials/results.json", "trials/episodes/protocol"]),
    ("replay lerobot-v3", &["lerobot-v3"]),
    ("replay lerobot-v2.1", &["lerobot-v2.1"]),
    ("replay hdf5", &["hdf5"]),
    ("merge shard -o whole", &["shard/meta", "shard/takes", "shard/tasks"]),
    (
        "merge suite -o gallery",
        &["suite/suite.json", "suite/clearing-the-bench-one/scorecard.json"],
    ),
    ("knowledge show knowledge", &["knowledge"]),
    ("freeze experience", &["experience/experience.json"]),
];

/// A desk with a copy of the samples of the first version.
fn desk() -> Desk {
    let (desk, samples) =
        (Desk::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/1"));
    files(&samples, "")
        .iter()
        .for_each(|name| desk.write(name, fs::read(samples.join(name)).unwrap()));
    desk
}

fn files(root: &Path, place: &str) -> Vec<String> {
    let entries = walkdir::WalkDir::new(root.join(place)).into_iter().map(Result::unwrap);
    let files = entries.filter(|own| own.file_type().is_file());
    files.map(|own| own.path().strip_prefix(root).unwrap().to_str().unwrap().into()).collect()
}

fn ask(desk: &Desk, command: &str) -> Value {
    let reply = desk.json(&command.split(' ').collect::<Vec<_>>()).1;
    assert_eq!(reply["error"], Value::Null, "{command}");
    reply
}

#[test]
fn a_stored_task_is_the_same_task() {
    let desk = desk();
    let certificate: Value = desk.read("task/certificate.json").parse().unwrap();
    assert_eq!(ask(&desk, "show task")["hash"], certificate["task_hash"]);
    assert_eq!(ask(&desk, "eval task --policy expert -n 1")["summary"]["successes"], 1);
}

#[test]
fn stored_results_lose_no_field() {
    let desk = desk();
    for folder in ["scores", "trials"] {
        let stored: Value = desk.read(&format!("{folder}/results.json")).parse().unwrap();
        assert_holds(&ask(&desk, &format!("merge {folder} -o merged-{folder}")), &stored, folder);
    }
    assert!(desk.read("merged-trials/report.html").contains("gripper"));
    let stored: Value = desk.read("suite/suite.json").parse().unwrap();
    assert_holds(&ask(&desk, "merge suite -o gallery"), &stored, "suite");
    assert_eq!(ask(&desk, "compare search search")["pairs"], 1);
}

/// `now` may have gained fields.
fn assert_holds(now: &Value, then: &Value, path: &str) {
    match then {
        Value::Object(fields) => fields
            .iter()
            .for_each(|(name, own)| assert_holds(&now[name], own, &format!("{path}.{name}"))),
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(at, own)| assert_holds(&now[at], own, path))
        }
        _ => assert_eq!(now, then, "{path}"),
    }
}

/// Another engine, or another processor, may bring the actions to another state.
#[test]
fn stored_actions_are_played_again() {
    let desk = desk();
    assert_eq!(ask(&desk, "merge shard -o whole")["kept"], 1);
    for folder in ["scores", "trials", "lerobot-v3", "lerobot-v2.1", "hdf5", "whole"] {
        let episodes = &ask(&desk, &format!("replay {folder}"))["episodes"];
        assert!(episodes[0]["simulated_s"].as_f64().unwrap() > 0.0, "{folder}");
        assert!(folder == "trials" || episodes[0]["outcome"] == "success", "{folder}");
    }
}

#[test]
fn stored_knowledge_and_experience_are_all_there() {
    let desk = desk();
    let known = ask(&desk, "knowledge show knowledge");
    assert_eq!(known["programs"], json!([crate::MOVE]));
    assert_eq!(
        known["entries"].as_object().unwrap().len(),
        files(desk.0.path(), "knowledge/entries").len()
    );
    let frozen = ask(&desk, "freeze experience");
    assert_eq!((&frozen["commits"], &frozen["files"]), (&json!(1), &json!(["lesson.md"])));
}

#[test]
fn every_stored_file_of_our_own_has_a_version() {
    let desk = desk();
    let is_ours = |name: &&String| !name.contains("/meta/") || name.ends_with("labwright.json");
    for name in files(desk.0.path(), "").iter().filter(is_ours) {
        if name.ends_with(".json") {
            assert_eq!(desk.read(name).parse::<Value>().unwrap()["version"], 1, "{name}");
        } else if name.ends_with(".toml") {
            assert!(desk.read(name).lines().any(|own| own == "version = 1"), "{name}");
        }
    }
}

/// Spoils each file in turn, and sees that its reader refuses it by name and changes nothing.
fn assert_refused(spoil: impl Fn(&str, &[u8]) -> Option<Vec<u8>>, cause: &str) {
    let desk = desk();
    let all = || {
        files(desk.0.path(), "").into_iter().map(|own| (fs::read(desk.path(&own)).unwrap(), own))
    };
    // No reader of a folder opens the first two, and the others are their users' own to shorten.
    let unread = [".labwright.json", "certificate.json", ".py", "labware.toml"];
    for (command, places) in READERS {
        let is_read = |name: &String| {
            places.contains(&name.as_str()) || !unread.iter().any(|own| name.ends_with(own))
        };
        for name in places.iter().flat_map(|own| files(desk.0.path(), own)).filter(is_read) {
            let whole = fs::read(desk.path(&name)).unwrap();
            let Some(spoilt) = spoil(&name, &whole) else { continue };
            desk.write(&name, spoilt);
            let before: Vec<_> = all().collect();
            let (status, text) = desk.text(&command.split(' ').collect::<Vec<_>>());
            let file = name.rsplit('/').next().unwrap();
            assert!(
                status == 1 && text.contains(file) && text.contains(cause),
                "{command}, {name}: {text}"
            );
            assert!(all().eq(before), "{command}, {name}");
            desk.write(&name, whole);
        }
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    assert_refused(|_, whole| Some(whole[..whole.len() / 2].into()), "cut short");
}

#[test]
fn a_file_of_a_later_version_is_refused() {
    let later = |name: &str, whole: &[u8]| {
        let text = str::from_utf8(whole).ok()?;
        let forms = ["version = 1", "\"version\": 1", "\"version\":1"];
        let form = forms.into_iter().find(|own| text.contains(own) && !name.ends_with(".mp4"))?;
        Some(text.replacen(form, &form.replace('1', "9"), 1).into())
    };
    assert_refused(later, "is of version 9");
}
