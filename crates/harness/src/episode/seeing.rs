//! What the robot's cameras show.

use labwright_robot::{Description, Exposure, Fault, Masks, Picture, Robot};
use labwright_sim::look::{Channels, PERSON_ID, ROBOT_ID, View, object_id};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::{Episode, Sensors};

const SIDES: std::ops::RangeInclusive<u32> = 1..=4096;

/// Which pictures a solver gets.
#[derive(Debug, Clone, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Eyes {
    pub cameras: Vec<String>,
    /// Width and height, in pixels.
    pub size: [u32; 2],
    /// With depth, from the cameras that measure it, and calibration.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub depth: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub masks: bool,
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
            None => Ok(Self { cameras, size, ..Self::default() }),
        }
    }

    pub(crate) fn exposures(&self) -> Vec<Exposure> {
        let (depth, masks) = (self.depth, self.masks);
        self.cameras
            .iter()
            .map(|own| Exposure { depth, masks, ..Exposure::color(own, self.size) })
            .collect()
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
    pub(crate) fn look_with_depth(&mut self, eyes: &Eyes) -> Vec<Picture> {
        self.capture(eyes, Channels::All)
    }

    /// Each gets all that it asks for and its camera has.
    pub(crate) fn expose(
        &mut self,
        exposures: &[Exposure],
        sensors: Sensors,
    ) -> Result<Vec<Picture>, Fault> {
        let camera = |own: &Exposure| {
            let unknown =
                || Fault::BadRequest(format!("there is no camera called `{}`", own.camera));
            self.sim.description().camera(&own.camera).cloned().ok_or_else(unknown)
        };
        let cameras = exposures.iter().map(camera).collect::<Result<Vec<_>, _>>()?;
        let views = exposures.iter().zip(&cameras).map(|(own, camera)| View {
            channels: if own.masks || (own.depth && camera.has_depth) {
                Channels::All
            } else {
                Channels::Color
            },
            ..View::named(&own.camera, own.size[0], own.size[1])
        });
        let drawn = self.sim.capture_apart(&views.collect::<Vec<_>>());
        let drawn = drawn.map_err(|own| Fault::BadRequest(own.to_string()))?;
        let sensed = drawn.into_iter().zip(exposures.iter().zip(&cameras)).map(
            |((mut picture, ids), (own, camera))| {
                if !(own.depth && camera.has_depth) {
                    picture.depth = Vec::new();
                }
                if sensors == Sensors::Realistic {
                    self.spoil(&mut picture, &ids, camera);
                }
                Picture { masks: own.masks.then(|| self.masks(&ids)), ..picture }
            },
        );
        Ok(sensed.collect())
    }

    /// In a random order, since what a task needs comes first in its layout.
    fn masks(&self, ids: &[u32]) -> Masks {
        let objects = self
            .truth()
            .objects
            .iter()
            .enumerate()
            .map(|(at, own)| (object_id(at), own.name.as_str()));
        let mut things: Vec<_> =
            objects.chain([(ROBOT_ID, "robot"), (PERSON_ID, "person")]).collect();
        things.shuffle(&mut self.start.stream("masks"));
        let mut places = vec![0; 1 + things.len()];
        (1..).zip(&things).for_each(|(place, own)| places[own.0 as usize] = place);
        let numbers = ids.iter().map(|own| places.get(*own as usize).copied().unwrap_or(0));
        Masks { numbers: numbers.collect(), names: things.iter().map(|own| own.1.into()).collect() }
    }

    fn capture(&mut self, eyes: &Eyes, channels: Channels) -> Vec<Picture> {
        let [width, height] = eyes.size;
        let view = |name| View { channels, ..View::named(name, width, height) };
        let views: Vec<_> = eyes.cameras.iter().map(view).collect();
        self.sim.capture_all(&views).expect("the eyes are this robot's")
    }
}
