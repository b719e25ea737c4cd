//! The triangles of one image. Those of an item that stands still are kept from frame to frame.

use std::ops::Range;

use super::bins::AddAll;
use super::{Draw, Geometry, Projection, Triangles};
use crate::damage::Damage;
use crate::{Instructions, Item};

#[derive(Debug, Default)]
pub(crate) struct Arrangement {
    /// First those that are kept, then those of the items that have just changed.
    pub triangles: Triangles,
    /// Where the kept ones end. Some are of items that have changed since.
    kept: usize,
    of_items: Vec<Share>,
}

#[derive(Debug, Clone, Default)]
struct Share {
    triangles: Range<usize>,
    is_kept: bool,
}

impl Arrangement {
    /// Adds to the stale tiles those that changed items now touch, and lists every stale tile's
    /// triangles in `geometry`. `SHADED` ones carry normals and texture coordinates; a shadow needs
    /// neither.
    pub fn update<const SHADED: bool>(
        &mut self,
        (instructions, geometry): (Instructions, &mut Geometry),
        projection: &Projection,
        items: &[Item],
        damage: &mut Damage,
    ) {
        self.forget_changed(items.len(), damage);
        for has_changed in [false, true] {
            self.kept = self.triangles.len();
            for (index, (item, share)) in items.iter().zip(&mut self.of_items).enumerate() {
                if share.is_kept || damage.has_changed(index) != has_changed || !damage.shows(index)
                {
                    continue;
                }
                let draw = Draw { item, index, projection };
                let triangles = geometry.add::<SHADED>(instructions, &draw, &mut self.triangles);
                damage.trace(index, &self.triangles.pixels[triangles.clone()]);
                if !has_changed {
                    self.triangles.bunch(triangles.clone());
                }
                *share = Share { triangles, is_kept: !has_changed };
            }
        }
        damage.finish_tracing();

        // In the scene's order whatever has changed, since that order settles ties.
        let involved = (0..items.len()).filter(|&index| damage.involves(index));
        instructions.run(AddAll {
            bins: &mut geometry.bins,
            triangles: &self.triangles,
            items: involved.map(|index| (&items[index], self.of_items[index].triangles.clone())),
            kept: self.kept,
            stale: &damage.stale,
        });
    }

    fn forget_changed(&mut self, items: usize, damage: &Damage) {
        self.of_items.resize(items, Share::default());
        for (index, share) in self.of_items.iter_mut().enumerate() {
            if damage.has_changed(index) {
                *share = Share::default();
            }
            if !share.is_kept {
                share.triangles = 0..0;
            }
        }
        let in_use: usize = self.of_items.iter().map(|share| share.triangles.len()).sum();
        if self.kept > 2 * in_use + 1 {
            self.of_items.fill(Share::default());
            self.kept = 0;
        }
        self.triangles.truncate(self.kept);
    }
}
