use labwright_world::{Catalogue, DROP_ML, EndPoint, Hue};

use crate::chemistry::{ml, near, together};

/// The pH of 25 mL of 0.1 M acid after so much 0.1 M strong base, by the formula that a textbook
/// gives for each region of the curve. A strong acid has no `pka`.
fn textbook_ph(pka: Option<f64>, base_ml: f64) -> f64 {
    let molar = |ml: f64| 0.1 * ml / (25.0 + base_ml);
    match pka {
        _ if base_ml > 25.0 => 14.0 + molar(base_ml - 25.0).log10(),
        None => -molar(25.0 - base_ml).log10(),
        Some(pka) if base_ml == 0.0 => (pka - molar(25.0).log10()) / 2.0,
        Some(pka) if base_ml == 25.0 => 7.0 + (pka + molar(25.0).log10()) / 2.0,
        Some(pka) => pka + (base_ml / (25.0 - base_ml)).log10(),
    }
}

#[test]
fn titration_curves_follow_the_textbook() {
    for (acid, pka) in [("0.1 M HCl", None), ("0.1 M acetic acid", Some(4.76))] {
        let equivalence = pka.map(|_| 25.0);
        let points = [0.0, 2.5, 5.0, 12.5, 20.0, 24.0, 24.9, 25.1, 26.0, 30.0, 50.0];
        for base_ml in points.into_iter().chain(equivalence) {
            let flask = together(ml(acid, 25.0), ml("0.1 M NaOH", base_ml));
            near(flask.ph().unwrap(), textbook_ph(pka, base_ml), 0.15);
        }
    }
}

#[test]
fn an_indicator_turns_within_a_drop_of_equivalence() {
    let cases = [
        ("0.1 M HCl", "phenolphthalein", "0.1 M NaOH", Hue::Pink),
        ("0.1 M acetic acid", "phenolphthalein", "0.1 M NaOH", Hue::Pink),
        ("0.1 M NaOH", "phenolphthalein", "0.1 M HCl", Hue::Colourless),
        ("0.1 M NaOH", "bromothymol blue", "0.1 M HCl", Hue::Yellow),
        // It is green for much less than a drop.
        ("0.1 M HCl", "bromothymol blue", "0.1 M NaOH", Hue::Green),
    ];
    for (sample, indicator, titrant, hue) in cases {
        let flask = together(ml(sample, 20.0), ml(indicator, 3.0 * DROP_ML));
        let needed = EndPoint::Colour(hue).ml_needed(&flask, &ml(titrant, 1.0), 1000.0);
        near(needed.expect(indicator), 20.0, DROP_ML);
    }
}

#[test]
fn a_ph_is_reached_where_henderson_and_hasselbalch_say_and_may_be_missed_by_a_tenth() {
    let (acid, base) = (ml("0.1 M acetic acid", 20.0), ml("0.1 M NaOH", 1.0));
    let reach = EndPoint::Ph(5.0).reach(&acid, &base, 0.02).unwrap();
    let expected_ml = |ph: f64| 20.0 / (1.0 + 10f64.powf(4.76 - ph));
    near(reach.least_ml, expected_ml(4.9), 0.05);
    near(reach.needed_ml, expected_ml(5.0), 0.05);
    near(reach.most_ml, expected_ml(5.1), 0.05);
}

#[test]
fn an_end_point_that_the_titrant_never_brings_needs_no_amount() {
    let (acid, base) = (ml("0.1 M HCl", 20.0), ml("0.1 M NaOH", 1.0));
    for end in [EndPoint::Colour(Hue::Pink), EndPoint::Ph(13.5)] {
        assert_eq!(end.ml_needed(&acid, &base, 1000.0), None);
    }
    assert_eq!(EndPoint::Ph(9.0).ml_needed(&acid, &ml("water", 1.0), 1000.0), None);
    assert_eq!(EndPoint::Ph(3.0).ml_needed(&base, &ml("2 M NaOH", 1.0), 1000.0), None);
}

#[test]
fn a_volumetric_flask_holds_its_size_well_up_its_neck() {
    for model in Catalogue::labware().models().filter(|model| model.kind == "volumetric flask") {
        let cavity = model.cavity.as_ref().unwrap();
        let mark = cavity.level(model.nominal_ml().unwrap());
        near(cavity.radius_at(mark - 0.01), cavity.lip().x, 1e-9);
        assert!(mark < cavity.lip().y - 0.025, "{}", model.id);
    }
}
