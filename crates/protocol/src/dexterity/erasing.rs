//! Erasing a word from a board.

use labwright_world::ink::{MOST_LETTERS, can_be_written};

use super::words::{colour, words};
use super::{Sentence, Table};
use crate::diagnostic::{Code, Outcome};
use crate::grammar::Cursor;
use crate::{Arms, Feat};

pub(super) const ERASE: Sentence = Sentence {
    verbs: "erase|wipe|rub|rub out|clean",
    nouns: "board|whiteboard",
    example: "Erase the word SOLUTION from the board",
    read,
};

const USUAL_WORD: &str = "SOLUTION";
const IDLE: &str = "from|off|on|board|whiteboard|with|using|eraser|clean|writing|letters|word|\
    completely|and put it down|and put the eraser down|and put the eraser back";

fn read(mut cursor: Cursor, table: &mut Table) -> Outcome {
    let is_announced = cursor.eat("the word|the letters") && !cursor.sees("from|off|on");
    let given = is_announced || !cursor.sees("the|all|from|off|on|a|board|whiteboard");
    let word = given.then(|| cursor.advance()).flatten().map(|own| own.text.to_uppercase());
    let rest = words::<()>(cursor, &[], IDLE, table.example)?;
    table.require(rest.is_empty(), Code::UnreadWords, "it may name only a word and the board")?;
    if word.is_none() {
        table.assume(format!("The board says {USUAL_WORD}, as no word is given."));
    }
    let word = word.unwrap_or(USUAL_WORD.into());
    let unwritable = format!("the board holds 1 to {MOST_LETTERS} letters from A to Z");
    table.require(can_be_written(&word), Code::OutOfRange, &unwritable)?;
    let is_first = table.thing("board").is_none();
    table.require(is_first, Code::CannotPlace, "there is room for only one board")?;

    let (board, tool) = (table.add("board", "board", None), table.add("eraser", "eraser", None));
    table.paint(&tool, colour("red"));
    table.ask(Arms::WidowX, Feat::Take { tool: tool.clone() });
    for letter in 0..word.len() {
        table.ask(Arms::WidowX, Feat::Erase { board: board.clone(), tool: tool.clone(), letter });
    }
    table.ask(Arms::WidowX, Feat::Stow { tool });
    table.thing(&board).into_iter().for_each(|own| own.label = Some(word.clone()));
    Ok(())
}
