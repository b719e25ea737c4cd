//! Warnings: each is raised by a slip, and not by the same text put right.

use crate::compile;

fn warnings(text: &str) -> Vec<String> {
    let check = compile(text).check;
    assert!(check.ok, "{text}: {:?}", check.diagnostics);
    check.assumptions.into_iter().filter(|own| own.is_warning()).map(|own| own.message).collect()
}

/// In each text, `{}` stands for the right amount and then for the wrong one.
fn only_slips_are_warned_of(rows: &[(&str, [&str; 2], &str)]) {
    for (text, [right, wrong], expected) in rows {
        assert_eq!(warnings(&text.replace("{}", right)), [""; 0], "{text}");
        let found = warnings(&text.replace("{}", wrong));
        assert!(matches!(&found[..], [own] if own.contains(expected)), "{text}: {found:?}");
    }
}

#[test]
fn a_filtrate_with_nowhere_to_go_is_spoken_of() {
    let said = |goal: &str| {
        let check =
            compile(&format!("Add 40 mL of water to a beaker. Filter it into {goal}.")).check;
        check.assumptions.iter().any(|own| own.message.contains("the filtrate stays in the beaker"))
    };
    assert!(said("the receiver"));
    assert!(!said("a flask"));
}

#[test]
fn a_stated_concentration_is_held_against_the_amounts() {
    let made_up = |title: &str, solute: &str| {
        format!("# {title}\nDissolve {{}} of {solute} in 80 mL of water.\nMake up to 100 mL.")
    };
    only_slips_are_warned_of(&[
        (&made_up("1 M NaCl", "sodium chloride"), ["5.8 g", "0.58 g"], "give 0.099 M"),
        (&made_up("Glucose, 20% (w/v)", "glucose"), ["20 g", "10 g"], "give 10%"),
        (&made_up("Kanamycin 50 mg/mL", "kanamycin"), ["5 g", "0.5 g"], "give 5 mg/mL"),
        (&made_up("1 M MgCl2", "MgCl2"), ["20.3 g", "4 g"], "give 0.42 M"),
        (&made_up("1 M MgCl2", "MgCl2·6H2O"), ["20.3 g", "9.5 g"], "give 0.47 M"),
        (&made_up("10X saline (15 mM NaCl)", "NaCl"), ["0.88 g", "2 g"], "give 340 mM"),
        ("# 70% ethanol\nMix {} of 95% ethanol and 26 mL of water.", ["74 mL", "26 mL"], "48%"),
        ("# 50% glycerol\nMix {} of glycerol and 25 mL of water.", ["25 mL", "5 mL"], "17%"),
        ("# 1X TAE\nMix {} of 50X TAE and 98 mL of water.", ["2 mL", "10 mL"], "4.6X"),
        (
            "# 10 mM Tris, 1 mM EDTA\nMix 97 mL of water, 1 mL of 1 M Tris and {} of 0.5 M EDTA.",
            ["0.2 mL", "2 mL"],
            "says 1 mM, but the amounts give 10 mM",
        ),
    ]);
}

#[test]
fn a_stated_total_is_held_against_the_parts() {
    only_slips_are_warned_of(&[(
        "# Rinse (100 mL)\nMix 30 mL of ethanol and {} of water.",
        ["70 mL", "40 mL"],
        "comes to 70 mL",
    )]);
}

#[test]
fn a_pour_from_a_capped_vessel_is_warned_of() {
    only_slips_are_warned_of(&[(
        "Add 10 mL of water to a vial. Cap it. {} Pour it into a beaker.",
        ["Uncap it.", "Shake it."],
        "the vial is still capped",
    )]);
}

#[test]
fn a_kept_tip_is_warned_of_where_it_would_foul_a_stock() {
    only_slips_are_warned_of(&[(
        "Pipette 100 µL of dye into tube A. With the same tip, pipette 100 µL of {} into tube B.",
        ["dye", "buffer"],
        "would contaminate the buffer stock",
    )]);
}

#[test]
fn an_amount_that_is_said_twice_must_agree() {
    only_slips_are_warned_of(&[(
        "Dissolve 1.8 g (that is, {}) of sorbitol in 100 mL of water.",
        ["1800 mg", "180 mg"],
        "1.8 g is not 180 mg",
    )]);
}

#[test]
fn a_dose_in_a_note_is_said_to_be_unused() {
    only_slips_are_warned_of(&[(
        "Add 40 mL of water to a beaker.\nNote: the old recipe had {}.",
        ["less", "3 g of sucrose"],
        "nothing is done with “3 g of sucrose”",
    )]);
}
