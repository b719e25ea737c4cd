//! Images laid on meshes.

use std::sync::LazyLock;

use glamx::{Vec3, Vec4};

use crate::simd::{Lanes, Row, V3};
use crate::{Error, color};

/// Half of the sum of a pixel's weights. A weighted sum of bytes then fits in 16 bits.
const HALF: f32 = 128.0;
/// Texels from one strip of a level to the next.
const STRIP_WIDTH: usize = 16;
/// Words in one row of a strip, which also holds the next strip's first column.
const STRIP_ROW: usize = 2 * (STRIP_WIDTH + 1);

/// What texture coordinates outside 0..=1 show.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wrap {
    Repeat,
    Clamp,
}

/// A mipmapped image of any size. Texture coordinates (0, 0) are its top left corner, (1, 1) its
/// bottom right.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Texture {
    width: u32,
    height: u32,
    wrap: Wrap,
    texels: Vec<[u8; 4]>,
    /// Every level, largest first, each inside a border of one texel that follows `wrap`. A level
    /// is stored in upright strips, and each texel is followed by the one below it, so the four
    /// around a point lie together, and those of a tile's pixels lie near.
    /// A texel's bytes are the square roots of its linear colour, times its alpha, and then its
    /// alpha.
    pyramid: Vec<u32>,
    /// For each level: its width, its height, the words in a strip, and where it starts.
    levels: Vec<[u32; 4]>,
    /// No texel stands out from its neighbours, so one tap is as good as two.
    is_faint: bool,
}

/// Where eight pixels lie on a texture, and how that changes from one pixel to the next.
pub(crate) struct Footprint<F> {
    pub uv: [F; 2],
    pub per_x: [F; 2],
    pub per_y: [F; 2],
}

/// How to average a texture over each of eight footprints.
pub(crate) struct Filters<T> {
    /// An integer.
    level: T,
    /// A mask of those that get two taps, and the way from the middle to one of those.
    is_long: T,
    step: [T; 2],
}

impl<F: Lanes> Filters<F> {
    #[inline(always)]
    pub fn stored(self) -> Filters<Row> {
        let step = [self.step[0].row(), self.step[1].row()];
        Filters { level: self.level.row(), is_long: self.is_long.row(), step }
    }
}

/// The four texels around each of eight points.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Tap {
    /// Integers: where in the pyramid the first lies, and the weight of each.
    at: Row,
    weights: [Row; 4],
}

/// Weighted texels, added up in 16 bits a channel.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct TexelSum {
    red_blue: Row,
    green_alpha: Row,
}

impl TexelSum {
    /// Linear colour and alpha.
    #[inline(always)]
    pub fn resolve<F: Lanes>(&self) -> (V3<F>, F) {
        let (red_blue, green_alpha) = (F::load(&self.red_blue), F::load(&self.green_alpha));
        let (low, alpha) = (F::int(0xffff), green_alpha.shift_right(16).to_float());
        let root = V3::new(
            (red_blue & low).to_float(),
            (green_alpha & low).to_float(),
            red_blue.shift_right(16).to_float(),
        );
        let root = root.scaled(alpha.max(F::one()).recip());
        (root * root, alpha * (1.0 / (255.0 * 2.0 * HALF)))
    }
}

impl Texture {
    const MAX_SIDE: u32 = 8192;

    /// From sRGB texels with straight (not premultiplied) alpha, row by row from the top left.
    pub fn new(width: u32, height: u32, texels: Vec<[u8; 4]>, wrap: Wrap) -> Result<Self, Error> {
        if ![width, height].iter().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            return Err(Error::TextureSize { width, height, max: Self::MAX_SIDE });
        }
        if texels.len() != (width * height) as usize {
            return Err(Error::TexelCount { width, height, given: texels.len() });
        }
        let mut level = Level::from_srgb(width as usize, &texels);
        let is_faint = is_faint(width as usize, &texels);
        let (pyramid, levels) = (Vec::new(), Vec::new());
        let mut texture = Self { width, height, wrap, texels, pyramid, levels, is_faint };
        texture.push_level(&level);
        while level.texels.len() > 1 {
            level = level.halved_and_transposed().halved_and_transposed();
            texture.push_level(&level);
        }
        Ok(texture)
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn height(&self) -> u32 {
        self.height
    }

    pub fn wrap(&self) -> Wrap {
        self.wrap
    }

    /// The texels that it was made from.
    pub fn texels(&self) -> &[[u8; 4]] {
        &self.texels
    }

