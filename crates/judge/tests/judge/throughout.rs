use labwright_judge::Reason;
use labwright_protocol::procedure::Amount::Ml;
use labwright_world::truth::Support;

use crate::run::{Run, pour, tare};

#[test]
fn spills_are_limited_by_what_is_transferred() {
    for (ml, limit) in [(10.0, 0.2), (160.0, 0.8)] {
        let mut run = Run::of([pour("water", "beaker", Ml(ml))]);
        assert_eq!(run.flow("water", None, limit * 0.98).failed(), None);
        assert_eq!(
            run.flow("water", None, limit * 0.04).failed(),
            Some((Some(0), Reason::Spilled))
        );
    }
}

#[test]
fn any_vessel_left_tilted_has_toppled_for_good() {
    let mut run = Run::of([tare()]);
    assert_eq!(run.tilt("flask", 29.0).tilt("rod", 90.0).looks(5).failed(), None);
    assert_eq!(run.lift("beaker", 0.1).tilt("beaker", 120.0).looks(5).failed(), None);
    assert_eq!(run.edit("beaker", |own| own.held = false).looks(1).failed(), None);
    run.tilt("flask", 31.0).looks(1).tilt("flask", 0.0).press();
    assert_eq!((run.failed(), run.passed()), (Some((Some(0), Reason::Toppled)), 0));
    assert!(run.failure().message.contains("flask"));
}

#[test]
fn a_fall_is_seen_even_between_two_looks() {
    for (metres, expected) in [(0.024, None), (0.026, Some((Some(0), Reason::Dropped)))] {
        let mut run = Run::of([tare()]);
        run.lift("rod", metres).edit("rod", |own| {
            (own.held, own.touched, own.support) = (false, false, Support::Bench);
            own.pose.translation.z = 0.0;
        });
        assert_eq!(run.looks(1).failed(), expected);
    }
}

#[test]
fn a_slow_fall_adds_up_but_being_lowered_does_not() {
    for (touched, expected) in [(true, None), (false, Some((Some(0), Reason::Dropped)))] {
        let mut run = Run::of([tare()]);
        run.lift("beaker", 0.2).edit("beaker", |own| (own.held, own.touched) = (touched, touched));
        for _ in 0..3 {
            run.edit("beaker", |own| own.pose.translation.z -= 0.01).looks(1);
        }
        assert_eq!(run.failed(), expected);
    }
}
