//! Sets triangles up for rasterising, eight at a time.

use std::ops::Range;

use super::Draw;
use super::cull::{Sides, Survivor, doubled_area};
use crate::raster::Edge;
use crate::simd::{Lanes, Row};

/// Triangles that follow each other lie together, so this many can be passed over at once.
pub(super) const BUNCH: usize = 16;

/// Where things lie in the records of [`Triangles`]. A [`Plane`] takes three fields.
pub(crate) mod field {
    /// Of `surfaces`: a plane.
    pub const NEARNESS: usize = 0;
    /// Of `surfaces`: a plane.
    pub const NORMAL_X: usize = 3;
    /// Of `surfaces`: the item's place in the scene, counted from 1.
    pub const ITEM: usize = 6;
    /// Of `surfaces`: the item's id.
    pub const ID: usize = 7;

    /// Of `normals`: a plane.
    pub const NORMAL_Y: usize = 0;
    /// Of `normals`: a plane.
    pub const NORMAL_Z: usize = 3;
    /// Of `normals`: some of [`flag`](super::flag).
    pub const FLAGS: usize = 6;
    /// Of `normals`: a mask, set if the item has a texture.
    pub const TEXTURED: usize = 7;

    /// Of `uvs`: a plane.
    pub const U: usize = 0;
    /// Of `uvs`: a plane.
    pub const V: usize = 3;
}

pub(crate) mod flag {
    /// The triangle's back is seen. The normal is then reversed.
    pub const BACK: u32 = 1;
    /// Its corners have the same normal.
    pub const FLAT: u32 = 2;
}

/// A quantity that is linear in a pixel's coordinates.
#[derive(Clone, Copy)]
pub(crate) struct Plane<F> {
    pub per_x: F,
    pub per_y: F,
    pub at_origin: F,
}

impl<F: Lanes> Plane<F> {
    #[inline(always)]
    pub fn from_fields(fields: &[F; 8], first: usize) -> Self {
        Self { per_x: fields[first], per_y: fields[first + 1], at_origin: fields[first + 2] }
    }

    #[inline(always)]
    pub fn at(&self, x: F, y: F) -> F {
        self.per_x.mul_add(x, self.per_y.mul_add(y, self.at_origin))
    }

    /// Its sum over `count` points whose coordinates add up to `x` and `y`.
    #[inline(always)]
    pub fn sum(&self, x: F, y: F, count: F) -> F {
        self.per_x.mul_add(x, self.per_y.mul_add(y, self.at_origin * count))
    }
}

/// One record of each kind for every triangle in an image; see [`field`]. Triangle 0 is the
/// background.
#[derive(Debug, Default)]
pub(crate) struct Triangles {
    /// The columns and the rows around it: the first, with the last in the high half.
    pub pixels: Vec<[u32; 2]>,
    /// The same around each [`BUNCH`] of those that are kept from frame to frame.
    pub(super) bunches: Vec<[u32; 2]>,
    pub edges: Vec<[Edge; 3]>,
    pub surfaces: Vec<Row>,
    /// Only set for a camera.
    pub normals: Vec<Row>,
    /// Only set for a camera and a textured item.
    pub uvs: Vec<Row>,
    /// Records in use. The rest are left from earlier images.
    count: usize,
}

impl Triangles {
    /// The background always stays.
    pub(super) fn truncate(&mut self, count: usize) {
        self.count = count.max(1);
        self.make_room(0);
    }

    pub(super) fn len(&self) -> usize {
        self.count
    }

    /// Brings up to date the bunches of these triangles.
    pub(super) fn bunch(&mut self, range: Range<usize>) {
        let around = |a: u32, b: u32| (a & 0xffff).min(b & 0xffff) | (a >> 16).max(b >> 16) << 16;
        for bunch in range.start / BUNCH..range.end.div_ceil(BUNCH) {
            let own = self.pixels[bunch * BUNCH..range.end].iter().take(BUNCH);
            self.bunches[bunch] =
                own.fold([0xffff; 2], |all, own| [0, 1].map(|axis| around(all[axis], own[axis])));
        }
    }

    /// For these, and the idle lanes of their last group.
    fn make_room(&mut self, more: usize) {
        if self.count + more + 8 > self.pixels.len() {
            let room = self.count + more + 256;
            self.pixels.resize(room, [0; 2]);
            self.bunches.resize(room.div_ceil(BUNCH), [0; 2]);
            self.edges.resize(room, Default::default());
            for records in [&mut self.surfaces, &mut self.normals, &mut self.uvs] {
                records.resize(room, Row::ZERO);
            }
        }
    }

