//! What one camera sees.

/// Which parts of an [`Image`] are filled in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Channels {
    #[default]
    All,
    Color,
}

/// Colour, depth and ids of one view, row by row from the top left. The renderer sizes it to the
/// camera.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Image {
    /// Pixels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// Three sRGB bytes a pixel.
    pub rgb: Vec<u8>,
    /// Metres along the optical axis to the nearest solid item at the pixel's centre; infinite
    /// where there is none.
    pub depth: Vec<f32>,
    /// That item's id; 0 where there is none.
    pub ids: Vec<u32>,
}

impl Image {
    /// Where pixel (`column`, `row`) lies in `depth` and `ids`.
    pub fn index(&self, column: u32, row: u32) -> usize {
        row as usize * self.width as usize + column as usize
    }

    /// The sRGB bytes of one pixel.
    pub fn pixel(&self, column: u32, row: u32) -> [u8; 3] {
        let first = 3 * self.index(column, row);
        [self.rgb[first], self.rgb[first + 1], self.rgb[first + 2]]
    }

    pub(crate) fn resize(&mut self, width: u32, height: u32, channels: Channels) {
        let pixels = width as usize * height as usize;
        let measured = if channels == Channels::All { pixels } else { 0 };
        (self.width, self.height) = (width, height);
        self.rgb.resize(3 * pixels, 0);
        self.depth.resize(measured, f32::INFINITY);
        self.ids.resize(measured, 0);
    }

    pub(crate) fn channels(&self) -> Channels {
        if self.depth.is_empty() { Channels::Color } else { Channels::All }
    }
}
