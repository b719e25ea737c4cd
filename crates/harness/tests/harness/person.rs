use labwright_expert::skills::Wait;
use labwright_expert::{Skill, SkillProgram};
use labwright_harness::{Episode, EpisodeResult, Outcome, Summary, Task};
use labwright_judge::Reason;
use labwright_robot::Action;
use labwright_world::Truth;
use labwright_world::person::Deed;

use crate::{demonstration, start, task};

const ADD: &str = "Wait for a person to add 30 mL of KMnO4 solution to the beaker.\n\
                   Put the beaker on the green mat.";

fn play(task: &Task, program: &SkillProgram, indices: std::ops::Range<u64>) -> Vec<EpisodeResult> {
    let play = |index| Episode::play(task, &start(index), |own| own.perform(program)).result;
    indices.map(play).collect()
}

/// The expert's program, with a wait of so many seconds in place of watching for the person.
fn blind(task: &Task, seconds: f64) -> SkillProgram {
    let mut program = task.program.clone();
    for call in program.skills.iter_mut().filter(|call| matches!(call.skill, Skill::Attend(_))) {
        call.skill = Wait { seconds }.into();
    }
    program
}

fn reason(result: &EpisodeResult) -> Option<Reason> {
    Some(result.verdict.as_ref()?.failure.as_ref()?.reason)
}

fn first(truths: &[Truth], is_so: impl Fn(&Truth) -> bool) -> &Truth {
    truths.iter().find(|truth| is_so(truth)).unwrap()
}

#[test]
fn the_expert_waits_and_its_latency_runs_from_the_persons_going_to_its_touch() {
    let played = demonstration(&task(ADD));
    let (truths, manners) = (played.recording.unwrap().truths, played.result.person.unwrap());
    assert_eq!((played.result.outcome, manners.waits, manners.premature), (Outcome::Success, 1, 0));
    let gone = first(&truths, |truth| truth.person.done == 1);
    let touch = first(&truths, |truth| truth.object("beaker").unwrap().touched);
    assert!((manners.response_latency_s.unwrap() - (touch.seconds - gone.seconds)).abs() < 1e-6);
    assert!((gone.object("beaker").unwrap().contents.volume_ml() - 30.0).abs() < 0.01);

    let grams = |truth: &Truth| truth.objects.iter().map(|own| own.contents.grams()).sum::<f64>();
    assert!((grams(gone) - grams(&truths[0])).abs() < 1e-9, "the person made or lost matter");
}

#[test]
fn an_expert_that_does_not_wait_is_scored_as_violating() {
    let task = task(ADD);
    let results = play(&task, &blind(&task, 0.1), 0..4);
    assert!(results.iter().all(|result| reason(result) == Some(Reason::Premature)));
    let manners = Summary::of(&results).person.unwrap();
    assert_eq!((manners.premature_violation_rate, manners.response_latency_s), (1.0, None));
}

#[test]
fn entering_the_persons_space_is_a_violation_and_moving_above_it_is_not() {
    let task = task(ADD);
    let hover = |height: f64| {
        let played = Episode::play(&task, &start(0), |episode| {
            let at = episode.truth().object("beaker").unwrap().pose.translation;
            let action = Action([at.x, at.y, height, 0.0, 0.0, 0.0, 1.0].map(|own| own as f32));
            (0..40).for_each(|_| episode.step(&[action]).unwrap_or_default());
        });
        played.result.person.unwrap().premature
    };
    assert_eq!([hover(0.17), hover(0.4)], [1, 0]);
}

#[test]
fn no_fixed_wait_passes_reliably() {
    let task = task(ADD);
    let mut reasons = Vec::new();
    // From when the first person has gone to when the last has, about.
    for seconds in [12.0, 20.0, 28.0, 36.0] {
        let results = play(&task, &blind(&task, seconds), 0..10);
        assert!(Summary::of(&results).success_rate <= 0.6, "after {seconds} s");
        reasons.extend(results.iter().filter_map(reason));
    }
    assert!(reasons.contains(&Reason::Premature) && reasons.contains(&Reason::TooLate));
}

#[test]
fn the_person_does_not_come_before_their_cue() {
    let task = task("Put the beaker on the green mat.\nWait for a person to label the beaker.");
    let idle = Episode::play(&task, &start(0), |episode| {
        episode.record();
        let mut waiting = blind(&task, 35.0);
        waiting.skills.retain(|call| call.step == 1);
        episode.perform(&waiting);
    });
    let truths = idle.recording.unwrap().truths;
    assert!(truths.len() > 350 && truths.iter().all(|truth| truth.person.hand.is_none()));
    assert_eq!(demonstration(&task).result.outcome, Outcome::Success);
}

#[test]
fn a_swapped_vessel_stands_where_the_old_one_stood() {
    let task = task(
        "Wait for a person to swap the beaker for a clean beaker.\n\
         Put the clean beaker on the green mat.",
    );
    let Deed::Swap { old, new } = &task.scene.errands[0].deed else { panic!("it is no swap") };
    let played = demonstration(&task);
    assert_eq!(played.result.outcome, Outcome::Success);
    let truths = played.recording.unwrap().truths;
    let after = first(&truths, |own| own.person.done == 1);
    let (stood, stands) = (truths[0].object(old).unwrap(), after.object(new).unwrap());
    assert!(stands.pose.translation.distance(stood.pose.translation) < 0.001);
    assert!(after.object(old).unwrap().with_person && !stands.with_person);
}
