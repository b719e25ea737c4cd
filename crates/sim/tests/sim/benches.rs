//! Layouts of benches with the real instruments on them.

use glamx::{DVec2, DVec3};
use labwright_sim::catalogue;
use labwright_world::{Layout, ObjectState, Scene, SceneObject, Split, Start, Variation};

const GLASSWARE: [&str; 7] = [
    "bottle-250",
    "bottle-125",
    "bottle-60",
    "beaker-250",
    "beaker-100",
    "flask-250",
    "cylinder-100",
];

fn layouts(ids: &[&str], variation: Variation) -> Vec<Layout> {
    let object = |(at, id): (usize, &&str)| SceneObject {
        name: at.to_string(),
        model: (*id).into(),
        ..SceneObject::default()
    };
    let scene = Scene {
        objects: ids.iter().enumerate().map(object).collect(),
        variation,
        ..Scene::default()
    };
    let catalogue = catalogue();
    (0..20)
        .map(|index| scene.sample(&catalogue, &Start::new(Split::Test, index)).unwrap())
        .collect()
}

#[test]
fn on_a_crowded_bench_every_door_swings_free_and_every_handle_is_in_reach() {
    for instruments in [
        ["oven", "balance", "hot-plate", "rack-18"],
        ["centrifuge-16", "drawer", "water-bath-18", "basket"],
        ["incubator", "drawer-deep", "balance", "tripod"],
    ] {
        for layout in layouts(&[&instruments[..], &GLASSWARE].concat(), Variation::default()) {
            let states: Vec<_> = layout.objects.iter().map(ObjectState::at_start).collect();
            for (index, own) in states.iter().enumerate() {
                let Some(door) = own.model.door() else { continue };
                let part = &own.model.parts[door];
                for step in 0..=10 {
                    let pose = own.pose * part.motion(part.range[1] * f64::from(step) / 10.0);
                    let handle = pose.transform_point(part.handle.unwrap().at);
                    assert!((0.32..0.71).contains(&handle.truncate().length()), "{handle}");
                    let points = part.solids.iter().map(|solid| pose.transform_point(solid.centre));
                    let others = states.iter().enumerate().filter(|(other, _)| *other != index);
                    for (point, (_, other)) in
                        points.flat_map(|at| others.clone().map(move |o| (at, o)))
                    {
                        assert!(distance_in_plan(point, other) > 0.03, "{}", other.model.id);
                    }
                }
            }
        }
    }
}

fn distance_in_plan(point: DVec3, object: &ObjectState) -> f64 {
    let each = object.solids().map(|(pose, solid)| {
        let off = (pose.inverse_transform_point(point) - solid.centre).abs();
        (off - solid.shape.half_extents()).truncate().max(DVec2::ZERO).length()
    });
    each.fold(f64::MAX, f64::min)
}

#[test]
fn a_cluttered_bench_has_bystanders_where_the_hand_works() {
    for layout in layouts(&["beaker-250", "mat"], Variation::cluttered()) {
        let places =
            layout.objects.iter().filter(|own| own.distractor).map(|own| own.pose.translation);
        assert!(places.filter(|at| at.length() <= 0.66).count() >= 5);
    }
}
