//! Drawing quickly changes little of a picture.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use labwright_sim::look::{Image, View};

use crate::staging::{differing, mixed_bench, shoot, staged};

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
