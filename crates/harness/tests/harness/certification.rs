use labwright_expert::Skill;
use labwright_harness::{Certificate, Certification, CertifyOptions, Split, Task, certify};
use labwright_judge::Check;
use labwright_protocol::Amount;

use crate::{MOVE, POUR, task};

fn certified(task: &Task) -> Certification {
    certify(task, &CertifyOptions { seeds: 2, ..CertifyOptions::default() }, &|_| {})
}

fn assert_rejects(certificate: &Certificate, names: &[&str]) {
    assert!(certificate.certified, "{:#?}", certificate.diagnostics);
    assert_eq!(certificate.recoveries, []);
    for name in names {
        let run = certificate.wrong_runs.iter().find(|run| run.name.starts_with(name));
        assert!(
            run.is_some_and(|run| run.rejected),
            "{name}: {:#?}",
            certificate.wrong_runs_skipped
        );
    }
}

#[test]
fn a_beaker_moved_to_a_mat_certifies() {
    let task = task(MOVE);
    let Certification { certificate, showcase, .. } = certified(&task);
    assert_rejects(
        &certificate,
        &["idle", "step 1 left out", "step 1 on the", "step 1 with a spare"],
    );
    assert_eq!((certificate.seeds, certificate.passed, certificate.spilled_ml), (2, 2, 0.0));
    assert_eq!(certificate.task_hash, task.hash());
    let places: Vec<_> = certificate.objects.iter().map(|own| (&*own.name, &*own.on)).collect();
    assert!(places.len() == 2 && places.contains(&("beaker", "green mat")), "{places:?}");

    let showcase = showcase.unwrap();
    let telling = &showcase.truths[showcase.moments[0].telling];
    assert!(telling.object("beaker").unwrap().held);
}

#[test]
fn doses_and_durations_are_missed_narrowly_and_rejected() {
    let text = "Pour 40 mL of water into a beaker.\nSwirl it for 6 seconds.";
    let certificate = certified(&task(text)).certificate;
    let names = ["step 1 over", "step 1 under", "step 1 into", "step 2 short", "step 2 left"];
    assert_rejects(&certificate, &names);
    let Certificate { wrong_runs, objects, .. } = certificate;
    let under = wrong_runs.iter().find(|run| run.name.contains("under")).unwrap();
    let percent: f64 = under.detail["at ".len()..].split('%').next().unwrap().parse().unwrap();
    assert!((92.0..97.0).contains(&percent), "{under:?}");
    let beaker = objects.iter().find(|object| object.name == "beaker").unwrap();
    let ml = beaker.held.as_ref().unwrap().volume_ml;
    assert!((ml - 40.0).abs() < 1.2 && ml != 40.0, "{ml} mL is not a measured dose");
}

#[test]
fn repeated_steps_and_a_put_back_are_each_really_left_out() {
    let text = "Put the beaker on the green mat.\nPick up the beaker.\nPut it on the green mat.";
    let names = ["step 1 and the rest left", "step 2 and the rest left", "step 3 left out"];
    assert_rejects(&certified(&task(text)).certificate, &names);
}

#[test]
fn a_wait_is_left_out_and_cut_short_whatever_is_in_the_hand() {
    let texts = [
        "Pick up the beaker.\nWait for 21 seconds.\nPut it on the green mat.",
        "Add 20 mL of water to a beaker.\nWait for 21 seconds.\nSwirl the beaker.",
        "Add 20 mL of water to a beaker.\nWait for 21 seconds.\nAdd 20 mL of water.",
        "Shake the tube of water.\nWait for 21 seconds.\nShake it again.",
    ];
    for text in texts {
        let options = CertifyOptions { seeds: 1, ..CertifyOptions::default() };
        let certificate = certify(&task(text), &options, &|_| {}).certificate;
        assert_rejects(&certificate, &["step 2 left out", "step 2 short"]);
    }
}

#[test]
fn dependent_steps_are_swapped() {
    let certificate = certified(&task("Put a beaker on the balance and tare it.")).certificate;
    assert_rejects(&certificate, &["steps 1 and 2 swapped"]);
}

#[test]
fn a_specification_that_doing_nothing_meets_is_not_certified() {
    let mut task = task(MOVE);
    let beaker = task.scene.objects.iter_mut().find(|object| object.name == "beaker").unwrap();
    beaker.on = Some("green mat".into());
    let Check::Placed(placed) = &mut task.specification.steps[0].check else { unreachable!() };
    placed.must_be_moved = false;
    let certificate = certified(&task).certificate;
    assert_eq!((certificate.certified, certificate.passed), (false, 2));
    assert!(certificate.wrong_runs.iter().any(|run| run.name == "idle" && !run.rejected));
    assert_eq!(certificate.recoveries, []);
}

#[test]
fn a_task_that_cannot_pass_names_the_step_the_value_and_the_threshold() {
    let mut task = task(&format!("\n{POUR}"));
    for call in &mut task.program.skills {
        if let Skill::Pour(pour) = &mut call.skill {
            pour.amount = Amount::Ml(20.0);
        }
    }
    let Certification { task: after, certificate, showcase } = certified(&task);
    assert_eq!((certificate.certified, certificate.passed, after), (false, 0, task));
    let [diagnostic] = &certificate.diagnostics[..] else { panic!("{certificate:?}") };
    let (before, threshold) = diagnostic.message.split_once(" mL (needs ").unwrap();
    let value: f64 = before.rsplit(' ').next().unwrap().parse().unwrap();
    assert!(before.starts_with("step 1 ") && (value - 20.0).abs() < 1.0, "{before}");
    assert_eq!((diagnostic.line, threshold), (2, "38.8 to 41.2 mL)"));
    assert!(!certificate.recoveries.is_empty() && certificate.recoveries.iter().all(|r| !r.worked));
    assert!(showcase.unwrap().result.failure.is_some());
}

#[test]
fn a_specification_that_drifts_from_the_procedure_is_not_certified() {
    let mut task = task(POUR);
    task.procedure = crate::task(&POUR.replace("40", "30")).procedure;
    let certificate = certified(&task).certificate;
    assert_eq!((certificate.certified, certificate.passed), (false, 2));
    assert_eq!(certificate.diagnostics[0].code, "specification-differs");
}

#[test]
fn a_recovery_changes_the_task_and_is_certified_on_fresh_seeds() {
    let mut task = task(MOVE);
    (task.program.style.pace, task.max_actions) = (0.2, 160);
    let Certification { task: after, certificate, .. } = certified(&task);
    assert!(certificate.certified, "{:#?}", certificate.recoveries);
    let recovery = certificate.recoveries.last().unwrap();
    assert!(recovery.worked && recovery.problem.contains("limit of 160 actions"), "{recovery:?}");
    assert!(recovery.change.contains(&after.program.style.to_string()));
    assert_eq!(after.specification, task.specification);
    assert!(certificate.task_hash == after.hash() && after.hash() != task.hash());
    let round = certificate.recoveries.len() as u32;
    assert!(certificate.episodes.iter().all(|own| own.split == Split::Certification(round)));
}
