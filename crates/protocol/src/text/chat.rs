//! A message to a colleague, with its greetings and its asking taken off.

use super::token::{Token, spoken};
use super::traits::{
    doses, find, names_product, names_vessel, opens, says, starts_with_verb, volumes,
};
use crate::grammar::lexicon::{has, is_function_word};
use crate::grammar::{self, Cursor};

const GREETINGS: &str = "hi|hey|hello|hiya|morning|good morning|good afternoon|dear|ok|okay|fyi|btw|\
    sure|yes|yep|yeah|quick one|heads up";
const ASKING: &str = "could you|can you|would you|will you|would you mind|please could you|\
    please can you|could you please|can you please|would you please|i need you to|\
    all you do is|all you need to do is|all you have to do is|your task is to|your job is to|\
    the operator shall|the operator must|the analyst shall|the analyst must|the technician shall";
const SPOKEN: &str = "please|could you|can you|i need|we need|we're|for the";
const THANKS: &str = "thanks|thank you|many thanks|thanks a lot|thanks so much|thx|ta|cheers";

const AFTERTHOUGHTS: &str = "please|for me|for me please|for me , please|for us|\
    when you get a sec|when you get a chance|when you have a minute|when you have time";

/// Empty if it is all courtesy.
pub(super) fn plain(sentence: Vec<Token>) -> Vec<Token> {
    let rules = [ungreeted, unasked, unthanked, with_its_stock, that_much, as_a_list];
    rules.iter().fold(sentence, |tokens, rule| rule(&tokens).unwrap_or(tokens))
}

/// "Morning Priya, …".
fn ungreeted(tokens: &[Token]) -> Option<Vec<Token>> {
    let mut cursor = Cursor::new(tokens);
    if cursor
        .attempt(|c| {
            addressee(c).filter(|()| c.eat(",|-") && c.sees(SPOKEN) && is_spoken_to(tokens))
        })
        .is_some()
    {
        return Some(cursor.rest().to_vec());
    }
    cursor.need(GREETINGS)?;
    cursor.attempt(addressee);
    (cursor.is_done() || cursor.eat(",|-|:")).then(|| cursor.rest().to_vec())
}

/// "Agarose, for the gel" has a title, and no one's name.
fn is_spoken_to(tokens: &[Token]) -> bool {
    let is_name = tokens[0].text.chars().skip(1).all(char::is_lowercase)
        && !is_function_word(&tokens[0].word)
        && !starts_with_verb(&tokens[..1])
        && !names_product(&tokens[..1]);
    is_name && (tokens[1].word == "-" || !opens(&tokens[2..], "for the"))
}

fn addressee(cursor: &mut Cursor) -> Option<()> {
    let is_name = |own: &&Token| {
        own.is_capitalised() && !grammar::asides::is_reagent(&own.text) && !doses(own)
    };
    cursor
        .need("all|everyone|team|folks|both")
        .or_else(|| cursor.advance().filter(is_name).map(drop))
}

/// "Could you make me …", also after "For tomorrow," or "…, so".
fn unasked(tokens: &[Token]) -> Option<Vec<Token>> {
    let is_start = |at: &usize| *at == 0 || has(",|-|;|so|and", &tokens[at - 1].word);
    (0..tokens.len()).filter(is_start).find_map(|at| {
        let mut cursor = Cursor::new(&tokens[at..]);
        cursor.need(ASKING)?;
        let order = cursor.rest();
        let is_for_me = |own: &Token| has("me|us", &own.word);
        let (verb, rest) = order.split_first().filter(|_| starts_with_verb(order))?;
        let rest = &rest[usize::from(rest.first().is_some_and(is_for_me))..];
        Some([&tokens[..at], std::slice::from_ref(verb), rest].concat())
    })
}

/// "Thanks, Sam", and the "please" or "for me" that ends a request.
fn unthanked(tokens: &[Token]) -> Option<Vec<Token>> {
    let is_ending = |at: &usize| {
        let mut cursor = Cursor::new(&tokens[*at..]);
        let is_parted = *at == 0 || cursor.eat(",|-");
        let is_thanks = is_parted && cursor.eat(THANKS);
        if is_thanks {
            cursor.eat(",");
            cursor.attempt(addressee);
        }
        (is_thanks || *at > 0 && cursor.eat(AFTERTHOUGHTS)) && cursor.is_done()
    };
    (0..tokens.len()).find(is_ending).map(|at| tokens[..at].to_vec())
}

/// "We only have 95% ethanol left, so dilute that …".
fn with_its_stock(tokens: &[Token]) -> Option<Vec<Token>> {
    let mut cursor = Cursor::new(tokens);
    cursor.need("we have|we only have|we've got|we've only got|i have|i only have")?;
    let start = cursor;
    while !cursor.sees("left|, so|so") {
        cursor.advance()?;
    }
    let stock = cursor.since(start);
    cursor.eat("left");
    cursor.need(", so|so")?;
    cursor.eat("just");
    let verb = cursor.rest().get(..1)?;
    cursor.need("dilute that|dilute it|dilute this")?;
    (!grammar::has_dose(stock) && !says(stock, "and|or|,"))
        .then(|| [verb, stock, cursor.rest()].concat())
}

/// "40 mL is plenty for two, so make that much".
fn that_much(tokens: &[Token]) -> Option<Vec<Token>> {
    let so = find(tokens, "so make that|so make up that|so prepare that")?;
    let mut sizes = volumes(&tokens[..so]);
    let (_, size) = sizes.next().filter(|_| sizes.next().is_none())?;
    let mut cursor = Cursor::new(&tokens[so..]);
    cursor.eat("so make that|so make up that|so prepare that");
    cursor.eat("much|amount|volume");
    let is_bare = !tokens[..so].iter().any(doses) && !opens(&tokens[so + 3..], "solution|one");
    let is_of_something = find(&tokens[..so], "ml of|l of").is_some();
    (is_bare && !is_of_something).then(|| [&tokens[so + 1..so + 2], size, cursor.rest()].concat())
}

/// "The fixative is just 30 mL ethanol plus 10 mL acetic acid" is a heading and a list.
fn as_a_list(tokens: &[Token]) -> Option<Vec<Token>> {
    const NOT_RECIPES: &str = "volume|yield|total|result|equivalent|limit|maximum|minimum|ratio|\
        if|when|each|which|there|not|or|dose";
    let is = tokens.iter().take(10).position(|own| has("is|it's|needs|consisted", &own.word))?;
    let subject = &tokens[..is];
    let mut cursor = Cursor::new(&tokens[is + 1..]);
    cursor.eat("of");
    cursor.eat("just|simply|easy :|simple :|easy -|simple -|basically|only");
    let list = cursor.rest();
    list.first()?.number?;
    super::terse::leading_items(list)?;
    let is_dose = |at: &usize| {
        list[*at].number.is_some() && grammar::has_dose(&list[*at..list.len().min(at + 2)])
    };
    let is_recipe = (0..list.len()).filter(is_dose).count() > 1
        && !names_vessel(subject)
        && !grammar::has_dose(subject)
        && !says(subject, NOT_RECIPES)
        && !says(list, "per|is|are")
        && !starts_with_verb(subject);
    let name = &subject[usize::from(opens(subject, "the|our|my"))..];
    let is_name =
        !name.is_empty() && name.iter().all(|own| own.is_word() && !is_function_word(&own.word));
    let heading = if is_name { [name, &spoken(":", tokens[is].span)].concat() } else { Vec::new() };
    is_recipe.then(|| [&heading, list].concat())
}
