//! Measures the renderer in CPU time, in all cases or in one. Given a folder, it also saves what it
//! drew there.
//!
//! `cargo run --release -p labwright-render --example benchmark [all | CASE] [FOLDER]`

#[path = "../tests/render/shapes.rs"]
mod shapes;
#[path = "../tests/render/still_life.rs"]
mod still_life;

use std::error::Error;
use std::fs::File;
use std::path::{Path, PathBuf};

use cpu_time::ThreadTime;
use labwright_render::{Image, Instructions, Quality, Renderer};
use still_life::StillLife;

struct Case {
    name: &'static str,
    views: usize,
    size: [u32; 2],
    quality: Quality,
    instructions: Instructions,
    /// The light moves too, so that nothing of the last frame can be kept.
    relit: bool,
    frames: u32,
}

const POLICY: Case = Case {
    name: "policy",
    views: 4,
    size: [256, 256],
    quality: Quality::Standard,
    instructions: Instructions::Fastest,
    relit: false,
    frames: 400,
};

const CASES: [Case; 6] = [
    POLICY,
    Case { name: "relit", relit: true, frames: 100, ..POLICY },
    Case { name: "portable", instructions: Instructions::Portable, frames: 20, ..POLICY },
    Case { name: "large", size: [480, 480], frames: 50, ..POLICY },
    Case { name: "video", views: 1, size: [960, 540], frames: 50, ..POLICY },
    Case { name: "fine", views: 1, size: [960, 540], quality: Quality::Fine, frames: 10, ..POLICY },
];

fn main() -> Result<(), Box<dyn Error>> {
    let chosen = std::env::args().nth(1).filter(|name| name != "all");
    let folder = std::env::args_os().nth(2).map(PathBuf::from);
    let names = CASES.map(|case| case.name);
    if let Some(name) = chosen.as_deref().filter(|name| !names.contains(name)) {
        return Err(format!("there is no case {name}; there are {}", names.join(", ")).into());
    }
    let triangles: usize =
        StillLife::build().scene.items.iter().map(|item| item.mesh.triangles().len()).sum();
    println!("{triangles} triangles; the arm and the fourth camera move in every frame");
    for case in CASES.iter().filter(|case| chosen.as_ref().is_none_or(|name| name == case.name)) {
        let (milliseconds, images) = measure(case);
        let Case { name, views, size: [width, height], .. } = case;
        println!("{name:9} {views} × {width}×{height} {milliseconds:7.2} ms a frame (median)");
        if let Some(folder) = &folder {
            for (view, image) in images.iter().enumerate() {
                save(image, &folder.join(format!("{name}-{view}.png")))?;
            }
        }
    }
    Ok(())
}

fn measure(case: &Case) -> (f64, Vec<Image>) {
    let mut still_life = StillLife::build();
    let mut renderer = Renderer::with_instructions(case.quality, case.instructions);
    let mut images = vec![Image::default(); case.views];
    let mut times = Vec::new();
    for frame in 0..=case.frames {
        still_life.swing_arm(std::f64::consts::TAU * f64::from(frame) / f64::from(case.frames));
        if case.relit {
            still_life.scene.light.key_direction.x += 1e-4;
        }
        let cameras = still_life.cameras(case.size[0], case.size[1]);
        let start = ThreadTime::now();
        renderer.render(&still_life.scene, &cameras[..case.views], &mut images);
        times.push(start.elapsed());
    }
    times.sort();
    (times[times.len() / 2].as_secs_f64() * 1e3, images)
}

fn save(image: &Image, path: &Path) -> Result<(), Box<dyn Error>> {
    let file =
        File::create(path).map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    let mut encoder = png::Encoder::new(file, image.width, image.height);
    encoder.set_color(png::ColorType::Rgb);
    Ok(encoder.write_header()?.write_image_data(&image.rgb)?)
}
