//! Every file here is built in code.

mod html;
mod limits;
mod office;
mod pdf;
mod plain;
mod procedure;
mod protocols_io;
mod xdl;

use labwright_adapters::document;
use labwright_protocol::SOFT_BREAK;

fn text(file: impl AsRef<[u8]>) -> String {
    document::read(file.as_ref(), None).unwrap()
}

fn refusal(file: impl AsRef<[u8]>) -> String {
    document::read(file.as_ref(), None).unwrap_err().to_string()
}

/// What the reader is given, with the number of each piece's line.
fn placed(file: impl AsRef<[u8]>) -> Vec<(usize, String)> {
    let text = text(file);
    let pieces = text.lines().zip(1..).flat_map(|(line, number)| {
        line.split(SOFT_BREAK).map(move |piece| (number, piece.to_owned()))
    });
    pieces.filter(|(_, piece)| !piece.is_empty()).collect()
}

/// Without its comments.
fn words(file: impl AsRef<[u8]>) -> Vec<String> {
    placed(file).into_iter().map(|own| own.1).filter(|own| !own.starts_with("<!--")).collect()
}

/// The line and the message of each remark of a kind.
fn remarks(kind: &str, file: impl AsRef<[u8]>) -> Vec<(usize, String)> {
    let opening = format!("<!-- {kind}: ");
    let each = placed(file).into_iter().filter_map(|(line, piece)| {
        Some((line, piece.strip_prefix(&opening)?.strip_suffix(" -->")?.to_owned()))
    });
    each.collect()
}

fn lines_refused(file: impl AsRef<[u8]>) -> Vec<usize> {
    remarks("unreadable", file).into_iter().map(|(line, _)| line).collect()
}

fn line_of(words: &str, file: impl AsRef<[u8]>) -> usize {
    placed(file).into_iter().find(|(_, piece)| piece.contains(words)).unwrap().0
}
