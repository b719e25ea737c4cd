//! What the commands print, and their exit statuses.

use std::fs;
use std::process::Stdio;

use serde_json::json;

use crate::{Desk, MOVE};

#[test]
fn every_example_is_a_built_in_task_that_checks() {
    let desk = Desk::new();
    let examples = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples")).unwrap();
    let mut names = Vec::new();
    for path in examples.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let (status, reply) = desk.json(&["check", name]);
        assert_eq!((status, &reply["diagnostics"]), (0, &json!([])), "{name}");
        assert_eq!(desk.json(&["check", path.to_str().unwrap()]).1, reply);
        assert_eq!(desk.json(&["check", "-e", &fs::read_to_string(&path).unwrap()]).1, reply);
        names.push(name.to_owned());
    }
    names.sort();
    let (status, health) = desk.json(&["doctor"]);
    assert_eq!((status, &health["ok"], &health["tasks"]), (0, &json!(true), &json!(names)));
}

#[test]
fn every_command_shows_all_diagnostics_and_writes_nothing() {
    let desk = Desk::new();
    desk.write(
        "p.md",
        format!("1. Frobnicate the beaker.\n2. {MOVE}\n3. Pour 5 mL of it into the moon.\n"),
    );
    let commands: [&[&str]; 5] = [
        &["check", "p.md"],
        &["run", "p.md", "-o", "out"],
        &["show", "p.md", "-o", "out"],
        &["eval", "p.md", "--policy", "idle", "-o", "out"],
        &["export", "p.md", "-o", "out"],
    ];
    for command in commands {
        let (status, reply) = desk.json(command);
        assert_eq!(
            (status, &reply["ok"], &reply["diagnostics"][0]["line"]),
            (1, &json!(false), &json!(1))
        );
        let (status, text) = desk.text(command);
        assert_eq!(status, 1);
        assert!(
            text.contains("p.md:1:") && text.contains("p.md:3:") && text.contains('^'),
            "{text}"
        );
        assert!(!text.contains('\x1b') && !desk.path("out").exists());
    }
}

#[test]
fn each_kind_of_error_has_its_status_and_names_its_cause() {
    let desk = Desk::new();
    desk.write("photo.txt", b"\x89PNG\0\0");
    desk.write("folder/notes.txt", "");
    let cases: [(&[&str], i32, &str); 11] = [
        (&["check", "salin"], 1, "saline"),
        (&["check", "photo.txt"], 1, "is a picture"),
        (&["run", "folder"], 1, "holds no task"),
        (&["check"], 2, "TASK"),
        (&["check", "saline", "-e", MOVE], 2, "cannot be used with"),
        (&["run", "saline", "--seeds", "0"], 2, "seeds"),
        (&["check", "saline", "-j", "0"], 2, "threads"),
        (&["eval", "saline", "--policy", "best"], 2, "expert"),
        (&["eval", "saline", "--policy", "idle", "--split", "dev"], 2, "new-objects"),
        (&["eval", "saline", "--policy", "idle", "--first", "18446744073709551615"], 2, "episodes"),
        (&["run", "-e", MOVE, "-o", "photo.txt/out"], 3, "photo.txt/out"),
    ];
    for (command, expected, cause) in cases {
        let (status, reply) = desk.json(command);
        assert_eq!(
            (status, &reply["ok"], &reply["certified"]),
            (expected, &json!(false), &json!(false)),
            "{command:?}"
        );
        assert!(reply["error"]["message"].as_str().unwrap().contains(cause), "{reply}");
        let (status, text) = desk.text(command);
        assert!(status == expected && text.contains(cause), "{text}");
    }
}

#[test]
fn an_episode_is_the_same_at_any_thread_count_and_from_any_first() {
    let desk = Desk::new();
    let eval =
        |more: &[&str]| desk.json(&[&["eval", "-e", MOVE, "--policy", "expert"], more].concat()).1;
    let three = eval(&["-n", "3", "-j", "1"]);
    assert_eq!(three, eval(&["-n", "3", "-j", "3"]));
    assert_eq!(three["episodes"][2], eval(&["-n", "1", "--first", "2"])["episodes"][0]);
    for other in [["--salt", "mine"], ["--split", "train"]] {
        let hash = &eval(&[&["-n", "1"], &other[..]].concat())["episodes"][0]["state_hash"];
        assert_ne!(hash, &three["episodes"][0]["state_hash"]);
    }
}

#[test]
fn an_evaluation_that_scores_nothing_is_done_all_the_same() {
    let desk = Desk::new();
    let (status, reply) =
        desk.json(&["eval", "-e", MOVE, "--policy", "idle", "-n", "1", "-o", "out"]);
    assert_eq!((status, &reply["summary"]["successes"]), (0, &json!(0)));
    assert_eq!(desk.read("out/results.json").parse::<serde_json::Value>().unwrap(), reply);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let desk = Desk::new();
    let output = desk
        .command(&["check", "-e", MOVE])
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
