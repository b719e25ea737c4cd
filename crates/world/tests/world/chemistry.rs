use std::sync::Arc;

use labwright_world::{Dosed, Mixture, Reagent, Split, Start};
use rand::RngExt;

pub fn grams(name: &str, grams: f64) -> Mixture {
    Mixture::of(Arc::new(Reagent::look_up(name, Dosed::ByMass).reagent), grams)
}

pub fn ml(name: &str, ml: f64) -> Mixture {
    let reagent = Reagent::look_up(name, Dosed::ByVolume).reagent;
    let grams = ml * reagent.poured_grams_per_ml();
    Mixture::of(Arc::new(reagent), grams)
}

pub fn together(mut first: Mixture, second: Mixture) -> Mixture {
    first.add(second);
    first
}

pub fn settled(first: Mixture, second: Mixture) -> Mixture {
    let mut both = together(first, second);
    both.settle();
    both
}

#[track_caller]
pub fn near(value: f64, expected: f64, within: f64) {
    assert!((value - expected).abs() <= within, "{value} is not {expected} ± {within}");
}

fn seconds_to_dissolve(mut mixture: Mixture, agitation: f64, step_s: f64) -> f64 {
    let mut seconds = 0.0;
    while mixture.undissolved_grams() > 0.01 * mixture.solids_grams() && seconds < 1e4 {
        mixture.advance(step_s, agitation);
        seconds += step_s;
    }
    seconds
}

#[test]
fn solutions_have_their_handbook_densities() {
    // Per cent by mass, and g/mL at 20 °C.
    for (name, percent, density) in
        [("NaCl", 10.0, 1.0707), ("sugar", 20.0, 1.0810), ("sugar", 60.0, 1.2865)]
    {
        let solution = settled(grams(name, percent), grams("water", 100.0 - percent));
        near(solution.grams() / solution.volume_ml(), density, 0.005);
    }
}

#[test]
fn a_powder_takes_its_bulk_volume_until_liquid_covers_it() {
    let dry = grams("salt", 24.0);
    near(dry.volume_ml(), 20.0, 1e-9);
    assert!(dry.is_powder() && dry.ph().is_none());
    let damp = together(dry.clone(), ml("water", 5.0));
    near(damp.volume_ml(), 20.0, 1e-9);
    assert!(damp.is_powder());
    let sunk = together(dry, ml("water", 50.0));
    near(sunk.volume_ml(), 50.0 + 24.0 / 2.165, 1e-9);
    near(sunk.sediment_ml(), 20.0, 1e-9);
    assert!(!sunk.is_powder());
}

#[test]
fn mixing_balances_heat() {
    near(together(grams("hot water", 100.0), grams("cold water", 50.0)).celsius(), 55.0, 1e-9);
    // (418 × 80 + 186 × 22) / 604
    near(together(grams("hot water", 100.0), grams("sugar", 150.0)).celsius(), 62.14, 0.01);
}

#[test]
fn dissolving_follows_stirring_and_heat_whatever_the_step() {
    let saline = together(ml("water", 100.0), grams("salt", 9.0));
    let stirred = seconds_to_dissolve(saline.clone(), 1.0, 0.1);
    near(stirred, 15.0, 2.0);
    near(seconds_to_dissolve(saline.clone(), 1.0, 4.0), stirred, 4.0);
    assert!(seconds_to_dissolve(saline, 0.0, 1.0) > 50.0 * stirred);
    let syrup = |water| together(grams(water, 100.0), grams("sugar", 150.0));
    let hot = seconds_to_dissolve(syrup("hot water"), 1.0, 0.1);
    near(hot, 90.0, 30.0);
    assert!(seconds_to_dissolve(syrup("water"), 1.0, 0.1) > 2.0 * hot);
}

