//! Against solids whose measures are known.

use std::f32::consts::TAU;

use glamx::{DPose3, DQuat, DVec2, DVec3, Vec2};
use labwright_robot::Picture;

use super::*;

const GRAIN: f32 = 0.001;

fn point(at: Vec2, z: f32, is_level: bool) -> Point {
    Point { at: at.extend(z), rgb: [200, 20, 20], is_level, instance: 0 }
}

/// A level patch: those of a grid about `middle`, turned by `yaw`, that `is_in` takes.
fn patch(middle: Vec2, yaw: f32, z: f32, is_in: impl Fn(Vec2) -> bool) -> Vec<Point> {
    let grid = (-100..=100).flat_map(|x| (-100..=100).map(move |y| Vec2::new(x as f32, y as f32)));
    let turn = Vec2::from_angle(yaw.to_radians());
    let inside = grid.map(|own| own * GRAIN).filter(|own| is_in(*own));
    inside.map(|own| point(middle + turn.rotate(own), z, true)).collect()
}

fn cup(middle: Vec2, radius: f32, [floor, top]: [f32; 2]) -> Vec<Point> {
    let wall =
        (0..=40).flat_map(|row| (0..180).map(move |own| (row as f32 / 40.0, own as f32 / 180.0)));
    let wall = wall
        .map(|(up, round)| point(middle + Vec2::from_angle(round * TAU) * radius, up * top, false));
    wall.chain(patch(middle, 0.0, floor, |own| own.length() < radius)).collect()
}

#[track_caller]
fn near(measured: f64, truth: f64, within: f64) {
    assert!((measured - truth).abs() <= within, "{measured} is not {truth} ± {within}");
}

#[test]
fn a_box_is_measured_at_any_yaw() {
    for yaw in [-80.0, -37.0, 0.0, 12.0, 45.0, 71.0] {
        let top = patch(Vec2::new(0.4, -0.2), yaw, 0.03, |own| {
            own.x.abs() < 0.0405 && own.y.abs() < 0.0155
        });
        let shape = Shape::of(&top);
        near(shape.yaw, yaw.into(), 0.1);
        near(shape.length, 0.08, 1e-4);
        near(shape.width, 0.03, 1e-4);
        near(shape.centre.distance(DVec2::new(0.4, -0.2)), 0.0, 1e-4);
        assert!(shape.roundness < 0.5);
    }
}

#[test]
fn a_cup_has_a_rim_and_a_floor() {
    let shape = Shape::of(&cup(Vec2::new(0.5, 0.1), 0.03, [0.012, 0.08]));
    near(shape.axis.distance(DVec2::new(0.5, 0.1)), 0.0, 1e-4);
    near(shape.rim_radius, 0.03, 1e-4);
    near(shape.top, 0.08, 1e-6);
    near(shape.floor.unwrap(), 0.012, 1e-6);
    assert!(shape.roundness > 0.98);
}

#[test]
fn a_handle_does_not_move_the_core() {
    let is_in = |own: Vec2| own.length() < 0.04 || (own.x > 0.0 && own.y.abs() < 0.008);
    let (centre, radius) = core(&patch(Vec2::new(0.3, 0.3), 25.0, 0.05, is_in), 0.003);
    near(centre.distance(DVec2::splat(0.3)), 0.0, 0.003);
    near(radius, 0.04, 0.004);
}

#[test]
fn a_hole_is_found_and_a_notch_is_none() {
    let plate = |hole: Vec2| {
        let is_in =
            |own: Vec2| own.abs().max_element() < 0.04 && (own - hole).abs().max_element() > 0.01;
        holes(&patch(Vec2::ZERO, 0.0, 0.02, is_in), 0.002)
    };
    let [(centre, area)] = plate(Vec2::new(0.015, -0.01))[..] else { panic!("there is one hole") };
    near(centre.distance(DVec2::new(0.015, -0.01)), 0.0, 0.001);
    assert!((0.022 - 2.0 * 0.002..=0.022).contains(&area.sqrt()));
    assert!(plate(Vec2::new(0.035, 0.0)).is_empty());
}

#[test]
fn things_are_apart_only_beyond_the_gap() {
    let pair =
        |gap: f32| [0.0, 0.04 + gap].map(|own| cup(Vec2::X * own, 0.02, [0.002, 0.05])).concat();
    assert_eq!(split(&pair(0.03), 0.012, false).len(), 2);
    assert_eq!(split(&pair(0.004), 0.012, false).len(), 1);
    let steps = [0.02, 0.05].map(|z| patch(Vec2::X * z, 0.0, z, |own| own.length() < z)).concat();
    let tops: Vec<_> = levels(&steps, 0.005).iter().map(|own| own[0].at.z).collect();
    assert_eq!(tops, [0.05, 0.02]);
}

#[test]
fn depth_from_a_slanted_camera_gives_the_slab_and_not_the_bench() {
    const SIZE: u32 = 120;
    let (eye, slab) = (DVec3::new(0.2, 0.05, 0.5), 0.04);
    let rotation = DQuat::from_rotation_y(-0.4) * DQuat::from_rotation_x(std::f64::consts::PI);
    let depth = (0..SIZE * SIZE).map(|at| {
        let pixel = DVec2::new((at % SIZE).into(), (at / SIZE).into());
        let ray = rotation * ((pixel - 59.5) / 200.0).extend(1.0);
        let [on_slab, on_bench] = [slab, 0.0].map(|z| (z - eye.z) / ray.z);
        let is_hit = (eye + ray * on_slab).truncate().distance(DVec2::new(0.4, 0.05)) < 0.05;
        (if is_hit { on_slab } else { on_bench }) as f32
    });
    let picture = Picture {
        width: SIZE,
        height: SIZE,
        rgb: vec![90; (3 * SIZE * SIZE) as usize],
        depth: depth.collect(),
        intrinsics: [200.0, 200.0, 59.5, 59.5],
        base_from_camera: DPose3::from_parts(eye, rotation),
        masks: None,
    };
    let shape = Shape::of(&back_project(&picture, &[], (&[DVec2::ZERO], 1.0), false));
    near(shape.base, slab, 1e-5);
    near(shape.top, slab, 1e-5);
    near(shape.axis.distance(DVec2::new(0.4, 0.05)), 0.0, 0.001);
    near(shape.rim_radius, 0.05, 0.003);
}
