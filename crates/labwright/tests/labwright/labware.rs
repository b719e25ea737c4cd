use std::fs;

use crate::Desk;

const PAGE: &str = include_str!("../../../../docs/labware.md");

/// The page's first block of code in this language.
fn block(language: &str) -> &'static str {
    let (_, rest) = PAGE.split_once(&format!("```{language}\n")).unwrap();
    rest.split_once("```").unwrap().0
}

#[test]
fn the_page_adds_a_vessel_and_a_reagent_and_its_folder_opens_anywhere() {
    let desk = Desk::new();
    desk.write("labware.toml", block("toml"));
    desk.write("protocol.md", block("text"));
    let mut reply = serde_json::Value::Null;
    for line in block("sh").lines() {
        let status;
        (status, reply) = desk.json(&line.split(' ').skip(1).collect::<Vec<_>>());
        assert_eq!(status, 0, "{line}: {reply}");
    }
    let mut objects = reply["objects"].as_array().unwrap().iter();
    let crucible = objects.find(|object| object["kind"] == "crucible").unwrap();
    // 24 mL at 1.25 g/mL, within the judge's 3%.
    assert!((crucible["contents"][0]["grams"].as_f64().unwrap() - 30.0).abs() <= 0.9);

    let elsewhere = Desk::new();
    fs::rename(desk.path("out"), elsewhere.path("task")).unwrap();
    let arguments = ["eval", "task", "--policy", "expert", "-n", "1", "--split", "new-objects"];
    let (_, scores) = elsewhere.json(&arguments);
    assert_eq!(scores["summary"]["successes"], 1, "{scores}");
    assert_eq!(scores["settings"]["tasks"][0]["hash"], reply["task_hash"]);

    elsewhere.write("task/labware.toml", block("toml").replace("mass_g = 35", "mass_g = 36"));
    assert_ne!(elsewhere.json(&["show", "task"]).1["hash"], reply["task_hash"]);
    fs::remove_file(elsewhere.path("task/labware.toml")).unwrap();
    let (status, said) = elsewhere.text(&["show", "task"]);
    assert!(status == 1 && said.contains("no labware called `crucible-40`"), "{said}");
}

#[test]
fn a_named_file_adds_a_size_to_a_kind_that_exists() {
    let desk = Desk::new();
    desk.write("mine.toml", block("toml").replace("\"crucible\"", "\"beaker\""));
    let text = "Pour 20 mL of water into a 40 mL beaker.";
    let (_, shown) = desk.json(&["show", "-e", text, "--labware", "mine.toml"]);
    assert!(shown["objects"].as_array().unwrap().iter().any(|own| own["model"] == "crucible-40"));
    let (status, said) = desk.text(&["check", "-e", text, "--labware", "lost.toml"]);
    assert!(status == 1 && said.contains("lost.toml"), "{said}");
}

#[test]
fn a_bad_file_is_refused_by_name_with_the_cause() {
    let desk = Desk::new();
    desk.write("protocol.md", block("text"));
    for (right, wrong, cause) in [
        ("[[vessel]]", "[[vessel]", "line 1"),
        ("wall_mm", "walls_mm", "unknown field `walls_mm`"),
        ("\"crucible-40\"", "\"beaker-50\"", "`id` that nothing else has"),
        ("\"crucible\"", "\"balance\"", "more than a vessel"),
        ("nominal_ml = 40", "nominal_ml = 400", "holds less than its nominal size"),
        ("nominal_ml = 40", "nominal_ml = nan", "`nominal_ml` above 0"),
        ("[44, 52]", "[44, 5200]", "400 mm high"),
        ("[44, 52]", "[44, 12]", "points that rise"),
        (
            "[[30, 0], [44, 20], [44, 52]]",
            "[[44, 0], [44, 90]]\nround_bottom = true",
            "holes of a rack",
        ),
        ("grams_per_ml = 1.25", "grams_per_ml = 0", "`tracer` needs `grams_per_ml` above 0"),
        ("water_share", "water", "unknown field `water`"),
        ("water_share = 0.6", "species = { Xx = 1 }", "which no reaction takes"),
    ] {
        desk.write("labware.toml", block("toml").replace(right, wrong));
        let (status, said) = desk.text(&["check", "protocol.md"]);
        assert!(status == 1 && said.contains("labware.toml") && said.contains(cause), "{said}");
    }
}

#[test]
fn a_new_kind_with_a_round_bottom_waits_in_a_rack() {
    let desk = Desk::new();
    let tube = "[[24, 0], [24, 140]]\nround_bottom = true";
    let file = block("toml").replace("[[30, 0], [44, 20], [44, 52]]", tube);
    desk.write("labware.toml", file.replace("\"crucible\"", "\"ignition tube\""));
    desk.write("protocol.md", "Put 10 mL of water in each of two ignition tubes.");
    let (_, checked) = desk.json(&["check", "protocol.md"]);
    let objects = checked["objects"].as_array().unwrap().iter();
    let tubes: Vec<_> = objects.filter(|object| object["kind"] == "ignition tube").collect();
    assert!(tubes.len() == 2 && tubes.iter().all(|tube| tube["on"] == "rack"), "{checked}");
}
