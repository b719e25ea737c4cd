//! Cuts triangles at planes.

use glamx::Vec4;

use crate::Mesh;
use crate::mesh::{PackedVertices, Vertex};
use crate::simd::{Lanes, Row};

#[derive(Debug, Default)]
pub(super) struct Clipper {
    /// What is left of the mesh. Indices beyond the mesh's groups of vertices are of
    /// `new_vertices`.
    pub triangles: Vec<[u32; 3]>,
    pub new_vertices: PackedVertices,
    /// For each vertex, a bit for each plane that it is outside of.
    outside: Vec<Row>,
    polygon: Vec<(u32, Vertex)>,
    remainder: Vec<(u32, Vertex)>,
}

impl Clipper {
    /// Keeps what lies on the positive side of every plane.
    #[inline(always)]
    pub fn clip<F: Lanes>(&mut self, mesh: &Mesh, planes: &[Vec4]) {
        self.outside.clear();
        for [x, y, z, ..] in mesh.packed().groups() {
            let mut outside = F::zero();
            for (bit, plane) in planes.iter().enumerate() {
                // Rounded exactly as in `distance`, so that both put a vertex on the same side.
                let distance =
                    F::load(x) * plane.x + F::load(y) * plane.y + F::load(z) * plane.z + plane.w;
                outside = outside | (distance.lt(F::zero()) & F::int(1 << bit));
            }
            self.outside.push(outside.row());
        }
        self.sort_triangles(mesh, planes);
    }

    fn sort_triangles(&mut self, mesh: &Mesh, planes: &[Vec4]) {
        self.triangles.clear();
        self.new_vertices.clear();
        for &corners in mesh.triangles() {
            let [a, b, c] =
                corners.map(|index| self.outside[index as usize / 8].int(index as usize % 8));
            if a | b | c == 0 {
                self.triangles.push(corners);
            } else if a & b & c == 0 {
                self.polygon.clear();
                self.polygon
                    .extend(corners.map(|index| (index, mesh.packed().get(index as usize))));
                for (_, &plane) in
                    planes.iter().enumerate().filter(|(bit, _)| (a | b | c) >> bit & 1 == 1)
                {
                    self.cut_polygon(plane);
                }
                let fan = self.polygon.windows(2).skip(1);
                self.triangles.extend(fan.map(|side| [self.polygon[0].0, side[0].0, side[1].0]));
            }
        }
    }

    fn cut_polygon(&mut self, plane: Vec4) {
        self.remainder.clear();
        for (position, &(index, here)) in self.polygon.iter().enumerate() {
            let next = self.polygon[(position + 1) % self.polygon.len()].1;
            let inside = distance(plane, &here) >= 0.0;
            if inside {
                self.remainder.push((index, here));
            }
            if inside != (distance(plane, &next) >= 0.0) {
                // Always from the inside out, so that both triangles at an edge get the very same
                // point.
                let (from, to) = if inside { (here, next) } else { (next, here) };
                let share =
                    distance(plane, &from) / (distance(plane, &from) - distance(plane, &to));
                let crossing =
                    std::array::from_fn(|field| from[field] + share * (to[field] - from[field]));
                let index = 8 * self.outside.len() + self.new_vertices.push(crossing);
                self.remainder.push((index as u32, crossing));
            }
        }
        std::mem::swap(&mut self.polygon, &mut self.remainder);
    }
}

fn distance(plane: Vec4, vertex: &Vertex) -> f32 {
    vertex[0] * plane.x + vertex[1] * plane.y + vertex[2] * plane.z + plane.w
}
