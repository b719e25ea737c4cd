//! Folding a towel: along its length, and then its ends.

use super::words::{Word, colour, lots, words};
use super::{Sentence, Table};
use crate::diagnostic::{Code, Outcome};
use crate::grammar::Cursor;
use crate::{Arms, Feat, Fold};

pub(super) const FOLD: Sentence = Sentence {
    verbs: "fold",
    nouns: "towel|end|ends|long edge",
    example: "Fold the towel in half along its length, then fold both ends to the middle together",
    read,
};

#[derive(Clone, Copy, PartialEq)]
enum Key {
    One(Fold),
    Ends,
    Together,
    InTurn,
}

const KEYS: &[(&str, Key)] = &[
    ("lengthwise|lengthways|along its length|long edge|long side", Key::One(Fold::Long)),
    ("right", Key::One(Fold::RightEnd)),
    ("left", Key::One(Fold::LeftEnd)),
    ("other end", Key::One(Fold::OtherEnd)),
    ("ends|two ends", Key::Ends),
    ("together|at once|at the same time|simultaneously", Key::Together),
    ("in turn|one after the other|one at a time", Key::InTurn),
];

const IDLE: &str = "fold|towel|in half|its|it|end|short|near|far|far one|to|onto|over|in|inward|\
    inwards|middle|centre|center|first|next|one";

fn read(cursor: Cursor, table: &mut Table) -> Outcome {
    let said = words(cursor, KEYS, IDLE, table.example)?;
    let has = |key| said.contains(&Word::Key(key));
    let mut folds = Vec::new();
    for word in &said {
        match *word {
            Word::Key(Key::One(fold)) => folds.push(fold),
            Word::Key(Key::Ends)
                if has(Key::One(Fold::RightEnd)) || has(Key::One(Fold::LeftEnd)) => {}
            Word::Key(Key::Ends) if has(Key::Together) => folds.push(Fold::BothEnds),
            Word::Key(Key::Ends) => folds.extend([Fold::RightEnd, Fold::LeftEnd]),
            Word::Count(_) => {
                return Err(table.fault(Code::OutOfRange, "a number of folds is not understood"));
            }
            _ => {}
        }
    }
    folds.dedup();
    if has(Key::Together)
        && folds.ends_with(&[Fold::LeftEnd, Fold::RightEnd])
            | folds.ends_with(&[Fold::RightEnd, Fold::LeftEnd])
    {
        folds.splice(folds.len() - 2.., [Fold::BothEnds]);
    }
    if folds.is_empty() {
        folds.push(Fold::Long);
        table.assume("It is folded in half along its length, as no way is given.");
    }
    let is_new = table.thing("towel").is_none();
    let towel = table.the("towel", "bath-towel", None);
    if is_new {
        table.paint(&towel, lots(&said).first().map_or(colour("cyan"), |own| own.1));
    }
    for fold in folds {
        let last = table.steps.last().map(|own| &own.1);
        let last = if let Some(Feat::Fold { fold, .. }) = last { Some(*fold) } else { None };
        let fold = match (last, fold) {
            (None, Fold::Long)
            | (Some(Fold::Long), Fold::RightEnd | Fold::LeftEnd | Fold::BothEnds) => fold,
            (Some(Fold::RightEnd), Fold::LeftEnd | Fold::OtherEnd)
            | (Some(Fold::LeftEnd), Fold::RightEnd | Fold::OtherEnd) => Fold::OtherEnd,
            _ => {
                let order = "a towel is folded once along its length, and then once at each end";
                return Err(table.fault(Code::OutOfRange, order));
            }
        };
        table.ask(Arms::TwoYams, Feat::Fold { towel: towel.clone(), fold });
    }
    Ok(())
}
