//! Orders that bring in a substance with no amount, whatever their verb: "wet it with ethanol".

use super::Cursor;
use super::asides::is_reagent;
use super::lexicon::{self, CONNECTIVES, NEGATIONS, at_name_word, has};
use crate::text::{Token, quote};

/// What is done with a substance by one of these leaves none of it in a vessel.
const TRACELESS: &str = "wipe|clean|spray|wash|rinse|flush|disinfect|decontaminate|swab|calibrate|\
    blank|zero|check|test|compare|label|mark|store|keep|dispose|discard|handle|work|use|be|take care|\
    note|remember|avoid|wear|neutralise spills|neutralize spills|cool|chill|ask|read|see|look";
const KINDS: &str = "solution|buffer|indicator|reagent|acid|stock|medium|broth|solvent|diluent|dye";
const VAGUE: &str = "some|a little|a bit of|enough|a few drops of|a splash of|a small amount of|\
    more|extra|a|the";

/// Whether the name of a substance begins here.
pub(crate) fn at_substance(mut cursor: Cursor) -> bool {
    let start = cursor;
    super::strength::strength(&mut cursor);
    let words = cursor;
    while at_name_word(cursor) && cursor.probe(lexicon::noun).is_none() {
        cursor.advance();
    }
    let name = cursor.since(words);
    let is_known = |own: &Token| has(KINDS, &own.word) || is_reagent(&own.word);
    let describes_a_thing = cursor.probe(lexicon::noun).is_some();
    !name.is_empty()
        && !describes_a_thing
        && !name.iter().any(|own| has("ice|air|foil|nitrogen|steam|paper", &own.word))
        && (name.iter().any(is_known) || is_reagent(&quote(cursor.since(start))))
}

/// Whether the order that begins here would leave nothing in a vessel, whatever it names.
pub(crate) fn leaves_no_trace(head: Cursor) -> bool {
    head.sees(TRACELESS) || head.sees(NEGATIONS)
}

/// Whether the words, taken as an order, put a substance somewhere after "with" or "in".
pub(crate) fn is_added(tokens: &[Token]) -> bool {
    let mut head = Cursor::new(tokens);
    while head.eat(CONNECTIVES) || head.eat(",|after") || lexicon::manner(&mut head) {}
    let verb = head.peek();
    let describes = ["ble", "ed", "ing", "ity"].iter().any(|ending| verb.ends_with(ending));
    let is_order = head.token().is_some_and(Token::is_word)
        && !lexicon::is_function_word(verb)
        && (!describes || crate::verbs::is_verb(verb))
        && !leaves_no_trace(head);
    let brings_in = |at: usize| {
        let mut cursor = Cursor::new(&head.rest()[at..]);
        // "The solution" is there already.
        cursor.eat("with|in") && !cursor.sees("the") && {
            while cursor.eat(VAGUE) {}
            at_substance(cursor) && !cursor.sees("solution")
        }
    };
    is_order && (1..head.rest().len()).any(brings_in)
}
