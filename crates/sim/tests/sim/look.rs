//! Pictures show what is so.

use std::f64::consts::PI;

use glamx::{DPose3, DVec2, DVec3};
use labwright_robot::panda;
use labwright_sim::catalogue;
use labwright_sim::look::{
    Camera, LookAt, ROBOT_ID, ROOM_ID, Stage, View, object_id, object_index,
};
use labwright_world::cavity::Surface;
use labwright_world::layout::BenchSurface;
use labwright_world::pouring::Jet;
use labwright_world::truth::{Puddle, Stream};
use labwright_world::{Layout, Mixture, Placed, Truth};

use crate::staging::{
    bench, differing, grams, mixed_bench, pixels, shoot, side_on, staged, standing,
};

/// Where a lone object stands, clear of the arm when seen from +x.
const SPOT: DVec3 = DVec3::new(0.55, 0.3, 0.0);

fn lone(model: &str, contents: Mixture) -> Layout {
    bench(vec![Placed { contents, ..standing(model, SPOT.x, SPOT.y) }])
}

fn emptied(truth: &Truth) -> Truth {
    let mut truth = truth.clone();
    (truth.objects[0].contents, truth.objects[0].surface) = (Mixture::default(), None);
    truth
}

/// The height of a row, at the distance of `point`.
fn height_of(camera: &Camera, row: f64, point: DVec3) -> f64 {
    camera.unproject(DVec2::new(0.0, row), camera.project(point).unwrap().1).z
}

fn pixel_at(camera: &Camera, point: DVec3) -> (u32, u32) {
    let pixel = camera.project(point).unwrap().0.round();
    (pixel.x as u32, pixel.y as u32)
}

#[test]
fn water_stands_at_its_true_level_on_every_bench() {
    use BenchSurface::{Epoxy, Laminate, Steel, Wood};
    // A 250 mL beaker is 70 mm across, with a wall and a floor of 1.6 mm.
    let level = |ml: f64| 0.0016 + ml * 1e-6 / (PI * 0.0334 * 0.0334);
    for (surface, amount) in [(Laminate, 30.0), (Epoxy, 100.0), (Steel, 180.0), (Wood, 250.0)] {
        let layout = Layout { surface, ..lone("beaker-250", grams(amount, "water")) };
        let (mut stage, truth) = staged(&layout);
        let expected = level(truth.objects[0].contents.volume_ml());
        let view = side_on(SPOT.with_z(expected), 0.1, 400);
        let (full, camera) = shoot(&mut stage, &truth, &view);
        let top = differing(&full, &shoot(&mut stage, &emptied(&truth), &view).0, 12)[0].1;
        let drawn = height_of(&camera, top.into(), SPOT);
        assert!((drawn - expected).abs() < 0.0005, "{amount} g: {drawn} m, not {expected}");
    }
}

#[test]
fn water_shows_in_the_smallest_pictures_on_every_bench() {
    use BenchSurface::{Epoxy, Laminate, Steel, Wood};
    for surface in [Laminate, Epoxy, Steel, Wood] {
        let layout = Layout { surface, ..lone("beaker-250", grams(250.0, "water")) };
        let (mut stage, truth) = staged(&layout);
        let view = View::named("front", 256, 256);
        let full = shoot(&mut stage, &truth, &view).0;
        let changed = differing(&full, &shoot(&mut stage, &emptied(&truth), &view).0, 15).len();
        let beaker = full.ids.iter().filter(|&&id| id == object_id(0)).count();
        assert!(2 * changed > beaker, "{surface:?}: {changed} of {beaker} pixels");
    }
}

