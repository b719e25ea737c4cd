//! The judge, shown the end of a good run with one thing altered.

use glamx::{DPose3, DQuat, DVec3};
use labwright_harness::{Outcome, Task};
use labwright_judge::{Judge, Reason, Verdict};
use labwright_world::Truth;
use labwright_world::cloth::{COLUMNS, ROWS};

use super::named;
use crate::demonstration;

struct Run {
    task: Task,
    truths: Vec<Truth>,
}

impl Run {
    fn of(name: &str) -> Self {
        let task = named(name);
        let played = demonstration(&task);
        assert_eq!(played.result.outcome, Outcome::Success, "{:?}", played.result.failure);
        Self { task, truths: played.recording.unwrap().truths }
    }

    /// As after an agent's trial, which is judged on how the bench is left.
    fn ending(&self, alter: impl Fn(&mut Truth)) -> Verdict {
        let mut judge = Judge::new(&self.task.specification, &self.truths[0]).unwrap();
        judge.defer_ending(true);
        self.truths.iter().for_each(|truth| _ = judge.observe(truth));
        judge.defer_ending(false);
        let mut last = self.truths.last().unwrap().clone();
        alter(&mut last);
        for _ in 0..30 {
            last.seconds += 0.1;
            judge.observe(&last);
        }
        judge.verdict()
    }

    fn passes_with(&self, name: &str, change: DPose3) -> bool {
        let moved = self.ending(|truth| {
            let index = truth.index_of(name).unwrap();
            let own = &mut truth.objects[index];
            let about = DPose3::from_translation(own.middle());
            own.pose = about * change * about.inverse() * own.pose;
        });
        moved.succeeded
    }
}

fn shift(x_mm: f64, z_mm: f64) -> DPose3 {
    DPose3::from_translation(DVec3::new(x_mm, 0.0, z_mm) / 1e3)
}

#[test]
fn a_part_must_be_home_and_may_be_either_way_up() {
    let run = Run::of("assembly-two-pairs");
    assert!(run.passes_with("hex nut", shift(0.0, 1.5)));
    assert!(!run.passes_with("hex nut", shift(0.0, 2.5)));
    assert!(!run.passes_with("hex nut", shift(40.0, 0.0)));
    assert!(run.passes_with("hex nut", DPose3::rotation(DVec3::X * std::f64::consts::PI)));
}

#[test]
fn a_pyramid_is_judged_by_place_and_colour_and_after_withdrawal() {
    let run = Run::of("blocks-pyramid");
    assert!(run.passes_with("grey block 3", shift(11.0, 0.0)));
    assert!(!run.passes_with("grey block 3", shift(14.0, 0.0)));
    assert!(run.passes_with("grey block 3", DPose3::from_rotation(DQuat::from_rotation_y(1.57))));
    let exchanged = |one: usize, other: usize| {
        run.ending(|truth| {
            let poses = (truth.objects[other].pose, truth.objects[one].pose);
            (truth.objects[one].pose, truth.objects[other].pose) = poses;
        })
    };
    assert!(exchanged(0, 1).succeeded && exchanged(3, 5).succeeded);
    assert_eq!(exchanged(2, 5).failure.unwrap().reason, Reason::Undone);
    let lingering =
        run.ending(|truth| truth.arms[0].grasp = truth.objects[5].middle() + DVec3::Z * 0.07);
    assert_eq!(lingering.failure.unwrap().measured.name, "hand withdrawn by");
}

#[test]
fn a_throw_must_leave_a_moving_hand_short_of_the_bowl() {
    let run = Run::of("throw-potato");
    let passes = |alter: fn(&mut labwright_world::truth::Launch)| {
        run.ending(|truth| alter(truth.objects[0].launch.as_mut().unwrap())).succeeded
    };
    assert!(passes(|_| {}));
    assert!(!passes(|own| own.velocity *= 0.3));
    assert!(!passes(|own| own.velocity.z = -own.velocity.z));
    assert!(!passes(|own| own.from *= 1.3));
}

#[test]
fn erasing_earns_credit_by_the_letter() {
    let run = Run::of("chores-erase-board");
    let with_left = |letters: &'static [usize]| {
        run.ending(move |truth| {
            let spots = truth.objects[0].ink.iter_mut();
            spots.filter(|own| letters.contains(&own.letter)).for_each(|own| own.left = 0.1);
        })
    };
    // Picking the eraser up is a stage too.
    assert_eq!([&[][..], &[0], &[1, 4, 6]].map(|own| with_left(own).steps_passed), [10, 8, 6]);
}

#[test]
fn a_towel_is_folded_by_friction_and_a_loose_corner_fails() {
    let run = Run::of("towel-together");
    assert!(run.ending(|_| {}).succeeded);
    for (corner, by) in
        [(0, DVec3::X), (COLUMNS - 1, DVec3::Y * 2.5), ((ROWS - 1) * COLUMNS, DVec3::Z * 1.5)]
    {
        let loose = run
            .ending(|truth| truth.objects[0].cloth.as_mut().unwrap().points[corner] += 0.08 * by);
        assert_eq!(loose.failure.unwrap().reason, Reason::Undone, "{corner}");
    }
    // The same run is not one end and then the other.
    let in_turn = Run { task: named("towel-in-turn"), ..run };
    assert_eq!(in_turn.ending(|_| {}).steps_passed, 1);
}
