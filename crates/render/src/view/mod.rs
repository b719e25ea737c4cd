//! One camera's image, kept from frame to frame and drawn again only where it changed.

mod canvas;
mod opaque;
mod shader;
mod translucent;

use crate::damage::Damage;
use crate::geometry::{Draw, Geometry, Projection};
use crate::lighting::Lighting;
use crate::raster::TilePixels;
use crate::shadow::{Reads, SKY_MAPS, Shadows};
use crate::simd::{Instructions, Kernel, Lanes, Row, isolated};
use crate::tiles::{BLOCKS, TileRect};
use crate::{Camera, Item};
pub(crate) use canvas::Canvas;
use opaque::Visibility;
use shader::Shader;
use translucent::Layers;

/// What all views of one frame share.
pub(crate) struct Frame<'a> {
    pub instructions: Instructions,
    pub items: &'a [Item],
    /// For each item, whether it changed. `None` if the light or the background did.
    pub changed: Option<&'a [bool]>,
    /// The background's, then each item's.
    pub paints: &'a [Row],
    pub lighting: Lighting,
    pub shadows: &'a Shadows,
}

/// Buffers that hold one tile at a time.
#[derive(Debug, Default)]
pub(crate) struct TileBuffers {
    visibility: Visibility,
    layers: Layers,
}

/// What the pixels of one block show so far.
#[derive(Debug, Clone, Copy, Default)]
struct Block {
    /// Linear red, green and blue.
    light: [Row; 3],
    /// Of the nearest solid item at each pixel's centre.
    nearness: Row,
    ids: Row,
}

#[derive(Debug, Default)]
pub(crate) struct View {
    camera: Option<Camera>,
    damage: Damage,
    /// For each tile, the part of each shadow map that it depends on.
    shadow_reads: Vec<[TileRect; 1 + SKY_MAPS]>,
    pub canvas: Canvas,
}

impl View {
    pub fn update(
        &mut self,
        frame: &Frame,
        camera: &Camera,
        geometry: &mut Geometry,
        buffers: &mut TileBuffers,
    ) {
        let projection = Projection::of_camera(camera);
        let is_still = self.camera.replace(*camera) == Some(*camera);
        self.damage.assess(&projection, frame.items, frame.changed.filter(|_| is_still), |_| true);
        self.shadow_reads.resize(self.damage.stale.capacity(), Default::default());
        for (index, reads) in self.shadow_reads.iter().enumerate() {
            let mut maps = frame.shadows.maps().zip(reads);
            if !self.damage.stale.contains(index)
                && maps.any(|(map, read)| map.changed.overlaps(read))
            {
                self.damage.stale.insert(index);
            }
        }

        let stale = &self.damage.stale;
        geometry.triangles.clear(stale);
        for (index, item) in
            frame.items.iter().enumerate().filter(|(index, _)| self.damage.involves(*index))
        {
            geometry.add::<true>(
                frame.instructions,
                &Draw { item, index, projection: &projection, stale },
            );
        }
        self.canvas.resize(projection.size);
        let shader = Shader::new(frame, camera, &geometry.triangles);
        frame.instructions.run(DrawTiles { view: self, shader: &shader, buffers });
    }
}

struct DrawTiles<'a> {
    view: &'a mut View,
    shader: &'a Shader<'a>,
    buffers: &'a mut TileBuffers,
}

impl Kernel for DrawTiles<'_> {
    #[inline(always)]
    fn run<F: Lanes>(self) {
        let Self { view, shader, buffers: TileBuffers { visibility, layers } } = self;
        let mut blocks = [Block::default(); BLOCKS];
        for (index, tile) in view.damage.stale.iter() {
            let bin = &shader.triangles.bins[index];
            let pixels = TilePixels::new::<F>(tile);
            let mut reads = [Reads::<F>::none(); 1 + SKY_MAPS];
            isolated!(F, visibility.rasterise::<F>(&pixels, shader.triangles, bin));
            isolated!(F, visibility.shade(tile, shader, &mut reads, &mut blocks));
            if !bin.translucent.is_empty() {
                isolated!(
                    F,
                    layers.rasterise::<F>(
                        &pixels,
                        shader,
                        &bin.translucent,
                        visibility,
                        &mut blocks
                    )
                );
                isolated!(F, layers.composite(tile, shader, &mut reads[0], &mut blocks));
            }
            view.canvas.store::<F>(tile, &blocks);
            for (place, map) in shader.frame.shadows.maps().enumerate() {
                view.shadow_reads[index][place] = map.tiles_of(&reads[place]);
            }
        }
    }
}
