//! Lays out text for a terminal. Whatever it is given stays text: it cannot move the cursor.

use anstyle::{AnsiColor, Style};
use labwright_protocol::SOFT_BREAK;
use unicode_width::UnicodeWidthStr;

pub(super) const PLAIN: Style = Style::new();
pub(super) const STRONG: Style = Style::new().bold();
pub(super) const FAINT: Style = Style::new().dimmed();
pub(super) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(super) const WARY: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const BAD: Style = AnsiColor::Red.on_default().bold();

pub(super) type Cell = (Style, String);

pub(super) fn cell(style: Style, text: impl ToString) -> Cell {
    (style, harmless(&text.to_string()))
}

pub(super) fn mark(ok: bool) -> Cell {
    if ok { cell(GOOD, "✓") } else { cell(BAD, "✗") }
}

pub(super) fn harmless(text: &str) -> String {
    labwright_protocol::harmless(text).replace(SOFT_BREAK, " ")
}

/// At most so many characters of it.
pub(super) fn opening(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.into(),
    }
}

/// Like `1 step` and `2 steps`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Blocks of text with an empty line between them.
#[derive(Default)]
pub(super) struct Page(Vec<String>);

impl Page {
    /// Adds text that is already laid out.
    pub fn block(&mut self, text: String) {
        if !text.is_empty() {
            self.0.push(text);
        }
    }

    pub fn line<const N: usize>(&mut self, cells: [Cell; N]) {
        let words = cells.map(|(style, text)| format!("{style}{text}{style:#}"));
        self.block(words.join(" ") + "\n");
    }

    /// Adds rows in aligned columns, under `heading` if that is not empty. No rows, no heading.
    pub fn table<const N: usize>(
        &mut self,
        heading: &str,
        rows: impl IntoIterator<Item = [Cell; N]>,
    ) {
        let rows: Vec<_> = rows.into_iter().collect();
        let width = |column: usize| rows.iter().map(|row| row[column].1.width()).max().unwrap_or(0);
        let widths: [usize; N] = std::array::from_fn(width);
        let mut text = String::new();
        if !heading.is_empty() && !rows.is_empty() {
            text += &format!("{STRONG}{}{STRONG:#}\n", harmless(heading));
        }
        for row in &rows {
            let mut gap = 0;
            for ((style, words), width) in row.iter().zip(widths).filter(|(_, width)| *width > 0) {
                gap += 2;
                if !words.is_empty() {
                    text += &format!("{}{style}{words}{style:#}", " ".repeat(gap));
                    gap = 0;
                }
                gap += width - words.width();
            }
            text.push('\n');
        }
        self.block(text);
    }

    pub fn finish(self) -> String {
        self.0.join("\n")
    }
}
