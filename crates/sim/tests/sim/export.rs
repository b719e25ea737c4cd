//! MuJoCo opens the export, and its ray cast agrees with our pictures.

use std::fs;
use std::path::Path;

use glamx::{DMat3, DVec3};
use labwright_robot::panda;
use labwright_sim::look::{ROBOT_ID, ROOM_ID, View, object_id};
use labwright_sim::{catalogue, export};
use labwright_world::{Layout, Placed};
use mujoco_rs::prelude::*;

use crate::staging::{bench, grams, mixed_bench, pixels, shoot, staged, standing};

type Data = MjData<Box<MjModel>>;

const VISIBLE_AND_SOLID: usize = 1;
const COLLIDING: usize = 3;

/// At its first keyframe.
fn opened(layout: &Layout, test: &str) -> Data {
    let folder =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{test}-{}", std::process::id()));
    for (path, bytes) in export(layout, &panda()).unwrap() {
        assert!(path.chars().all(|c| c.is_ascii_alphanumeric() || "_/.".contains(c)), "{path}");
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    let model = MjModel::from_xml(folder.join("scene.xml")).unwrap();
    fs::remove_dir_all(folder).unwrap();
    let mut data = MjData::new(Box::new(model));
    data.reset_keyframe(0).unwrap();
    data.forward();
    data
}

/// One pixel of ours beside MuJoCo's ray through it.
struct Sample {
    id: u32,
    /// That of the body which the ray hits.
    hit: Option<u32>,
    /// Metres between the two depths.
    gap: f64,
    /// Where we see it.
    point: DVec3,
}

/// The rays come from the exported camera, so its pose and field are checked too.
fn samples(data: &mut Data, layout: &Layout, camera: &str, group: usize) -> Vec<Sample> {
    const SIDE: u32 = 96;
    let (mut stage, truth) = staged(layout);
    let (image, ours) = shoot(&mut stage, &truth, &View::named(camera, SIDE, SIDE));
    let theirs = data.model().name_to_id(MjtObjBase::mjOBJ_CAMERA, camera).unwrap();
    let (eye, axes) = (data.cam_xpos()[theirs], data.cam_xmat()[theirs]);
    let slope = (data.model().cam_fovy()[theirs].to_radians() / 2.0).tan();
    let groups = std::array::from_fn(|own| u8::from(own == group));
    let sample = |(column, row): (u32, u32)| {
        let across = |pixel: u32| (2.0 * (f64::from(pixel) + 0.5) / f64::from(SIDE) - 1.0) * slope;
        let ray = DMat3::from_cols_array(&axes).transpose()
            * DVec3::new(across(column), -across(row), -1.0);
        let (geom, depth) = data.ray(&eye, &ray.to_array(), Some(&groups), true, None, None);
        let own_depth = f64::from(image.depth[image.index(column, row)]);
        Sample {
            id: image.ids[image.index(column, row)],
            hit: geom.map(|geom| id_of(data.model(), geom)),
            gap: (depth - own_depth).abs(),
            point: ours.unproject([f64::from(column), f64::from(row)].into(), own_depth),
        }
    };
    pixels(&image).map(sample).collect()
}

fn id_of(model: &MjModel, geom: usize) -> u32 {
    let body =
        model.id_to_name(MjtObjBase::mjOBJ_BODY, model.geom_bodyid()[geom] as usize).unwrap();
    match body.strip_prefix("object") {
        Some(rest) => object_id(rest.split('_').next().unwrap().parse().unwrap()),
        None if body == "world" => ROOM_ID,
        None => ROBOT_ID,
    }
}

fn share(samples: &[&Sample], holds: impl Fn(&Sample) -> bool) -> f64 {
    assert!(samples.len() >= 15, "only {} pixels", samples.len());
    samples.iter().filter(|sample| holds(sample)).count() as f64 / samples.len() as f64
}

#[test]
fn depth_and_ids_agree_with_rays_cast_on_the_visible_meshes() {
    let layout = mixed_bench();
    let mut data = opened(&layout, "visible");
    for camera in ["front", "left", "wrist"] {
        let samples = samples(&mut data, &layout, camera, VISIBLE_AND_SOLID);
        let (room, things): (Vec<_>, Vec<_>) = samples.iter().partition(|own| own.id == ROOM_ID);
        for part in [room, things] {
            // A ray that grazes an outline may fall either side of it.
            let agreeing = share(&part, |own| own.hit == Some(own.id) && own.gap < 0.0002);
            assert!(agreeing > 0.985, "{camera}: {agreeing} of {}", part.len());
        }
    }
}

#[test]
fn what_shows_is_where_it_collides() {
    let layout = mixed_bench();
    let mut data = opened(&layout, "colliding");
    let hand = panda().arms[0].frames(&panda().arms[0].home()).hand;
    let [front, wrist] =
        ["front", "wrist"].map(|camera| samples(&mut data, &layout, camera, COLLIDING));
    let agrees = |what: &str, samples: &[Sample], within: f64, chosen: &dyn Fn(&Sample) -> bool| {
        let chosen: Vec<_> = samples.iter().filter(|own| chosen(own)).collect();
        let agreeing = share(&chosen, |own| own.hit == Some(own.id) && own.gap < within);
        assert!(agreeing > 0.8, "{what}: {agreeing} of {}", chosen.len());
    };
    let on_the_bench =
        |own: &Sample| own.id == ROOM_ID && own.point.x > -0.3 && own.point.z > -0.001;
    agrees("bench", &front, 1e-4, &on_the_bench);
    agrees("bench from the wrist", &wrist, 1e-4, &on_the_bench);
    agrees("mat", &front, 1e-4, &|own| own.id == object_id(4));
    // Its screen and trim stand a little proud, and its edges are rounded.
    agrees("balance", &front, 0.002, &|own| own.id == object_id(1));
    let outside = |own: &Sample| own.id == object_id(0) && own.point.x > 0.43 && own.point.z < 0.09;
    agrees("beaker's wall", &front, 0.001, &outside);
    let finger = |own: &Sample| (0.06..0.12).contains(&hand.inverse_transform_point(own.point).z);
    agrees("fingers", &wrist, 0.0005, &finger);
}

#[test]
fn the_first_keyframe_is_the_start_and_stays_at_rest() {
    let layout = mixed_bench();
    let (truth, mut data) = (staged(&layout).1, opened(&layout, "keyframe"));
    for steps in [0, 250] {
        (0..steps).for_each(|_| data.step());
        let near = if steps == 0 { 1e-9 } else { 5e-4 };
        for (index, object) in truth.objects.iter().enumerate() {
            let body = data.model().name_to_id(MjtObjBase::mjOBJ_BODY, &format!("object{index}"));
            let gap = DVec3::from(data.xpos()[body.unwrap()]).distance(object.pose.translation);
            assert!(gap < near, "{} is {gap} m out after {steps} steps", object.name);
        }
        for (exported, own) in data.qpos().iter().zip(&truth.arms[0].joints) {
            assert!((exported - own).abs() < near);
        }
    }
    assert_eq!(data.ctrl().len(), 9);
}

#[test]
fn every_model_exports_whatever_it_is_called_and_however_little_it_holds() {
    const NAME: &str = "../\"a\" <b>&amp; 5 µL\n\0</mujoco>";
    let catalogue = catalogue();
    let placed = catalogue.models().enumerate().map(|(index, model)| {
        let (row, column) = ((index / 8) as f64, (index % 8) as f64);
        let amount = [1e-3, 0.05, 0.5][index % 3];
        let contents = grams(amount, ["water", "sodium chloride"][index % 2]);
        Placed {
            name: format!("{NAME}{index}"),
            label: Some(NAME.into()),
            contents: if model.cavity.is_some() { contents } else { Default::default() },
            ..standing(&model.id, 0.5 + 0.3 * row, 0.3 * column - 1.0)
        }
    });
    let data = opened(&bench(placed.collect()), "catalogue");
    let model = data.model();
    assert_eq!(model.text_adr().len(), catalogue.models().count());
    let first = model.text_data().iter().take_while(|&&byte| byte != 0).map(|&byte| byte as u8);
    assert_eq!(String::from_utf8(first.collect()).unwrap(), "../\"a\" <b>&amp; 5 µL  </mujoco>0");
}