#[test]
fn dissolving_stops_at_saturation() {
    let mut brine = together(grams("water", 20.0), grams("salt", 20.0));
    assert!(!brine.can_all_dissolve());
    brine.advance(1e6, 1.0);
    near(brine.undissolved_grams(), 20.0 - 0.2 * 36.0, 0.05);
    assert!(together(grams("water", 100.0), grams("salt", 35.0)).can_all_dissolve());
    assert!(!together(grams("water", 100.0), grams("salt", 37.0)).can_all_dissolve());
    assert!(!together(grams("oil", 100.0), grams("salt", 1.0)).can_all_dissolve());
    assert!(!together(grams("water", 100.0), grams("sand", 1.0)).can_all_dissolve());
}

#[test]
fn ph_agrees_with_textbook_values() {
    for (name, ph) in [
        ("water", 7.0),
        ("0.01 M HCl", 2.0),
        ("0.1 M NaOH", 13.0),
        ("0.1 M acetic acid", 2.88),
        ("0.1 M sodium acetate", 8.88),
        ("0.1 M ammonia", 11.12),
        ("0.1 M NaHCO3", 8.34),
        ("0.1 M Na2CO3", 11.65),
        ("vinegar", 2.42),
    ] {
        near(ml(name, 50.0).ph().unwrap(), ph, 0.02);
    }
    let titrated = |base| together(ml("0.1 M acetic acid", 50.0), ml("0.1 M NaOH", base)).ph();
    near(titrated(25.0).unwrap(), 4.76, 0.01);
    near(titrated(60.0).unwrap(), 11.96, 0.02);
    assert_eq!(Mixture::default().ph(), None);
}

#[test]
fn absorbance_follows_concentration() {
    let stock = ml("CuSO4·5H2O solution", 50.0);
    let [red, _, blue] = stock.appearance().absorbance_per_m;
    assert!(red > 10.0 * blue);
    near(together(stock, ml("water", 150.0)).appearance().absorbance_per_m[0], red / 4.0, 1e-6);
    let crystals = together(ml("water", 98.15), grams("CuSO4·5H2O", 5.0));
    near(crystals.appearance().absorbance_per_m[0], 0.0, 0.0);
    near(settled(crystals, Mixture::default()).appearance().absorbance_per_m[0], red, 0.01);
    assert!(ml("milk", 10.0).appearance().cloudiness > 0.99);
    near(ml("water", 10.0).appearance().cloudiness, 0.0, 0.0);
}

#[test]
fn cabbage_turns_red_in_acid_and_blue_in_soda() {
    let shade = |added| settled(grams("red cabbage solution", 40.0), added).appearance();
    let [red, _, blue] = shade(ml("vinegar", 10.0)).absorbance_per_m;
    assert!(red < blue);
    let [red, _, blue] = shade(grams("baking soda", 2.0)).absorbance_per_m;
    assert!(red > blue);
}

#[test]
fn only_motion_blends_two_liquids() {
    let mut poured = ml("red water", 50.0);
    near(poured.mixedness(), 1.0, 0.0);
    (0..100).for_each(|_| poured.add(ml("blue water", 0.5)));
    near(poured.mixedness(), 0.0, 1e-9);
    let mut resting = poured.clone();
    resting.advance(5.0, 0.0);
    poured.advance(5.0, 1.0);
    assert!(resting.mixedness() < 0.1 && poured.mixedness() > 0.9);
}

#[test]
fn matter_is_conserved_under_random_handling() {
    let mut stream = Start::new(Split::Test, 0).stream("handling");
    let mut vessels = [grams("hot water", 80.0), grams("salt", 30.0), Mixture::default()];
    for _ in 0..2000 {
        let taken = vessels[stream.random_range(0..3)].take(stream.random_range(-0.2..1.2));
        let receiver = &mut vessels[stream.random_range(0..3)];
        receiver.add(taken);
        receiver.advance(stream.random_range(0.0..2.0), stream.random());
        assert!((22.0 - 1e-9..=80.0 + 1e-9).contains(&receiver.celsius()));
        assert!((0.0..=receiver.solids_grams()).contains(&receiver.undissolved_grams()));
    }
    for (name, all) in [("hot water", 80.0), ("salt", 30.0)] {
        near(vessels.iter().map(|vessel| vessel.grams_of(name)).sum(), all, 1e-9);
    }
}
