//! Drawing quickly changes little of a picture.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use glamx::DVec3;
use labwright_sim::catalogue;
use labwright_sim::look::{Image, LookAt, View, object_id};

use crate::staging::{bench, differing, mixed_bench, pixels, shoot, staged, standing};

const SIDE: u32 = 256;

fn save(image: &Image, path: &Path) {
    let mut encoder = png::Encoder::new(File::create(path).unwrap(), SIDE, SIDE);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::High);
    encoder.write_header().unwrap().write_image_data(&image.rgb).unwrap();
}

fn load(path: &Path) -> Image {
    let mut rgb = vec![0; 3 * (SIDE * SIDE) as usize];
    let decoder = png::Decoder::new(BufReader::new(File::open(path).unwrap()));
    decoder.read_info().unwrap().next_frame(&mut rgb).unwrap();
    Image { width: SIDE, height: SIDE, rgb, ..Image::default() }
}

/// The references were drawn with no stand-ins. After a change that is meant to show, set
/// `LABWRIGHT_REDRAW`, and look at what this writes.
#[test]
fn the_cameras_show_what_the_reference_pictures_do() {
    let (mut stage, truth) = staged(&mixed_bench());
    for camera in ["front", "left", "wrist"] {
        let path = format!("{}/tests/reference/{camera}.png", env!("CARGO_MANIFEST_DIR"));
        let drawn = shoot(&mut stage, &truth, &View::named(camera, SIDE, SIDE)).0;
        if std::env::var_os("LABWRIGHT_REDRAW").is_some() {
            save(&drawn, path.as_ref());
        }
        let reference = load(path.as_ref());
        let apart = drawn.rgb.iter().zip(&reference.rgb).map(|(a, b)| f64::from(a.abs_diff(*b)));
        let mean = apart.sum::<f64>() / drawn.rgb.len() as f64;
        let share = differing(&drawn, &reference, 16).len() as f64 / f64::from(SIDE * SIDE);
        println!("{camera}: {mean:.2} levels on average, and {:.2}% over 16", 100.0 * share);
        assert!(mean < 1.0 && share < 0.015, "{camera}");
    }
}

/// Fine pictures use no stand-ins.
#[test]
fn at_any_distance_an_outline_is_within_a_pixel_of_the_true_one() {
    let spot = DVec3::new(0.55, 0.3, 0.0);
    for model in catalogue().models() {
        let (mut stage, truth) = staged(&bench(vec![standing(&model.id, spot.x, spot.y)]));
        // Each stand-in comes into use at one of these.
        for metres_a_pixel in [0.0008, 0.003] {
            let target = spot.with_z(model.height() / 2.0);
            let eye = target + DVec3::new(0.8, 0.0, 0.6) * 1.5;
            let vertical_field = 96.0 * metres_a_pixel / 1.5;
            let view = View::free(LookAt { eye, target, vertical_field }, 96, 96);
            let [quick, fine] = [view.clone(), view.fine()].map(|own| {
                let image = shoot(&mut stage, &truth, &own).0;
                let shows = |&(x, y): &(u32, u32)| image.ids[image.index(x, y)] == object_id(0);
                let mut shown = vec![[false; 96]; 96];
                pixels(&image)
                    .filter(shows)
                    .for_each(|(x, y)| shown[y as usize][x as usize] = true);
                shown
            });
            for (x, y) in (1..95).flat_map(|y| (1..95).map(move |x| (x, y))) {
                let mut near = fine[y - 1..=y + 1].iter().flat_map(|row| &row[x - 1..=x + 1]);
                let is_explained = near.any(|&own| own == quick[y][x]);
                assert!(is_explained, "{} at {metres_a_pixel}: pixel {x}, {y}", model.id);
            }
        }
    }
}
