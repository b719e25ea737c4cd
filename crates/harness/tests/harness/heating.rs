//! Knobs, sources of heat and mixers, from the text to the verdict.

use labwright_expert::Skill;
use labwright_harness::{CertifyOptions, Outcome, Task, certify};
use labwright_judge::Reason;
use labwright_world::{ObjectState, Truth};

use crate::{demonstration, task};

const HOLD: &str = "Heat 150 mL of water in a beaker on the hot plate to 60 °C and hold it there \
                    for 10 minutes.\nSwitch the hot plate off.";

/// Of an episode that must pass.
fn truths(task: &Task) -> Vec<Truth> {
    let played = demonstration(task);
    assert_eq!(played.result.outcome, Outcome::Success, "{:?}", played.result.failure);
    played.recording.unwrap().truths
}

fn of_kind<'a>(truth: &'a Truth, kind: &str) -> &'a ObjectState {
    truth.objects.iter().find(|object| object.model.kind == kind).unwrap()
}

/// The least and the most.
fn celsius(truths: &[Truth], kind: &str) -> (f64, f64) {
    let each = truths.iter().map(|truth| of_kind(truth, kind).contents.celsius());
    each.fold((f64::MAX, f64::MIN), |(least, most), own| (least.min(own), most.max(own)))
}

/// Where and why the expert fails, counted from 0.
fn failure(task: &Task) -> (Option<usize>, Reason) {
    let failure = demonstration(task).result.verdict.unwrap().failure.unwrap();
    (failure.step, failure.reason)
}

#[test]
fn a_temperature_and_its_time_are_missed_narrowly_and_rejected() {
    let options = CertifyOptions { seeds: 1, ..CertifyOptions::default() };
    let certificate = certify(&task(HOLD), &options, &|_| {}).certificate;
    assert!(certificate.certified, "{:#?}", certificate.diagnostics);
    for miss in ["too hot", "too cold"] {
        let mut runs = certificate.wrong_runs.iter();
        assert!(runs.any(|run| run.name.contains(miss) && run.rejected), "{miss}");
    }
}

#[test]
fn switching_off_before_the_time_is_up_is_too_early() {
    let mut task = task(HOLD);
    let mut step = None;
    for call in &mut task.program.skills {
        if let Skill::Temper(temper) = &mut call.skill {
            temper.seconds /= 2.0;
            step = Some(call.step);
        }
    }
    assert_eq!(failure(&task), (step, Reason::TooEarly));
}

#[test]
fn a_knob_stays_where_it_is_left_and_a_few_steps_off_will_not_do() {
    let mut task = task("Set the hot plate to 240 °C.\nSwitch the hot plate on.");
    let last = truths(&task).pop().unwrap();
    let plate = of_kind(&last, "hot plate");
    assert_eq!((plate.settings[0], plate.running), (240.0, true));
    assert!((plate.parts[0].to_degrees() - 1.5 * 220.0).abs() < 0.75);

    let Skill::Turn(turn) = &mut task.program.skills[0].skill else { panic!("it turns first") };
    turn.value = 238.0;
    assert_eq!(failure(&task), (Some(0), Reason::NotDone));
}

#[test]
fn a_tube_takes_the_temperature_of_each_bath() {
    let text = "Add 10 mL of water to a test tube.\nIncubate it in the water bath at 42 °C for 5 \
                minutes.\nKeep it on ice for 5 minutes.";
    let (least, most) = celsius(&truths(&task(text)), "test tube");
    assert!((0.0..4.0).contains(&least) && (41.0..=42.0).contains(&most), "{least}, {most}");
}

#[test]
fn a_vortexed_tube_is_held_over_the_flame_without_overshooting() {
    let text = "Add 10 mL of water to a test tube.\nVortex it for 5 seconds.\nHeat it over the \
                alcohol lamp to 50 °C.";
    let (_, most) = celsius(&truths(&task(text)), "test tube");
    assert!((49.0..52.5).contains(&most), "{most}");
}

#[test]
fn a_stirrer_dissolves_salt_only_with_a_bar() {
    let text = "Add 5 g of salt and 50 mL of water to a beaker.\nStir it on the magnetic stirrer \
                until dissolved.";
    let mut task = task(text);
    let last = truths(&task).pop().unwrap();
    assert!(of_kind(&last, "beaker").contents.undissolved_grams() < 0.05);
    assert!(!of_kind(&last, "magnetic stirrer").running);

    task.scene.objects.iter_mut().for_each(|object| object.stir_bar = false);
    assert_eq!(failure(&task), (Some(task.procedure.steps.len() - 1), Reason::NotDone));
}
