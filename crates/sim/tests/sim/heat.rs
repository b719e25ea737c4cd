//! The energy balance against sums done by hand, from the figures in the manual.

use std::f64::consts::PI;
use std::sync::Arc;

use glamx::{DPose3, DVec3};
use labwright_sim::catalogue;
use labwright_world::catalogue::Seat;
use labwright_world::{Dosed, Mixture, ObjectState, Placed, Reagent, heat};

fn of(substance: &str, grams: f64) -> Mixture {
    Mixture::of(Arc::new(Reagent::look_up(substance, Dosed::ByMass).reagent), grams)
}

fn object(id: &str, contents: Mixture, at: DVec3) -> ObjectState {
    let (model, pose) = (catalogue().get(id).unwrap().clone(), DPose3::from_translation(at));
    ObjectState::at_start(&Placed { model, pose, contents, ..Placed::default() })
}

/// A source that is on, and a vessel standing on or in it.
fn heated(source: &str, celsius: f64, vessel: &str, contents: Mixture) -> [ObjectState; 2] {
    let mut source = object(source, Mixture::default(), DVec3::ZERO);
    source.running = true;
    source.settings.iter_mut().take(1).for_each(|setting| *setting = celsius);
    let seat = source.model.all_seats().find(|seat| matches!(seat, Seat::Surface { .. }));
    let at = seat.map_or(DVec3::Z * (source.model.height() + 0.03), |seat| seat.point());
    [source, object(vessel, contents, at)]
}

/// By tenths of a second.
fn seconds_until(bench: &mut [ObjectState], done: impl Fn(&[ObjectState]) -> bool) -> f64 {
    let tenths = (1..200_000).find(|_| {
        heat::advance(bench, 0.1);
        done(bench)
    });
    f64::from(tenths.expect("it gets there")) / 10.0
}

#[track_caller]
fn within(share: f64, found: f64, expected: f64) {
    assert!((found / expected - 1.0).abs() <= share, "{found}, against {expected}");
}

#[test]
fn the_time_to_heat_water_is_its_heat_over_the_power() {
    // A 250 mL beaker is 70 mm across and 100 g of glass. On the way it is at 41 °C on average.
    let watts = 250.0 * PI * 0.035 * 0.035 * (350.0 - 41.0);
    for grams in [50.0, 150.0, 250.0] {
        let joules = (4.18 * grams + 0.83 * 100.0) * (60.0 - 22.0);
        let mut bench = heated("hot-plate", 200.0, "beaker-250", of("water", grams));
        let [plate, beaker] = &bench;
        let forecast = heat::seconds_to(&beaker.model, &beaker.contents, Some(&plate.model), 61.0);
        let seconds = seconds_until(&mut bench, |bench| bench[1].contents.celsius() >= 60.0);
        within(0.1, seconds, joules / watts);
        within(0.01, forecast.unwrap(), seconds);
    }

    let mut bath = heated("water-bath-18", 80.0, "beaker-50", Mixture::default());
    bath[0].contents = of("water", 600.0);
    let seconds = seconds_until(&mut bath, |bench| bench[0].contents.celsius() >= 60.0);
    within(0.1, seconds, (4.18 * 600.0 + 400.0) * (60.0 - 22.0) / 1000.0);
}

#[test]
fn a_thermostat_holds_its_setting_at_any_length_of_step() {
    for source in ["hot-plate", "water-bath-18", "incubator"] {
        for step_s in [0.5, 100.0] {
            let mut bench = heated(source, 55.0, "beaker-100", of("water", 60.0));
            if bench[0].model.cavity.is_some() {
                bench[0].contents = of("water", 600.0);
            }
            for _ in 0..(10_000.0 / step_s) as u32 {
                heat::advance(&mut bench, step_s);
                assert!(bench[1].celsius <= 55.0 + 1e-9, "{source}");
            }
            within(1e-3, bench[1].contents.celsius(), 55.0);
        }
    }
}

