//! Lines, as headings, items and paragraphs.

use super::grid;
use super::lines::{Line, Page, body_size};
use crate::document::block::{Block, Kind};
use crate::document::inline::{Inline, Style};
use crate::document::numbering::BULLET;

const BULLETS: &str = "•◦▪▫■□●○‣⁃·∙-–—*✓✔☐➢\u{fffd}";
/// How much larger than the body a heading is.
const LARGER: f64 = 1.13;
/// In ems, between baselines: up to this, lines are of one paragraph in single spacing.
const CLOSE: f64 = 1.48;
/// In ems: a short word, for a line that lacks only that much of being full.
const SLACK: f64 = 1.0;

/// A bullet, or a number or letter with its mark.
pub fn is_marker(word: &str) -> bool {
    let mut letters = word.chars();
    if let (Some(only), None) = (letters.next(), letters.next()) {
        return BULLETS.contains(only) || matches!(only, '\u{e000}'..='\u{f8ff}' | 'o');
    }
    let Some(label) = word.strip_suffix(['.', ')']).map(|own| own.trim_start_matches('(')) else {
        return false;
    };
    let is_number = label.split('.').all(|own| own.len() < 4 && own.parse::<u8>().is_ok());
    let is_letter = label.len() == 1 && label.starts_with(|c: char| c.is_ascii_alphabetic());
    is_number || is_letter || (!label.is_empty() && label.chars().all(|c| "ivx".contains(c)))
}

/// Adds a line to those before it. Programs that draw no spaces are those that break words.
pub fn join(text: &mut String, line: &str, has_spaces: bool) {
    let mut before = text.chars().rev();
    match (before.next(), before.next()) {
        (Some('\u{ad}'), _) => drop(text.pop()),
        (Some('-'), Some('a'..='z')) if !has_spaces && line.starts_with(char::is_lowercase) => {
            text.pop();
        }
        (Some('-' | '–' | '/' | '‐'), Some(letter)) if letter != ' ' => {}
        _ => text.push(' '),
    }
    *text += line;
}

/// A line, with what its place on the page tells.
struct Placed {
    text: String,
    /// Its bullet or number, if it begins with what may be one.
    marker: Option<String>,
    /// The marker stands apart from the words, which no wrapped line's first word does.
    is_tabbed: bool,
    is_bold: bool,
    left: f64,
    /// Where the words after any marker begin.
    words_left: f64,
    /// How much more it could have held.
    room: f64,
    first_word: f64,
    size: f64,
    /// In ems below the line before it; `None` at the top of a column.
    drop: Option<f64>,
}

struct Writer {
    blocks: Vec<Block>,
    /// They wait for the end of the paragraph that they came within.
    comments: Vec<Block>,
    above: Option<Placed>,
    /// Where the marker of each open item is.
    indents: Vec<f64>,
    number: u32,
    body: f64,
    largest: f64,
    spacing: f64,
    has_columns: bool,

    has_spaces: bool,
}

pub fn blocks(pages: Vec<Page>, has_spaces: bool) -> Vec<Block> {
    let columns = || pages.iter().flat_map(|page| &page.columns);
    let drops = columns()
        .flat_map(|own| own.windows(2))
        .map(|two| (two[1].baseline - two[0].baseline) / two[1].size);
    let mut writer = Writer {
        blocks: Vec::new(),
        comments: Vec::new(),
        above: None,
        indents: Vec::new(),
        number: 0,
        body: body_size(&pages),
        largest: columns().flatten().map(|own| own.size).fold(0.0, f64::max),
        spacing: CLOSE.max(1.1 * drops.filter(|own| *own > 1.0).fold(2.4, f64::min)),
        has_columns: pages.iter().any(|page| page.columns.len() > 1),
        has_spaces,
    };
    for page in &pages {
        writer.comments.extend(page.comments.iter().cloned());
        for column in &page.columns {
            writer.column(column, page);
        }
    }
    writer.blocks.append(&mut writer.comments);
    writer.blocks
}

impl Writer {
    fn column(&mut self, lines: &[Line], page: &Page) {
        let left = lines.iter().map(Line::left).fold(f64::INFINITY, f64::min);
        let longest = lines.iter().map(Line::right).fold(f64::NEG_INFINITY, f64::max);
        // Where no line is full, the right margin is taken to be like the left.
        let mirrored = page.corners[1][0] - (left - page.corners[0][0]);
        let is_short = !self.has_columns && longest < mirrored - 4.0 * self.body;
        let right = if is_short { mirrored } else { longest };
        if self.has_columns {
            self.indents.clear();
        }
        let mut at = 0;
        while at < lines.len() {
            if let Some((rows, height)) = grid::table(&lines[at..], &page.rules, self.has_spaces) {
                self.blocks.append(&mut self.comments);
                self.blocks.extend(rows);
                (self.above, at) = (None, at + height);
                continue;
            }
            let drop = at
                .checked_sub(1)
                .map(|above| (lines[at].baseline - lines[above].baseline) / lines[at].size);
            self.line(&lines[at], right, drop);
            at += 1;
        }
    }

