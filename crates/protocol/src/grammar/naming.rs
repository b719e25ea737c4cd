//! The names that a protocol gives to what it makes.

use super::lexicon::has;
use super::{Cursor, quantity};
use crate::text::{Token, quote};
use crate::verbs;

/// What a made thing may be called, whatever is in it.
pub(crate) const PRODUCTS: &str = "solution|solutions|soln|stock|stocks|buffer|medium|media|broth|\
    reagent|mix|mixture|mastermix|premix|master|stain|concentrate|dilution|standard|cocktail|\
    fixative|suspension|syrup|brine|diluent|working|part|paste|slurry|eluent";

fn is_product(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| has(PRODUCTS, &token.word))
}

/// What a title or a heading says is being made.
pub(crate) fn of_heading(tokens: &[Token]) -> Option<String> {
    let mut cursor = Cursor::new(tokens);
    let is_announced = cursor.eat(
        "how to make|how to prepare|to make|to prepare|making|preparing|preparation of|make|\
         prepare|recipe for|for",
    );
    cursor.attempt(|c| quantity::quantity(c).filter(|own| own.is_dose()));
    cursor.eat("of");
    cursor.eat("the|a|an");
    let is_end = |token: &Token| has("(|:|,|for|recipe|preparation|protocol|.", &token.word);
    let name = cursor.rest().split(is_end).next()?;
    let first = &name.first()?.word;
    let is_stage = has("day|step|stage|before|after|using|use|storage", first)
        || (verbs::is_inflected(first) && first.ends_with("ing") && !is_product(name))
        || Cursor::new(name)
            .probe(|c| c.eat("part") && c.advance().is_some() && !is_product(c.rest()));
    let has_strength = Cursor::new(name).probe(|c| super::strength::strength(c).is_some());
    (!is_stage && name.len() <= 10 && (is_announced || has_strength || is_product(name)))
        .then(|| quote(name))
}

/// A short heading, such as "Activator", that later steps may use as a name.
pub(crate) fn of_label(tokens: &[Token]) -> Option<String> {
    let name = tokens.split(|own| has("(|:|,|.", &own.word)).next()?;
    let is_plain = name.iter().all(|own| own.is_word() && !verbs::is_verb(&own.word));
    (is_plain && (1..=3).contains(&name.len())).then(|| quote(name))
}

/// "To make solution A, …" says what its own step makes.
pub(crate) fn announced(tokens: &[Token]) -> Option<String> {
    let is_end = |token: &Token| has(",|:|by|as", &token.word);
    let head = tokens.split(is_end).next().filter(|own| own.len() < tokens.len())?;
    let is_led = Cursor::new(head).sees("to make|to prepare|make|prepare")
        || (Cursor::new(head).sees("for") && is_product(head));
    // "To make it easier to see" names nothing.
    let is_aim =
        head.iter().skip(2).any(|own| has("it|this|them|to|sure|easier|more|less", &own.word));
    (is_led && (!is_aim || is_product(head))).then(|| of_heading(head))?
}

/// "This is solution A", "label it as the stock", "… to make the master mix", "… (solution B)".
pub(crate) fn given(tokens: &[Token]) -> Option<String> {
    const LEADS: &str = "this is|that is|this will be|this makes|this gives|this becomes|\
        call this|call it|name this|name it|label this|label it|label as|label|mark it|designate|\
        to make|to give|to form|to obtain|to produce|to create|to get|to yield|\
        make a|(";
    (0..tokens.len()).rev().find_map(|at| {
        let mut cursor = Cursor::new(&tokens[at..]);
        let is_bracket = cursor.sees("(");
        cursor.need(LEADS)?;
        if let Some(linked) = cursor.rest().iter().take(5).position(|own| own.word == "as") {
            (0..=linked).for_each(|_| _ = cursor.advance());
        }
        let is_called = cursor.sees("the") && cursor.rest().len() == 3;
        while cursor.eat("now|called|termed|your|the|a|an|=") {}
        cursor.attempt(|c| quantity::quantity(c).filter(|own| own.is_dose() && c.eat("of")));
        let is_end = |own: &Token| has("(|)|,|;|and|with|for|of|in|that|which", &own.word);
        let name = cursor.rest().split(is_end).next()?;
        let is_tagged = name.len() == 2
            && (name[1].text.len() == 1 || has("ii|iii|iv", &name[1].word))
            && cursor.rest().len() <= 3;
        (is_product(name) && name.len() <= 6 && (!is_bracket || is_tagged || is_called))
            .then(|| quote(name))
    })
}
