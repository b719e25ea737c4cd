//! Builds smooth meshes: turned, lofted and rounded shapes.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::sync::Arc;

use glamx::{DPose3, DQuat, DVec2, DVec3};
use labwright_render::{Item, Material, Mesh};
use labwright_world::cavity::Surface;

use super::coarsening::{ERRORS, Grid};

#[derive(Debug, Clone, Copy)]
pub(super) struct Vertex {
    pub position: DVec3,
    pub normal: DVec3,
    pub uv: DVec2,
}

impl Vertex {
    pub fn new(position: DVec3, normal: DVec3) -> Self {
        Self { position, normal, uv: DVec2::ZERO }
    }

    fn lerp(self, other: Self, share: f64) -> Self {
        Self {
            position: self.position.lerp(other.position, share),
            normal: self.normal.lerp(other.normal, share),
            uv: self.uv.lerp(other.uv, share),
        }
    }
}

/// Triangles that run anticlockwise when seen from outside.
#[derive(Debug, Clone, Default)]
pub(super) struct Geometry {
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
    /// The sheets that the triangles make up.
    grids: Vec<Grid>,
    /// Some triangles are of no grid.
    is_cut: bool,
}

impl Geometry {
    /// A sheet through rows of equal length. From outside, a row runs right and the next is above.
    pub fn sheet(rows: Vec<Vec<Vertex>>) -> Self {
        let columns = rows.first().map_or(0, Vec::len) as u32;
        let grid = Grid { first: 0, rows: rows.len() as u32, columns, reversed: false };
        let mut sheet = Self { vertices: rows.concat(), grids: vec![grid], ..Self::default() };
        let [rows, columns] = [grid.rows, grid.columns].map(|count| Vec::from_iter(0..count));
        grid.triangles(&rows, &columns).for_each(|corners| sheet.add_triangle(corners));
        sheet
    }

    /// A rectangle whose texture runs along `right` and against `up`, which are half its sides.
    pub fn rectangle(centre: DVec3, right: DVec3, up: DVec3) -> Self {
        let corner = |x: f64, y: f64| Vertex {
            position: centre + right * x + up * y,
            normal: right.cross(up),
            uv: DVec2::new(1.0 + x, 1.0 - y) / 2.0,
        };
        Self::sheet([-1.0, 1.0].map(|y| vec![corner(-1.0, y), corner(1.0, y)]).to_vec())
    }

    /// Turns a (radius, height) profile about z. The outside is on the profile's right, so a solid's
    /// profile starts on the axis below and ends on the axis above. Sharp corners stay sharp.
    /// Texture coordinates are roughly metres along the surface.
    pub fn turned(profile: &[DVec2], sides: u32) -> Self {
        Self::turned_with_creases(profile, sides, 0.6)
    }

    /// As [`turned`](Self::turned), but every corner is shaded as round.
    pub fn smoothly_turned(profile: &[DVec2], sides: u32) -> Self {
        Self::turned_with_creases(profile, sides, -1.0)
    }

    fn turned_with_creases(profile: &[DVec2], sides: u32, smooth_cosine: f64) -> Self {
        let mut profile = profile.to_vec();
        profile.dedup_by(|a, b| a.distance(*b) < 1e-7);
        // The longer edge decides, so that a long wall is shaded flat right up to its fillet.
        let outward: Vec<_> = profile.windows(2).map(|pair| (pair[0] - pair[1]).perp()).collect();
        let mut rings = Vec::new();
        for (index, &point) in profile.iter().enumerate() {
            match (outward.get(index.wrapping_sub(1)), outward.get(index)) {
                (Some(&a), Some(&b)) if a.normalize().dot(b.normalize()) > smooth_cosine => {
                    rings.push((point, a + b));
                }
                (a, b) => rings.extend(a.into_iter().chain(b).map(|&normal| (point, normal))),
            }
        }
        let widest = profile.iter().map(|point| point.x).fold(0.0, f64::max);
        let ring = |(point, normal): (DVec2, DVec2)| {
            let vertex = |side| {
                let angle = |side| TAU * f64::from(side) / f64::from(sides);
                let around = DVec2::from_angle(angle(side % sides));
                let spin = |flat: DVec2| (around * flat.x).extend(flat.y);
                let uv = DVec2::new(angle(side) * widest, point.x + point.y);
                Vertex { position: spin(point), normal: spin(normal.normalize()), uv }
            };
            (0..=sides).map(vertex).collect()
        };
        Self::sheet(rings.into_iter().map(ring).collect())
    }

