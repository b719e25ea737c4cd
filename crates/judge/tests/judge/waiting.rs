use labwright_judge::Reason;
use labwright_protocol::procedure::Amount::Grams;
use labwright_protocol::procedure::{Operation, Until};

use crate::run::{Run, on, pour, put, stir, tare, wait};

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
