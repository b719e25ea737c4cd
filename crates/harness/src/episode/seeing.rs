//! What the robot's cameras show.

use labwright_robot::{Description, Picture};
use labwright_sim::look::{Channels, View};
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
    /// One picture for each camera, with no depth.
    ///
    /// # Panics
    /// If `eyes` were not made for this robot.
    pub fn look(&mut self, eyes: &Eyes) -> Vec<Picture> {
        self.capture(eyes, Channels::Color)
    }

    /// As [`Self::look`], with the same colours.
    pub fn look_with_depth(&mut self, eyes: &Eyes) -> Vec<Picture> {
        self.capture(eyes, Channels::All)
    }

    fn capture(&mut self, eyes: &Eyes, channels: Channels) -> Vec<Picture> {
        let [width, height] = eyes.size;
        let view = |name| View { channels, ..View::named(name, width, height) };
        let views: Vec<_> = eyes.cameras.iter().map(view).collect();
        self.sim.capture_all(&views).expect("the eyes are this robot's")
    }
}
