use labwright_judge::Reason;
use labwright_protocol::procedure::Amount::Grams;
use labwright_protocol::procedure::{Operation, Until};

use crate::run::{Run, hold, on, pour, put, stir, tare, wait};

#[test]
fn a_wait_may_fall_short_by_a_twentieth() {
    let mut run = Run::of([tare(), wait(10.0)]);
    assert!(!run.looks(200).judge.is_waiting());
    assert_eq!(run.press().looks(94).passed(), 1);
    assert!(run.judge.is_waiting());
    assert_eq!(run.looks(1).passed(), 2);
}

#[test]
fn beginning_the_next_step_early_fails_the_wait() {
    type Begin = fn(&mut Run) -> &mut Run;
    let nexts: [(Operation, Begin); 4] = [
        (pour("water", "beaker", Grams(9.0)), |run| run.flow("water", "beaker", 1.0)),
        (stir(Until::Dissolved), |run| run.stir("rod", 11)),
        (put("beaker", on("mat")), |run| run.lift("beaker", 0.1)),
        (tare(), Run::press),
    ];
    for (next, begin) in nexts {
        let after = |looks| begin(Run::of([wait(10.0), next.clone()]).looks(looks)).failed();
        assert_eq!([after(80), after(95)], [Some((Some(0), Reason::TooEarly)), None]);
    }
}

#[test]
fn a_wait_begins_when_the_stirring_before_it_ends() {
    let ten_seconds = || stir(Until::Seconds(30.0));
    let mut run = Run::of([ten_seconds(), wait(10.0), ten_seconds()]);
    assert_eq!(run.stir("rod", 130).looks(94).passed(), 1);
    assert_eq!(run.looks(1).stir("rod", 89).passed(), 2);
    assert!(run.stir("rod", 1).succeeds());
}

#[test]
fn what_was_picked_up_stays_in_the_hand_through_the_wait() {
    let after = |looks| {
        let mut run = Run::of([hold("beaker"), wait(5.0), wait(5.0)]);
        run.lift("beaker", 0.1).looks(looks).put_back("beaker").failed()
    };
    assert_eq!([after(90), after(96)], [Some((Some(2), Reason::TooEarly)), None]);
}

#[test]
fn what_is_in_the_hand_may_be_rested_during_a_wait_but_not_delivered() {
    for (holder, expected) in [("balance", None), ("mat", Some((Some(1), Reason::TooEarly)))] {
        let steps = [pour("water", "beaker", Grams(9.0)), wait(10.0), put("water", on("mat"))];
        let mut run = Run::of(steps);
        run.lift("water", 0.1).flow("water", "beaker", 9.0).looks(10);
        assert_eq!(run.set_on("water", holder, [0.0; 3]).looks(1).failed(), expected);
    }
}
