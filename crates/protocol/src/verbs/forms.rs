//! The inflected forms of verbs, and slips in their spelling.

use super::{INDEX, Verb, of_word};
use crate::grammar::Cursor;

const IRREGULAR: &[(&str, &str)] = &[
    ("lit", "light"),
    ("froze", "freeze"),
    ("frozen", "freeze"),
    ("dried", "dry"),
    ("made", "make"),
    ("brought", "bring"),
    ("spun", "spin"),
    ("shook", "shake"),
    ("shaken", "shake"),
    ("took", "take"),
    ("taken", "take"),
    ("left", "leave"),
    ("kept", "keep"),
    ("held", "hold"),
    ("ran", "run"),
    ("drew", "draw"),
    ("drawn", "draw"),
    ("withdrawn", "withdraw"),
    ("stood", "stand"),
    ("given", "give"),
    ("gave", "give"),
    ("got", "get"),
    ("emptied", "empty"),
    ("acidified", "acidify"),
    ("basified", "basify"),
    ("carried", "carry"),
];
/// Their participles are the same.
const UNCHANGING: [&str; 7] = ["put", "set", "let", "run", "split", "shut", "read"];

/// The verb that gives `word` when `suffix` is put on it.
fn of_inflected(word: &str, suffix: &str) -> Option<&'static Verb> {
    let stem = word.strip_suffix(suffix)?;
    let undoubled = || {
        let (at, last) = stem.char_indices().next_back()?;
        stem[..at].ends_with(last).then(|| of_word(&stem[..at]))?
    };
    of_word(stem).or_else(|| of_word(&format!("{stem}e"))).or_else(undoubled)
}

pub(crate) fn gerund(cursor: &mut Cursor) -> Option<&'static Verb> {
    cursor.attempt(|cursor| of_inflected(&cursor.advance()?.word, "ing"))
}

/// The "add" of "adds", "added" or "adding".
pub(crate) fn bare_form(word: &str) -> Option<String> {
    let stems = ["", "s", "es", "ed", "ing"].into_iter().filter_map(|own| word.strip_suffix(own));
    let forms = stems.flat_map(|stem| {
        let undoubled =
            stem.char_indices().next_back().filter(|(at, last)| stem[..*at].ends_with(*last));
        [
            Some(stem.to_owned()),
            Some(format!("{stem}e")),
            undoubled.map(|(at, _)| stem[..at].to_owned()),
        ]
    });
    let irregular = IRREGULAR.iter().filter(|own| own.0 == word).map(|own| own.1.to_owned());
    irregular.chain(forms.flatten()).find(|form| INDEX.contains_key(form.as_str()))
}

pub(crate) fn is_inflected(word: &str) -> bool {
    of_inflected(word, "ing").or_else(|| of_inflected(word, "ed")).is_some() || word == "shaken"
}

pub(crate) fn is_action_in_any_form(word: &str) -> bool {
    let forms = ["", "ing", "ed", "s", "es", "n"]
        .into_iter()
        .filter_map(|suffix| of_inflected(word, suffix));
    forms.into_iter().any(|verb| {
        !(verb.is("serve")
            || verb.is("store")
            || verb.is("label")
            || verb.is("make")
            || verb.is("test"))
    })
}

/// The "add" of "added", and the "make" of "made".
pub(crate) fn from_past(word: &str) -> Option<String> {
    let is_past = word.ends_with("ed") && word != "followed"
        || UNCHANGING.contains(&word)
        || IRREGULAR.iter().any(|own| own.0 == word);
    is_past.then(|| bare_form(word))?
}

/// The verb that differs from an unknown word by one slip.
pub(crate) fn misspelt(word: &str) -> Option<&'static str> {
    const COMMON: [&str; 14] = [
        "dissolve",
        "transfer",
        "measure",
        "pipette",
        "combine",
        "incubate",
        "centrifuge",
        "vortex",
        "adjust",
        "dilute",
        "autoclave",
        "resuspend",
        "weigh",
        "aliquot",
    ];
    let is_slip = |verb: &&str| {
        let (long, short) = if word.len() >= verb.len() { (word, *verb) } else { (*verb, word) };
        let (long, short) = (long.as_bytes(), short.as_bytes());
        let at = long.iter().zip(short).take_while(|(one, other)| one == other).count();
        let is_swap = || {
            long.get(at + 1) == short.get(at)
                && long.get(at) == short.get(at + 1)
                && long.get(at + 2..) == short.get(at + 2..)
        };
        at > 0
            && match long.len() - short.len() {
                0 => long.get(at + 1..) == short.get(at + 1..) || is_swap(),
                1 => long[at + 1..] == short[at..],
                _ => false,
            }
    };
    let is_known = bare_form(word).is_some() || ["diluter", "dilate", "neigh"].contains(&word);
    COMMON.into_iter().find(is_slip).filter(|_| !is_known)
}