#[test]
fn what_boils_away_is_accounted_for_and_the_salt_stays() {
    let mut brine = of("water", 100.0);
    brine.add(of("salt", 10.0));
    brine.settle();
    let mut bench = heated("hot-plate", 300.0, "beaker-250", brine);
    seconds_until(&mut bench, |bench| bench[1].vapour.grams() > 0.0);
    heat::advance(&mut bench, 600.0);
    assert_eq!(bench[1].contents.celsius(), 100.0);
    let watts = 250.0 * PI * 0.035 * 0.035 * (300.0 - 100.0);
    within(0.01, bench[1].vapour.grams(), watts * 600.0 / 2257.0);

    heat::advance(&mut bench, 3600.0);
    let beaker = &bench[1];
    within(1e-9, beaker.vapour.grams_of("water"), 100.0);
    within(1e-9, beaker.contents.undissolved_grams(), 10.0);
    within(1e-9, beaker.contents.grams() + beaker.vapour.grams(), 110.0);
}

#[test]
fn a_hot_solution_gives_up_its_crystals_on_ice() {
    let mut solution = of("water", 50.0);
    solution.add(of("potassium nitrate", 30.0));
    solution.set_celsius(70.0);
    solution.settle();
    assert_eq!(solution.undissolved_grams(), 0.0);
    let mut bench = heated("ice-bath-18", 0.0, "beaker-100", solution);
    heat::advance(&mut bench, 5000.0);
    // 100 g of water at 0 °C holds 13.3 g.
    within(0.03, bench[1].contents.undissolved_grams(), 30.0 - 13.3 / 2.0);
}

#[test]
fn each_liquid_stops_at_its_own_boil() {
    for (liquid, celsius) in [("ethanol", 78.0), ("water", 100.0), ("oil", 150.0)] {
        let mut bench = heated("hot-plate", 150.0, "beaker-250", of(liquid, 150.0));
        heat::advance(&mut bench, 500.0);
        within(0.01, bench[1].contents.celsius(), celsius);
    }
}

#[test]
fn hot_water_warms_its_beaker_and_then_cools_by_halves() {
    let mut bench = [object("beaker-250", Mixture::default(), DVec3::ZERO)];
    bench[0].contents = of("water", 100.0);
    bench[0].contents.set_celsius(80.0);
    heat::advance(&mut bench, 0.0);
    within(1e-6, bench[0].contents.celsius(), (418.0 * 80.0 + 83.0 * 22.0) / 501.0);

    let skin = 2.0 * PI * 0.035 * (0.035 + 0.095);
    for _ in 0..2 {
        let halfway = (bench[0].celsius + 22.0) / 2.0;
        let seconds = seconds_until(&mut bench, |bench| bench[0].celsius <= halfway);
        within(0.01, seconds, 2_f64.ln() * 501.0 / (16.0 * skin));
    }
}

#[test]
fn nothing_warms_beside_a_source_or_by_one_that_is_off_or_dry() {
    type Spoil = fn(&mut [ObjectState; 2]);
    let beside: Spoil = |bench| bench[1].pose.translation.y += 0.08;
    let above: Spoil = |bench| bench[1].pose.translation.z += 0.05;
    let off: Spoil = |bench| bench[0].running = false;
    let warmth = |source: &str, spoil: Spoil| {
        let mut bench = heated(source, 80.0, "beaker-100", of("water", 50.0));
        spoil(&mut bench);
        heat::advance(&mut bench, 60.0);
        bench[1].contents.celsius() - 22.0
    };
    for source in ["hot-plate", "alcohol-lamp"] {
        assert!(warmth(source, |_| ()) > 10.0, "{source}");
        assert_eq!([beside, above, off].map(|spoil| warmth(source, spoil)), [0.0; 3], "{source}");
    }
    assert_eq!(warmth("water-bath-18", |_| ()), 0.0);
    assert!(warmth("ice-bath-18", |_| ()) < -5.0);
}
