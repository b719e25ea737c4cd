//! Paints text and flat shapes into textures.

use std::sync::{Arc, LazyLock};

use ab_glyph::{Font, FontRef, ScaleFont, point};
use glamx::Vec2;
use labwright_render::{Texture, Wrap};

static FONT: LazyLock<FontRef> = LazyLock::new(|| {
    FontRef::try_from_slice(dejavu::sans_condensed::bold()).expect("the built-in font is tested")
});

/// sRGB and alpha.
pub(super) type Rgba = [u8; 4];

/// Texels from the top left. Lengths are in texels, and a text's size is the height of its line.
#[derive(Debug, Clone)]
pub(super) struct Canvas {
    width: u32,
    height: u32,
    texels: Vec<Rgba>,
}

impl Canvas {
    pub fn new(size: Vec2, ground: Rgba) -> Self {
        let [width, height] = size.to_array().map(|side| (side.round() as u32).clamp(1, 4096));
        Self { width, height, texels: vec![ground; (width * height) as usize] }
    }

    /// A square, from the colour at each point of the unit square.
    pub fn painted(side: u32, colour: impl Fn(Vec2) -> [u8; 3]) -> Self {
        let texel = |index: u32| {
            let at = Vec2::new((index % side) as f32, (index / side) as f32);
            let [red, green, blue] = colour((at + 0.5) / side as f32);
            [red, green, blue, 255]
        };
        Self { width: side, height: side, texels: (0..side * side).map(texel).collect() }
    }

    pub fn size(&self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32)
    }

    /// A rectangle between two corners, exact to a fraction of a texel.
    pub fn fill(&mut self, low: Vec2, high: Vec2, ink: Rgba) {
        for y in low.y.floor() as i32..high.y.ceil() as i32 {
            for x in low.x.floor() as i32..high.x.ceil() as i32 {
                let corner = Vec2::new(x as f32, y as f32);
                self.blend(x, y, ink, (high.min(corner + 1.0) - low.max(corner)).element_product());
            }
        }
    }

    /// One line whose capitals are centred on the height of `at`. `anchor` is the share of its
    /// width that lies left of `at`.
    pub fn write(&mut self, line: &str, size: f32, at: Vec2, anchor: f32, ink: Rgba) {
        const CAPITAL_HEIGHT: f32 = 0.627;
        let font = FONT.as_scaled(size);
        let mut pen = point(at.x - anchor * size * width(line), at.y + size * CAPITAL_HEIGHT / 2.0);
        for character in line.chars() {
            let id = font.glyph_id(character);
            if let Some(glyph) = font.outline_glyph(id.with_scale_and_position(size, pen)) {
                let corner = glyph.px_bounds().min;
                glyph.draw(|x, y, cover| {
                    self.blend(corner.x as i32 + x as i32, corner.y as i32 + y as i32, ink, cover);
                });
            }
            pen.x += font.h_advance(id);
        }
    }

    pub fn write_centred(&mut self, paragraph: &Paragraph, centre: Vec2, ink: Rgba) {
        let first = -(paragraph.lines.len() as f32 - 1.0) / 2.0;
        for (index, line) in paragraph.lines.iter().enumerate() {
            let down = (first + index as f32) * paragraph.size;
            self.write(line, paragraph.size, centre + Vec2::Y * down, 0.5, ink);
        }
    }

    /// Turned a quarter anticlockwise, so that its text runs upwards.
    pub fn on_end(&self) -> Self {
        let texel = |index: u32| {
            let (x, y) = (index % self.height, index / self.height);
            self.texels[(x * self.width + self.width - 1 - y) as usize]
        };
        let texels = (0..self.width * self.height).map(texel).collect();
        Self { width: self.height, height: self.width, texels }
    }

    pub fn into_texture(self, wrap: Wrap) -> Arc<Texture> {
        let texture = Texture::new(self.width, self.height, self.texels, wrap);
        Arc::new(texture.expect("a canvas keeps its sides in range"))
    }

    fn blend(&mut self, x: i32, y: i32, ink: Rgba, cover: f32) {
        if (0..self.width as i32).contains(&x) && (0..self.height as i32).contains(&y) {
            let texel = &mut self.texels[y as usize * self.width as usize + x as usize];
            for (own, ink) in texel.iter_mut().zip(ink) {
                let change = (f32::from(ink) - f32::from(*own)) * cover.clamp(0.0, 1.0);
                *own = (f32::from(*own) + change).round() as u8;
            }
        }
    }
}