#[test]
fn the_surface_stays_level_in_a_vessel_tilted_past_the_horizontal() {
    let (mut stage, mut truth) = staged(&lone("bottle-250", grams(40.0, "blue dye")));
    let pose = DPose3::new(SPOT.with_z(0.2), DVec3::X * 100_f64.to_radians());
    let height = 0.178;
    let up = pose.inverse_transform_vector(DVec3::Z);
    truth.objects[0].pose = pose;
    truth.objects[0].surface = Some(Surface { up, level: height - pose.translation.z });

    let middle = pose.transform_point(DVec3::Z * 0.075).with_z(height);
    let view = side_on(middle, 0.16, 400);
    let (full, camera) = shoot(&mut stage, &truth, &view);
    let wet = differing(&full, &shoot(&mut stage, &emptied(&truth), &view).0, 12);
    for column in [100, 150, 200, 250, 300] {
        let top = wet.iter().find(|pixel| pixel.0 == column).unwrap().1;
        let drawn = height_of(&camera, top.into(), middle);
        assert!((drawn - height).abs() < 0.0006, "column {column}: {drawn} m");
    }
}

#[test]
fn depth_from_above_finds_the_top_of_liquid_and_of_powder() {
    for substance in ["water", "sodium chloride"] {
        let (mut stage, truth) = staged(&lone("beaker-250", grams(120.0, substance)));
        let above = LookAt { eye: SPOT.with_z(0.4), target: SPOT, vertical_field: 0.3 };
        let image = shoot(&mut stage, &truth, &View::free(above, 64, 64)).0;
        let ml = truth.objects[0].contents.volume_ml();
        let level = 0.0016 + ml * 1e-6 / (PI * 0.0334 * 0.0334);
        let drawn = 0.4 - f64::from(image.depth[image.index(30, 35)]);
        assert!((drawn - level).abs() < 0.0003, "{substance}: {drawn} m, not {level}");
        assert_eq!(image.ids[image.index(30, 35)], object_id(0));
    }
}

#[test]
fn graduations_stand_at_their_true_heights() {
    let (mut stage, truth) = staged(&lone("beaker-250", Mixture::default()));
    let front = SPOT + DVec3::X * 0.035;
    let (image, camera) = shoot(&mut stage, &truth, &side_on(front.with_z(0.05), 0.1, 800));
    let inked = |&(column, row): &(u32, u32)| {
        let [red, _, blue] = image.pixel(column, row);
        red < 50 && blue > 120
    };
    // Only the numbered marks reach as far as the left end of the scale.
    let left = pixels(&image).filter(inked).map(|pixel| pixel.0).min().unwrap();
    let rows: Vec<_> = (0..image.height).rev().filter(|&row| inked(&(left + 8, row))).collect();
    let marks: Vec<_> = rows.chunk_by(|a, b| *a == b + 1).collect();
    assert_eq!(marks.len(), 5);
    for (mark, ml) in marks.into_iter().zip([50.0, 100.0, 150.0, 200.0, 250.0]) {
        let drawn = height_of(&camera, f64::from(mark[0] + mark[mark.len() - 1]) / 2.0, front);
        let expected = 0.0016 + ml * 1e-6 / (PI * 0.0334 * 0.0334);
        assert!((drawn - expected).abs() < 0.0002, "{ml} mL: {drawn} m, not {expected}");
    }
}

#[test]
fn ids_name_what_each_pixel_shows() {
    let (mut stage, truth) = staged(&mixed_bench());
    let (image, camera) = shoot(&mut stage, &truth, &View::named("front", 256, 256));
    let id_at = |point| {
        let (column, row) = pixel_at(&camera, point);
        image.ids[image.index(column, row)]
    };
    for (index, object) in truth.objects.iter().enumerate() {
        let id = id_at(object.pose.translation.with_z(object.model.height() / 2.0));
        assert_eq!(object_index(id), Some(index), "{}", object.name);
    }
    assert_eq!(id_at(DVec3::Z * 0.1), ROBOT_ID);
    assert_eq!(id_at(DVec3::new(0.85, 0.0, 0.0)), ROOM_ID);
    assert_eq!([ROOM_ID, ROBOT_ID].map(object_index), [None; 2]);
    assert!(image.ids.iter().all(|&id| id < object_id(truth.objects.len())));
}

