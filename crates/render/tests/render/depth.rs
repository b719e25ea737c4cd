//! Depth, ids and the camera's conventions, against rays cast in double precision.

use glamx::{DPose3, DVec2, DVec3};
use labwright_render::{
    Camera, Color, HalfSpace, Item, Material, Quality, Renderer, Scene, Surface, srgb,
};

use crate::shapes::capsule;
use crate::stage::{draw, overhead, pixels, scene, slab};
use crate::still_life::StillLife;

/// The depth and the id of the nearest solid surface that faces the camera, or is glass.
fn cast(scene: &Scene, camera: &Camera, pixel: DVec2) -> (f64, u32) {
    let eye = camera.world_from_camera.translation;
    let ray = camera.unproject(pixel, 1.0) - eye;
    let mut nearest = (f64::INFINITY, 0);
    for item in scene.items.iter().filter(|item| item.solid) {
        let origin = item.world_from_mesh.inverse_transform_point(eye) / item.scale;
        let direction = item.world_from_mesh.inverse_transform_vector(ray) / item.scale;
        let (low, high) = item.mesh.bounds();
        let centre = (low + high).as_dvec3() / 2.0;
        if (centre - origin).reject_from(direction).length() > f64::from(low.distance(high)) / 2.0 {
            continue;
        }
        for corners in item.mesh.triangles() {
            let [a, b, c] =
                corners.map(|index| item.mesh.positions()[index as usize].as_dvec3() - origin);
            let sides = [a.cross(b), b.cross(c), c.cross(a)].map(|side| side.dot(direction));
            let is_glass = matches!(item.material.surface, Surface::Glass { .. });
            if sides.iter().all(|&side| side <= 0.0)
                || is_glass && sides.iter().all(|&side| side >= 0.0)
            {
                let normal = (b - a).cross(c - a);
                let depth = normal.dot(a) / normal.dot(direction);
                let kept =
                    item.clip.is_none_or(|clip| clip.normal.dot(eye + ray * depth) <= clip.offset);
                if kept && depth >= camera.near && depth < nearest.0 {
                    nearest = (depth, item.id);
                }
            }
        }
    }
    nearest
}

/// Every pixel agrees with the ray through its centre, or with one a thousandth of a pixel from it.
fn assert_agrees_with_rays(scene: &Scene, camera: &Camera, quality: Quality) {
    let image = Renderer::new(quality).picture(scene, camera);
    assert!(image.ids.iter().any(|&id| id != 0));
    for (column, row) in pixels(&image) {
        let (depth, id) =
            (f64::from(image.depth[image.index(column, row)]), image.ids[image.index(column, row)]);
        let centre = DVec2::new(column.into(), row.into());
        let agrees = |nudge: DVec2| {
            let (true_depth, true_id) = cast(scene, camera, centre + 1e-3 * nudge);
            id == true_id && (depth == true_depth || (depth / true_depth - 1.0).abs() < 1e-4)
        };
        assert!(
            [DVec2::ZERO, DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y].into_iter().any(agrees),
            "{centre} shows {:?}, not {:?}",
            (depth, id),
            cast(scene, camera, centre)
        );
    }
}

#[test]
fn a_whole_scene_agrees_with_rays_in_both_qualities() {
    let still_life = StillLife::build();
    let [_, left, _, wrist] = still_life.cameras(45, 34);
    assert_agrees_with_rays(&still_life.scene, &left, Quality::Standard);
    assert_agrees_with_rays(&still_life.scene, &wrist, Quality::Fine);
}

#[test]
fn a_floor_that_runs_behind_the_camera_is_cut_at_the_near_plane() {
    let floor = scene([slab(20.0, 0.0, Material::matte(Color::ONE)).with_id(1)]);
    let mut camera =
        Camera::looking_at(DVec3::new(0.1, 0.2, 0.02), DVec3::new(0.3, 0.3, -0.1), 1.4, 70, 50);
    assert_agrees_with_rays(&floor, &camera, Quality::Standard);
    camera.near = 0.03;
    assert_agrees_with_rays(&floor, &camera, Quality::Standard);
    assert_eq!(draw(&floor, &camera).ids.last(), Some(&0));
}

