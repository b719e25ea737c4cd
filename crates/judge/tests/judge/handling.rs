use labwright_protocol::procedure::Place;
use labwright_world::truth::Support;

use crate::run::{Run, hold, on, put, tare};

#[test]
fn a_hold_needs_height_time_and_a_free_grasp() {
    let held =
        |metres, looks| Run::of([hold("beaker")]).lift("beaker", metres).looks(looks).passed();
    assert_eq!([held(0.031, 3), held(0.029, 30), held(0.031, 2)], [1, 0, 0]);

    let mut run = Run::of([hold("beaker")]);
    run.lift("beaker", 0.1).edit("beaker", |own| own.held = false).looks(9);
    assert_eq!(run.passed(), 0);
    let mat = Support::Object(run.index("mat"));
    run.edit("beaker", |own| (own.held, own.support) = (true, mat)).looks(9);
    assert_eq!(run.passed(), 0);
}

#[test]
fn a_hold_is_measured_from_where_the_object_last_stood() {
    let mut run = Run::of([put("beaker", on("balance")), hold("beaker")]);
    run.lift("beaker", 0.1).set_on("beaker", "balance", [0.0; 3]).looks(3);
    assert_eq!(run.lift("beaker", 0.02).looks(9).judge.due(), Some(1));
    assert_eq!(run.lift("beaker", 0.02).looks(3).judge.due(), None);
}

fn set(object: &str, at: Place, holder: &str, offset: [f64; 3], degrees: f64) -> bool {
    let mut run = Run::of([put(object, at)]);
    run.lift(object, 0.2).set_on(object, holder, offset).tilt(object, degrees).succeeds()
}

#[test]
fn on_a_surface_it_must_be_upright_and_well_inside_the_edge() {
    let on_pan = |x, degrees| set("beaker", on("balance"), "balance", [x, 0.0, 0.0], degrees);
    assert!(on_pan(0.054, 4.9) && on_pan(-0.054, 0.0));
    assert!(!on_pan(0.056, 0.0) && !on_pan(-0.056, 0.0) && !on_pan(0.0, 5.1));
    assert!(!set("beaker", on("mat"), "balance", [0.0; 3], 0.0));
}

#[test]
fn in_a_socket_it_must_be_right_down() {
    let racked = |offset, degrees| set("tube", Place::In("rack".into()), "rack", offset, degrees);
    assert!(racked([0.0, 0.0, 0.007], 9.9) && racked([0.0, 0.1, 0.0], 0.0));
    assert!(!racked([0.0, 0.0, 0.009], 0.0) && !racked([0.0; 3], 10.1));
    assert!(!racked([0.02, 0.0, 0.0], 0.0));
}

#[test]
fn inside_a_vessel_it_may_lean_but_not_lie_on_the_rim() {
    let inside =
        |object, z| set(object, Place::In("beaker".into()), "beaker", [0.03, 0.0, z], 35.0);
    assert!(inside("rod", 0.002) && inside("tube", 0.002));
    assert!(!inside("rod", 0.095));
}

#[test]
fn it_must_be_let_go_and_at_rest() {
    let mut run = Run::of([put("beaker", on("mat"))]);
    run.lift("beaker", 0.1).set_on("beaker", "mat", [0.0; 3]);
    assert_eq!(run.edit("beaker", |own| own.touched = true).looks(9).passed(), 0);
    run.edit("beaker", |own| (own.touched, own.velocity.x) = (false, 0.011));
    assert_eq!(run.looks(9).passed(), 0);
    assert_eq!(run.edit("beaker", |own| own.velocity.x = 0.009).looks(2).passed(), 0);
    assert_eq!(run.looks(1).passed(), 1);
}

#[test]
fn being_there_all_along_does_not_count() {
    let mut run = Run::of([put("beaker", Place::Bench)]);
    assert!(!run.succeeds());
    run.edit("beaker", |own| own.held = true).looks(5).put_back("beaker");
    assert!(!run.succeeds());
    assert!(run.lift("beaker", 0.01).put_back("beaker").succeeds());
}

#[test]
fn putting_back_may_come_before_a_step_that_needs_the_hand() {
    let back = || put("beaker", Place::Bench);
    let mut run = Run::of([hold("beaker"), tare(), back(), back()]);
    run.lift("beaker", 0.1).looks(5).put_back("beaker").press().looks(30);
    assert_eq!(run.passed(), 3);
}
