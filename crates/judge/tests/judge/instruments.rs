use crate::run::{Run, on, put, tare, weigh};

#[test]
fn a_press_counts_once_and_only_when_it_is_due() {
    let mut run = Run::of([put("beaker", on("balance")), tare(), tare()]);
    run.press().lift("beaker", 0.1).set_on("beaker", "balance", [0.0; 3]);
    assert_eq!(run.looks(20).passed(), 1);
    assert_eq!(run.press().looks(20).passed(), 2);
}

fn loaded() -> Run {
    let mut run = Run::of([weigh()]);
    run.lift("beaker", 0.1).looks(20).set_on("beaker", "balance", [0.0; 3]);
    run
}

#[test]
fn a_reading_takes_a_second_untouched_on_the_instrument() {
    assert!(!Run::of([weigh()]).looks(50).judge.is_waiting());
    assert_eq!(Run::of([weigh()]).looks(50).passed(), 0);
    let mut run = loaded();
    assert_eq!(run.looks(9).passed(), 0);
    assert!(run.judge.is_waiting());
    run.edit("beaker", |own| own.touched = true).looks(1).edit("beaker", |own| own.touched = false);
    assert_eq!(run.looks(9).passed(), 0);
    assert_eq!(run.looks(1).passed(), 1);
}

#[test]
fn a_reading_that_wanders_is_not_steady() {
    for (wander, expected) in [(0.02, 1), (0.03, 0)] {
        let mut run = loaded();
        for grams in [100.0, 100.0 + wander].repeat(4) {
            run.edit("balance", |own| own.reading = Some(grams)).looks(5);
        }
        assert_eq!(run.passed(), expected);
    }
}