#[test]
fn a_trickle_shows_in_every_row_of_its_fall_and_a_spill_on_the_bench() {
    let (mut stage, mut truth) = staged(&lone("beaker-250", grams(100.0, "blue dye")));
    let view = View::named("front", 256, 256);
    let (dry, camera) = shoot(&mut stage, &truth, &view);
    let jet = Jet { origin: DVec3::new(0.6, -0.2, 0.15), velocity: DVec3::Y * 0.1, ml_per_s: 0.05 };
    let seconds = jet.time_to(0.0).unwrap();
    let puddle = DVec3::new(0.7, 0.1, 0.0);
    truth.streams.push(Stream { from: 0, jet, seconds });
    truth.puddles.push(Puddle { centre: puddle, contents: grams(3.0, "water") });

    let wet = differing(&dry, &shoot(&mut stage, &truth, &view).0, 8);
    for step in 2..10 {
        let (column, row) = pixel_at(&camera, jet.point_at(seconds * f64::from(step) / 10.0));
        assert!(wet.iter().any(|at| at.1 == row && at.0.abs_diff(column) <= 1), "step {step}");
    }
    assert!(wet.contains(&pixel_at(&camera, puddle)));
}

#[test]
fn the_balance_shows_its_reading_and_its_button_travels() {
    let (mut stage, truth) = staged(&lone("balance", Mixture::default()));
    let front = View::named("front", 256, 256);
    let mut loaded = truth.clone();
    loaded.objects[0].reading = Some(1234.56);
    let [zero, heavy] = [&truth, &loaded].map(|truth| shoot(&mut stage, truth, &front).0);
    let changed = differing(&zero, &heavy, 40);
    assert!(changed.len() > 30, "{}", changed.len());
    assert!(changed.iter().all(|at| heavy.ids[heavy.index(at.0, at.1)] == object_id(0)));

    let key = SPOT + truth.objects[0].model.buttons[0].top;
    let above = LookAt { eye: key + DVec3::Z * 0.1, target: key, vertical_field: 0.01 };
    loaded.objects[0].buttons[0].depth = 0.003;
    let depth = shoot(&mut stage, &loaded, &View::free(above, 1, 1)).0.depth[0];
    assert!((depth - 0.103).abs() < 1e-5, "{depth}");
}

#[test]
fn a_picture_depends_only_on_its_moment_and_its_view() {
    let layout = mixed_bench();
    let (mut used, start) = staged(&layout);
    let mut later = emptied(&start);
    later.arms[0].joints[0] += 0.4;
    later.objects[1].reading = Some(7.5);
    later.objects[2].pose.translation.z += 0.01;
    let jet = Jet { origin: DVec3::new(0.5, 0.0, 0.2), velocity: DVec3::ZERO, ml_per_s: 0.1 };
    later.streams.push(Stream { from: 2, jet, seconds: 0.15 });
    let hero = View::free(used.hero(&start), 160, 90).fine();
    let views = [View::named("front", 96, 96), hero, View::named("wrist", 128, 64)];
    for truth in [&start, &later, &start] {
        for (view, image) in views.iter().zip(used.draw(truth, &views).unwrap()) {
            let mut fresh = Stage::new(&layout, &panda());
            let alone = std::thread::scope(|scope| {
                scope.spawn(move || shoot(&mut fresh, truth, view).0).join().unwrap()
            });
            assert!(image == alone, "{view:?}");
        }
    }
}

