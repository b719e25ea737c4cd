//! One camera's image, kept from frame to frame and drawn again only where it changed.

mod canvas;
mod flat;
mod opaque;
mod shader;
mod translucent;

use crate::damage::Damage;
use crate::geometry::{Arrangement, Bins, Geometry, Projection};
use crate::lighting::Lighting;
use crate::raster::TilePixels;
use crate::shadow::{Reads, SKY_MAPS, Shadows};
use crate::simd::{Instructions, Kernel, Lanes, Row, isolated};
use crate::tiles::{BLOCKS, TileRect, TileSet};
use crate::{Camera, Channels, Item};
pub(crate) use canvas::Canvas;
use opaque::Visibility;
use shader::Shader;
use translucent::Layers;

/// What all views of one frame share.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub instructions: Instructions,
    /// Pixels by which a mesh's stand-in may stray.
    pub tolerance: f64,
    pub channels: Channels,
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
    last: Option<(Camera, Channels)>,
    damage: Damage,
    arrangement: Arrangement,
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
        let projection = Projection::of_camera(camera, frame.tolerance);
        let now = (*camera, frame.channels);
        let is_still = self.last.replace(now) == Some(now);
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

        let means = (frame.instructions, &mut *geometry);
        self.arrangement.update::<true>(means, &projection, frame.items, &mut self.damage);
        self.canvas.resize(projection.size, frame.channels);
        frame.instructions.run(DrawTiles {
            shader: &Shader::new(frame, camera, &self.arrangement.triangles),
            bins: &geometry.bins,
            stale: &self.damage.stale,
            buffers,
            canvas: &mut self.canvas,
            shadow_reads: &mut self.shadow_reads,
        });
    }
}

struct DrawTiles<'a> {
    shader: &'a Shader<'a>,
    bins: &'a Bins,
    stale: &'a TileSet,
    buffers: &'a mut TileBuffers,
    canvas: &'a mut Canvas,
    shadow_reads: &'a mut [[TileRect; 1 + SKY_MAPS]],
}

impl Kernel for DrawTiles<'_> {
    #[inline(always)]
    fn run<F: Lanes>(self) {
        let Self { shader, bins, stale, buffers, canvas, shadow_reads } = self;
        let TileBuffers { visibility, layers } = buffers;
        let mut blocks = [Block::default(); BLOCKS];
        for (index, tile) in stale.iter() {
            let bin = &bins.0[index];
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
            canvas.store::<F>(tile, &blocks);
            for (place, map) in shader.frame.shadows.maps().enumerate() {
                shadow_reads[index][place] = map.tiles_of(&reads[place]);
            }
        }
    }
}
