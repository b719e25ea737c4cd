use labwright_judge::Reason;
use labwright_protocol::procedure::Amount::{All, Grams};

use crate::run::{Run, scoop};

fn spoon<'a>(run: &'a mut Run, from: &str, taken: f64, given: f64) -> &'a mut Run {
    run.flow(from, "spatula", taken).flow("spatula", "beaker", given).looks(10)
}

#[test]
fn spoonfuls_add_up_and_the_excess_may_go_back() {
    let mut run = Run::of([scoop("salt", "beaker", Grams(3.0))]);
    assert_eq!(spoon(&mut run, "salt", 2.0, 2.0).passed(), 0);
    assert_eq!(spoon(&mut run, "salt", 2.0, 1.0).passed(), 1);
    assert!(run.flow("spatula", "salt", 1.0).succeeds());
}

#[test]
fn the_named_tool_and_source_must_be_used() {
    let dose = || Run::of([scoop("salt", "beaker", Grams(2.0))]);
    let astray = Some((Some(0), Reason::WrongRoute));
    assert_eq!(dose().pour("salt", "beaker", 2.0).failed(), astray);
    assert_eq!(spoon(&mut dose(), "sugar", 2.0, 2.0).failed(), astray);
}

#[test]
fn what_is_left_in_the_tool_is_traced_to_its_source() {
    let both = |tipped_back| {
        let mut run = Run::of(["salt", "sugar"].map(|from| scoop(from, "beaker", Grams(1.0))));
        spoon(&mut run, "salt", 1.5, 1.0).flow("spatula", "salt", tipped_back);
        spoon(&mut run, "sugar", 1.0, 1.5 - tipped_back);
        run
    };
    assert!(both(0.5).succeeds());
    assert_eq!(both(0.0).failed(), Some((Some(0), Reason::TooMuch)));
}

#[test]
fn a_source_is_not_emptied_while_the_tool_holds_the_rest() {
    let mut run = Run::of([scoop("salt", "beaker", All)]);
    assert_eq!(spoon(&mut run, "salt", 200.0, 190.0).passed(), 0);
    assert!(run.flow("spatula", "beaker", 5.0).looks(6).succeeds());
}
