//! The dexterity suite, played and certified.

mod near_misses;
mod props;

use labwright_harness::suite::{Entry, Suite};
use labwright_harness::trial::Goal;
use labwright_harness::{CertifyOptions, Episode, Outcome, Split, Start, Task, certify};
use rayon::prelude::*;

fn named(name: &str) -> Task {
    Entry::named(name).unwrap().task().unwrap()
}

fn rigid() -> Vec<Task> {
    let entries = Suite::Dexterity.entries().filter(|own| own.scenario != "towel");
    entries.map(|own| own.task().unwrap()).collect()
}

#[test]
fn each_rigid_task_certifies_with_a_near_miss_rejected() {
    assert_eq!((Suite::Dexterity.entries().count(), rigid().len()), (13, 11));
    for task in rigid() {
        let options = CertifyOptions { seeds: 1, ..CertifyOptions::default() };
        let certificate = certify(&task, &options, &|_| ()).certificate;
        assert!(certificate.certified, "{}: {:#?}", task.name, certificate.diagnostics);
        assert!(certificate.recoveries.is_empty() && certificate.couplings.is_empty());
        let is_near = |name: &str| name != "idle" && !name.ends_with("left out");
        assert!(certificate.wrong_runs.iter().any(|own| is_near(&own.name)), "{}", task.name);
    }
}

#[test]
fn the_expert_copes_with_props_of_other_sizes() {
    rigid().par_iter().with_max_len(1).for_each(|task| {
        let start = Start::new(Split::NewObjects, 0);
        let layout = task.layout(&start).unwrap();
        assert!(layout.objects.iter().any(|own| task.catalogue().get(&own.model.id).is_err()));
        let played = Episode::play(task, &start, |episode| episode.perform(&task.program));
        assert_eq!(
            played.result.outcome,
            Outcome::Success,
            "{}: {:?}",
            task.name,
            played.result.failure
        );
    });
}

#[test]
fn an_instruction_keeps_back_what_its_picture_or_video_shows() {
    let shown = Suite::Dexterity.entries().map(|own| own.task().unwrap());
    let shown: Vec<_> = shown.filter(|own| own.goal != Goal::Text).collect();
    assert_eq!(shown.len(), 9);
    for task in shown {
        for secret in
            ["pyramid", "tower", "blue", "grey", "five", "two", "ring ", "fit", "fold", "together"]
        {
            assert!(!task.instruction.to_lowercase().contains(secret), "{}: {secret}", task.name);
        }
    }
}

#[test]
fn a_task_opens_from_its_folder_as_it_was_saved() {
    for entry in Suite::Dexterity.entries() {
        let task = entry.task().unwrap();
        let folder = crate::folder::saved(&task);
        assert_eq!(Task::load(folder.path()).unwrap(), task);
    }
}

#[test]
fn no_die_starts_on_its_face_and_every_other_face_comes_up() {
    let task = named("dice-six");
    let faces = (0..40).map(|index| {
        let layout = task.layout(&Start::new(Split::Train, index)).unwrap();
        labwright_world::catalogue::face_up(layout.objects[0].pose.rotation).0
    });
    assert_eq!(faces.collect::<std::collections::BTreeSet<_>>(), [1, 2, 3, 4, 6].into());
}