#[test]
fn every_model_shows_whole_in_its_close_up_and_a_vessel_shows_its_label() {
    let (_, mut truth) = staged(&lone("beaker-250", Mixture::default()));
    for model in catalogue().models() {
        truth.objects[0] =
            labwright_world::ObjectState::at_start(&standing(&model.id, SPOT.x, SPOT.y));
        let picture = |label: Option<&str>| {
            let placed =
                Placed { label: label.map(Into::into), ..standing(&model.id, SPOT.x, SPOT.y) };
            let mut stage = Stage::new(&bench(vec![placed]), &panda());
            let view = View::free(stage.close_up(&truth, &[0]), 200, 150);
            shoot(&mut stage, &truth, &view).0
        };
        let (bare, labelled) = (picture(None), picture(Some("10 µM H₂O₂ <at> 37 °C & \"more\"")));
        let own: Vec<_> =
            pixels(&bare).filter(|at| bare.ids[bare.index(at.0, at.1)] == object_id(0)).collect();
        assert!(own.len() > 150, "{}: {} pixels", model.id, own.len());
        assert!(
            own.iter().all(|at| (1..199).contains(&at.0) && (1..149).contains(&at.1)),
            "{}",
            model.id
        );
        if model.glassware.is_some() {
            assert!(differing(&bare, &labelled, 30).len() > 30, "{}", model.id);
        }
    }
}

#[test]
fn a_close_up_looks_round_what_stands_in_the_way() {
    let layout = bench(vec![standing("beaker-100", 0.5, 0.3), standing("jar-500", 0.62, 0.3)]);
    let (mut stage, truth) = staged(&layout);
    let view = View::free(stage.close_up(&truth, &[0]), 200, 150);
    let mut cleared = truth.clone();
    cleared.objects[1].pose.translation.y = -0.6;
    let [crowded, alone] = [&truth, &cleared].map(|truth| {
        shoot(&mut stage, truth, &view).0.ids.iter().filter(|&&id| id == object_id(0)).count()
    });
    assert!(20 * crowded > 19 * alone, "{crowded} of {alone} pixels");
}

#[test]
fn a_close_up_of_what_is_being_weighed_shows_the_display() {
    let balance = standing("balance", SPOT.x, SPOT.y);
    let pose = DPose3::from_translation(SPOT + balance.model.seats[0].point());
    let beaker = Placed { pose, ..standing("beaker-100", 0.0, 0.0) };
    let (mut stage, truth) = staged(&bench(vec![beaker, balance]));
    let view = View::free(stage.close_up(&truth, &[0]), 200, 150);
    let mut loaded = truth.clone();
    loaded.objects[1].reading = Some(12.34);
    let [before, after] = [&truth, &loaded].map(|truth| shoot(&mut stage, truth, &view).0);
    assert!(differing(&before, &after, 40).len() > 200);
}

#[test]
fn each_fixed_camera_covers_the_whole_workspace() {
    let (stage, truth) = staged(&bench(Vec::new()));
    for name in ["front", "left", "right"] {
        let camera = stage.camera(&truth, &View::named(name, 256, 256)).unwrap();
        for degrees in (-80..=80).step_by(10) {
            for (reach, height) in [(0.36, 0.0), (0.7, 0.0), (0.36, 0.25), (0.7, 0.12)] {
                let at =
                    (DVec2::from_angle(f64::from(degrees).to_radians()) * reach).extend(height);
                let pixel = camera.project(at).unwrap().0;
                assert!(pixel.min_element() > 0.0 && pixel.max_element() < 255.0, "{name}: {at}");
            }
        }
    }
}

#[test]
fn a_bad_view_is_refused_with_its_cause() {
    let (mut stage, truth) = staged(&bench(Vec::new()));
    let mut refusal = |view| stage.draw(&truth, &[view]).unwrap_err().to_string();
    assert_eq!(
        refusal(View::named("roof", 64, 64)),
        "there is no camera called `roof`; there is: front, left, right, wrist, top"
    );
    assert!(refusal(View::named("front", 0, 64)).contains("0 by 64"));
    assert!(refusal(View::named("front", 64, 100_000)).contains("64 by 100000"));
    let lost = LookAt { eye: DVec3::NAN, target: DVec3::ZERO, vertical_field: 1.0 };
    assert!(refusal(View::free(lost, 64, 64)).contains("finite"));
}
