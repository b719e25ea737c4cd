use labwright_world::scene::Filling;
use labwright_world::{Catalogue, Dosed, Reagent, Scene, SceneObject, Variation};

pub fn object(name: &str, model: &str, on: Option<&str>) -> SceneObject {
    let on = on.map(str::to_owned);
    SceneObject { name: name.into(), model: model.into(), on, ..SceneObject::default() }
}

/// A stock of water, a beaker on a mat, and two tubes in a rack.
pub fn small_scene() -> Scene {
    let stock = SceneObject {
        contents: vec![Filling { substance: "water".into(), grams: 60.0 }],
        fill: Some([1.5, 3.0]),
        label: Some("water".into()),
        ..object("stock", "bottle-250", None)
    };
    Scene {
        time_scale: 1.0,
        variation: Variation::default(),
        objects: vec![
            stock,
            object("beaker", "beaker-250", Some("mat")),
            object("mat", "mat", None),
            object("rack", "rack-18", None),
            object("tube 1", "tube-18", Some("rack")),
            object("tube 2", "tube-18", Some("rack")),
        ],
        reagents: vec![Reagent::look_up("water", Dosed::ByVolume).reagent],
        ..Default::default()
    }
}

#[test]
fn a_sound_scene_survives_its_file() {
    let scene = small_scene();
    assert_eq!(scene.validate(&Catalogue::labware()), Ok(()));
    assert_eq!(toml::from_str(&toml::to_string(&scene).unwrap()), Ok(scene));
}

#[test]
fn each_bad_edit_is_named() {
    type Edit = fn(&mut Scene);
    let edits: [(Edit, &str); 14] = [
        (|s| s.time_scale = 0.0, "`time_scale`"),
        (|s| s.variation.spacing = f64::NAN, "`spacing`"),
        (|s| s.objects[5].name = "tube 1".into(), "two objects are called `tube 1`"),
        (|s| s.objects[0].model = "jug".into(), "beaker-250"),
        (|s| s.objects[0].contents[0].substance = "gin".into(), "no reagent; there is: water"),
        (|s| s.objects[0].contents[0].grams = -1.0, "`grams` above 0"),
        (|s| s.objects[0].fill = Some([1.0, 9.0]), "is full at"),
        (|s| s.objects[0].fill = Some([2.0, 1.0]), "the smaller first"),
        (|s| s.objects[2].contents = s.objects[0].contents.clone(), "holds nothing"),
        (|s| s.objects[4].on = None, "cannot stand alone; put it `on` one of: "),
        (|s| s.objects[1].on = Some("shelf".into()), "no object; there is: stock, beaker"),
        (|s| s.objects[1].on = Some("rack".into()), "does not fit on `rack`; it fits on: mat"),
        (|s| s.objects.push(object("big", "beaker-1000", Some("mat"))), "no room on `mat`"),
        (|s| s.reagents[0].grams_per_ml = 0.0, "reagent `water` needs `grams_per_ml`"),
    ];
    for (edit, expected) in edits {
        let mut scene = small_scene();
        edit(&mut scene);
        let message = scene.validate(&Catalogue::labware()).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
