//! Posed meshes and a camera in; colour, depth and ids out.
//!
//! A [`Scene`] is a list of [`Item`]s under one [`Light`]. A [`Renderer`] draws it from any number
//! of [`Camera`]s into [`Image`]s, on one thread of the CPU. The world has z up and is measured in
//! metres.
//!
//! ```
//! use std::sync::Arc;
//! use glamx::{DVec3, Vec3};
//! use labwright_render::{Camera, Image, Item, Material, Mesh, Quality, Renderer, Scene, srgb};
//!
//! let corners = vec![Vec3::new(-1.0, -1.0, 0.0), Vec3::new(1.0, -1.0, 0.0), Vec3::new(0.0, 1.0, 0.0)];
//! let mesh = Arc::new(Mesh::with_creases(&corners, &[[0, 1, 2]], 0.5)?);
//! let mut scene = Scene::default();
//! scene.items.push(Item::new(mesh, Material::matte(srgb(200, 40, 40))).with_id(7));
//!
//! let camera = Camera::looking_at(DVec3::new(0.0, -1.0, 1.0), DVec3::ZERO, 0.8, 64, 48);
//! let mut images = [Image::default()];
//! Renderer::new(Quality::Standard).render(&scene, &[camera], &mut images);
//! assert_eq!(images[0].rgb.len(), 64 * 48 * 3);
//! # Ok::<(), labwright_render::Error>(())
//! ```

mod camera;
mod color;
mod damage;
mod error;
mod geometry;
mod image;
mod lighting;
mod material;
mod mesh;
mod raster;
mod renderer;
mod scene;
mod shadow;
mod simd;
mod texture;
mod tiles;
mod tone;
mod view;

pub use camera::Camera;
pub use color::{Color, srgb, to_srgb};
pub use error::Error;
pub use image::{Channels, Image};
pub use material::{Material, Surface};
pub use mesh::Mesh;
pub use renderer::{Quality, Renderer};
pub use scene::{HalfSpace, Item, Light, Scene};
pub use simd::Instructions;
pub use texture::{Texture, Wrap};
