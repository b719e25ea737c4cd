use labwright_expert::{Bench, ExpertError};
use labwright_protocol::{Operation, Place, outfit};
use labwright_sim::catalogue;
use labwright_world::Truth;
use labwright_world::truth::Support;

use super::rig::Setup;

const EXACT: [f64; 2] = [1.0, 1.0];

/// Opens the holder, puts `it` in, and shuts it.
fn stowed(setup: Setup, holder: &str) -> Setup {
    (setup.with("holder", holder))
        .then(Operation::Open { object: "holder".into() })
        .moving("it", Place::In("holder".into()))
        .then(Operation::Close { object: "holder".into() })
}

fn is_shut_in(truth: &Truth) -> bool {
    let holder = truth.index_of("holder").unwrap();
    truth.object("it").unwrap().support == Support::Object(holder)
        && truth.objects[holder].closed == Some(true)
}

#[test]
fn what_is_put_in_a_drawer_rides_in_with_it() {
    let rig = stowed(Setup::new().with("it", "beaker-100").holding("water", 80.0, EXACT), "drawer")
        .finish(0);
    assert!(is_shut_in(rig.truth()));
    let inside = rig.history.iter().filter(|truth| truth.objects[0].support == Support::Object(1));
    let in_the_drawer = |truth: &Truth| {
        truth.objects[1].part_pose(0).inverse_transform_point(truth.objects[0].pose.translation)
    };
    let places: Vec<_> = inside.clone().map(in_the_drawer).collect();
    assert!(inside.into_iter().any(|truth| truth.objects[1].parts[0] > 0.18));
    assert!(places.iter().all(|at| at.distance(places[0]) < 0.002));
}

#[test]
fn a_dish_goes_in_through_the_door_of_an_oven() {
    assert!(is_shut_in(stowed(Setup::new().with("it", "dish-60"), "oven").finish(0).truth()));
}

fn spun() -> Setup {
    let tube = Setup::new().with("it", "microtube-1.5").holding("water", 1.2, [0.8, 1.0]);
    let spin = Operation::Spin { centrifuge: "holder".into(), rpm: 2500.0, seconds: 3.0 };
    stowed(tube.on("microtube-rack"), "centrifuge-micro").then(spin)
}

#[test]
fn a_lone_tube_is_spun_opposite_its_counterweight() {
    let mut setup = spun();
    assert_eq!(outfit(&mut setup.scene, &setup.procedure, &catalogue()).len(), 1);
    let rig = setup.finish(0);
    let [tube, weight, rotor] =
        ["it", "counterweight", "holder"].map(|name| rig.truth().object(name).unwrap());
    let middle = (tube.pose.translation + weight.pose.translation) / 2.0;
    assert!((middle - rotor.pose.translation).truncate().length() < 0.003);
    assert!((tube.contents.grams() - weight.contents.grams()).abs() < 1e-9);
    let at_speed = |truth: &&Truth| truth.object("holder").unwrap().reading == Some(2500.0);
    assert!((30..50).contains(&rig.history.iter().filter(at_speed).count()));
    assert_eq!(rotor.reading, Some(0.0));
}

#[test]
fn a_centrifuge_will_not_start_out_of_balance_or_open() {
    let mut open = Setup::new().with("holder", "centrifuge-16");
    open.scene.objects[0].open = Some(true);
    let open = open.then(Operation::Switch { instrument: "holder".into(), on: true });
    for (setup, cause) in [(spun(), "out of balance"), (open, "refused")] {
        let (rig, outcome) = setup.play(0);
        assert!(
            matches!(outcome, Err(ExpertError::Failed { message, .. }) if message.contains(cause))
        );
        assert_eq!(rig.truth().object("holder").unwrap().buttons[0].presses, 1);
        assert!(
            rig.history.iter().all(|truth| truth.object("holder").unwrap().reading == Some(0.0))
        );
    }
}

#[test]
fn a_run_with_another_mass_gets_another_counterweight() {
    let holder = || "holder".to_owned();
    let mut setup =
        (spun().with("other", "microtube-1.5").holding("water", 0.3, EXACT).on("microtube-rack"))
            .then(Operation::Open { object: holder() })
            .moving("it", Place::In("microtube-rack".into()))
            .moving("other", Place::In(holder()))
            .then(Operation::Close { object: holder() })
            .then(Operation::Spin { centrifuge: holder(), rpm: 2500.0, seconds: 1.0 });
    outfit(&mut setup.scene, &setup.procedure, &catalogue());
    let rig = setup.finish(0);
    let rotor = Support::Object(rig.truth().index_of("holder").unwrap());
    let inside = rig.truth().objects.iter().filter(|own| own.support == rotor);
    assert_eq!(
        inside.map(|own| own.name.as_str()).collect::<Vec<_>>(),
        ["other", "counterweight 2"]
    );
}
