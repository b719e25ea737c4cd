//! Makes a scene look like a laboratory.
//!
//! A picture is a pure function of the layout, the robot's description and one [`Truth`], so it can
//! be drawn long after the moment it shows, on any thread.

mod framing;
#[allow(dead_code)]
mod geometry;
mod view;

use glamx::DVec3;
use labwright_render::{Item, Material, Renderer, Scene, srgb};
use labwright_robot::Description;
use labwright_world::{Layout, Truth};

pub use labwright_render::{Camera, Image, Quality};
pub use view::{LookAt, View, ViewError, Viewpoint};

/// In [`Image::ids`]: the room, the bench and what is spilled on it.
pub const ROOM_ID: u32 = 0;
/// In [`Image::ids`]: any part of the robot.
pub const ROBOT_ID: u32 = 1;
const FIRST_OBJECT_ID: u32 = 2;

/// The id of the object with this index in the layout. What it holds or pours has the same id.
pub fn object_id(index: usize) -> u32 {
    FIRST_OBJECT_ID + index as u32
}

/// The index in the layout of the object with this id, unless that is the room's or the robot's.
pub fn object_index(id: u32) -> Option<usize> {
    id.checked_sub(FIRST_OBJECT_ID).map(|index| index as usize)
}

/// Draws the moments of one episode.
#[derive(Debug)]
pub struct Stage {
    robot: Description,
    standard: Renderer,
    fine: Renderer,
}

impl Stage {
    pub fn new(_layout: &Layout, robot: &Description) -> Self {
        Self {
            robot: robot.clone(),
            standard: Renderer::new(Quality::Standard),
            fine: Renderer::new(Quality::Fine),
        }
    }

    /// The pose and the intrinsics of a view's camera at a moment.
    pub fn camera(&self, truth: &Truth, view: &View) -> Result<Camera, ViewError> {
        view.camera(&self.robot, truth)
    }

    /// One image for each view, in their order. Views of one moment are cheapest drawn together.
    pub fn draw(&mut self, truth: &Truth, views: &[View]) -> Result<Vec<Image>, ViewError> {
        let cameras: Vec<_> =
            views.iter().map(|view| self.camera(truth, view)).collect::<Result<_, _>>()?;
        let scene = self.scene(truth);
        let mut images = vec![Image::default(); views.len()];
        for renderer in [&mut self.standard, &mut self.fine] {
            let own: Vec<_> =
                (0..views.len()).filter(|&at| views[at].quality == renderer.quality()).collect();
            if own.is_empty() {
                continue;
            }
            let mut drawn = vec![Image::default(); own.len()];
            let cameras: Vec<_> = own.iter().map(|&at| cameras[at]).collect();
            renderer.render(&scene, &cameras, &mut drawn);
            own.into_iter().zip(drawn).for_each(|(at, image)| images[at] = image);
        }
        Ok(images)
    }

    /// The robot and everything on the bench, for a picture at least 4:3 wide.
    pub fn hero(&self, truth: &Truth) -> LookAt {
        framing::hero(&self.robot, truth)
    }

    /// The objects with these indices, from the side that shows them best, for a picture at least
    /// 4:3 wide. With no objects it is the [`hero`](Self::hero).
    pub fn close_up(&self, truth: &Truth, objects: &[usize]) -> LookAt {
        framing::close_up(&self.robot, truth, objects)
    }

    fn scene(&self, truth: &Truth) -> Scene {
        let block = |centre, half| {
            let mesh = geometry::Geometry::block(centre, half, 0.0, 0).into_mesh();
            Item::new(mesh, Material::matte(srgb(180, 184, 190)))
        };
        let mut items = vec![block(DVec3::new(0.3, 0.0, -0.02), DVec3::new(0.65, 0.95, 0.02))];
        for (index, object) in truth.objects.iter().enumerate() {
            items.extend(object.model.solids.iter().map(|solid| {
                let item = block(solid.centre, solid.shape.half_extents());
                item.at(object.pose).with_id(object_id(index))
            }));
        }
        Scene { items, ..Scene::default() }
    }
}
