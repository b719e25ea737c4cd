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
    let text =
        "\u{feff}# Tea\r\n\r\nAdd 5 g of sugar to a cup.\r\n\r\n  Zhuzh — the 5 g of salt.\r\n";
    let check = compile(text).check;
    let roles: Vec<_> = check.lines.iter().map(|line| (line.line, line.role)).collect();
    assert_eq!(roles, [(1, Role::Title), (3, Role::Step), (5, Role::Unsupported)]);
    assert_eq!(check.steps[0].line, 3, "what was understood is still given");
    let shown = check.diagnostics[0].render(text);
    assert!(shown.contains("5 |   Zhuzh — the 5 g of salt.\n  |   ^^^^^\n"), "{shown}");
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

/// What the fullest vessel holds at the end: grams of a solid, and millilitres of a liquid.
fn mixture(text: &str) -> Vec<(String, f64)> {
    let check = compile(text).check;
    assert_eq!(check.diagnostics, [], "{text:?}");
    let held = check.objects.iter().filter_map(|own| own.held.as_ref());
    let fullest = held.max_by_key(|own| own.contents.len()).unwrap();
    let mut found: Vec<_> = fullest
        .contents
        .iter()
        .map(|own| {
            (own.substance.to_lowercase(), (own.ml.unwrap_or(own.grams) * 10.0).round() / 10.0)
        })
        .collect();
    found.sort_by(|one, other| one.0.cmp(&other.0));
    found
}

#[test]
fn a_recipe_is_the_same_in_any_list_or_table_and_with_any_step() {
    let lists = [
        "6 g NaCl\n3 g glucose",
        "- NaCl: 6 g\n- glucose: 3 g",
        "NaCl (MW 58.44) ..... 6 g\nGlucose (Sigma G7021) ..... 3 g",
        "6g NaCl 3g glucose",
        "NaCl 6 g, glucose 3 g",
        "| Reagent | Amount (g) |\n|---|---|\n| NaCl | 6 |\n| Glucose | 3 |",
        "| NaCl | 6 g |\n| Glucose | 3 g |",
        "| NaCl | Glucose |\n|-|-|\n| 6 g | 3 g |",
        "Chemical\tMW\tMass\tFinal\nNaCl\t58.44\t6 g\t513 mM\nGlucose\t180.2\t3 g\t1.5%",
        "Component,Quantity,Unit\nNaCl,6,g\nGlucose,3000,mg",
        "=======  ======\nReagent  Amount\n=======  ======\nNaCl     6 g\nGlucose  3 g\n=======  ======",
        "| | for 1 L | for 200 mL |\n|-|-|-|\n| NaCl | 30 g | 6 g |\n| Glucose | 15 g | 3 g |",
        "Per litre:\n30 g NaCl\n15 g glucose",
    ];
    let steps = [
        "Dissolve the above in 200 mL of water.",
        "Dissolve in 200 mL of water.",
        "Add 200 mL of water and stir.",
        "Add all the ingredients except the glucose to 200 mL of water. Add the glucose.",
        "Add the NaCl to 200 mL of water. Add the remaining ingredients.",
    ];
    let expected = [("glucose".into(), 3.0), ("nacl".into(), 6.0), ("water".into(), 200.0)];
    for list in lists {
        for step in steps {
            let text = format!("# Sweet saline\n\n{list}\n\n{step}");
            assert_eq!(mixture(&text), expected, "{text:?}");
        }
    }
}

#[test]
fn text_may_be_wrapped_at_any_column() {
    let text = "Weigh 6 g of NaCl into a 250 mL beaker. Add 45 mL of distilled water and 5 mL of \
                1 M HCl, and gently stir for 20 s. Then add 2.5 g of yeast extract.";
    let expected = operations(text);
    for width in 12..80 {
        let mut lines = vec![String::new()];
        for word in text.split(' ') {
            match lines.last_mut().filter(|own| own.len() + word.len() < width) {
                Some(line) => *line += &format!("{word} "),
                None => lines.push(format!("{word} ")),
            }
        }
        assert_eq!(operations(&lines.join("\n")), expected, "{lines:?}");
    }
}

#[test]
fn columns_are_those_of_the_file_whatever_markup_comes_before() {
    let text = "Add [5&nbsp;g](http://example.org) of H<sub>2</sub>O to a cup. Add 7 of salt.";
    let found = &compile(text).check.diagnostics[0];
    assert_eq!(&text[found.column - 1..][..found.length], "7");
}
