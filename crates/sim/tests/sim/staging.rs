//! Small benches for the tests of pictures and of the export.

use std::sync::Arc;

use glamx::{DPose3, DVec3};
use labwright_robot::panda;
use labwright_sim::look::{Camera, Image, LookAt, Stage, View};
use labwright_sim::{Sim, catalogue};
use labwright_world::layout::{BenchSurface, Lighting};
use labwright_world::{Dosed, Layout, Mixture, Placed, Reagent, Truth};

pub fn standing(model: &str, x: f64, y: f64) -> Placed {
    Placed {
        name: model.into(),
        model: catalogue().get(model).unwrap().clone(),
        pose: DPose3::from_translation(DVec3::new(x, y, 0.0)),
        label: None,
        colour: None,
        contents: Mixture::default(),
        distractor: false,
        ..Default::default()
    }
}

pub fn grams(grams: f64, substance: &str) -> Mixture {
    Mixture::of(Arc::new(Reagent::look_up(substance, Dosed::Unsaid).reagent), grams)
}

pub fn bench(objects: Vec<Placed>) -> Layout {
    Layout {
        objects,
        time_scale: 1.0,
        lighting: Lighting::default(),
        surface: BenchSurface::Laminate,
        ..Layout::default()
    }
}

pub fn mixed_bench() -> Layout {
    let labelled =
        |label: &str, contents, placed| Placed { label: Some(label.into()), contents, ..placed };
    bench(vec![
        labelled("Water", grams(150.0, "water"), standing("beaker-250", 0.42, 0.0)),
        standing("balance", 0.5, 0.3),
        labelled("NaCl", grams(60.0, "sodium chloride"), standing("jar-125", 0.4, -0.17)),
        standing("flask-250", 0.62, -0.3),
        standing("mat", 0.65, 0.02),
    ])
}

pub fn staged(layout: &Layout) -> (Stage, Truth) {
    (Stage::new(layout, &panda()), Sim::new(layout, &panda()).unwrap().truth().clone())
}

pub fn shoot(stage: &mut Stage, truth: &Truth, view: &View) -> (Image, Camera) {
    let image = stage.draw(truth, std::slice::from_ref(view)).unwrap().remove(0);
    (image, stage.camera(truth, view).unwrap())
}

/// Level, from far along +x, so that a row of pixels is a height. It spans `metres` of height.
pub fn side_on(target: DVec3, metres: f64, pixels: u32) -> View {
    const DISTANCE: f64 = 1.8;
    let vertical_field = 2.0 * (metres / 2.0 / DISTANCE).atan();
    View::free(LookAt { eye: target + DVec3::X * DISTANCE, target, vertical_field }, pixels, pixels)
}

pub fn pixels(image: &Image) -> impl Iterator<Item = (u32, u32)> + use<> {
    let width = image.width;
    (0..image.height).flat_map(move |row| (0..width).map(move |column| (column, row)))
}

/// The pixels in which two pictures differ by more than `levels` in some primary.
pub fn differing(a: &Image, b: &Image, levels: u8) -> Vec<(u32, u32)> {
    let differs = |&(column, row): &(u32, u32)| {
        a.pixel(column, row)
            .into_iter()
            .zip(b.pixel(column, row))
            .any(|(a, b)| a.abs_diff(b) > levels)
    };
    pixels(a).filter(differs).collect()
}