/// Text broken into lines.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Paragraph {
    pub lines: Vec<String>,
    pub size: f32,
}

impl Paragraph {
    /// The text at the largest size, up to `largest`, at which it fits. Words are broken only when
    /// they would otherwise be tiny, and what cannot fit even at `smallest` ends in an ellipsis.
    pub fn fitted(text: &str, room: Vec2, smallest: f32, largest: f32) -> Self {
        const LONGEST: usize = 400;
        let printable: String =
            text.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c }).collect();
        let words: Vec<_> = printable.split_whitespace().collect();
        let widest = words.iter().map(|word| width(word)).fold(0.0, f32::max);
        let mut size = largest.min(room.y).min((0.999 * room.x / widest).max(smallest * 1.5));
        loop {
            let mut lines = wrapped(&words, room.x / size);
            let most = ((room.y / size) as usize).max(1);
            if lines.len() <= most {
                return Self { lines, size };
            }
            if size <= smallest {
                lines.truncate(most);
                let last = &mut lines[most - 1];
                while (width(last) + width("…")) * size > room.x && last.pop().is_some() {}
                last.push('…');
                return Self { lines, size };
            }
            size *= 0.95;
        }
    }

    pub fn height(&self) -> f32 {
        self.size * self.lines.len() as f32
    }

    pub fn width(&self) -> f32 {
        self.size * self.lines.iter().map(|line| width(line)).fold(0.0, f32::max)
    }
}

/// Of a line at size 1.
pub(super) fn width(line: &str) -> f32 {
    let font = FONT.as_scaled(1.0);
    line.chars().map(|character| font.h_advance(font.glyph_id(character))).sum()
}

fn wrapped(words: &[&str], room: f32) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if width(line) + width(" ") + width(word) <= room => line.push(' '),
            _ => lines.push(String::new()),
        }
        for character in word.chars() {
            let line = lines.last_mut().expect("a line was just begun");
            line.push(character);
            if line.chars().count() > 1 && width(line) > room {
                line.pop();
                lines.push(character.into());
            }
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROOM: Vec2 = Vec2::new(240.0, 150.0);

    #[test]
    fn the_font_has_the_signs_of_chemistry() {
        for sign in "µμ°%±×·→αβΔΩ₀₁₂₃₄₉⁰²³⁺⁻éñüßЖ…".chars() {
            assert_ne!(FONT.glyph_id(sign).0, 0, "{sign}");
        }
    }

    #[test]
    fn any_text_fits_its_room() {
        let (word, story) = ("x".repeat(5000), "sodium chloride ".repeat(300));
        for text in ["", " \n\t", "A", "0.1 M CuSO₄·5H₂O", "水", "a\0b", &word, &story] {
            let paragraph = Paragraph::fitted(text, ROOM, 16.0, 90.0);
            assert!(paragraph.width() <= ROOM.x && paragraph.height() <= ROOM.y, "{paragraph:?}");
        }
    }

    #[test]
    fn words_stay_whole_and_only_the_overlong_is_cut() {
        let lines = |text: &str| Paragraph::fitted(text, ROOM, 16.0, 90.0).lines;
        assert_eq!(lines("Potassium permanganate"), ["Potassium", "permanganate"]);
        assert!(lines(&"salt ".repeat(200)).concat().ends_with('…'));
    }
}
