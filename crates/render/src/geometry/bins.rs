//! Lists triangles by the tiles that they touch.

use std::ops::Range;

use super::triangles::BUNCH;
use super::{Plane, Triangles, field};
use crate::Item;
use crate::simd::{Kernel, Lanes, Row, set_bits};
use crate::tiles::{TILE_HEIGHT, TILE_WIDTH, Tile, TileRect, TileSet};

/// Keeps a tile's curtain behind the triangle that it stands for, whatever the rounding.
const CURTAIN_MARGIN: f32 = 0.999;

/// The triangles that may touch one tile, in the scene's order.
#[derive(Debug, Clone, Default)]
pub(crate) struct Bin {
    pub opaque: Vec<u32>,
    pub translucent: Vec<u32>,
    /// The nearest of the opaque ones that cover all of it, or else the background.
    pub backdrop: u32,
    /// The backdrop is nearer than this all over the tile.
    curtain: f32,
}

impl Bin {
    /// Whether a triangle is sure to be hidden all over the tile.
    #[inline(always)]
    pub fn hides(&self, tile: Tile, surface: &Row) -> bool {
        let ([x, y], plane) = (tile.middle(), &surface.0[field::NEARNESS..]);
        plane[0] * x + plane[1] * y + plane[2] + spread_of_nearness(surface) < self.curtain
    }

    #[inline(always)]
    fn list(&mut self, translucent: bool) -> &mut Vec<u32> {
        if translucent { &mut self.translucent } else { &mut self.opaque }
    }
}

/// The most that a triangle's nearness changes within a tile, from the middle.
#[inline(always)]
fn spread_of_nearness(surface: &Row) -> f32 {
    let plane = &surface.0[field::NEARNESS..];
    plane[0].abs() * (0.5 * TILE_WIDTH as f32) + plane[1].abs() * (0.5 * TILE_HEIGHT as f32)
}

/// One for each tile. Only those of stale tiles are up to date.
#[derive(Debug, Default)]
pub(crate) struct Bins(pub Vec<Bin>);

impl Bins {
    fn clear(&mut self, stale: &TileSet) {
        self.0.resize(self.0.len().max(stale.capacity()), Bin::default());
        for (index, _) in stale.iter() {
            let bin = &mut self.0[index];
            bin.opaque.clear();
            bin.translucent.clear();
            (bin.backdrop, bin.curtain) = (0, 0.0);
        }
    }

    /// For one that lies within two tiles each way.
    #[inline(always)]
    fn add_small(&mut self, triangle: u32, tiles: &TileRect, translucent: bool, stale: &TileSet) {
        let corners = stale.corners(tiles);
        let (is_wide, is_tall) = (tiles.columns.len() > 1, tiles.rows.len() > 1);
        let mut wanted = 0;
        for (bit, is_own) in [true, is_wide, is_tall, is_wide & is_tall].into_iter().enumerate() {
            wanted |= u32::from(is_own & stale.contains(corners[bit])) << bit;
        }
        for corner in set_bits(wanted) {
            self.0[corners[corner % 4]].list(translucent).push(triangle);
        }
    }

    /// Here a lane stands for a tile.
    #[inline(always)]
    fn add_large<F: Lanes>(
        &mut self,
        (triangles, triangle): (&Triangles, u32),
        tiles: &TileRect,
        translucent: bool,
        stale: &TileSet,
    ) {
        const LANES: Row = Row([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
        let surface = &triangles.surfaces[triangle as usize];
        let nearness = Plane::from_fields(&F::splat_fields(surface), field::NEARNESS);
        for row in tiles.rows.clone() {
            for column in tiles.columns.clone().step_by(8) {
                let first = Tile { column, row };
                let [left, top] = first.middle();
                let (x, y) = (F::load(&LANES).affine(TILE_WIDTH as f32, left), F::splat(top));
                let (mut touched, mut covered) = (F::mask(true), F::mask(!translucent));
                for edge in &triangles.edges[triangle as usize] {
                    let (value, spread) = (edge.at(x, y), edge.spread(TILE_WIDTH, TILE_HEIGHT));
                    touched = touched.unless(value.lt(F::splat(-spread)));
                    covered = covered & F::splat(spread).lt(value);
                }
                let least = nearness.at(x, y) - spread_of_nearness(surface);
                let curtains = ((least * CURTAIN_MARGIN) & covered).row();
                let within = (1 << (tiles.columns.end - column).min(8)) - 1;
                for lane in set_bits(touched.bitmask() & within) {
                    let index = stale.index(first) + lane;
                    if stale.contains(index) {
                        let bin = &mut self.0[index];
                        if curtains.0[lane % 8] > bin.curtain {
                            (bin.backdrop, bin.curtain) = (triangle, curtains.0[lane % 8]);
                        }
                        bin.list(translucent).push(triangle);
                    }
                }
            }
        }
    }
}

/// Fills the stale tiles' bins afresh.
pub(super) struct AddAll<'a, I> {
    pub bins: &'a mut Bins,
    pub triangles: &'a Triangles,
    /// With the numbers of their triangles.
    pub items: I,
    /// The triangles before this one are bunched.
    pub kept: usize,
    pub stale: &'a TileSet,
}

impl<'a, I: Iterator<Item = (&'a Item, Range<usize>)>> Kernel for AddAll<'a, I> {
    #[inline(always)]
    fn run<F: Lanes>(self) {
        let Self { bins, triangles, items, kept, stale } = self;
        bins.clear(stale);
        for (item, range) in items {
            let translucent = item.material.surface.is_translucent();
            for bunch in range.start / BUNCH..range.end.div_ceil(BUNCH) {
                let own = range.start.max(bunch * BUNCH)..range.end.min((bunch + 1) * BUNCH);
                let is_bunched = !own.is_empty() && own.end <= kept;
                if is_bunched && !stale.overlaps(&TileRect::of_packed(triangles.bunches[bunch])) {
                    continue;
                }
                for (triangle, pixels) in (own.start as u32..).zip(&triangles.pixels[own]) {
                    let tiles = TileRect::of_packed(*pixels);
                    if tiles.is_small() {
                        bins.add_small(triangle, &tiles, translucent, stale);
                    } else {
                        bins.add_large::<F>((triangles, triangle), &tiles, translucent, stale);
                    }
                }
            }
        }
    }
}
