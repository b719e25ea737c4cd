//! How much of a map's light reaches a point.

use glamx::{Vec3, Vec4};

use super::ShadowMap;
use crate::geometry::Projection;
use crate::simd::{Lanes, Row, V3};
use crate::tiles::TileRect;

/// Texels by which a point is moved along its normal, and then towards the light, to clear its own
/// surface.
const NORMAL_OFFSET: f32 = 0.4;
const LIGHT_OFFSET: f32 = 0.3;
/// Further texels towards the light for each unit of slope, since a facet's slope is not its smooth
/// normal's.
const SLOPE_OFFSET: f32 = 0.6;
/// The step between the heights that a texel can hold.
const HEIGHT_STEP: f32 = 256.0 * f32::EPSILON;
/// More than the error of a height that is worked out for a point.
const ROUNDING: f32 = 16.0 * f32::EPSILON;

/// The map's axes in the world.
#[derive(Debug)]
pub(super) struct Axes {
    /// Rows of the map from a world point to texel x, texel y and height.
    rows: [Vec4; 3],
    /// Unit vectors: along texel x, along texel y, and towards the light.
    axes: [Vec3; 3],
    /// The height gained by moving one texel's width along each of the axes.
    rise: Vec3,
}

impl Axes {
    pub fn new(projection: &Projection) -> Self {
        let rows = [0, 1, 3].map(|row| projection.image_from_world.row(row).as_vec4());
        let [x, y, height] = rows.map(Vec4::truncate);
        let axes = [x, y, y.cross(x)].map(Vec3::normalize_or_zero);
        Self { rows, axes, rise: Vec3::from_array(axes.map(|axis| height.dot(axis))) / x.length() }
    }
}

/// Eight points, each on its own plane, in the map's texels and heights.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Receivers {
    x: Row,
    y: Row,
    height: Row,
    /// The plane's rise for each texel along x and y.
    slope: [Row; 2],
    /// A mask of the points that lie on the map and face the light. The others are taken to be lit.
    within: Row,
}

/// What a map needs to know of eight planes, in its texels and heights.
pub(crate) struct Facing<F> {
    /// Of a point on each, to clear its own surface.
    offset: V3<F>,
    slope: [F; 2],
    /// A mask.
    faces_light: F,
}

/// The share of a map's light that reaches a point is found in up to three steps: [`Self::place`],
/// [`Self::glance`] and, at a shadow's edge or under glass, [`Self::filter`].
impl ShadowMap {
    /// The cosine between unit normals and the way to the light, or 0 for those that face away.
    #[inline(always)]
    pub fn facing<F: Lanes>(&self, normal: V3<F>) -> F {
        normal.along(self.axes.as_ref().map_or(Vec3::ZERO, |own| own.axes[2])).max(F::zero())
    }

    /// From unit normals in the world.
    #[inline(always)]
    pub fn face<F: Lanes>(&self, normal: V3<F>) -> Facing<F> {
        let none = F::zero();
        let Some(Axes { axes, rise, .. }) = &self.axes else {
            return Facing { offset: V3::grey(none), slope: [none; 2], faces_light: none };
        };
        let normal = V3::new(normal.along(axes[0]), normal.along(axes[1]), normal.along(axes[2]));
        let per_tilt = F::splat(-rise.z) / normal.z.max(F::splat(0.15));
        let slope = [
            normal.x.mul_add(per_tilt, F::splat(rise.x)),
            normal.y.mul_add(per_tilt, F::splat(rise.y)),
        ];
        let lift = normal.along(*rise).affine(NORMAL_OFFSET, LIGHT_OFFSET * rise.z + HEIGHT_STEP);
        let lift = (normal.z.complement() * per_tilt).mul_add(F::splat(-SLOPE_OFFSET), lift);
        let offset = V3::new(normal.x * NORMAL_OFFSET, normal.y * NORMAL_OFFSET, lift);
        Facing { offset, slope, faces_light: none.lt(normal.z) }
    }

