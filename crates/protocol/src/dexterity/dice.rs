//! Turning dice to a face.

use super::words::{Word, colour, words};
use super::{Sentence, Table};
use crate::diagnostic::{Code, Outcome};
use crate::grammar::Cursor;
use crate::{Arms, Feat};

pub(super) const TURN: Sentence = Sentence {
    verbs: "turn|flip|rotate|set|make",
    nouns: "die|dice",
    example: "Turn the three black dice to show five, and the white die to show two",
    read,
};

const IDLE: &str = "to|so|that|it|they|show|shows|showing|over|up|on top|face|faces|with|pips|\
    pip|spots|dots|number|is|are|until";

fn read(cursor: Cursor, table: &mut Table) -> Outcome {
    let said = words(cursor, &[("die", false), ("dice", true)], IDLE, table.example)?;
    let mut rest = &said[..];
    while !rest.is_empty() {
        let (mut count, mut own) = (None, None);
        if let [Word::Count(given), more @ ..] = rest {
            (count, rest) = (Some(*given), more);
        }
        if let [Word::Colour(number, given), more @ ..] = rest {
            (count, own, rest) = (number.or(count), Some(*given), more);
        }
        let [Word::Key(several), Word::Count(face), more @ ..] = rest else {
            return Err(
                table.fault(Code::MissingAmount, "it must name the dice and then their face")
            );
        };
        rest = more;
        let count = count.or((!several).then_some(1));
        let count = count
            .ok_or_else(|| table.fault(Code::MissingAmount, "it does not say how many dice"))?;
        table.require((1..=10).contains(&count), Code::OutOfRange, "there may be 1 to 10 dice")?;
        let no_face = format!("a die has no face with {face} pips");
        table.require((1..=6).contains(face), Code::OutOfRange, &no_face)?;
        let (face, paint) = (*face as u8, own.unwrap_or(colour("white")));
        let is_mixed = table.things.iter().any(|other| {
            other.colour == Some(paint.1) && other.not_showing.is_some_and(|other| other != face)
        });
        table.require(
            !is_mixed,
            Code::UnclearReference,
            "dice of one colour cannot be told apart",
        )?;
        for _ in 0..count {
            let die = table.add("die", "die", own);
            table.paint(&die, paint);
            table.thing(&die).into_iter().for_each(|own| own.not_showing = Some(face));
            table.ask(Arms::Yam, Feat::Turn { die, face });
        }
    }
    Ok(())
}
