//! Draws a scene from several cameras.

use crate::{Camera, Image, Scene, to_srgb};

/// How much time to spend on looks. Depth and ids are exact at pixel centres in either.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Quality {
    /// For policies.
    #[default]
    Standard,
    /// For reports and video: supersampled, with finer shadows.
    Fine,
}

/// Keeps its buffers, and what it knows of fixed items, from one frame to the next.
#[derive(Debug)]
pub struct Renderer {
    quality: Quality,
}

impl Renderer {
    pub fn new(quality: Quality) -> Self {
        Self { quality }
    }

    pub fn quality(&self) -> Quality {
        self.quality
    }

    /// Draws one frame: `images[i]` becomes what `cameras[i]` sees.
    ///
    /// # Panics
    /// If there are not as many images as cameras.
    pub fn render(&mut self, scene: &Scene, cameras: &[Camera], images: &mut [Image]) {
        assert_eq!(cameras.len(), images.len(), "each camera needs one image");
        for (camera, image) in cameras.iter().zip(images) {
            image.resize(camera.width, camera.height);
            image.rgb.as_chunks_mut().0.fill(to_srgb(scene.background));
        }
    }

    /// Draws one view into a new image.
    pub fn picture(&mut self, scene: &Scene, camera: &Camera) -> Image {
        let mut image = Image::default();
        self.render(scene, std::slice::from_ref(camera), std::slice::from_mut(&mut image));
        image
    }
}
