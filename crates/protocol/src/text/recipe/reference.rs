//! Words that stand for several listed substances: "the above", "all the salts but the last".

use std::ops::Range;

use crate::grammar::lexicon::{self, at_name_word, has};
use crate::grammar::{Cursor, count};
use crate::text::Token;
use crate::text::traits::{doses, opens, starts_with_verb};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sort {
    Any,
    /// What is weighed.
    Dry,
    Liquid,
    /// Liquids other than water.
    Stock,
}

const NOUNS: &[(&str, Sort)] = &[
    (
        "ingredients|ingredient|components|component|reagents|reagent|chemicals|chemical|\
         constituents|materials|items|compounds|substances|amounts|quantities|volumes|things",
        Sort::Any,
    ),
    ("salts|solids|powders", Sort::Dry),
    ("liquids", Sort::Liquid),
    ("stock|stocks|stock solutions|solutions", Sort::Stock),
];
const ADJECTIVES: &[(&str, Sort)] = &[
    ("dry|solid|powdered", Sort::Dry),
    ("liquid|wet", Sort::Liquid),
    (
        "remaining|other|above|following|listed|below|indicated|specified|required|weighed|above-listed|media|medium|buffer|reaction",
        Sort::Any,
    ),
];
const PLACES: &str = "above|below|listed|shown|given|indicated|specified|together|in the table|from the table|\
    in table|from table|in the list|from the list|in the recipe|as listed|as shown|as follows|\
    in order|in this order|in that order|in the order|in the following order|in the given order|\
    in the order shown|in the order given|in the order listed|one at a time|one by one|\
    according to the table|as in the table|per the table|in the amounts|( in order )|( in this order )";
const EXCEPT: &str = "except|except for|apart from|other than|excluding|but not|save|minus|with the exception of|leaving out";

pub(super) struct Reference {
    pub at: Range<usize>,
    pub sort: Sort,
    /// It points at a list that is still to come.
    pub looks_ahead: bool,
    /// Only so many of them, from the top.
    pub first: Option<usize>,
    /// "Each of the following" shares an amount among names.
    pub is_shared: bool,
    /// It could also mean what is in the vessels already.
    pub is_vague: bool,
}

pub(super) fn find(tokens: &[Token]) -> Option<Reference> {
    tokens.iter().any(doses).then_some(())?;
    (0..tokens.len()).find_map(|from| {
        let before = from.checked_sub(1).map_or("", |at| tokens[at].word.as_str());
        let is_ordered = !has("until|once|when|sure|that|ensure|after|if|in|for", before);
        let reference = at(Cursor::new(&tokens[from..]), from).filter(|_| is_ordered)?;
        let is_subject = opens(&tokens[reference.at.end..], "were|are|was|is|should be");
        let clause =
            tokens[..from].iter().rev().take_while(|own| !has("until|once|when", &own.word));
        let verb = clause.into_iter().find(|own| doses(own) || crate::verbs::is_verb(&own.word));
        (verb.is_some_and(doses) || (from == 0 && is_subject)).then_some(reference)
    })
}

fn at(mut cursor: Cursor, from: usize) -> Option<Reference> {
    let start = cursor;
    cursor.attempt(|c| {
        c.need("the required|the appropriate|the indicated|the listed|the calculated|the given")?;
        c.need("volume of|volumes of|amount of|amounts of|mass of")
    });
    let (is_shared, is_each) = (cursor.sees("each of"), cursor.sees("each"));
    let is_all = cursor.eat("all|all of|each|each of|the rest of|everything|everything else");
    let is_definite = cursor.eat("the|these|those|both");
    let first = cursor.attempt(|c| c.need("first|next").and_then(|()| count(c)));
    cursor.attempt(|c| count(c).filter(|_| c.probe(|c| c.pick(NOUNS).is_some())));
    let mut sort = Sort::Any;
    let mut narrow = |own: Sort| sort = if own == Sort::Any { sort } else { own };
    let adjectives = cursor;
    while let Some(own) = cursor.pick(ADJECTIVES) {
        narrow(own);
    }
    let is_pointed =
        cursor.since(adjectives).last().is_some_and(|own| has("above|following|below", &own.word));
    let is_singular = cursor.sees("ingredient|component|reagent|chemical|stock")
        && !cursor.sees("stock solutions");
    let noun = cursor.pick(NOUNS).filter(|_| !is_singular || is_each);
    noun.into_iter().for_each(narrow);
    let is_alone = !at_name_word(cursor)
        && cursor.probe(lexicon::noun).is_none()
        && cursor.token().is_none_or(|own| own.number.is_none());
    let is_vague = noun.is_none() && !is_pointed;
    let is_pronoun = is_vague
        && match cursor.since(start).len() {
            0 => cursor.eat("them"),
            _ if start.sees("everything|these") => cursor.since(adjectives).is_empty(),
            _ if start.sees("all") => !is_definite && cursor.since(adjectives).is_empty(),
            _ => start.sees("the rest") && !is_all && cursor.eat("rest") && !cursor.sees("of"),
        };
    let is_said =
        is_alone || cursor.sees(PLACES) || cursor.sees(EXCEPT) || start.sees("the rest|them");
    ((noun.is_some() || is_pointed || is_pronoun) && is_said && !cursor.sees("of")).then_some(())?;
    while cursor.eat(PLACES) {
        cursor.attempt(|c| c.advance()?.number.filter(|_| !lexicon::is_unit(c.peek())));
    }
    let words = cursor.since(start);
    let looks_ahead = words.iter().any(|own| has("following|below|follows", &own.word));
    Some(Reference { at: from..from + words.len(), sort, looks_ahead, first, is_shared, is_vague })
}

/// "Except the agar": all of its words, and those that name what is left out.
pub(super) fn exception(tokens: &[Token], from: usize) -> Option<(Range<usize>, Range<usize>)> {
    let is_at =
        |at: &usize| opens(&tokens[*at..], EXCEPT) || (*at == from && opens(&tokens[*at..], "but"));
    let at = (from..tokens.len()).find(is_at)?;
    let mut cursor = Cursor::new(&tokens[at..]);
    let _ = cursor.eat(EXCEPT) || cursor.eat("but");
    let names = tokens.len() - cursor.rest().len();
    let is_end = |at: &usize| {
        let is_joined = has(",|and|;", &tokens[*at].word)
            && (starts_with_verb(&tokens[at + 1..]) || opens(&tokens[at + 1..], "in|into|to|with"));
        is_joined || has(")|in|into|to|with|until|then|were|are", &tokens[*at].word)
    };
    let end = (names..tokens.len()).find(is_end).unwrap_or(tokens.len());
    let is_set_off = at > 0 && has("(|,", &tokens[at - 1].word);
    let is_closed = is_set_off
        && tokens.get(end).is_some_and(|own| {
            own.word == ")" || own.word == "," && !starts_with_verb(&tokens[end..])
        });
    Some((at - usize::from(is_set_off)..end + usize::from(is_closed), names..end))
}

/// Where the clause that is open at `from` ends.
pub(super) fn clause_end(tokens: &[Token], from: usize) -> usize {
    let mut depth = 0;
    let is_end = |at: &usize| {
        let word = tokens[*at].word.as_str();
        depth += i32::from(word == "(") - i32::from(word == ")");
        depth <= 0 && has(",|;|and|then", word) && starts_with_verb(&tokens[at + 1..])
    };
    (from..tokens.len()).find(is_end).unwrap_or(tokens.len())
}
