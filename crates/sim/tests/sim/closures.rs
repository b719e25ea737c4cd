use std::f64::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use glamx::{DPose3, DVec3};
use labwright_robot::{Controller, Robot, panda};
use labwright_sim::{Sim, catalogue};
use labwright_world::scene::Filling;
use labwright_world::{Dosed, Layout, Model, Reagent, Scene, SceneObject, Split, Start, Truth};

/// The vessel, with 2 g of water in it; a second with 1 g; and last the first one's cap or lid.
fn layout(model: &str, open: bool) -> Layout {
    let vessel = |name: &str, model: &str, grams| SceneObject {
        name: name.into(),
        model: model.into(),
        contents: vec![Filling { substance: "water".into(), grams }],
        ..SceneObject::default()
    };
    let mut scene = Scene {
        objects: vec![
            SceneObject { open: Some(open), ..vessel("vessel", model, 2.0) },
            vessel("source", "vial-4", 1.0),
        ],
        reagents: vec![Reagent::look_up("water", Dosed::ByMass).reagent],
        ..Scene::default()
    };
    scene.variation.distractors = 0;
    scene.sample(&catalogue(), &Start::new(Split::Train, 0)).unwrap()
}

fn after_two_seconds(layout: &Layout) -> Truth {
    let mut sim = Sim::new(layout, &panda()).unwrap();
    sim.execute(&vec![Controller::new(&panda()).targets().to_vec(); 100]).unwrap();
    sim.truth().clone()
}

#[test]
fn a_jet_enters_only_an_uncovered_vessel() {
    for (model, open) in [("bottle-250", true), ("bottle-250", false), ("dish-60", false)] {
        let mut layout = layout(model, open);
        let over = layout.objects[0].pose.translation + DVec3::Z * 0.22;
        let source = &mut layout.objects[1];
        source.pose = DPose3::new(over, DVec3::X * PI);
        source.model = Arc::new(Model { fixed: true, ..(*source.model).clone() });
        let truth = after_two_seconds(&layout);
        let gained = truth.objects[0].contents.grams() - 2.0;
        assert_eq!(truth.objects[0].closed, Some(!open));
        assert!(if open { gained > 0.5 } else { gained == 0.0 }, "{model}: {gained}");
        let (spilled, left) = (truth.spilled_ml(), truth.objects[1].contents.grams());
        assert!(left < 0.5 && (gained + spilled + left - 1.0).abs() < 0.01, "{spilled} {left}");
    }
}

#[test]
fn on_its_side_a_cap_holds_and_a_lid_falls_off() {
    for (model, holds) in [("vial-4", true), ("jar-30", false)] {
        let mut layout = layout(model, false);
        let (upright, radius) = (layout.objects[0].pose, layout.objects[0].model.radius());
        let lying = DPose3::new(upright.translation.with_z(radius + 0.001), DVec3::X * FRAC_PI_2);
        for index in [0, 2] {
            layout.objects[index].pose = lying * upright.inv_mul(&layout.objects[index].pose);
        }
        let truth = after_two_seconds(&layout);
        assert_eq!((truth.objects[0].closed, truth.spilled_ml() == 0.0), (Some(holds), holds));
    }
}
