//! Where shadows fall, and where they do not.

use glamx::{DPose3, DVec3};
use labwright_render::{Color, Item, Material, Quality, Renderer, Scene};

use crate::shapes::{capsule, cylinder};
use crate::stage::{color_at, difference, draw, overhead, pixels, scene, slab};

/// A floor and a caster 0.2 m above it, whose shadow is centred on `SHADOW`.
fn with_caster(caster: Item) -> Scene {
    let mut scene = scene([slab(1.0, 0.0, Material::matte(Color::splat(0.6))), caster]);
    scene.light.key_direction = DVec3::new(1.5, 0.0, 1.0);
    scene.light.shadow_center = DVec3::ZERO;
    scene
}

const SHADOW: DVec3 = DVec3::new(-0.3, 0.0, 0.0);

fn plate(material: Material) -> Item {
    slab(0.1, 0.2, material)
}

fn shade_at(scene: &Scene, point: DVec3) -> u8 {
    color_at(&draw(scene, &overhead()), &overhead(), point)[1]
}

#[test]
fn a_shadow_falls_along_the_light_and_leaves_only_the_other_lights() {
    let scene = with_caster(plate(Material::matte(Color::ONE)));
    let mut keyless = scene.clone();
    keyless.light.key_color = Color::ZERO;
    let (lit, dark) = (shade_at(&scene, -SHADOW), shade_at(&keyless, SHADOW));
    assert!(lit > dark + 25);
    for direction in [DVec3::X, DVec3::Y, -DVec3::X, -DVec3::Y] {
        assert_eq!(shade_at(&scene, SHADOW + 0.075 * direction), dark);
        assert_eq!(shade_at(&scene, SHADOW + 0.125 * direction), lit);
    }
}

#[test]
fn glass_casts_a_lighter_shadow_and_some_items_cast_none() {
    let shadow = |caster| shade_at(&with_caster(caster), SHADOW);
    let opaque = plate(Material::matte(Color::ONE));
    let [solid, amber, clear, none] = [
        opaque.clone(),
        plate(Material::glass(Color::ONE, 0.6)),
        plate(Material::glass(Color::ONE, 0.03)),
        Item { casts_shadow: false, ..opaque.clone() },
    ]
    .map(shadow);
    assert!(solid < amber && amber < clear && clear < none);
    assert_eq!(none, shade_at(&with_caster(opaque), -SHADOW));
}

#[test]
fn a_shadows_edge_is_soft() {
    let close = labwright_render::Camera::looking_at(
        DVec3::new(-0.3, 0.1, 0.04),
        DVec3::new(-0.3, 0.1, 0.0),
        1.0,
        64,
        64,
    );
    let image = draw(&with_caster(plate(Material::matte(Color::ONE))), &close);
    let across: Vec<_> = (0..64).map(|column| image.pixel(column, 32)[1]).collect();
    assert!(across[0] > across[63] + 25);
    assert!(
        across.windows(2).all(|pair| pair[0] >= pair[1] && pair[0] - pair[1] <= 6),
        "{across:?}"
    );
}

#[test]
fn convex_things_do_not_shadow_themselves() {
    let grey = Material::matte(Color::splat(0.6));
    let tilted = |angle: f64| {
        slab(0.4, 0.0, grey.clone()).at(DPose3::rotation(DVec3::new(0.6, -0.8, 0.0) * angle))
    };
    for quality in [Quality::Standard, Quality::Fine] {
        let mut renderer = Renderer::new(quality);
        for item in
            [tilted(0.0), tilted(0.4), tilted(0.8), Item::new(capsule(0.3, 0.0, 48), grey.clone())]
        {
            let mut scene = scene([item]);
            let shadowed = renderer.picture(&scene, &overhead());
            scene.light.shadow_radius = 0.0;
            let plain = renderer.picture(&scene, &overhead());
            let worst = pixels(&plain)
                .map(|(x, y)| difference(plain.pixel(x, y), shadowed.pixel(x, y)))
                .max();
            assert!(worst <= Some(3), "{worst:?}");
        }
    }
}

#[test]
fn fine_images_have_shade_on_every_side_of_what_stands_on_the_floor() {
    let mut scene =
        with_caster(Item::new(cylinder(0.1, 0.0, 0.1, 24), Material::matte(Color::ONE)));
    scene.light.key_color = Color::ZERO;
    let image = Renderer::new(Quality::Fine).picture(&scene, &overhead());
    for direction in [DVec3::X, DVec3::Y, -DVec3::X, -DVec3::Y] {
        let [near, far] =
            [0.13, 0.4].map(|distance| color_at(&image, &overhead(), direction * distance)[1]);
        assert!(near + 10 < far, "{near} beside it, {far} further off");
        assert_eq!(far, shade_at(&scene, direction * 0.4));
    }
}
