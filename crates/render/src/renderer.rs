//! Draws a scene from several cameras.

use crate::damage::History;
use crate::geometry::Geometry;
use crate::lighting::{Lighting, paint_record};
use crate::shadow::Shadows;
use crate::simd::Row;
use crate::view::{Canvas, Frame, TileBuffers, View};
use crate::{Camera, Channels, Color, Image, Instructions, Light, Material, Scene};

/// How much time to spend on looks. Depth and ids are exact at pixel centres in either.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Quality {
    /// For policies.
    #[default]
    Standard,
    /// For reports and video: supersampled, with finer shadows and soft shade around things.
    Fine,
}

impl Quality {
    /// Pixels, or texels of a shadow map, by which a mesh's stand-in may stray from it.
    pub(crate) fn tolerance(self) -> f64 {
        match self {
            Self::Standard => 1.0,
            Self::Fine => 0.0,
        }
    }
}

/// Keeps each view from one frame to the next, and draws again only the tiles in which an item or
/// a shadow changed. The images are the same, to the bit, as a new renderer's.
#[derive(Debug)]
pub struct Renderer {
    quality: Quality,
    instructions: Instructions,
    history: History,
    /// The last frame's light and background.
    surroundings: Option<(Light, Color)>,
    shadows: Shadows,
    views: Vec<View>,
    /// For depth and ids, where `views` may show stand-ins.
    exact_views: Vec<View>,
    paints: Vec<Row>,
    geometry: Geometry,
    tile_buffers: Box<TileBuffers>,
    row_sums: Vec<u16>,
}

impl Renderer {
    /// The most pixels along either side of an image.
    pub(crate) const MAX_SIDE: u32 = 16384;

    pub fn new(quality: Quality) -> Self {
        Self::with_instructions(quality, Instructions::Fastest)
    }

    pub fn with_instructions(quality: Quality, instructions: Instructions) -> Self {
        Self {
            quality,
            instructions,
            history: History::default(),
            surroundings: None,
            shadows: Shadows::new(quality),
            views: Vec::new(),
            exact_views: Vec::new(),
            paints: Vec::new(),
            geometry: Geometry::default(),
            tile_buffers: Box::default(),
            row_sums: Vec::new(),
        }
    }

    pub fn quality(&self) -> Quality {
        self.quality
    }

    /// Draws one frame: `images[i]` becomes what `cameras[i]` sees.
    /// It is fastest when items and cameras keep their places in their lists from frame to frame.
    ///
    /// # Panics
    /// If there are not as many images as cameras, or a camera's side exceeds [`Self::MAX_SIDE`].
    pub fn render(&mut self, scene: &Scene, cameras: &[Camera], images: &mut [Image]) {
        self.render_only(Channels::All, scene, cameras, images);
    }

    /// As [`Self::render`], with the same colours. What is not asked for is left empty.
    pub fn render_only(
        &mut self,
        channels: Channels,
        scene: &Scene,
        cameras: &[Camera],
        images: &mut [Image],
    ) {
        assert_eq!(cameras.len(), images.len(), "each camera needs one image");
        let longest = cameras.iter().map(|camera| camera.width.max(camera.height)).max();
        let Some(longest) = longest else { return };
        assert!(
            longest <= Self::MAX_SIDE,
            "an image's side is at most {} pixels, not {longest}",
            Self::MAX_SIDE
        );

        let changed = self.history.advance(&scene.items);
        let surroundings = Some((scene.light, scene.background));
        let same_surroundings =
            std::mem::replace(&mut self.surroundings, surroundings) == surroundings;
        self.shadows.update(self.instructions, &mut self.geometry, scene, changed);
        self.paints.clear();
        self.paints.push(paint_record(&Material::unlit(scene.background)));
        self.paints.extend(scene.items.iter().map(|item| paint_record(&item.material)));
        let frame = Frame {
            instructions: self.instructions,
            tolerance: self.quality.tolerance(),
            channels,
            items: &scene.items,
            changed: same_surroundings.then_some(changed),
            paints: &self.paints,
            lighting: Lighting::new(&scene.light),
            shadows: &self.shadows,
        };

        let needs_exact = channels == Channels::All
            && frame.tolerance > 0.0
            && scene.items.iter().any(|item| item.mesh.has_stand_in());
        // A view that misses a frame would miss its changes, so it is dropped.
        self.views.resize_with(cameras.len(), View::default);
        self.exact_views.resize_with(if needs_exact { cameras.len() } else { 0 }, View::default);
        let mut exact_views = self.exact_views.iter_mut();
        for ((view, camera), image) in self.views.iter_mut().zip(cameras).zip(images) {
            (image.width, image.height) = (camera.width, camera.height);
            let mut update = |view: &mut View, frame: Frame, camera: &Camera| {
                view.update(&frame, camera, &mut self.geometry, &mut self.tile_buffers);
            };
            match (self.quality, exact_views.next()) {
                (Quality::Standard, None) => {
                    update(view, frame, camera);
                    view.canvas.copy_to(image);
                }
                (Quality::Standard, Some(exact)) => {
                    update(exact, Frame { tolerance: 0.0, ..frame }, camera);
                    exact.canvas.copy_to(image);
                    update(view, Frame { channels: Channels::Color, ..frame }, camera);
                    view.canvas.copy_colors_to(image);
                }
                (Quality::Fine, _) => {
                    update(view, frame, &Canvas::doubled(camera));
                    view.canvas.halve_to(image, &mut self.row_sums);
                }
            }
        }
    }

    /// Draws one view into a new image.
    pub fn picture(&mut self, scene: &Scene, camera: &Camera) -> Image {
        let mut image = Image::default();
        self.render(scene, std::slice::from_ref(camera), std::slice::from_mut(&mut image));
        image
    }
}
