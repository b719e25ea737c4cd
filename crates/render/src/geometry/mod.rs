//! From items to triangles in an image, sorted into its tiles.

mod clip;
mod projection;
mod triangles;

use glamx::Vec4;

use crate::mesh::PackedVertices;
use crate::simd::{Instructions, Kernel, Lanes, Row, V3};
use crate::tiles::TileSet;
use crate::{Item, Surface};
use clip::Clipper;
pub(crate) use projection::{Placement, Projection};
pub(crate) use triangles::{Bin, Plane, Triangles, field};

/// Buffers for one item's way into the image, and the triangles of all items so far.
#[derive(Debug, Default)]
pub(crate) struct Geometry {
    /// Image x and y, nearness, and then world normal and texture coordinate, both divided by
    /// depth.
    vertices: Vec<Row>,
    clipper: Clipper,
    pub triangles: Triangles,
}

/// One item on its way into one image.
pub(crate) struct Draw<'a> {
    pub item: &'a Item,
    /// Its place in the scene.
    pub index: usize,
    pub projection: &'a Projection,
    /// Triangles outside these tiles are dropped.
    pub stale: &'a TileSet,
}

impl Geometry {
    /// Adds an item's triangles. `SHADED` ones carry normals and texture coordinates; a shadow
    /// needs neither.
    pub fn add<const SHADED: bool>(&mut self, instructions: Instructions, draw: &Draw) {
        instructions.run(AddItem::<SHADED> { geometry: self, draw });
    }
}

struct AddItem<'a, const SHADED: bool> {
    geometry: &'a mut Geometry,
    draw: &'a Draw<'a>,
}

impl<const SHADED: bool> Kernel for AddItem<'_, SHADED> {
    #[inline(always)]
    fn run<F: Lanes>(self) {
        let Self { geometry: Geometry { vertices, clipper, triangles }, draw } = self;
        let placement = Placement::new(draw.projection, draw.item);
        let mesh = &draw.item.mesh;
        vertices.clear();
        project::<F, SHADED>(&placement, mesh.packed(), vertices);

        let mut planes = [Vec4::ZERO; projection::MAX_CLIP_PLANES];
        let mut corners = mesh.triangles();
        let planes = placement.cutting_planes(&mut planes);
        if !planes.is_empty() {
            clipper.clip::<F>(mesh, planes);
            project::<F, SHADED>(&placement, &clipper.new_vertices, vertices);
            corners = &clipper.triangles;
        }

        let two_sided = SHADED && matches!(draw.item.material.surface, Surface::Glass { .. });
        let sides = triangles::Sides { mirrored: placement.is_mirrored(), two_sided };
        for group in corners.chunks(8) {
            triangles.add::<F, SHADED>(draw, sides, vertices, group);
        }
    }
}

#[inline(always)]
fn project<F: Lanes, const SHADED: bool>(
    placement: &Placement,
    packed: &PackedVertices,
    out: &mut Vec<Row>,
) {
    let [to_x, to_y, to_depth, to_nearness] = placement.position_rows();
    let [normal_x, normal_y, normal_z] = placement.normal_rows();
    for [x, y, z, nx, ny, nz, u, v] in packed.groups() {
        let position = V3::new(F::load(x), F::load(y), F::load(z));
        let per_depth = position.mapped(to_depth).recip();
        let mut fields = [F::zero(); 8];
        fields[0] = position.mapped(to_x) * per_depth;
        fields[1] = position.mapped(to_y) * per_depth;
        fields[2] = position.mapped(to_nearness) * per_depth;
        if SHADED {
            let normal = V3::new(F::load(nx), F::load(ny), F::load(nz));
            let normal =
                V3::new(normal.along(normal_x), normal.along(normal_y), normal.along(normal_z));
            let normal = normal.scaled(per_depth / normal.length());
            [fields[3], fields[4], fields[5]] = [normal.x, normal.y, normal.z];
            [fields[6], fields[7]] = [F::load(u) * per_depth, F::load(v) * per_depth];
        }
        out.extend_from_slice(&F::records(fields));
    }
}