    /// Places world points on the map.
    #[inline(always)]
    pub fn place<F: Lanes>(
        &self,
        point: V3<F>,
        facing: &Facing<F>,
        reads: &mut Reads<F>,
    ) -> Receivers {
        let Some(Axes { rows, .. }) = &self.axes else { return Receivers::default() };
        let (x, y) =
            (facing.offset.x + point.mapped(rows[0]), facing.offset.y + point.mapped(rows[1]));
        let (first, last) =
            (F::splat(self.reach()), F::splat(self.side as f32 - 1.0 - self.reach()));
        let within = first.le(x.min(y)) & x.le(last) & y.le(last) & facing.faces_light;
        reads.include(within, x, y);
        let height = point.mapped(rows[2]).clamp(1.0, 2.0) + facing.offset.z;
        let slope = [facing.slope[0].row(), facing.slope[1].row()];
        Receivers { x: x.row(), y: y.row(), height: height.row(), slope, within: within.row() }
    }

    /// Whether it is plain from the summaries that all of one plane is lit between these points.
    #[inline(always)]
    pub fn is_lit_between<F: Lanes>(
        &self,
        corners: V3<F>,
        facing: &Facing<F>,
        reads: &mut Reads<F>,
    ) -> bool {
        const MOST_SUMMARIES: usize = 256;
        if !facing.faces_light.any() {
            return true;
        }
        let mut wider = *reads;
        let receivers = self.place(corners, facing, &mut wider);
        if !F::load(&receivers.within).all() {
            return false;
        }
        let (column, row) = self.summary_of::<F>(&receivers);
        let columns = column.least() as usize..column.greatest() as usize + 1;
        let rows = row.least() as usize..row.greatest() as usize + 1;
        if columns.len() * rows.len() > MOST_SUMMARIES {
            return false;
        }
        let lowest = (F::load(&receivers.height) - self.spread::<F>(&receivers)).least();
        let mut highest = 0;
        for row in rows {
            let summaries =
                &self.summaries[row * (self.side / self.summary_step)..][columns.clone()];
            highest = summaries.iter().fold(highest, |so_far, summary| so_far.max(summary[1]));
        }
        let is_lit = f32::from_bits(highest) <= lowest - ROUNDING;
        if is_lit {
            *reads = wider;
        }
        is_lit
    }

    #[inline(always)]
    fn summary_of<F: Lanes>(&self, Receivers { x, y, .. }: &Receivers) -> (F, F) {
        let (step, radius) = (self.summary_step as f32, self.filter_radius());
        let (factor, term) = (1.0 / step, (1.0 - radius) / step);
        (F::load(x).affine(factor, term).floor(), F::load(y).affine(factor, term).floor())
    }

    /// How far each point's plane rises and falls within its filters.
    #[inline(always)]
    fn spread<F: Lanes>(&self, Receivers { slope, .. }: &Receivers) -> F {
        (F::load(&slope[0]).abs() + F::load(&slope[1]).abs()) * self.filter_radius()
    }

    /// The light at each point by its summary, and whether that settles it: each is wholly lit or
    /// wholly dark.
    #[inline(always)]
    pub fn glance<F: Lanes>(&self, receivers: &Receivers) -> (F, bool) {
        if self.axes.is_none() {
            return (F::one(), true);
        }
        let (column, row) = self.summary_of::<F>(receivers);
        let per_row = self.side as f32 / self.summary_step as f32;
        let summary = row.mul_add(F::splat(per_row), column).to_int();
        let [lowest, highest] = F::pairs(self.summaries.as_flattened(), summary.shift_left(1));

        let (height, within) = (F::load(&receivers.height), F::load(&receivers.within));
        let spread = self.spread::<F>(receivers);
        let (lit, dark) = (highest.le(height - spread), (height + spread).lt(lowest));
        (F::one().unless(dark & within), !within.unless(lit | dark).any())
    }

