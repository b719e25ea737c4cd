//! Parts of a command's work, joined.

use serde_json::json;

use crate::{Desk, MOVE};

#[test]
fn merged_scores_are_those_of_one_run() {
    let desk = Desk::new();
    let asked = ["eval", "-e", MOVE, "--policy", "expert", "-n", "4"];
    let eval = |more: &[&str]| desk.json(&[&asked[..], more].concat()).1;
    let whole = eval(&["-o", "whole"]);
    for part in ["1", "2", "3"] {
        eval(&["--shard", &format!("{part}/3"), "-o", part]);
    }
    assert_eq!(desk.json(&["merge", "2", "3", "1", "-o", "merged"]), (0, whole));
    for file in ["results.json", "report.html", "episodes/protocol/test-3.json"] {
        assert_eq!(desk.read(&format!("merged/{file}")), desk.read(&format!("whole/{file}")));
    }

    let (status, gapped) = desk.json(&["merge", "1", "3"]);
    assert_eq!(
        (status, &gapped["missing"]),
        (1, &json!([{ "task": "protocol", "split": "test", "index": 2 }]))
    );
    eval(&["--shard", "2/3", "--salt", "other", "-o", "salted"]);
    for (parts, cause) in [(["1", "whole"], "duplicate"), (["1", "salted"], "`salt`")] {
        let (status, text) = desk.text(&["merge", parts[0], parts[1], "-o", "refused"]);
        assert!(status == 1 && text.contains(cause) && !desk.path("refused").exists(), "{text}");
    }
}

#[test]
fn a_merged_suite_is_that_of_one_run() {
    let desk = Desk::new();
    let only = "clearing-the-bench-one,clearing-the-bench-full";
    let asked = ["certify", "--suite", "lab", "--only", only, "--seeds", "1"];
    let certify = |more: &[&str]| desk.json(&[&asked[..], more].concat()).1;
    for part in ["0", "1"] {
        assert_eq!(certify(&["--shard", &format!("{part}/2"), "-o", part])["summary"]["tasks"], 1);
    }
    assert_eq!(desk.json(&["merge", "1", "0", "-o", "merged"]), (0, certify(&["-o", "whole"])));
    assert_eq!(desk.read("merged/index.html"), desk.read("whole/index.html"));
    let (status, gapped) = desk.json(&["merge", "0", "-o", "gapped"]);
    assert_eq!((status, gapped["missing"].as_array().unwrap().len()), (1, 1));
    assert!(desk.text(&["merge", "0", "0", "-o", "twice"]).1.contains("duplicate"));
}