    /// An upright cylinder between two heights, with its edges rounded by `bevel`.
    pub fn cylinder(radius: f64, low: f64, high: f64, bevel: f64, sides: u32) -> Self {
        let outline = [(0.0, low), (radius, low), (radius, high), (0.0, high)].map(DVec2::from);
        Self::turned(&filleted(&outline, bevel, if bevel > 0.003 { 4 } else { 2 }), sides)
    }

    /// A round bar between two points.
    pub fn bar(from: DVec3, to: DVec3, radius: f64, bevel: f64, sides: u32) -> Self {
        let turn = DQuat::from_rotation_arc(DVec3::Z, (to - from).normalize_or(DVec3::Z));
        Self::cylinder(radius, 0.0, from.distance(to), bevel, sides)
            .at(DPose3::from_parts(from, turn))
    }

    /// A box whose edges are rounded by `radius`, in `steps` facets. With no steps they are sharp.
    pub fn block(centre: DVec3, half: DVec3, radius: f64, steps: u32) -> Self {
        if steps == 0 {
            let faces = (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]).map(|(axis, sign)| {
                let along = |offset: usize| DVec3::AXES[(axis + offset) % 3] * half;
                Self::rectangle(centre + along(0) * sign, along(1) * sign, along(2))
            });
            return faces.collect();
        }
        let radius = radius.min(half.min_element());
        let core = half - radius;
        let quarter = |start: f64| {
            (0..=steps).map(move |step| start + FRAC_PI_2 * f64::from(step) / f64::from(steps))
        };
        let ring = |(rise, upper): (f64, f64)| {
            let corners = (0..4).flat_map(|corner| {
                let start = FRAC_PI_2 * f64::from(corner);
                let signs = DVec2::from_angle(start + FRAC_PI_2 / 2.0).signum().extend(upper);
                quarter(start).map(move |around| {
                    let normal = (DVec2::from_angle(around) * rise.cos()).extend(rise.sin());
                    Vertex::new(centre + core * signs + normal * radius, normal)
                })
            });
            let mut ring: Vec<_> = corners.collect();
            ring.push(ring[0]);
            ring
        };
        let rises = quarter(-FRAC_PI_2).map(|a| (a, -1.0)).chain(quarter(0.0).map(|a| (a, 1.0)));
        let lid = |sign: f64| {
            let middle = centre + DVec3::Z * half.z * sign;
            Self::rectangle(middle, DVec3::X * core.x * sign, DVec3::Y * core.y)
        };
        [Self::sheet(rises.map(ring).collect()), lid(1.0), lid(-1.0)].into_iter().collect()
    }

    /// A smooth, open-ended skin over rings, each anticlockwise about the way to the next.
    pub fn lofted(rings: &[Vec<DVec3>]) -> Self {
        let row = |(index, ring): (usize, &Vec<DVec3>)| {
            let (before, after) =
                (&rings[index.saturating_sub(1)], &rings[(index + 1).min(rings.len() - 1)]);
            let sides = ring.len();
            let vertex = |side: usize| {
                let side = side % sides;
                let round = ring[(side + 1) % sides] - ring[(side + sides - 1) % sides];
                Vertex::new(ring[side], round.cross(after[side] - before[side]))
            };
            (0..=sides).map(vertex).collect()
        };
        Self::sheet(rings.iter().enumerate().map(row).collect())
    }

    /// An open-ended tube along a path of (centre, radius).
    pub fn tube(path: &[(DVec3, f64)], sides: u32) -> Self {
        let mut across = DVec3::ZERO;
        let ring = |(index, &(centre, radius)): (usize, &(DVec3, f64))| {
            let ahead = path[(index + 1).min(path.len() - 1)].0 - path[index.saturating_sub(1)].0;
            let ahead = ahead.normalize_or(DVec3::Z);
            // Carried over from the last ring, so that the tube does not twist.
            across =
                across.reject_from_normalized(ahead).normalize_or(ahead.any_orthonormal_vector());
            let point = |side| {
                let (sin, cos) = (TAU * f64::from(side) / f64::from(sides)).sin_cos();
                centre + (across * cos + ahead.cross(across) * sin) * radius
            };
            (0..sides).map(point).collect()
        };
        Self::lofted(&path.iter().enumerate().map(ring).collect::<Vec<_>>())
    }

    pub fn at(self, pose: DPose3) -> Self {
        self.mapped(|vertex| Vertex {
            position: pose.transform_point(vertex.position),
            normal: pose.transform_vector(vertex.normal),
            ..vertex
        })
    }

    pub fn shifted(self, by: DVec3) -> Self {
        self.at(DPose3::from_translation(by))
    }

    /// Lays the texture on by position.
    pub fn textured(self, uv: impl Fn(DVec3) -> DVec2) -> Self {
        self.mapped(|vertex| Vertex { uv: uv(vertex.position), ..vertex })
    }

    pub fn mapped(mut self, change: impl Fn(Vertex) -> Vertex) -> Self {
        self.vertices.iter_mut().for_each(|vertex| *vertex = change(*vertex));
        self
    }

    /// The same surface, facing the other way.
    pub fn reversed(mut self) -> Self {
        self.triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
        self.grids.iter_mut().for_each(|grid| grid.reversed ^= true);
        self.mapped(|vertex| Vertex { normal: -vertex.normal, ..vertex })
    }

    /// What lies under a plane, and the edges that the cut leaves open. Seen from above, they run
    /// anticlockwise round the opening.
    pub fn cut(&self, surface: Surface) -> (Self, Vec<[Vertex; 2]>) {
        let (mut kept, mut edges) =
            (Self { vertices: self.vertices.clone(), is_cut: true, ..Self::default() }, Vec::new());
        let depth = |index: u32| surface.depth_of(self.vertices[index as usize].position);
        for corners in &self.triangles {
            let (mut outline, mut edge) = (Vec::with_capacity(4), [None; 2]);
            for (from, to) in (0..3).map(|at| (corners[at], corners[(at + 1) % 3])) {
                let (start, end) = (depth(from), depth(to));
                if start >= 0.0 {
                    outline.push(from);
                }
                if (start >= 0.0) != (end >= 0.0) {
                    let [a, b] = [from, to].map(|index| self.vertices[index as usize]);
                    let crossing = a.lerp(b, start / (start - end));
                    edge[usize::from(start >= 0.0)] = Some(crossing);
                    outline.push(kept.vertices.len() as u32);
                    kept.vertices.push(crossing);
                }
            }
            (2..outline.len())
                .for_each(|at| kept.add_triangle([0, at - 1, at].map(|i| outline[i])));
            if let [Some(entering), Some(leaving)] = edge {
                edges.push([entering, leaving]);
            }
        }
        (kept, edges)
    }

    pub fn into_item(self, material: Material) -> Item {
        Item::new(Arc::new(self.into_mesh()), material)
    }

    /// With stand-ins for when it is far off. They take time to make, and lie a little inside a
    /// round surface, so they do not suit what changes, or a thin wall with something behind it.
    pub fn into_lasting_item(self, material: Material) -> Item {
        let (mut levels, mut fewest) = (Vec::new(), self.triangles.len());
        for error in ERRORS.into_iter().filter(|_| !self.is_cut) {
            let coarse = self.coarsened(error);
            if 4 * coarse.triangles.len() < 3 * fewest {
                fewest = coarse.triangles.len();
                levels.push((coarse.into_mesh(), error as f32));
            }
        }
        let link =
            |(coarser, error), (finer, own): (Mesh, f32)| (finer.with_coarser(coarser, error), own);
        let all = levels.into_iter().rev().chain([(self.into_mesh(), 0.0)]);
        Item::new(Arc::new(all.reduce(link).expect("there is the mesh itself").0), material)
    }

    fn coarsened(&self, error: f64) -> Self {
        let (mut coarse, mut renumbered) = (Self::default(), vec![None; self.vertices.len()]);
        for grid in &self.grids {
            let (rows, columns) = grid.sparse(&self.vertices, error);
            for corners in grid.triangles(&rows, &columns) {
                let corners = corners.map(|index| {
                    *renumbered[index as usize].get_or_insert_with(|| {
                        coarse.vertices.push(self.vertices[index as usize]);
                        coarse.vertices.len() as u32 - 1
                    })
                });
                coarse.add_triangle(corners);
            }
        }
        coarse
    }

    /// Anything that is not finite, as after a failed simulation, gives an empty mesh.
    fn into_mesh(self) -> Mesh {
        let vertices = || self.vertices.iter();
        let mesh = Mesh::new(
            vertices().map(|vertex| vertex.position.as_vec3()).collect(),
            vertices().map(|vertex| vertex.normal.normalize_or(DVec3::Z).as_vec3()).collect(),
            Some(vertices().map(|vertex| vertex.uv.as_vec2()).collect()),
            self.triangles,
        );
        let empty = |_| Mesh::new(Vec::new(), Vec::new(), None, Vec::new());
        mesh.or_else(empty).expect("an empty mesh is valid")
    }

    /// Rows that meet at a point or a crease give triangles with no area, which are left out.
    fn add_triangle(&mut self, corners: [u32; 3]) {
        let [a, b, c] = corners.map(|index| self.vertices[index as usize].position);
        if (b - a).cross(c - a).length_squared() > 1e-24 {
            self.triangles.push(corners);
        }
    }
}

