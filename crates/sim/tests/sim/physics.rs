use glamx::{DPose3, DVec3};
use labwright_robot::{Action, Controller, Fault, Robot, panda};
use labwright_sim::{Sim, catalogue};
use labwright_world::layout::{BenchSurface, Lighting};
use labwright_world::reagent::Dosed;
use labwright_world::truth::Support;
use labwright_world::{Layout, Mixture, Placed, Reagent};

fn placed(model: &str, at: [f64; 3], water_g: f64) -> Placed {
    let water = Reagent::look_up("water", Dosed::ByMass).reagent;
    Placed {
        name: model.into(),
        model: catalogue().get(model).unwrap().clone(),
        pose: DPose3::from_translation(at.into()),
        label: None,
        colour: None,
        contents: if water_g > 0.0 {
            Mixture::of(water.into(), water_g)
        } else {
            Mixture::default()
        },
        distractor: false,
        ..Default::default()
    }
}

fn sim(objects: Vec<Placed>) -> Sim {
    let layout = Layout {
        objects,
        time_scale: 1.0,
        lighting: Lighting::default(),
        surface: BenchSurface::default(),
        ..Layout::default()
    };
    Sim::new(&layout, &panda()).unwrap()
}

fn idle(sim: &mut Sim, ticks: usize) -> Result<(), Fault> {
    sim.execute(&vec![Controller::new(&panda()).targets().to_vec(); ticks])
}

#[test]
fn all_that_can_stand_alone_stands_still_on_the_bench() {
    for model in catalogue().models().filter(|model| model.needs_socket.is_none()) {
        let mut sim =
            sim(vec![placed(&model.id, [0.6, 0.2, 0.0], model.nominal_ml().unwrap_or(0.0))]);
        idle(&mut sim, 50).unwrap();
        let (truth, object) = (sim.truth(), &sim.truth().objects[0]);
        assert!(object.pose.translation.distance(DVec3::new(0.6, 0.2, 0.0)) < 2e-4, "{}", model.id);
        assert_eq!(
            (object.support, object.velocity, truth.spilled_ml()),
            (Support::Bench, DVec3::ZERO, 0.0),
            "{}",
            model.id
        );
    }
}

/// Walls are left out of the search for contacts until something comes near.
#[test]
fn a_weight_that_falls_from_afar_is_caught_inside_a_beaker() {
    let lumps: Vec<_> = catalogue().models().filter(|model| model.is_lump()).cloned().collect();
    let weight = lumps.iter().max_by(|a, b| a.mass_kg.total_cmp(&b.mass_kg)).unwrap();
    for height in [0.12, 0.2, 0.3] {
        let falling = placed(&weight.id, [0.6, 0.3, height], 0.0);
        let mut sim = sim(vec![placed("beaker-250", [0.6, 0.3, 0.0], 0.0), falling]);
        idle(&mut sim, 100).unwrap();
        sim.push(1, DVec3::Y * 2.0 * 9.81 * weight.mass_kg);
        idle(&mut sim, 15).unwrap();
        let [beaker, weight] = [0, 1].map(|own| sim.truth().objects[own].pose);
        let inside = beaker.inverse_transform_point(weight.translation);
        // It is 70 mm across, with a floor of 1.6 mm.
        assert!(inside.truncate().length() < 0.035 && inside.z > 0.001, "{height} m: {inside}");
    }
}

#[test]
fn the_balance_reads_the_force_on_its_pan() {
    let mut sim = sim(vec![
        placed("balance", [0.535, 0.0, 0.0], 0.0),
        placed("beaker-250", [0.5, 0.0, 0.056], 80.0),
    ]);
    assert_eq!(sim.truth().objects[1].support, Support::Object(0));
    assert_eq!(sim.truth().objects[0].reading, Some(0.0));
    for (newtons, grams) in [(-0.981, 100.0), (0.4905, -50.0), (0.0, 0.0)] {
        sim.push(1, DVec3::Z * newtons);
        idle(&mut sim, 100).unwrap();
        let reading = sim.truth().objects[0].reading.unwrap();
        assert!((reading - grams).abs() < 0.03, "{reading} for {grams}");
    }
}

