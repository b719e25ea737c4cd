//! Amounts that depend on the receiver, and probes.

use std::sync::Arc;

use glamx::DVec3;
use labwright_judge::{Judge, Reason};
use labwright_protocol::{Amount, Operation};
use labwright_world::catalogue::Sense;
use labwright_world::{Dosed, EndPoint, Hue, Mixture, Model, Reagent};

use crate::run::{Run, pour, scoop, specify, tare, wait};

fn ml(name: &str, ml: f64) -> Mixture {
    let reagent = Reagent::look_up(name, Dosed::ByVolume).reagent;
    let grams = ml * reagent.grams_per_ml;
    Mixture::of(Arc::new(reagent), grams)
}

/// Whether the step passed, and why the run failed if it did.
fn after_pouring(run: &mut Run, from: &str, ml: f64) -> (bool, Option<Reason>) {
    let stock = &run.object(from).contents;
    let grams = ml * stock.grams() / stock.volume_ml();
    run.pour(from, "flask", grams);
    (run.passed() == 1, run.failed().map(|(_, reason)| reason))
}

#[test]
fn filling_is_judged_by_the_volume_that_it_ends_at() {
    let cases = [(18.9, false, None), (19.1, true, None), (20.9, true, None)];
    for (added, passes, reason) in cases.into_iter().chain([(21.1, false, Some(Reason::TooMuch))]) {
        let mut run = Run::of([pour("water", "flask", Amount::UpToMl(100.0))]);
        run.object("flask").contents = ml("water", 80.0);
        assert_eq!(after_pouring(&mut run, "water", added), (passes, reason), "{added}");
    }
}

#[test]
fn a_pinch_that_comes_early_is_no_mere_trace() {
    let mut run = Run::of([tare(), scoop("salt", "beaker", Amount::Grams(0.1))]);
    run.flow("salt", "spatula", 1.0).flow("spatula", "beaker", 0.1);
    assert_eq!(run.failed(), Some((Some(0), Reason::OutOfOrder)));
}

fn titration(indicator_ml: f64) -> Run {
    let mut run = Run::of([pour("beaker", "flask", Amount::Until(EndPoint::Colour(Hue::Pink)))]);
    run.object("beaker").contents = ml("0.1 M NaOH", 100.0);
    run.object("flask").contents = ml("0.1 M HCl", 25.0);
    run.object("flask").contents.add(ml("phenolphthalein", indicator_ml));
    run.looks(1);
    run
}

#[test]
fn an_end_point_must_be_reached_and_hardly_passed() {
    let cases = [(24.95, false, None), (25.05, true, None), (25.45, true, None)];
    for (added, passes, reason) in cases.into_iter().chain([(25.6, false, Some(Reason::TooMuch))]) {
        assert_eq!(
            after_pouring(&mut titration(0.1), "beaker", added),
            (passes, reason),
            "{added}"
        );
    }
    assert_eq!(after_pouring(&mut titration(0.0), "beaker", 25.2), (false, None));
}

fn take_temperature() -> Operation {
    Operation::Probe { vessel: "beaker".into(), probe: "rod".into() }
}

/// The rod is made a thermometer, and the beaker and the flask hold water at 22 °C.
fn with_thermometer(operations: Vec<Operation>) -> Run {
    let mut run = Run::of([wait(1.0)]);
    run.edit("rod", |own| {
        own.model = Arc::new(Model { senses: Some(Sense::Celsius), ..(*own.model).clone() })
    });
    for name in ["beaker", "flask"] {
        run.edit(name, |own| {
            own.contents = ml("water", 50.0);
            own.surface = own.model.cavity.as_ref().map(|cavity| cavity.surface(50.0, DVec3::Z));
        });
    }
    run.judge = Judge::new(&specify(operations), &run.truth).unwrap();
    run.lift("rod", 0.1);
    run
}

fn dip<'a>(run: &'a mut Run, vessel: &str, height: f64, reading: f64) -> &'a mut Run {
    let end = run.object(vessel).pose.translation + DVec3::Z * height;
    run.edit("rod", |own| (own.pose.translation, own.reading) = (end, Some(reading)))
}

#[test]
fn a_probe_must_be_in_the_right_liquid_and_have_settled_for_a_second() {
    let cases = [
        ("beaker", 0.008, 22.9, 11, 1),
        ("beaker", 0.008, 22.9, 10, 0),
        ("beaker", 0.008, 23.1, 30, 0),
        ("beaker", 0.03, 22.0, 30, 0),
        ("flask", 0.008, 22.0, 30, 0),
    ];
    for case @ (vessel, height, reading, looks, passed) in cases {
        let mut run = with_thermometer(vec![take_temperature()]);
        assert_eq!(
            dip(&mut run, vessel, height, reading).looks(looks).passed(),
            passed,
            "{case:?}"
        );
    }
}

#[test]
fn a_probe_may_stay_in_during_a_wait_but_not_be_dipped_again() {
    let mut run = with_thermometer(vec![take_temperature(), wait(10.0), take_temperature()]);
    assert_eq!(dip(&mut run, "beaker", 0.008, 22.0).looks(30).failed(), None);
    dip(&mut run, "beaker", 0.2, 22.0).looks(1);
    assert_eq!(
        dip(&mut run, "beaker", 0.008, 22.0).looks(1).failed(),
        Some((Some(1), Reason::TooEarly))
    );
}