    fn push_level(&mut self, level: &Level) {
        let (width, height) = (level.width, level.height());
        self.levels.push(
            [width, height, STRIP_ROW * (height + 1), self.pyramid.len()].map(|count| count as u32),
        );
        let wrap = self.wrap;
        let bordered = |place: usize, side: usize| match wrap {
            Wrap::Repeat => (place + side - 1) % side,
            Wrap::Clamp => place.clamp(1, side) - 1,
        };
        let packed: Vec<_> = level
            .texels
            .iter()
            .map(|&texel| {
                let rooted = (texel * texel.w).map(f32::sqrt) * 255.0 + 0.5;
                u32::from_le_bytes(rooted.to_array().map(|channel| channel as u8))
            })
            .collect();
        for left in (0..=width).step_by(STRIP_WIDTH) {
            let columns: [_; STRIP_WIDTH + 1] = std::array::from_fn(|x| bordered(left + x, width));
            for y in 0..=height {
                let (upper, lower) = (bordered(y, height) * width, bordered(y + 1, height) * width);
                self.pyramid.extend_from_slice(
                    columns.map(|x| [packed[upper + x], packed[lower + x]]).as_flattened(),
                );
            }
        }
    }

    /// Linear colour and alpha, averaged over each pixel.
    #[inline(always)]
    pub(crate) fn sample<F: Lanes>(&self, footprint: &Footprint<F>) -> (V3<F>, F) {
        let (first, second) = self.taps(footprint, F::mask(true));
        let mut sum = TexelSum::default();
        self.add_tap::<F>(&first, &mut sum);
        if let Some(second) = &second {
            self.add_tap::<F>(second, &mut sum);
        }
        sum.resolve()
    }

    /// Where to read for the lanes of a mask.
    #[inline(always)]
    pub(crate) fn taps<F: Lanes>(&self, footprint: &Footprint<F>, lanes: F) -> (Tap, Option<Tap>) {
        let (Filters { level, is_long, step }, [u, v]) = (self.filters(footprint), footprint.uv);
        let level = F::quads(self.levels.as_flattened(), level.shift_left(2));
        let is_long = is_long & lanes;
        let (half, whole) = (is_long & F::one(), lanes & F::splat(2.0));
        let first = self.tap(&level, u - step[0], v - step[1], whole - half);
        if is_long.any() {
            (first, Some(self.tap(&level, u + step[0], v + step[1], half)))
        } else {
            (first, None)
        }
    }

    /// Where to read for eight points that share one of the filters.
    #[inline(always)]
    pub(crate) fn taps_alike<F: Lanes>(
        &self,
        filters: &Filters<Row>,
        lane: usize,
        [u, v]: [F; 2],
    ) -> (Tap, Option<Tap>) {
        let [width, height, strip_length, start] = self.levels[filters.level.int(lane) as usize];
        let level = [F::int(width), F::int(height), F::int(strip_length), F::int(start)];
        if filters.is_long.int(lane) == 0 {
            return (self.tap(&level, u, v, F::splat(2.0)), None);
        }
        let step = [filters.step[0].0[lane], filters.step[1].0[lane]];
        let first = self.tap(&level, u - step[0], v - step[1], F::one());
        (first, Some(self.tap(&level, u + step[0], v + step[1], F::one())))
    }

    /// A footprint that is longer than it is wide gets two taps along its length, which keeps print
    /// legible at a slant.
    #[inline(always)]
    pub(crate) fn filters<F: Lanes>(&self, footprint: &Footprint<F>) -> Filters<F> {
        let Footprint { per_x, per_y, .. } = *footprint;
        let (width, height) = (self.width as f32, self.height as f32);
        let x_squared = (per_x[0] * width).squared() + (per_x[1] * height).squared();
        let y_squared = (per_y[0] * width).squared() + (per_y[1] * height).squared();
        let (long_squared, short_squared) = (x_squared.max(y_squared), x_squared.min(y_squared));
        // Half of a float's exponent is the logarithm of its square root.
        let squared = (short_squared * 0.8).max(long_squared * 0.35).clamp(1.0, 1e30);
        let level = squared
            .shift_right(23)
            .to_float()
            .affine(0.5, -63.5)
            .clamp(0.0, self.levels.len() as f32 - 1.0);
        let level = level.to_int();
        let texel_squared = (F::int(127).int_add(level.shift_left(1))).shift_left(23);
        let is_long =
            (texel_squared.max(short_squared) * 1.5).lt(long_squared) & F::mask(!self.is_faint);
        let along_x = y_squared.lt(x_squared);
        let spread = is_long & F::splat(0.25);
        let step = [
            along_x.select(per_x[0], per_y[0]) * spread,
            along_x.select(per_x[1], per_y[1]) * spread,
        ];
        Filters { level, is_long, step }
    }

