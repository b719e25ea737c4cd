//! Where texels land, and how they are filtered.

use std::sync::Arc;

use glamx::{DVec3, Vec3};
use labwright_render::{Camera, Color, Item, Material, Texture, Wrap, to_srgb};

use crate::shapes::sheet;
use crate::stage::{color_at, difference, draw, overhead, pixels, scene, slab};

fn showing(width: u32, height: u32, wrap: Wrap, color: impl Fn(u32, u32) -> [u8; 3]) -> Material {
    let texels = (0..width * height).map(|index| color(index % width, index / width));
    let texels = texels.map(|[red, green, blue]| [red, green, blue, 255]).collect();
    Material::unlit(Color::ONE)
        .with_texture(Arc::new(Texture::new(width, height, texels, wrap).unwrap()))
}

#[test]
fn a_texture_seen_texel_for_pixel_is_reproduced() {
    let color = |x: u32, y: u32| [3 * x as u8, 3 * y as u8, 200 * ((x + y) % 2) as u8];
    let material = showing(64, 64, Wrap::Clamp, color);
    let image = draw(&scene([slab(0.5, 0.0, material)]), &overhead());
    assert!(pixels(&image).all(|(x, y)| difference(image.pixel(x, y), color(x, y)) <= 1));
}

#[test]
fn stripes_stay_in_place_under_strong_perspective() {
    let stripes =
        showing(8, 64, Wrap::Clamp, |_, y| if y / 8 % 2 == 0 { [180, 0, 0] } else { [0, 0, 180] });
    let camera =
        Camera::looking_at(DVec3::new(-0.7, 0.0, 0.3), DVec3::new(-0.25, 0.0, 0.0), 1.0, 128, 128);
    let image = draw(&scene([slab(0.5, 0.0, stripes)]), &camera);
    for stripe in 0..8 {
        let [red, _, blue] =
            color_at(&image, &camera, DVec3::X * (0.5 - (f64::from(stripe) + 0.5) / 8.0));
        assert!(
            if stripe % 2 == 0 { red > 3 * (blue / 2) } else { blue > 3 * (red / 2) },
            "stripe {stripe}"
        );
    }
}

#[test]
fn a_pattern_finer_than_the_pixels_shows_its_mean_light() {
    for (width, height) in [(512, 512), (750, 330)] {
        let checks = showing(width, height, Wrap::Repeat, |x, y| [255 * ((x + y) % 2) as u8; 3]);
        let image = draw(&scene([slab(0.53, 0.0, checks)]), &overhead());
        assert!(image.rgb.iter().all(|byte| byte.abs_diff(to_srgb(Color::splat(0.5))[0]) <= 4));
    }
}

#[test]
fn beyond_its_edge_a_texture_repeats_or_keeps_its_last_texel() {
    for (wrap, expected) in [(Wrap::Repeat, [150, 0, 150, 0]), (Wrap::Clamp, [150, 0, 0, 0])] {
        let halves = showing(8, 8, wrap, |x, _| [if x < 4 { 150 } else { 0 }; 3]);
        let twice = sheet(Vec3::new(0.5, 0.5, 0.0), -Vec3::Y, -Vec3::X, 2.0);
        let image = draw(&scene([Item::new(twice, halves)]), &overhead());
        assert_eq!([8, 24, 40, 56].map(|column| image.pixel(column, 20)[0]), expected);
    }
}

#[test]
fn two_textures_and_a_plain_surface_keep_to_their_own_pixels() {
    let plain = |color: [u8; 3]| showing(2, 2, Wrap::Clamp, move |_, _| color);
    let items = [
        slab(0.6, 0.0, plain([150, 0, 0])),
        slab(19.0 / 64.0, 0.001, plain([0, 150, 0])),
        slab(17.0 / 64.0, 0.002, Material::unlit(Color::Z)),
    ];
    let image = draw(&scene(items), &overhead());
    assert_eq!(
        [12, 13, 15].map(|column| image.pixel(column, 30)),
        [[150, 0, 0], [0, 150, 0], [0, 0, 255]]
    );
}
