//! What one camera sees.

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

    pub(crate) fn resize(&mut self, width: u32, height: u32) {
        let pixels = width as usize * height as usize;
        (self.width, self.height) = (width, height);
        self.rgb.resize(3 * pixels, 0);
        self.depth.resize(pixels, f32::INFINITY);
        self.ids.resize(pixels, 0);
    }
}
