//! Which tiles of an image must be drawn again, because an item in them changed.

use std::sync::Arc;

use crate::Item;
use crate::geometry::{Placement, Projection};
use crate::tiles::{TileRect, TileSet};

/// The items of the last frame. Holding their meshes and textures keeps those addresses from being
/// reused.
#[derive(Debug, Default)]
pub(crate) struct History {
    items: Vec<Item>,
    changed: Vec<bool>,
}

impl History {
    /// Remembers this frame's items, and says of each whether it differs from the last frame's.
    pub fn advance(&mut self, items: &[Item]) -> &[bool] {
        self.items.truncate(items.len());
        self.changed.clear();
        for (known, item) in self.items.iter_mut().zip(items) {
            let has_changed = !look_alike(known, item);
            self.changed.push(has_changed);
            if has_changed || !Arc::ptr_eq(&known.mesh, &item.mesh) {
                known.clone_from(item);
            }
        }
        self.items.extend_from_slice(&items[self.items.len()..]);
        self.changed.resize(items.len(), true);
        &self.changed
    }
}

fn look_alike(old: &Item, new: &Item) -> bool {
    let Item { mesh, world_from_mesh, scale, material, id, casts_shadow, solid, clip } = old;
    (world_from_mesh, scale, id, clip) == (&new.world_from_mesh, &new.scale, &new.id, &new.clip)
        && (casts_shadow, solid, material) == (&new.casts_shadow, &new.solid, &new.material)
        && (Arc::ptr_eq(mesh, &new.mesh) || *mesh == new.mesh)
}

/// Where each item lay in one image when it was last drawn.
///
/// The box around an item covers far more tiles than it does. So those that change are *traced*:
/// the tiles of their own triangles are marked, and remembered for the next frame.
#[derive(Debug, Default)]
pub(crate) struct Damage {
    footprints: Vec<Footprint>,
    /// The tiles of all the items that were traced in this frame.
    traced: TileSet,
    /// The tiles to draw in this frame.
    pub stale: TileSet,
}

#[derive(Debug, Clone, Default)]
struct Footprint {
    tiles: TileRect,
    has_changed: bool,
    is_traced: bool,
}

impl Damage {
    /// Marks the tiles where changed items were.
    /// `changed` is `None` when nothing of the old image can be kept.
    pub fn assess(
        &mut self,
        projection: &Projection,
        items: &[Item],
        changed: Option<&[bool]>,
        appears: impl Fn(&Item) -> bool,
    ) {
        self.stale.reset(projection.size, changed.is_none());
        if let Some(changed) = changed {
            let has_left = |(index, _): &(usize, _)| changed.get(*index).is_none_or(|own| *own);
            let left = || self.footprints.iter().enumerate().filter(has_left).map(|own| own.1);
            left().filter(|own| !own.is_traced).for_each(|own| self.stale.insert_rect(&own.tiles));
            if left().any(|own| own.is_traced) {
                self.stale.insert_all(&self.traced);
            }
        }
        self.traced.reset(projection.size, false);
        self.footprints.resize(items.len(), Footprint::default());
        for (index, (item, footprint)) in items.iter().zip(&mut self.footprints).enumerate() {
            let has_changed = changed.is_none_or(|changed| changed[index]);
            if has_changed {
                let placed = appears(item).then(|| Placement::new(projection, item).footprint());
                footprint.tiles = placed.unwrap_or_default();
            }
            footprint.has_changed = has_changed;
            footprint.is_traced = has_changed && changed.is_some();
        }
    }

    /// Everything has, if nothing of the old image can be kept.
    pub fn has_changed(&self, item: usize) -> bool {
        self.footprints[item].has_changed
    }

    /// Whether an item may show anywhere.
    pub fn shows(&self, item: usize) -> bool {
        !self.footprints[item].tiles.is_empty()
    }

    /// Takes the packed columns and rows of an item's triangles.
    pub fn trace(&mut self, item: usize, triangles: &[[u32; 2]]) {
        if self.footprints[item].is_traced {
            triangles.iter().for_each(|own| self.traced.insert_rect(&TileRect::of_packed(*own)));
        }
    }

    pub fn finish_tracing(&mut self) {
        self.stale.insert_all(&self.traced);
    }

    /// Whether an item may show in a stale tile.
    pub fn involves(&self, item: usize) -> bool {
        self.stale.overlaps(&self.footprints[item].tiles)
    }
}
