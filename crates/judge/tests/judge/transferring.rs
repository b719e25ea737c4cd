use labwright_judge::Reason;
use labwright_protocol::procedure::Amount::{All, Grams, Ml, Share};
use labwright_protocol::procedure::Until;

use crate::run::{Run, pour, stir, tare};

#[test]
fn a_dose_passes_only_inside_its_band() {
    // The source, the amount, the grams that it means, and the tolerance.
    for (from, amount, grams, tolerance) in [
        ("water", Ml(20.0), 19.96, 0.03),
        ("water", Ml(19.0), 18.962, 0.05),
        ("ethanol", Ml(100.0), 78.9, 0.03),
        ("ethanol", Grams(16.0), 16.0, 0.03),
        ("water", Grams(16.0), 16.0, 0.05),
        ("water", Share(0.25), 50.0, 0.03),
        ("salt", Grams(5.0), 5.0, 0.02),
        ("salt", Grams(4.9), 4.9, 0.05),
    ] {
        let off_by = |tolerances: f64| {
            let mut run = Run::of([pour(from, "beaker", amount)]);
            run.pour(from, "beaker", grams * (1.0 + tolerances * tolerance));
            (!run.succeeds()).then(|| run.failure().reason)
        };
        let expected = [Some(Reason::NotDone), None, None, Some(Reason::TooMuch)];
        assert_eq!([-1.02, -0.98, 0.98, 1.02].map(off_by), expected, "{from} {amount:?}");
    }
}

#[test]
fn sweeping_through_the_band_is_not_a_dose() {
    let mut run = Run::of([pour("water", "beaker", Grams(100.0))]);
    run.lift("water", 0.1).flow("water", "beaker", 97.5);
    for _ in 0..20 {
        assert_eq!(run.flow("water", "beaker", 0.1).passed(), 0);
    }
    assert_eq!(run.looks(5).passed(), 0);
    assert_eq!(run.looks(1).passed(), 1);
}

#[test]
fn a_late_excess_fails_the_step_that_had_passed() {
    let mut run = Run::of([pour("water", "beaker", Grams(100.0)), tare(), tare()]);
    run.pour("water", "beaker", 100.0).press().pour("water", "beaker", 2.5);
    assert_eq!((run.failed(), run.passed()), (None, 2));
    assert!((run.judge.verdict().steps[0].measurements[0].value - 102.5).abs() < 1e-9);
    run.pour("water", "beaker", 1.0);
    assert_eq!((run.failed(), run.passed()), (Some((Some(0), Reason::TooMuch)), 0));
    let expected = "step 1 failed at 3.1 s: too much went into “beaker”; \
                    delivered: 103.5 g (needs 97 to 103 g)";
    assert_eq!(run.failure().to_string(), expected);
}

#[test]
fn two_doses_by_one_route_are_judged_apart() {
    let twice = || Run::of([0, 1].map(|_| pour("water", "beaker", Grams(10.0))));
    assert!(twice().pour("water", "beaker", 10.4).pour("water", "beaker", 10.4).succeeds());
    assert_eq!(twice().pour("water", "beaker", 20.0).failed(), Some((Some(0), Reason::TooMuch)));

    let paused = |then| {
        let mut run = twice();
        run.lift("water", 0.1).flow("water", "beaker", 10.0).looks(8);
        run.flow("water", "beaker", then).looks(8).put_back("water");
        run
    };
    assert!(paused(10.0).succeeds());
    assert!(paused(0.4).pour("water", "beaker", 10.4).succeeds());
    assert_eq!(paused(0.75).failed(), Some((Some(0), Reason::TooMuch)));
}

#[test]
fn all_leaves_three_per_cent_at_most() {
    let poured =
        |grams| Run::of([pour("water", "beaker", All)]).pour("water", "beaker", grams).succeeds();
    assert!(poured(194.1) && poured(200.0) && !poured(193.9));
    for amount in [All, Share(0.5)] {
        assert!(!Run::of([pour("flask", "beaker", amount)]).succeeds());
    }
}

#[test]
fn pouring_to_and_fro_counts_each_pour_once() {
    let there = || pour("water", "beaker", All);
    let mut run = Run::of([there(), pour("beaker", "water", All), there()]);
    run.pour("water", "beaker", 199.0).pour("beaker", "water", 198.0);
    assert!(!run.succeeds());
    assert!(run.pour("water", "beaker", 199.0).succeeds());

    let mut run = Run::of([there(), pour("beaker", "water", All), tare()]);
    run.pour("water", "beaker", 200.0).pour("beaker", "water", 200.0).pour("water", "beaker", 1.0);
    assert_eq!(run.failed(), Some((Some(2), Reason::WrongRoute)));
}

#[test]
fn the_wrong_vessel_fails_at_once_beyond_a_trace() {
    for (from, to) in [("water", "flask"), ("ethanol", "beaker")] {
        let mut run = Run::of([pour("water", "beaker", Ml(50.0))]);
        assert_eq!(run.flow(from, to, 0.075).failed(), None);
        assert_eq!(run.flow(from, to, 0.03).failed(), Some((Some(0), Reason::WrongRoute)));
        assert!(!run.pour("water", "beaker", 50.0).succeeds());
    }
}

#[test]
fn additions_keep_their_order() {
    let both = || Run::of(["water", "ethanol"].map(|from| pour(from, "beaker", Grams(50.0))));
    let out_of_order = Some((Some(0), Reason::OutOfOrder));
    assert_eq!(both().pour("ethanol", "beaker", 50.0).failed(), out_of_order);
    let mut short = both();
    short.pour("water", "beaker", 48.0).pour("ethanol", "beaker", 50.0);
    assert_eq!(short.failed(), out_of_order);
    assert_eq!(
        (short.failure().measured.value.round(), short.failure().measured.least),
        (48.0, Some(48.5))
    );
}

#[test]
fn the_next_pour_may_begin_before_the_dwell_is_over() {
    let mut run = Run::of(["beaker", "flask"].map(|to| pour("water", to, Grams(50.0))));
    run.flow("water", "beaker", 50.0).looks(1).flow("water", "flask", 50.0).looks(6);
    assert!(run.succeeds());
}

#[test]
fn a_second_dose_that_skips_a_step_fails_the_step_it_skips() {
    let dose = || pour("water", "beaker", Grams(10.0));
    let mut run = Run::of([dose(), stir(Until::Seconds(30.0)), dose()]);
    run.pour("water", "beaker", 10.0).pour("water", "beaker", 10.0);
    assert_eq!(run.failed(), Some((Some(1), Reason::OutOfOrder)));
}
