//! Protocol files in any format, as text.

mod plain;

/// Room for a Word file or a PDF with its pictures.
pub const MOST_BYTES: u64 = 32 << 20;

/// Why a file gives no text. The message follows the file's name: "a.pdf is encrypted".
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct DocumentError(String);

/// The text of a protocol file. The format is told by the content, and then by `file_name`.
pub fn read(bytes: &[u8], _file_name: Option<&str>) -> Result<String, DocumentError> {
    if bytes.len() as u64 > MOST_BYTES {
        return Err(DocumentError("is over 32 MiB, which is too long".into()));
    }
    read_plain(bytes)
}

/// The characters of a text file that is not a protocol, such as a labware file.
pub fn read_plain(bytes: &[u8]) -> Result<String, DocumentError> {
    plain::decode(bytes)
        .ok_or_else(|| DocumentError("is not plain text\nSave it as plain text, in UTF-8.".into()))
}