impl FromIterator<Self> for Geometry {
    fn from_iter<T: IntoIterator<Item = Self>>(pieces: T) -> Self {
        let mut whole = Self::default();
        for piece in pieces {
            let first = whole.vertices.len() as u32;
            whole.triangles.extend(piece.triangles.iter().map(|t| t.map(|index| first + index)));
            let moved = |grid: &Grid| Grid { first: first + grid.first, ..*grid };
            whole.grids.extend(piece.grids.iter().map(moved));
            whole.is_cut |= piece.is_cut;
            whole.vertices.extend(piece.vertices);
        }
        whole
    }
}

/// An outline with each inner corner replaced by an arc of at most `radius`, in `steps` facets
/// for a right angle.
pub(super) fn filleted(outline: &[DVec2], radius: f64, steps: u32) -> Vec<DVec2> {
    let mut points: Vec<_> = outline.first().copied().into_iter().collect();
    for corner in outline.windows(3) {
        let (arriving, leaving) = (corner[1] - corner[0], corner[2] - corner[1]);
        let turn = arriving.angle_to(leaving);
        if radius <= 0.0 || !(0.3..PI - 0.01).contains(&turn.abs()) {
            points.push(corner[1]);
            continue;
        }
        let slope = (turn / 2.0).tan();
        let setback = (radius * slope.abs()).min(arriving.length().min(leaving.length()) / 2.0);
        let start = corner[1] - arriving.normalize() * setback;
        let centre = start + arriving.normalize().perp() * setback / slope;
        let facets = (f64::from(steps) * turn.abs() / FRAC_PI_2).round().max(1.0);
        points.extend((0..=facets as u32).map(|facet| {
            centre + DVec2::from_angle(turn * f64::from(facet) / facets).rotate(start - centre)
        }));
    }
    points.extend(outline.last());
    points
}
