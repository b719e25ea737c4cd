use std::fs;

use crate::Desk;

#[test]
fn a_listed_task_is_known_by_its_name() {
    let desk = Desk::new();
    let (status, listed) = desk.json(&["list", "--suite", "core"]);
    assert_eq!((status, listed["tasks"].as_array().unwrap().len()), (0, 10));
    let first = &listed["tasks"][0];
    assert_eq!((&first["suite"], &first["family"]), (&"lab".into(), &"apparatus".into()));
    let (status, shown) = desk.json(&["show", first["name"].as_str().unwrap()]);
    assert_eq!((status, &shown["instruction"]), (0, &first["instruction"]));
}

#[test]
fn an_unknown_suite_or_task_is_answered_with_what_there_is() {
    let desk = Desk::new();
    let (status, text) = desk.text(&["list", "--suite", "kitchen"]);
    assert!(status == 2 && text.contains("there is: lab, core"), "{text}");
    let (status, text) = desk.text(&["certify", "--suite", "lab", "--only", "baking", "-o", "out"]);
    assert!(status == 1 && text.contains("`baking` is no family"), "{text}");
    assert!(!desk.path("out").exists());
}

#[test]
fn certifying_again_does_only_what_is_missing_or_on_other_terms() {
    let desk = Desk::new();
    let [one, full] = ["clearing-the-bench-one", "clearing-the-bench-full"];
    let only = format!("{one},{full}");
    let command = ["certify", "--suite", "lab", "--only", &only, "--seeds", "1", "-o", "out"];
    let (status, first) = desk.json(&command);
    assert_eq!((status, &first["summary"]["certified"]), (0, &2.into()), "{first}");
    let page = desk.read("out/index.html");
    assert!(page.contains("Put the beaker on the red mat.") && page.contains("1 of 1 seeds"));
    assert!(fs::read(desk.path(&format!("out/{one}/thumbnail.jpg"))).unwrap().len() > 2000);

    // An interruption leaves a task without its last file, and no gallery.
    for file in [&format!("{full}/scorecard.json"), "index.html", "suite.json"] {
        fs::remove_file(desk.path(&format!("out/{file}"))).unwrap();
    }
    let (status, text) = desk.text(&command);
    assert!(status == 0 && text.contains("1 kept from an earlier run"), "{text}");
    assert_eq!(desk.read("out/index.html"), page);

    let (_, text) = desk.text(&[&command[..], &["--salt", "other"]].concat());
    assert!(!text.contains("kept"), "{text}");
    assert_eq!(desk.json(&["check", &format!("out/{one}")]).0, 0);
}
