//! Sets triangles up for rasterising, eight at a time, and lists them by tile.

use super::Draw;
use crate::raster::{self, Overlap};
use crate::simd::{Lanes, Row, set_bits};
use crate::tiles::{Tile, TileRect, TileSet};

/// Keeps a tile's curtain behind the triangle that it stands for, whatever the rounding.
const CURTAIN_MARGIN: f32 = 0.999;

/// Where things lie in the records of [`Triangles`]. A [`Plane`] takes three fields.
pub(crate) mod field {
    /// Of `outlines`, after the corners' x and y: the first pixel column, with the last in the high
    /// half.
    pub const COLUMNS: usize = 6;
    /// Of `outlines`: the same for rows.
    pub const ROWS: usize = 7;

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
    /// Of `normals`: a mask, set if the triangle's back is seen. The normal is then reversed.
    pub const BACK: usize = 6;
    /// Of `normals`: a mask, set if the item has a texture.
    pub const TEXTURED: usize = 7;

    /// Of `uvs`: a plane.
    pub const U: usize = 0;
    /// Of `uvs`: a plane.
    pub const V: usize = 3;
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

/// The triangles that may touch one tile, in the scene's order.
#[derive(Debug, Clone, Default)]
pub(crate) struct Bin {
    pub opaque: Vec<u32>,
    pub translucent: Vec<u32>,
    /// One opaque triangle is nearer than this all over the tile.
    curtain: f32,
}

impl Bin {
    /// Whether a triangle is sure to be hidden all over the tile.
    #[inline(always)]
    pub fn hides(&self, tile: Tile, surface: &Row) -> bool {
        raster::nearness_over(tile, surface).1 < self.curtain
    }
}

/// One record of each kind for every triangle in an image; see [`field`]. Triangle 0 is the
/// background.
#[derive(Debug, Default)]
pub(crate) struct Triangles {
    /// The corners run clockwise in the image.
    pub outlines: Vec<Row>,
    pub surfaces: Vec<Row>,
    /// Only set for a camera.
    pub normals: Vec<Row>,
    /// Only set for a camera and a textured item.
    pub uvs: Vec<Row>,
    pub bins: Vec<Bin>,
    /// Records in use. The rest are left from earlier images.
    count: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Sides {
    /// The item's scale turns its triangles over.
    pub mirrored: bool,
    pub two_sided: bool,
}

impl Triangles {
    pub fn clear(&mut self, stale: &TileSet) {
        self.count = 1;
        self.make_room();
        self.bins.resize(self.bins.len().max(stale.capacity()), Bin::default());
        for (index, _) in stale.iter() {
            self.bins[index].opaque.clear();
            self.bins[index].translucent.clear();
            self.bins[index].curtain = 0.0;
        }
    }

    /// For eight more.
    #[inline(always)]
    fn make_room(&mut self) {
        if self.count + 8 > self.outlines.len() {
            for records in
                [&mut self.outlines, &mut self.surfaces, &mut self.normals, &mut self.uvs]
            {
                records.resize(self.count + 1024, Row::ZERO);
            }
        }
    }

