//! What saves time shows no more than it promises to.

use std::sync::Arc;

use glamx::{DVec3, Vec2, Vec3};
use labwright_render::{
    Camera, Channels, Color, Image, Item, Material, Mesh, Quality, Renderer, Texture, Wrap,
};

use crate::shapes::cuboid;
use crate::stage::{difference, draw, overhead, pixels, scene, slab};
use crate::still_life::StillLife;

#[test]
fn colours_alone_are_those_of_a_whole_picture_and_leave_nothing_stale() {
    for quality in [Quality::Standard, Quality::Fine] {
        let (mut still_life, mut renderer) = (StillLife::build(), Renderer::new(quality));
        let mut images = <[Image; 4]>::default();
        let asked = [Channels::Color, Channels::Color, Channels::All, Channels::Color];
        for (phase, channels) in asked.into_iter().enumerate() {
            still_life.swing_arm(phase as f64);
            let (scene, cameras) = (&still_life.scene, still_life.cameras(70, 50));
            renderer.render_only(channels, scene, &cameras, &mut images);
            for (image, camera) in images.iter().zip(&cameras) {
                let mut whole = Renderer::new(quality).picture(scene, camera);
                if channels == Channels::Color {
                    (whole.depth, whole.ids) = (Vec::new(), Vec::new());
                }
                assert!(*image == whole, "{quality:?}, frame {phase}");
            }
        }
    }
}

#[test]
fn a_stand_in_is_drawn_only_where_it_strays_less_than_a_pixel() {
    // Each lies lower than the last, so depth tells which was drawn.
    let level = |z| (*slab(0.5, z, Material::matte(Color::ONE)).mesh).clone();
    let mesh = level(0.0).with_coarser(level(-0.01).with_coarser(level(-0.04), 0.04), 0.01);
    let item = Item::new(Arc::new(mesh), Material::matte(Color::ONE));
    let drawn = |quality, height: f64, scale: f64| {
        let camera =
            Camera::looking_at(DVec3::Z * height, DVec3::ZERO, 2.0 * 0.5f64.atan(), 64, 64);
        let scene = scene([Item { scale: DVec3::splat(scale), ..item.clone() }]);
        let image = Renderer::new(quality).picture(&scene, &camera);
        (1e3 * (f64::from(image.depth[image.index(32, 32)]) - height) / scale).round()
    };
    // A pixel spans a 64th of the height.
    let heights = [0.62, 0.66, 2.54, 2.58];
    assert_eq!(heights.map(|own| drawn(Quality::Standard, own, 1.0)), [0.0, 10.0, 10.0, 40.0]);
    assert_eq!(heights.map(|own| drawn(Quality::Standard, own, 2.0)), [0.0, 0.0, 10.0, 10.0]);
    assert_eq!(heights.map(|own| drawn(Quality::Fine, own, 1.0)), [0.0; 4]);
}

/// The floor under [`overhead`], in so many squares each way.
fn floor(squares: u32) -> Arc<Mesh> {
    let side = squares + 1;
    let uvs: Vec<_> = (0..side * side)
        .map(|at| Vec2::new((at % side) as f32, (at / side) as f32) / squares as f32)
        .collect();
    let positions = uvs.iter().map(|uv| (*uv - 0.5).extend(0.0) * 1.1).collect();
    let corners = (0..squares * squares).map(|at| at / squares * side + at % squares);
    let triangles =
        corners.flat_map(|at| [[at, at + 1, at + side + 1], [at, at + side + 1, at + side]]);
    let normals = vec![Vec3::Z; uvs.len()];
    Arc::new(Mesh::new(positions, normals, Some(uvs), triangles.collect()).unwrap())
}

#[test]
fn a_large_flat_triangle_is_shaded_like_many_small_ones() {
    let texel = |at: u32| [(at % 16 * 16) as u8, (at / 16 * 16) as u8, (at * 7 % 64) as u8, 255];
    let texture = Texture::new(16, 16, (0..256).map(texel).collect(), Wrap::Clamp).unwrap();
    let plain = [Material::matte(Color::splat(0.5)), Material::metal(Color::splat(0.7), 0.8)];
    let printed = Material::plastic(Color::ONE, 0.5).with_texture(Arc::new(texture));
    let block = cuboid(Vec3::new(-0.1, -0.1, 0.1), Vec3::new(0.1, 0.1, 0.3));
    for material in plain.into_iter().chain([printed]) {
        let [whole, cut] = [1, 48].map(|squares| {
            let shading = Item::new(block.clone(), Material::matte(Color::X));
            draw(&scene([Item::new(floor(squares), material.clone()), shading]), &overhead())
        });
        let worst = pixels(&whole).map(|(x, y)| difference(whole.pixel(x, y), cut.pixel(x, y)));
        let worst = worst.max().unwrap();
        assert!(worst <= 2, "{worst} levels");
    }
}
