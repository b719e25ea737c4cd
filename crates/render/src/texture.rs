//! Images laid on meshes.

use crate::Error;

/// What texture coordinates outside 0..=1 show.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wrap {
    Repeat,
    Clamp,
}

/// A mipmapped image of any size. Texture coordinates (0, 0) are its top left corner, (1, 1) its bottom right.
#[derive(Debug, Clone, PartialEq)]
pub struct Texture {
    width: u32,
    height: u32,
    wrap: Wrap,
    texels: Vec<[u8; 4]>,
}

impl Texture {
    const MAX_SIDE: u32 = 8192;

    /// From sRGB texels with straight (not premultiplied) alpha, row by row from the top left.
    pub fn new(width: u32, height: u32, texels: Vec<[u8; 4]>, wrap: Wrap) -> Result<Self, Error> {
        if ![width, height].iter().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            return Err(Error::TextureSize { width, height, max: Self::MAX_SIDE });
        }
        if texels.len() != (width * height) as usize {
            return Err(Error::TexelCount { width, height, given: texels.len() });
        }
        Ok(Self { width, height, wrap, texels })
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn height(&self) -> u32 {
        self.height
    }

    pub fn wrap(&self) -> Wrap {
        self.wrap
    }

    /// The texels that it was made from.
    pub fn texels(&self) -> &[[u8; 4]] {
        &self.texels
    }
}