    fn line(&mut self, line: &Line, right: f64, drop: Option<f64>) {
        let mut inline = Inline::default();
        let mut end = line.left();
        for piece in &line.pieces {
            inline.push(
                if piece.left - end > 2.0 * line.size { "\t" } else { " " },
                Style::default(),
            );
            piece.write(&mut inline);
            end = piece.right;
        }
        let mut gathered = inline.take();
        // A long number may touch its item: "10.Add".
        if let Some((number, words)) = gathered.text.split_once('.')
            && number.parse::<u8>().is_ok()
            && words.starts_with(char::is_uppercase)
        {
            gathered.text.insert(number.len() + 1, ' ');
        }
        if let Some(first) = gathered.text.split_whitespace().next() {
            let is_tabbed = line.pieces.len() > 1 && line.pieces[0].text() == first;
            let marker = is_marker(first)
                && (is_tabbed || first != "o")
                && first.len() < gathered.text.len();
            let per_letter = (line.right() - line.left()) / gathered.text.chars().count() as f64;
            let placed = Placed {
                marker: marker.then(|| first.into()),
                is_tabbed,
                is_bold: gathered.is_bold,
                left: line.left(),
                words_left: if marker && is_tabbed { line.pieces[1].left } else { line.left() },
                room: right - line.right(),
                first_word: per_letter.min(0.6 * line.size) * first.chars().count() as f64,
                size: line.size,
                drop,
                text: gathered.text.clone(),
            };
            self.place(&placed, &gathered.emphasised());
            self.above = Some(placed);
        }
        self.comments.extend(gathered.remarks);
    }

    fn place(&mut self, line: &Placed, emphasised: &str) {
        let is_close = line.drop.is_none_or(|drop| drop < self.spacing);
        let is_like = |above: &&Placed| is_close && (above.size / line.size - 1.0).abs() < 0.08;
        let above = self.above.as_ref().filter(is_like);
        if let Some(last) = self
            .blocks
            .last_mut()
            .filter(|_| above.is_some_and(|own| wraps(own, line, self.number)))
        {
            if let Some(words) = last.text.strip_prefix("**").and_then(|own| own.strip_suffix("**"))
            {
                last.text = words.into();
            }
            return join(&mut last.text, &line.text, self.has_spaces);
        }
        self.blocks.append(&mut self.comments);
        let is_heading = line.size > LARGER * self.body && line.text.len() < 200;
        let reach = if line.marker.is_some() { 0.9 } else { 0.3 };
        self.indents.retain(|own| *own < line.left - reach * line.size);
        let depth = self.indents.len();
        let block = match &line.marker {
            _ if is_heading => {
                Block::new(Kind::Heading(if line.size >= self.largest { 1 } else { 2 }), &line.text)
            }
            Some(marker) => {
                self.indents.push(line.left);
                self.number = number_of(marker).unwrap_or(self.number);
                let label = if marker.ends_with(['.', ')']) { marker } else { BULLET };
                Block::item(label, line.text[marker.len()..].trim_start()).within(depth)
            }
            None => {
                let is_next = above.is_some_and(|own| {
                    own.is_bold == line.is_bold && (own.marker.is_none() || depth > 0)
                });
                Block::new(if is_next { Kind::NextLine } else { Kind::Paragraph }, emphasised)
                    .within(depth)
            }
        };
        self.blocks.push(block);
    }
}

fn number_of(marker: &str) -> Option<u32> {
    marker.trim_matches(['(', ')', '.']).parse().ok()
}

/// Whether `line` is there only because `above` was full. `number` is that of the latest item.
fn wraps(above: &Placed, line: &Placed, number: u32) -> bool {
    let is_full = above.room < line.first_word + SLACK * line.size && !above.text.contains('\t');
    let has_ended = above.text.ends_with(['.', ':', '!', '?']);
    let hangs = above.marker.is_some()
        && line.left > above.left + 0.5 * line.size
        && (!above.is_tabbed || (line.left - above.words_left).abs() < 0.5 * line.size);
    match &line.marker {
        // As in "adjust to pH / 7. Then stir".
        Some(marker) => {
            let is_next = number_of(marker).is_none_or(|own| own == 1 || own == number + 1);
            is_full && !has_ended && !line.is_tabbed && !is_next
        }
        // A line that begins with a capital may be the next of a list with no marks.
        None => {
            let carries_on = hangs
                || has_ended
                || !line.text.starts_with(char::is_uppercase)
                || above.text.rsplit(' ').next().is_some_and(|own| LEADS_ON.contains(&own));
            // A range may be broken at its hyphen, however narrow the paragraph is.
            let is_broken = above
                .text
                .strip_suffix(['-', '–'])
                .is_some_and(|own| own.ends_with(char::is_alphanumeric));
            is_broken || is_full && carries_on && (above.is_bold == line.is_bold || !has_ended)
        }
    }
}

const LEADS_ON: &[&str] =
    &["of", "the", "a", "to", "in", "with", "and", "g", "mg", "mL", "ml", "M", "mM"];
