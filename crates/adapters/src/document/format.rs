//! Which format a file is in.

use super::{DocumentError, Outcome};

#[derive(Clone, Copy)]
pub enum Container {
    Zip,
    Pdf,
}

#[derive(Clone, Copy)]
pub enum Markup {
    Html,
    /// Plain text or Markdown that holds tables in HTML.
    TextWithTables,
    Xml,
    Json,
}

pub const SAVE_AS_DOCUMENT: &str = "Save it as .docx, or as plain text.";
pub const COPY_THE_CELLS: &str = "Copy its cells into a text file.";
const TYPE_IT_OUT: &str = "Text is not recognised in pictures: give the protocol as text.";
pub const UNPACK: &str = "Unpack it, and give the protocol's own file.";

/// How a file begins, what it then is, and what to do about it.
const REFUSED: &[(&[u8], &str, &str)] = &[
    (b"{\\rtf", "an RTF file, which is not read", SAVE_AS_DOCUMENT),
    (
        b"\xd0\xcf\x11\xe0",
        "an old Office file (.doc, .xls) or one with a password, which is not read",
        "Save it as .docx with no password, or as plain text.",
    ),
    (b"%!PS", "a PostScript file, which is not read", "Save it as a PDF."),
    (b"\x89PNG", "a picture (PNG)", TYPE_IT_OUT),
    (b"\xff\xd8\xff", "a picture (JPEG)", TYPE_IT_OUT),
    (b"GIF8", "a picture (GIF)", TYPE_IT_OUT),
    (b"II*\0", "a picture (TIFF)", TYPE_IT_OUT),
    (b"MM\0*", "a picture (TIFF)", TYPE_IT_OUT),
    (b"\x1f\x8b", "a gzip archive", UNPACK),
    (b"\xfd7zXZ", "an xz archive", UNPACK),
    (b"7z\xbc\xaf", "a 7z archive", UNPACK),
    (b"Rar!\x1a", "a RAR archive", UNPACK),
];

/// Elements that a page, or a piece of one, begins with.
const WHOLE_PAGE: &str = "html|head|body|meta|title";
const PIECE: &str = "h1|h2|h3|h4|h5|h6|p|div|ol|ul|li|table|section|article|main|header|pre|style";
const XDL: &str = "xdl|synthesis|procedure|hardware|reagents|metadata";

/// `None` for what may be text.
pub fn container(bytes: &[u8]) -> Outcome<Option<Container>> {
    if let Some((_, what, hint)) = REFUSED.iter().find(|(start, ..)| bytes.starts_with(start)) {
        return Err(DocumentError::new(format!("is {what}"), hint));
    }
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06") {
        return Ok(Some(Container::Zip));
    }
    let start = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start();
    Ok(start.starts_with(b"%PDF-").then_some(Container::Pdf))
}

/// `None` for text that the reader takes as it is.
pub fn markup(text: &str, file_name: Option<&str>) -> Option<Markup> {
    let suffix = file_name.and_then(|name| name.rsplit_once('.')).map(|(_, end)| end);
    let named = |suffixes| suffix.is_some_and(|own| is_one_of(own, suffixes));
    let text = text.trim();
    let (declared, first) = first_element(text);
    let has_tags = || ["</", "<br", "<BR", "<p>", "<P>", "<li>"].iter().any(|t| text.contains(t));
    let is_piece = is_one_of(first, PIECE)
        && text.ends_with('>')
        && !named("md|markdown|rst")
        && !text.lines().any(|line| line.starts_with("# ") || line.starts_with("1. "));
    if is_one_of(first, WHOLE_PAGE) || (named("html|htm|xhtml") && has_tags()) || is_piece {
        Some(Markup::Html)
    } else if is_one_of(first, XDL) || declared || (named("xdl|xml") && !first.is_empty()) {
        Some(Markup::Xml)
    } else if is_json(text, named("json")) {
        Some(Markup::Json)
    } else {
        (text.contains("<table") || text.contains("<TABLE")).then_some(Markup::TextWithTables)
    }
}

pub fn is_one_of(word: &str, words: &str) -> bool {
    words.split('|').any(|own| own.eq_ignore_ascii_case(word))
}

fn is_json(text: &str, is_named: bool) -> bool {
    let mut marks = text.chars().filter(|c| !c.is_whitespace());
    match [marks.next(), marks.next(), marks.next()] {
        [Some('{'), Some('"'), _] | [Some('['), Some('{'), Some('"')] => true,
        [Some('{' | '['), ..] => is_named,
        _ => false,
    }
}

/// Whether the text declares itself XML, and the name of the element that it begins with.
fn first_element(mut text: &str) -> (bool, &str) {
    let mut declared = false;
    loop {
        let Some(tag) = text.trim_start().strip_prefix('<') else { return (declared, "") };
        let doctype = tag.get(..8).is_some_and(|own| own.eq_ignore_ascii_case("!doctype"));
        let end = if tag.starts_with("!--") { "-->" } else { "?>" };
        if doctype || !tag.starts_with(['!', '?']) {
            let tag = if doctype { tag[8..].trim_start() } else { tag };
            let name = tag.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or("");
            return (declared, name);
        }
        declared |= tag.starts_with("?xml");
        text = tag.split_once(end).map_or("", |(_, rest)| rest);
    }
}
