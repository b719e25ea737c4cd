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
            self.changed.push(!look_alike(known, item));
            known.clone_from(item);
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
#[derive(Debug, Default)]
pub(crate) struct Damage {
    footprints: Vec<TileRect>,
    /// The tiles to draw in this frame.
    pub stale: TileSet,
}

impl Damage {
    /// Marks the tiles under every changed item, as it was and as it is.
    /// `changed` is `None` when nothing of the old image can be kept.
    pub fn assess(
        &mut self,
        projection: &Projection,
        items: &[Item],
        changed: Option<&[bool]>,
        appears: impl Fn(&Item) -> bool,
    ) {
        self.stale.reset(projection.size, changed.is_none());
        if changed.is_none() {
            self.footprints.clear();
        }
        for removed in self.footprints.iter().skip(items.len()) {
            self.stale.insert_rect(removed);
        }
        self.footprints.resize(items.len(), TileRect::default());
        for (index, (item, footprint)) in items.iter().zip(&mut self.footprints).enumerate() {
            if changed.is_none_or(|changed| changed[index]) {
                self.stale.insert_rect(footprint);
                *footprint = if appears(item) {
                    Placement::new(projection, item).footprint()
                } else {
                    TileRect::default()
                };
                self.stale.insert_rect(footprint);
            }
        }
    }

    /// Whether an item may show in a stale tile.
    pub fn involves(&self, item: usize) -> bool {
        self.stale.overlaps(&self.footprints[item])
    }
}