    /// The light at each point by the texels around it.
    /// Glass and liquid dim it only for `OPAQUE` points: the map does not say which others they are
    /// above.
    #[inline(always)]
    pub fn filter<F: Lanes, const OPAQUE: bool>(&self, receivers: &Receivers) -> F {
        let Receivers { x, y, height, slope, within } = receivers;
        let slope = [F::load(&slope[0]), F::load(&slope[1])];
        let mut light = F::zero();
        for &[right, lower] in self.filters {
            let height = slope[0]
                .mul_add(F::splat(right), slope[1].mul_add(F::splat(lower), F::load(height)));
            light = light
                + self.filter_square::<F, OPAQUE>(
                    F::load(x) + right,
                    F::load(y) + lower,
                    height,
                    slope,
                );
        }
        F::load(within).select(light * (1.0 / self.filters.len() as f32), F::one())
    }

    /// The tiles that were read.
    #[inline(always)]
    pub fn tiles_of<F: Lanes>(&self, reads: &Reads<F>) -> TileRect {
        let ([left, top], [right, bottom]) = (reads.low, reads.high);
        let low = [left.least(), top.least()].map(|texel| (texel - self.reach()) as usize);
        let high =
            [right.greatest(), bottom.greatest()].map(|texel| (texel + self.reach()) as usize);
        if low[0] <= high[0] { TileRect::around(low, high) } else { TileRect::default() }
    }

    /// Texels from a point to the furthest that its filters cover.
    #[inline(always)]
    fn filter_radius(&self) -> f32 {
        0.5 * self.summary_step as i32 as f32
    }

    /// Texels from a point to the furthest that its summary covers.
    #[inline(always)]
    fn reach(&self) -> f32 {
        3.0 * self.filter_radius()
    }

    /// The mean light of the 4×4 texels around each point, counting those above its plane as dark.
    #[inline(always)]
    fn filter_square<F: Lanes, const OPAQUE: bool>(
        &self,
        x: F,
        y: F,
        height: F,
        slope: [F; 2],
    ) -> F {
        let (left, top) = (x.floor() - 1.0, y.floor() - 1.0);
        let (across, down) = (weights(x - x.floor()), weights(y - y.floor()));
        let mut row_height = slope[0].mul_add(left - x, slope[1].mul_add(top - y, height));
        let mut row_start = top.mul_add(F::splat(self.side as f32), left).to_int();
        let mut light = F::zero();
        for row_weight in down {
            let texels = F::quads(&self.texels, row_start);
            let (mut row_light, mut height) = (F::zero(), row_height);
            for column in 0..4 {
                let passed = if OPAQUE { texels[column].byte(0) } else { F::splat(255.0) };
                row_light = (passed & texels[column].le(height)).mul_add(across[column], row_light);
                height = height + slope[0];
            }
            light = row_light.mul_add(row_weight, light);
            row_height = row_height + slope[1];
            row_start = row_start.int_add(F::int(self.side as u32));
        }
        light * (1.0 / 255.0)
    }
}

/// The weights of four texels for a point this far past the second: nearly a box, three texels
/// wide.
#[inline(always)]
fn weights<F: Lanes>(past: F) -> [F; 4] {
    [past.affine(-0.3, 0.3), past.affine(-0.1, 0.4), past.affine(0.1, 0.3), past * 0.3]
}

/// The rectangle of the map that was read for one tile of a view.
#[derive(Clone, Copy)]
pub(crate) struct Reads<F> {
    low: [F; 2],
    high: [F; 2],
}

impl<F: Lanes> Reads<F> {
    #[inline(always)]
    pub fn none() -> Self {
        Self { low: [F::splat(f32::MAX); 2], high: [F::zero(); 2] }
    }

    #[inline(always)]
    fn include(&mut self, mask: F, x: F, y: F) {
        let nowhere = F::splat(f32::MAX);
        self.low =
            [mask.select(x, nowhere).min(self.low[0]), mask.select(y, nowhere).min(self.low[1])];
        self.high = [(x & mask).max(self.high[0]), (y & mask).max(self.high[1])];
    }
}
