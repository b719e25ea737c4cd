use labwright_judge::Reason;
use labwright_protocol::procedure::{Amount, Motion, Operation, Until};

use crate::run::Run;

fn dose(from: &str, to: &str, grams: f64) -> Operation {
    let (from, to, tool) = (from.into(), to.into(), Some("pipette".into()));
    Operation::Transfer { from, to, amount: Amount::Grams(grams), substance: None, tool }
}

fn fresh_tip() -> Operation {
    Operation::ChangeTip { pipette: "pipette".into() }
}

/// A film of 0.4% stays behind.
fn carry<'a>(run: &'a mut Run, from: &str, to: &str, grams: f64) -> &'a mut Run {
    run.flow(from, "pipette", grams).flow("pipette", to, 0.996 * grams).looks(10)
}

fn change_tip(run: &mut Run) -> &mut Run {
    run.flow("pipette", "pipette stand", 1.0).edit("pipette", |own| own.tips.count += 1).looks(1)
}

fn carried_over_g(run: &Run, step: usize) -> f64 {
    let found = &run.judge.verdict().steps[step].measurements;
    found.iter().find(|own| own.name == "carried over").unwrap().value
}

#[test]
fn the_film_in_a_reused_tip_is_recorded_and_fails_nothing_by_itself() {
    let mut run = Run::of([dose("water", "beaker", 0.9), dose("ethanol", "flask", 0.05)]);
    carry(&mut run, "water", "beaker", 0.9);
    assert!(carry(&mut run, "ethanol", "flask", 0.05).succeeds());
    assert_eq!(carried_over_g(&run, 0), 0.0);
    assert!((carried_over_g(&run, 1) - 0.0036).abs() < 1e-9);
}

#[test]
fn a_fresh_tip_must_come_before_the_next_dose() {
    let begun = || {
        let mut run =
            Run::of([dose("water", "beaker", 0.1), fresh_tip(), dose("ethanol", "flask", 0.1)]);
        carry(&mut run, "water", "beaker", 0.1);
        run
    };
    let reused = carry(&mut begun(), "ethanol", "flask", 0.1).failed();
    assert_eq!(reused, Some((Some(1), Reason::OutOfOrder)));
    let mut run = begun();
    assert!(carry(change_tip(&mut run), "ethanol", "flask", 0.1).succeeds());
    assert_eq!(carried_over_g(&run, 2), 0.0);
}

#[test]
fn the_limits_on_spills_and_strays_follow_the_smallest_dose() {
    let lose = |to: Option<&str>, grams| {
        let mut run = Run::of([dose("water", "beaker", 0.02)]);
        run.flow("water", "pipette", 0.02).flow("pipette", to, grams).failed().map(|own| own.1)
    };
    assert_eq!([lose(None, 0.0009), lose(Some("flask"), 0.0009)], [None, None]);
    assert_eq!(lose(None, 0.0011), Some(Reason::Spilled));
    assert_eq!(lose(Some("flask"), 0.0011), Some(Reason::WrongRoute));
    assert_eq!(lose(Some("pipette stand"), 0.02), Some(Reason::WrongRoute));
}

#[test]
fn every_stroke_is_needed_and_the_last_tip_must_be_discarded() {
    let motion = Motion::Pipette("pipette".into());
    let mut run =
        Run::of([Operation::Agitate { vessel: "water".into(), motion, until: Until::Times(3) }]);
    run.edit("pipette", |own| own.tips.worn = true);
    assert_eq!(run.edit("water", |own| own.agitation.strokes = 2).looks(5).passed(), 0);
    assert_eq!(run.edit("water", |own| own.agitation.strokes = 3).looks(1).passed(), 1);
    assert!(!run.succeeds());
    assert!(run.edit("pipette", |own| own.tips.worn = false).succeeds());
}
