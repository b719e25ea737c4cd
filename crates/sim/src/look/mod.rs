//! Makes a scene look like a laboratory.
//!
//! A picture is a pure function of the layout, the robot's description and one [`Truth`], so it can
//! be drawn long after the moment it shows, on any thread.

mod bench;
mod coarsening;
mod contents;
mod framing;
mod geometry;
mod glassware;
pub(crate) mod heat;
mod labware;
mod marks;
mod noise;
mod panda;
mod panel;
mod parts;
mod person;
mod pipetting;
mod pour;
mod props;
mod robot;
mod room;
mod shade;
mod specimens;
mod steady;
mod sundries;
mod supplies;
mod text;
mod towel;
mod view;
mod volumetry;
mod wardrobe;

use std::slice;

use labwright_render::{Light, Renderer, Scene, srgb};
use labwright_robot::Description;
use labwright_world::{Layout, Truth};

pub use labwright_render::{Camera, Channels, Image, Quality};
pub use view::{LookAt, View, ViewError, Viewpoint};

pub(crate) use bench::{is_over_bench, light};
pub(crate) use labware::block;
pub(crate) use parts::{Anchor, Part, Parts};

/// In [`Image::ids`]: the room, the bench and what is spilled on it.
pub const ROOM_ID: u32 = 0;
/// In [`Image::ids`]: any part of the robot.
pub const ROBOT_ID: u32 = 1;
/// In [`Image::ids`]: the person's hand, sleeve and tools.
pub const PERSON_ID: u32 = 2;
const FIRST_OBJECT_ID: u32 = 3;

/// The id of the object with this index in the layout. What it holds or pours has the same id.
pub fn object_id(index: usize) -> u32 {
    FIRST_OBJECT_ID + index as u32
}

/// The index in the layout of the object with this id, if that is an object's.
pub fn object_index(id: u32) -> Option<usize> {
    id.checked_sub(FIRST_OBJECT_ID).map(|index| index as usize)
}

/// Draws the moments of one episode.
#[derive(Debug)]
pub struct Stage {
    robot: Description,
    parts: Parts,
    light: Light,
    standard: Renderer,
    fine: Renderer,
    /// One for each view that [`Self::draw_apart`] has drawn.
    apart: Vec<(View, Renderer)>,
}

impl Stage {
    pub fn new(layout: &Layout, robot: &Description) -> Self {
        Self {
            robot: robot.clone(),
            parts: Parts::new(layout, robot),
            light: light(&layout.lighting),
            standard: Renderer::new(Quality::Standard),
            fine: Renderer::new(Quality::Fine),
            apart: Vec::new(),
        }
    }

    /// The pose and the intrinsics of a view's camera at a moment.
    pub fn camera(&self, truth: &Truth, view: &View) -> Result<Camera, ViewError> {
        view.camera(&self.robot, truth)
    }

    /// One image for each view, in their order. Views of one moment are cheapest drawn together.
    ///
    /// # Panics
    /// If `truth` is not of the layout and the robot that the stage was made for.
    pub fn draw(&mut self, truth: &Truth, views: &[View]) -> Result<Vec<Image>, ViewError> {
        let cameras: Vec<_> =
            views.iter().map(|view| self.camera(truth, view)).collect::<Result<_, _>>()?;
        let needs: Vec<_> = views
            .iter()
            .map(|view| (view.quality, view.channels, view.thinnest_stream(truth)))
            .collect();
        let mut images = vec![Image::default(); views.len()];
        for (first, &need) in needs.iter().enumerate() {
            if needs[..first].contains(&need) {
                continue;
            }
            let (quality, channels, thinnest) = need;
            let scene = self.scene(truth, thinnest);
            let renderer = match quality {
                Quality::Standard => &mut self.standard,
                Quality::Fine => &mut self.fine,
            };
            let alike: Vec<_> = (first..views.len()).filter(|&at| needs[at] == need).collect();
            let cameras: Vec<_> = alike.iter().map(|&at| cameras[at]).collect();
            let mut drawn = vec![Image::default(); alike.len()];
            renderer.render_only(channels, &scene, &cameras, &mut drawn);
            alike.into_iter().zip(drawn).for_each(|(at, image)| images[at] = image);
        }
        Ok(images)
    }

    /// The same images as [`Self::draw`], each on a thread of its own. Every view is remembered, so
    /// this suits a few large ones that are asked for again and again, in any order.
    pub(crate) fn draw_apart(
        &mut self,
        truth: &Truth,
        views: &[View],
    ) -> Result<Vec<Image>, ViewError> {
        let cameras: Vec<_> =
            views.iter().map(|view| self.camera(truth, view)).collect::<Result<_, _>>()?;
        let mut jobs = Vec::new();
        for (view, camera) in views.iter().zip(cameras) {
            let renderer = match self.apart.iter().position(|own| own.0 == *view) {
                Some(at) => self.apart.swap_remove(at).1,
                None => Renderer::new(view.quality),
            };
            let scene = self.scene(truth, view.thinnest_stream(truth));
            jobs.push((view.clone(), renderer, scene, camera, Image::default()));
        }
        std::thread::scope(|scope| {
            for (view, renderer, scene, camera, image) in &mut jobs {
                let (cameras, images) = (slice::from_ref(&*camera), slice::from_mut(image));
                scope.spawn(|| renderer.render_only(view.channels, scene, cameras, images));
            }
        });
        let keep = |(view, renderer, _, _, image)| {
            self.apart.push((view, renderer));
            image
        };
        Ok(jobs.into_iter().map(keep).collect())
    }

    fn scene(&mut self, truth: &Truth, thinnest_stream: f64) -> Scene {
        let mut items = self.parts.shades(truth);
        items.extend(parts::posed(self.parts.at(truth, thinnest_stream), &self.robot, truth));
        Scene { items, light: self.light, background: srgb(236, 238, 238) }
    }

    /// The robot and everything on the bench, for a picture at least 4:3 wide.
    pub fn hero(&self, truth: &Truth) -> LookAt {
        framing::hero(&self.robot, truth)
    }

    /// The objects with these indices, from the side that shows them best, for a picture at least
    /// 4:3 wide. What they carry, and an instrument that they stand on, are framed too.
    /// With no objects it is the [`hero`](Self::hero).
    pub fn close_up(&self, truth: &Truth, objects: &[usize]) -> LookAt {
        framing::close_up(&self.robot, truth, objects)
    }
}
