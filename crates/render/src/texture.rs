//! Images laid on meshes.

use std::sync::LazyLock;

use glamx::{Vec3, Vec4};

use crate::simd::{Lanes, V3};
use crate::{Error, color};

/// What texture coordinates outside 0..=1 show.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wrap {
    Repeat,
    Clamp,
}

/// A mipmapped image of any size. Texture coordinates (0, 0) are its top left corner, (1, 1) its bottom right.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Texture {
    width: u32,
    height: u32,
    wrap: Wrap,
    texels: Vec<[u8; 4]>,
    /// Every level, largest first, each inside a border of one texel that follows `wrap`.
    /// A texel's bytes are the square roots of its linear colour, times its alpha, and then its alpha.
    pyramid: Vec<u32>,
    /// For each level: its width, its height, the length of a row with its border, and where it starts.
    levels: Vec<[u32; 4]>,
}

/// Where eight pixels lie on a texture, and how that changes from one pixel to the next.
pub(crate) struct Footprint<F> {
    pub uv: [F; 2],
    pub per_x: [F; 2],
    pub per_y: [F; 2],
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
        let mut texture =
            Self { width, height, wrap, texels, pyramid: Vec::new(), levels: Vec::new() };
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
        self.levels.push([width, height, width + 2, self.pyramid.len()].map(|count| count as u32));
        let wrap = self.wrap;
        let bordered = |side: usize| {
            let (before, after) = if wrap == Wrap::Repeat { (side - 1, 0) } else { (0, side - 1) };
            [before].into_iter().chain(0..side).chain([after])
        };
        for y in bordered(height) {
            self.pyramid.extend(bordered(width).map(|x| {
                let texel = level.texels[y * width + x];
                let rooted = (texel * texel.w).map(f32::sqrt) * 255.0 + 0.5;
                u32::from_le_bytes(rooted.to_array().map(|channel| channel as u8))
            }));
        }
    }

    /// Linear colour and alpha, averaged over each pixel.
    ///
    /// Two bilinear samples lie along the footprint's longer side, which keeps print legible at a slant.
    #[inline(always)]
    pub(crate) fn sample<F: Lanes>(&self, footprint: &Footprint<F>) -> (V3<F>, F) {
        let Footprint { uv: [u, v], per_x, per_y } = *footprint;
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
        let level = F::quads(self.levels.as_flattened(), level.to_int().shift_left(2));

        let mut sum = [F::zero(); 4];
        if long_squared.le(F::one()).all() {
            self.add_bilinear(&mut sum, &level, u, v, 1.0);
        } else {
            let along_x = y_squared.lt(x_squared);
            let spread = long_squared.affine(0.25, -0.25).clamp(0.0, 0.25);
            let step = [
                along_x.select(per_x[0], per_y[0]) * spread,
                along_x.select(per_x[1], per_y[1]) * spread,
            ];
            self.add_bilinear(&mut sum, &level, u - step[0], v - step[1], 0.5);
            self.add_bilinear(&mut sum, &level, u + step[0], v + step[1], 0.5);
        }
        let root = V3::new(sum[0], sum[1], sum[2]).scaled(sum[3].max(F::splat(1e-3)).recip());
        (root * root, sum[3] * (1.0 / 255.0))
    }

    #[inline(always)]
    fn add_bilinear<F: Lanes>(&self, sum: &mut [F; 4], level: &[F; 4], u: F, v: F, weight: f32) {
        let [width, height, row_length, start] = *level;
        let (u, v) =
            if self.wrap == Wrap::Repeat { (u - u.floor(), v - v.floor()) } else { (u, v) };
        let x = u.clamp(0.0, 1.0).mul_add(width.to_float(), F::splat(0.5));
        let y = v.clamp(0.0, 1.0).mul_add(height.to_float(), F::splat(0.5));
        let (right, lower) = (x - x.floor(), (y - y.floor()) * weight);
        let mut at = y.to_int().int_mul(row_length).int_add(x.to_int()).int_add(start);
        for row_weight in [F::splat(weight) - lower, lower] {
            let [first, second] = F::pairs(&self.pyramid, at);
            let second_weight = right * row_weight;
            let first_weight = row_weight - second_weight;
            for (channel, sum) in (0..).zip(sum.iter_mut()) {
                *sum = first
                    .byte(channel)
                    .mul_add(first_weight, second.byte(channel).mul_add(second_weight, *sum));
            }
            at = at.int_add(row_length);
        }
    }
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

    /// Each new texel is the mean of the stretch of its row that it covers, so odd widths lose nothing.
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
