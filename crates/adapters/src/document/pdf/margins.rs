//! Headers, footers and page numbers, which would break into the sentences that cross a page.

use std::collections::HashMap;

use super::lines::{Line, Page, body_size};
use super::prose::is_marker;
use crate::document::block::Block;

/// Of a page's height, at its top and at its bottom.
const MARGIN: f64 = 0.11;
/// In points: no text proper is printed nearer to the edge.
const EDGE: f64 = 32.0;
/// In points: a word processor's header is above this, and its text below.
const HEADER: f64 = 60.0;
/// How many ems from the text a header stands, at least.
const APART: f64 = 1.7;

/// Makes comments of them, so that they are still shown.
pub fn set_aside(pages: &mut [Page]) {
    let body = body_size(pages);
    let mut counts = HashMap::new();
    for page in pages.iter() {
        for line in page.columns.iter().flatten().filter(|own| in_margin(page.corners, own)) {
            *counts.entry(likeness(line)).or_insert(0) += 1;
        }
    }
    for (number, page) in pages.iter_mut().enumerate() {
        let largest = page.columns.iter().flatten().map(|own| own.size).fold(0.0, f64::max);
        let [[_, top], [_, bottom]] = page.corners;
        let mut baselines: Vec<_> = page.columns.iter().flatten().map(|own| own.baseline).collect();
        baselines.sort_by(f64::total_cmp);
        let is_furniture = |line: &Line| {
            let is_high = line.baseline - top < bottom - line.baseline;
            let inwards = match is_high {
                true => baselines.get(baselines.partition_point(|own| *own < line.baseline + 1.0)),
                false => {
                    baselines[..baselines.partition_point(|own| *own < line.baseline - 1.0)].last()
                }
            };
            let is_apart = inwards.is_none_or(|own| (own - line.baseline).abs() > APART * body);
            let at_edge = (line.baseline - top).min(bottom - line.baseline) < EDGE;
            let text = line.text();
            let may_be_step = has_amount(&text)
                || text.ends_with('.')
                || text.split(' ').next().is_some_and(is_marker);
            let recurs = counts.get(&likeness(line)).is_some_and(|count| *count > 1);
            let is_over_title =
                number == 0 && line.baseline - top < HEADER && line.size < 0.8 * largest;
            let is_small = line.size < 0.9 * body;
            let is_numbered =
                line.pieces.iter().any(|own| is_page_number(&own.text(), line.pieces.len() == 1));
            (is_apart || is_small)
                && (is_numbered
                    || !may_be_step && (recurs || is_over_title || (at_edge && is_small)))
        };
        for column in &mut page.columns {
            let aside =
                column.extract_if(.., |own| in_margin(page.corners, own) && is_furniture(own));
            page.comments.extend(aside.map(|own| Block::comment(&own.text())));
        }
    }
}

fn in_margin([[_, top], [_, bottom]]: [[f64; 2]; 2], line: &Line) -> bool {
    // TeX puts a page's number well up from its foot.
    let is_low_number = bottom - line.baseline < 2.0 * MARGIN * (bottom - top)
        && line.pieces.len() == 1
        && (line.left() - line.right()).abs() < 2.0 * line.size;
    is_low_number || (line.baseline - top).min(bottom - line.baseline) < MARGIN * (bottom - top)
}

/// Its place and its words, but for the numbers that change from page to page.
fn likeness(line: &Line) -> (i64, String) {
    let text = line.text();
    let words = text.trim_end_matches(|c: char| c.is_ascii_digit() || " /".contains(c));
    ((line.baseline / 2.0).round() as i64, words.into())
}

fn has_amount(text: &str) -> bool {
    let after_numbers = text.split(|c: char| c.is_ascii_digit()).skip(1);
    let mut units =
        after_numbers.filter_map(|own| own.trim_start().split(|c: char| !c.is_alphabetic()).next());
    units.any(|own| {
        ["g", "mg", "µg", "μg", "l", "ml", "µl", "μl", "ul", "min", "s", "h"]
            .contains(&&*own.to_lowercase())
    })
}

/// Like "Page 2 of 5", or all by itself "2", "- 2 -" and "2/5".
fn is_page_number(text: &str, is_alone: bool) -> bool {
    let text = text.to_lowercase();
    let rest = text.replace("page", "").replace("of", "");
    let is_bare = rest.chars().all(|c| c.is_ascii_digit() || " /-–—|".contains(c));
    is_bare && rest.contains(|c: char| c.is_ascii_digit()) && (is_alone || text.contains("page"))
}
