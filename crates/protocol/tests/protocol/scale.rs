//! Recipes in other sizes.

use labwright_protocol::{Diagnostic, rescale};

fn scaled(text: &str, factor: f64) -> Result<String, Vec<Diagnostic>> {
    rescale(text, factor, &crate::bench::catalogue())
}

#[test]
fn amounts_change_and_nothing_else_does() {
    let cases = [
        (
            0.5,
            "Dissolve 9 g of NaCl in 800 mL of water.\r\nHeat to 40 °C for 5 min.\r\nMake up to 1 L.",
            "Dissolve 4.5 g of NaCl in 400 mL of water.\r\nHeat to 40 °C for 5 min.\r\nMake up to 500 mL.",
        ),
        (
            2.0,
            "Prepare 100 mL of 0.5 M NaCl (58.44 g/mol).",
            "Prepare 200 mL of 0.5 M NaCl (58.44 g/mol).",
        ),
        (
            3.0,
            "Add 500 µL of 10 mg/mL dye, 2-4 mL of acid and two drops of indicator to 20mL water.",
            "Add 1.5 mL of 10 mg/mL dye, 6-12 mL of acid and 6 drops of indicator to 60mL water.",
        ),
        (
            2.0,
            "Add 1, 2 and 3 mL of dye to tubes 1, 2 and 3, respectively.",
            "Add 2, 4 and 6 mL of dye to tubes 1, 2 and 3, respectively.",
        ),
        (
            0.5,
            "Dissolve 4,5 g of salt and 20 mmol of KCl in half a litre of water.",
            "Dissolve 2.25 g of salt and 10 mmol of KCl in 250 mL of water.",
        ),
        (
            2.0,
            "Add 200 mL of water to a flask. Add 10 g of NaCl per litre.",
            "Add 400 mL of water to a flask. Add 10 g of NaCl per litre.",
        ),
        (
            0.5,
            "# Brine (200 mL)\n\n| Part | Mass (g) |\n|---|---|\n| NaCl | 8 |\n| KCl | 3 |\n\nDissolve in 200 mL of water.",
            "# Brine (100 mL)\n\n| Part | Mass (g) |\n|---|---|\n| NaCl | 4 |\n| KCl | 1.5 |\n\nDissolve in 100 mL of water.",
        ),
        (
            0.5,
            "Broth\n\nPer litre:\n- 10 g tryptone\n- 5 g NaCl\n\nDissolve in 800 mL of water and make up to 1 L.",
            "Broth\n\nPer 500 mL:\n- 5 g tryptone\n- 2.5 g NaCl\n\nDissolve in 400 mL of water and make up to 500 mL.",
        ),
    ];
    for (factor, text, expected) in cases {
        assert_eq!(scaled(text, factor).unwrap(), expected);
        assert!(crate::compile(expected).check.ok, "{expected}");
    }
}

#[test]
fn a_vessel_changes_only_if_it_must() {
    let text = "Add 80 mL of water to a 100 mL beaker.";
    assert_eq!(scaled(text, 0.5).unwrap(), "Add 40 mL of water to a 100 mL beaker.");
    assert_eq!(scaled(text, 2.2).unwrap(), "Add 176 mL of water to a 250 mL beaker.");
}

#[test]
fn a_volumetric_flask_is_one_that_exists() {
    let text = "Add 10 mL of acid to a 100 mL volumetric flask. Fill to the mark with water.";
    assert!(scaled(text, 2.5).unwrap().contains("25 mL of acid to a 250 mL volumetric flask"));
    let refusal = &scaled(text, 1.3).unwrap_err()[0];
    assert_eq!(refusal.message, "there is no volumetric flask of 130 mL");
}

#[test]
fn a_batch_too_large_for_the_bench_can_be_scaled_down() {
    let text = "Add 9 L of water to a 10 L bottle. Add 80 g of NaCl. Make up to 10 L.";
    assert!(!crate::compile(text).check.ok);
    let check = crate::compile(&scaled(text, 0.05).unwrap()).check;
    let held = check
        .objects
        .iter()
        .filter(|own| own.name.ends_with("bottle"))
        .find_map(|own| own.held.as_ref())
        .unwrap();
    assert!((held.volume_ml - 500.0).abs() < 5.0);
    assert_eq!(held.contents.iter().find(|own| own.substance == "NaCl").unwrap().grams, 4.0);
}

#[test]
fn an_amount_that_cannot_be_scaled_is_refused() {
    let text = "Add 50 mL of water to a beaker.\nAdd a few drops of dye.";
    let refusal = &scaled(text, 4.0).unwrap_err()[0];
    assert_eq!(refusal.line, 2);
    assert_eq!(refusal.message, "the amount of dye does not scale with the rest");
    for factor in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(scaled(text, factor).is_err());
    }
}
