//! A view's finished pixels.

use super::Block;
use crate::simd::{Lanes, V3};
use crate::tiles::{
    BLOCK_HEIGHT, BLOCK_WIDTH, BLOCKS, BLOCKS_ACROSS, TILE_HEIGHT, TILE_WIDTH, Tile,
};
use crate::{Camera, Channels, Image, tone};

/// An image that is padded to whole tiles.
#[derive(Debug, Default)]
pub(crate) struct Canvas(Image);

impl Canvas {
    pub(super) fn resize(&mut self, [width, height]: [usize; 2], channels: Channels) {
        self.0.resize(
            width.next_multiple_of(TILE_WIDTH) as u32,
            height.next_multiple_of(TILE_HEIGHT) as u32,
            channels,
        );
    }

    #[inline(always)]
    pub(super) fn store<F: Lanes>(&mut self, tile: Tile, blocks: &[Block; BLOCKS]) {
        let Image { width, rgb, depth, ids, .. } = &mut self.0;
        let (rgb, depth, ids) =
            (rgb.as_chunks_mut().0, depth.as_chunks_mut().0, ids.as_chunks_mut().0);
        let (left, top) = tile.block_origin(0);
        let runs_in_row = *width as usize / BLOCK_WIDTH;
        for (pair, blocks) in blocks.as_chunks::<BLOCKS_ACROSS>().0.iter().enumerate() {
            let first = (top + BLOCK_HEIGHT * pair) * runs_in_row + left / BLOCK_WIDTH;
            let (upper, lower) = rgb[first..].split_at_mut(runs_in_row);
            let (upper, lower) = (&mut upper[..BLOCKS_ACROSS], &mut lower[..BLOCKS_ACROSS]);
            for (at, block) in blocks.iter().enumerate() {
                [upper[at], lower[at]] = tone::encode(V3::<F>::load(&block.light)).low_bytes();
            }
            if depth.is_empty() {
                continue;
            }
            for (at, block) in blocks.iter().enumerate() {
                let depths = F::load(&block.nearness).recip().row();
                for row in 0..BLOCK_HEIGHT {
                    let run = first + row * runs_in_row + at;
                    depth[run] = depths.0.as_chunks::<BLOCK_WIDTH>().0[row];
                    ids[run] = block.ids.ints().as_chunks::<BLOCK_WIDTH>().0[row];
                }
            }
        }
    }

    /// Fills an image that has the view's own width and height.
    pub fn copy_to(&self, image: &mut Image) {
        let [stride, width, height] = [self.0.width, image.width, image.height].map(|n| n as usize);
        self.copy_colors_to(image);
        crop(&self.0.depth, stride, [width, height], &mut image.depth);
        crop(&self.0.ids, stride, [width, height], &mut image.ids);
    }

    pub fn copy_colors_to(&self, image: &mut Image) {
        let [stride, width, height] = [self.0.width, image.width, image.height].map(|n| n as usize);
        crop(&self.0.rgb, 3 * stride, [3 * width, height], &mut image.rgb);
    }

    /// A camera with a pixel at the centre, the corners and the middles of the sides of each of
    /// `camera`'s.
    pub fn doubled(camera: &Camera) -> Camera {
        let (width, height) = (2 * camera.width + 1, 2 * camera.height + 1);
        Camera {
            focal: 2.0 * camera.focal,
            principal: 2.0 * camera.principal + 1.0,
            width,
            height,
            ..*camera
        }
    }

    /// Fills an image from the view of its [`Canvas::doubled`] camera. `sums` is room to work in.
    pub fn halve_to(&self, image: &mut Image, sums: &mut Vec<u16>) {
        let (source, width) = (&self.0, image.width as usize);
        image.resize(image.width, image.height, source.channels());
        for row in 0..image.height {
            let bytes = |below: u32| {
                &source.rgb[3 * source.index(0, 2 * row + below)..][..3 * (2 * width + 1)]
            };
            let columns = bytes(0).iter().zip(bytes(1)).zip(bytes(2));
            sums.clear();
            sums.extend(columns.map(|((&top, &middle), &bottom)| {
                u16::from(top) + 2 * u16::from(middle) + u16::from(bottom)
            }));

            let (from, to) = (source.index(1, 2 * row + 1), image.index(0, row));
            for (pixel, sums) in
                image.rgb[3 * to..].chunks_exact_mut(3).zip(sums.windows(9).step_by(6))
            {
                for (channel, byte) in pixel.iter_mut().enumerate() {
                    *byte = ((sums[channel] + 2 * sums[channel + 3] + sums[channel + 6] + 8) / 16)
                        as u8;
                }
            }
            for column in 0..width.min(image.depth.len()) {
                image.depth[to + column] = source.depth[from + 2 * column];
                image.ids[to + column] = source.ids[from + 2 * column];
            }
        }
    }
}

fn crop<T: Copy>(from: &[T], stride: usize, [width, height]: [usize; 2], to: &mut Vec<T>) {
    to.clear();
    to.reserve(from.len().min(width * height));
    from.chunks(stride.max(1)).take(height).for_each(|row| to.extend_from_slice(&row[..width]));
}
