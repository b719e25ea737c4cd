//! Sentences that choose the rig, or how the goal is given.

use super::words::{Word, words};
use super::{Sentence, Table};
use crate::diagnostic::{Code, Outcome};
use crate::grammar::Cursor;
use crate::{Arms, Goal};

pub(super) const GOAL: Sentence = Sentence {
    verbs: "show the goal|give the goal|the goal is",
    nouns: "picture|photo|photograph|image|video|text|words",
    example: "Show the goal as a picture",
    read: |cursor, table| {
        let goals = [
            ("picture|photo|photograph|image", Goal::Picture),
            ("video", Goal::Video),
            ("text|words", Goal::Text),
        ];
        table.goal = only(cursor, &goals, "shown|given|as|by|in|demonstration", table)?;
        Ok(())
    },
};

pub(super) const RIG: Sentence = Sentence {
    verbs: "use",
    nouns: "yam|yams|widowx",
    example: "Use the WidowX AI",
    read: |cursor, table| {
        let rigs = [
            ("yam|one yam", Arms::Yam),
            ("two yams|both yams|two yam|pair of yams", Arms::TwoYams),
            ("widowx", Arms::WidowX),
        ];
        table.arms = Some(only(cursor, &rigs, "ai|arm|arms|robot", table)?);
        Ok(())
    },
};

fn only<T: Copy>(cursor: Cursor, keys: &[(&str, T)], idle: &str, table: &Table) -> Outcome<T> {
    match words(cursor, keys, idle, table.example)?[..] {
        [Word::Key(chosen)] => Ok(chosen),
        _ => Err(table.fault(Code::UnclearReference, "only one can be chosen")),
    }
}
