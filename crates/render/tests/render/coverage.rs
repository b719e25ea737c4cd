//! Shared edges are watertight, and outer edges are smoothed.

use std::sync::Arc;

use glamx::{DPose3, DVec3, Vec2, Vec3};
use labwright_render::{Camera, Color, Item, Material, Mesh, Quality, Renderer, srgb};

use crate::shapes::cuboid;
use crate::stage::{difference, draw, overhead, pixels, scene, slab};

/// The floor from -1 to 1, cut into triangles whose inner corners are moved by up to `jitter`
/// cells.
fn mosaic(cells: u32, jitter: f32) -> Arc<Mesh> {
    let corner = |index: u32| {
        let place = Vec2::new((index % (cells + 1)) as f32, (index / (cells + 1)) as f32);
        let is_inner = place.min_element() > 0.0 && place.max_element() < cells as f32;
        let jitter = if is_inner { jitter } else { 0.0 };
        ((place + jitter * Vec2::from_angle(index as f32 * 2.4)) * 2.0 / cells as f32 - 1.0)
            .extend(0.0)
    };
    let positions: Vec<_> = (0..(cells + 1).pow(2)).map(corner).collect();
    let firsts = (0..cells * cells).map(|cell| cell + cell / cells);
    let triangles = firsts
        .flat_map(|a| [[a, a + 1, a + cells + 2], [a, a + cells + 2, a + cells + 1]])
        .collect();
    Arc::new(Mesh::new(positions.clone(), vec![Vec3::Z; positions.len()], None, triangles).unwrap())
}

#[test]
fn a_finely_cut_surface_looks_like_a_whole_one() {
    // Without jitter, edges run exactly through pixels' centres. The second camera's near plane
    // cuts the floor.
    let low = Camera::looking_at(DVec3::Z * 0.01, DVec3::new(0.01, 0.003, -0.002), 1.0, 64, 64);
    let grazing = Camera::looking_at(DVec3::new(-0.9, 0.1, 0.02), DVec3::ZERO, 0.1, 64, 64);
    for camera in [overhead(), low, grazing] {
        for material in
            [Material::unlit(srgb(200, 200, 200)), Material::liquid(srgb(200, 100, 50), 0.6)]
        {
            let whole = draw(&scene([slab(1.0, 0.0, material.clone())]), &camera);
            for (cells, jitter) in [(8, 0.0), (128, 0.0), (7, 0.2), (200, 0.2)] {
                let cut =
                    draw(&scene([Item::new(mosaic(cells, jitter), material.clone())]), &camera);
                let worst =
                    pixels(&cut).map(|(x, y)| difference(cut.pixel(x, y), whole.pixel(x, y))).max();
                assert!(
                    worst <= Some(1),
                    "{cells} cells of {:?} differ by {worst:?}",
                    material.surface
                );
            }
        }
    }
}

#[test]
fn a_rod_thinner_than_a_pixel_gives_light_in_proportion_to_its_width() {
    let grey = Color::splat(0.5);
    for material in [Material::unlit(grey), Material::liquid(grey, 1.0)] {
        let brightness = |half_width: f32| {
            let rod = cuboid(Vec3::new(-1.0, -half_width, -1e-4), Vec3::new(1.0, half_width, 0.0));
            let mut scene =
                scene([Item::new(rod, material.clone()).at(DPose3::rotation(DVec3::Z * 0.13))]);
            scene.light.shadow_radius = 0.0;
            let image = draw(&scene, &overhead());
            assert!(
                (0..64).all(|row| (0..64).any(|column| image.pixel(column, row)[0] > 0)),
                "the rod is broken"
            );
            image.rgb.iter().map(|&byte| srgb(byte, 0, 0).x).sum::<f32>()
        };
        let share = brightness(0.3 / 64.0) / brightness(3.0 / 64.0);
        assert!((share - 0.1).abs() < 0.01, "{share}");
    }
}

#[test]
fn fine_quality_has_more_shades_along_an_edge() {
    let tilted = scene([
        slab(0.3, 0.0, Material::unlit(Color::splat(0.5))).at(DPose3::rotation(DVec3::Z * 0.1))
    ]);
    let shades = |quality| {
        let bytes = Renderer::new(quality).picture(&tilted, &overhead()).rgb;
        bytes.into_iter().collect::<std::collections::BTreeSet<_>>().len()
    };
    assert_eq!(shades(Quality::Standard), 5);
    assert!(shades(Quality::Fine) > 16);
}
