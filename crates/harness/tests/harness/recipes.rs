//! Recipes of a notebook's size, measured in the simulator when the expert has made them.

use labwright_world::Mixture;

use crate::{demonstration, task};

fn made(text: &str, vessel: &str) -> Mixture {
    let played = demonstration(&task(text));
    assert!(played.result.failure.is_none(), "{:?}", played.result.failure);
    let last = played.recording.unwrap().truths.pop().unwrap();
    last.object(vessel).unwrap().contents.clone()
}

fn assert_near(value: f64, wanted: f64, share: f64) {
    assert!((value / wanted - 1.0).abs() <= share, "{value} is not {wanted}");
}

#[test]
fn a_litre_is_made_in_the_bottle_that_it_ends_in() {
    let text = "Dissolve 40 g of salt in 400 mL of water in a 1 L beaker. Pour it into a 1 L \
                bottle. Add 0.3 g of glucose. Make up to 800 mL with water. Swirl.";
    let buffer = made(text, "1000 mL bottle");
    assert_near(buffer.grams_of("salt"), 40.0, 0.02);
    assert_near(buffer.grams_of("glucose"), 0.3, 0.05);
    assert_near(buffer.volume_ml(), 800.0, 0.02);
}

#[test]
fn a_dry_powder_is_made_up_to_the_volume_and_not_short_by_its_pores() {
    let text = "Add 40 g of sugar to a 100 mL cylinder. Make up to 100 mL with water.";
    assert_near(made(text, "100 mL cylinder").volume_ml(), 100.0, 0.01);
}

#[test]
fn milligrams_and_half_a_microlitre_arrive() {
    let tube = made("Add 2 mg of salt to a microtube. Add 0.5 µL of water.", "microtube");
    assert_near(tube.grams_of("salt"), 0.002, 0.05);
    assert_near(tube.grams_of("water"), 0.0005, 0.05);
}