#[test]
fn what_pokes_through_a_surface_that_fills_the_image_shows() {
    let tilted = |angle: f64, id| {
        slab(5.0, 0.0, Material::matte(Color::ONE))
            .at(DPose3::rotation(DVec3::new(1.0, 0.3, 0.0) * angle))
            .with_id(id)
    };
    let ball = Item::new(capsule(0.1, 0.0, 12), Material::matte(Color::ONE))
        .at(DPose3::translation(0.2, 0.1, -0.08))
        .with_id(3);
    assert_agrees_with_rays(
        &scene([ball, tilted(0.01, 1), tilted(-0.2, 2)]),
        &overhead(),
        Quality::Standard,
    );
}

#[test]
fn a_camera_inside_glass_sees_its_far_wall() {
    let ball =
        scene([Item::new(capsule(0.03, 0.0, 12), Material::glass(Color::ONE, 0.1)).with_id(4)]);
    let camera = Camera::looking_at(DVec3::X * 0.01, DVec3::ONE, 2.0, 32, 32);
    assert_agrees_with_rays(&ball, &camera, Quality::Standard);
}

#[test]
fn stretched_mirrored_and_clipped_items_agree_with_rays() {
    let mut item = Item::new(capsule(0.1, 0.1, 12), Material::matte(Color::ONE)).with_id(u32::MAX);
    item.world_from_mesh = DPose3::new(DVec3::new(0.1, 0.0, 0.1), DVec3::new(0.5, 1.0, 0.2));
    item.scale = DVec3::new(-2.0, 3.0, 1.0);
    item.clip = Some(HalfSpace { normal: DVec3::new(1.0, 1.0, 0.0), offset: 0.15 });
    let skewed =
        Camera { focal: DVec2::new(70.0, 50.0), principal: DVec2::new(25.0, 36.5), ..overhead() };
    assert_agrees_with_rays(&scene([item]), &skewed, Quality::Standard);
}

#[test]
fn a_sphere_has_the_depth_that_its_equation_gives() {
    let image =
        draw(&scene([Item::new(capsule(0.3, 0.0, 96), Material::matte(Color::ONE))]), &overhead());
    for column in 18..46 {
        let ray = DVec3::new(f64::from(column) - 31.5, -0.5, 64.0) / 64.0;
        let depth =
            (1.0 - (1.0 - ray.length_squared() * (1.0 - 0.09)).sqrt()) / ray.length_squared();
        assert!((f64::from(image.depth[image.index(column, 31)]) - depth).abs() < 5e-4);
    }
}

#[test]
fn glass_that_is_not_solid_is_left_out_of_depth_and_ids() {
    let floor = slab(1.0, 0.0, Material::matte(Color::ONE)).with_id(1);
    for (solid, depth, id) in [(true, 0.5, 2), (false, 1.0, 1)] {
        let pane = Item { solid, ..slab(1.0, 0.5, Material::glass(Color::ONE, 0.0)).with_id(2) };
        let image = draw(&scene([floor.clone(), pane]), &overhead());
        assert!(image.ids.iter().all(|&seen| seen == id));
        assert!(image.depth.iter().all(|seen| (seen - depth).abs() < 1e-6));
    }
}

#[test]
fn what_is_up_and_to_the_left_is_drawn_at_the_top_left() {
    let ball = Item::new(capsule(0.1, 0.0, 12), Material::unlit(srgb(255, 0, 0)))
        .at(DPose3::translation(1.0, 0.3, 0.3));
    let camera = Camera::looking_at(DVec3::ZERO, DVec3::X, 1.0, 40, 40);
    let image = draw(&scene([ball]), &camera);
    assert_eq!(image.pixel(8, 8), [255, 0, 0]);
    assert!(
        pixels(&image)
            .all(|(column, row)| column.max(row) < 20 || image.pixel(column, row) == [0; 3])
    );
}

#[test]
fn unprojecting_undoes_projecting() {
    let camera =
        Camera::looking_at(DVec3::new(1.0, -0.4, 0.7), DVec3::new(0.2, 0.1, 0.0), 0.9, 320, 240);
    assert!(
        camera
            .project(DVec3::new(0.2, 0.1, 0.0))
            .unwrap()
            .0
            .abs_diff_eq(DVec2::new(159.5, 119.5), 1e-9)
    );
    assert!((camera.vertical_fov() - 0.9).abs() < 1e-12);
    for point in [DVec3::ZERO, DVec3::new(0.5, -0.3, 0.4), DVec3::new(-3.0, 2.0, 1.0)] {
        let (pixel, depth) = camera.project(point).unwrap();
        assert!(camera.unproject(pixel, depth).abs_diff_eq(point, 1e-12));
    }
    assert_eq!(camera.project(DVec3::new(2.0, -1.0, 1.5)), None);
}
