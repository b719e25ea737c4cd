//! What saves time shows no more than it promises to.

use std::sync::Arc;

use glamx::{DPose3, DVec3, Vec2, Vec3};
use labwright_render::{
    Camera, Channels, Color, Image, Item, Material, Mesh, Quality, Renderer, Scene, Texture, Wrap,
};

use crate::shapes::cuboid;
use crate::stage::{color_at, difference, draw, overhead, pixels, scene, slab};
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

/// Each of the floor's two stand-ins lies under one more dark tile than the last.
fn sinking_floor(scale: f64) -> Scene {
    let (white, black) = (Material::unlit(Color::ONE), Material::unlit(Color::ZERO));
    let level = |z| (*slab(0.5, z, white.clone()).mesh).clone();
    let mesh = level(0.0).with_coarser(level(-0.01).with_coarser(level(-0.04), 0.04), 0.01);
    let tile = |y: f64, z| slab(0.1, z, black.clone()).at(DPose3::translation(0.0, y * scale, 0.0));
    let items = [Item::new(Arc::new(mesh), white).with_id(1), tile(0.1, -0.005), tile(-0.1, -0.02)];
    scene(items.map(|item| Item { scale: DVec3::splat(scale), ..item }))
}

/// A pixel spans a 64th of the height.
fn looking_down(height: f64) -> Camera {
    Camera::looking_at(DVec3::Z * height, DVec3::ZERO, 2.0 * 0.5f64.atan(), 64, 64)
}

#[test]
fn a_stand_in_is_drawn_only_where_it_strays_less_than_a_pixel() {
    let dark_tiles = |quality, scale: f64| {
        [0.62, 0.66, 2.54, 2.58].map(looking_down).map(|camera| {
            let image = Renderer::new(quality).picture(&sinking_floor(scale), &camera);
            let is_dark = |y: &f64| color_at(&image, &camera, DVec3::Y * scale * *y)[0] < 128;
            [0.1, -0.1].into_iter().filter(is_dark).count()
        })
    };
    assert_eq!(dark_tiles(Quality::Standard, 1.0), [0, 1, 1, 2]);
    assert_eq!(dark_tiles(Quality::Standard, 2.0), [0, 0, 1, 1]);
    assert_eq!(dark_tiles(Quality::Fine, 1.0), [0; 4]);
}

#[test]
fn depth_and_ids_are_never_those_of_a_stand_in() {
    let (mut scene, camera) = (sinking_floor(1.0), looking_down(3.0));
    let (mut renderer, mut colors) = (Renderer::new(Quality::Standard), [Image::default()]);
    for height in [0.0, 0.001, 0.002] {
        scene.items[0].world_from_mesh = DPose3::translation(0.0, 0.0, height);
        renderer.render_only(Channels::Color, &scene, &[camera], &mut colors);
        let image = renderer.picture(&scene, &camera);
        let middle = image.index(30, 32);
        assert!((f64::from(image.depth[middle]) - (3.0 - height)).abs() < 1e-4);
        assert_eq!((image.ids[middle], image.pixel(30, 32)), (1, [0; 3]));
        assert!(image.rgb == colors[0].rgb);
    }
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
        let apart = |(x, y)| f64::from(difference(whole.pixel(x, y), cut.pixel(x, y)));
        let apart: Vec<_> = pixels(&whole).map(apart).collect();
        // A pixel of several triangles is shaded at several points, which softens the shadow's edge.
        let outline = apart.iter().filter(|&&own| own > 2.0).count();
        let mean = apart.iter().sum::<f64>() / apart.len() as f64;
        assert!(outline < 64 && mean < 0.5, "{outline} pixels, and {mean} levels on average");
    }
}
