//! Writes pictures of a full bench, and its MuJoCo export, into a folder:
//! `cargo run -p labwright-sim --example gallery -- FOLDER [EPISODE]`.
//!
//! The pour is posed for the picture, not simulated.

use std::error::Error;
use std::f64::consts::PI;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use glamx::{DPose3, DQuat, DVec3};
use labwright_robot::{Description, panda};
use labwright_sim::look::{Image, Stage, View};
use labwright_sim::{Sim, catalogue, export};
use labwright_world::cavity::bisect;
use labwright_world::pouring::{self, Jet};
use labwright_world::scene::Filling;
use labwright_world::truth::Stream;
use labwright_world::{Dosed, Reagent, Scene, SceneObject, Split, Start, Truth, Variation};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// The model, the label, what it stands on, and grams of each substance in it.
type Entry = (&'static str, &'static str, &'static str, &'static [(&'static str, f64)]);

const BENCH: &[Entry] = &[
    ("beaker-250", "", "", &[("water", 90.0), ("sand", 25.0)]),
    ("bottle-250", "0.5 M CuSO₄", "", &[("0.5 M copper sulfate solution", 170.0)]),
    ("balance", "", "", &[]),
    ("beaker-100", "Sample A, 25 °C", "balance", &[("water", 60.0)]),
    ("flask-250", "Red dye", "", &[("water", 138.0), ("red dye", 2.0)]),
    ("cylinder-100", "Distilled water", "", &[("water", 70.0)]),
    ("jar-125", "Sodium chloride", "", &[("sodium chloride", 70.0)]),
    ("rack-18", "", "", &[]),
    ("tube-18", "Milk", "rack-18", &[("milk", 20.0)]),
    ("spatula-stand", "", "", &[]),
    ("spatula", "", "spatula-stand", &[]),
    ("rod-stand", "", "", &[]),
    ("glass-rod-200", "", "rod-stand", &[]),
    ("mat", "Finished", "", &[]),
];

fn main() -> Outcome {
    let mut arguments = std::env::args().skip(1);
    let folder = PathBuf::from(arguments.next().ok_or("usage: gallery FOLDER [EPISODE]")?);
    let episode = arguments.next().map_or(Ok(0), |text| text.parse())?;
    let layout = scene().sample(&catalogue(), &Start::new(Split::Train, episode))?;
    let robot = panda();
    for (path, bytes) in export(&layout, &robot)? {
        let path = folder.join("export").join(path);
        fs::create_dir_all(path.parent().ok_or("a file has a folder")?)?;
        fs::write(path, bytes)?;
    }

    let start = Sim::new(&layout, &robot)?.truth().clone();
    let pour = pouring(start.clone(), &robot, 1, 3)?;
    let mut stage = Stage::new(&layout, &robot);
    let mut shots = Vec::new();
    for (moment, truth) in [("start", &start), ("pour", &pour)] {
        for camera in &robot.cameras {
            let view = View::named(&camera.name, 256, 256);
            shots.push((format!("{moment}-{}", camera.name), truth, view));
        }
        let hero = View::free(stage.hero(truth), 960, 540).fine();
        shots.push((format!("{moment}-hero"), truth, hero));
    }
    let close = |truth, objects: &[usize]| View::free(stage.close_up(truth, objects), 960, 540);
    shots.push(("pour-close".into(), &pour, close(&pour, &[1, 3]).fine()));
    for (index, object) in start.objects.iter().enumerate() {
        shots.push((format!("close-{index}"), &start, close(&start, &[index]).fine()));
        println!("close-{index}.png shows {}", object.name);
    }
    for (name, truth, view) in shots {
        save(&folder.join(name + ".png"), &stage.draw(truth, &[view])?[0])?;
    }
    Ok(())
}

fn scene() -> Scene {
    let text = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    let filling = |&(name, grams): &(&str, f64)| Filling { substance: name.into(), grams };
    let object = |&(model, label, on, contents): &Entry| SceneObject {
        name: model.into(),
        model: model.into(),
        label: text(label),
        colour: (model == "mat").then_some([52, 140, 96]),
        on: text(on),
        contents: contents.iter().map(filling).collect(),
        fill: None,
        ..Default::default()
    };
    let mut names: Vec<_> = BENCH.iter().flat_map(|entry| entry.3).map(|own| own.0).collect();
    names.sort_unstable();
    names.dedup();
    Scene {
        time_scale: 1.0,
        variation: Variation { distractors: 0, ..Variation::default() },
        objects: BENCH.iter().map(object).collect(),
        reagents: names.iter().map(|name| Reagent::look_up(name, Dosed::Unsaid).reagent).collect(),
        ..Default::default()
    }
}

/// The moment at which the arm pours from one vessel into another.
fn pouring(mut truth: Truth, robot: &Description, from: usize, to: usize) -> Outcome<Truth> {
    const ML_PER_S: f64 = 14.0;
    let (source, target) = (truth.objects[from].clone(), &truth.objects[to]);
    let cavity = source.model.cavity.as_ref().ok_or("the source is a vessel")?;
    let ml = source.contents.volume_ml();
    let tilt =
        bisect(0.0, 2.0, |tilt| pouring::outflow(cavity, ml, tilt, false).ml_per_s > ML_PER_S);

    let outward = target.pose.translation.with_z(0.0).normalize();
    let facing = DQuat::from_rotation_z(outward.truncate().to_angle());
    let mut pose = DPose3::from_rotation(DQuat::from_axis_angle(outward, tilt) * facing);
    let (lip, direction) = pouring::spout(cavity, &pose, DVec3::Z);
    let origin =
        target.pose.translation + DVec3::Z * (target.model.height() + 0.045) - direction * 0.025;
    pose.translation = origin - lip;
    let speed = pouring::outflow(cavity, ml, tilt, false).speed;
    let jet = Jet { origin, velocity: direction * speed, ml_per_s: ML_PER_S };
    let landing = target.pose.translation.z + target.surface.map_or(0.0, |top| top.level);
    truth.streams = vec![Stream { from, jet, seconds: jet.time_to(landing).unwrap_or(0.0) }];
    truth.objects[from].pose = pose;
    truth.objects[from].held = true;
    truth.objects[from].surface = Some(cavity.surface(ml, pose.inverse_transform_vector(DVec3::Z)));

    let (arm, grip) = (&robot.arms[0], source.model.grips[0]);
    let reach = |(pitch, roll): (f64, f64)| {
        let grasp = pose
            * DPose3::new(DVec3::Z * 0.35 * grip.high, DVec3::Y * pitch)
            * DPose3::rotation(DVec3::Z * roll);
        let joints = (0..20).fold(arm.home(), |joints, _| arm.reach_for(&grasp, &joints));
        let reached = arm.frames(&joints).grasp;
        let turn = reached.rotation.angle_between(grasp.rotation);
        (reached.translation.distance(grasp.translation) + 0.1 * turn, joints)
    };
    let grasps =
        [0.4, 0.5, 0.6].into_iter().flat_map(|pitch| [(pitch * PI, 0.0), (pitch * PI, PI)]);
    let best = grasps.map(reach).min_by(|a, b| a.0.total_cmp(&b.0));
    truth.arms[0].joints = best.ok_or("there are grasps")?.1;
    truth.arms[0].opening = 2.0 * grip.radius;
    Ok(truth)
}

fn save(path: &Path, image: &Image) -> Outcome {
    let mut encoder = png::Encoder::new(File::create(path)?, image.width, image.height);
    encoder.set_color(png::ColorType::Rgb);
    Ok(encoder.write_header()?.write_image_data(&image.rgb)?)
}
