//! Amounts as they are spelt and as they are implied, against figures worked out by hand.

/// In the vessel that the last dose went into: grams of a solid or millilitres of a liquid, and the volume.
fn made(text: &str, substance: &str) -> (f64, f64) {
    let check = crate::compile(text).check;
    assert!(check.ok, "{text}\n{:?}", check.diagnostics);
    let vessel =
        check.steps.iter().rev().find(|own| own.op == "transfer").and_then(|own| own.to.clone());
    let object = check.objects.iter().find(|own| Some(&own.name) == vessel.as_ref()).unwrap();
    let held = object.held.as_ref().unwrap();
    let contents = held.contents.iter().filter(|own| own.substance.contains(substance));
    (contents.map(|own| own.ml.unwrap_or(own.grams)).sum(), held.volume_ml)
}

fn assert_made(cases: &[(&str, &str, f64, f64)]) {
    for &(text, substance, amount, ml) in cases {
        let found = made(text, substance);
        assert!((found.0 / amount - 1.0).abs() < 0.005, "{text}: {found:?}");
        assert!((found.1 / ml - 1.0).abs() < 0.04, "{text}: {found:?}");
    }
}

#[test]
fn every_spelling_of_a_volume_is_the_same_volume() {
    let spellings = [
        "2.5 mL",
        "2,5ml",
        "2.5\u{a0}mls",
        "2500 µl",
        "2500 μL",
        "2,500 Ul",
        "2\u{202f}500 uL",
        "2.5 c.c.",
        "2.5 cm³",
        "2 1/2 mL",
        "2½ mL",
        "2-3 mL",
        "2mL–3mL",
        "~2.5 mL",
        "≥ 2.5 mL",
        "2.5 ± 0.1 mL",
        "2.5 × 10⁻³ L",
        "2.5x10^3 µL",
        "two and a half millilitres",
        "between 2 and 3 mL",
    ];
    for spelling in spellings {
        assert_made(&[(&format!("Add {spelling} of vinegar to a beaker."), "vinegar", 2.5, 2.5)]);
    }
}

#[test]
fn every_spelling_of_a_temperature_is_the_same_temperature() {
    for spelling in
        ["45 °C", "45ºC", "45 ˚C", "45oC", "45⁰C", "45C", "45 degrees", "+ 45 C", "113 °F"]
    {
        let check = crate::compile(&format!("Heat 50 mL of water to {spelling}.")).check;
        assert!(check.steps.iter().any(|own| own.celsius == Some(45.0)), "{spelling}");
    }
}

#[test]
fn a_mark_that_can_be_read_in_two_ways_is_an_assumption() {
    for (written, read) in [("2,125 g", "2.125 g"), ("1.500 g", "1.5 g"), ("1,500 mg", "1500 mg")] {
        let check = crate::compile(&format!("Add {written} of salt to a beaker.")).check;
        let expected = format!("“{written}” is taken as {read}.");
        assert!(check.assumptions.iter().any(|own| own.message == expected), "{written}");
    }
}

#[test]
fn a_solution_has_the_strength_that_is_asked_for() {
    assert_made(&[
        ("Prepare 200 mL of 0.25 M KCl.", "KCl", 3.728, 200.0),
        ("Make 50 mL of 0.2 M frobnicine (FW 310) in water.", "frobnicine", 3.1, 50.0),
        ("Prepare 100 mL of 0.1 M CaCl2·2H2O.", "CaCl2", 1.47, 100.0),
        ("Make up 80 mL of 15% (w/v) sucrose.", "sucrose", 12.0, 80.0),
        ("Prepare 40 mL each of 1 M NaCl and 1 M KCl.", "Cl", 2.982, 40.0),
        ("Prepare 40 mL of 25% ethanol.", "ethanol", 10.0, 40.0),
        (
            "Prepare 100 mL of a solution containing 0.1 M NaCl and 2% glucose.",
            "glucose",
            2.0,
            100.0,
        ),
        ("Dissolve 2 g of glucose in water to 50 mg/mL.", "glucose", 2.0, 40.0),
        (
            "Add 60 mL of water to a beaker. Add KCl to 0.1 M. Make up to 200 mL.",
            "KCl",
            1.491,
            200.0,
        ),
        ("Add 90 mL of water to a beaker. Add 10X buffer to 1X.", "buffer", 10.0, 100.0),
        (
            "# 250 mL of 0.2 M KCl\nWeigh the required amount of KCl. Add 200 mL of water. Bring to volume.",
            "KCl",
            3.728,
            250.0,
        ),
    ]);
}

