//! Word and OpenDocument files: XML in a zip archive.

mod open_document;
mod open_styles;
mod word;
mod word_lists;
mod word_styles;

use std::io::Read;

use flate2::bufread::DeflateDecoder;
use rawzip::{CompressionMethod, ZipArchive};

use super::block::Block;
use super::format::{COPY_THE_CELLS, SAVE_AS_DOCUMENT, UNPACK};
use super::xml::{self, Element};
use super::{DocumentError, MOST_MARKUP_BYTES, Outcome, plain};

/// A part that only such an archive has, what it then is, and what to do about it.
const OTHER_ARCHIVES: &[(&str, &str, &str)] = &[
    ("xl/workbook.xml", "a spreadsheet", COPY_THE_CELLS),
    ("ppt/presentation.xml", "a presentation", "Save it as a PDF, or as plain text."),
    ("Index/Document.iwa", "a Pages or Numbers file", SAVE_AS_DOCUMENT),
];

pub fn read(bytes: &[u8]) -> Outcome<Vec<Block>> {
    let text = |name: &str| part(bytes, name)?.map(|own| plain::decode(&own)).transpose();
    let text_or_none = |name: &str| Ok(text(name)?.unwrap_or_else(|| "<none/>".into()));
    let refuse =
        |what: &str, hint| DocumentError::new(format!("is {what}, which is not read"), hint);
    for (name, what, hint) in OTHER_ARCHIVES {
        if part(bytes, name)?.is_some() {
            return Err(refuse(what, hint));
        }
    }
    if let Some(body) = text(&main_part(&text_or_none("_rels/.rels")?)?)? {
        let others = ["styles", "numbering", "footnotes", "endnotes"];
        let others = others.map(|name| text_or_none(&format!("word/{name}.xml")));
        let [styles, numbering, footnotes, endnotes] = others;
        return word::read(&body, &styles?, &numbering?, [&footnotes?, &endnotes?]);
    }
    match text("mimetype")?.as_deref().and_then(|own| own.split_once("opendocument.")) {
        Some((_, kind)) if kind.starts_with("text") => {
            if text_or_none("META-INF/manifest.xml")?.contains("encryption-data") {
                return Err(DocumentError::new("is encrypted", "Save a copy with no password."));
            }
            open_document::read(&text_or_none("content.xml")?, &text_or_none("styles.xml")?)
        }
        Some((_, kind)) if kind.starts_with("spreadsheet") => {
            Err(refuse("a spreadsheet", COPY_THE_CELLS))
        }
        Some(_) => Err(refuse("a drawing or a presentation", SAVE_AS_DOCUMENT)),
        None => Err(refuse("a zip archive", UNPACK)),
    }
}

/// Word on the web calls it `word/document2.xml`.
fn main_part(relationships: &str) -> Outcome<String> {
    let document = xml::parse(relationships, "XML")?;
    let mut all = document.root_element().elements();
    let main = all.find(|own| own.get("Type").is_some_and(|own| own.ends_with("/officeDocument")));
    let target = main.and_then(|own| own.get("Target")).unwrap_or("word/document.xml");
    Ok(target.trim_start_matches('/').into())
}

fn part(bytes: &[u8], name: &str) -> Outcome<Option<Vec<u8>>> {
    let damaged = |error: rawzip::Error| DocumentError::damaged("zip archive", error);
    let archive = ZipArchive::from_slice(bytes).map_err(damaged)?;
    let mut entries = archive.entries();
    while let Some(entry) = entries.next_entry().map_err(damaged)? {
        let path = entry.file_path();
        let path = path.as_ref().iter().map(|byte| if *byte == b'\\' { b'/' } else { *byte });
        if !path.eq(name.bytes()) {
            continue;
        }
        let packed = archive.get_entry(entry.wayfinder()).map_err(damaged)?;
        let unpacked: Box<dyn Read> = match entry.compression_method() {
            CompressionMethod::STORE => Box::new(packed.data()),
            _ => Box::new(DeflateDecoder::new(packed.data())),
        };
        // The size that the archive states may be a lie.
        let mut part = Vec::new();
        let mut reader = packed.verifying_reader(unpacked).take(MOST_MARKUP_BYTES as u64 + 1);
        reader.read_to_end(&mut part).map_err(|own| DocumentError::damaged("zip archive", own))?;
        if part.len() > MOST_MARKUP_BYTES {
            let most = MOST_MARKUP_BYTES >> 20;
            return Err(DocumentError::too_much(format!("unpacks to over {most} MiB of text")));
        }
        return Ok(Some(part));
    }
    Ok(None)
}
