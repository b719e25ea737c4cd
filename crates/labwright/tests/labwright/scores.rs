//! What can be done with an evaluation's folder.

use std::fs;

use serde_json::{Value, json};

use crate::{Desk, MOVE};

fn eval(desk: &Desk, more: &[&str]) -> Value {
    let (status, reply) = desk.json(&[&["eval", "-e", MOVE], more].concat());
    assert_eq!(status, 0, "{reply}");
    reply
}

#[test]
fn a_comparison_is_paired_and_names_what_differs() {
    let desk = Desk::new();
    eval(&desk, &["--policy", "expert", "-n", "6", "-o", "a"]);
    eval(&desk, &["--policy", "idle", "-n", "7", "-o", "b"]);
    let (_, found) = desk.json(&["compare", "a", "b/results.json"]);
    assert_eq!((&found["only_a"], &found["unpaired"]), (&json!(6), &json!([0, 1])));
    assert!((found["p_value"].as_f64().unwrap() - 2.0 / 64.0).abs() < 1e-12);
    let (_, text) = desk.text(&["compare", "a", "b"]);
    assert!(["a is better", "`policy`", "`count`"].iter().all(|own| text.contains(own)), "{text}");

    eval(&desk, &["--policy", "expert", "-n", "1", "--salt", "mine", "-o", "c"]);
    let (status, text) = desk.text(&["compare", "a", "c"]);
    assert!(status == 1 && text.contains("salt"), "{text}");
    let whole = desk.read("c/results.json");
    for (spoilt, cause) in [
        (whole.replace("\"version\": 1", "\"version\": 9"), "version 9"),
        (whole[..99].into(), "damaged"),
    ] {
        desk.write("c/results.json", spoilt);
        let (status, text) = desk.text(&["compare", "a", "c"]);
        assert!(status == 1 && text.contains(cause), "{text}");
    }
}

#[test]
fn a_replay_needs_only_the_folder_and_sees_through_a_changed_score() {
    let (desk, elsewhere) = (Desk::new(), Desk::new());
    let results =
        eval(&desk, &["--policy", "random", "-n", "1", "--split", "test,new-objects", "-o", "out"]);
    assert_eq!(results["by_split"][1]["name"], "new-objects");
    fs::rename(desk.path("out"), elsewhere.path("out")).unwrap();
    let (status, again) = elsewhere.json(&["replay", "out"]);
    assert_eq!((status, &again["episodes"]), (0, &results["episodes"]));

    let mut claimed = results;
    claimed["episodes"][1]["outcome"] = json!("success");
    elsewhere.write("out/results.json", claimed.to_string());
    let (status, again) = elsewhere.json(&["replay", "out"]);
    assert_eq!(
        (status, &again["reproduced"], &again["summary"]["successes"]),
        (1, &json!(1), &json!(0))
    );
}

#[test]
fn recorded_actions_pass_on_their_own_starts_only() {
    let desk = Desk::new();
    eval(&desk, &["--policy", "expert", "-n", "2", "--split", "train", "-o", "out"]);
    let successes = |more: &[&str]| {
        eval(&desk, &[&["--policy", "replay:out"], more].concat())["summary"]["successes"].clone()
    };
    assert_eq!([successes(&[]), successes(&["--split", "test", "-n", "2"])], [2, 0]);
    let (status, text) = desk.text(&["eval", "-e", MOVE, "--policy", "replay:out", "-n", "3"]);
    assert!(status == 1 && text.contains("only 2"), "{text}");
}

#[test]
fn resuming_plays_only_what_is_missing() {
    let desk = Desk::new();
    let asked = ["--policy", "expert", "-n", "2", "-o", "out"];
    let whole = eval(&desk, &asked);
    let kept = "out/episodes/protocol/test-0.json";
    desk.write(
        kept,
        desk.read(kept).replace(whole["episodes"][0]["state_hash"].as_str().unwrap(), "kept"),
    );
    for file in ["out/results.json", "out/episodes/protocol/test-1.json"] {
        fs::remove_file(desk.path(file)).unwrap();
    }
    let resumed = eval(&desk, &[&asked[..], &["--resume"]].concat());
    assert_eq!(
        (&resumed["episodes"][0]["state_hash"], &resumed["episodes"][1]),
        (&json!("kept"), &whole["episodes"][1])
    );
    assert_eq!(eval(&desk, &asked), whole);
}

#[test]
fn the_page_films_failures_and_keeps_names_as_text() {
    let desk = Desk::new();
    desk.write("<b>..&.md", MOVE);
    assert_eq!(
        desk.json(&["eval", "<b>..&.md", "tidy", "--policy", "idle", "-n", "1", "-o", "out"]).0,
        0
    );
    let page = desk.read("out/report.html");
    assert_eq!(page.matches("data:video/mp4;base64,").count(), 2);
    assert!(page.contains("&lt;b&gt;..&amp;") && !page.contains("<b>..") && !page.contains("http"));
    assert_eq!(desk.json(&["replay", "out"]).0, 0);
}
