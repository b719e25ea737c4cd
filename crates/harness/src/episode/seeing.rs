//! What the robot's cameras show.

use labwright_robot::{Description, Picture, Robot};
use labwright_sim::look::{Stage, View};
use serde::{Deserialize, Serialize};

use super::Episode;

const SIDES: std::ops::RangeInclusive<u32> = 1..=4096;

/// Which pictures a solver gets.
#[derive(Debug, Clone, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Eyes {
    pub cameras: Vec<String>,
    /// Width and height, in pixels.
    pub size: [u32; 2],
}

impl Eyes {
    /// With no `cameras`, all of the robot's.
    pub fn new(
        robot: &Description,
        cameras: Option<&[String]>,
        size: [u32; 2],
    ) -> Result<Self, String> {
        let known: Vec<_> = robot.cameras.iter().map(|own| own.name.clone()).collect();
        let cameras = cameras.unwrap_or(&known).to_vec();
        for (at, name) in cameras.iter().enumerate() {
            if !known.contains(name) {
                return Err(format!(
                    "there is no camera called `{name}`; there is: {}",
                    known.join(", ")
                ));
            }
            if cameras[..at].contains(name) {
                return Err(format!("the camera `{name}` is named twice"));
            }
        }
        match size.iter().find(|side| !SIDES.contains(side)) {
            Some(side) => {
                Err(format!("a picture's side is 1 to {} pixels, not {side}", SIDES.end()))
            }
            None => Ok(Self { cameras, size }),
        }
    }
}

impl Episode {
    /// One picture for each camera.
    ///
    /// # Panics
    /// If `eyes` were not made for this robot.
    pub fn look(&mut self, eyes: &Eyes) -> Vec<Picture> {
        const MADE_FOR_IT: &str = "the eyes are this robot's";
        let [width, height] = eyes.size;
        let views: Vec<_> =
            eyes.cameras.iter().map(|own| View::named(own, width, height)).collect();
        if views.is_empty() {
            return Vec::new();
        }
        let stage =
            self.stage.get_or_insert_with(|| Stage::new(&self.layout, self.sim.description()));
        let truth = self.sim.truth();
        let images = stage.draw(truth, &views).expect(MADE_FOR_IT);
        let picture = |(view, image): (&View, labwright_sim::look::Image)| {
            let lens = stage.camera(truth, view).expect(MADE_FOR_IT);
            Picture {
                width,
                height,
                rgb: image.rgb,
                depth: image.depth,
                intrinsics: [lens.focal.x, lens.focal.y, lens.principal.x, lens.principal.y],
                base_from_camera: lens.world_from_camera,
            }
        };
        views.iter().zip(images).map(picture).collect()
    }
}
