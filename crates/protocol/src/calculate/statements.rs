//! Sentences that only say what a solution is, or how strong a stock is.

use super::goal::solutes;
use super::item::{Item, item};
use super::recipe::items;
use super::request::Request;
use super::terms;
use crate::grammar::lexicon::has;
use crate::grammar::strength::Strength;
use crate::grammar::{Cursor, quantity};
use crate::text::Token;

/// "Saline is 0.9% NaCl in water", "we're out of 0.1 M HCl".
pub(super) fn definition(tokens: &[Token]) -> Option<Request> {
    let mut cursor = Cursor::new(tokens);
    if !cursor.eat("we're out of|we are out of|we ran out of|we've run out of|we're low on") {
        let is = tokens.iter().take(8).position(|own| own.word == "is")?;
        cursor = Cursor::new(&tokens[is + 1..]);
        cursor.eat("just|simply");
    }
    let goal = Request::product(&mut cursor)?;
    cursor.eat("again");
    let wanted = solutes(&goal);
    (cursor.is_done() && !wanted.is_empty() && !wanted.iter().any(Item::is_nameless))
        .then_some(goal)
}

/// "Make 750 mL", which leaves it to an earlier sentence to say of what.
pub(super) fn only_gives_a_size(tokens: &[Token]) -> bool {
    (0..tokens.len().min(4)).any(|at| {
        let mut cursor = Cursor::new(&tokens[at..]);
        cursor.eat("make|make up|prepare")
            && terms::volume(&mut cursor).is_some()
            && (cursor.sees("of it|of this")
                || cursor.probe(item).is_none() && !cursor.sees("of")
                || cursor.sees("fresh on|fresh and"))
    })
}

/// "The stock is 50 mg/mL", "concentrated HCl is 12 M". `beside` may name what it is a stock of.
pub(super) fn stock(tokens: &[Token], beside: &[Token]) -> Option<Item> {
    let mut cursor = Cursor::new(tokens);
    cursor.eat("our|my");
    let of = item(&mut cursor).filter(|own| own.dose.is_none() && own.strength.is_none())?;
    let is_stock = of.says("stock|concentrated|conc") | cursor.eat("we buy|we have|on the shelf");
    cursor.need("is|is at|comes as|comes at|concentration is")?;
    cursor.eat(quantity::ROUGHLY);
    let strength = terms::stated(&mut cursor)
        .filter(|own| !matches!(own.value, Strength::Ph(_) | Strength::Ratio(..)))?;
    (is_stock && cursor.is_done()).then_some(())?;
    let is_open = |own: &Item| {
        own.dose.is_none() && own.strength.is_none() && !own.is_nameless() && !own.is_water()
    };
    let is_dosed = |own: &Token| has("add|dilute|supplement|spike", &own.word);
    let name = match &items(beside).into_iter().filter(is_open).collect::<Vec<_>>()[..] {
        _ if !of.is_nameless() => of.name,
        [only] if beside.iter().any(is_dosed) => only.name.clone(),
        _ => return None,
    };
    Some(Item { name, strength: Some(strength), span: of.span, ..Item::default() })
}
