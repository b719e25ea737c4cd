use glamx::DVec3;
use labwright_expert::{Bench, Stopped, perform};
use labwright_harness::{Episode, EpisodeResult, Outcome, RandomActions};
use labwright_judge::Reason;
use labwright_robot::{Action, Controller, Description, Robot};
use labwright_sim::Sim;
use labwright_world::Truth;
use labwright_world::truth::Support;

use crate::{MOVE, POUR, demonstration, start, task};

fn message(result: &EpisodeResult) -> &str {
    &result.failure.as_ref().expect("it should have failed").message
}

#[test]
fn recorded_actions_replay_to_the_same_result() {
    let task = task(POUR);
    let played = demonstration(&task);
    assert_eq!(played.result.outcome, Outcome::Success);
    let recording = played.recording.unwrap();
    assert_eq!(recording.truths.len(), recording.actions.len() + 1);
    let replay = |index| {
        Episode::play(&task, &start(index), |episode| {
            let _ = recording.actions.iter().try_for_each(|action| episode.step(action));
        })
    };
    assert_eq!(replay(0).result, played.result);
    assert_eq!(replay(1).result.outcome, Outcome::Failure);
}

/// Shows the expert one object beside where it really is.
struct Squint<'a> {
    episode: &'a mut Episode,
    object: usize,
    seen: Truth,
}

impl Bench for Squint<'_> {
    fn description(&self) -> &Description {
        self.episode.description()
    }

    fn truth(&self) -> &Truth {
        &self.seen
    }

    fn step(&mut self, action: Action) -> Result<(), Stopped> {
        self.episode.step(&[action])?;
        self.seen = self.episode.truth().clone();
        self.seen.objects[self.object].pose.translation.x -= 0.08;
        Ok(())
    }
}

#[test]
fn a_pour_that_misses_spills_and_fails() {
    let task = task(POUR);
    let played = Episode::play(&task, &start(0), |episode| {
        episode.record();
        let seen = episode.truth().clone();
        let object = seen.index_of("beaker").unwrap();
        assert!(perform(&task.program, &mut Squint { episode, object, seen }).is_err());
    });
    assert_eq!(played.result.outcome, Outcome::Failure);
    assert_eq!(played.result.verdict.unwrap().failure.unwrap().reason, Reason::Spilled);
    let last = played.recording.unwrap().truths.pop().unwrap();
    assert!(last.spilled_ml() > 0.0 && !last.puddles.is_empty());
    assert!(last.object("beaker").unwrap().contents.grams() < 1.0);
}

#[test]
fn a_numerical_blow_up_ends_as_infrastructure() {
    let task = task(MOVE);
    let played = Episode::play(&task, &start(0), |episode| {
        let beaker = episode.truth().index_of("beaker").unwrap();
        episode.push(beaker, DVec3::Z * 1e14);
        episode.perform(&task.program);
    });
    assert_eq!(played.result.outcome, Outcome::Infrastructure);
    assert!(message(&played.result).contains("the physics failed"), "{:?}", played.result);
    assert_eq!(demonstration(&task).result.outcome, Outcome::Success);
}

#[test]
fn a_solver_that_panics_ends_as_infrastructure() {
    let result = Episode::play(&task(MOVE), &start(0), |_| panic!("out of ideas")).result;
    assert_eq!(result.outcome, Outcome::Infrastructure);
    assert!(message(&result).contains("out of ideas"));
}

#[test]
fn an_action_that_is_not_a_number_costs_the_episode() {
    let result = Episode::play(&task(MOVE), &start(0), |episode| {
        assert_eq!(episode.step(&[Action([f32::NAN; 7])]), Err(Stopped));
    })
    .result;
    assert_eq!(result.outcome, Outcome::Failure);
    assert!(message(&result).contains("not finite"));
}

#[test]
fn only_the_judge_can_pass_an_episode() {
    let ended_as = |outcome| {
        Episode::play(&task(MOVE), &start(0), |episode| episode.end(outcome, None)).result.outcome
    };
    assert_eq!(ended_as(Outcome::Success), Outcome::Failure);
    assert_eq!(ended_as(Outcome::Budget), Outcome::Budget);
}

#[test]
fn reaching_the_limit_is_a_failure() {
    let mut task = task(MOVE);
    task.max_actions = 12;
    let result = demonstration(&task).result;
    assert_eq!((result.outcome, result.simulated_s), (Outcome::Failure, 1.2));
    assert!(message(&result).contains("limit of 12 actions"));
}

#[test]
fn standing_still_ends_soon_unless_time_is_all_that_is_wanted() {
    let idle = |text| Episode::play(&task(text), &start(0), |_| {}).result;
    assert!(idle(MOVE).simulated_s < 3.0);
    let waited = idle("Wait for 8 seconds.\nPut the beaker on the green mat.");
    assert_eq!((waited.outcome, waited.steps_passed), (Outcome::Failure, 1));
}

#[test]
fn matter_is_conserved_under_random_actions() {
    let task = task("Add 60 mL of water, 40 mL of ethanol and 20 g of salt to a beaker.");
    let grams_of = |truth: &Truth, substance: &str| -> f64 {
        let puddles = truth.puddles.iter().map(|puddle| &puddle.contents);
        let everywhere = truth.objects.iter().map(|object| &object.contents).chain(puddles);
        everywhere.map(|mixture| mixture.grams_of(substance)).sum()
    };
    let mut spilled_ml = 0.0;
    for index in 0..3 {
        // The simulator alone, since the judge would end an episode at its first spill.
        let (robot, (layout, first)) = (task.robot(), task.start(&start(index)).unwrap());
        let (mut sim, mut controller) =
            (Sim::new(&layout, &robot).unwrap(), Controller::new(&robot));
        for action in RandomActions::new(&start(index)).take(300) {
            sim.execute(&controller.ticks(&robot, &[action]).unwrap()).unwrap();
            for reagent in &task.scene.reagents {
                let gained = grams_of(sim.truth(), &reagent.name) - grams_of(&first, &reagent.name);
                assert!(gained.abs() < 1e-8, "{gained} g of {} from nowhere", reagent.name);
            }
        }
        spilled_ml += sim.truth().spilled_ml();
    }
    assert!(spilled_ml > 20.0, "only {spilled_ml} mL was knocked over");
}

#[test]
fn a_lid_that_is_knocked_off_has_not_been_taken_off() {
    let task = task("Take the lid off the petri dish.");
    assert_eq!(demonstration(&task).result.outcome, Outcome::Success);
    let played = Episode::play(&task, &start(0), |episode| {
        let (dish, arm) = (0, &task.robot().arms[0]);
        let still = Action::new(&arm.frames(&arm.home()).grasp, 1.0);
        let lid = episode.truth().objects[dish].closure.unwrap();
        let weight = 9.81 * episode.truth().objects[lid].model.mass_kg;
        // Nudges, so that it slides off and is not thrown.
        while episode.truth().objects[lid].support == Support::Object(dish) {
            let is_slow = episode.truth().objects[lid].velocity.length() < 0.02;
            episode.push(lid, DVec3::X * weight * if is_slow { 1.3 } else { 0.0 });
            Bench::step(episode, still).unwrap();
        }
        episode.push(lid, DVec3::ZERO);
    });
    assert!(message(&played.result).contains("lifted off: no"), "{:?}", played.result.failure);
}
