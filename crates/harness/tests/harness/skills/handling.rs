use glamx::DPose3;
use labwright_expert::{Bench, ExpertError};
use labwright_protocol::{Amount, Motion, Operation, Place, Until};
use labwright_robot::{Action, Robot};
use labwright_sim::catalogue;
use labwright_world::Truth;
use labwright_world::truth::Support;

use super::rig::{Rig, Setup};

const EXACT: [f64; 2] = [1.0, 1.0];

fn support(truth: &Truth, name: &str) -> String {
    match truth.object(name).unwrap().support {
        Support::Object(index) => truth.objects[index].name.clone(),
        other => format!("{other:?}"),
    }
}

#[test]
fn all_labware_with_a_grip_can_be_carried_full() {
    for model in
        catalogue().models().filter(|model| model.can_be_carried() && model.needs_socket.is_none())
    {
        let mut setup = Setup::new().with("it", &model.id);
        if let Some(ml) = model.nominal_ml() {
            setup = setup.holding("water", 0.8 * ml, EXACT);
        }
        let rig = setup.with("mat", "mat").moving("it", Place::On("mat".into())).finish(0);
        assert_eq!(support(rig.truth(), "it"), "mat", "{}", model.id);
    }
}

#[test]
fn a_full_beaker_shaken_for_two_minutes_slips_under_a_millimetre() {
    let setup = Setup::new().with("beaker", "beaker-250").holding("water", 250.0, EXACT);
    let rig = setup.agitate("beaker", Motion::Shake, Until::Seconds(120.0)).finish(0);
    assert!(rig.truth().objects[0].agitation.shaken_s >= 120.0);
    let in_hand = |truth: &Truth| -> DPose3 {
        rig.description().arms[0]
            .frames(&truth.arms[0].joints)
            .grasp
            .inv_mul(&truth.objects[0].pose)
    };
    let aloft: Vec<_> = rig
        .history
        .iter()
        .filter(|t| t.objects[0].support == Support::Nothing)
        .map(in_hand)
        .collect();
    assert!(aloft.len() > 1200);
    // At the base, the far end from the fingers.
    let slip = aloft
        .iter()
        .map(|pose| pose.translation.distance(aloft[0].translation))
        .fold(0.0, f64::max);
    assert!(slip < 0.001, "{slip} m");
}

#[test]
fn each_way_of_mixing_counts_as_itself_and_carrying_as_none() {
    let bench = Setup::new()
        .with("flask", "flask-250")
        .holding("water", 80.0, EXACT)
        .with("rod", "glass-rod-300")
        .on("rod-stand");
    for (setup, expected) in [
        (
            bench.clone().agitate("flask", Motion::Stir("rod".into()), Until::Seconds(6.0)),
            [6.0, 0.0, 0.0],
        ),
        (bench.clone().agitate("flask", Motion::Shake, Until::Seconds(6.0)), [0.0, 6.0, 0.0]),
        (bench.clone().agitate("flask", Motion::Swirl, Until::Seconds(6.0)), [0.0, 0.0, 6.0]),
        (
            bench
                .clone()
                .then(Operation::Hold { object: "flask".into() })
                .moving("flask", Place::Bench),
            [0.0; 3],
        ),
    ] {
        let totals = setup.finish(0).truth().objects[0].agitation;
        let counted = [totals.stirred_s, totals.shaken_s, totals.swirled_s];
        assert!(
            counted
                .iter()
                .zip(expected)
                .all(|(counted, expected)| (counted - expected).abs() < 0.5),
            "{totals:?}"
        );
    }
}

#[test]
fn a_tube_goes_from_its_rack_into_a_beaker_and_back() {
    let setup = Setup::new()
        .with("tube", "tube-18")
        .holding("water", 8.0, EXACT)
        .on("rack-18")
        .with("beaker", "beaker-250");
    let setup = setup.moving("tube", Place::In("beaker".into()));
    assert_eq!(support(setup.finish(0).truth(), "tube"), "beaker");
    assert_eq!(
        support(setup.moving("tube", Place::In("rack-18".into())).finish(0).truth(), "tube"),
        "rack-18"
    );
}

#[test]
fn the_balance_shows_the_vessel_until_it_is_tared_and_then_the_dose() {
    let placed = Setup::new()
        .with("balance", "balance")
        .with("beaker", "beaker-100")
        .with("salt", "jar-30")
        .holding("salt", 15.0, EXACT);
    let placed = placed.moving("beaker", Place::On("balance".into()));
    let reading = |rig: &Rig| rig.truth().objects[0].reading.unwrap();
    assert!((reading(&placed.finish(0)) - 50.0).abs() < 0.05);

    let tared =
        placed.then(Operation::Operate { instrument: "balance".into(), button: "tare".into() });
    let rig = tared.transfer("salt", "beaker", Amount::Grams(6.0), None).finish(0);
    assert_eq!(rig.truth().objects[0].buttons[0].presses, 1);
    assert!(
        (reading(&rig) - rig.truth().objects[1].contents.grams()).abs() < 0.02,
        "{}",
        reading(&rig)
    );
}

#[test]
fn a_skill_that_cannot_be_done_names_its_step_and_the_cause() {
    let setup = Setup::new().with("first", "beaker-100").on("mat").with("second", "beaker-100");
    let (_, outcome) = setup
        .then(Operation::Await { seconds: 1.0 })
        .moving("second", Place::On("mat".into()))
        .play(0);
    let message = "could not place it on the mat: there is no free place for it".into();
    assert_eq!(outcome, Err(ExpertError::Failed { step: 1, message }));
}

#[test]
fn a_snapshot_taken_in_the_middle_of_a_grasp_resumes_to_the_same_bytes() {
    let setup = Setup::new().with("beaker", "beaker-100").holding("water", 90.0, EXACT);
    let (mut stopped_aloft, _) =
        setup.then(Operation::Hold { object: "beaker".into() }).play_first(2, 0);
    assert!(stopped_aloft.truth().objects[0].held);
    let (snapshot, controller) = (stopped_aloft.sim.snapshot(), stopped_aloft.controller.clone());
    let mut action = Action::from(&stopped_aloft.sim.state().arms[0]);
    (action.0[3], action.0[6]) = (action.0[3] + 1.0, 0.0);
    let mut tip = || {
        stopped_aloft.sim.restore(&snapshot);
        stopped_aloft.controller = controller.clone();
        (0..30).for_each(|_| stopped_aloft.step(action).unwrap());
        (stopped_aloft.sim.state_hash(), stopped_aloft.truth().spilled_ml())
    };
    let first = tip();
    assert!(first.1 > 1.0);
    assert_eq!(tip(), first);
}