#[test]
fn contents_have_weight() {
    // 1.5 N lifts the 100 g beaker, but not with 100 g of water in it.
    for (water_g, rises) in [(0.0, true), (100.0, false)] {
        let mut sim = sim(vec![placed("beaker-250", [0.6, 0.2, 0.0], water_g)]);
        sim.push(0, DVec3::Z * 1.5);
        idle(&mut sim, 10).unwrap();
        assert_eq!(sim.truth().objects[0].pose.translation.z > 0.01, rises);
    }
}

#[test]
fn a_vessel_that_is_knocked_over_empties_onto_the_bench() {
    let mut sim = sim(vec![placed("cylinder-100", [0.6, 0.2, 0.0], 90.0)]);
    sim.push(0, DVec3::Y * 1.1);
    idle(&mut sim, 25).unwrap();
    sim.push(0, DVec3::ZERO);
    idle(&mut sim, 400).unwrap();
    let truth = sim.truth();
    let spilled: f64 = truth.puddles.iter().map(|puddle| puddle.contents.grams()).sum();
    assert!(spilled > 80.0, "{spilled}");
    assert!((spilled + truth.objects[0].contents.grams() - 90.0).abs() < 1e-9);
}

#[test]
fn echoing_the_state_as_the_action_holds_still() {
    let (mut sim, robot) = (sim(Vec::new()), panda());
    let mut controller = Controller::new(&robot);
    let start = sim.state().arms[0].base_from_grasp.translation;
    for _ in 0..100 {
        let ticks = controller.ticks(&robot, &[Action::from(&sim.state().arms[0])]).unwrap();
        sim.execute(&ticks).unwrap();
    }
    assert!(sim.state().arms[0].base_from_grasp.translation.distance(start) < 1e-4);
}

#[test]
fn a_blow_up_is_a_fault_that_lasts() {
    let mut sim = sim(vec![placed("beaker-250", [0.6, 0.2, 0.0], 0.0)]);
    sim.push(0, DVec3::splat(f64::NAN));
    assert!(matches!(idle(&mut sim, 5), Err(Fault::Broken(_))));
    sim.push(0, DVec3::ZERO);
    assert!(matches!(idle(&mut sim, 5), Err(Fault::Broken(_))));
}

#[test]
fn a_picture_comes_with_the_calibration_that_explains_its_depth() {
    let mut sim = sim(Vec::new());
    let picture = sim.capture("wrist", 64, 48).unwrap();
    let [fx, fy, cx, cy] = picture.intrinsics;
    let (column, row) = (10, 8);
    let ray =
        DVec3::new((f64::from(column) + 0.5 - cx) / fx, (f64::from(row) + 0.5 - cy) / fy, 1.0);
    let seen = picture
        .base_from_camera
        .transform_point(ray * f64::from(picture.depth[(row * 64 + column) as usize]));
    assert!(seen.z.abs() < 0.004, "the bench is at {seen}");
    assert!(sim.capture("roof", 64, 48).unwrap_err().to_string().contains("front"));
}

#[test]
fn a_bottle_that_is_set_wobbling_comes_to_rest() {
    for tenths in 6..20 {
        let mut sim = sim(vec![placed("bottle-250", [0.6, 0.2, 0.0], 40.0)]);
        for way in [DVec3::X, DVec3::Y, DVec3::NEG_X, DVec3::ZERO] {
            sim.push(0, way * 0.1 * f64::from(tenths));
            idle(&mut sim, 3).unwrap();
        }
        idle(&mut sim, 150).unwrap();
        let bottle = &sim.truth().objects[0];
        assert!(bottle.tilt() > 1.0 || bottle.spin < 0.05, "{tenths}: {}", bottle.spin);
    }
}
