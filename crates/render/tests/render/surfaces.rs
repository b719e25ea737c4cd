//! Colour, and the order of translucent surfaces.

use std::sync::Arc;

use glamx::{DPose3, DVec3};
use labwright_render::{Color, Item, Light, Material, Scene, Texture, Wrap, srgb, to_srgb};

use crate::shapes::capsule;
use crate::stage::{color_at, difference, draw, overhead, scene, slab};

/// Under light of strength 1 from all around, so that a matte surface shows its own colour.
fn evenly_lit(items: impl IntoIterator<Item = Item>) -> Scene {
    let (dark, white) = (Color::ZERO, Color::ONE);
    let light = Light {
        key_color: dark,
        fill_color: dark,
        sky_color: white,
        ground_color: white,
        ..Light::default()
    };
    Scene { light, ..scene(items) }
}

fn film(color: [u8; 3], alpha: u8) -> Material {
    let [red, green, blue] = color;
    Material::decal(Arc::new(
        Texture::new(1, 1, vec![[red, green, blue, alpha]], Wrap::Clamp).unwrap(),
    ))
}

#[test]
fn the_background_and_unlit_items_show_their_own_bytes() {
    for byte in (0..=255).step_by(3) {
        let color = [byte, 255 - byte, byte / 3];
        let linear = srgb(color[0], color[1], color[2]);
        assert_eq!(to_srgb(linear), color);
        let scene =
            Scene { background: linear, ..scene([slab(0.1, 0.0, Material::unlit(linear))]) };
        let image = draw(
            &Scene { light: Light { shadow_radius: 0.0, ..scene.light }, ..scene },
            &overhead(),
        );
        assert_eq!([image.pixel(0, 0), image.pixel(32, 32)], [color; 2]);
    }
}

#[test]
fn a_matte_sphere_follows_lamberts_law() {
    let mut scene =
        evenly_lit([Item::new(capsule(0.3, 0.0, 64), Material::matte(Color::splat(0.6)))]);
    let key = DVec3::new(0.6, 0.0, 0.8);
    let dark = Color::ZERO;
    scene.light = Light {
        key_direction: key,
        key_color: Color::ONE,
        sky_color: dark,
        ground_color: dark,
        ..scene.light
    };
    let image = draw(&scene, &overhead());
    for row in 16..40 {
        let depth = image.depth[image.index(30, row)].into();
        let normal = overhead().unproject([30.0, row.into()].into(), depth).normalize();
        let expected = to_srgb(Color::splat(0.6 * normal.dot(key) as f32));
        assert!(difference(image.pixel(30, row), expected) <= 2, "row {row}");
    }
}

#[test]
fn films_blend_from_back_to_front_in_whatever_order_they_are_listed() {
    let layers = [([200, 0, 0], 153), ([0, 200, 0], 102), ([0, 0, 200], 51)];
    let expected = layers.iter().fold(Color::ZERO, |behind, &([red, green, blue], alpha)| {
        behind.lerp(srgb(red, green, blue), f32::from(alpha) / 255.0)
    });
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        let items = order
            .map(|level| slab(0.4, 0.001 * level as f32, film(layers[level].0, layers[level].1)));
        assert!(
            difference(draw(&evenly_lit(items), &overhead()).pixel(30, 20), to_srgb(expected)) <= 2,
            "{order:?}"
        );
    }
}

#[test]
fn surfaces_that_cross_change_order_where_they_cross() {
    let tilted =
        |color, angle: f64| slab(0.4, 0.0, film(color, 255)).at(DPose3::rotation(DVec3::X * angle));
    let image =
        draw(&evenly_lit([tilted([200, 0, 0], 0.3), tilted([0, 0, 200], -0.3)]), &overhead());
    assert!(difference(image.pixel(31, 30), [200, 0, 0]) <= 1);
    assert!(difference(image.pixel(32, 30), [0, 0, 200]) <= 1);
}

#[test]
fn milk_hides_what_is_in_it_and_behind_it_but_not_the_glass_before_it() {
    let milk = || Item::new(capsule(0.2, 0.0, 24), Material::liquid(Color::splat(0.6), 1.0));
    let green = |z| slab(0.1, z, Material::glass(Color::Y, 0.5));
    let centre = |items: Vec<Item>| draw(&evenly_lit(items), &overhead()).pixel(32, 32);
    let plain = centre(vec![milk()]);
    assert_eq!(
        centre(vec![milk(), green(-0.3), green(0.0), slab(0.1, 0.1, Material::unlit(Color::X))]),
        plain
    );
    assert!(centre(vec![green(0.201), milk()])[0] < plain[0] / 2);
}

#[test]
fn a_decal_shows_over_the_surface_that_it_lies_in() {
    let pose = DPose3::rotation(DVec3::new(0.7, 0.4, 0.0));
    let items = [
        slab(0.2, 0.0, film([0, 200, 0], 255)).at(pose),
        slab(0.9, 0.0, Material::matte(Color::X)).at(pose),
    ];
    let image = draw(&evenly_lit(items), &overhead());
    for step in -8..=8 {
        let point = pose * DVec3::new(0.02, 0.013, 0.0).map(|length| length * f64::from(step));
        assert!(difference(color_at(&image, &overhead(), point), [0, 200, 0]) <= 1);
    }
}

#[test]
fn glass_is_clear_where_faced_and_outlined_against_both_light_and_dark() {
    for background in [Color::splat(0.02), Color::splat(0.65)] {
        let ball = Item::new(capsule(0.3, 0.0, 48), Material::glass(Color::ONE, 0.0));
        let image = draw(&Scene { background, ..scene([ball]) }, &overhead());
        let contrast = |column| difference(image.pixel(column, 36), to_srgb(background));
        let rim = (48..54).map(contrast).max().unwrap();
        let middle = (24..40).map(contrast).min().unwrap();
        assert!(rim > 25 && rim > 2 * middle, "rim {rim}, middle {middle}");
    }
}
