//! How an image is cut into tiles, which are drawn one by one, and tiles into blocks of eight
//! pixels.

use std::ops::Range;

use crate::simd::{Lanes, Row};

/// Pixels. A block's lanes run along its top row, then along its bottom row.
pub(crate) const BLOCK_WIDTH: usize = 4;
pub(crate) const BLOCK_HEIGHT: usize = 2;
/// Pixels.
pub(crate) const TILE_WIDTH: usize = 16;
pub(crate) const TILE_HEIGHT: usize = 16;

pub(crate) const BLOCKS_ACROSS: usize = TILE_WIDTH / BLOCK_WIDTH;
pub(crate) const BLOCKS_DOWN: usize = TILE_HEIGHT / BLOCK_HEIGHT;
pub(crate) const BLOCKS: usize = BLOCKS_ACROSS * BLOCKS_DOWN;

/// Each lane's pixel within its block.
pub(crate) const LANE_X: Row = Row([0.0, 1.0, 2.0, 3.0, 0.0, 1.0, 2.0, 3.0]);
pub(crate) const LANE_Y: Row = Row([0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0]);

#[derive(Debug, Clone, Copy)]
pub(crate) struct Tile {
    pub column: usize,
    pub row: usize,
}

impl Tile {
    /// The top left pixel of one of its blocks, which are numbered row by row.
    #[inline(always)]
    pub fn block_origin(self, block: usize) -> (usize, usize) {
        (
            self.column * TILE_WIDTH + block % BLOCKS_ACROSS * BLOCK_WIDTH,
            self.row * TILE_HEIGHT + block / BLOCKS_ACROSS * BLOCK_HEIGHT,
        )
    }

    /// The coordinates of a block's pixels.
    #[inline(always)]
    pub fn block_pixels<F: Lanes>(self, block: usize) -> (F, F) {
        let (x, y) = self.block_origin(block);
        (F::load(&LANE_X) + x as i32 as f32, F::load(&LANE_Y) + y as i32 as f32)
    }
}

/// A rectangle of tiles; by default, none.
#[derive(Debug, Clone, Default)]
pub(crate) struct TileRect {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl TileRect {
    /// The tiles that hold the pixels from `low` to `high`, both included.
    pub fn around(low: [usize; 2], high: [usize; 2]) -> Self {
        Self {
            columns: low[0] / TILE_WIDTH..high[0] / TILE_WIDTH + 1,
            rows: low[1] / TILE_HEIGHT..high[1] / TILE_HEIGHT + 1,
        }
    }
}

/// Some of an image's tiles.
#[derive(Debug, Default)]
pub(crate) struct TileSet {
    columns: usize,
    members: Vec<bool>,
}

impl TileSet {
    /// Becomes all or none of the tiles of an image of this size in pixels.
    pub fn reset(&mut self, [width, height]: [usize; 2], all: bool) {
        self.columns = width.div_ceil(TILE_WIDTH);
        self.members.clear();
        self.members.resize(self.columns * height.div_ceil(TILE_HEIGHT), all);
    }

    /// How many tiles the whole image has.
    pub fn capacity(&self) -> usize {
        self.members.len()
    }

    #[inline(always)]
    pub fn index(&self, tile: Tile) -> usize {
        tile.row * self.columns + tile.column
    }

    #[inline(always)]
    pub fn contains(&self, index: usize) -> bool {
        self.members[index]
    }

    pub fn insert(&mut self, index: usize) {
        self.members[index] = true;
    }

    pub fn insert_rect(&mut self, rect: &TileRect) {
        for row in rect.rows.clone() {
            self.members[row * self.columns..][rect.columns.clone()].fill(true);
        }
    }

    pub fn overlaps(&self, rect: &TileRect) -> bool {
        rect.rows
            .clone()
            .any(|row| self.members[row * self.columns..][rect.columns.clone()].contains(&true))
    }

    /// Each member with its index.
    pub fn iter(&self) -> impl Iterator<Item = (usize, Tile)> {
        let indices = (0..self.members.len()).filter(|&index| self.members[index]);
        indices
            .map(|index| (index, Tile { column: index % self.columns, row: index / self.columns }))
    }
}