#[test]
fn a_dilution_keeps_the_solute() {
    assert_made(&[
        ("From a 2 M stock, prepare 80 mL of 250 mM NaCl.", "NaCl", 10.0, 80.0),
        ("Dilute the 20X buffer to make 300 mL of 1X.", "buffer", 15.0, 300.0),
        ("Dilute 4 mL of vinegar 1:5 with water.", "vinegar", 4.0, 20.0),
        ("Dilute 4 mL of vinegar 1:9 with water.", "vinegar", 4.0, 40.0),
        ("Dilute 4 mL of vinegar 1:1 with water.", "vinegar", 4.0, 8.0),
        ("Add 6 mL of dye to a beaker. Dilute it tenfold.", "dye", 6.0, 60.0),
        ("Prepare 100 mL of 5% NaCl. Dilute the stock to make 50 mL of 1%.", "NaCl", 0.5, 50.0),
        ("Prepare 100 mL of 5% NaCl. Dilute 10 mL of it to 80 mL.", "NaCl", 0.5, 80.0),
        ("Make three 1:4 serial dilutions of the dye in water, 8 mL each.", "dye", 0.125, 8.0),
    ]);
}

#[test]
fn a_dose_may_be_given_in_other_terms() {
    assert_made(&[
        ("Dissolve 30 mmol of NaCl in 100 mL of water.", "NaCl", 1.753, 100.0),
        (
            "Add 4 mL of broth to a beaker. Add 1/2 volume of acid. Add 3 volumes of ethanol.",
            "ethanol",
            12.0,
            18.0,
        ),
        ("Add 300 mL of water to a flask. Add 6 g of salt per litre.", "salt", 1.8, 300.0),
        ("Add 300 mL of water to a flask. For every 100 mL, add 1 g of salt.", "salt", 3.0, 300.0),
        ("Mix 2 parts ethanol with 3 parts water to make 60 mL.", "ethanol", 24.0, 60.0),
        ("Mix equal volumes of ethanol and water to make 60 mL.", "ethanol", 30.0, 60.0),
    ]);
}

#[test]
fn stated_amounts_come_before_calculated_ones_and_are_used_once() {
    assert_made(&[
        (
            "Prepare 100 mL of 1 M KCl.\nWeigh 7 g of KCl into a beaker.\nMake up to 100 mL.",
            "KCl",
            7.0,
            100.0,
        ),
        (
            "To make 100 mL of 1 M KCl, dissolve 7 g in 80 mL of water and bring to volume.",
            "KCl",
            7.0,
            100.0,
        ),
        (
            "Add 4 mL of 1 M Tris to 96 mL of water to a final concentration of 50 mM.",
            "Tris",
            4.0,
            100.0,
        ),
        ("Dilute 2 mL of dye 1:10 by adding 18 mL of water.", "dye", 2.0, 20.0),
        ("Add 2 mL of Tween 20 to 50 mL of water.", "water", 50.0, 52.0),
    ]);
}

#[test]
fn what_a_calculation_lacks_is_named() {
    let cases = [
        ("Prepare 50 mL of 0.2 M frobnicine.", "the molar mass of “frobnicine” is not known"),
        ("Prepare a 0.2 M solution of KCl.", "no volume is given"),
        ("Add KCl to a final concentration of 0.2 M.", "no volume is given"),
        ("Prepare 50 mL of 1X frobnicine buffer.", "the strength of the stock"),
        ("Prepare 50 mL of 2 M KCl from a 1 M stock.", "cannot be made by diluting"),
        ("Prepare 50 mL of 3% frobnicine.", "by mass or by volume"),
        ("Add 10 mL of broth to a tube. Add ampicillin at 100 mg/mL.", "how much"),
        ("Add 3 volumes of ethanol to a beaker.", "has no known volume to go by"),
        ("Make a 1:10 serial dilution of the dye.", "how many dilutions"),
    ];
    for (text, words) in cases {
        let found = crate::compile(text).check.diagnostics;
        assert!(found.iter().any(|own| own.message.contains(words)), "{text}: {found:?}");
    }
}
