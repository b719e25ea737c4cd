use std::f64::consts::{FRAC_PI_2, PI};

use glamx::{DVec2, DVec3};
use labwright_world::cavity::Surface;
use labwright_world::pouring::{Jet, REPOSE, outflow};
use labwright_world::{Catalogue, Cavity};

const RADIUS: f64 = 0.03;
const HEIGHT: f64 = 0.1;

fn cylinder() -> Cavity {
    Cavity::new(vec![DVec2::new(RADIUS, 0.0), DVec2::new(RADIUS, HEIGHT)])
}

fn cavities() -> Vec<(String, Cavity)> {
    let catalogue = Catalogue::labware();
    // Nothing is poured from a pipette, whose bore is too slender for the grid below.
    let poured = catalogue.models().filter(|model| model.draws.is_none());
    poured.filter_map(|model| Some((model.id.clone(), model.cavity.clone()?))).collect()
}

/// Counts the points of a fine grid that are inside and under the surface.
fn counted_ml(cavity: &Cavity, surface: Surface) -> f64 {
    const CELLS: u32 = 83;
    let radius = cavity.profile().iter().map(|point| point.x).fold(0.0, f64::max);
    let corner = DVec3::new(-radius, -radius, cavity.floor());
    let cell =
        DVec3::new(2.0 * radius, 2.0 * radius, cavity.lip().y - cavity.floor()) / f64::from(CELLS);
    let points = (0..CELLS.pow(3)).map(|n| {
        corner
            + cell
                * (DVec3::from([n % CELLS, n / CELLS % CELLS, n / CELLS / CELLS].map(f64::from))
                    + 0.5)
    });
    points.filter(|&p| cavity.contains(p) && surface.depth_of(p) > 0.0).count() as f64
        * cell.element_product()
        * 1e6
}

#[test]
fn every_vessel_holds_under_a_tilted_surface_what_counting_says() {
    for (id, cavity) in cavities() {
        for tilt in [0.3_f64, 1.9] {
            let ml = 0.4 * cavity.brim_ml();
            let counted = counted_ml(
                &cavity,
                cavity.surface(ml, DVec3::new(0.6 * tilt.sin(), 0.8 * tilt.sin(), tilt.cos())),
            );
            assert!((counted / ml - 1.0).abs() < 0.015, "{id} at {tilt}: {counted} for {ml}");
        }
    }
}

#[test]
fn a_tilted_cylinder_keeps_what_geometry_says() {
    let (cavity, full) = (cylinder(), PI * RADIUS * RADIUS * HEIGHT * 1e6);
    // While the floor is covered, the surface pivots about the axis.
    let pivoted = full * (1.0 - RADIUS * 0.5_f64.tan() / HEIGHT);
    assert!((cavity.held_ml(0.5, 0.0) - pivoted).abs() < 1e-6);
    // When it just bares half of the floor, the hoof of Archimedes is left.
    let hoof = 2.0 / 3.0 * RADIUS * RADIUS * HEIGHT * 1e6;
    assert!((cavity.held_ml((HEIGHT / RADIUS).atan(), 0.0) - hoof).abs() < 1e-6);
    assert!(cavity.held_ml(FRAC_PI_2 + 0.01, 0.0) < 1e-9);
}

#[test]
fn every_vessel_empties_when_tipped_far_enough_and_a_shoulder_holds_some_back_until_then() {
    for (id, cavity) in cavities() {
        assert!(cavity.held_ml(2.2, 0.0) < 1e-6, "{id}");
        assert_eq!(
            cavity.held_ml(FRAC_PI_2 + 0.01, 0.0) > 0.1,
            cavity.profile().iter().any(|point| point.x > cavity.lip().x),
            "{id}"
        );
    }
}

#[test]
fn liquid_flows_from_the_tilt_at_which_it_meets_the_lip_and_powder_from_its_repose_later() {
    let cavity = cylinder();
    let ml = cavity.held_ml(0.8, 0.0);
    for (powder, onset) in [(false, 0.8), (true, 0.8 + REPOSE)] {
        let flow = |tilt| outflow(&cavity, ml, tilt, powder).ml_per_s;
        assert_eq!(flow(onset - 0.002), 0.0);
        assert!(0.0 < flow(onset + 0.002) && flow(onset + 0.002) < flow(onset + 0.1));
    }
}

#[test]
fn a_jet_enters_wholly_partly_or_not_at_all() {
    let jet = Jet { origin: DVec3::Z * 0.1962, velocity: DVec3::X * 0.1, ml_per_s: 5.0 };
    // It falls for 0.2 s, and so lands 20 mm out.
    let share = |x: f64| jet.share_entering(DVec3::X * x, 0.01).map_or(0.0, |(share, _)| share);
    assert_eq!(share(0.02), 1.0);
    assert!((share(0.03) - 0.5).abs() < 1e-6);
    assert_eq!(share(0.032), 0.0);
    assert_eq!(jet.share_entering(DVec3::Z * 0.3, 1.0), None);
}

#[test]
fn an_unknown_model_is_answered_with_those_that_exist() {
    let message = Catalogue::labware().get("beaker-3").unwrap_err().to_string();
    assert!(message.contains("`beaker-3`") && message.contains("beaker-250"), "{message}");
}
