//! Bytes as characters.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::{DocumentError, Outcome};

const SAVE_AS_TEXT: &str = "Save it as plain text, in UTF-8.";

/// The text, with `\n` for every line end.
pub fn decode(bytes: &[u8]) -> Outcome<String> {
    if bytes.starts_with(b"\xff\xfe\0\0") || bytes.starts_with(b"\0\0\xfe\xff") {
        return Err(DocumentError::new("is in UTF-32, which is not read", SAVE_AS_TEXT));
    }
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (unmarked(bytes), 0));
    let body = &bytes[mark..];
    // A file that was begun in UTF-8 may have been added to in Windows-1252.
    let text = match encoding.decode_without_bom_handling(body) {
        (_, true) if encoding == UTF_8 => mixed(body),
        (_, true) => {
            let cause = format!("is damaged: it is not valid {}", encoding.name());
            return Err(DocumentError::new(cause, SAVE_AS_TEXT));
        }
        (text, false) => text.into_owned(),
    };
    let text = text.trim_end_matches(['\0', '\u{1a}']);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let controls = text.chars().filter(|c| c.is_control() && !c.is_whitespace()).count();
    if controls > 2 + text.len() / 20 {
        return Err(DocumentError::new(
            "is not plain text, nor any format that is read",
            SAVE_AS_TEXT,
        ));
    }
    if let Some(at) = text.split('\n').position(|line| line.contains('\0')) {
        let cause = format!("is not plain text: it has a NUL character on line {}", at + 1);
        return Err(DocumentError::new(cause, SAVE_AS_TEXT));
    }
    Ok(text)
}

fn unmarked(bytes: &[u8]) -> &'static Encoding {
    // Half the bytes of English in UTF-16 are zero.
    let mostly_zero = |from: usize| {
        bytes.iter().skip(from).step_by(2).filter(|byte| **byte == 0).count() * 3 > bytes.len()
    };
    match (mostly_zero(0), mostly_zero(1)) {
        (true, false) => UTF_16BE,
        (false, true) => UTF_16LE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => declared(bytes).unwrap_or(UTF_8),
    }
}

/// What the start of a web page or an XML file says that it is in.
fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(4096)]).to_ascii_lowercase();
    let start = start.trim_start().strip_prefix('<')?;
    let (_, rest) = start.split_once("charset=").or_else(|| start.split_once("encoding="))?;
    let mut label =
        rest.trim_start_matches(['"', '\'', ' ']).split(['"', '\'', ' ', ';', '>', '/']);
    Encoding::for_label_no_replacement(label.next()?.as_bytes()).map(Encoding::output_encoding)
}

/// UTF-8 where it is that, and Windows-1252 where it is not.
fn mixed(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text += &WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0;
    }
    text
}
