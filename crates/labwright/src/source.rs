//! What a user may give as a task.

use std::fs;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use labwright_harness::suite::Entry;
use labwright_harness::{Labware, Task, TaskError};

use crate::{Checked, Error};

pub(crate) const BUILT_IN: [(&str, &str); 4] = [
    ("aliquots", include_str!("../../../examples/aliquots.md")),
    ("dilution", include_str!("../../../examples/dilution.md")),
    ("saline", include_str!("../../../examples/saline.md")),
    ("tidy", include_str!("../../../examples/tidy.md")),
];

/// Far more than any protocol, and little enough to refuse a wrong file at once.
const MOST_BYTES: u64 = 1 << 20;

#[derive(Debug, Clone)]
pub enum Source {
    /// A protocol file or a task's folder; failing both, a built-in task's name.
    Named(PathBuf),
    /// A protocol's own text.
    Text(String),
    /// Either of those, with the vessels and reagents of this TOML file.
    Equipped(Box<Source>, PathBuf),
}

#[derive(Debug, Clone)]
pub struct Protocol {
    /// The name of its task.
    pub name: String,
    /// Where it came from, as messages call it.
    pub origin: String,
    pub text: String,
    pub labware: Labware,
}

pub(crate) enum Opened {
    Protocol(Protocol),
    Folder(Protocol, Box<Task>),
}

impl Source {
    /// The file takes the place of any `labware.toml` beside the protocol.
    pub fn with_labware(self, file: Option<PathBuf>) -> Self {
        match file {
            Some(file) => Self::Equipped(Box::new(self), file),
            None => self,
        }
    }

    pub(crate) fn open(&self) -> Result<Opened, Error> {
        self.open_with(None)
    }

    fn open_with(&self, file: Option<&Path>) -> Result<Opened, Error> {
        let path = match self {
            Self::Text(text) => {
                let (name, origin) = ("protocol".into(), "the protocol".into());
                return Ok(Opened::Protocol(Protocol {
                    name,
                    origin,
                    text: text.clone(),
                    labware: labware(file)?,
                }));
            }
            Self::Equipped(source, file) => return source.open_with(Some(file)),
            Self::Named(path) => path,
        };
        let origin = path.display().to_string();
        if Task::is_folder(path) {
            if file.is_some() {
                let own = path.join(Labware::FILE);
                return Err(Error::Usage(format!(
                    "a task's folder has its own labware; put it in {}",
                    own.display()
                )));
            }
            let task = Task::load(path).map_err(|error| match error {
                TaskError::Io { .. } => Error::Outside(error.to_string()),
                _ => Error::Refused(error.to_string()),
            })?;
            let protocol = Protocol {
                name: task.name.clone(),
                origin,
                text: task.protocol.clone(),
                labware: task.labware.clone(),
            };
            return Ok(Opened::Folder(protocol, Box::new(task)));
        }
        let built_in = built_in(&origin).filter(|_| !path.is_file());
        let text = built_in.map_or_else(|| read(path), |text| Ok(text.into()))?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        let beside = Some(path.with_file_name(Labware::FILE))
            .filter(|own| built_in.is_none() && own.exists());
        Ok(Opened::Protocol(Protocol {
            name,
            origin,
            text,
            labware: labware(file.or(beside.as_deref()))?,
        }))
    }

    pub(crate) fn task(&self) -> Result<(Protocol, Task), Error> {
        match self.open()? {
            Opened::Folder(protocol, task) => Ok((protocol, *task)),
            Opened::Protocol(protocol) => {
                match Task::compile_with(&protocol.name, &protocol.text, protocol.labware.clone()) {
                    Ok(task) => Ok((protocol, task)),
                    Err(check) => {
                        Err(Error::Protocol(Box::new(Checked { protocol, check: *check })))
                    }
                }
            }
        }
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        match self {
            Self::Named(path) if Task::is_folder(path) => Some(path),
            _ => None,
        }
    }

    /// Tells one task from another. A file stays the same task when it is edited.
    pub(crate) fn identity(&self) -> String {
        match self {
            Self::Named(path) => match path.canonicalize() {
                Ok(whole) => format!("path {whole:?}"),
                Err(_) => format!("name {path:?}"),
            },
            Self::Text(text) => format!("text {text:?}"),
            Self::Equipped(source, _) => source.identity(),
        }
    }
}

fn built_in(name: &str) -> Option<&'static str> {
    let example = BUILT_IN.iter().find(|(own, _)| *own == name).map(|(_, text)| *text);
    example.or_else(|| Some(&Entry::named(name)?.protocol))
}

fn labware(file: Option<&Path>) -> Result<Labware, Error> {
    let Some(file) = file else { return Ok(Labware::default()) };
    if !file.is_file() {
        return Err(Error::Refused(format!("there is no labware file called {}", file.display())));
    }
    let refuse = |problems| TaskError::Invalid { file: file.into(), problems }.to_string();
    Labware::with(&read(file)?).map_err(|problems| Error::Refused(refuse(problems)))
}

fn read(path: &Path) -> Result<String, Error> {
    let refuse = |why: &str| Error::Refused(format!("{} {why}", path.display()));
    let mut bytes = Vec::new();
    let outcome =
        fs::File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes));
    outcome.map_err(|error| match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename => {
            refuse(&format!(
                "is not a file, a task's folder or a built-in task\n\
             The built-in tasks are {}, and those that `labwright list` shows. \
             A protocol's own text goes after -e.",
                BUILT_IN.map(|(name, _)| name).join(", ")
            ))
        }
        ErrorKind::IsADirectory => {
            refuse("is a folder that holds no task\n`labwright run FILE -o FOLDER` writes one.")
        }
        _ => Error::io("read", path, error),
    })?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(refuse("is over 1 MiB, which is too long"));
    }
    decode(&bytes).ok_or_else(|| refuse("is not plain text\nSave it as plain text, in UTF-8."))
}

/// By its byte order mark, else as UTF-8, else as Windows-1252, so that µ and ° survive.
fn decode(bytes: &[u8]) -> Option<String> {
    let unmarked = if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    let encoding = Encoding::for_bom(bytes).map_or(unmarked, |(encoding, _)| encoding);
    let (text, damaged) = encoding.decode_with_bom_removal(bytes);
    (!damaged && !text.contains('\0') && !text.starts_with("%PDF-")).then(|| text.into_owned())
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn units_survive_each_encoding() {
        let text = "50 µL at 37 °C";
        let utf16: Vec<u8> =
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let marked = format!("\u{feff}{text}");
        for bytes in [text.as_bytes(), marked.as_bytes(), b"50 \xb5L at 37 \xb0C", &utf16] {
            assert_eq!(decode(bytes).as_deref(), Some(text));
        }
    }

    #[test]
    fn binary_files_are_not_text() {
        assert_eq!(decode(b"PK\x03\x04\0\0"), None);
        assert_eq!(decode(b"%PDF-1.7\n"), None);
    }
}
