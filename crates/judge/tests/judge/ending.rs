use labwright_judge::{Reason, Status, Verdict};
use labwright_protocol::procedure::Amount::{All, Ml};
use labwright_protocol::procedure::{Place, Until};
use labwright_world::truth::Support;

use crate::run::{Run, hold, on, pour, put, stir, tare, weigh};

#[test]
fn success_takes_half_a_second_of_rest_and_is_final() {
    let mut run = Run::of([tare()]);
    run.press().truth.arms[0].speed = 0.0;
    assert_eq!(run.looks(5).judge.status(), Status::Running);
    assert!(run.judge.is_waiting());
    assert_eq!(run.looks(1).judge.status(), Status::Succeeded);
    let verdict = run.judge.verdict();
    assert_eq!((verdict.failure.as_ref(), verdict.steps[0].ended_s), (None, Some(0.1)));
    assert_eq!(run.flow("water", None, 50.0).judge.verdict(), verdict);
}

#[test]
fn everything_must_be_released_supported_and_still() {
    type Edit = fn(&mut Run, f64);
    let edits: [Edit; 5] = [
        |run, by| run.object("mat").touched = by > 1.0,
        |run, by| {
            run.object("rod").support = if by > 1.0 { Support::Nothing } else { Support::Bench }
        },
        |run, by| run.object("flask").velocity.y = 0.01 * by,
        |run, by| run.object("tube").spin = 15f64.to_radians() * by,
        |run, by| run.truth.arms[0].speed = 5f64.to_radians() * by,
    ];
    for edit in edits {
        let at = |by| {
            let mut run = Run::of([tare()]);
            run.truth.arms[0].speed = 0.0;
            edit(&mut run, by);
            let failure = run.press().looks(20).judge.verdict().failure;
            failure.map(|failure| (failure.step, failure.reason))
        };
        assert_eq!([at(0.95), at(1.05)], [None, Some((None, Reason::NotAtRest))]);
    }
}

#[test]
fn the_last_move_of_each_object_must_still_hold() {
    let mut run = Run::of([put("beaker", on("balance")), put("beaker", on("mat")), tare()]);
    for holder in ["balance", "mat"] {
        run.lift("beaker", 0.1).set_on("beaker", holder, [0.0; 3]).looks(3);
    }
    assert!(!run.lift("beaker", 0.1).put_back("beaker").press().succeeds());
    assert_eq!((run.failure().step, run.failure().reason), (Some(1), Reason::Undone));
    assert_eq!(run.passed(), 1);
    assert!(run.lift("beaker", 0.1).set_on("beaker", "mat", [0.0; 3]).succeeds());
}

#[test]
fn doing_nothing_passes_no_step_and_the_verdict_says_what_was_wanting() {
    for operation in [
        hold("beaker"),
        put("beaker", Place::Bench),
        pour("water", "beaker", Ml(5.0)),
        pour("water", "beaker", All),
        stir(Until::Dissolved),
        stir(Until::Seconds(0.1)),
        tare(),
        weigh(),
    ] {
        let mut run = Run::of([operation]);
        assert!(!run.succeeds());
        let failure = run.failure();
        assert_eq!(
            (failure.step, failure.reason, failure.seconds),
            (Some(0), Reason::NotDone, 1.0)
        );
        assert!(!failure.measured.passed());
        let json = serde_json::to_string(&run.judge.verdict()).unwrap();
        assert_eq!(serde_json::from_str::<Verdict>(&json).unwrap(), run.judge.verdict());
    }
}
