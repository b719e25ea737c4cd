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

    /// The coordinates of the middles of its first, second, third or fourth eight blocks.
    #[inline(always)]
    pub fn block_middles<F: Lanes>(self, eight: usize) -> (F, F) {
        const _: () = assert!(BLOCKS_ACROSS == BLOCK_WIDTH);
        let (width, height) = (BLOCK_WIDTH as f32, BLOCK_HEIGHT as f32);
        let (left, top) = self.block_origin(8 * eight);
        (
            F::load(&LANE_X).affine(width, left as i32 as f32 + 0.5 * width - 0.5),
            F::load(&LANE_Y).affine(height, top as i32 as f32 + 0.5 * height - 0.5),
        )
    }

    /// The coordinates of its middle.
    #[inline(always)]
    pub fn middle(self) -> [f32; 2] {
        let (left, top) = self.block_origin(0);
        let (x, y) = ((left + TILE_WIDTH / 2) as i32, (top + TILE_HEIGHT / 2) as i32);
        [x as f32 - 0.5, y as f32 - 0.5]
    }

    /// The coordinates of the pixels in its corners, each twice.
    #[inline(always)]
    pub fn corners<F: Lanes>(self) -> (F, F) {
        const RIGHT: Row = Row([0.0, 1.0, 0.0, 1.0, 0.0, 1.0, 0.0, 1.0]);
        let (left, top) = self.block_origin(0);
        (
            F::load(&RIGHT).affine(TILE_WIDTH as f32 - 1.0, left as i32 as f32),
            F::load(&LANE_Y).affine(TILE_HEIGHT as f32 - 1.0, top as i32 as f32),
        )
    }
}

/// The first and the last pixel of a rectangle, from its columns and its rows: each the first, with
/// the last in the high half.
#[inline(always)]
pub(crate) fn unpack([columns, rows]: [u32; 2]) -> [[usize; 2]; 2] {
    let (columns, rows) = (columns as usize, rows as usize);
    [[columns & 0xffff, rows & 0xffff], [columns >> 16, rows >> 16]]
}

/// A rectangle of tiles; by default, none.
#[derive(Debug, Clone, Default)]
pub(crate) struct TileRect {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl TileRect {
    /// The tiles that hold the pixels from `low` to `high`, both included.
    #[inline(always)]
    pub fn around(low: [usize; 2], high: [usize; 2]) -> Self {
        Self {
            columns: low[0] / TILE_WIDTH..high[0] / TILE_WIDTH + 1,
            rows: low[1] / TILE_HEIGHT..high[1] / TILE_HEIGHT + 1,
        }
    }

    #[inline(always)]
    pub fn of_packed(packed: [u32; 2]) -> Self {
        let [low, high] = unpack(packed);
        Self::around(low, high)
    }

    /// It has no tiles but its corners.
    #[inline(always)]
    pub fn is_small(&self) -> bool {
        (1..=2).contains(&self.columns.len()) & (1..=2).contains(&self.rows.len())
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.columns.is_empty() || self.rows.is_empty()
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

    #[inline(always)]
    pub fn insert_rect(&mut self, rect: &TileRect) {
        let TileRect { columns, rows } = rect;
        // Its corners cover a small one, with no loop whose length the processor must guess.
        if rect.is_small() {
            for index in self.corners(rect) {
                self.members[index] = true;
            }
        } else {
            rows.clone()
                .for_each(|row| self.members[row * self.columns..][columns.clone()].fill(true));
        }
    }

    /// `other` is of an image of the same size.
    pub fn insert_all(&mut self, other: &Self) {
        self.members.iter_mut().zip(&other.members).for_each(|(own, other)| *own |= other);
    }

    #[inline(always)]
    pub fn overlaps(&self, rect: &TileRect) -> bool {
        let TileRect { columns, rows } = rect;
        if rect.is_small() {
            return self
                .corners(rect)
                .into_iter()
                .fold(false, |any, index| any | self.members[index]);
        }
        rows.clone().any(|row| self.members[row * self.columns..][columns.clone()].contains(&true))
    }

    #[inline(always)]
    pub fn corners(&self, TileRect { columns, rows }: &TileRect) -> [usize; 4] {
        let (top, bottom) = (rows.start * self.columns, (rows.end - 1) * self.columns);
        [
            top + columns.start,
            top + columns.end - 1,
            bottom + columns.start,
            bottom + columns.end - 1,
        ]
    }

    /// Each member with its index.
    pub fn iter(&self) -> impl Iterator<Item = (usize, Tile)> {
        let indices = (0..self.members.len()).filter(|&index| self.members[index]);
        indices
            .map(|index| (index, Tile { column: index % self.columns, row: index / self.columns }))
    }
}
