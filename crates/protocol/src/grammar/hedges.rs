//! Steps that are optional, or that hang on a condition.

use std::ops::Range;

use super::lexicon::{CONNECTIVES, has};
use super::sentence::at_next_clause;
use super::voice::outside_brackets;
use super::{Cursor, Part, gives_amount, parts};
use crate::diagnostic::{Code, Outcome};
use crate::text::{Token, span_of};
use crate::verbs;

#[derive(Clone, Copy, PartialEq)]
enum Hedge {
    /// It changes nothing.
    Idle,
    Optional,
    /// A step with an end point does nothing where that is met, so it can always be done.
    IfNeeded,
    /// It is for another form of the product, such as plates.
    Variant,
    Condition,
}

const HEDGES: &[(&str, Hedge)] = &[
    (
        "if possible|where possible|preferably|ideally|you can now|you can then|\
         if you have a minute|if you get a chance|if you have time",
        Hedge::Idle,
    ),
    (
        "optional|optionally|( optional )|[ optional ]|optional step|if desired|if you like|\
         if you wish|if you want|if you prefer|if preferred|if wanted|if available|if applicable|\
         ( if desired )|you can|you may|you could|you might|one can|one may|we can|alternatively|\
         feel free to|can be|may be|can also be|may also be|could be|might be|it is possible to|\
         it may help to|it helps to|otherwise",
        Hedge::Optional,
    ),
    (
        "if necessary|if needed|if required|if need be|when necessary|when needed|where necessary|\
         as necessary|as needed|as required|( if necessary )|( if needed )|( if required )",
        Hedge::IfNeeded,
    ),
    (
        "if making|if preparing|if pouring|if you are making|if you're making|when making|\
         for plates|for agar plates|for solid|for agar|for top agar|for soft agar|for slants|\
         for selective|to make plates|to make agar|to make solid|to prepare plates",
        Hedge::Variant,
    ),
    ("if|unless|in case|depending on", Hedge::Condition),
];
const VARIANTS: &str = "agar|plate|plates|solid|slants|selective";

/// A sentence without its hedges.
pub(crate) struct Decided {
    pub tokens: Vec<Token>,
    /// The words that are not to be done.
    pub left_out: Vec<Vec<Token>>,
}

/// Whether it begins "Optional:", which holds for the rest of its line.
pub(crate) fn is_labelled_optional(tokens: &[Token]) -> bool {
    let mut cursor = Cursor::new(tokens);
    cursor.eat("(|[");
    cursor.sees("optional|optionally|alternatively")
}

/// `title` says which form of the product is being made.
pub(crate) fn decide(tokens: &[Token], title: &[Token]) -> Outcome<Decided> {
    let mut decided = Decided { tokens: tokens.to_vec(), left_out: Vec::new() };
    while let Some((marker, hedge)) = first_hedge(&decided.tokens) {
        let tokens = &mut decided.tokens;
        let is_fronted = opening(tokens) >= marker.start;
        let scope = scope(tokens, &marker, hedge, is_fronted);
        let words = &tokens[scope.clone()];
        let condition = match hedge {
            Hedge::Variant | Hedge::Condition => condition(tokens, &marker, is_fronted),
            _ => marker,
        };
        let is_variant = |own: &[Token]| own.iter().any(|token| has(VARIANTS, &token.word));
        let is_done = match hedge {
            Hedge::Idle => true,
            Hedge::IfNeeded => has_end_point(words) || lacks_only_an_amount(words),
            Hedge::Variant => is_variant(title) && is_variant(&tokens[condition.clone()]),
            Hedge::Condition
                if gives_amount(words) && !gives_amount(&tokens[condition.clone()]) =>
            {
                let message = "there is no telling whether this holds, and an amount hangs on it";
                let hint = "keep the step without its condition, or leave it out";
                return Err(span_of(&tokens[condition]).fault(Code::Conditional, message, hint));
            }
            Hedge::Optional | Hedge::Condition => false,
        };
        if is_done {
            tokens.drain(condition);
        } else {
            decided.left_out.push(tokens.drain(scope).collect());
        }
    }
    Ok(decided)
}

