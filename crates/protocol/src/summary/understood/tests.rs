use crate::{Actor, StepSummary};

/// Of a protocol that is refused, so that all of it is listed.
fn steps(text: &str) -> Vec<StepSummary> {
    let text = format!("1. Frobnicate it.\n2. {text}");
    let check = crate::compile(&text, &crate::testing::catalogue()).check;
    assert!(!check.ok);
    check.steps.into_iter().filter(|own| own.line == 2).collect()
}

fn doses(text: &str) -> Vec<String> {
    let dose = |step: StepSummary| {
        let amount =
            step.ml.map(|own| format!("{own} mL")).or(step.grams.map(|own| format!("{own} g")))?;
        Some(format!("{amount} {}", step.substance.unwrap_or_default()))
    };
    steps(text).into_iter().filter_map(dose).collect()
}

fn settings(text: &str) -> Vec<(Option<f64>, Option<f64>)> {
    let all = steps(text).into_iter().map(|own| (own.celsius, own.seconds));
    all.filter(|own| *own != (None, None)).collect()
}

#[test]
fn each_dose_is_listed_once_with_its_own_substance() {
    let cases: &[(&str, &[&str])] = &[
        ("Block the blot with 8 mL of milk and 2 µL of azide.", &["8 mL milk", "0.002 mL azide"]),
        (
            "Lyse the cells with lysozyme (3 mg) and EDTA (40 µL).",
            &["0.003 g lysozyme", "0.04 mL EDTA"],
        ),
        ("Stain with eosin 2 mL, xylene 7 mL.", &["2 mL eosin", "7 mL xylene"]),
        (
            "Fix with 1 and 3 mL of acid and methanol, respectively.",
            &["1 mL acid", "3 mL methanol"],
        ),
        ("Digest with 2 µL each of EcoRI and BamHI.", &["0.002 mL EcoRI", "0.002 mL BamHI"]),
        ("The membrane was blocked with 6 mL of serum.", &["6 mL serum"]),
        ("Coat with 50 µL per well of antigen.", &["0.05 mL antigen"]),
    ];
    for (text, expected) in cases {
        assert_eq!(doses(text), *expected, "{text}");
    }
}

#[test]
fn sizes_strengths_forces_and_examples_are_no_doses() {
    for text in [
        "Harvest the cells in a 50 mL conical tube.",
        "Harvest the cells into a collection tube (2 mL).",
        "Stain with 5 mg/mL crystal violet.",
        "Harvest by spinning at 4000 g.",
        "Digest a small culture (e.g. 3 mL of broth).",
        "Do not lyse with 5 mL of bleach.",
    ] {
        assert_eq!(doses(text), [""; 0], "{text}");
    }
    assert_eq!(doses("Lyse with 1 µL of enzyme for every 100 µL of sample."), ["0.001 mL enzyme"]);
}

#[test]
fn each_alternative_keeps_its_own_time_and_temperature() {
    let found = settings("Ligate at 16 °C for 2 h or at 25 °C for 10 min.");
    assert_eq!(found, [(Some(16.0), Some(7200.0)), (Some(25.0), Some(600.0))]);
    let found = settings("Fix for 5 min, then stain at 37 °C.");
    assert_eq!(found, [(None, Some(300.0)), (Some(37.0), None)]);
}

#[test]
fn a_step_that_is_only_listed_says_so_and_whose_it_is() {
    let listed = steps("Resuspend the nuclei on the slide somehow, then stain for 3 min.");
    let found: Vec<_> = listed.iter().map(|own| (own.op.as_str(), own.by, own.simulated)).collect();
    assert_eq!(found, [("resuspend", Actor::Robot, false), ("stain", Actor::Human, false)]);
}

#[test]
fn a_person_is_given_only_real_doses() {
    let by_hand = |last: &str| {
        let text = format!("Add 1 mL of culture to a microtube.\n{last}");
        let check = crate::compile(&text, &crate::testing::catalogue()).check;
        assert!(check.ok, "{last}");
        let own = check.steps.into_iter().rfind(|own| own.by == Actor::Human).unwrap();
        (own.ml, own.celsius, own.seconds)
    };
    assert_eq!(by_hand("Store in 100 µL aliquots at -20 °C."), (None, Some(-20.0), None));
    assert_eq!(by_hand("Autoclave for 20 min at 121 °C."), (None, Some(121.0), Some(1200.0)));
    assert_eq!(by_hand("Wash the pellet with 300 µL of ethanol."), (Some(0.3), None, None));
}

#[test]
fn a_dose_from_several_stocks_is_one_step() {
    assert_eq!(doses("Add 900 mL of water to a 2 L flask."), ["900 mL water"]);
}
