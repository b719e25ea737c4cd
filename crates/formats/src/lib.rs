//! The version that every stored file carries, and reading a file by it.
//!
//! The version is read first, as a later format may differ in anything else. The first part of a
//! TOML file is often valid TOML, so each that labwright writes closes with an empty `[end]` table.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use toml::de::{DeTable, Deserializer};

const VERSION: &str = "version";
const END: &str = "end";

/// Each message follows the file's name.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    #[error("is of version {found}, and this labwright reads {known}; a later labwright opens it")]
    Later { found: u32, known: u32 },
    #[error("has no `version = {0}`, so it is cut short, or is not labwright's")]
    Unversioned(u32),
    #[error("has no `[end]` as its last line, so it may be cut short; if it is whole, add that")]
    Unclosed,
    #[error("is cut short, damaged, or not labwright's: {0}")]
    Damaged(String),
    #[error("is not as it should be: {0}")]
    Invalid(String),
}

#[derive(Deserialize)]
struct Stamp {
    version: Option<u32>,
}

/// A JSON object with its version as the first field.
#[derive(Serialize)]
pub struct Stamped<T> {
    pub version: u32,
    #[serde(flatten)]
    pub value: T,
}

pub fn from_json<T: DeserializeOwned>(bytes: &[u8], known: u32) -> Result<T, Unreadable> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let damaged = |error: serde_json::Error| Unreadable::Damaged(error.to_string());
    serde_json::from_slice::<Stamp>(bytes).map_err(damaged)?.admit(known)?;
    serde_json::from_slice(bytes).map_err(damaged)
}

pub fn to_toml(value: &impl Serialize, version: u32) -> String {
    let body = toml::to_string(value).expect("what is stored has only text for keys");
    let gap = if body.starts_with('[') { "\n" } else { "" };
    format!("{VERSION} = {version}\n{gap}{body}\n[{END}]\n")
}

/// For what [`to_toml`] wrote, which may have been edited since.
pub fn from_toml<T: DeserializeOwned>(text: &str, known: u32) -> Result<T, Unreadable> {
    read_toml(text, Unreadable::Damaged, |stamp, is_closed| {
        stamp.admit(known)?;
        is_closed.then_some(()).ok_or(Unreadable::Unclosed)
    })
}

/// For a file that only people write. With no version it is of the first.
pub fn from_users_toml<T: DeserializeOwned>(text: &str, known: u32) -> Result<T, Unreadable> {
    read_toml(text, Unreadable::Invalid, |stamp, _| {
        Stamp { version: stamp.version.or(Some(1)) }.admit(known)
    })
}

fn read_toml<T: DeserializeOwned>(
    text: &str,
    unparsed: fn(String) -> Unreadable,
    admit: impl FnOnce(Stamp, bool) -> Result<(), Unreadable>,
) -> Result<T, Unreadable> {
    let text = text.trim_start_matches('\u{feff}');
    let explain = |mut error: toml::de::Error| {
        error.set_input(Some(text));
        error.to_string().trim_end().to_owned()
    };
    let invalid = |error| Unreadable::Invalid(explain(error));
    let mut table = DeTable::parse(text).map_err(|error| unparsed(explain(error)))?;
    let stamp = Stamp::deserialize(Deserializer::from(table.clone())).map_err(invalid)?;
    table.get_mut().remove(VERSION);
    let end = table.get_mut().remove(END);
    admit(stamp, end.is_some())?;
    // A key that is added at the foot of a file lands in its last table.
    if let Some((key, _)) = end.iter().filter_map(|own| own.get_ref().as_table()).flatten().next() {
        let advice = format!("`{}` stands under `[{END}]`; move it up", key.get_ref());
        return Err(Unreadable::Invalid(advice));
    }
    T::deserialize(Deserializer::from(table)).map_err(invalid)
}

impl Stamp {
    fn admit(&self, known: u32) -> Result<(), Unreadable> {
        match self.version {
            Some(found) if found == known => Ok(()),
            Some(found) if found > known => Err(Unreadable::Later { found, known }),
            _ => Err(Unreadable::Unversioned(known)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct Shelf {
        millilitres: u32,
        inner: Vec<Shelf>,
    }

    fn shelf() -> Shelf {
        let inner = [25, 250].map(|millilitres| Shelf { millilitres, inner: Vec::new() });
        Shelf { millilitres: 100, inner: inner.into() }
    }

    #[test]
    fn no_first_part_of_a_file_is_taken_for_the_whole() {
        let toml = to_toml(&shelf(), 1);
        let json = serde_json::to_vec(&Stamped { version: 1, value: shelf() }).unwrap();
        assert_eq!(from_toml(&toml, 1), Ok(shelf()));
        assert_eq!(from_json::<serde_json::Value>(&json, 1).unwrap()["millilitres"], 100);
        let toml_errors = (0..toml.len() - 1).map(|end| from_toml::<Shelf>(&toml[..end], 1).err());
        let json_errors = (0..json.len()).map(|end| from_json::<Stamp>(&json[..end], 1).err());
        for error in toml_errors.chain(json_errors) {
            assert!(error.unwrap().to_string().contains("cut short"));
        }
    }

    #[test]
    fn a_later_format_is_known_by_its_number_whatever_else_it_holds() {
        let later = Err(Unreadable::Later { found: 2, known: 1 });
        assert_eq!(from_toml::<Shelf>("version = 2\nlitres = 1", 1), later);
        assert_eq!(from_users_toml::<Shelf>("version = 2\nlitres = 1", 1), later);
        assert_eq!(from_json::<Shelf>(br#"{"litres": 1, "version": 2}"#, 1), later);
    }

    #[test]
    fn an_edit_is_read_as_editors_save_it_and_a_slip_is_shown_at_its_line() {
        let saved = format!("\u{feff}{}", to_toml(&shelf(), 1).replace('\n', "\r\n"));
        assert_eq!(from_toml(&saved, 1), Ok(shelf()));
        assert_eq!(from_users_toml("", 1), Ok(Shelf::default()));
        let error = |text: &str| from_toml::<Shelf>(text, 1).unwrap_err().to_string();
        assert!(error(&saved.replace("= 100", "= true")).contains("line 2"));
        assert!(error(&format!("{saved}millilitres = 5")).contains("under `[end]`"));
    }
}