fn first_hedge(tokens: &[Token]) -> Option<(Range<usize>, Hedge)> {
    let outside: Vec<_> = outside_brackets(tokens).map(|(at, _)| at).collect();
    (0..tokens.len()).find_map(|at| {
        let mut cursor = Cursor::new(&tokens[at..]);
        let hedge = cursor.pick(HEDGES)?;
        let is_bracket = has("(|[", &tokens[at].word);
        // "As it may be hot" gives a reason, and "check if it is clear" no condition.
        let is_modal = cursor.since(Cursor::new(&tokens[at..])).last()?.word == "be"
            && hedge == Hedge::Optional;
        let is_reason = tokens[..at].iter().any(|own| has("as|because|since|so|which", &own.word));
        let is_end = at > 0 && has("until|till|once|when", &tokens[at - 1].word)
            || is_modal && tokens[..at].iter().any(|own| has("until|till", &own.word));
        let asks = at > 0 && has("see|check|test|determine|even|note|as", &tokens[at - 1].word);
        let is_hedge = (is_bracket || outside.binary_search(&at).is_ok())
            && !asks
            && !is_end
            && !(is_reason && (is_modal || has("you|one|we", &tokens[at].word)))
            && !(is_modal && verbs::from_past(cursor.peek()).is_none());
        is_hedge.then(|| (at..tokens.len() - cursor.rest().len(), hedge))
    })
}

/// How many tokens only lead into the sentence.
fn opening(tokens: &[Token]) -> usize {
    let mut cursor = Cursor::new(tokens);
    while !cursor.sees("you|we") && (cursor.eat(CONNECTIVES) || cursor.eat(",|at this point")) {}
    tokens.len() - cursor.rest().len()
}

fn next_clause(tokens: &[Token], from: usize) -> usize {
    (from..tokens.len())
        .find(|at| at_next_clause(Cursor::new(&tokens[*at..])))
        .unwrap_or(tokens.len())
}

/// The words of a condition itself: "if it is cloudy,".
fn condition(tokens: &[Token], marker: &Range<usize>, is_fronted: bool) -> Range<usize> {
    let ends = |at: &usize| {
        is_fronted && (has(",|:", &tokens[*at].word) || verbs::is_action(&tokens[*at].word))
    };
    let clause = next_clause(tokens, marker.end);
    let end = (marker.end..clause).find(ends).unwrap_or(clause);
    marker.start
        ..end + usize::from(tokens.get(end).is_some_and(|own| is_fronted && own.word == ":"))
}

/// What the hedge is about: the sentence that it opens, or the clause or the item that it is in.
fn scope(tokens: &[Token], marker: &Range<usize>, hedge: Hedge, is_fronted: bool) -> Range<usize> {
    if is_fronted {
        return 0..tokens.len();
    }
    let joins = || {
        outside_brackets(&tokens[..marker.start])
            .filter(|(_, word)| has(",|;|and|then|or|but", word))
            .map(|(at, _)| at)
    };
    // In "stir, and if it is cloudy, filter it", it is about what follows.
    let leads = joins().last() == Some(marker.start - 1)
        && marker.end < tokens.len()
        && !at_next_clause(Cursor::new(&tokens[marker.end..]))
        || joins().last() == Some(marker.start - 1) && tokens[marker.start - 1].word != ",";
    let is_modal = tokens[marker.end - 1].word == "be" && hedge == Hedge::Optional;
    if leads && !is_modal {
        return marker.start - 1..tokens.len();
    }
    let is_clause = |at: &usize| {
        at_next_clause(Cursor::new(&tokens[*at..]))
            || verbs::gerund(&mut Cursor::new(&tokens[*at + 1..])).is_some()
    };
    let clause = joins().filter(|at| *at + 1 < marker.start).filter(is_clause).last();
    let item = joins().filter(|at| gives_amount(&tokens[*at..marker.start])).last();
    match item
        .filter(|item| Some(*item) > clause && gives_amount(&tokens[clause.unwrap_or(0)..*item]))
    {
        Some(item) if !is_modal => item..condition(tokens, marker, true).start.max(marker.end),
        _ if is_modal => {
            let is_join = |at: &usize| *at + 1 < marker.start && verbs::is_verb(&tokens[0].word);
            joins().filter(is_join).last().unwrap_or(0)..tokens.len()
        }
        _ => clause.unwrap_or(0)..next_clause(tokens, marker.end),
    }
}

fn has_end_point(tokens: &[Token]) -> bool {
    let tokens = super::idioms::plain(tokens);
    let is_number = |token: &Token| token.number.is_some();
    let is_ph = tokens.iter().any(|token| token.word == "ph") && tokens.iter().any(is_number);
    is_ph
        || (0..tokens.len()).any(|at| {
            let part = parts::adverbial(&mut Cursor::new(&tokens[at..]));
            matches!(part, Some(Part::Level(_) | Part::Mark))
        })
}

/// "Add water as needed" is to be done, and does not say how much.
fn lacks_only_an_amount(tokens: &[Token]) -> bool {
    let says = |words| tokens.iter().any(|token| has(words, &token.word));
    says("add") && says("as") && !says("more") && !gives_amount(tokens)
}
