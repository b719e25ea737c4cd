//! Draws the stale tiles of the shadow map.

use super::ShadowMap;
use crate::geometry::{Bin, Bins, Triangles, field};
use crate::raster::{Scan, TilePixels};
use crate::simd::{Kernel, Lanes, Row};
use crate::tiles::{BLOCK_WIDTH, BLOCKS, TILE_HEIGHT, TILE_WIDTH, Tile};
use crate::{Item, Surface};

pub(super) struct DrawTiles<'a> {
    pub map: &'a mut ShadowMap,
    pub bins: &'a Bins,
    pub items: &'a [Item],
}

impl Kernel for DrawTiles<'_> {
    #[inline(always)]
    fn run<F: Lanes>(self) {
        let Self { map, bins, items } = self;
        let triangles = &map.arrangement.triangles;
        for (index, tile) in map.damage.stale.iter() {
            let texels = draw_tile::<F>(tile, &bins.0[index], triangles, items);
            let mut differs = false;
            for (block, texels) in texels.iter().enumerate() {
                let (x, y) = tile.block_origin(block);
                for (row, new) in
                    texels.row().ints().as_chunks::<BLOCK_WIDTH>().0.iter().enumerate()
                {
                    let old =
                        &mut map.texels.as_chunks_mut().0[((y + row) * map.side + x) / BLOCK_WIDTH];
                    differs |= std::mem::replace(old, *new) != *new;
                }
            }
            if differs {
                map.changed.insert(index);
            }
        }
        for (_, tile) in map.changed.iter() {
            summarise::<F>(tile, map.side, map.summary_step, &map.texels, &mut map.summaries);
        }
    }
}

#[inline(always)]
fn draw_tile<F: Lanes>(
    tile: Tile,
    bin: &Bin,
    triangles: &Triangles,
    items: &[Item],
) -> [F; BLOCKS] {
    let pixels = TilePixels::new::<F>(tile);
    let mut heights = [F::zero(); BLOCKS];
    for &triangle in &bin.opaque {
        for covered in Scan::<F, 1>::new(&pixels, triangles, triangle) {
            heights[covered.block] =
                (covered.nearness[0] & covered.inside[0]).max(heights[covered.block]);
        }
    }
    let mut light = [F::splat(255.0); BLOCKS];
    for &triangle in &bin.translucent {
        let surface = &triangles.surfaces[triangle as usize];
        let stopped =
            F::splat(light_stopped(items[surface.int(field::ITEM) as usize - 1].material.surface));
        for covered in Scan::<F, 1>::new(&pixels, triangles, triangle) {
            let above = covered.inside[0] & heights[covered.block].lt(covered.nearness[0]);
            light[covered.block] = light[covered.block] * (stopped & above).complement();
        }
    }
    for (height, light) in heights.iter_mut().zip(&light) {
        *height = height.clamp(1.0, 2.0).unless(F::int(0xff)) | light.to_int();
    }
    heights
}

/// The share of the light that one wall of glass, or a body of liquid, stops or bends away.
fn light_stopped(surface: Surface) -> f32 {
    match surface {
        Surface::Glass { opacity } | Surface::Liquid { opacity } => {
            0.28 + 0.62 * opacity.clamp(0.0, 1.0)
        }
        Surface::Opaque | Surface::Unlit | Surface::Decal => 1.0,
    }
}

/// Renews every summary that reaches into a tile.
#[inline(always)]
fn summarise<F: Lanes>(
    tile: Tile,
    side: usize,
    step: usize,
    texels: &[u32],
    summaries: &mut [[u32; 2]],
) {
    let (left, top) = tile.block_origin(0);
    let starts = |first: usize, length: usize| {
        first.saturating_sub(step) / step..(first + length).min(side - step) / step
    };
    for row in starts(top, TILE_HEIGHT) {
        for column in starts(left, TILE_WIDTH) {
            let (mut lowest, mut highest, mut light) =
                (F::splat(f32::INFINITY), F::zero(), F::int(0xff));
            for y in 0..2 * step {
                let line = &texels[(row * step + y) * side + column * step..][..2 * step];
                for run in line.as_chunks().0 {
                    let run = F::load(&Row(run.map(f32::from_bits)));
                    (lowest, highest, light) = (lowest.min(run), highest.max(run), light & run);
                }
            }
            let highest = light.int_eq(F::int(0xff)).select(highest, F::splat(f32::INFINITY));
            // Positive floats are in the order of their bits.
            summaries[row * (side / step) + column] = [
                lowest.row().ints().into_iter().fold(u32::MAX, u32::min),
                highest.row().ints().into_iter().fold(0, u32::max),
            ];
        }
    }
}
