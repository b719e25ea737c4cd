//! Files that a person has edited.

use labwright_protocol::{
    Amount, Motion, Operation, Place, Procedure, Step, Temperature, Until, validate,
};
use labwright_world::EndPoint;
use labwright_world::catalogue::Dial;
use labwright_world::person::Deed;

use crate::{bench, compile};

const TEXT: &str = "A flask holds 80 mL of water. Pour 20 mL of it into a 50 mL beaker and stir.\n\
                    Add 5 mL of oil to a tube. Add 5 g of salt to a 600 mL beaker.\n\
                    Put the flask on the red mat.";

/// The codes for the compiled procedure with one more step, on line 9.
fn codes(operation: Operation) -> Vec<String> {
    codes_after(TEXT, operation)
}

fn codes_after(text: &str, operation: Operation) -> Vec<String> {
    let mut compiled = compile(text);
    assert!(compiled.check.ok);
    compiled.procedure.steps.push(Step { line: 9, operation });
    let found = validate(&compiled.procedure, &compiled.scene, &bench::catalogue());
    assert!(found.iter().all(|own| own.line == 9), "{found:?}");
    found.into_iter().map(|own| own.code).collect()
}

fn pour(from: &str, to: &str, amount: Amount) -> Operation {
    Operation::Transfer { from: from.into(), to: to.into(), amount, substance: None, tool: None }
}

fn put(object: &str, to: Place) -> Operation {
    Operation::Move { object: object.into(), to }
}

#[test]
fn each_fault_is_found_and_its_near_miss_passes() {
    let stir = |vessel: &str, tool: &str| Operation::Agitate {
        vessel: vessel.into(),
        motion: Motion::Stir(tool.into()),
        until: Until::Seconds(5.0),
    };
    let press =
        |button: &str| Operation::Operate { instrument: "balance".into(), button: button.into() };
    let weigh =
        |object: &str| Operation::Measure { object: object.into(), instrument: "balance".into() };
    let hold = |object: &str| Operation::Hold { object: object.into() };
    let (small, big) = ("50 mL beaker", "600 mL beaker");
    let rows = [
        ("unknown-object", hold("retort"), hold("flask")),
        ("unknown-object", press("print"), press("tare")),
        ("not-enough", pour("flask", big, Amount::Ml(61.0)), pour("flask", big, Amount::Ml(60.0))),
        (
            "overflow",
            pour("flask", small, Amount::Ml(36.0)),
            pour("flask", small, Amount::Ml(34.0)),
        ),
        ("too-small", pour("flask", big, Amount::Ml(0.9)), pour("flask", big, Amount::Ml(1.0))),
        (
            "bad-amount",
            pour("flask", big, Amount::Share(1.1)),
            pour("flask", big, Amount::Share(1.0)),
        ),
        ("bad-amount", Operation::Await { seconds: f64::NAN }, Operation::Await { seconds: 1.0 }),
        ("cannot-carry", hold(big), hold(small)),
        ("cannot-carry", hold("red mat"), hold("glass rod")),
        ("cannot-place", put("tube", Place::Bench), put("flask", Place::Bench)),
        (
            "cannot-place",
            put(small, Place::On("red mat".into())),
            put("flask", Place::On("red mat".into())),
        ),
        (
            "cannot-place",
            put("glass rod", Place::In("rack".into())),
            put("tube", Place::In("rack".into())),
        ),
        ("cannot-place", weigh("flask"), weigh(big)),
        ("wrong-tool", stir(small, "tube"), stir(small, "glass rod")),
        ("wrong-tool", pour("flask", "red mat", Amount::All), pour("flask", big, Amount::All)),
    ];
    for (code, wrong, right) in rows {
        assert_eq!(codes(wrong.clone()), [code], "{wrong:?}");
        assert_eq!(codes(right.clone()), [""; 0], "{right:?}");
    }
}

