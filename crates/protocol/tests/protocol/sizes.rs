//! The bench that is supplied: sizes, stocks, holders, labels and the time scale.

use labwright_protocol::Operation;
use labwright_world::SceneObject;

use crate::compile;

fn object(text: &str, name: &str) -> SceneObject {
    let compiled = compile(text);
    assert_eq!(compiled.check.diagnostics, [], "{text}");
    compiled.scene.object(name).unwrap_or_else(|| panic!("no {name} for {text}")).clone()
}

#[test]
fn each_thing_gets_the_model_that_its_use_calls_for() {
    let rows = [
        ("Add 10 mL of water to a beaker", "beaker", "beaker-50"),
        ("Add 80 mL of water to a beaker", "beaker", "beaker-100"),
        ("Add 80 mL of water to a beaker and stir", "beaker", "beaker-150"),
        ("Add 80 mL of water to a beaker and swirl", "beaker", "beaker-250"),
        ("Add 10 mL of water to a flask", "flask", "flask-100"),
        ("Add 10 mL of water to a tube", "tube", "tube-25"),
        ("Shake the tube of water", "tube", "tube-18"),
        ("Shake the tube of water", "rack", "rack-18"),
        ("Add 10 mL of water to a 200 mL beaker", "200 mL beaker", "beaker-250"),
        ("Add 200 mL of water to a large beaker", "large beaker", "beaker-600"),
        ("Add 45 mL of water to a large beaker and stir", "large beaker", "beaker-400-tall"),
        ("Lift the large beaker", "large beaker", "beaker-400-tall"),
        ("Add 10 mL of water to a beaker and stir", "glass rod", "glass-rod-200"),
        ("Add 300 mL of water to a flask and stir", "glass rod", "glass-rod-300"),
        ("Add 30 mL of water to a beaker", "water stock", "bottle-125"),
        ("Add 30 g of salt to a beaker", "salt stock", "jar-125"),
        ("Add 1 g of salt to a beaker", "salt stock", "jar-60"),
    ];
    for (text, name, model) in rows {
        assert_eq!(object(text, name).model, model, "{text}");
    }
}

#[test]
fn a_stock_holds_more_than_is_needed_and_stated_amounts_are_exact() {
    let text = "Add 12 g of rum to a cup holding 30 g of cola. Add 8 g more rum.";
    let (stock, cup) = (object(text, "rum stock"), object(text, "cup"));
    assert_eq!((stock.contents[0].grams, stock.fill), (20.0, Some([1.5, 3.0])));
    assert_eq!((cup.contents[0].grams, cup.fill), (30.0, None));
    assert_eq!((stock.label.as_deref(), cup.on.as_deref()), (Some("rum"), Some("balance")));

    let [least, most] = object("Add 400 mL of water to a beaker", "water stock").fill.unwrap();
    assert!(least == 1.5 && most > least && most * 400.0 <= 0.9 * 750.0, "{most}");
}

#[test]
fn an_open_amount_shrinks_to_fit_where_it_is_poured() {
    let grams = |text| object(text, "large beaker").contents[0].grams;
    assert!(grams("Lift the large beaker of water") > 100.0);
    assert!(grams("Pour the large beaker of water into the tube") * 1.15 <= 0.85 * 50.0);
}

#[test]
fn a_fifth_tube_gets_a_second_rack() {
    let text = "Add 5 mL of water to each of five tubes";
    assert_eq!(object(text, "fourth tube").on.as_deref(), Some("first rack"));
    assert_eq!(object(text, "fifth tube").on.as_deref(), Some("second rack"));
    assert_eq!(object(text, "fifth tube").label.as_deref(), Some("5"));
}

#[test]
fn a_move_starts_from_somewhere_else() {
    assert_eq!(object("Put a beaker on the balance", "beaker").on, None);
    assert_eq!(object("Put the tube in the rack", "tube").on.as_deref(), Some("spare rack"));
}

#[test]
fn the_time_scale_keeps_the_longest_step_within_half_a_minute() {
    for (time, scale) in [("30 s", 1.0), ("31 s", 2.0), ("3 min", 6.0), ("2 h", 240.0)] {
        let text = format!("Add 20 mL of water to a beaker. Stir for 5 s. Wait {time}.");
        assert_eq!(compile(&text).scene.time_scale, scale, "{time}");
    }
}

#[test]
fn each_dose_from_half_a_microlitre_to_a_litre_gets_a_tool_that_is_true_there() {
    let rows = [
        ("Add 0.5 µL", Some("micropipette-2")),
        ("Add 2 µL", Some("micropipette-20")),
        ("Add 150 µL", Some("micropipette-200")),
        ("Add 1 mL", Some("micropipette-1000")),
        ("Add 4 drops", Some("dropper")),
        ("Pipette 4 mL", Some("micropipette-5000")),
        ("Pipette 10 mL", Some("pipette-10")),
        ("Add 2 mL", None),
        ("Add 1 L", None),
    ];
    for (dose, model) in rows {
        let compiled = compile(&format!("{dose} of water to a beaker."));
        assert_eq!(compiled.check.diagnostics, [], "{dose}");
        let Operation::Transfer { tool, .. } = &compiled.procedure.steps[0].operation else {
            panic!("{dose} is no transfer");
        };
        let chosen = tool.as_ref().and_then(|name| compiled.scene.object(name));
        assert_eq!(chosen.map(|own| own.model.as_str()), model, "{dose}");
    }
}
