//! What is drawn: items under a light.

use std::sync::Arc;

use glamx::{DPose3, DVec3};

use crate::{Color, Material, Mesh, Surface, srgb};

/// Everything in one frame. Change it freely between frames: the renderer notices what changed.
#[derive(Debug, Clone)]
pub struct Scene {
    pub items: Vec<Item>,
    pub light: Light,
    /// Shown where there is no item.
    pub background: Color,
}

impl Default for Scene {
    fn default() -> Self {
        Self { items: Vec::new(), light: Light::default(), background: srgb(205, 212, 220) }
    }
}

/// A mesh, placed and dressed.
#[derive(Debug, Clone)]
pub struct Item {
    pub mesh: Arc<Mesh>,
    pub world_from_mesh: DPose3,
    /// Stretches the mesh along its own axes before it is posed.
    pub scale: DVec3,
    pub material: Material,
    /// Reported in [`Image::ids`](crate::Image::ids). Several items may share one.
    pub id: u32,
    /// Glass and liquid cast lighter shadows than opaque things; decals cast none.
    pub casts_shadow: bool,
    /// Whether glass, liquid or a decal appears in depth and ids. Opaque and unlit items always do.
    pub solid: bool,
    /// Only the part of the item inside this is drawn. The cut is left open.
    pub clip: Option<HalfSpace>,
}

impl Item {
    /// A movable item at the origin with id 0. It casts a shadow and is solid, unless it is a
    /// decal.
    pub fn new(mesh: Arc<Mesh>, material: Material) -> Self {
        let bodily = material.surface != Surface::Decal;
        Self {
            mesh,
            world_from_mesh: DPose3::IDENTITY,
            scale: DVec3::ONE,
            material,
            id: 0,

            casts_shadow: bodily,
            solid: bodily,
            clip: None,
        }
    }

    /// The same item at another pose.
    pub fn at(self, world_from_mesh: DPose3) -> Self {
        Self { world_from_mesh, ..self }
    }

    /// The same item with another id.
    pub fn with_id(self, id: u32) -> Self {
        Self { id, ..self }
    }
}

/// The world points `p` with `normal.dot(p) <= offset`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct HalfSpace {
    pub normal: DVec3,
    pub offset: f64,
}

/// A key light that casts shadows, a fill light that does not, and light from all around.
///
/// A white surface looks white when the light on it adds up to about 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Light {
    /// Points towards the key light, in the world frame. Any length.
    pub key_direction: DVec3,
    pub key_color: Color,
    /// Points towards the fill light, in the world frame. Any length.
    pub fill_direction: DVec3,
    pub fill_color: Color,
    /// Ambient light on a surface that faces up.
    pub sky_color: Color,
    /// Ambient light on a surface that faces down.
    pub ground_color: Color,
    /// Shadows fall within `shadow_radius` of the key light's ray through this world point.
    pub shadow_center: DVec3,
    /// Metres. The smaller it is, the finer the shadows; 0 turns them off.
    pub shadow_radius: f64,
}

impl Default for Light {
    fn default() -> Self {
        Self {
            key_direction: DVec3::new(0.35, 0.45, 1.0),
            key_color: Color::new(0.62, 0.6, 0.56),
            fill_direction: DVec3::new(0.8, -0.6, 0.3),
            fill_color: Color::new(0.17, 0.18, 0.2),
            sky_color: Color::new(0.44, 0.46, 0.5),
            ground_color: Color::new(0.27, 0.26, 0.25),
            shadow_center: DVec3::new(0.35, 0.0, 0.1),
            shadow_radius: 0.9,
        }
    }
}
