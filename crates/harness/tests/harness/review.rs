//! Each case spoils what is drawn in one way, and leaves the recorded truth as it was.

use std::sync::LazyLock;

use labwright_harness::review::{Aspect, photographer, review};
use labwright_harness::{Finding, Moments, Recording, Task};
use labwright_world::{Mixture, Truth};

use crate::{demonstration, task};

static EPISODE: LazyLock<(Task, Recording)> = LazyLock::new(|| {
    let task = task("Pour 40 mL of water into a beaker.");
    let recording = demonstration(&task).recording.unwrap();
    (task, recording)
});

fn faults(spoil: impl Fn(&mut Truth, &Truth) + Sync) -> Vec<Finding> {
    let (task, Recording { layout, truths, .. }) = &*EPISODE;
    let telling = truths.iter().position(|truth| !truth.streams.is_empty()).unwrap();
    let moments = [Moments { start: 0, telling, end: truths.len() - 1 }];
    let hire = || {
        let (mut photograph, spoil) = (photographer(layout, &task.robot()), &spoil);
        move |truth: &Truth| {
            let mut drawn = truth.clone();
            spoil(&mut drawn, &truths[0]);
            photograph(&drawn)
        }
    };
    let findings = review(&task.procedure, truths, &moments, hire);
    assert_eq!(findings.iter().filter(|own| own.check == Aspect::Change).count(), 2);
    findings.into_iter().filter(|finding| !finding.ok).collect()
}

fn beaker(truth: &mut Truth) -> &mut labwright_world::ObjectState {
    truth.objects.iter_mut().find(|object| object.name == "beaker").unwrap()
}

fn assert_finds(faults: &[Finding], aspect: Aspect, words: &str) {
    let found = faults.iter().any(|own| own.check == aspect && own.detail.contains(words));
    assert!(found, "nothing about “{words}” in {faults:#?}");
}

#[test]
fn true_pictures_pass() {
    assert_eq!(faults(|_, _| {}), []);
}

#[test]
fn a_floating_beaker_is_found() {
    let raised = |metres| faults(|truth, _| beaker(truth).pose.translation.z += metres);
    assert_finds(&raised(0.008), Aspect::Standing, "the beaker floats by");
    assert_eq!(raised(0.002), []);
}

#[test]
fn a_sunken_beaker_is_found() {
    let faults = faults(|truth, _| beaker(truth).pose.translation.z -= 0.008);
    assert_finds(&faults, Aspect::Standing, "the beaker is sunk in by");
}

#[test]
fn a_hidden_beaker_is_found() {
    let inside_the_pedestal = glamx::DVec3::new(-0.02, 0.0, 0.02);
    let faults = faults(|truth, _| beaker(truth).pose.translation = inside_the_pedestal);
    assert_finds(&faults, Aspect::InView, "the beaker covers");
}

#[test]
fn a_fill_that_does_not_show_is_found() {
    let faults = faults(|truth, _| {
        let beaker = beaker(truth);
        (beaker.contents, beaker.surface) = (Mixture::default(), None);
    });
    assert_finds(&faults, Aspect::Change, "the level in the beaker rose");
}

#[test]
fn a_move_that_does_not_show_is_found() {
    let faults = faults(|truth, first| {
        truth.streams.clear();
        truth.objects.iter_mut().zip(&first.objects).for_each(|(own, was)| own.pose = was.pose);
    });
    assert_finds(&faults, Aspect::Change, "moved");
}
