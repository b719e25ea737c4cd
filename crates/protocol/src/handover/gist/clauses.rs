//! Parts a sentence at its verbs. It refuses nothing: words that it cannot place stay where they are.

use super::verbs::{Form, Verb, verb};
use crate::grammar::Cursor;
use crate::grammar::lexicon::{at_name_word, has};
use crate::text::Token;

/// The words that go with one verb.
#[derive(Default)]
pub(super) struct Part {
    pub tokens: Vec<Token>,
    pub verb: Option<Verb>,
    /// Where the verb stands in `tokens`.
    pub at: std::ops::Range<usize>,
    pub is_passive: bool,
    pub is_negated: bool,
    /// It only says when, or what for: "after mixing", "to stop the reaction".
    pub is_aside: bool,
    /// Those that say how: "by filtering", "while shaking".
    pub means: Vec<Verb>,
}

const BREAKS: &str = ",|;|:|(|)|.|-|/|&|+|•|and|then|or|but|so";
/// A bare verb may follow these.
const OPENERS: &str = "next|now|first|finally|again|also|please|just|afterwards|afterward|always|\
    meanwhile|otherwise|instead|we|you|i|someone|can|may|should|must|will|not|never|don't|dont|\
    quick|later|thereafter|further|ie|i.e|i.e.";
/// After these, "to" leads to the verb that matters.
const GOVERNORS: &str = "sure|remember|need|needs|have|want|try|proceed|recommend|recommended|\
    necessary|important|best|better|advisable|advised|careful|forget|possible|not|is";
const AUXILIARIES: &str = "is|are|was|were|be|been|being|gets";
/// Between an auxiliary and its participle.
const INFIXES: &str = "then|now|first|next|also|not|never|further|again|best|often|all|each|both|\
    filter|sterile|flash|snap|air|heat|always|finally";
const SUBORDINATORS: &str = "until|till|when|once|if|after|before|that|which|sure|ensure|while|\
    where|unless|as|because|since|whether|verify|confirm|check";
/// A verb before one of these is part of its name: "wash buffer".
const HEADS: &str = "buffer|buffers|solution|solutions|reagent|column|columns|paper|bar|unit|\
    medium|media|tube|tubes|bottle|rack|block|reader|tip|tips|step|steps|membrane|volume|time|\
    slip|boat|dye|mix|tape|bucket|bath|cold|plate|plates|flask|dish|sample|samples|size|place";
/// Verbs that are as often nouns or adjectives.
const ALSO_NOUNS: &str = "plate|filter|culture|pellet|block|blot|probe|stain|slide|column|cap|ice|\
    tape|foil|parafilm|date|initial|top|cycle|fragment|extract|concentrate|precipitate|vacuum|pump|\
    swab|section|sequence|image|count|strip|bleach|ash|seed|spot|layer|drop|dry|warm|cool|clean|\
    empty|open|wet|blank|test|set|pulse|stand|flame|plug|portion|dose|lower|separate|wash|spin|\
    bubble|pipette|pipet|microfuge|microcentrifuge|sediment|digest|isolate|dilute|stop|start|log|\
    mark|roll|work|zero|program|note|reserve|stick|tap|smear|passage|spike|cover|label|heat";
/// They may begin a verb: "UV sterilise", "0.2 µm filter".
const KINDS: &str = "uv|syringe|vacuum|gravity|um|micron|steam|bath";
const DETERMINERS: &str = "the|a|an|it|them|each|all|your|this|these|both";