    #[inline(always)]
    pub(super) fn add<F: Lanes, const SHADED: bool>(
        &mut self,
        draw: &Draw,
        sides: Sides,
        vertices: &[Row],
        survivors: &[Survivor],
    ) {
        self.make_room(survivors.len());
        let (item, id) = (F::int(draw.index as u32 + 1), F::int(draw.item.id));
        let textured = draw.item.material.texture.is_some();
        for group in survivors.chunks(8) {
            let (first, mut indices) = (self.count, [Row::ZERO; 3]);
            for (lane, survivor) in group.iter().enumerate().take(8) {
                for (row, &index) in indices.iter_mut().zip(&survivor.corners) {
                    row.0[lane] = f32::from_bits(index);
                }
                self.pixels[first + lane] = survivor.pixels;
            }
            let corners = Corners::<F>::fetch(vertices, &indices);
            let back = sides.seen(corners.area).1;
            let flip = back.select(F::splat(-1.0), F::one());
            let [a, b, c] = corners.clockwise();
            for (side, (from, to)) in [(a, b), (b, c), (c, a)].into_iter().enumerate() {
                for (edges, own) in self.edges[first..][..8].iter_mut().zip(Edge::between(from, to))
                {
                    edges[side] = own;
                }
            }
            let nearness = corners.plane(2, F::one());
            let normal_x = if SHADED { corners.plane(3, flip) } else { nearness };
            put(&mut self.surfaces, first, pack(nearness, normal_x, [item, id]));
            if SHADED {
                let flags = back & F::int(flag::BACK) | corners.is_flat() & F::int(flag::FLAT);
                let (y, z) = (corners.plane(4, flip), corners.plane(5, flip));
                put(&mut self.normals, first, pack(y, z, [flags, F::mask(textured)]));
            }
            if SHADED && textured {
                let (u, v) = (corners.plane(6, F::one()), corners.plane(7, F::one()));
                put(&mut self.uvs, first, pack(u, v, [F::zero(); 2]));
            }
            self.count += group.len();
        }
    }
}

#[inline(always)]
fn put<F: Lanes>(records: &mut [Row], first: usize, fields: [F; 8]) {
    records[first..][..8].copy_from_slice(&F::records(fields));
}

#[inline(always)]
fn pack<F: Lanes>(first: Plane<F>, second: Plane<F>, rest: [F; 2]) -> [F; 8] {
    [
        first.per_x,
        first.per_y,
        first.at_origin,
        second.per_x,
        second.per_y,
        second.at_origin,
        rest[0],
        rest[1],
    ]
}

/// The three projected vertices of eight triangles.
struct Corners<F> {
    fields: [[F; 8]; 3],
    /// Twice the area in the image, positive if the corners run clockwise there.
    area: F,
}

impl<F: Lanes> Corners<F> {
    #[inline(always)]
    fn fetch(vertices: &[Row], indices: &[Row; 3]) -> Self {
        let a = F::gather_fields(vertices, &indices[0]);
        let b = F::gather_fields(vertices, &indices[1]);
        let c = F::gather_fields(vertices, &indices[2]);
        Self { area: doubled_area(&a, &b, &c), fields: [a, b, c] }
    }

    #[inline(always)]
    fn clockwise(&self) -> [[F; 2]; 3] {
        let ([a, b, c], is_so) = (&self.fields, F::zero().lt(self.area));
        let second = [is_so.select(b[0], c[0]), is_so.select(b[1], c[1])];
        let third = [is_so.select(c[0], b[0]), is_so.select(c[1], b[1])];
        [[a[0], a[1]], second, third]
    }

    #[inline(always)]
    fn is_flat(&self) -> F {
        let [a, b, c] = &self.fields;
        let mut flat = F::mask(true);
        for other in [b, c] {
            // Each normal has been divided by its own depth.
            let mut apart = F::zero();
            for field in 3..6 {
                apart = apart.max((a[field] * other[2] - other[field] * a[2]).abs());
            }
            flat = flat & apart.le(a[2] * other[2] * 1e-4);
        }
        flat
    }

    /// The plane through one field of the three vertices, times `sign`.
    #[inline(always)]
    fn plane(&self, field: usize, sign: F) -> Plane<F> {
        let [a, b, c] = &self.fields;
        let per_area = sign * self.area.recip();
        let (to_b, to_c) = (b[field] - a[field], c[field] - a[field]);
        let per_x = (to_b * (c[1] - a[1]) - to_c * (b[1] - a[1])) * per_area;
        let per_y = (to_c * (b[0] - a[0]) - to_b * (c[0] - a[0])) * per_area;
        Plane { per_x, per_y, at_origin: a[field] * sign - per_x.mul_add(a[0], per_y * a[1]) }
    }
}
