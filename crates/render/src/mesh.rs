//! Triangle meshes.

use std::collections::BTreeMap;

use glamx::{Vec2, Vec3};

use crate::Error;
use crate::simd::Row;

/// Triangles over shared vertices, in the mesh's own frame, in metres.
/// A triangle's corners run anticlockwise when seen from outside.
#[derive(Debug, Clone, PartialEq)]
pub struct Mesh {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    uvs: Option<Vec<Vec2>>,
    triangles: Vec<[u32; 3]>,
    bounds: (Vec3, Vec3),
    packed: PackedVertices,
    /// A stand-in with fewer triangles, after the metres by which it strays from this.
    coarser: Option<Box<(f32, Self)>>,
}

impl Mesh {
    /// From one normal (of any length), and optionally one texture coordinate, for each position.
    pub fn new(
        positions: Vec<Vec3>,
        normals: Vec<Vec3>,
        uvs: Option<Vec<Vec2>>,
        triangles: Vec<[u32; 3]>,
    ) -> Result<Self, Error> {
        let vertices = positions.len();
        check_attribute("positions", "position", &positions, vertices, |position| {
            position.is_finite()
        })?;
        check_attribute("normals", "normal", &normals, vertices, |normal| normal.is_finite())?;
        if let Some(uvs) = &uvs {
            check_attribute("texture coordinates", "texture coordinate", uvs, vertices, |uv| {
                uv.is_finite()
            })?;
        }
        check_indices(&triangles, vertices)?;
        let normals: Vec<_> =
            normals.into_iter().map(|normal| normal.normalize_or(Vec3::Z)).collect();
        let first = positions.first().copied().unwrap_or_default();
        let bounds =
            positions.iter().fold((first, first), |(low, high), &p| (low.min(p), high.max(p)));
        let mut packed = PackedVertices::default();
        for (index, (position, normal)) in positions.iter().zip(&normals).enumerate() {
            let uv = uvs.as_ref().map_or(Vec2::ZERO, |uvs| uvs[index]);
            packed.push([
                position.x, position.y, position.z, normal.x, normal.y, normal.z, uv.x, uv.y,
            ]);
        }
        Ok(Self { positions, normals, uvs, triangles, bounds, packed, coarser: None })
    }

    /// Gives it a stand-in that lies within `error` metres of it, to give its colours where that is
    /// less than a pixel. The stand-in may have one of its own.
    pub fn with_coarser(self, coarser: Self, error: f32) -> Self {
        let (low, high) = if coarser.triangles.is_empty() { self.bounds } else { coarser.bounds };
        let bounds = (self.bounds.0.min(low), self.bounds.1.max(high));
        Self { bounds, coarser: Some(Box::new((error, coarser))), ..self }
    }

    /// The coarsest of it and its stand-ins that strays no further than this.
    pub fn within(&self, tolerance: f32) -> &Self {
        match self.coarser.as_deref() {
            Some((error, coarser)) if *error <= tolerance => coarser.within(tolerance),
            _ => self,
        }
    }

    pub(crate) fn has_stand_in(&self) -> bool {
        self.coarser.is_some()
    }

    /// Works out normals: smooth where triangles that share a vertex meet at less than
    /// `crease_angle` (radians), sharp elsewhere.
    pub fn with_creases(
        positions: &[Vec3],
        triangles: &[[u32; 3]],
        crease_angle: f32,
    ) -> Result<Self, Error> {
        check_attribute("positions", "position", positions, positions.len(), |position| {
            position.is_finite()
        })?;
        check_indices(triangles, positions.len())?;
        let face_normal = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|index| positions[index as usize]);
            (b - a).cross(c - a).normalize_or_zero()
        };

        // Weighting by the corner's angle makes a normal independent of how a face was cut into
        // triangles.
        let mut faces_at = vec![Vec::new(); positions.len()];
        for triangle in triangles {
            for corner in 0..3 {
                let [at, next, last] =
                    [0, 1, 2].map(|step| positions[triangle[(corner + step) % 3] as usize]);
                let cosine = (next - at).normalize_or_zero().dot((last - at).normalize_or_zero());
                faces_at[triangle[corner] as usize]
                    .push((face_normal(triangle), cosine.clamp(-1.0, 1.0).acos()));
            }
        }

        let least_cosine = crease_angle.cos() - 1e-5;
        let (mut split_positions, mut normals, mut known) =
            (Vec::new(), Vec::new(), BTreeMap::new());
        let mut split = |index: u32, own: Vec3| {
            let alike =
                faces_at[index as usize].iter().filter(|(other, _)| other.dot(own) >= least_cosine);
            let normal: Vec3 = alike.map(|&(other, weight)| other * weight).sum();
            *known.entry((index, normal.to_array().map(f32::to_bits))).or_insert_with(|| {
                split_positions.push(positions[index as usize]);
                normals.push(normal);
                normals.len() as u32 - 1
            })
        };
        let triangles = triangles
            .iter()
            .map(|corners| corners.map(|i| split(i, face_normal(corners))))
            .collect();
        Self::new(split_positions, normals, None, triangles)
    }

    pub fn positions(&self) -> &[Vec3] {
        &self.positions
    }

    /// Unit normals, one for each position.
    pub fn normals(&self) -> &[Vec3] {
        &self.normals
    }

    pub fn uvs(&self) -> Option<&[Vec2]> {
        self.uvs.as_deref()
    }

    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The lowest and the highest corner of the box around all positions.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        self.bounds
    }

    pub(crate) fn packed(&self) -> &PackedVertices {
        &self.packed
    }
}

/// A position, a normal and a texture coordinate.
pub(crate) type Vertex = [f32; 8];

/// Vertices in groups of eight, each group with one row for each of a [`Vertex`]'s fields.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct PackedVertices {
    groups: Vec<[Row; 8]>,
    len: usize,
}

impl PackedVertices {
    pub fn groups(&self) -> &[[Row; 8]] {
        &self.groups
    }

    pub fn get(&self, index: usize) -> Vertex {
        std::array::from_fn(|field| self.groups[index / 8][field].0[index % 8])
    }

    /// Returns the new vertex's index.
    pub fn push(&mut self, vertex: Vertex) -> usize {
        let index = self.len;
        if index.is_multiple_of(8) {
            self.groups.push([Row::ZERO; 8]);
        }
        for (row, value) in self.groups[index / 8].iter_mut().zip(vertex) {
            row.0[index % 8] = value;
        }
        self.len += 1;
        index
    }

    pub fn clear(&mut self) {
        self.groups.clear();
        self.len = 0;
    }
}

fn check_attribute<T>(
    plural: &'static str,
    singular: &'static str,
    values: &[T],
    vertices: usize,
    is_finite: impl Fn(&T) -> bool,
) -> Result<(), Error> {
    if values.len() != vertices {
        return Err(Error::AttributeCount { what: plural, given: values.len(), vertices });
    }
    match values.iter().position(|value| !is_finite(value)) {
        Some(vertex) => Err(Error::NotFinite { what: singular, vertex }),
        None => Ok(()),
    }
}

fn check_indices(triangles: &[[u32; 3]], vertices: usize) -> Result<(), Error> {
    for (triangle, corners) in triangles.iter().enumerate() {
        if let Some(&index) = corners.iter().find(|&&index| index as usize >= vertices) {
            return Err(Error::IndexOutOfRange { triangle, index, vertices });
        }
    }
    Ok(())
}
