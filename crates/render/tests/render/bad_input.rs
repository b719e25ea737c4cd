//! What cannot be built is refused with its cause; what cannot be drawn is left out.

use std::sync::Arc;

use glamx::{DPose3, DVec3, Vec2, Vec3};
use labwright_render::{Camera, Color, Item, Material, Mesh, Texture, Wrap};

use crate::shapes::capsule;
use crate::stage::{draw, overhead, scene, slab};

#[test]
fn bad_meshes_and_textures_are_refused_with_the_cause() {
    let corners = || vec![Vec3::ZERO, Vec3::X, Vec3::Y];
    let refusals = [
        (Mesh::new(corners(), vec![Vec3::Z], None, vec![]).err(), "3 vertices was given 1 normals"),
        (
            Mesh::new(corners(), corners(), Some(vec![Vec2::NAN; 3]), vec![]).err(),
            "texture coordinate of vertex 0",
        ),
        (Mesh::with_creases(&corners(), &[[0, 1, 3]], 0.5).err(), "triangle 0 uses vertex 3"),
        (
            Mesh::with_creases(&[Vec3::X, Vec3::INFINITY], &[], 0.5).err(),
            "position of vertex 1 is not finite",
        ),
        (Texture::new(0, 4, vec![], Wrap::Clamp).err(), "not 0 by 4"),
        (Texture::new(2, 2, vec![[0; 4]; 3], Wrap::Clamp).err(), "given 3 texels"),
    ];
    for (error, cause) in refusals {
        let message = error.expect(cause).to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn items_that_are_empty_or_nowhere_change_nothing() {
    let floor = slab(1.0, 0.0, Material::matte(Color::splat(0.5)));
    let expected = draw(&scene([floor.clone()]), &overhead());
    for material in [Material::matte(Color::ONE), Material::glass(Color::ONE, 0.5)] {
        let ball = Item::new(capsule(0.2, 0.0, 8), material);
        let nothings = [
            Item { mesh: Arc::new(Mesh::with_creases(&[], &[], 0.5).unwrap()), ..ball.clone() },
            Item { scale: DVec3::ZERO, ..ball.clone() },
            ball.clone().at(DPose3::from_translation(DVec3::NAN)),
            ball.at(DPose3::from_translation(DVec3::splat(-1e30))),
        ];
        assert!(draw(&scene(nothings.into_iter().chain([floor.clone()])), &overhead()) == expected);
    }
}

#[test]
fn odd_cameras_give_images_of_their_size() {
    let floor = scene([slab(1.0, 0.0, Material::matte(Color::ONE)).with_id(1)]);
    for (width, height) in [(0, 0), (0, 5), (1, 1), (17, 3)] {
        let image = draw(&floor, &Camera { width, height, ..overhead() });
        assert_eq!(image.ids, vec![1; (width * height) as usize]);
    }
    let lost = Camera { world_from_camera: DPose3::from_translation(DVec3::NAN), ..overhead() };
    assert!(draw(&floor, &lost).rgb.iter().all(|&byte| byte == 0));
}
