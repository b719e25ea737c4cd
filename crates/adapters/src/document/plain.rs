//! Bytes as characters.

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

/// By its byte order mark, else as UTF-8, else as Windows-1252, so that µ and ° survive.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let unmarked = if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    let encoding = Encoding::for_bom(bytes).map_or(unmarked, |(encoding, _)| encoding);
    let (text, damaged) = encoding.decode_with_bom_removal(bytes);
    (!damaged && !text.contains('\0') && !text.starts_with("%PDF-")).then(|| text.into_owned())
}
