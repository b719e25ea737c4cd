//! From items to triangles in an image, sorted into its tiles.

mod arrangement;
mod bins;
mod clip;
mod cull;
mod projection;
mod triangles;

use std::ops::Range;

use glamx::Vec4;

use crate::mesh::PackedVertices;
use crate::simd::{Instructions, Kernel, Lanes, Row, V3, isolated};
use crate::{Item, Surface};
pub(crate) use arrangement::Arrangement;
pub(crate) use bins::{Bin, Bins};
use clip::Clipper;
use cull::{Sides, Survivor};
pub(crate) use projection::{Placement, Projection};
pub(crate) use triangles::{Plane, Triangles, field, flag};

/// Buffers for one item's way into an image.
#[derive(Debug, Default)]
pub(crate) struct Geometry {
    /// Image x and y, nearness, and then world normal and texture coordinate, both divided by
    /// depth.
    vertices: Vec<Row>,
    clipper: Clipper,
    survivors: Vec<Survivor>,
    /// Those of the last image that was arranged.
    pub bins: Bins,
}

/// One item on its way into one image.
struct Draw<'a> {
    item: &'a Item,
    /// Its place in the scene.
    index: usize,
    projection: &'a Projection,
}

impl Geometry {
    /// Returns the numbers that the item's triangles get.
    fn add<const SHADED: bool>(
        &mut self,
        instructions: Instructions,
        draw: &Draw,
        triangles: &mut Triangles,
    ) -> Range<usize> {
        let first = triangles.len();
        instructions.run(AddItem::<SHADED> { geometry: self, draw, triangles });
        first..triangles.len()
    }
}

struct AddItem<'a, const SHADED: bool> {
    geometry: &'a mut Geometry,
    draw: &'a Draw<'a>,
    triangles: &'a mut Triangles,
}

impl<const SHADED: bool> Kernel for AddItem<'_, SHADED> {
    #[inline(always)]
    fn run<F: Lanes>(self) {
        let Self { geometry: Geometry { vertices, clipper, survivors, .. }, draw, triangles } =
            self;
        let placement = Placement::new(draw.projection, draw.item);
        let mesh = placement.mesh();
        vertices.clear();
        isolated!(F, project::<F, SHADED>(&placement, mesh.packed(), vertices));

        let mut planes = [Vec4::ZERO; projection::MAX_CLIP_PLANES];
        let mut corners = mesh.triangles();
        let planes = placement.cutting_planes(&mut planes);
        if !planes.is_empty() {
            clipper.clip::<F>(mesh, planes);
            project::<F, SHADED>(&placement, &clipper.new_vertices, vertices);
            corners = &clipper.triangles;
        }

        let two_sided = SHADED && matches!(draw.item.material.surface, Surface::Glass { .. });
        let sides = Sides { mirrored: placement.is_mirrored(), two_sided };
        isolated!(F, cull::sift::<F>(draw, sides, vertices, corners, survivors));
        isolated!(F, triangles.add::<F, SHADED>(draw, sides, vertices, survivors));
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