pub(super) fn parts(tokens: &[Token]) -> Vec<Part> {
    let mut parts = vec![Part::default()];
    // The part that the words go to, and those to go back to as brackets close.
    let (mut own, mut outer) = (0, Vec::new());
    let mut cursor = Cursor::new(tokens);
    while let Some(token) = cursor.token() {
        let before = &tokens[..tokens.len() - cursor.rest().len()];
        let start = cursor;
        match cursor.attempt(|cursor| found(cursor, before, &parts[own])) {
            Some(Found::Means(verb)) => parts[own].means.push(verb),
            Some(Found::Head(head)) => {
                let is_bracketed = outer.last() == Some(&own);
                if parts[own].verb.is_some() || is_bracketed {
                    let last = &mut parts[own];
                    let lead = if head.is_passive { subject_of(last) } else { last.tokens.len() };
                    let tokens = last.tokens.split_off(lead);
                    parts.push(Part { tokens, ..Part::default() });
                    own = parts.len() - 1;
                }
                let part = &mut parts[own];
                let at = part.tokens.len()..part.tokens.len() + cursor.since(start).len();
                *part = Part { tokens: std::mem::take(&mut part.tokens), at, ..head };
            }
            None => _ = cursor.advance(),
        }
        match token.word.as_str() {
            "(" | "[" => outer.push(own),
            ")" | "]" => own = outer.pop().unwrap_or(own),
            _ => {}
        }
        parts[own].tokens.extend_from_slice(cursor.since(start));
    }
    parts.retain(|part| !part.tokens.is_empty());
    parts
}

/// Where the subject of a passive verb begins, among the words of the part before.
fn subject_of(last: &Part) -> usize {
    let after_verb = last.tokens.get(last.at.end..).unwrap_or_default();
    let joint = after_verb.iter().rposition(|own| has(",|;|:|(|and|then|while|but", &own.word));
    joint.map_or(last.tokens.len(), |at| last.at.end + at + 1)
}

enum Found {
    Head(Part),
    Means(Verb),
}

fn is_adverb(word: &str) -> bool {
    word.len() > 4 && word.ends_with("ly") && !has("apply|supply|assembly", word)
}

/// The words before a verb, the nearest first, less any adverbs. No more are ever needed.
fn behind(before: &[Token]) -> [&str; 3] {
    let near = before.iter().rev().take(8).map(|own| own.word.as_str());
    let mut words = near.filter(|word| !is_adverb(word));
    [(); 3].map(|()| words.next().unwrap_or(""))
}

fn found(cursor: &mut Cursor, before: &[Token], part: &Part) -> Option<Found> {
    cursor.token()?.is_word().then_some(())?;
    let rules = [passive, bare, gerund];
    rules.iter().find_map(|rule| cursor.attempt(|cursor| rule(cursor, before, part)))
}

fn head(verb: Verb, before: &[Token]) -> Part {
    let [last, second, _] = behind(before);
    let denies = |word| has("not|never|don't|dont|avoid|without|cannot", word);
    let is_negated = denies(last)
        || (has("to|be|need", last)
            && (denies(second)
                || second == "need" && before.iter().rev().take(4).any(|own| own.word == "no")));
    Part { verb: Some(verb), is_negated, ..Part::default() }
}

fn passive(cursor: &mut Cursor, before: &[Token], part: &Part) -> Option<Found> {
    let verb = verb(cursor, Form::Past)?;
    let near = before.iter().rev().take(8).map(|own| own.word.as_str());
    let last = near.into_iter().find(|word| !is_adverb(word) && !has(INFIXES, word)).unwrap_or("");
    if has("we|i", last) {
        return Some(Found::Head(head(verb, before)));
    }
    // "Was washed, dried and weighed", and the "Added 5 g" of a notebook.
    let describes = cursor.token().is_some_and(|own| own.is_word() && !super::names::is_stop(own))
        && !cursor.sees(DETERMINERS);
    let opens = last.is_empty()
        || (has(",|and|;", last)
            && (part.is_passive
                || part.at.start == 0
                    && part.tokens.first().is_some_and(|own| own.word.ends_with("ed"))));
    if opens && !describes {
        let is_passive = part.is_passive && !cursor.sees(DETERMINERS);
        return Some(Found::Head(Part { is_passive, ..head(verb, before) }));
    }
    has(AUXILIARIES, last).then_some(())?;
    let clause = before.iter().rev().take(12).take_while(|own| !has(",|;|:|(", &own.word));
    let is_aside = clause.into_iter().any(|own| has(SUBORDINATORS, &own.word));
    if is_aside && part.verb.is_some() {
        return Some(Found::Means(verb));
    }
    Some(Found::Head(Part { is_passive: true, is_aside, ..head(verb, before) }))
}

