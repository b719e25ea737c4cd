//! Protocol files in any format, as text.
//!
//! Each format becomes `Block`s, which are written as Markdown. The text of HTML, XDL and JSON
//! keeps the line numbers of its file.

mod block;
mod format;
mod html;
mod inline;
mod numbering;
mod office;
mod pdf;
mod plain;
mod protocols_io;
mod repair;
mod table;
mod xdl;
mod xml;

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use block::Block;
use format::{Container, Markup};

/// Room for a Word file or a PDF with its pictures.
pub const MOST_BYTES: u64 = 32 << 20;
/// Of text with its markup: a web page, or a part of a Word file once it is unpacked.
const MOST_MARKUP_BYTES: usize = 8 << 20;
/// Of the text that comes out, which is more than the reader takes.
const MOST_TEXT_BYTES: usize = 1 << 20;
/// Beyond this, the lines of markup alone would near the reader's limit.
const MOST_KEPT_LINES: usize = 8000;
/// Of elements within elements.
const MOST_DEPTH: usize = 256;
/// A library that takes longer than this is taken to hang.
const PATIENCE: Duration = Duration::from_secs(30);
const STACK_BYTES: usize = 32 << 20;

/// Why a file gives no text. The message follows the file's name: "a.pdf is encrypted".
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct DocumentError(String);

type Outcome<T> = Result<T, DocumentError>;

impl DocumentError {
    fn new(cause: impl std::fmt::Display, hint: &str) -> Self {
        Self(format!("{cause}\n{hint}"))
    }

    fn too_much(what: impl std::fmt::Display) -> Self {
        Self::new(format!("{what}, which is too long"), "Keep only the protocol itself.")
    }

    fn too_deep() -> Self {
        let cause = format!("has elements nested more than {MOST_DEPTH} deep");
        Self::new(cause, "Save it as plain text.")
    }

    fn damaged(format: &str, why: impl std::fmt::Display) -> Self {
        let cause = format!("is a damaged {format}: {why}");
        Self::new(cause, "Save it again from the program that made it, or as plain text.")
    }
}

/// The text of a protocol file. The format is told by the content, and then by `file_name`.
pub fn read(bytes: &[u8], file_name: Option<&str>) -> Result<String, DocumentError> {
    if bytes.len() as u64 > MOST_BYTES {
        return Err(DocumentError::too_much(format!("is over {} MiB", MOST_BYTES >> 20)));
    }
    let text = if let Some(container) = format::container(bytes)? {
        let bytes = bytes.to_vec();
        let blocks = guarded(move || match container {
            Container::Zip => office::read(&bytes),
            Container::Pdf => pdf::read(&bytes),
        })?;
        block::flowing(&blocks)
    } else {
        let source = read_plain(bytes)?;
        match format::markup(&source, file_name) {
            Some(markup) => guarded(move || convert(&source, markup))?,
            None => source,
        }
    };
    if text.len() > MOST_TEXT_BYTES {
        return Err(DocumentError::too_much(format!(
            "has over {} MiB of words",
            MOST_TEXT_BYTES >> 20
        )));
    }
    Ok(repair::mend(&text))
}

/// The characters of a text file that is not a protocol, such as a labware file.
pub fn read_plain(bytes: &[u8]) -> Result<String, DocumentError> {
    if bytes.len() > MOST_MARKUP_BYTES {
        return Err(too_much_text());
    }
    plain::decode(bytes)
}

fn too_much_text() -> DocumentError {
    DocumentError::too_much(format!("has over {} MiB of text", MOST_MARKUP_BYTES >> 20))
}

fn convert(source: &str, markup: Markup) -> Outcome<String> {
    let mut blocks = match markup {
        Markup::Html => html::read(source)?,
        Markup::TextWithTables => return html::replace_tables(source),
        Markup::Xml => xdl::read(source)?,
        Markup::Json => protocols_io::read(source)?,
    };
    if source.lines().count() > MOST_KEPT_LINES {
        let message = "The file has so many lines that those of its text are counted instead.";
        blocks.insert(0, Block::assumed(message));
        return Ok(block::flowing(&blocks));
    }
    Ok(block::aligned(&blocks, source))
}

/// On a thread of its own, so that a panic or a hang in a library is only an error.
fn guarded<T: Send + 'static>(work: impl FnOnce() -> Outcome<T> + Send + 'static) -> Outcome<T> {
    let (sender, receiver) = mpsc::channel();
    let failed = |why: &str| DocumentError::new(why, "Save it as plain text.");
    let worker = thread::Builder::new().name("document".into()).stack_size(STACK_BYTES);
    worker
        .spawn(move || sender.send(work()).is_ok())
        .map_err(|error| DocumentError(format!("cannot be read: {error}")))?;
    receiver.recv_timeout(PATIENCE).map_err(|error| match error {
        RecvTimeoutError::Timeout => failed("takes too long to read"),
        RecvTimeoutError::Disconnected => failed("made the reader of its format fail"),
    })?
}
