//! Steps that a notebook gives without their verb.

use super::token::{Token, spoken};
use super::traits::{names_vessel, opens, says, starts_with_verb, volumes};
use crate::grammar::item::{self, Item, Portion};
use crate::grammar::lexicon::has;
use crate::grammar::quantity::quantity;
use crate::grammar::strength::{Strength, strength};
use crate::grammar::{self, Cursor, Dimension};

const GOALS: &str = "in|into|to|onto|on top|goes in|goes into|went into|go in|go into|straight into|directly into|dissolved in|added to|\
    added slowly to|added carefully to";
/// The warmest that a temperature with no verb is taken to be one of storage.
const WARMEST_STORE_CELSIUS: f64 = 8.0;

/// The substances that the sentence begins with, and the rest of it: nothing, where they go, or a
/// step.
pub(super) fn leading_items(tokens: &[Token]) -> Option<(Vec<Item>, &[Token])> {
    if let Some(items) = item::items(tokens) {
        return Some((items, &[]));
    }
    let is_cut = |at: &usize| {
        let (mark, rest) = (&tokens[*at], &tokens[at + 1..]);
        (has(",|;|and|then|-", &mark.word)
            && (starts_with_verb(rest) || opens(rest, "ph to|ph with")))
            || opens(&tokens[*at..], GOALS)
    };
    let cuts: Vec<_> = (2..tokens.len()).filter(is_cut).take(4).collect();
    cuts.into_iter().rev().find_map(|at| {
        let items = item::items(&tokens[..at])?;
        let is_dosed = items.iter().all(|own| matches!(own.portion, Portion::Dose | Portion::UpTo));
        let is_first =
            tokens[0].number.is_some() || !opens(&tokens[at..], GOALS) || tokens[0].word == "~";
        (is_dosed && is_first && !starts_with_verb(tokens)).then(|| (items, &tokens[at..]))
    })
}

/// "Add", with the gap for a list, before where the rest of a sentence says that the list goes.
pub(super) fn placing(rest: &[Token]) -> Option<Vec<Token>> {
    opens(rest, GOALS).then_some(())?;
    let mut cursor = Cursor::new(rest);
    let verb = if cursor.sees("dissolved") { "Dissolve" } else { "Add" };
    cursor.eat("goes|go|went|straight|directly|dissolved|added|added slowly|added carefully");
    Some([&spoken(&format!("{verb} the following"), rest[0].span), cursor.rest()].concat())
}

/// "3% BSA in PBS, 20 mL" is to be made, if it opens a text that measures out nothing else.
pub(super) fn open_with_an_order(sentences: &mut [Vec<Token>]) {
    let Some((first, later)) = sentences.split_first_mut() else { return };
    let mut parts: Vec<_> = first.split(|own| own.word == ",").collect();
    parts.pop_if(|own| opens(own, "aqueous|aq|in water") && own.len() <= 2);
    let is_strength = |own| Cursor::new(own).probe(|c| strength(c).is_some() && c.is_done());
    let (product, size) = match parts[..] {
        [name, strong, size] if is_strength(strong) => ([strong, name].concat(), size),
        [product, size] if strength(&mut Cursor::new(product)).is_some() => {
            (product.to_vec(), size)
        }
        _ => return,
    };
    let is_product = !grammar::has_dose(&product) && !says(&product, ":");
    let is_size = volumes(size).any(|own| own.1.len() == size.len());
    if is_product && is_size && !later.iter().any(|own| grammar::gives_amount(own)) {
        let say = |words| spoken(words, first[0].span);
        *first = [&say("Make"), size, &say("of"), &product].concat();
    }
}

/// "Dark bottle", after the steps of a paragraph, says how the product is kept.
pub(super) fn close_with_storage(sentences: &mut [Vec<Token>]) {
    let Some((last, earlier)) = sentences.split_last_mut() else { return };
    let mut cursor = Cursor::new(last);
    let is_store = cursor.eat("dark|amber|brown|glass|plastic|amber glass|brown glass|dark glass")
        && cursor.eat("bottle|vial|jar|tube")
        && (cursor.is_done() || cursor.sees(","));
    if is_store && earlier.iter().any(|own| grammar::has_dose(own)) {
        *last = [spoken("Store in a", last[0].span), std::mem::take(last)].concat();
    }
}