    /// Adds those of up to eight triangles that face the right way and touch a stale tile.
    #[inline(always)]
    pub(super) fn add<F: Lanes, const SHADED: bool>(
        &mut self,
        draw: &Draw,
        sides: Sides,
        vertices: &[Row],
        group: &[[u32; 3]],
    ) {
        // Lanes beyond the group repeat one vertex, and have no area.
        let mut indices = [Row::ZERO; 3];
        for (lane, corners) in group.iter().enumerate().take(8) {
            for (row, &index) in indices.iter_mut().zip(corners) {
                row.0[lane] = f32::from_bits(index);
            }
        }
        let corners = Corners::<F>::fetch(vertices, &indices);
        let (clockwise, anticlockwise) = (F::zero().lt(corners.area), corners.area.lt(F::zero()));
        let (front, back) =
            if sides.mirrored { (clockwise, anticlockwise) } else { (anticlockwise, clockwise) };
        let (has_columns, columns) = corners.pixel_range(0, draw);
        let (has_rows, rows) = corners.pixel_range(1, draw);
        let kept = (if sides.two_sided { front | back } else { front }) & has_columns & has_rows;
        if !kept.any() {
            return;
        }

        let [a, b, c] = &corners.fields;
        let (second_x, second_y) = (clockwise.select(b[0], c[0]), clockwise.select(b[1], c[1]));
        let (third_x, third_y) = (clockwise.select(c[0], b[0]), clockwise.select(c[1], b[1]));
        let outlines =
            F::records([a[0], a[1], second_x, second_y, third_x, third_y, columns, rows]);
        let flip = back.select(F::splat(-1.0), F::one());
        let (item, id) = (F::int(draw.index as u32 + 1), F::int(draw.item.id));
        let surfaces =
            F::records(pack(corners.plane(2, F::one()), corners.plane(3, flip), [item, id]));
        let textured = F::mask(draw.item.material.texture.is_some());
        let normals =
            F::records(pack(corners.plane(4, flip), corners.plane(5, flip), [back, textured]));

        self.make_room();
        let (first, mut binned) = (self.count, 0);
        let translucent = draw.item.material.surface.is_translucent();
        for lane in set_bits(kept.bitmask()) {
            if self.bin(&outlines[lane], &surfaces[lane], translucent, draw.stale) {
                self.outlines[self.count] = outlines[lane];
                self.surfaces[self.count] = surfaces[lane];
                if SHADED {
                    self.normals[self.count] = normals[lane];
                }
                self.count += 1;
                binned |= 1 << lane;
            }
        }
        if SHADED && draw.item.material.texture.is_some() {
            let uvs = F::records(pack(
                corners.plane(6, F::one()),
                corners.plane(7, F::one()),
                [F::zero(); 2],
            ));
            for (record, lane) in self.uvs[first..].iter_mut().zip(set_bits(binned)) {
                *record = uvs[lane];
            }
        }
    }

    /// Lists the next triangle in the stale tiles that it touches, and says whether there were any.
    #[inline(always)]
    fn bin(&mut self, outline: &Row, surface: &Row, translucent: bool, stale: &TileSet) -> bool {
        let (low, high) = raster::pixel_bounds(outline);
        let TileRect { columns, rows } = TileRect::around(low, high);
        let is_large = columns.len() > 1 && rows.len() > 1;
        let mut binned = false;
        for row in rows {
            for column in columns.clone() {
                let tile = Tile { column, row };
                let index = stale.index(tile);
                if !stale.contains(index) {
                    continue;
                }
                let bin = &mut self.bins[index];
                if is_large {
                    match raster::overlap(outline, tile) {
                        Overlap::Nothing => continue,
                        Overlap::Whole if !translucent => {
                            bin.curtain = bin
                                .curtain
                                .max(CURTAIN_MARGIN * raster::nearness_over(tile, surface).0);
                        }
                        _ => {}
                    }
                }
                (if translucent { &mut bin.translucent } else { &mut bin.opaque })
                    .push(self.count as u32);
                binned = true;
            }
        }
        binned
    }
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
        Self {
            area: (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1]),
            fields: [a, b, c],
        }
    }

    /// Whether any pixel along an axis has a sample between the corners; and the first and last,
    /// packed.
    #[inline(always)]
    fn pixel_range(&self, axis: usize, draw: &Draw) -> (F, F) {
        let [a, b, c] = &self.fields;
        let reach = draw.projection.sample_reach;
        let least = a[axis].min(b[axis]).min(c[axis]);
        let most = a[axis].max(b[axis]).max(c[axis]);
        let first = (F::zero() - (F::splat(reach) - least).floor()).max(F::zero());
        let last = (most + reach).floor().min(F::splat(draw.projection.size[axis] as f32 - 1.0));
        (first.le(last), first.to_int() | last.to_int().shift_left(16))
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
