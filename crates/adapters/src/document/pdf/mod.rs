//! The text layer of a PDF.
//!
//! `content` finds the glyphs of a page and `pieces` joins them. `lines` puts the pieces in
//! reading order, `margins` sets aside what is on every page, and `prose` and `grid` find the
//! paragraphs and the tables.

mod content;
mod font;
mod geometry;
mod grid;
mod lines;
mod margins;
mod pieces;
mod prose;
mod widths;

use lopdf::{Document, LoadOptions};

use super::block::Block;
use super::{DocumentError, MOST_MARKUP_BYTES, Outcome};

const MOST_PAGES: usize = 300;

pub fn read(bytes: &[u8]) -> Outcome<Vec<Block>> {
    let encrypted = || DocumentError::new("is an encrypted PDF", "Save a copy with no password.");
    let options = LoadOptions::with_max_decompressed_size(MOST_MARKUP_BYTES);
    let document =
        Document::load_mem_with_options(bytes, options).map_err(|error| match error {
            lopdf::Error::Decryption(_) => encrypted(),
            error => unreadable(error),
        })?;
    // One that opens with no password has been decrypted by now.
    if document.trailer.has(b"Encrypt") && !document.was_encrypted() {
        return Err(encrypted());
    }
    let ids: Vec<_> = document.page_iter().take(MOST_PAGES + 1).collect();
    match ids.len() {
        0 => return Err(DocumentError::damaged("PDF", "it has no pages")),
        1..=MOST_PAGES => {}
        _ => return Err(DocumentError::too_much(format!("has over {MOST_PAGES} pages"))),
    }
    let mut interpreter = content::Interpreter::new(&document);
    let drawn: Vec<_> = ids.into_iter().map(|id| interpreter.page(id)).collect::<Outcome<_>>()?;

    let letters = || drawn.iter().flat_map(|page| &page.glyphs).filter(|own| !own.is_space());
    let unknown = letters().filter(|own| own.text.starts_with('\u{fffd}')).count();
    let hint = "Give the file that it was made from, or the protocol as text.";
    match letters().count() {
        0 => return Err(DocumentError::new("is a PDF with no text layer, such as a scan", hint)),
        all if unknown * 3 > all => {
            return Err(DocumentError::new("is a PDF whose fonts do not name their letters", hint));
        }
        _ => {}
    }
    let has_spaces = drawn.iter().flat_map(|page| &page.glyphs).any(content::Glyph::is_space);
    let mut pages: Vec<_> =
        drawn.into_iter().map(|own| lines::Page::new(own, has_spaces)).collect();
    margins::set_aside(&mut pages);
    Ok(prose::blocks(pages, has_spaces))
}

fn unreadable(error: lopdf::Error) -> DocumentError {
    match error {
        lopdf::Error::Decompress(lopdf::DecompressError::MemoryLimitExceeded { .. }) => too_big(),
        error => DocumentError::damaged("PDF", error),
    }
}

fn too_big() -> DocumentError {
    DocumentError::too_much(format!(
        "unpacks to over {} MiB of text and drawing",
        MOST_MARKUP_BYTES >> 20
    ))
}
