//! A towel, with a pale border so that its edges show against itself.

use std::sync::{Arc, LazyLock};

use glamx::{DPose3, DVec2, DVec3, Vec2};
use labwright_render::{Item, Material, Texture, Wrap, srgb};
use labwright_world::ObjectState;
use labwright_world::cloth::{COLUMNS, Cloth, ROWS, SIZE, THICKNESS};

use super::geometry::{Geometry, Vertex};
use super::noise;
use super::text::Canvas;

static TERRY: LazyLock<Arc<Texture>> = LazyLock::new(|| {
    let paint = |at: Vec2| {
        let inside = (at.min(1.0 - at) * SIZE.as_vec2()).min_element();
        let ground = if (0.004..0.014).contains(&inside) { 250 } else { 178 };
        noise::lighter([ground; 3], 5.0 * noise::cloud(at, 130, 210))
    };
    Canvas::painted(512, paint).into_texture(Wrap::Clamp)
});

/// In the object's frame: both faces, and the edge between them.
pub(super) fn item(towel: &ObjectState, cloth: &Cloth) -> Item {
    let flat = Cloth::flat(&DPose3::IDENTITY);
    let mut normals = vec![DVec3::ZERO; cloth.points.len()];
    for corners in Cloth::triangles() {
        let [a, b, c] = corners.map(|at| cloth.points[at]);
        corners.into_iter().for_each(|at| normals[at] += (b - a).cross(c - a).normalize_or_zero());
    }
    // Thinner than it is, so that layers which press into each other do not show through.
    let vertex = |at: usize, side: f64| {
        let normal = normals[at].normalize_or(DVec3::Z) * side;
        let uv = flat.points[at].truncate() / SIZE + DVec2::splat(0.5);
        Vertex { position: cloth.points[at] + normal * 0.3 * THICKNESS, normal, uv }
    };
    let face = |side: f64| {
        let facet = |corners: [usize; 3]| {
            let [a, b, c] = corners.map(|at| vertex(at, side));
            let normal =
                (b.position - a.position).cross(c.position - a.position).normalize_or_zero() * side;
            // Across a crease, a point's own normal belongs to neither side.
            let shaded = |own: Vertex| Vertex {
                normal: if own.normal.dot(normal) > 0.7 { own.normal } else { normal },
                ..own
            };
            Geometry::sheet(vec![vec![shaded(a), shaded(b)], vec![shaded(c), shaded(c)]])
        };
        Cloth::triangles().map(facet).collect::<Geometry>()
    };
    let (last_row, last) = ((ROWS - 1) * COLUMNS, COLUMNS - 1);
    let round = (0..last_row).step_by(COLUMNS).chain(last_row..last_row + last);
    let round =
        round.chain((1..ROWS).rev().map(|row| row * COLUMNS + last)).chain((0..=last).rev());
    let edge = Geometry::sheet(
        [-1.0, 1.0].map(|side| round.clone().map(|at| vertex(at, side)).collect()).to_vec(),
    );
    let [red, green, blue] = towel.colour.unwrap_or([200; 3]);
    let whole = Geometry::from_iter([
        face(1.0),
        face(-1.0).reversed().mapped(|own| Vertex { normal: -own.normal, ..own }),
        edge,
    ]);
    whole
        .at(towel.pose.inverse())
        .into_item(Material::matte(2.0 * srgb(red, green, blue)).with_texture(TERRY.clone()))
}