fn bare(cursor: &mut Cursor, before: &[Token], part: &Part) -> Option<Found> {
    let token = cursor.token()?;
    let verb = verb(cursor, Form::Bare)?;
    let [last, second, _] = behind(before);
    let is_noun_too = has(ALSO_NOUNS, verb.word);
    let has_object =
        cursor.sees(DETERMINERS) || cursor.token().is_some_and(|own| own.number.is_some());
    // Sentences are often run together, with only a capital to show it.
    let runs_on = token.is_capitalised()
        && (has_object || cursor.sees("at|for|on|in|with"))
        && (!is_noun_too || last == ")")
        && !has(DETERMINERS, last)
        && !has("mix|wash", verb.word);
    let is_first = last.is_empty()
        || (part.verb.is_none() && before.len() < 4 && has(KINDS, last))
        || (part.verb.is_none() && !before.last()?.is_word());
    let opens = is_first
        || has(BREAKS, last)
        || has(OPENERS, last)
        || before.last().is_some_and(|own| is_adverb(&own.word));
    if last == "to" {
        let is_governed = has(GOVERNORS, second);
        let is_aim = second.is_empty() && part.verb.is_none();
        return (is_governed || is_aim)
            .then(|| Found::Head(Part { is_aside: is_aim, ..head(verb, before) }));
    }
    let is_name = is_noun_too
        && !last.is_empty()
        && (cursor.sees("buffer|solution|column|paper|unit|reader|cold|bar")
            || (has("or|-|/|+|(|)", last) && !has_object && !cursor.sees("at|for"))
            || (cursor.sees(HEADS)
                && has("dry|warm|cool|clean|empty|open|wet|test|culture|lower", verb.word)
                && last != "then"));
    let is_label = (cursor.sees(":|#") && is_noun_too)
        || (has("initial|date|foil|tape|ice|top|section", verb.word)
            && at_name_word(*cursor)
            && !cursor.sees("off"));
    // "In a tube mix 2 mL of each".
    let is_fronted = part.verb.is_none()
        && has_object
        && part
            .tokens
            .first()
            .is_some_and(|own| has("in|to|into|for|with|using|on|after", &own.word))
        && !has(DETERMINERS, last);
    let opens = opens || is_fronted;
    let is_aside = has("you|we", last) && has(SUBORDINATORS, second);
    ((opens && !is_name && !is_label) || runs_on)
        .then(|| Found::Head(Part { is_aside, ..head(verb, before) }))
}

fn gerund(cursor: &mut Cursor, before: &[Token], part: &Part) -> Option<Found> {
    let verb = verb(cursor, Form::Gerund)?;
    let [last, ..] = behind(before);
    if has("use|follow|start|include|contain", verb.word)
        || cursor.sees("buffer|solution|dye|reagent|medium|bar|rod")
    {
        return None;
    }
    let is_main = has("start|begin|continue|keep|recommend|suggest|then|avoid", last)
        || (has("and|by", last)
            && cursor.token().is_some_and(|own| own.number.is_some())
            && !part.means.is_empty());
    if has("after|before|to|upon|when", last) || is_main || (last == "by" && part.verb.is_none()) {
        let is_aside = !is_main && last != "by";
        return Some(Found::Head(Part { is_aside, ..head(verb, before) }));
    }
    has("by|while|whilst|with|,|and|or|gentle|constant|vigorous|occasional", last)
        .then_some(Found::Means(verb))
}