/// The sentence with the verb that it leaves out. `follows_item` says that a list is just above.
pub(super) fn completed(tokens: &[Token], follows_item: bool) -> Option<Vec<Token>> {
    let say = |words: &str, rest: &[Token]| Some([&spoken(words, tokens[0].span), rest].concat());
    let mut cursor = Cursor::new(tokens);
    if follows_item
        && matches!(strength(&mut cursor), Some(Strength::Ph(_)))
        && (cursor.is_done() || cursor.sees("with|w /|using|("))
    {
        return say(
            "Adjust the pH to",
            &tokens[tokens.iter().position(|own| own.number.is_some())?..],
        );
    }
    // "pH was 5.3, took it to 7.5".
    let mut cursor = Cursor::new(tokens);
    if cursor.eat("ph was|the ph was|ph read|the ph read") && cursor.advance()?.number.is_some() {
        while cursor
            .eat(",|;|-|so|and|i|we|to start|to start with|to begin with|at first|initially")
        {
        }
        cursor.need("took it|brought it|adjusted it|adjusted|raised it|lowered it")?;
        cursor.eat("up|down");
        return cursor.sees("to").then(|| say("Adjust the pH", cursor.rest()))?;
    }
    if tokens.len() == 2 && opens(tokens, "on ice") {
        return say("Keep it", tokens);
    }
    // "PMSF: 174 mg into 10 mL of isopropanol".
    if let Some(colon) = tokens.iter().take(4).position(|own| own.word == ":").filter(|at| *at > 0)
    {
        let (name, mut cursor) = (&tokens[..colon], Cursor::new(&tokens[colon + 1..]));
        let is_weighed = quantity(&mut cursor).is_some_and(|own| own.dimension == Dimension::Grams);
        let (dose, rest) = (&tokens[colon + 1..tokens.len() - cursor.rest().len()], cursor.rest());
        let name = &name[..colon - usize::from(name[colon - 1].word == "stock")];
        if is_weighed
            && cursor.eat("into")
            && quantity(&mut cursor).is_some()
            && !names_vessel(name)
            && !name.is_empty()
        {
            return say("Add", &[dose, &spoken("of", tokens[colon].span), name, rest].concat());
        }
    }
    // "Need 5 mL at 1 M".
    let mut cursor = Cursor::new(tokens);
    if cursor.eat("need|want") && quantity(&mut cursor).is_some() && cursor.eat("at") {
        return strength(&mut cursor).and_then(|_| say("Make", &tokens[1..]));
    }
    // "Then 35 g NaCl, 12 g KCl".
    let mut cursor = Cursor::new(tokens);
    if cursor.eat("then|next|finally|lastly|and then|followed by") {
        cursor.eat(",");
        let is_dosed = |items: Vec<Item>| items.iter().all(|own| own.portion == Portion::Dose);
        let rest = cursor.rest();
        if rest.first()?.number.is_some() && item::items(rest).is_some_and(is_dosed) {
            return say("Add", rest);
        }
    }
    // "Volume to 200 mL", "final volume 100 mL with water".
    let mut cursor = Cursor::new(tokens);
    if cursor.eat("volume|final volume|total volume|vol|final vol") {
        let is_led = cursor.eat("to|up to");
        cursor.eat(":|=");
        let rest = cursor.rest();
        let is_volume = quantity(&mut cursor).is_some_and(|own| own.dimension == Dimension::Ml);
        return (is_volume && (is_led || cursor.sees("with")))
            .then(|| say("Bring the volume to", rest))?;
    }
    let mut cursor = Cursor::new(tokens);
    if quantity(&mut cursor).is_some_and(|own| {
        own.dimension == Dimension::Celsius && own.value <= WARMEST_STORE_CELSIUS
    }) && !grammar::has_quantity(cursor.rest())
        && (cursor.is_done() || cursor.sees(",|in the dark|freezer|fridge"))
    {
        return say("Store at", &tokens[..tokens.len() - cursor.rest().len()]);
    }
    // "Tube 1: add …".
    let colon = tokens.iter().take(4).position(|own| own.word == ":")?;
    let (vessel, rest) = (&tokens[..colon], &tokens[colon + 1..]);
    (names_vessel(vessel)
        && opens(rest, "add|pipette|put|pour")
        && !says(vessel, "to|in|into|for")
        && !starts_with_verb(vessel))
    .then(|| say("To", &[vessel, &spoken(",", tokens[colon].span), rest].concat()))?
}
