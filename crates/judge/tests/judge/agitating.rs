use labwright_protocol::procedure::Amount::Grams;
use labwright_protocol::procedure::{Motion, Operation, Until};

use crate::run::{Run, hold, pour, stir, tare};

#[test]
fn stirring_may_fall_short_by_its_tolerance_only() {
    // Lab seconds, and the tenths of the robot's seconds that are just enough.
    for (lab_seconds, enough) in [(30.0, 90), (120.0, 380), (1.0, 10)] {
        let mut run = Run::of([stir(Until::Seconds(lab_seconds))]);
        assert_eq!(run.stir("rod", enough - 1).looks(50).passed(), 0);
        assert_eq!(run.stir("rod", 1).passed(), 1);
        assert!(run.stir("rod", 500).succeeds());
    }
}

#[test]
fn only_the_named_tool_counts_and_only_once_the_step_is_due() {
    let mut run = Run::of([tare(), stir(Until::Seconds(9.0))]);
    assert_eq!(run.stir("rod", 50).press().stir("spatula", 50).stir("rod", 19).passed(), 1);
    assert_eq!(run.stir("rod", 1).passed(), 2);
}

#[test]
fn shaking_and_swirling_are_distinct_and_may_begin_during_the_lift() {
    for (motion, expected) in [(Motion::Shake, 2), (Motion::Swirl, 1)] {
        let until = Until::Seconds(9.0);
        let mut run =
            Run::of([hold("flask"), Operation::Agitate { vessel: "flask".into(), motion, until }]);
        run.lift("flask", 0.1);
        for _ in 0..20 {
            run.edit("flask", |own| own.agitation.shaken_s += 0.1).looks(1);
        }
        assert_eq!(run.passed(), expected);
    }
}

fn saline(until: Until) -> Run {
    let mut run = Run::of([
        pour("salt", "beaker", Grams(9.0)),
        pour("water", "beaker", Grams(100.0)),
        stir(until),
    ]);
    run.pour("salt", "beaker", 9.0).pour("water", "beaker", 100.0);
    run
}

#[test]
fn dissolved_means_under_one_per_cent_left() {
    let mut run = saline(Until::Dissolved);
    run.stir("rod", 20);
    while run.object("beaker").contents.undissolved_grams() > 0.09 {
        assert_eq!(run.looks(1).passed(), 2);
        run.object("beaker").contents.advance(0.05, 1.0);
    }
    assert_eq!(run.looks(1).passed(), 3);
}

#[test]
fn dissolving_by_itself_is_not_stirring() {
    let mut run = saline(Until::Dissolved);
    run.edit("beaker", |own| own.contents.settle());
    assert_eq!(run.looks(99).stir("rod", 19).passed(), 2);
    assert_eq!(run.stir("rod", 1).passed(), 3);
}

#[test]
fn either_end_will_do_when_both_are_given() {
    let either = || saline(Until::SecondsOrDissolved(30.0));
    assert_eq!(either().stir("rod", 89).passed(), 2);
    assert_eq!(either().stir("rod", 90).passed(), 3);
    assert_eq!(either().edit("beaker", |own| own.contents.settle()).stir("rod", 20).passed(), 3);
}
