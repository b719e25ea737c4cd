//! How props behave.

use glamx::DVec3;
use labwright_expert::Skill;
use labwright_harness::Episode;
use labwright_robot::Action;
use labwright_world::truth::Support;

use super::named;
use crate::start;

/// Pushes on an object for a second, with the arm at rest.
fn shove(episode: &mut Episode, object: usize, force: DVec3) {
    let still = Action(episode.state(Default::default()).try_into().unwrap());
    episode.push(object, force);
    (0..10).for_each(|_| episode.step(&[still]).unwrap());
}

#[test]
fn a_seated_part_has_the_published_play() {
    // Hole less shaft, in millimetres.
    let plays = [28.18 - 25.80, 42.86 - 37.20, 37.41 - 35.86, 18.01 - 16.54];
    let mut task = named("assembly-four-pairs");
    for pair in 0..4 {
        task.scene.objects[2 * pair].on = Some(task.scene.objects[2 * pair + 1].name.clone());
    }
    task.specification.ending.for_s = 1e3;
    let mut episode = Episode::new(&task, &start(0)).unwrap();
    for (pair, play) in plays.into_iter().enumerate() {
        let (part, base) = (2 * pair, 2 * pair + 1);
        let ends = [1.0, -1.0].map(|sign| {
            let own = &episode.truth().objects[part];
            let force = DVec3::X * sign * 0.8 * own.model.mass_kg * 9.81;
            shove(&mut episode, part, force);
            let objects = &episode.truth().objects;
            objects[part].middle().x - objects[base].middle().x
        });
        episode.push(part, DVec3::ZERO);
        let measured = 1e3 * (ends[0] - ends[1]);
        assert!((measured - play).abs() < 0.35 * play, "pair {pair}: {measured} mm, not {play}");
    }
}

#[test]
fn a_base_stands_free() {
    let task = named("assembly-two-pairs");
    let mut episode = Episode::new(&task, &start(0)).unwrap();
    let before = episode.truth().objects[1].pose.translation;
    shove(&mut episode, 1, DVec3::X * 0.5);
    assert!(episode.truth().objects[1].pose.translation.distance(before) > 0.05);
}

#[test]
fn an_overhanging_block_stands_only_while_it_is_held() {
    let task = named("blocks-two-towers");
    let mut program = task.program.clone();
    let Skill::Stack(last) = &mut program.skills[3].skill else { panic!() };
    last.aside_mm = 29.0;
    let played = Episode::play(&task, &start(0), |episode| {
        episode.record();
        episode.perform(&program);
    });
    let truths = played.recording.unwrap().truths;
    let on_top =
        |truth: &labwright_world::Truth| (truth.objects[5].middle().z - 0.125).abs() < 0.001;
    assert!(truths.iter().any(|own| on_top(own) && own.objects[5].held));
    assert_eq!(truths.last().unwrap().objects[5].support, Support::Bench);
    assert_eq!(played.result.steps_passed, 3);
}

#[test]
fn ink_needs_pressure() {
    let task = named("chores-erase-board");
    let mut program = task.program.clone();
    for call in &mut program.skills {
        if let Skill::Erase(own) = &mut call.skill {
            own.newtons = 0.8;
        }
    }
    let mut episode = Episode::new(&task, &start(0)).unwrap();
    episode.perform(&program);
    let ink = &episode.truth().objects[0].ink;
    assert!((0..8).all(|letter| labwright_world::ink::left_of(ink, letter) > 0.8));
}

#[test]
fn a_pyramid_that_is_a_little_out_of_true_comes_to_rest() {
    let task = named("blocks-pyramid");
    let mut program = task.program.clone();
    let Skill::Stack(last) = &mut program.skills[4].skill else { panic!() };
    last.aside_mm = 11.0;
    for index in 0..4 {
        let played = Episode::play(&task, &start(index), |episode| episode.perform(&program));
        assert_eq!(played.result.failure, None);
    }
}
