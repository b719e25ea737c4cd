use std::collections::BTreeSet;

use labwright_harness::suite::{Entry, Listing, Suite};
use labwright_harness::{Episode, Split, Start, Task};
use labwright_protocol::{Amount, Operation};
use rayon::prelude::*;

fn task(entry: &Entry) -> Task {
    entry.task().unwrap_or_else(|check| panic!("{}: {:#?}", entry.name, check.diagnostics))
}

fn listings(suite: Suite) -> Vec<Listing> {
    suite.entries().map(|entry| Listing::of(entry, &task(entry))).collect()
}

#[test]
fn the_suite_is_as_broad_as_it_promises() {
    let tasks = listings(Suite::Lab);
    let count = |test: &dyn Fn(&Listing) -> bool| tasks.iter().filter(|own| test(own)).count();
    let distinct =
        |part: fn(&Listing) -> &String| tasks.iter().map(part).collect::<BTreeSet<_>>().len();
    assert!(tasks.len() >= 315);
    assert_eq!(distinct(|own| &own.name), tasks.len());
    assert_eq!(distinct(|own| &own.instruction), tasks.len());
    assert!(distinct(|own| &own.scenario) >= 51);
    assert_eq!(distinct(|own| &own.family), 5);
    for family in ["apparatus", "liquid", "mixing", "solids", "thermal"] {
        assert!(count(&|own| own.family == family) >= 50, "{family}");
    }
    assert!(count(&|own| own.human) >= 49);
    assert!(2 * count(&|own| own.measured) >= tasks.len());
    assert!(count(&|own| own.steps >= 8) >= 30);
}

#[test]
fn the_core_set_has_two_of_each_family_and_each_kind_of_work() {
    let core = listings(Suite::Core);
    let families = core.chunk_by(|a, b| a.family == b.family).map(<[_]>::len);
    assert_eq!(families.collect::<Vec<_>>(), [2; 5]);
    assert!(core.iter().any(|own| own.human) && core.iter().any(|own| own.steps >= 8));

    let steps = Suite::Core.entries().flat_map(|entry| task(entry).procedure.steps);
    let kinds = steps.filter_map(|step| match step.operation {
        Operation::Transfer { amount: Amount::Grams(_), .. } => Some("weighed dose"),
        Operation::Transfer { tool: Some(tool), .. } if tool.contains("pipette") => Some("pipette"),
        Operation::Temper { seconds, .. } if seconds > 0.0 => Some("timed heating"),
        _ => None,
    });
    assert_eq!(kinds.collect::<BTreeSet<_>>().len(), 3);
}

#[test]
fn the_expert_passes_an_episode_of_each_scenario() {
    let entries: Vec<_> = Suite::Lab.entries().collect();
    let scenarios = entries.chunk_by(|a, b| a.scenario == b.scenario).enumerate();
    // Taking the variants in turn brings in the long tasks and those with a person.
    let chosen: Vec<_> = scenarios.map(|(turn, own)| own[turn % own.len()]).collect();
    let failures = chosen.par_iter().with_max_len(1).filter_map(|entry| {
        let task = task(entry);
        let start = Start::new(Split::Train, 0);
        let played = Episode::play(&task, &start, |episode| episode.perform(&task.program));
        Some(format!("{}: {}", entry.name, played.result.failure?.message))
    });
    let failures: Vec<_> = failures.collect();
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn every_task_has_labware_of_a_new_shape_on_the_new_objects_split() {
    use labwright_harness::{Split, Start};
    for entry in Suite::Lab.entries() {
        let task = entry.task().unwrap();
        let start = Start::new(Split::NewObjects, 0);
        let layout = task.scene.sample(task.catalogue(), &start).unwrap();
        let mut own = layout.objects[..task.scene.objects.len()].iter();
        let is_new = |id: &str| task.catalogue().get(id).is_err();
        assert!(own.any(|own| is_new(&own.model.id) && !own.with_person), "{}", entry.name);
    }
}
