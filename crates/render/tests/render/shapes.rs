//! Meshes for tests and the benchmark.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glamx::{Vec2, Vec3};
use labwright_render::Mesh;

/// Spins (radius, z) points about z. The solid lies to the left of the way from one point to the
/// next.
pub fn lathe(profile: &[(f32, f32)], segments: u32) -> Arc<Mesh> {
    let ring = |&(radius, z): &(f32, f32)| {
        (0..segments).map(move |step| {
            (Vec2::from_angle(TAU * step as f32 / segments as f32) * radius).extend(z)
        })
    };
    let positions: Vec<_> = profile.iter().flat_map(ring).collect();
    let mut triangles = Vec::new();
    for (row, pair) in (0..).zip(profile.windows(2)) {
        for step in 0..segments {
            let (a, b) = (row * segments + step, row * segments + (step + 1) % segments);
            triangles.extend((pair[0].0 > 0.0).then_some([a, b, b + segments]));
            triangles.extend((pair[1].0 > 0.0).then_some([a, b + segments, a + segments]));
        }
    }
    Arc::new(Mesh::with_creases(&positions, &triangles, 0.9).unwrap())
}

pub fn cylinder(radius: f32, bottom: f32, top: f32, segments: u32) -> Arc<Mesh> {
    lathe(&[(0.0, bottom), (radius, bottom), (radius, top), (0.0, top)], segments)
}

/// Two half spheres, centred at z = 0 and z = `length`; a sphere if that is 0.
pub fn capsule(radius: f32, length: f32, segments: u32) -> Arc<Mesh> {
    let rings = segments / 4;
    let point = |ring: u32, z: f32| {
        let (sine, cosine) = (0.5 * PI * ring as f32 / rings as f32).sin_cos();
        (radius * sine.max(0.0), z - radius * cosine)
    };
    let top = (rings + u32::from(length == 0.0)..=2 * rings).map(|ring| point(ring, length));
    lathe(&(0..=rings).map(|ring| point(ring, 0.0)).chain(top).collect::<Vec<_>>(), segments)
}

pub fn cuboid(low: Vec3, high: Vec3) -> Arc<Mesh> {
    let pick =
        |corner: usize, axis: usize| if corner >> axis & 1 == 0 { low[axis] } else { high[axis] };
    let positions: Vec<_> =
        (0..8).map(|corner| Vec3::from_array([0, 1, 2].map(|axis| pick(corner, axis)))).collect();
    let faces =
        [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let triangles: Vec<_> = faces.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    Arc::new(Mesh::with_creases(&positions, &triangles, 0.1).unwrap())
}

/// A rectangle that is seen from the side where `right` points right and `down` down,
/// with texture coordinates from 0 to `repeats`.
pub fn sheet(top_left: Vec3, right: Vec3, down: Vec3, repeats: f32) -> Arc<Mesh> {
    let corners = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X];
    let positions = corners.map(|corner| top_left + right * corner.x + down * corner.y).to_vec();
    let uvs = corners.map(|corner| corner * repeats).to_vec();
    Arc::new(
        Mesh::new(positions, vec![down.cross(right); 4], Some(uvs), vec![[0, 1, 2], [0, 2, 3]])
            .unwrap(),
    )
}

/// A textured quarter of a cylinder's wall that faces +x.
pub fn band(radius: f32, bottom: f32, top: f32) -> Arc<Mesh> {
    let uvs: Vec<_> = (0..18u8)
        .map(|index| Vec2::new(f32::from(index / 2) / 8.0, f32::from(index % 2)))
        .collect();
    let normals: Vec<_> =
        uvs.iter().map(|uv| Vec2::from_angle((uv.x - 0.5) * 0.5 * PI).extend(0.0)).collect();
    let positions = uvs
        .iter()
        .zip(&normals)
        .map(|(uv, &normal)| (normal * radius).with_z(top + (bottom - top) * uv.y));
    let triangles =
        (0..16).step_by(2).flat_map(|a| [[a, a + 1, a + 3], [a, a + 3, a + 2]]).collect();
    Arc::new(Mesh::new(positions.collect(), normals, Some(uvs), triangles).unwrap())
}
