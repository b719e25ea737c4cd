//! Putting parts on their bases, and taking them off.

use super::words::{Word, words};
use super::{Sentence, Table};
use crate::diagnostic::{Code, Outcome};
use crate::grammar::Cursor;
use crate::{Arms, Feat};

const NOUNS: &str = "ridged ring|ridged sleeve|the ring on|the ring onto|the ring off|\
    the ring back|the ring from|nut|hex ring|sleeve on|sleeve onto|sleeve over|sleeve off|\
    smooth sleeve|round sleeve|the pin|pairs|it back on";

pub(super) const FIT: Sentence = Sentence {
    verbs: "fit|assemble|put|place|slide|insert|push|seat|mate|set",
    nouns: NOUNS,
    example: "Fit the hex nut onto the post",
    read: |cursor, table| read(cursor, table, true),
};

pub(super) const UNFIT: Sentence = Sentence {
    verbs: "take|lift|pull|remove",
    nouns: NOUNS,
    example: "Take the ridged ring off its base, and put it back on",
    read: |cursor, table| read(cursor, table, false),
};

/// Each part with its base, in the order in which a number of pairs takes them.
const PAIRS: [[&str; 2]; 4] = [
    ["hex nut", "post"],
    ["smooth sleeve", "stepped cylinder"],
    ["ridged ring", "broad base"],
    ["pin", "pin tube"],
];

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Part(usize),
    Base(usize),
    Pairs,
    Again,
}

const KEYS: &[(&str, Key)] = &[
    ("nut|hex nut|hexagonal nut|hex ring", Key::Part(0)),
    ("post|narrow post", Key::Base(0)),
    ("sleeve|smooth sleeve|round sleeve", Key::Part(1)),
    ("cylinder|stepped cylinder", Key::Base(1)),
    ("ring|ridged ring|ridged sleeve", Key::Part(2)),
    ("broad base", Key::Base(2)),
    ("pin", Key::Part(3)),
    ("tube|pin tube", Key::Base(3)),
    ("pairs", Key::Pairs),
    ("put it back|fit it back|fit it again|put it on again|it back|replace it", Key::Again),
];

const IDLE: &str = "on|onto|over|in|into|to|with|off|from|out|its|base|its post|back|again|down|\
    parts|together|blue|white|in any order|and stand it on the bench|and set it on the bench|\
    and put it on the bench|, stand it on the bench|, set it down|and set it down";

fn read(cursor: Cursor, table: &mut Table, fits: bool) -> Outcome {
    let said = words(cursor, KEYS, IDLE, table.example)?;
    let mut rest = &said[..];
    while !rest.is_empty() {
        rest = match *rest {
            [Word::Count(count @ 1..=4), Word::Key(Key::Pairs)] => {
                (0..count).for_each(|pair| ask(table, pair, fits));
                &[]
            }
            [Word::Key(Key::Part(pair)), Word::Key(Key::Base(other)), ..] => {
                let misfit = format!("the {} does not fit the {}", PAIRS[pair][0], PAIRS[other][1]);
                table.require(pair == other, Code::CannotPlace, &misfit)?;
                ask(table, pair, fits);
                &rest[2..]
            }
            [Word::Key(Key::Part(pair)), ..] => {
                ask(table, pair, fits);
                &rest[1..]
            }
            [Word::Key(Key::Again), ..] => {
                let Some((_, Feat::Unfit { part, base })) = table.steps.last().cloned() else {
                    return Err(
                        table.fault(Code::UnclearReference, "nothing has just been taken off")
                    );
                };
                table.ask(Arms::Yam, Feat::Fit { part, base });
                &rest[1..]
            }
            _ => {
                return Err(
                    table.fault(Code::UnclearReference, "it must name a part, or 1 to 4 pairs")
                );
            }
        };
    }
    Ok(())
}

fn ask(table: &mut Table, pair: usize, fits: bool) {
    let is_new = table.thing(PAIRS[pair][0]).is_none();
    let [part, base] = PAIRS[pair].map(|kind| table.the(kind, &kind.replace(' ', "-"), None));
    if is_new && !fits {
        table.thing(&part).into_iter().for_each(|own| own.on = Some(base.clone()));
    }
    table.ask(Arms::Yam, if fits { Feat::Fit { part, base } } else { Feat::Unfit { part, base } });
}
