//! How a surface answers light.

use std::sync::Arc;

use crate::{Color, Texture};

/// How light passes, or does not pass, through a surface.
///
/// Only the front of a triangle (the side from which its corners run anticlockwise) is drawn,
/// except for glass.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Surface {
    /// Lit, and hides what is behind it.
    Opaque,
    /// Shows its own colour whatever the light, like a display.
    Unlit,
    /// Lit, and blended by its texture's alpha: a label or graduations. It shows over a surface
    /// that it lies on.
    Decal,
    /// Clear when faced, more reflective and darker towards its silhouette. Both sides of a
    /// triangle are drawn.
    /// `opacity` is how much of the colour one wall shows when faced: about 0.03 for clear glass,
    /// 0.3 for frosted plastic, 0.7 for amber glass.
    Glass { opacity: f32 },
    /// The closed body of a liquid, which tints what is behind it by its colour.
    /// `opacity` is how much of that it hides: about 0.15 for water, 0.5 for a dye, 1 for milk.
    Liquid { opacity: f32 },
}

impl Surface {
    /// Whether what is behind it shows through.
    pub(crate) fn is_translucent(self) -> bool {
        !matches!(self, Self::Opaque | Self::Unlit)
    }
}

/// The look of an item.
#[derive(Debug, Clone, PartialEq)]
pub struct Material {
    pub surface: Surface,
    pub color: Color,
    /// Multiplies the colour, by the mesh's texture coordinates.
    pub texture: Option<Arc<Texture>>,
    /// Strength of highlights and reflections: 0 for none, 0.5 for plastic, 1 for glass.
    pub specular: f32,
    /// Sharpness of highlights and reflections, from 0 (broad) to 1 (polished).
    pub gloss: f32,
    /// From 0 to 1: how far reflections take the colour and replace diffuse light.
    pub metallic: f32,
}

impl Material {
    /// Paper, rubber, a painted wall. The cheapest to draw.
    pub fn matte(color: Color) -> Self {
        Self {
            surface: Surface::Opaque,
            color,
            texture: None,
            specular: 0.0,
            gloss: 0.0,
            metallic: 0.0,
        }
    }

    /// Plastic, enamel, porcelain.
    pub fn plastic(color: Color, gloss: f32) -> Self {
        Self { specular: 0.5, gloss, ..Self::matte(color) }
    }

    /// Bare metal.
    pub fn metal(color: Color, gloss: f32) -> Self {
        Self { specular: 1.0, gloss, metallic: 1.0, ..Self::matte(color) }
    }

    /// See [`Surface::Unlit`].
    pub fn unlit(color: Color) -> Self {
        Self { surface: Surface::Unlit, ..Self::matte(color) }
    }

    /// See [`Surface::Decal`].
    pub fn decal(texture: Arc<Texture>) -> Self {
        Self { surface: Surface::Decal, ..Self::matte(Color::ONE) }.with_texture(texture)
    }

    /// See [`Surface::Glass`].
    pub fn glass(color: Color, opacity: f32) -> Self {
        Self {
            surface: Surface::Glass { opacity },
            specular: 1.0,
            gloss: 0.9,
            ..Self::matte(color)
        }
    }

    /// See [`Surface::Liquid`].
    pub fn liquid(color: Color, opacity: f32) -> Self {
        Self {
            surface: Surface::Liquid { opacity },
            specular: 0.6,
            gloss: 0.85,
            ..Self::matte(color)
        }
    }

    /// The same material with a texture.
    pub fn with_texture(self, texture: Arc<Texture>) -> Self {
        Self { texture: Some(texture), ..self }
    }
}
