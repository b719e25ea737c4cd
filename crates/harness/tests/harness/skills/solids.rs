use labwright_expert::Bench;
use labwright_protocol::{Operation, Place, Side};
use labwright_world::reagent::Dosed;
use labwright_world::scene::Filling;
use labwright_world::truth::Support;
use labwright_world::{Reagent, Truth};

use super::rig::Setup;

#[test]
fn the_pan_balance_sinks_by_the_difference_between_its_loads() {
    let setup = Setup::new().with("quartz", "mineral-quartz").with("weight", "weight-50");
    let rig = setup
        .with("balance", "pan-balance")
        .moving("quartz", Place::Pan("balance".into(), Side::Left))
        .moving("weight", Place::Pan("balance".into(), Side::Right))
        .then(Operation::Await { seconds: 4.0 })
        .finish(0);
    let pans_mm = |truth: &Truth| [0, 1].map(|pan| truth.objects[2].parts[pan] * 1000.0);
    // 20.94 cm³ of quartz at 2.65 g/cm³ is 5.5 g heavier, at 0.8 mm a gram.
    let [left, right] = pans_mm(rig.truth());
    assert!((left + 4.4).abs() < 0.5 && (left + right).abs() < 0.05, "{left} {right}");
    let alone = rig.history.iter().rfind(|truth| truth.objects[1].support == Support::Bench);
    assert!((pans_mm(alone.unwrap())[0] + 8.0).abs() < 0.5);
}

#[test]
fn a_specimen_in_a_dish_weighs_its_volume_times_its_density() {
    let setup = Setup::new().with("galena", "mineral-galena").with("dish", "dish-60").on("balance");
    let setup = setup.moving("galena", Place::In("dish".into()));
    let rig = setup.then(Operation::Await { seconds: 2.0 }).finish(0);
    assert_eq!(rig.truth().objects[0].support, Support::Object(1));
    let grams = rig.truth().objects[2].reading.unwrap();
    assert!((grams - 20.936 * 7.58).abs() < 0.1, "{grams}");
}

#[test]
fn what_is_wiped_up_is_in_the_cloth() {
    let mut setup =
        Setup::new().with("cloth", "cloth").then(Operation::Wipe { tool: "cloth".into() });
    setup.scene.reagents.push(Reagent::look_up("water", Dosed::ByMass).reagent);
    setup.scene.spills.push(Filling { substance: "water".into(), grams: 6.0 });
    let rig = setup.finish(0);
    assert!(rig.truth().puddles.is_empty());
    for truth in &rig.history {
        let lying: f64 = truth.puddles.iter().map(|puddle| puddle.contents.grams()).sum();
        assert!((lying + truth.objects[0].contents.grams() - 6.0).abs() < 1e-9);
    }
}
