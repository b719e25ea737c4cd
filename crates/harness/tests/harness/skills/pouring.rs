use labwright_expert::Bench;
use labwright_protocol::Amount;

use super::rig::Setup;

const STOCK: [f64; 2] = [1.5, 3.0];

fn assert_delivers(setup: &Setup, grams: f64, tolerance: f64) {
    for episode in 0..2 {
        let delivered = setup.finish(episode).truth().object("receiver").unwrap().contents.grams();
        assert!((delivered / grams - 1.0).abs() <= tolerance, "{delivered} g for {grams} g");
    }
}

#[test]
fn liquids_are_poured_within_three_percent_or_five_when_small() {
    for (bottle, grams, receiver, tolerance) in [
        ("bottle-30", 2.0, "beaker-50", 0.05),
        ("bottle-60", 10.0, "cylinder-25", 0.05),
        ("bottle-125", 20.0, "flask-100", 0.03),
        ("bottle-750", 220.0, "beaker-600", 0.03),
    ] {
        let setup = Setup::new()
            .with("stock", bottle)
            .holding("water", grams, STOCK)
            .with("receiver", receiver);
        assert_delivers(
            &setup.transfer("stock", "receiver", Amount::Grams(grams), None),
            grams,
            tolerance,
        );
    }
}

#[test]
fn a_small_dose_comes_as_well_out_of_a_big_vessel() {
    let setup = Setup::new()
        .with("stock", "flask-250")
        .holding("water", 200.0, [0.8, 1.0])
        .with("receiver", "beaker-100");
    assert_delivers(&setup.transfer("stock", "receiver", Amount::Ml(10.0), None), 9.98, 0.05);
}

#[test]
fn powders_are_poured_within_two_percent() {
    for (jar, grams) in [("jar-30", 5.0), ("jar-500", 120.0)] {
        let setup = Setup::new()
            .with("stock", jar)
            .holding("sugar", grams, STOCK)
            .with("receiver", "beaker-250");
        assert_delivers(
            &setup.transfer("stock", "receiver", Amount::Grams(grams), None),
            grams,
            0.02,
        );
    }
}

#[test]
fn powders_are_scooped_within_two_percent_and_the_spatula_is_left_empty() {
    for grams in [0.5, 5.0] {
        let setup = Setup::new()
            .with("stock", "jar-60")
            .holding("salt", 45.0, [1.0, 1.2])
            .with("receiver", "beaker-100");
        let setup = setup.with("spatula", "spatula").on("spatula-stand").transfer(
            "stock",
            "receiver",
            Amount::Grams(grams),
            Some("spatula"),
        );
        assert_delivers(&setup, grams, 0.02);
        assert!(setup.finish(2).truth().object("spatula").unwrap().contents.grams() < 0.01);
    }
}

#[test]
fn every_kind_of_vessel_can_be_emptied() {
    for source in
        ["beaker-250", "flask-250", "cylinder-100", "bottle-125", "jar-60", "dish-60", "tube-18"]
    {
        let mut setup = Setup::new().with("source", source).holding("water", 10.0, [1.0, 1.0]);
        if source == "tube-18" {
            setup = setup.on("rack-18");
        }
        let setup =
            setup.with("receiver", "beaker-600").transfer("source", "receiver", Amount::All, None);
        assert_delivers(&setup, 10.0, 0.005);
    }
}
