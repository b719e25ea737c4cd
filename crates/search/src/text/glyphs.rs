//! What a text looks like in print.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, ScaleFont, point};

use super::sheet::Sheet;

static FONT: LazyLock<FontRef> = LazyLock::new(|| {
    FontRef::try_from_slice(dejavu::sans_condensed::bold()).expect("the built-in font is tested")
});

/// The height of a capital, as a share of a line's.
pub(super) const CAPITAL: f32 = 0.627;
const MOST_WORDS: usize = 8;

/// Cut to its ink, in each way that wrapping at some width would break it.
pub(super) fn layouts(text: &str) -> Vec<Sheet> {
    const SIZE: f32 = 28.0;
    let words: Vec<_> = text.split_whitespace().take(MOST_WORDS).collect();
    let spans =
        (0..words.len()).flat_map(|first| (first..words.len()).map(move |last| first..=last));
    let mut all: Vec<_> =
        spans.map(|own| wrapped(&words, width(&words[own].join(" "), SIZE) + 0.1, SIZE)).collect();
    all.sort();
    all.dedup();
    let print = |lines: &Vec<String>| {
        let widest = lines.iter().map(|own| width(own, SIZE)).fold(0.0, f32::max) + SIZE;
        let mut sheet = Sheet::from_fn(
            (widest as usize).min(2000),
            (lines.len() + 1) * SIZE as usize,
            |_, _| 0.0,
        );
        for (row, line) in lines.iter().enumerate() {
            write(
                &mut sheet,
                line,
                SIZE,
                [(widest - width(line, SIZE)) / 2.0, (row + 1) as f32 * SIZE],
            );
        }
        sheet.trimmed()
    };
    all.iter().filter_map(print).collect()
}

/// As wide as it advances, with its foot on the row `baseline`.
pub(super) fn glyph(character: char, size: f32, (height, baseline): (usize, f32)) -> Sheet {
    let text = character.to_string();
    let mut sheet =
        Sheet::from_fn(width(&text, size).round().max(1.0) as usize, height, |_, _| 0.0);
    write(&mut sheet, &text, size, [0.0, baseline]);
    sheet
}

pub(super) fn write(sheet: &mut Sheet, line: &str, size: f32, [mut x, baseline]: [f32; 2]) {
    let font = FONT.as_scaled(size);
    for id in line.chars().map(|own| font.glyph_id(own)) {
        if let Some(outline) =
            font.outline_glyph(id.with_scale_and_position(size, point(x, baseline)))
        {
            let corner = outline.px_bounds().min;
            outline.draw(|column, row, cover| {
                let (column, row) = (corner.x + column as f32, corner.y + row as f32);
                if (0.0..sheet.width as f32).contains(&column)
                    && (0.0..sheet.height as f32).contains(&row)
                {
                    sheet.cells[row as usize * sheet.width + column as usize] += cover;
                }
            });
        }
        x += font.h_advance(id);
    }
}

pub(super) fn width(line: &str, size: f32) -> f32 {
    let font = FONT.as_scaled(size);
    line.chars().map(|own| font.h_advance(font.glyph_id(own))).sum()
}

fn wrapped(words: &[&str], room: f32, size: f32) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if width(&format!("{line} {word}"), size) <= room => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word.to_string()),
        }
    }
    lines
}
