//! A camera that looks straight down, and flat things to put under it.

use glamx::{DVec3, Vec3};
use labwright_render::{Camera, Color, Image, Item, Light, Material, Quality, Renderer, Scene};

use crate::shapes::sheet;

/// One metre above the origin. The floor from -0.5 to 0.5 fills its 64×64 pixels, with +x at the
/// top.
pub fn overhead() -> Camera {
    Camera::looking_at(DVec3::Z, DVec3::ZERO, 2.0 * 0.5f64.atan(), 64, 64)
}

/// A level square around the z axis that faces up.
pub fn slab(half_side: f32, z: f32, material: Material) -> Item {
    let side = 2.0 * half_side;
    Item::new(
        sheet(Vec3::new(half_side, half_side, z), Vec3::Y * -side, Vec3::X * -side, 1.0),
        material,
    )
}

/// In front of black.
pub fn scene(items: impl IntoIterator<Item = Item>) -> Scene {
    Scene { items: items.into_iter().collect(), light: Light::default(), background: Color::ZERO }
}

pub fn draw(scene: &Scene, camera: &Camera) -> Image {
    Renderer::new(Quality::Standard).picture(scene, camera)
}

pub fn pixels(image: &Image) -> impl Iterator<Item = (u32, u32)> {
    (0..image.height).flat_map(|row| (0..image.width).map(move |column| (column, row)))
}

/// The colour where a world point is seen.
pub fn color_at(image: &Image, camera: &Camera, point: DVec3) -> [u8; 3] {
    let pixel = camera.project(point).unwrap().0.round();
    image.pixel(pixel.x as u32, pixel.y as u32)
}

/// The greatest difference in any channel.
pub fn difference(a: [u8; 3], b: [u8; 3]) -> u8 {
    (0..3).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap()
}
