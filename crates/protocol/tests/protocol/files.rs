//! The ways in which one protocol may be saved, and what `check` says of it.

use labwright_protocol::{Material, Operation, Role};
use serde_json::json;

use crate::compile;

const PLAIN: &str = "Weigh 6 g of sugar into a flask.\nAdd 45 mL of water.\nSwirl for 8 s.";

fn operations(text: &str) -> Vec<Operation> {
    let compiled = compile(text);
    assert_eq!(compiled.check.diagnostics, [], "{text:?}");
    compiled.procedure.steps.into_iter().map(|step| step.operation).collect()
}

#[test]
fn layout_does_not_change_the_procedure() {
    let marked = |mark: &dyn Fn(usize) -> String| {
        let lines = PLAIN.lines().zip(1..).map(|(line, at)| mark(at) + line);
        lines.collect::<Vec<_>>().join("\n")
    };
    let variants = [
        format!("\u{feff}{}", PLAIN.replace('\n', "\r\n")),
        PLAIN.replace('\n', "\r"),
        PLAIN.replace('\n', ""),
        PLAIN.replace('\n', "\n\n\n"),
        PLAIN.replace('.', ""),
        PLAIN.replace('.', "").to_lowercase(),
        PLAIN.replace(" g", "g").replace(" mL", "\u{a0}ml"),
        PLAIN.replace("of ", "of\n  ").replace(" into", "\n  into"),
        PLAIN.replace("6 g", "**6 g**").replace("flask", "`flask`"),
        format!("Sweet water\n===========\n\n{PLAIN}\n\n---\n"),
        format!("```\n{PLAIN}\n```"),
        marked(&|at| format!("{at}. ")),
        marked(&|at| format!("({at}) ")),
        marked(&|at| format!("{at}.")),
        marked(&|at| format!("2.{at}. ")),
        marked(&|at| format!("**Step {at}:** ")),
        marked(&|at| format!("## Step {at}: ")),
        marked(&|at| format!("{}) ", ["a", "b", "c"][at - 1])),
        marked(&|_| "- [ ] ".into()),
        marked(&|_| "\t• ".into()),
    ];
    let expected = operations(PLAIN);
    assert_eq!(expected.len(), 4);
    for text in variants {
        assert_eq!(operations(&text), expected, "{text:?}");
    }
}

#[test]
fn lines_count_from_one_in_the_file_as_given() {
    let text = "\u{feff}# Tea\r\n\r\nAdd 5 g of sugar to a cup.\r\n\r\n  Zhuzh — the cup.\r\n";
    let check = compile(text).check;
    let roles: Vec<_> = check.lines.iter().map(|line| (line.line, line.role)).collect();
    assert_eq!(roles, [(1, Role::Title), (3, Role::Step), (5, Role::Unsupported)]);
    assert_eq!(check.steps.len(), 1, "what was understood is still given");
    let shown = check.diagnostics[0].render(text);
    assert!(shown.contains("5 |   Zhuzh — the cup.\n  |   ^^^^^\n"), "{shown}");
}

#[test]
fn the_json_has_the_promised_fields() {
    let compiled = compile("# Brine\nAdd 40 mL of water to a beaker containing 5 g of salt.");
    assert_eq!(compiled.title.as_deref(), Some("Brine"));
    assert_eq!(compiled.instruction, "Add 40 mL of water to a beaker containing 5 g of salt.");
    let check = serde_json::to_value(&compiled.check).unwrap();
    assert_eq!(check["ok"], true);
    assert_eq!(check["lines"][0]["role"], "title");
    let step = &check["steps"][0];
    let said = json!([step["line"], step["op"], step["by"], step["substance"], step["ml"]]);
    assert_eq!(said, json!([2, "transfer", "robot", "water", 40.0]));
    let beaker = &check["objects"][0];
    assert_eq!(json!([beaker["kind"], beaker["on"]]), json!(["beaker", "bench"]));
    assert_eq!(beaker["contents"][0], json!({"substance": "salt", "grams": 5.0, "ml": null}));
    assert_eq!(beaker["contents"][1]["ml"], 40.0);
    assert!(beaker["volume_ml"].as_f64().unwrap() > 40.0 && beaker["ph"].is_number());
}

#[test]
fn the_bill_of_materials_gives_what_is_used_and_not_what_is_stocked() {
    let text =
        "Scoop 1 g of salt into a 100 mL beaker. Add 30 mL of water twice. Put it on the red mat.";
    let materials: Vec<_> = compile(text).check.materials.iter().map(Material::to_string).collect();
    for row in ["salt, 1 g", "water, 60 mL (59.88 g)", "100 mL beaker", "red mat", "spatula"] {
        assert!(materials.iter().any(|own| own == row), "{row} in {materials:?}");
    }
}

#[test]
fn the_json_says_who_acts_how_hot_and_what_is_closed() {
    let text = "Wait for a person to add 10 mL of 0.01 M HCl to the vial. Cap it.\n\
                Keep it in the water bath at 50 °C for 10 min.";
    let check = serde_json::to_value(compile(text).check).unwrap();
    let (first, last) = (&check["steps"][0], check["steps"].as_array().unwrap().last().unwrap());
    assert_eq!(json!([first["by"], first["to"], first["ml"]]), json!(["human", "vial", 10.0]));
    assert_eq!(
        json!([last["by"], last["celsius"], last["seconds"]]),
        json!(["robot", 50.0, 600.0])
    );
    let vial = &check["objects"][0];
    assert_eq!(
        json!([vial["on"], vial["closed"], vial["celsius"]]),
        json!(["water bath", true, 50.0])
    );
    assert!((vial["ph"].as_f64().unwrap() - 2.0).abs() < 0.05, "{vial}");
}
