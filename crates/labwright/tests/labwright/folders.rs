//! What the commands write, and what they leave alone.

use std::fs;

use serde_json::{Value, json};

use crate::{Desk, MOVE};

#[test]
fn a_task_is_certified_reported_edited_and_certified_again() {
    let desk = Desk::new();
    desk.write("my <task>.md", format!("# <script>alert(1)</script> & co\n\n{MOVE}\n"));
    let run = ["run", "my <task>.md", "--seeds", "1", "-o", "out"];
    let (status, reply) = desk.json(&run);
    assert_eq!((status, &reply["certified"]), (0, &json!(true)), "{reply}");
    assert_eq!(desk.read("out/certificate.json").parse::<Value>().unwrap(), reply);
    assert_eq!(&fs::read(desk.path("out/video.mp4")).unwrap()[4..8], b"ftyp");

    let page = desk.read("out/report.html");
    for part in [
        MOVE,
        "data:video/mp4;base64,",
        "data:image/jpeg;base64,",
        reply["task_hash"].as_str().unwrap(),
    ] {
        assert!(page.contains(part), "{part}");
    }
    assert!(page.contains("&lt;script&gt;alert") && !page.contains("<script>alert"));
    assert!(!page.contains("http:") && !page.contains("https:"));

    // The edit leaves the expert no time, and its comment must outlive both commands.
    let limit = desk.json(&["show", "out"]).1["max_actions"].to_string();
    let edited = desk
        .read("out/task.toml")
        .replace(&format!("max_actions = {limit}"), "max_actions = 3 # mine");
    desk.write("out/task.toml", &edited);
    assert_eq!(desk.json(&run).1["error"]["kind"], "refused");
    let (status, reply) = desk.json(&["run", "out", "--seeds", "1"]);
    assert_eq!(
        (status, &reply["certified"], &reply["diagnostics"][0]["line"]),
        (1, &json!(false), &json!(3))
    );
    assert_eq!(desk.read("out/task.toml"), edited);
    assert!(desk.read("out/report.html").contains("Not certified"));
}

#[test]
fn a_command_replaces_only_its_own_unedited_files() {
    let desk = Desk::new();
    let eval = |first| {
        desk.json(&[
            "eval", "-e", MOVE, "--policy", "expert", "-n", "1", "--first", first, "-o", "out",
        ])
        .0
    };
    desk.write("out/notes.txt", "mine");
    assert_eq!([eval("0"), eval("0")], [0, 0]);
    let results = desk.read("out/results.json");
    assert_eq!((eval("1"), desk.read("out/results.json")), (1, results));

    desk.write("out/results.json", "edited");
    assert_eq!((eval("0"), desk.read("out/results.json")), (1, "edited".into()));
    assert_eq!(desk.read("out/notes.txt"), "mine");
}

#[test]
fn a_file_in_the_way_stops_a_run_before_it_writes() {
    let desk = Desk::new();
    desk.write("out/report.html", "mine");
    let (status, text) = desk.text(&["run", "-e", MOVE, "-o", "out"]);
    assert!(status == 1 && text.contains("out/report.html"), "{text}");
    assert_eq!(
        (fs::read_dir(desk.path("out")).unwrap().count(), desk.read("out/report.html")),
        (1, "mine".into())
    );
}

#[test]
fn the_default_folder_steps_aside() {
    let desk = Desk::new();
    desk.write("labwright-out/protocol/certificate.json", "mine");
    let (_, reply) = desk.json(&["run", "-e", MOVE, "--seeds", "1"]);
    assert_eq!(reply["output"], "labwright-out/protocol-2");
    assert!(desk.path("labwright-out/protocol-2/report.html").is_file());
    assert_eq!(desk.read("labwright-out/protocol/certificate.json"), "mine");
}

#[test]
fn pictures_and_a_scene_share_a_folder() {
    let desk = Desk::new();
    assert_eq!(desk.json(&["show", "-e", MOVE, "-o", "out"]).0, 0);
    let (status, reply) = desk.json(&["export", "-e", MOVE, "-o", "out"]);
    assert_eq!((status, &reply["scene"]), (0, &json!("out/scene.xml")));
    for camera in ["front", "left", "right", "wrist"] {
        assert!(fs::read(desk.path(&format!("out/{camera}.png"))).unwrap().starts_with(b"\x89PNG"));
    }
    for file in reply["files"].as_array().unwrap() {
        assert!(desk.path("out").join(file.as_str().unwrap()).is_file(), "{file}");
    }
}