    #[inline(always)]
    fn tap<F: Lanes>(&self, level: &[F; 4], u: F, v: F, halves: F) -> Tap {
        let [width, height, strip_length, start] = *level;
        let (u, v) =
            if self.wrap == Wrap::Repeat { (u - u.floor(), v - v.floor()) } else { (u, v) };
        let x = u.clamp(0.0, 1.0).mul_add(width.to_float(), F::splat(0.5));
        let y = v.clamp(0.0, 1.0).mul_add(height.to_float(), F::splat(0.5));
        let strip = (x * (1.0 / STRIP_WIDTH as f32)).floor();
        let in_row = strip.mul_add(F::splat(-(STRIP_WIDTH as f32)), x.floor()) * 2.0;
        let in_strip = y.floor().mul_add(F::splat(STRIP_ROW as f32), in_row);
        let at = strip.to_int().int_mul(strip_length).int_add(in_strip.to_int()).int_add(start);
        let (right, lower) =
            ((x - x.floor()).affine(HALF, 0.5).floor(), (y - y.floor()).affine(HALF, 0.5).floor());
        let both = (right * lower).affine(1.0 / HALF, 0.5).floor();
        let mut weights = [Row::ZERO; 4];
        for (row, weight) in weights.iter_mut().zip([
            F::splat(HALF) - right - lower + both,
            lower - both,
            right - both,
            both,
        ]) {
            *row = (weight * halves).to_int().row();
        }
        Tap { at: at.row(), weights }
    }

    /// Has the texels of a block's corners fetched while other taps are planned.
    #[inline(always)]
    pub(crate) fn expect<F: Lanes>(&self, tap: &Tap) {
        for lane in [0, 3, 4, 7] {
            F::prefetch(&self.pyramid, tap.at.int(lane));
        }
    }

    #[inline(always)]
    pub(crate) fn add_tap<F: Lanes>(&self, tap: &Tap, sum: &mut TexelSum) {
        let (mut red_blue, mut green_alpha) = (F::load(&sum.red_blue), F::load(&sum.green_alpha));
        let alternate = F::int(0x00ff_00ff);
        for (texel, weight) in
            F::quads(&self.pyramid, F::load(&tap.at)).into_iter().zip(&tap.weights)
        {
            red_blue = (texel & alternate).int_mul(F::load(weight)).int_add(red_blue);
            green_alpha =
                (texel.shift_right(8) & alternate).int_mul(F::load(weight)).int_add(green_alpha);
        }
        *sum = TexelSum { red_blue: red_blue.row(), green_alpha: green_alpha.row() };
    }
}

fn is_faint(width: usize, texels: &[[u8; 4]]) -> bool {
    const FAINT: u8 = 20;
    let is_near =
        |(a, b): (&[u8; 4], &[u8; 4])| a.iter().zip(b).all(|(a, b)| a.abs_diff(*b) <= FAINT);
    [1, width].into_iter().all(|apart| texels.iter().zip(&texels[apart..]).all(is_near))
}

/// One size of a texture, in linear colour times alpha.
struct Level {
    width: usize,
    texels: Vec<Vec4>,
}

impl Level {
    fn from_srgb(width: usize, texels: &[[u8; 4]]) -> Self {
        static LINEAR: LazyLock<[f32; 256]> =
            LazyLock::new(|| std::array::from_fn(|byte| color::decode(byte as f32 / 255.0)));
        let linear = &*LINEAR;
        let premultiplied = |&[red, green, blue, alpha]: &[u8; 4]| {
            let color = Vec3::from_array([red, green, blue].map(|byte| linear[usize::from(byte)]));
            color.extend(1.0) * (f32::from(alpha) / 255.0)
        };
        Self { width, texels: texels.iter().map(premultiplied).collect() }
    }

    fn height(&self) -> usize {
        self.texels.len() / self.width
    }

    /// Each new texel is the mean of the stretch of its row that it covers, so odd widths lose
    /// nothing.
    fn halved_and_transposed(&self) -> Self {
        let columns = self.width.div_ceil(2);
        let stretch = self.width as f32 / columns as f32;
        let mut texels = vec![Vec4::ZERO; columns * self.height()];
        for (column, means) in texels.chunks_mut(self.height()).enumerate() {
            let (from, to) = (column as f32 * stretch, (column + 1) as f32 * stretch);
            for x in from as usize..(to.ceil() as usize).min(self.width) {
                let weight = (to.min(x as f32 + 1.0) - from.max(x as f32)) / stretch;
                for (mean, row) in means.iter_mut().zip(self.texels.chunks(self.width)) {
                    *mean += row[x] * weight;
                }
            }
        }
        Self { width: self.height(), texels }
    }
}
