use labwright_expert::Bench;
use labwright_protocol::{Amount, Operation, Place};
use labwright_world::catalogue::Dial;
use labwright_world::{DROP_ML, EndPoint, Hue, ObjectState};

use super::rig::{Rig, Setup};

const EXACT: [f64; 2] = [1.0; 2];

fn object<'a>(rig: &'a Rig, name: &str) -> &'a ObjectState {
    rig.truth().object(name).unwrap()
}

#[test]
fn a_titration_falls_in_whole_drops_and_stops_within_two_of_equivalence() {
    let rig = Setup::new()
        .with("flask", "flask-100")
        .holding("0.1 M HCl", 10.0, EXACT)
        .holding("phenolphthalein", 0.1, EXACT)
        .with("burette", "burette-50")
        .holding("0.1 M NaOH", 40.0, EXACT)
        .moving("flask", Place::On("burette".into()))
        .transfer("burette", "flask", Amount::Until(EndPoint::Colour(Hue::Pink)), None)
        .finish(0);
    let run_in_ml = |truth: &labwright_world::Truth| truth.flow(1, 0).ml;
    for drops in rig.history.iter().map(|truth| run_in_ml(truth) / DROP_ML) {
        assert!((drops - drops.round()).abs() < 1e-6, "{drops}");
    }
    let acid_ml = object(&rig, "flask").contents.portions()[0].ml().unwrap();
    let past_ml = run_in_ml(rig.truth()) - acid_ml;
    assert!((0.0..=2.0 * DROP_ML).contains(&past_ml), "{past_ml}");
    assert_eq!(object(&rig, "flask").contents.hue(), Hue::Pink);
    assert!(!object(&rig, "burette").running);
}

#[test]
fn a_wash_bottle_fills_a_flask_to_its_mark_through_a_funnel() {
    let rig = Setup::new()
        .with("flask", "volumetric-100")
        .holding("water", 80.0, EXACT)
        .with("wash bottle", "wash-bottle-250")
        .holding("water", 150.0, EXACT)
        .with("funnel", "funnel")
        .on("funnel-stand")
        .moving("funnel", Place::In("flask".into()))
        .transfer("wash bottle", "flask", Amount::UpToMl(100.0), None)
        .finish(0);
    let ml = object(&rig, "flask").contents.volume_ml();
    assert!((ml - 100.0).abs() < 0.3, "{ml}");
    assert!(rig.truth().funnel_in(0).is_some());
}

#[test]
fn a_meter_closes_on_the_true_ph_with_a_time_constant_of_a_second() {
    let rig = Setup::new()
        .with("beaker", "beaker-100")
        .holding("0.01 M HCl", 50.0, EXACT)
        .with("meter", "ph-meter")
        .on("rod-stand")
        .then(Operation::Probe { vessel: "beaker".into(), probe: "meter".into() })
        .finish(0);
    let errors = rig.history.iter().map(|truth| truth.objects[1].reading.unwrap() - 2.0);
    let errors: Vec<_> = errors.skip_while(|error| *error == 5.0).collect();
    assert!((errors[10] / errors[0] - (-1f64).exp()).abs() < 0.01, "{errors:?}");
    assert!(errors[errors.len() - 1].abs() < 0.03);
}

#[test]
fn a_tenth_of_a_gram_is_weighed_into_a_boat() {
    let rig = Setup::new()
        .with("boat", "weigh-boat")
        .with("jar", "jar-60")
        .holding("sodium chloride", 40.0, EXACT)
        .with("spatula", "spatula")
        .on("spatula-stand")
        .transfer("jar", "boat", Amount::Grams(0.1), Some("spatula"))
        .finish(0);
    let grams = object(&rig, "boat").contents.grams();
    assert!((grams - 0.1).abs() < 0.005, "{grams}");
}

#[test]
fn the_spectrophotometer_reads_in_proportion_to_concentration_and_zeroes_on_a_blank() {
    let loaded = |solution: &str| {
        Setup::new()
            .with("cuvette", "cuvette")
            .holding(solution, 3.0, EXACT)
            .on("spectrophotometer")
            .then(Operation::Set {
                instrument: "spectrophotometer".into(),
                dial: Dial::Nanometres,
                value: 700.0,
            })
    };
    let reading = |setup: Setup| {
        let rig = setup.then(Operation::Await { seconds: 1.0 }).finish(0);
        object(&rig, "spectrophotometer").reading.unwrap()
    };
    let [weak, strong] =
        ["0.02 M copper sulfate", "0.08 M copper sulfate"].map(|own| reading(loaded(own)));
    assert!(weak > 0.05 && (strong / weak - 4.0).abs() < 0.05, "{weak} {strong}");
    let zero = Operation::Operate { instrument: "spectrophotometer".into(), button: "zero".into() };
    assert_eq!(reading(loaded("0.08 M copper sulfate").then(zero)), 0.0);
}