#[test]
fn a_stock_must_suffice_at_its_least_and_fit_at_its_most() {
    // It starts with 7.5 to 15 mL, and 5 mL have gone.
    assert_eq!(codes(pour("oil stock", "flask", Amount::Ml(2.4))), [""; 0]);
    assert_eq!(codes(pour("oil stock", "flask", Amount::Ml(2.6))), ["not-enough"]);

    let mut compiled = compile("Add 40 mL of oil to a 100 mL beaker.");
    compiled.procedure.steps[0].operation = pour("oil stock", "100 mL beaker", Amount::All);
    let found = validate(&compiled.procedure, &compiled.scene, &bench::catalogue());
    assert_eq!(found[0].code, "overflow");
}

#[test]
fn an_unknown_name_is_answered_with_those_that_exist() {
    let scene = compile(TEXT).scene;
    let steps = vec![Step { line: 1, operation: Operation::Hold { object: "flsk".into() } }];
    let found = validate(&Procedure { steps }, &scene, &bench::catalogue());
    assert!(found[0].hint.contains("flask, 50 mL beaker"), "{found:?}");
    assert_eq!(validate(&Procedure::default(), &scene, &bench::catalogue())[0].code, "no-steps");
}

#[test]
fn each_fault_with_an_instrument_is_found_and_its_near_miss_passes() {
    let text = "A flask holds 80 mL of vinegar. Heat it on the hot plate to 40 °C.\n\
                Add 5 mL of 1 M NaOH to a vial and close it. Add 50 µL of water to the flask.\n\
                Put the weight in the drawer and close it. A beaker holds 50 mL of 1 M NaOH.";
    let heat = |vessel: &str, celsius| Operation::Temper {
        vessel: vessel.into(),
        source: Some("hot plate".into()),
        held: false,
        goal: Temperature::About(celsius),
        seconds: 0.0,
    };
    let set = |dial, value| Operation::Set { instrument: "hot plate".into(), dial, value };
    let open = |object: &str| Operation::Open { object: object.into() };
    let switch = |own: &str| Operation::Switch { instrument: own.into(), on: false };
    let until = |ph| pour("beaker", "flask", Amount::Until(EndPoint::Ph(ph)));
    let pipette = |ml| Operation::Transfer {
        from: "beaker".into(),
        to: "flask".into(),
        amount: Amount::Ml(ml),
        substance: None,
        tool: Some("200 µL micropipette".into()),
    };
    let attend = |deed| Operation::Attend { deed };
    let rows = [
        ("cannot-reach", heat("flask", 110.0), heat("flask", 95.0)),
        ("cannot-place", heat("beaker", 50.0), heat("flask", 50.0)),
        ("out-of-range", heat("flask", 10.0), heat("flask", 30.0)),
        ("out-of-range", set(Dial::Celsius, 301.0), set(Dial::Celsius, 300.0)),
        ("wrong-tool", set(Dial::Nanometres, 500.0), set(Dial::Rpm, 500.0)),
        ("wrong-tool", switch("drawer"), switch("hot plate")),
        ("wrong-tool", open("hot plate"), open("drawer")),
        ("closed", Operation::Close { object: "vial".into() }, open("vial")),
        (
            "closed",
            pour("beaker", "vial", Amount::Ml(2.0)),
            pour("beaker", "flask", Amount::Ml(2.0)),
        ),
        ("closed", put("weight", Place::Bench), put("flask", Place::Bench)),
        ("cannot-reach", until(1.0), until(4.0)),
        ("too-small", pipette(0.019), pipette(0.02)),
        (
            "unknown-object",
            attend(Deed::Add { from: "beaker".into(), to: "flask".into(), grams: 1.0 }),
            attend(Deed::Chore { object: "flask".into(), what: "label".into() }),
        ),
    ];
    for (code, wrong, right) in rows {
        assert_eq!(codes_after(text, wrong.clone()), [code], "{wrong:?}");
        assert_eq!(codes_after(text, right.clone()), [""; 0], "{right:?}");
    }
}
